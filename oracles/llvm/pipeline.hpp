// Runs passes on one machine function at a time, verifying after each as llc does.
#pragma once

#include "oracles/llvm/bridge.hpp"

extern "C" {
#include "oracles/guard.h"
#include "oracles/trial.h"
}

#include <llvm/CodeGen/MachineModuleInfo.h>

namespace bridge {

// Calls `work` under the guard.
bool guarded(llvm::function_ref<void()> work, guard_failure &failure);

using Finish =
    llvm::function_ref<void(const llvm::MachineFunction &, const llvm::MachineModuleInfo &)>;

// Runs the passes under the guard, and then `finish` if all went well. A failure goes into
// `trial`. The function is destroyed either way.
void runPasses(arena *arena, const mir_target *target, const char *passes,
               std::unique_ptr<llvm::MachineFunction> function, Finish finish, trial &trial);

// The verifier's complaints, or nothing. With a pass, it sees the analyses that are available.
std::string verify(const llvm::MachineFunction &function, llvm::Pass *pass = nullptr);

} // namespace bridge
