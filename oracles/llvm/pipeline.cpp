#include "oracles/llvm/pipeline.hpp"

extern "C" {
#include "oracles/llvm/run.h"
#include "oracles/symptom.h"
}

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/CodeGen/LiveIntervals.h>
#include <llvm/CodeGen/LiveStacks.h>
#include <llvm/CodeGen/LiveVariables.h>
#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/PassInfo.h>
#include <llvm/PassRegistry.h>
#include <llvm/Support/PrettyStackTrace.h>

#include <list>

using namespace llvm;

namespace {

// LLVM's verifier pass aborts; this one keeps the first report.
class Verifier : public MachineFunctionPass {
  public:
    static inline char ID;

    explicit Verifier(std::string &report) : MachineFunctionPass(ID), report(report) {
    }

    void getAnalysisUsage(AnalysisUsage &usage) const override {
        usage.addUsedIfAvailable<LiveStacksWrapperLegacy>();
        usage.addUsedIfAvailable<LiveVariablesWrapperPass>();
        usage.addUsedIfAvailable<SlotIndexesWrapperPass>();
        usage.addUsedIfAvailable<LiveIntervalsWrapperPass>();
        usage.setPreservesAll();
        MachineFunctionPass::getAnalysisUsage(usage);
    }

    bool runOnMachineFunction(MachineFunction &function) override {
        if (report.empty() && !function.getProperties().hasFailsVerification())
            report = bridge::verify(function, this);
        return false;
    }

  private:
    std::string &report;
};

const PassInfo *findPass(StringRef name) {
    bridge::context();
    const PassInfo *info = PassRegistry::getPassRegistry()->getPassInfo(name);
    return info && info->getNormalCtor() ? info : nullptr;
}

// A pass manager that lasts from case to case, so that a pass's stale state shows.
struct Pipeline {
    Pipeline(const mir_target *target, StringRef passes)
        : target(target), passes(passes), module("", bridge::context()) {
    }

    void assemble() {
        TargetMachine &machine = *bridge::targetOf(target).machine;
        bridge::adoptModule(module, machine);
        manager = std::make_unique<legacy::FunctionPassManager>(&module);
        auto *wrapper = new MachineModuleInfoWrapperPass(&machine);
        moduleInfo = &wrapper->getMMI();
        manager->add(new TargetLibraryInfoWrapperPass(machine.getTargetTriple()));
        manager->add(createTargetTransformInfoWrapperPass(machine.getTargetIRAnalysis()));
        TargetPassConfig *config = machine.createPassConfig(*manager);
        manager->add(config);
        manager->add(wrapper);
        SmallVector<StringRef> names;
        StringRef(passes).split(names, ',', -1, false);
        for (StringRef name : names) {
            manager->add(findPass(name)->createPass());
            manager->add(new Verifier(report));
        }
        config->setInitialized();
        manager->doInitialization();
    }

    const mir_target *target;
    std::string passes;
    Module module;
    std::unique_ptr<legacy::FunctionPassManager> manager;
    MachineModuleInfo *moduleInfo = nullptr;
    std::string report;
};

Pipeline &findPipeline(const mir_target *target, StringRef passes) {
    static auto &pipelines = *new std::list<Pipeline>;
    for (Pipeline &pipeline : pipelines)
        if (pipeline.target == target && pipeline.passes == passes)
            return pipeline;
    return pipelines.emplace_back(target, passes);
}

// Most crashes leave the analyses and the function whole enough to free. If not, they leak.
void scrap(Pipeline &pipeline) {
    guard_failure ignored;
    legacy::FunctionPassManager *manager = pipeline.manager.release();
    bridge::guarded([&] { delete manager; }, ignored);
}

} // namespace

bool bridge::guarded(function_ref<void()> work, guard_failure &failure) {
    const void *stackEntries = SavePrettyStackState();
    auto call = [](void *argument) { (*static_cast<decltype(work) *>(argument))(); };
    bool returned = guard_run(call, &work, &failure);
    RestorePrettyStackState(stackEntries);
    return returned;
}

std::string bridge::verify(const MachineFunction &function, Pass *pass) {
    std::string report;
    raw_string_ostream stream(report);
    function.verify(pass, nullptr, &stream, false);
    return report;
}

void bridge::runPasses(arena *arena, const mir_target *target, const char *passes,
                       std::unique_ptr<MachineFunction> function, Finish finish, trial &trial) {
    Pipeline &pipeline = findPipeline(target, passes);
    pipeline.report.clear();
    auto run = [&] {
        if (!pipeline.manager)
            pipeline.assemble();
        MachineFunction &machineFunction = *function;
        Function &owner = function->getFunction();
        pipeline.moduleInfo->insertFunction(owner, std::move(function));
        pipeline.manager->run(owner);
        if (pipeline.report.empty())
            finish(machineFunction, *pipeline.moduleInfo);
        pipeline.moduleInfo->deleteMachineFunctionFor(owner);
    };

    guard_failure failure;
    if (!guarded(run, failure)) {
        trial.verdict = failure.verdict;
        trial.symptom = arena_strdup(arena, failure.symptom);
        takeErrorOutput();
        scrap(pipeline);
    }
    // llc would have stopped here, before any crash in a later pass.
    if (!pipeline.report.empty()) {
        trial.verdict = VERDICT_INVALID_OUTPUT;
        trial.log = arena_strdup(arena, pipeline.report.c_str());
        trial.symptom = symptom_of_verifier_log(arena, trial.log);
    }
}

bool llvm_has_pass(const char *name) {
    return findPass(name);
}
