// Sets a target up for scheduling without IR, describes it, and checks the private layout.
#include "oracles/llvm/sched.hpp"

extern "C" {
#include "core/support/bits.h"
}

#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/CodeGen/FunctionLoweringInfo.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/CodeGen/SchedulerRegistry.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetLowering.h>
#include <llvm/IR/Module.h>

using namespace llvm;
using bridge::Workshop;

namespace {

bool registerHolds(const dag_target *target, mir_reg reg, uint16_t type) {
    const TargetRegisterInfo &registers =
        *bridge::targetOf(target->mir).subtarget->getRegisterInfo();
    return any_of(registers.regclasses(), [&](const TargetRegisterClass *regClass) {
        return regClass->contains(MCRegister(reg)) &&
               registers.isTypeLegalForClass(*regClass, bridge::typeOf(type));
    });
}

void describeTypes(dag_target &target, const TargetLowering &lowering) {
    target.type_count = DAG_FIRST_TARGET_TYPE + MVT::VALUETYPE_SIZE;
    dag_type *types = ARENA_ARRAY(&target.mir->arena, dag_type, target.type_count);
    auto describe = [&](MVT type, const std::string &name) {
        const TargetRegisterClass *regClass = lowering.getRepRegClassFor(type);
        bool holdsImmediates = type.isScalarInteger() && type.getSizeInBits() <= 64;
        types[bridge::typeNumber(type)] = {
            arena_strdup(&target.mir->arena, name.c_str()),
            static_cast<uint16_t>(holdsImmediates ? type.getSizeInBits() : 0),
            static_cast<uint16_t>(regClass ? regClass->getID() : DAG_NO_CLASS),
            lowering.getRepRegClassCostFor(type)};
    };
    for (MVT type : MVT::all_valuetypes())
        if (type.isInteger() || type.isFloatingPoint() || lowering.isTypeLegal(type))
            describe(type, EVT(type).getEVTString());
    describe(MVT::Other, "ch");
    describe(MVT::Glue, "glue");
    describe(MVT::Untyped, "untyped");
    target.types = types;
}

void describeRegisters(dag_target &target, MachineFunction &function) {
    const TargetRegisterInfo &registers = *function.getSubtarget().getRegisterInfo();
    target.class_count = registers.getNumRegClasses();
    uint32_t *limits = ARENA_ARRAY(&target.mir->arena, uint32_t, target.class_count);
    uint64_t *crossing = bits_new(&target.mir->arena, registers.getNumRegs());
    for (const TargetRegisterClass *regClass : registers.regclasses()) {
        limits[regClass->getID()] = registers.getRegPressureLimit(regClass, function);
        if (regClass->expensiveOrImpossibleToCopy() &&
            registers.getCrossCopyRegClass(regClass) != regClass)
            for (MCPhysReg reg : *regClass)
                bits_add(crossing, reg);
    }
    target.limits = limits;
    target.saved_across_classes = crossing;
    target.register_holds = registerHolds;
}

std::map<const mir_target *, Workshop *> &workshops() {
    static auto &made = *new std::map<const mir_target *, Workshop *>;
    return made;
}

struct LayoutCheck {
    Workshop &workshop;
    StringRef name;
    bool matches;
};

void checkLayout(void *argument) {
    auto &[workshop, name, matches] = *static_cast<LayoutCheck *>(argument);
    std::unique_ptr<bridge::ListScheduler> scheduler(workshop.newScheduler(name));
    bool weighsLatency = name == "list-hybrid" || name == "list-ilp";
    if (!scheduler || &scheduler->MF != workshop.MF ||
        scheduler->InstrItins != workshop.MF->getSubtarget().getInstrItineraryData() ||
        scheduler->needsLatency != weighsLatency || !scheduler->queue || !scheduler->hazards)
        return;
    const auto &queue = *static_cast<bridge::ListQueue *>(scheduler->queue);
    const dag_target &target = workshop.description;
    matches = queue.function == workshop.MF && queue.owner == scheduler.get() &&
              queue.tracksPressure == weighsLatency && queue.followsSource == (name == "source") &&
              equal(queue.limits, ArrayRef(target.limits, weighsLatency ? target.class_count : 0));
}

} // namespace

Workshop::Workshop(mir_target *target) : SelectionDAGISel(*targetOf(target).machine) {
    auto *module = new Module("", context());
    module->setTargetTriple(TM.getTargetTriple());
    module->setDataLayout(TM.createDataLayout());
    Function *function = Function::Create(FunctionType::get(Type::getVoidTy(context()), false),
                                          Function::ExternalLinkage, "f", module);
    MMI = new MachineModuleInfo(&TM);
    MF = FuncInfo->MF = &MMI->getOrCreateMachineFunction(*function);
    TII = MF->getSubtarget().getInstrInfo();
    TLI = MF->getSubtarget().getTargetLowering();
    ORE = std::make_unique<OptimizationRemarkEmitter>(function, nullptr);
    CurDAG->init(*MF, *ORE, nullptr, nullptr, nullptr, nullptr, nullptr, *MMI, nullptr);
    CurDAG->setFunctionLoweringInfo(FuncInfo.get());
    for (MachineBasicBlock *&block : blocks)
        MF->push_back(block = MF->CreateMachineBasicBlock());
    blocks[DAG_BRANCHES]->addSuccessor(blocks[DAG_RETURNS]);
    blocks[DAG_LOOPS]->addSuccessor(blocks[DAG_LOOPS]);

    description.mir = target;
    description.call_setup = TII->getCallFrameSetupOpcode();
    description.call_destroy = TII->getCallFrameDestroyOpcode();
    description.copy_to_class = TargetOpcode::COPY_TO_REGCLASS;
    describeTypes(description, *TLI);
    describeRegisters(description, *MF);
}

bridge::ListScheduler *Workshop::newScheduler(StringRef name) {
    for (RegisterScheduler *entry = RegisterScheduler::getList(); entry; entry = entry->getNext())
        if (entry->getName() == name)
            return static_cast<ListScheduler *>(entry->getCtor()(this, OptLevel));
    return nullptr;
}

Workshop &bridge::workshopOf(const dag_target *target) {
    return *workshops().at(target->mir);
}

void bridge::applySchedulerOptions(const dag_tuning &tuning) {
    static const auto options = [] {
        std::array<cl::Option *, DAG_OPTIONS> found;
        for (unsigned i = 0; i < DAG_OPTIONS; i++)
            found[i] = cl::getRegisteredOptions().lookup(dag_options[i].name);
        return found;
    }();
    for (unsigned i = 0; i < DAG_REORDER_WINDOW; i++)
        static_cast<cl::opt<bool> *>(options[i])->setValue(tuning.options[i]);
    static_cast<cl::opt<int> *>(options[DAG_REORDER_WINDOW])
        ->setValue(tuning.options[DAG_REORDER_WINDOW]);
    static_cast<cl::opt<unsigned> *>(options[DAG_ISSUE_RATE])
        ->setValue(tuning.options[DAG_ISSUE_RATE]);
}

bool llvm_scheduler_has_layout(const dag_target *target, const char *name) {
    LayoutCheck check = {bridge::workshopOf(target), name, false};
    guard_failure failure;
    return guard_run(checkLayout, &check, &failure) && check.matches;
}

const dag_target *llvm_dag_target(mir_target *target, error *error) {
    Workshop *&workshop = workshops()[target];
    if (workshop)
        return &workshop->description;
    workshop = new Workshop(target);
    auto isKnown = [](const dag_option_info &option) {
        return cl::getRegisteredOptions().count(option.name);
    };
    auto hasLayout = [&](const char *name) {
        return llvm_scheduler_has_layout(&workshop->description, name);
    };
    if (all_of(dag_options, isKnown) && all_of(dag_scheduler_names, hasLayout))
        return &workshop->description;
    workshop = nullptr;
    fail(error,
         "sched cannot run: the private layout of LLVM %s's list scheduler is not the one in "
         "oracles/llvm/sched.hpp. The other subjects do not depend on it",
         llvm_version());
    return nullptr;
}
