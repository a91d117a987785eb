// Builds LLVM's nodes from a DAG's description, and asks the target how it unfolds them.
#include "oracles/llvm/sched.hpp"

#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetInstrInfo.h>

using namespace llvm;
using bridge::typeOf;
using bridge::Workshop;

namespace {

Register buildRegister(MachineFunction &function, const dag_operand &operand) {
    Register reg = operand.value;
    if (!reg.isVirtual())
        return reg;
    MachineRegisterInfo &info = function.getRegInfo();
    const TargetRegisterClass *regClass = info.getTargetRegisterInfo()->getRegClass(operand.detail);
    while (info.getNumVirtRegs() <= reg.virtRegIndex())
        info.createIncompleteVirtualRegister();
    info.setRegClass(reg, regClass);
    return reg;
}

SDValue buildOperand(SelectionDAG &built, ArrayRef<SDNode *> nodes, const dag_operand &operand) {
    MVT type = typeOf(operand.type);
    switch (operand.kind) {
    case DAG_RESULT:
        return {nodes[operand.value], operand.detail};
    case DAG_ENTRY:
        return built.getEntryNode();
    case DAG_IMMEDIATE:
        return built.getSignedTargetConstant(operand.value, SDLoc(), type);
    case DAG_REGISTER:
        return built.getRegister(buildRegister(built.getMachineFunction(), operand), type);
    case DAG_REGMASK:
        return built.getRegisterMask(
            built.getSubtarget().getRegisterInfo()->getRegMasks()[operand.value]);
    default:
        return built.getTargetJumpTable(operand.value, type);
    }
}

SDVTList buildTypes(SelectionDAG &built, const dag_node &node) {
    if (node.result_count == 1)
        return built.getVTList(typeOf(node.types[0]));
    SmallVector<EVT, 4> types;
    for (uint16_t type : ArrayRef(node.types, node.result_count))
        types.push_back(typeOf(type));
    return built.getVTList(types);
}

// getNode would fold some TokenFactors that real DAGs keep.
SDNode *buildNode(SelectionDAG &built, const dag_node &node, ArrayRef<SDValue> operands) {
    SDVTList types = buildTypes(built, node);
    if (node.opcode)
        return built.getMachineNode(node.opcode->id, SDLoc(), types, operands);
    auto *made = built.newSDNode<SDNode>(bridge::nodeOpcodes[node.kind], 0, DebugLoc(), types);
    built.createOperands(made, operands);
    if (node.types[node.result_count - 1] != DAG_GLUE)
        built.CSEMap.InsertNode(made);
    built.InsertNode(made);
    return made;
}

sched_half describeHalf(Workshop &workshop, SDNode *node, ArrayRef<SDValue> foldedOperands) {
    const MCInstrDesc &description = workshop.TII->get(node->getMachineOpcode());
    sched_half half = {mir_opcode(workshop.description.mir, description.getOpcode())};
    for (EVT type : node->values())
        half.types[half.result_count++] = bridge::typeNumber(type.getSimpleVT());
    for (SDValue operand : node->op_values()) {
        const auto *source = find(foldedOperands, operand);
        half.sources[half.operand_count++] =
            source == foldedOperands.end() ? SCHED_LOADED_VALUE : source - foldedOperands.begin();
    }
    SUnit unit(node, 0);
    std::unique_ptr<bridge::ListScheduler>(workshop.newScheduler("list-ilp"))
        ->computeLatency(&unit);
    half.latency = unit.Latency;
    return half;
}

// Unfolds a stand-in whose operands are all different, to see where each of them goes.
std::optional<sched_unfolding> probeUnfolding(Workshop &workshop, const dag_node &node,
                                              bool endsWithZero) {
    SelectionDAG &built = *workshop.CurDAG;
    built.clear();
    SmallVector<SDValue> operands;
    for (unsigned left = node.operand_count - 1; left--;)
        operands.push_back(built.getTargetConstant(left + !endsWithZero, SDLoc(), MVT::i32));
    operands.push_back(built.getEntryNode());
    SmallVector<SDNode *, 2> halves;
    if (!workshop.TII->unfoldMemoryOperand(built, buildNode(built, node, operands), halves) ||
        halves.size() != 2)
        return std::nullopt;
    return {
        {describeHalf(workshop, halves[0], operands), describeHalf(workshop, halves[1], operands)}};
}

} // namespace

void bridge::buildDag(Workshop &workshop, const dag &dag) {
    SelectionDAG &built = *workshop.CurDAG;
    built.clear();
    std::vector<SDNode *> nodes;
    nodes.reserve(dag.node_count);
    SmallVector<SDValue, 16> operands;
    for (const dag_node &node : ArrayRef(dag.nodes, dag.node_count)) {
        operands.clear();
        for (const dag_operand &operand : ArrayRef(node.operands, node.operand_count))
            operands.push_back(buildOperand(built, nodes, operand));
        SDNode *made = buildNode(built, node, operands);
        made->setIROrder(node.order);
        made->setCombinerWorklistIndex(nodes.size());
        nodes.push_back(made);
    }
    built.Root = SDValue(nodes.back(), 0);
}

// Only the definition of a physical register is ever unfolded.
const sched_unfolding *bridge::findUnfolding(Workshop &workshop, const dag_node &node) {
    if (!node.opcode || !node.opcode->implicit_def_count || node.operand_count < 2 ||
        node.operand_count > SCHED_HALF_OPERANDS ||
        node.types[node.result_count - 1] != DAG_CHAIN ||
        node.operands[node.operand_count - 1].type != DAG_CHAIN ||
        !workshop.TII->getOpcodeAfterMemoryUnfold(node.opcode->id, false, false))
        return nullptr;
    // A comparison with zero becomes a test.
    const dag_operand &last = node.operands[node.operand_count - 2];
    bool endsWithZero = last.kind == DAG_IMMEDIATE && !last.value;
    std::vector<unsigned> key = {node.opcode->id, node.operand_count, endsWithZero};
    key.insert(key.end(), node.types, node.types + node.result_count);
    auto known = workshop.unfoldings.find(key);
    if (known == workshop.unfoldings.end())
        known =
            workshop.unfoldings.emplace(key, probeUnfolding(workshop, node, endsWithZero)).first;
    return known->second ? &*known->second : nullptr;
}
