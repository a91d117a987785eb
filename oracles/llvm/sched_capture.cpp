// Describes the DAGs that real instruction selection hands to the scheduler.
#include "oracles/llvm/pipeline.hpp"
#include "oracles/llvm/sched.hpp"

extern "C" {
#include "core/dag/build.h"
}

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/RuntimeLibcallInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/CodeGen/FunctionLoweringInfo.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/SchedulerRegistry.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Target/TargetLoweringObjectFile.h>

using namespace llvm;

namespace {

// A mask that the target has no name for is replaced by the closest that clobbers no less.
uint32_t findRegmask(const TargetRegisterInfo &registers, const uint32_t *mask) {
    ArrayRef<const uint32_t *> named = registers.getRegMasks();
    if (is_contained(named, mask))
        return find(named, mask) - named.begin();
    uint32_t best = 0;
    for (auto [id, candidate] : enumerate(named))
        if (registers.regmaskSubsetEqual(candidate, mask) &&
            (!registers.regmaskSubsetEqual(named[best], mask) ||
             registers.regmaskSubsetEqual(named[best], candidate)))
            best = id;
    return best;
}

class DagReader {
  public:
    DagReader(arena *arena, const dag_target *target, SelectionDAG &selected)
        : target(target), selected(selected), builder{arena} {
    }

    // The nodes keep their order where they can, since load clustering depends on it.
    void read(dag &dag) {
        SmallPtrSet<SDNode *, 32> seen;
        for (SDNode &node : selected.allnodes())
            for (SDNode *ready : post_order_ext(&node, seen))
                if (ready->isMachineOpcode() || kindOf(*ready) != DAG_INSTRUCTION)
                    indices[ready] = readNode(*ready);
        dag_finish(&builder, indices[selected.getRoot().getNode()], &dag);
    }

  private:
    // Leaves have no operands. A kind of node that is not named here orders only its chain.
    static dag_kind kindOf(const SDNode &node) {
        if (node.isMachineOpcode() || !node.getNumOperands())
            return DAG_INSTRUCTION;
        unsigned opcode = node.getOpcode() == ISD::INLINEASM_BR ? ISD::INLINEASM : node.getOpcode();
        const unsigned *known = find(bridge::nodeOpcodes, opcode);
        return known == std::end(bridge::nodeOpcodes)
                   ? DAG_MARKER
                   : static_cast<dag_kind>(known - bridge::nodeOpcodes);
    }

    dag_operand symbolFor(SDNode *node, uint16_t type) {
        return {symbols.try_emplace(node, symbols.size()).first->second, 0, type, DAG_SYMBOL};
    }

    dag_operand readOperand(SDValue value) {
        uint16_t type = bridge::typeNumber(value.getSimpleValueType());
        const MachineRegisterInfo &info = selected.getMachineFunction().getRegInfo();
        if (auto known = indices.find(value.getNode()); known != indices.end())
            return {known->second, value.getResNo(), type, DAG_RESULT};
        if (value.getOpcode() == ISD::EntryToken)
            return {0, 0, type, DAG_ENTRY};
        if (auto *constant = dyn_cast<ConstantSDNode>(value);
            constant && target->types[type].integer_bits)
            return {constant->getSExtValue(), 0, type, DAG_IMMEDIATE};
        if (auto *mask = dyn_cast<RegisterMaskSDNode>(value))
            return {findRegmask(*info.getTargetRegisterInfo(), mask->getRegMask()), 0, type,
                    DAG_REGMASK};
        auto *named = dyn_cast<RegisterSDNode>(value);
        if (!named)
            return symbolFor(value.getNode(), type);
        Register reg = named->getReg();
        bool needsClass = type == DAG_UNTYPED && reg.isVirtual();
        return {reg.id(), needsClass ? info.getRegClass(reg)->getID() : 0, type, DAG_REGISTER};
    }

    uint32_t readNode(SDNode &selectedNode) {
        if (selectedNode.getNumValues() > DAG_MAX_RESULTS)
            guard_abandon("a node has more than 32 results");
        dag_node node = {};
        node.kind = kindOf(selectedNode);
        SmallVector<dag_operand> operands;
        SmallVector<uint16_t> types;
        for (SDValue operand : selectedNode.op_values())
            operands.push_back(readOperand(operand));
        if (node.kind == DAG_MARKER) // what tells it from other markers is not in its operands
            operands.insert(operands.begin() + 1, symbolFor(&selectedNode, DAG_UNTYPED));
        for (EVT type : selectedNode.values())
            types.push_back(bridge::typeNumber(type.getSimpleVT()));
        if (selectedNode.isMachineOpcode())
            node.opcode = mir_opcode(target->mir, selectedNode.getMachineOpcode());
        node.operands = operands.data();
        node.operand_count = operands.size();
        node.types = types.data();
        node.result_count = types.size();
        node.order = selectedNode.getIROrder();
        return dag_add(&builder, &node);
    }

    const dag_target *target;
    SelectionDAG &selected;
    dag_builder builder;
    DenseMap<SDNode *, uint32_t> indices, symbols;
};

struct Capture {
    struct arena *arena;
    TargetMachine &machine;
    const struct source *source;
    StringMap<dag_function *> unfinished;
};

// LLVM gives a scheduler's constructor no argument of ours.
Capture *activeCapture;

void captureDag(arena *arena, dag_function &function, SelectionDAGISel &selector) {
    const MachineBasicBlock *block = selector.FuncInfo->MBB;
    dag dag = {function.target};
    dag.exit = block->isSuccessor(block) ? DAG_LOOPS
               : block->succ_empty()     ? DAG_RETURNS
                                         : DAG_BRANCHES;
    dag.tuning = dag_default_tuning();
    const TargetRegisterInfo &registers = *selector.MF->getSubtarget().getRegisterInfo();
    for (const TargetRegisterClass *regClass : registers.regclasses()) {
        dag_limit limit = {regClass->getID(),
                           registers.getRegPressureLimit(regClass, *selector.MF)};
        if (limit.limit != function.target->limits[limit.reg_class])
            LIST_PUSH(arena, &dag.tuning.limits, limit);
    }
    DagReader(arena, function.target, *selector.CurDAG).read(dag);
    LIST_PUSH(arena, &function.dags, dag);
}

ScheduleDAGSDNodes *captureAndSchedule(SelectionDAGISel *selector, CodeGenOptLevel level) {
    dag_function *function = activeCapture->unfinished.lookup(selector->MF->getName());
    if (function && selector->CurDAG->getRoot().getOpcode() != ISD::EntryToken)
        captureDag(activeCapture->arena, *function, *selector);
    return createSourceListDAGScheduler(selector, level);
}

struct FinishFunction : FunctionPass {
    static inline char ID;
    FinishFunction() : FunctionPass(ID) {
    }
    void getAnalysisUsage(AnalysisUsage &usage) const override {
        usage.setPreservesAll();
    }
    bool runOnFunction(Function &function) override {
        if (!function.hasAvailableExternallyLinkage())
            activeCapture->unfinished.erase(function.getName());
        return false;
    }
};

void chooseScheduler(StringRef name) {
    cl::getRegisteredOptions().lookup("pre-RA-sched")->addOccurrence(0, "pre-RA-sched", name);
}

std::unique_ptr<Module> parseModule(const Capture &capture, SMDiagnostic &diagnostic) {
    auto chooseLayout = [&](StringRef, StringRef) {
        return capture.machine.createDataLayout().getStringRepresentation();
    };
    MemoryBufferRef buffer({capture.source->chars, capture.source->length}, capture.source->name);
    auto module = parseIR(buffer, diagnostic, bridge::context(), ParserCallbacks(chooseLayout));
    if (!module)
        return nullptr;
    module->setTargetTriple(capture.machine.getTargetTriple());
    for (Function &function : *module)
        if (!function.hasName())
            function.setName("unnamed");
    return module;
}

void selectInstructions(Capture &capture, ArrayRef<dag_function *> wanted) {
    SMDiagnostic ignored;
    std::unique_ptr<Module> module = parseModule(capture, ignored);
    capture.unfinished.clear();
    for (dag_function *function : wanted) {
        capture.unfinished[function->name] = function;
        function->dags = {};
        const mir_target_spec &spec = function->target->mir->spec;
        module->getFunction(function->name)->addFnAttr("target-cpu", spec.cpu);
        module->getFunction(function->name)->addFnAttr("target-features", spec.features);
    }
    for (Function &function : *module)
        if (!function.isDeclaration() && !capture.unfinished.contains(function.getName()))
            function.setLinkage(Function::AvailableExternallyLinkage);

    TargetMachine &machine = capture.machine;
    legacy::PassManager manager;
    manager.add(new TargetLibraryInfoWrapperPass(machine.getTargetTriple()));
    manager.add(new RuntimeLibraryInfoWrapper(machine.getTargetTriple()));
    auto *moduleInfo = new MachineModuleInfoWrapperPass(&machine);
    TargetPassConfig *config = machine.createPassConfig(manager);
    config->setDisableVerify(true);
    manager.add(config);
    manager.add(moduleInfo);
    config->addISelPasses();
    machine.setO0WantsFastISel(false); // so that optnone functions have DAGs too
    config->setInitialized();
    manager.add(new FinishFunction);
    manager.add(createFreeMachineFunctionPass());
    machine.getObjFileLowering()->Initialize(moduleInfo->getMMI().getContext(), machine);
    manager.run(*module);
}

// When LLVM fails, the functions that it had not finished are tried again in halves.
void captureFunctions(Capture &capture, std::vector<dag_function *> all) {
    std::vector<std::vector<dag_function *>> groups = {std::move(all)};
    while (!groups.empty()) {
        std::vector<dag_function *> group = std::move(groups.back());
        groups.pop_back();
        guard_failure failure;
        if (bridge::guarded([&] { selectInstructions(capture, group); }, failure))
            continue;
        if (group.size() == 1) {
            group[0]->failure = arena_strdup(capture.arena, failure.symptom);
            continue;
        }
        erase_if(group,
                 [&](auto *function) { return !capture.unfinished.contains(function->name); });
        auto middle = group.begin() + group.size() / 2;
        for (auto half : {std::vector(group.begin(), middle), std::vector(middle, group.end())})
            if (!half.empty())
                groups.push_back(std::move(half));
    }
}

std::unique_ptr<Module> readModule(const Capture &capture, error *error) {
    std::unique_ptr<Module> module;
    SMDiagnostic diagnostic;
    std::string complaints;
    raw_string_ostream stream(complaints);
    auto read = [&] {
        module = parseModule(capture, diagnostic);
        if (module)
            verifyModule(*module, &stream);
    };
    const char *name = capture.source->name;
    guard_failure failure;
    if (!bridge::guarded(read, failure))
        fail(error, "%s: LLVM cannot read it: %s", name, failure.symptom);
    else if (!module)
        fail_at(error, name, std::max(diagnostic.getLineNo(), 1),
                std::max(diagnostic.getColumnNo(), 0) + 1, "%s",
                diagnostic.getMessage().str().c_str());
    else if (!complaints.empty())
        fail(error, "%s: the IR is invalid: %s", name, StringRef(complaints).rtrim().str().c_str());
    else
        return module;
    return nullptr;
}

const dag_target *targetOfFunction(mir_target *target, const Function &function, error *error) {
    std::string cpu = function.getFnAttribute("target-cpu").getValueAsString().str();
    std::string features = function.getFnAttribute("target-features").getValueAsString().str();
    target = llvm_retarget(target, cpu.empty() ? nullptr : cpu.c_str(), features.c_str(), error);
    return target ? llvm_dag_target(target, error) : nullptr;
}

} // namespace

bool llvm_capture_dags(arena *arena, mir_target *target, const source *source,
                       dag_function_list *functions, error *error) {
    static RegisterScheduler &entry = *new RegisterScheduler("capture", "", captureAndSchedule);
    Capture capture = {arena, *bridge::targetOf(target).machine, source};
    std::unique_ptr<Module> module = readModule(capture, error);
    if (!module)
        return false;
    uint32_t first = functions->count;
    for (const Function &function : *module) {
        if (function.isDeclarationForLinker())
            continue;
        const dag_target *own = targetOfFunction(target, function, error);
        if (!own)
            return fail(error, "%s: %s", source->name, error->message);
        LIST_PUSH(arena, functions,
                  dag_function{arena_strdup(arena, function.getName().str().c_str()), own});
    }
    std::vector<dag_function *> all;
    for (uint32_t i = first; i < functions->count; i++)
        all.emplace_back(&functions->items[i])->selected = true;
    if (all.empty())
        return true;

    activeCapture = &capture;
    bridge::applySchedulerOptions(dag_default_tuning());
    chooseScheduler(entry.getName());
    captureFunctions(capture, std::move(all));
    chooseScheduler("default");
    activeCapture = nullptr;
    bridge::takeErrorOutput();
    return true;
}
