// Applies each operation of a sequence to llvm::MachineInstr.
#include "oracles/llvm/mirror.hpp"

extern "C" {
#include "core/mir/operands/identity.h"
#include "core/mir/operands/query.h"
}

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/CodeGen/MachineInstrBuilder.h>
#include <llvm/IR/DebugInfoMetadata.h>

using namespace llvm;

namespace {

class Step {
  public:
    Step(llvm_mirror &mirror, const operation &op)
        : mirror(mirror), op(op), function(*mirror.function), block(function.front()),
          registers(function.getRegInfo()), info(mirror.registerInfo),
          instr(mirror.instrs[op.instr]), other(mirror.instrs[op.other]) {
    }

    void editInstrs() {
        switch (op.code) {
        case OP_CLASS:
            return registers.setRegClass(op.reg, info->getRegClass(op.reg_class));
        case OP_CREATE:
            return appendNew(
                function.CreateMachineInstr(mirror.instrInfo->get(op.opcode), {}, op.option));
        case OP_CLONE:
            return appendNew(function.CloneMachineInstr(instr));
        case OP_ERASE:
            return mirror.erase(mirror.instrs[op.instr]);
        case OP_DETACH:
            return void(instr->removeFromBundle());
        case OP_APPEND:
            return block.push_back(instr);
        case OP_INSERT:
            return void(block.insert(other->getIterator(), instr));
        case OP_BUNDLE:
            return instr->bundleWithPred();
        case OP_UNBUNDLE:
            return instr->unbundleFromPred();
        case OP_SET_FLAGS:
            return instr->setFlags(op.bits);
        }
    }

    void editOperands() {
        switch (op.code) {
        case OP_ADD:
            return instr->addOperand(function, value(0));
        case OP_REMOVE:
            return instr->removeOperand(op.index);
        case OP_SET_OPERAND:
            return overwrite(instr->getOperand(op.index), value(0));
        case OP_SET_REG:
            return instr->getOperand(op.index).setReg(op.reg);
        case OP_TIE:
            return instr->tieOperands(op.index, op.second_index);
        case OP_UNTIE:
            return instr->untieRegOperand(op.index);
        case OP_COPY_IMPLICIT:
            return instr->copyImplicitOps(function, *other);
        case OP_SUBSTITUTE:
            return instr->substituteRegister(op.reg, op.second_reg, op.subreg, *info);
        case OP_REPLACE:
            return registers.replaceRegWith(op.reg, op.second_reg);
        }
    }

    bool editFlags() {
        switch (op.code) {
        case OP_MARK_KILLED:
            return instr->addRegisterKilled(op.reg, info, op.option);
        case OP_MARK_DEAD:
            return instr->addRegisterDead(op.reg, info, op.option);
        case OP_CLEAR_KILLS:
            instr->clearRegisterKills(op.reg, info);
            break;
        case OP_CLEAR_ALL_KILLS:
            instr->clearKillInfo();
            break;
        case OP_CLEAR_DEADS:
            instr->clearRegisterDeads(op.reg);
            break;
        case OP_READ_UNDEF:
            instr->setRegisterDefReadUndef(op.reg, !op.option);
            break;
        case OP_ENSURE_DEF:
            instr->addRegisterDefined(op.reg, info);
            break;
        case OP_DEAD_EXCEPT:
            instr->setPhysRegsDeadExcept(
                map_to_vector(values(), [](const mir_operand &used) { return Register(used.reg); }),
                *info);
        }
        return false;
    }

    void editAnnotations() {
        switch (op.code) {
        case OP_ADD_MEMORY:
            return instr->addMemOperand(
                function, mirror.memory.at(vocabularies[WORDS_MEMORY].texts[op.memory]));
        case OP_DROP_MEMORY:
            return instr->dropMemRefs(function);
        case OP_COPY_MEMORY:
            return instr->cloneMemRefs(function, *other);
        case OP_MERGE_MEMORY:
            return instr->cloneMergedMemRefs(function, {other, mirror.instrs[op.third]});
        case OP_NOTE:
            return setNote();
        case OP_COPY_LABELS:
            return instr->cloneInstrSymbols(function, *other);
        case OP_DEBUG_VALUE:
            return buildDebugValue(TargetOpcode::DBG_VALUE);
        case OP_DEBUG_LIST:
            return buildDebugValue(TargetOpcode::DBG_VALUE_LIST);
        case OP_SPILL:
            return updateDbgValueForSpill(*instr, 0, op.reg);
        case OP_SPILL_COPY:
            mirror.instrs[op.made] = buildDbgValueForSpill(block, block.end(), *instr, 0, op.reg);
            return;
        case OP_RETARGET:
            return instr->changeDebugValuesDefReg(op.reg);
        }
    }

    int64_t ask(text *printed) {
        const TargetRegisterInfo *aliases = op.match == MIR_MATCH_EXACT ? nullptr : info;
        switch (op.code) {
        case OP_COUNT_OPERANDS:
            return instr->getNumExplicitOperands();
        case OP_COUNT_DEFS:
            return instr->getNumExplicitDefs();
        case OP_FIND_TIE:
            return instr->findTiedOperandIdx(op.index);
        case OP_COMPLEX_TIES:
            return instr->hasComplexRegisterTies();
        case OP_ASM_GROUP:
            return findAsmGroup();
        case OP_FIND_USE:
            return instr->findRegisterUseOperandIdx(op.reg, aliases, op.option);
        case OP_FIND_DEF:
            return instr->findRegisterDefOperandIdx(op.reg, aliases, op.option,
                                                    op.match == MIR_MATCH_OVERLAP);
        case OP_IMPLICIT_USE:
            return instr->hasRegisterImplicitUseOperand(op.reg);
        case OP_ACCESS: {
            auto [reads, writes] = instr->readsWritesVirtualRegister(op.reg);
            return reads * MIR_READS | writes * MIR_WRITES;
        }
        case OP_ALL_DEAD:
            return op.option ? instr->allImplicitDefsAreDead() : instr->allDefsAreDead();
        case OP_UNIQUE_DEF:
            return numberOf(registers.getUniqueVRegDef(op.reg));
        case OP_OPERAND_CLASS:
            return idOf(instr->getRegClassConstraint(op.index, mirror.instrInfo, info));
        case OP_CONSTRAIN:
            return idOf(instr->getRegClassConstraintEffectForVReg(
                op.reg, info->getRegClass(op.reg_class), mirror.instrInfo, info, op.option));
        case OP_IDENTICAL:
            return instr->isIdenticalTo(*other, identityModes[op.identity]);
        case OP_HASH:
            return compareHashes();
        case OP_DEBUG_VALUES:
            return listDebugValues();
        default:
            return print(printed);
        }
    }

  private:
    static constexpr MachineInstr::MICheckType identityModes[] = {
        MachineInstr::CheckDefs, MachineInstr::CheckKillDead, MachineInstr::IgnoreDefs,
        MachineInstr::IgnoreVRegDefs};

    ArrayRef<mir_operand> values() const {
        return {op.values, op.value_count};
    }

    MachineOperand value(unsigned index) const {
        return mirror.convert(op.values[index]);
    }

    void appendNew(MachineInstr *made) {
        block.push_back(mirror.instrs[op.made] = made);
    }

    static void overwrite(MachineOperand &operand, const MachineOperand &value) {
        if (value.isImm())
            return operand.ChangeToImmediate(value.getImm(), value.getTargetFlags());
        operand.ChangeToRegister(value.getReg(), value.isDef(), value.isImplicit(), value.isKill(),
                                 value.isDead(), value.isUndef(), value.isDebug());
    }

    void setNote() {
        MachineOperand given = op.value_count ? value(0) : MachineOperand::CreateImm(0);
        MCSymbol *symbol = given.isMCSymbol() ? given.getMCSymbol() : nullptr;
        auto *node = const_cast<MDNode *>(given.isMetadata() ? given.getMetadata() : nullptr);
        auto *global = const_cast<GlobalValue *>(given.isGlobal() ? given.getGlobal() : nullptr);
        switch (op.note) {
        case MIR_PRE_SYMBOL:
            return instr->setPreInstrSymbol(function, symbol);
        case MIR_POST_SYMBOL:
            return instr->setPostInstrSymbol(function, symbol);
        case MIR_HEAP_MARKER:
            return instr->setHeapAllocMarker(function, node);
        case MIR_PC_SECTIONS:
            return instr->setPCSections(function, node);
        case MIR_MEMORY_MODEL:
            return instr->setMMRAMetadata(function, node);
        case MIR_CFI_TYPE:
            return instr->setCFIType(function, given.getImm());
        case MIR_DEACTIVATION_SYMBOL:
            return instr->setDeactivationSymbol(function, global);
        case MIR_DEBUG_NUMBER:
            return instr->setDebugInstrNum(given.getImm());
        }
    }

    void buildDebugValue(unsigned opcode) {
        SmallVector<MachineOperand, OPERATION_VALUES> places;
        for (const mir_operand &place : values().drop_front(3))
            places.push_back(mirror.convert(place));
        appendNew(BuildMI(function, cast<DILocation>(value(2).getMetadata()),
                          mirror.instrInfo->get(opcode), op.option, places, value(0).getMetadata(),
                          value(1).getMetadata()));
    }

    static int64_t idOf(const TargetRegisterClass *regClass) {
        return regClass ? int64_t(regClass->getID()) : ANSWER_NONE;
    }

    int64_t numberOf(const MachineInstr *found) const {
        return found ? find(mirror.instrs, found) - mirror.instrs : ANSWER_NONE;
    }

    int64_t findAsmGroup() const {
        unsigned number = 0;
        int start = instr->findInlineAsmFlagIdx(op.index, &number);
        return number * INT64_C(1000) + start;
    }

    int64_t compareHashes() const {
        using Trait = MachineInstrExpressionTrait;
        if (!Trait::isEqual(instr, other))
            return HASH_OF_DIFFERENT;
        return Trait::getHashValue(instr) == Trait::getHashValue(other) ? HASH_AGREES
                                                                        : HASH_DISAGREES;
    }

    int64_t listDebugValues() const {
        SmallVector<MachineInstr *> found;
        instr->collectDebugValues(found);
        int64_t digits = 0;
        for (const MachineInstr *each : found)
            digits = digits * 10 + numberOf(each) + 1;
        return digits;
    }

    int64_t print(text *printed) const {
        SmallString<256> line;
        raw_svector_ostream out(line);
        instr->print(out, mirror.slots, /*IsStandalone=*/true, /*SkipOpers=*/false,
                     /*SkipDebugLoc=*/true, /*AddNewLine=*/false);
        text_append(printed, line.data(), line.size());
        return 0;
    }

    llvm_mirror &mirror;
    const operation &op;
    MachineFunction &function;
    MachineBasicBlock &block;
    MachineRegisterInfo &registers;
    const TargetRegisterInfo *info;
    MachineInstr *instr, *other;
};

} // namespace

void llvm_mirror::erase(MachineInstr *&instr) {
    if (instr->getParent())
        instr->eraseFromBundle();
    else
        function->deleteMachineInstr(instr);
    instr = nullptr;
}

int64_t llvm_mirror_apply(llvm_mirror *mirror, const operation *op, text *printed) {
    Step step(*mirror, *op);
    switch (operation_family(operation_code(op->code))) {
    case ON_INSTRS:
        step.editInstrs();
        return 0;
    case ON_OPERANDS:
        step.editOperands();
        return 0;
    case ON_FLAGS:
        return step.editFlags();
    case ON_ANNOTATIONS:
        step.editAnnotations();
        return 0;
    default:
        return step.ask(printed);
    }
}
