// Lists a target's code generation pipeline without running it.
#include "oracles/llvm/bridge.hpp"

extern "C" {
#include "oracles/llvm/run.h"
}

#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Pass.h>
#include <llvm/PassInfo.h>

using namespace llvm;

namespace {

struct Recorder : legacy::PassManagerBase {
    void add(Pass *pass) override {
        passes.emplace_back(pass);
    }

    SmallVector<std::unique_ptr<Pass>> passes;
};

} // namespace

const char *llvm_pass_order(arena *arena, const mir_target *target) {
    raw_null_ostream nowhere;
    Recorder recorder;
    bridge::targetOf(target).machine->addPassesToEmitFile(recorder, nowhere, nullptr,
                                                          CodeGenFileType::Null);
    std::string order = ",";
    for (const auto &pass : recorder.passes)
        if (const PassInfo *info = Pass::lookupPassInfo(pass->getPassID()))
            order += info->getPassArgument().str() + ",";
    return arena_strdup(arena, order.c_str());
}
