// Reads LLVM's tables into the core's target description.
#include "oracles/llvm/bridge.hpp"

#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetRegisterInfo.h>

using namespace llvm;

namespace {

const TargetSubtargetInfo &subtargetOf(void *context) {
    return *static_cast<bridge::Target *>(context)->subtarget;
}

template <typename T> const T *keep(mir_target *target, const SmallVectorImpl<T> &items) {
    return static_cast<T *>(arena_copy(&target->arena, items.data(), items.size_in_bytes()));
}

constexpr std::pair<MCID::Flag, mir_opcode_flag> opcodeFlags[] = {
    {MCID::Variadic, MIR_OP_VARIADIC},
    {MCID::VariadicOpsAreDefs, MIR_OP_VARIADIC_DEFS},
    {MCID::Pseudo, MIR_OP_PSEUDO},
    {MCID::Meta, MIR_OP_META},
    {MCID::Terminator, MIR_OP_TERMINATOR},
    {MCID::Branch, MIR_OP_BRANCH},
    {MCID::IndirectBranch, MIR_OP_INDIRECT_BRANCH},
    {MCID::Barrier, MIR_OP_BARRIER},
    {MCID::Return, MIR_OP_RETURN},
    {MCID::Call, MIR_OP_CALL},
    {MCID::MayLoad, MIR_OP_LOADS},
    {MCID::MayStore, MIR_OP_STORES},
    {MCID::UnmodeledSideEffects, MIR_OP_SIDE_EFFECTS},
    {MCID::Compare, MIR_OP_COMPARE},
    {MCID::Convergent, MIR_OP_CONVERGENT},
    {MCID::PreISelOpcode, MIR_OP_PRE_ISEL},
    {MCID::ExtraDefRegAllocReq, MIR_OP_PICKY_DEFS},
    {MCID::ExtraSrcRegAllocReq, MIR_OP_PICKY_USES},
};

void describeOpcode(const TargetInstrInfo &info, mir_target *target, struct mir_opcode &opcode) {
    const MCInstrDesc &desc = info.get(opcode.id);
    opcode.flags |= MIR_OP_DESCRIBED;
    for (auto [theirs, ours] : opcodeFlags)
        if (desc.getFlags() >> theirs & 1)
            opcode.flags |= ours;
    opcode.target_flags = desc.TSFlags;

    SmallVector<mir_slot> slots;
    for (auto [index, operand] : enumerate(desc.operands())) {
        int16_t regClass = info.getOpRegClassID(operand);
        slots.push_back({regClass < 0 ? nullptr : mir_class(target, regClass),
                         int16_t(desc.getOperandConstraint(index, MCOI::TIED_TO)),
                         operand.OperandType,
                         desc.getOperandConstraint(index, MCOI::EARLY_CLOBBER) != -1});
    }
    opcode.slots = keep(target, slots);
    opcode.slot_count = slots.size();
    opcode.def_count = desc.getNumDefs();
    opcode.implicit_defs = desc.implicit_defs().data();
    opcode.implicit_def_count = desc.implicit_defs().size();
    opcode.implicit_uses = desc.implicit_uses().data();
    opcode.implicit_use_count = desc.implicit_uses().size();
}

void describeRegister(const TargetRegisterInfo &info, mir_target *target,
                      struct mir_register &reg) {
    if (!reg.id)
        return;
    SmallVector<uint32_t> units;
    for (MCRegUnit unit : info.regunits(reg.id))
        units.push_back(static_cast<uint32_t>(unit));
    sort(units);
    reg.units = keep(target, units);
    reg.unit_count = units.size();

    SmallVector<mir_part> parts;
    for (MCSubRegIndexIterator part(reg.id, &info); part.isValid(); ++part)
        parts.push_back({uint16_t(part.getSubRegIndex()), uint16_t(part.getSubReg().id())});
    reg.parts = keep(target, parts);
    reg.part_count = parts.size();
}

void describeClass(const TargetRegisterInfo &info, mir_target *target, struct mir_class &ours) {
    const TargetRegisterClass &theirs = *info.getRegClass(ours.id);
    ours.described = true;
    ours.allocatable = theirs.isAllocatable();
    ours.bits = info.getRegSizeInBits(theirs).getKnownMinValue();
    ours.lanes = theirs.getLaneMask().getAsInteger();
    ours.members = theirs.begin();
    ours.member_count = theirs.getNumRegs();
    ours.subclasses = theirs.getSubClassMask();

    SmallVector<mir_holders> holders;
    for (SuperRegClassIterator holder(&theirs, &info); holder.isValid(); ++holder)
        holders.push_back({holder.getSubReg(), holder.getMask()});
    ours.holders = keep(target, holders);
    ours.holder_count = holders.size();
}

void describeSubreg(const TargetRegisterInfo &info, struct mir_subreg &subreg) {
    if (!subreg.id)
        return;
    subreg.lanes = info.getSubRegIndexLaneMask(subreg.id).getAsInteger();
    subreg.offset = info.getSubRegIdxOffset(subreg.id);
    subreg.bits = info.getSubRegIdxSize(subreg.id);
}

void describe(void *context, mir_target *target, mir_table table, uint32_t id, void *entry) {
    const TargetRegisterInfo &registers = *subtargetOf(context).getRegisterInfo();
    switch (table) {
    case MIR_OPCODES:
        return describeOpcode(*subtargetOf(context).getInstrInfo(), target,
                              *static_cast<struct mir_opcode *>(entry));
    case MIR_REGISTERS:
        return describeRegister(registers, target, *static_cast<struct mir_register *>(entry));
    case MIR_CLASSES:
        return describeClass(registers, target, *static_cast<struct mir_class *>(entry));
    case MIR_SUBREGS:
        return describeSubreg(registers, *static_cast<struct mir_subreg *>(entry));
    default:
        static_cast<struct mir_regmask *>(entry)->preserved = registers.getRegMasks()[id];
    }
}

const char *nameOf(void *context, mir_table table, uint32_t id) {
    const TargetRegisterInfo &registers = *subtargetOf(context).getRegisterInfo();
    switch (table) {
    case MIR_OPCODES:
        return subtargetOf(context).getInstrInfo()->getName(id).data();
    case MIR_REGISTERS:
        return id ? registers.getName(id) : "noreg";
    case MIR_CLASSES:
        return registers.getRegClassName(registers.getRegClass(id));
    case MIR_SUBREGS:
        return id ? registers.getSubRegIndexName(id) : "";
    default:
        return registers.getRegMaskNames()[id];
    }
}

uint32_t composeSubregs(void *context, uint32_t outer, uint32_t inner) {
    return subtargetOf(context).getRegisterInfo()->composeSubRegIndices(outer, inner);
}

bool hasFeature(void *context, const char *name) {
    const TargetSubtargetInfo &subtarget = subtargetOf(context);
    return any_of(subtarget.getAllProcessorFeatures(), [&](const SubtargetFeatureKV &feature) {
        return subtarget.hasFeature(feature.Value) && StringRef(feature.Key) == name;
    });
}

uint32_t classWithSubreg(void *context, uint32_t id, uint32_t subreg) {
    const TargetRegisterInfo &registers = *subtargetOf(context).getRegisterInfo();
    const TargetRegisterClass *found =
        registers.getSubClassWithSubReg(registers.getRegClass(id), subreg);
    return found ? found->getID() : NAME_ABSENT;
}

uint32_t pointerClass(void *context) {
    return subtargetOf(context).getRegisterInfo()->getPointerRegClass()->getID();
}

} // namespace

mir_tables bridge::tablesOf(Target &target) {
    const TargetRegisterInfo &registers = *target.subtarget->getRegisterInfo();
    mir_tables tables = {&target,
                         {},
                         registers.getNumRegUnits(),
                         nameOf,
                         describe,
                         composeSubregs,
                         hasFeature,
                         classWithSubreg,
                         pointerClass};
    tables.counts[MIR_OPCODES] = target.subtarget->getInstrInfo()->getNumOpcodes();
    tables.counts[MIR_REGISTERS] = registers.getNumRegs();
    tables.counts[MIR_CLASSES] = registers.getNumRegClasses();
    tables.counts[MIR_SUBREGS] = registers.getNumSubRegIndices();
    tables.counts[MIR_REGMASKS] = registers.getRegMasks().size();
    return tables;
}
