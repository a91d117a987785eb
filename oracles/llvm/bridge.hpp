// What the bridge's C++ files share. C headers are included inside `extern "C"`.
#pragma once

extern "C" {
#include "core/mir/instr.h"
#include "oracles/llvm/target.h"
}

#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/Target/TargetMachine.h>

namespace bridge {

// LLVM's side of a target that llvm_target made. Opcodes, registers, classes and sub-register
// indices have the same numbers on both sides. LLVM's fatal errors go to guard_abandon.
struct Target {
    llvm::TargetMachine *machine;
    const llvm::TargetSubtargetInfo *subtarget;
};

Target &targetOf(const mir_target *target);

// The one context of the process. Its errors go to guard_abandon too.
llvm::LLVMContext &context();

// Makes a module the machine's: its triple and layout, and its CPU and features in every function.
void adoptModule(llvm::Module &module, const llvm::TargetMachine &machine);

// A provider that reads this target's tables.
mir_tables tablesOf(Target &target);

// Takes what LLVM has written to its standard error since the last call. None of it is shown.
std::string takeErrorOutput();

} // namespace bridge
