// Builds a MachineFunction from a plain function of the core.
#include "oracles/llvm/convert.hpp"

extern "C" {
#include "core/mir/print.h"
#include "oracles/guard.h"
#include "oracles/llvm/run.h"
}

#include <llvm/AsmParser/Parser.h>
#include <llvm/AsmParser/SlotMapping.h>
#include <llvm/CodeGen/MIRParser/MIParser.h>
#include <llvm/CodeGen/MIRYamlMapping.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SourceMgr.h>

#include <list>
#include <map>

using namespace llvm;

namespace {

// An IR function that many machine functions take turns to belong to.
struct Host {
    const mir_target *target;
    std::string convention, attributes;
    bool hasMetadata;

    std::unique_ptr<Module> module;
    std::unique_ptr<MachineModuleInfo> moduleInfo;
    SlotMapping slots;
    // An empty function to copy the target's information and reserved registers from. On AMDGPU,
    // working these out costs more than the pass.
    std::unique_ptr<MachineFunction> model;

    std::unique_ptr<MachineFunction> newFunction() {
        bridge::Target &theirs = bridge::targetOf(target);
        return std::make_unique<MachineFunction>(*module->begin(), *theirs.machine,
                                                 *theirs.subtarget, moduleInfo->getContext(), 0);
    }

    MDNode *metadata(StringRef text) {
        unsigned number = 0;
        if (text.drop_front().getAsInteger(10, number))
            return DIExpression::get(bridge::context(), {});
        return slots.MetadataNodes[number];
    }
};

const bridge::StockMemory *findStockMemory(StringRef text) {
    for (const bridge::StockMemory &stock : bridge::stockMemory())
        if (text == stock.text)
            return &stock;
    return nullptr;
}

bool namesMetadata(const mir_function *function) {
    MIR_EACH_BLOCK (block, function)
        MIR_EACH_INSTR (instr, block)
            if ((instr->annotations && instr->annotations->debug_location) ||
                mir_has(instr, MIR_OP_DEBUG))
                return true;
    return false;
}

void parseModule(Host &host, const mir_function *function) {
    text ir = {};
    mir_print_ir(&ir, const_cast<mir_function *const *>(&function), 1);
    SMDiagnostic diagnostic;
    host.module = parseAssemblyString(text_string(&ir), diagnostic, bridge::context(), &host.slots);
    text_free(&ir);
    if (!host.module)
        guard_abandon(diagnostic.getMessage().str().c_str());

    TargetMachine &machine = *bridge::targetOf(function->target).machine;
    bridge::adoptModule(*host.module, machine);
    host.moduleInfo = std::make_unique<MachineModuleInfo>(&machine);
}

// A file with no machineFunctionInfo gets the YAML defaults, which are not the constructor's.
void makeModel(Host &host) {
    bridge::Target &target = bridge::targetOf(host.target);
    host.model = host.newFunction();
    host.model->initTargetMachineFunctionInfo(*target.subtarget);
    if (std::unique_ptr<yaml::MachineFunctionInfo> defaults{
            target.machine->createDefaultFuncInfoYAML()}) {
        static auto &names = *new std::map<const void *, PerTargetMIParsingState>;
        auto &targetNames =
            names.try_emplace(&target.machine->getTarget(), *target.subtarget).first->second;
        SourceMgr sources;
        sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(""), SMLoc());
        PerFunctionMIParsingState state(*host.model, sources, host.slots, targetNames);
        SMDiagnostic diagnostic;
        SMRange range;
        if (target.machine->parseMachineFunctionInfo(*defaults, state, diagnostic, range))
            guard_abandon(diagnostic.getMessage().str().c_str());
    }
    host.model->getRegInfo().freezeReservedRegs();
}

Host &findHost(const mir_function *function) {
    static auto &hosts = *new std::list<Host>;
    StringRef convention(function->calling_convention), attributes(function->attributes);
    bool hasMetadata = namesMetadata(function);
    for (Host &host : hosts)
        if (host.target == function->target && host.hasMetadata == hasMetadata &&
            host.convention == convention && host.attributes == attributes)
            return host;
    Host host = {function->target, convention.str(), attributes.str(), hasMetadata};
    parseModule(host, function);
    makeModel(host);
    return hosts.emplace_back(std::move(host));
}

class Builder {
  public:
    Builder(Host &host, MachineFunction &built) : host(host), built(built) {
    }

    void addRegisters(const mir_function *function) {
        MachineRegisterInfo &registers = built.getRegInfo();
        const TargetRegisterInfo &info = *registers.getTargetRegisterInfo();
        // A number that nothing names still needs a class, since some passes visit every number.
        const TargetRegisterClass *spare = info.getRegClass(0);
        registers.VRegInfo.reserve(2 * function->vregs.count);
        LIST_EACH (vreg, &function->vregs)
            registers.createVirtualRegister(vreg->references ? info.getRegClass(vreg->reg_class->id)
                                                             : spare);
        if (!function->tracks_liveness)
            registers.invalidateLiveness();
        registers.ReservedRegs = host.model->getRegInfo().getReservedRegs();
    }

    void addBlocks(const mir_function *function) {
        blocks.resize(function->block_limit);
        MIR_EACH_BLOCK (block, function)
            built.push_back(blocks[block->number] = built.CreateMachineBasicBlock());
        MIR_EACH_BLOCK (block, function)
            fillBlock(*blocks[block->number], block);
    }

    void setProperties() {
        const MachineRegisterInfo &registers = built.getRegInfo();
        MachineFunctionProperties &properties = built.getProperties();
        for (unsigned index = 0; index < registers.getNumVirtRegs(); index++) {
            Register reg = Register::index2VirtReg(index);
            const MachineOperand *def = registers.getOneDef(reg);
            if (def ? def->getSubReg() : !registers.def_empty(reg))
                properties.resetIsSSA();
        }
        if (!hasPhis)
            properties.setNoPHIs();
        if (!registers.getNumVirtRegs())
            properties.setNoVRegs();
        if (hasTies && !hasOpenTies)
            properties.setTiedOpsRewritten();
    }

  private:
    void fillBlock(MachineBasicBlock &theirs, const mir_block *block) {
        LIST_EACH (edge, &block->successors) {
            uint32_t weight = edge->probability == MIR_UNKNOWN_PROBABILITY ? 0 : edge->probability;
            theirs.addSuccessor(blocks[edge->block->number], BranchProbability::getRaw(weight));
        }
        theirs.normalizeSuccProbs();
        LIST_EACH (liveIn, &block->live_ins)
            theirs.addLiveIn(liveIn->reg, LaneBitmask(liveIn->lanes));
        MIR_EACH_INSTR (instr, block)
            theirs.insert(theirs.instr_end(), buildInstr(instr));
    }

    MachineInstr *buildInstr(const mir_instr *instr) {
        DebugLoc location;
        if (instr->annotations && instr->annotations->debug_location)
            location = DebugLoc(host.metadata(instr->annotations->debug_location));
        MachineInstr *theirs = built.CreateMachineInstr(
            built.getSubtarget().getInstrInfo()->get(instr->opcode->id), location, true);
        theirs->setFlags(instr->flags);
        hasPhis |= theirs->isPHI();
        for (uint32_t i = 0; instr->annotations && i < instr->annotations->memory_count; i++) {
            const bridge::StockMemory *stock = findStockMemory(instr->annotations->memory[i]);
            theirs->addMemOperand(built, built.getMachineMemOperand(
                                             MachinePointerInfo(), stock->flags,
                                             LLT::scalar(stock->bits), Align(stock->bits / 8)));
        }

        addOperands(*theirs, {instr->operands, instr->operand_count});
        return theirs;
    }

    // In place: the core has already ordered and flagged them as the slower addOperand would.
    void addOperands(MachineInstr &theirs, ArrayRef<mir_operand> operands) {
        if (!theirs.Operands || theirs.CapOperands.getSize() < operands.size()) {
            theirs.CapOperands = MachineInstr::OperandCapacity::get(operands.size());
            theirs.Operands = built.allocateOperandArray(theirs.CapOperands);
        }
        theirs.NumOperands = operands.size();
        unsigned ties = 0;
        for (auto [index, operand] : enumerate(operands)) {
            (new (&theirs.Operands[index]) MachineOperand(buildOperand(operand)))->ParentMI =
                &theirs;
            ties |= operand.tie;
        }
        if (ties)
            tieOperands(theirs, operands);
    }

    void tieOperands(MachineInstr &theirs, ArrayRef<mir_operand> operands) {
        hasTies = true;
        for (auto [index, operand] : enumerate(operands))
            if (operand.tie && !mir_is_def(&operand)) {
                theirs.tieOperands(operand.tie - 1, index);
                hasOpenTies |= operand.reg != operands[operand.tie - 1].reg;
            }
    }

    MachineOperand buildOperand(const mir_operand &operand) {
        auto has = [&](mir_operand_flag flag) { return (operand.flags & flag) != 0; };
        switch (operand.kind) {
        case MIR_REGISTER:
            return MachineOperand::CreateReg(
                operand.reg, has(MIR_DEF), has(MIR_IMPLICIT), has(MIR_KILLED), has(MIR_DEAD),
                has(MIR_UNDEF), has(MIR_EARLY_CLOBBER), operand.subreg, has(MIR_DEBUG_USE),
                has(MIR_INTERNAL), has(MIR_RENAMABLE));
        case MIR_BLOCK:
            return MachineOperand::CreateMBB(blocks[operand.block->number]);
        case MIR_REGMASK:
            built.getRegInfo().addPhysRegsUsedFromRegMask(operand.regmask->preserved);
            return MachineOperand::CreateRegMask(operand.regmask->preserved);
        case MIR_METADATA:
            return MachineOperand::CreateMetadata(host.metadata(operand.text));
        default:
            return MachineOperand::CreateImm(operand.imm);
        }
    }

    Host &host;
    MachineFunction &built;
    SmallVector<MachineBasicBlock *, 32> blocks; // by the core's numbers
    bool hasPhis = false, hasTies = false, hasOpenTies = false;
};

} // namespace

ArrayRef<bridge::StockMemory> bridge::stockMemory() {
    using Memory = MachineMemOperand;
#define OF_SIZE(bits)                                                              \
    {"(load (s" #bits "))", Memory::MOLoad, bits},                                 \
        {"(store (s" #bits "))", Memory::MOStore, bits},                           \
        {"(load store (s" #bits "))", Memory::MOLoad | Memory::MOStore, bits}, {   \
        "(dereferenceable invariant load (s" #bits "))",                           \
            Memory::MOLoad | Memory::MODereferenceable | Memory::MOInvariant, bits \
    }
    static const StockMemory stock[] = {OF_SIZE(32),  OF_SIZE(64),  OF_SIZE(16), OF_SIZE(8),
                                        OF_SIZE(128), OF_SIZE(256), OF_SIZE(512)};
    return stock;
}

bool llvm_builds_memory_operand(const char *text) {
    return findStockMemory(text);
}

std::unique_ptr<MachineFunction> bridge::build(const mir_function *function) {
    Host &host = findHost(function);
    Target &target = targetOf(function->target);
    auto built = host.newFunction();
    if (!built->cloneInfoFrom(*host.model, DenseMap<MachineBasicBlock *, MachineBasicBlock *>()))
        built->initTargetMachineFunctionInfo(*target.subtarget);
    target.machine->registerMachineRegisterInfoCallback(*built);

    Builder builder(host, *built);
    builder.addRegisters(function);
    builder.addBlocks(function);
    builder.setProperties();
    target.subtarget->mirFileLoaded(*built);
    return built;
}
