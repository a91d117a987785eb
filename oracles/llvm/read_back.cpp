// Reads a MachineFunction that was built directly back into the core.
#include "oracles/llvm/convert.hpp"

#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>

using namespace llvm;

namespace {

const char *spellMemory(const MachineMemOperand &memory) {
    for (const bridge::StockMemory &stock : bridge::stockMemory())
        if (memory.getFlags() == stock.flags && memory.getSizeInBits() == stock.bits)
            return stock.text;
    return "(unknown)";
}

uint32_t flagsOf(const MachineOperand &operand) {
    return operand.isDef() * MIR_DEF | operand.isImplicit() * MIR_IMPLICIT |
           operand.isKill() * MIR_KILLED | operand.isDead() * MIR_DEAD |
           operand.isUndef() * MIR_UNDEF | operand.isEarlyClobber() * MIR_EARLY_CLOBBER |
           operand.isInternalRead() * MIR_INTERNAL | operand.isDebug() * MIR_DEBUG_USE |
           operand.IsRenamable * MIR_RENAMABLE;
}

class Reader {
  public:
    Reader(const MachineFunction &built, mir_function *function)
        : built(built), function(function), target(function->target) {
    }

    void readRegisters() {
        const MachineRegisterInfo &registers = built.getRegInfo();
        for (unsigned index = 0; index < registers.getNumVirtRegs(); index++) {
            Register reg = Register::index2VirtReg(index);
            mir_vreg_new(function, registers.reg_empty(reg)
                                       ? nullptr
                                       : mir_class(target, registers.getRegClass(reg)->getID()));
        }
    }

    void readBlocks() {
        blocks.resize(built.getNumBlockIDs());
        for (const MachineBasicBlock &theirs : built)
            blocks[theirs.getNumber()] = mir_block_new(function, nullptr);
        for (const MachineBasicBlock &theirs : built)
            fillBlock(blocks[theirs.getNumber()], theirs);
    }

  private:
    void fillBlock(mir_block *block, const MachineBasicBlock &theirs) {
        for (auto edge = theirs.succ_begin(); edge != theirs.succ_end(); ++edge)
            mir_append_edge(block, blocks[(*edge)->getNumber()],
                            theirs.getSuccProbability(edge).getNumerator());
        for (const auto &liveIn : theirs.liveins_dbg())
            LIST_PUSH(function->arena, &block->live_ins,
                      mir_live_in{liveIn.PhysReg, liveIn.LaneMask.getAsInteger()});
        for (const MachineInstr &instr : theirs.instrs())
            mir_insert(block, nullptr, readInstr(instr));
    }

    mir_instr *readInstr(const MachineInstr &theirs) {
        unsigned count = theirs.getNumOperands();
        mir_instr *instr = mir_instr_new(function, mir_opcode(target, theirs.getOpcode()), count);
        instr->flags = theirs.getFlags();
        instr->annotations = readAnnotations(theirs);
        instr->operand_count = count;
        for (unsigned index = 0; index < count; index++) {
            instr->operands[index].instr = instr;
            readOperand(instr->operands[index], theirs, index);
        }
        return instr;
    }

    const mir_annotations *readAnnotations(const MachineInstr &theirs) {
        if (!theirs.getDebugLoc() && theirs.memoperands_empty())
            return nullptr;
        auto **memory = ARENA_ARRAY(function->arena, const char *, theirs.getNumMemOperands());
        for (auto [index, operand] : enumerate(theirs.memoperands()))
            memory[index] = spellMemory(*operand);
        auto *annotations = ARENA_NEW(function->arena, mir_annotations);
        annotations->debug_location = theirs.getDebugLoc() ? MIR_STOCK_LOCATION : nullptr;
        annotations->memory = memory;
        annotations->memory_count = theirs.getNumMemOperands();
        return annotations;
    }

    void readOperand(mir_operand &operand, const MachineInstr &instr, unsigned index) {
        const MachineOperand &theirs = instr.getOperand(index);
        if (theirs.isReg()) {
            operand.kind = MIR_REGISTER;
            operand.reg = theirs.getReg();
            operand.subreg = theirs.getSubReg();
            operand.flags = flagsOf(theirs);
            operand.tie = theirs.isTied() ? instr.findTiedOperandIdx(index) + 1 : 0;
        } else if (theirs.isImm()) {
            operand.kind = instr.isOperandSubregIdx(index) ? MIR_SUBREG_INDEX : MIR_IMMEDIATE;
            operand.imm = theirs.getImm();
        } else if (theirs.isMBB()) {
            operand.kind = MIR_BLOCK;
            operand.block = blocks[theirs.getMBB()->getNumber()];
        } else if (const struct mir_regmask *mask = findRegmask(theirs)) {
            operand.kind = MIR_REGMASK;
            operand.regmask = mask;
        } else {
            operand.kind = theirs.isMetadata() ? MIR_METADATA : MIR_OPAQUE;
            operand.text = spell(theirs);
        }
    }

    const struct mir_regmask *findRegmask(const MachineOperand &operand) {
        if (!operand.isRegMask())
            return nullptr;
        auto masks = built.getSubtarget().getRegisterInfo()->getRegMasks();
        const auto *found = find(masks, operand.getRegMask());
        return found == masks.end() ? nullptr : mir_regmask(target, found - masks.begin());
    }

    const char *spell(const MachineOperand &operand) {
        if (operand.isMetadata()) {
            const auto *expression = dyn_cast<DIExpression>(operand.getMetadata());
            if (!expression)
                return MIR_STOCK_VARIABLE;
            if (!expression->getNumElements())
                return MIR_EMPTY_EXPRESSION;
        }
        SmallString<64> text;
        raw_svector_ostream(text) << operand;
        return arena_strdup(function->arena, text.c_str());
    }

    const MachineFunction &built;
    mir_function *function;
    mir_target *target;
    SmallVector<mir_block *, 32> blocks; // by LLVM's numbers
};

} // namespace

mir_function *bridge::readBack(arena *arena, const MachineFunction &built,
                               const mir_function *original) {
    mir_function *function = mir_function_new(arena, original->target, original->name);
    function->calling_convention = original->calling_convention;
    function->attributes = original->attributes;
    function->tracks_liveness = built.getRegInfo().tracksLiveness();
    Reader reader(built, function);
    reader.readRegisters();
    reader.readBlocks();
    return function;
}
