// Sets up the operand mirror, and compares it with the model.
#include "oracles/llvm/mirror.hpp"

#include "oracles/llvm/convert.hpp"

extern "C" {
#include "core/mir/operands/query.h"
}

#include <llvm/AsmParser/Parser.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Intrinsics.h>
#include <llvm/Support/SourceMgr.h>

using namespace llvm;

namespace {

// Its nodes are numbered as LLVM numbers them when printing.
std::unique_ptr<Module> parseModule() {
    std::string text = R"(
        @g = external global i32
        @h = external global i32
        define void @f() { ret void }
        !0 = !DILocalVariable(scope: !1, line: 1)
        !1 = distinct !DISubprogram()
        !2 = !DILocalVariable(scope: !1, line: 2)
        !3 = !DILocation(line: 1, scope: !1)
        !4 = !DILocation(line: 2, scope: !1)
        !5 = !{!"a", !"b"}
        !6 = !{!"c", !"d"}
        !keep = !{!0, !2, !3, !4, !5, !6)";
    for (vocabulary kind : {WORDS_EXPRESSION, WORDS_LIST_EXPRESSION})
        for (const char *expression : ArrayRef(vocabularies[kind].texts, vocabularies[kind].count))
            text += std::string(", ") + expression;
    SMDiagnostic ignored;
    return parseAssemblyString(text + "}", ignored, bridge::context());
}

SmallVector<MachineOperand> makeConstants(Module &module, MCContext &symbols) {
    using Operand = MachineOperand;
    static const int shuffle[] = {0, -1};
    LLVMContext &context = module.getContext();
    Operand offsetSymbol = Operand::CreateES("memcpy");
    offsetSymbol.setOffset(4);
    SmallVector<Operand> all = {
        Operand::CreateGA(module.getNamedValue("g"), 0),
        Operand::CreateGA(module.getNamedValue("g"), 8),
        Operand::CreateGA(module.getNamedValue("h"), 0),
        Operand::CreateES("nop"),
        Operand::CreateES("memcpy"),
        offsetSymbol,
        Operand::CreateFI(0),
        Operand::CreateFI(1),
        Operand::CreateCPI(0, 0),
        Operand::CreateCPI(0, 4),
        Operand::CreateJTI(0),
        Operand::CreateMCSymbol(symbols.getOrCreateSymbol("a")),
        Operand::CreateMCSymbol(symbols.getOrCreateSymbol("b")),
        Operand::CreateCImm(ConstantInt::get(context, APInt(32, 1))),
        Operand::CreateCImm(ConstantInt::get(context, APInt(64, 1))),
        Operand::CreateFPImm(ConstantFP::get(context, APFloat(1.0F))),
        Operand::CreatePredicate(CmpInst::ICMP_EQ),
        Operand::CreatePredicate(CmpInst::FCMP_OEQ),
        Operand::CreateIntrinsicID(Intrinsic::trap),
        Operand::CreateShuffleMask(shuffle),
        Operand::CreateDbgInstrRef(1, 0),
    };
    for (MDNode *node : module.getNamedMetadata("keep")->operands())
        all.push_back(Operand::CreateMetadata(node));
    return all;
}

uintptr_t noteOf(const MachineInstr &instr, enum mir_note note) {
    const uintptr_t values[MIR_NOTES] = {
        uintptr_t(instr.getPreInstrSymbol()),     uintptr_t(instr.getPostInstrSymbol()),
        uintptr_t(instr.getHeapAllocMarker()),    uintptr_t(instr.getPCSections()),
        uintptr_t(instr.getMMRAMetadata()),       instr.getCFIType(),
        uintptr_t(instr.getDeactivationSymbol()), instr.peekDebugInstrNum(),
    };
    return values[note];
}

uint32_t flagsOf(const MachineOperand &reg) {
    return reg.isDef() * MIR_DEF | reg.isImplicit() * MIR_IMPLICIT | reg.isKill() * MIR_KILLED |
           reg.isDead() * MIR_DEAD | reg.isUndef() * MIR_UNDEF |
           reg.isEarlyClobber() * MIR_EARLY_CLOBBER | reg.isInternalRead() * MIR_INTERNAL |
           reg.isDebug() * MIR_DEBUG_USE | reg.IsRenamable * MIR_RENAMABLE;
}

size_t placeOf(Register reg) {
    return reg.isVirtual() ? reg.virtRegIndex() : SEQUENCE_VREGS + reg.id();
}

class Comparer {
  public:
    Comparer(llvm_mirror &mirror, const model &ours) : mirror(mirror), ours(ours) {
    }

    const char *compareInstr(const mir_instr *instr, const MachineInstr *theirs) {
        if (!instr || !theirs)
            return !instr == !theirs ? nullptr : "instructions";
        if (instr->opcode->id != theirs->getOpcode() || !instr->block != !theirs->getParent())
            return "instructions";
        if (instr->flags != theirs->getFlags())
            return "instruction flags";
        if (instr->operand_count != theirs->getNumOperands())
            return "operand counts";
        for (unsigned i = 0; i < instr->operand_count; i++)
            if (const char *what = compareOperand(instr->operands[i], *theirs, i))
                return what;
        return compareAnnotations(instr, *theirs);
    }

    bool hasSameOrder() const {
        const mir_instr *instr = ours.function->first->first;
        for (const MachineInstr &theirs : mirror.function->front().instrs()) {
            if (!instr || twinOf(instr) != &theirs)
                return false;
            instr = instr->next;
        }
        return !instr;
    }

    // Equal addresses prove what LLVM's own verifier checks: that each entry is an operand of an
    // inserted instruction, and names the register. This proves the order and the length too.
    bool hasSameList(Register reg) const {
        const mir_operand *operand = mir_first_reference(ours.function, reg.id());
        for (const MachineOperand &theirs : mirror.function->getRegInfo().reg_operands(reg)) {
            const MachineInstr *twin = operand ? twinOf(operand->instr) : nullptr;
            if (!twin || &theirs != twin->operands_begin() + mir_operand_index(operand))
                return false;
            operand = operand->references.next;
        }
        return !operand;
    }

  private:
    const MachineInstr *twinOf(const mir_instr *instr) const {
        auto found = find(ours.instrs, instr);
        return found == std::end(ours.instrs) ? nullptr : mirror.instrs[found - ours.instrs];
    }

    const char *compareOperand(const mir_operand &operand, const MachineInstr &instr, unsigned i) {
        const MachineOperand &theirs = instr.getOperand(i);
        if (theirs.getParent() != &instr || theirs.isReg() != (operand.kind == MIR_REGISTER))
            return "operands";
        if (!theirs.isReg())
            return hasSameValue(operand, theirs) ? nullptr : "operands";
        if (theirs.getReg() != operand.reg || theirs.getSubReg() != operand.subreg)
            return "registers";
        if (!std::exchange(mirror.isNamed[placeOf(operand.reg)], true))
            mirror.named.push_back(operand.reg);
        if (flagsOf(theirs) != operand.flags)
            return "operand flags";
        return (theirs.isTied() ? instr.findTiedOperandIdx(i) + 1 : 0) == operand.tie ? nullptr
                                                                                      : "ties";
    }

    bool hasSameValue(const mir_operand &operand, const MachineOperand &theirs) {
        if (theirs.getTargetFlags() != mirror.targetFlags[operand.target_flags])
            return false;
        if (mir_is_immediate(&operand))
            return theirs.isImm() && theirs.getImm() == operand.imm;
        if (operand.kind == MIR_METADATA)
            return theirs.isMetadata() && hasSpelling(theirs.getMetadata(), operand.text);
        return mirror.convert(operand).isIdenticalTo(theirs);
    }

    bool hasSpelling(const MDNode *node, const char *text) {
        if (!node || !text)
            return !node && !text;
        std::string &spelling = mirror.nodeSpellings[node];
        if (spelling.empty())
            spelling = mirror.spell(MachineOperand::CreateMetadata(node));
        return spelling == text;
    }

    const char *compareAnnotations(const mir_instr *instr, const MachineInstr &theirs) {
        if (!instr->annotations && !theirs.Info && !theirs.peekDebugInstrNum() &&
            !theirs.getDebugLoc())
            return nullptr;
        if (!hasSpelling(theirs.getDebugLoc().get(), mir_debug_location(instr)))
            return "debug locations";
        if (mir_memory_count(instr) != theirs.getNumMemOperands())
            return "memory operands";
        for (auto [i, memory] : enumerate(theirs.memoperands()))
            if (memory != mirror.memory.lookup(instr->annotations->memory[i]))
                return "memory operands";
        span notes[MIR_NOTES];
        mir_read_notes(instr, notes);
        for (int note = 0; note < MIR_NOTES; note++)
            if (mirror.noteValue({notes[note].chars, notes[note].length}) !=
                noteOf(theirs, static_cast<enum mir_note>(note)))
                return "notes";
        return nullptr;
    }

    llvm_mirror &mirror;
    const model &ours;
};

} // namespace

llvm_mirror::llvm_mirror(const bridge::Target &target)
    : target(target), instrInfo(target.subtarget->getInstrInfo()),
      registerInfo(target.subtarget->getRegisterInfo()), module(parseModule()), slots(module.get()),
      moduleInfo(target.machine), targetFlags{0},
      isNamed(SEQUENCE_VREGS + registerInfo->getNumRegs()) {
    module->setDataLayout(target.machine->createDataLayout());
    for (const MachineOperand &constant : makeConstants(*module, moduleInfo.getContext()))
        constants.try_emplace(spell(constant), constant);
    for (auto [value, name] : instrInfo->getSerializableDirectMachineOperandTargetFlags())
        targetFlags.push_back(value);
}

void llvm_mirror::renewFunction() {
    function = std::make_unique<MachineFunction>(*module->begin(), *target.machine,
                                                 *target.subtarget, moduleInfo.getContext(), 0);
    function->initTargetMachineFunctionInfo(*target.subtarget);
    for (int i = 0; i < SEQUENCE_BLOCKS; i++)
        function->push_back(function->CreateMachineBasicBlock());
    for (int i = 0; i < SEQUENCE_VREGS; i++)
        function->getRegInfo().createIncompleteVirtualRegister();
    for (uint32_t i = 0; i < vocabularies[WORDS_SLOT].count; i++)
        function->getFrameInfo().CreateSpillStackObject(4, Align(4));
    for (const bridge::StockMemory &stock : bridge::stockMemory())
        memory[stock.text] = function->getMachineMemOperand(MachinePointerInfo(), stock.flags,
                                                            LLT::scalar(32), Align(4));
    sequencesLeft = 1000;
}

MachineOperand llvm_mirror::convert(const mir_operand &operand) const {
    auto has = [&](mir_operand_flag flag) { return (operand.flags & flag) != 0; };
    if (operand.kind == MIR_REGISTER)
        return MachineOperand::CreateReg(operand.reg, has(MIR_DEF), has(MIR_IMPLICIT),
                                         has(MIR_KILLED), has(MIR_DEAD), has(MIR_UNDEF),
                                         has(MIR_EARLY_CLOBBER), operand.subreg, has(MIR_DEBUG_USE),
                                         has(MIR_INTERNAL), has(MIR_RENAMABLE));
    MachineOperand result = MachineOperand::CreateImm(operand.imm);
    if (operand.kind == MIR_BLOCK)
        result = MachineOperand::CreateMBB(function->getBlockNumbered(operand.block->number));
    else if (operand.kind == MIR_REGMASK)
        result = MachineOperand::CreateRegMask(operand.regmask->preserved);
    else if (!mir_is_immediate(&operand))
        result = constants.at(operand.text);
    result.setTargetFlags(targetFlags[operand.target_flags]);
    return result;
}

std::string llvm_mirror::spell(const MachineOperand &operand) {
    std::string text;
    raw_string_ostream out(text);
    operand.print(out, slots, LLT(), std::nullopt, true, true, false, 0, registerInfo);
    return text;
}

uintptr_t llvm_mirror::noteValue(StringRef text) const {
    uintptr_t number = 0;
    if (text.empty() || to_integer(text, number))
        return number;
    const MachineOperand &object = constants.at(text);
    if (object.isGlobal())
        return uintptr_t(object.getGlobal());
    return object.isMCSymbol() ? uintptr_t(object.getMCSymbol()) : uintptr_t(object.getMetadata());
}

const char *llvm_target_flag_name(const mir_target *target, uint32_t index) {
    const TargetInstrInfo *info = bridge::targetOf(target).subtarget->getInstrInfo();
    auto flags = info->getSerializableDirectMachineOperandTargetFlags();
    return index < flags.size() ? flags[index].second : nullptr;
}

llvm_mirror *llvm_mirror_open(const model *model) {
    static auto &mirrors = *new DenseMap<const mir_target *, llvm_mirror *>;
    llvm_mirror *&mirror = mirrors[model->function->target];
    if (!mirror || mirror->isOpen)
        mirror = new llvm_mirror(bridge::targetOf(model->function->target));
    mirror->isOpen = true;
    if (!mirror->sequencesLeft--)
        mirror->renewFunction();
    for (auto [index, vreg] : enumerate(ArrayRef(model->function->vregs.items, SEQUENCE_VREGS)))
        mirror->function->getRegInfo().setRegClass(
            mir_virtual(index), mirror->registerInfo->getRegClass(vreg.reg_class->id));
    return mirror;
}

void llvm_mirror_close(llvm_mirror *mirror) {
    const MachineRegisterInfo &registers = mirror->function->getRegInfo();
    for (Register reg : mirror->named) {
        registers.verifyUseList(reg); // empty, unless LLVM was built with assertions
        mirror->isNamed[placeOf(reg)] = false;
    }
    for (MachineInstr *&instr : mirror->instrs)
        if (instr)
            mirror->erase(instr);
    // What one sequence broke must not be blamed on the next.
    if (!all_of(mirror->named, [&](Register reg) { return registers.reg_empty(reg); }))
        mirror->sequencesLeft = 0;
    mirror->named.clear();
    mirror->isOpen = false;
}

const char *llvm_mirror_compare(llvm_mirror *mirror, const model *model, uint32_t *number) {
    Comparer comparer(*mirror, *model);
    for (*number = 0; *number < SEQUENCE_INSTRS; ++*number)
        if (const char *what =
                comparer.compareInstr(model->instrs[*number], mirror->instrs[*number]))
            return what;
    if (!comparer.hasSameOrder())
        return "instruction orders";
    bool sameLists = all_of(mirror->named, [&](Register reg) { return comparer.hasSameList(reg); });
    return sameLists ? nullptr : "use-def lists";
}
