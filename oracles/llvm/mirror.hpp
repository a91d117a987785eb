// What the two halves of the operand mirror share: operands.cpp applies, mirror.cpp compares.
#pragma once

#include "oracles/llvm/bridge.hpp"

extern "C" {
#include "core/mir/operands/annotations.h"
#include "oracles/llvm/operands.h"
}

#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ModuleSlotTracker.h>

// One is kept for each target, and emptied between sequences.
struct llvm_mirror {
    explicit llvm_mirror(const bridge::Target &target);
    void renewFunction();
    void erase(llvm::MachineInstr *&instr);

    llvm::MachineOperand convert(const mir_operand &operand) const;
    // How MIR writes an operand that is no register.
    std::string spell(const llvm::MachineOperand &operand);
    // A note as a number: its value, the address of its object, or 0 for none.
    uintptr_t noteValue(llvm::StringRef text) const;

    const bridge::Target &target;
    const llvm::TargetInstrInfo *instrInfo;
    const llvm::TargetRegisterInfo *registerInfo;
    std::unique_ptr<llvm::Module> module;
    llvm::ModuleSlotTracker slots;
    llvm::MachineModuleInfo moduleInfo;
    llvm::StringMap<llvm::MachineOperand> constants; // by their spelling
    llvm::DenseMap<const llvm::MDNode *, std::string> nodeSpellings;
    llvm::SmallVector<unsigned> targetFlags; // by the core's numbers

    std::unique_ptr<llvm::MachineFunction> function;
    llvm::StringMap<llvm::MachineMemOperand *> memory;
    unsigned sequencesLeft = 0; // before the function is renewed, to free what it has leaked
    bool isOpen = false;

    llvm::MachineInstr *instrs[SEQUENCE_INSTRS] = {};
    // Each register that an operand has named in this sequence.
    llvm::SmallVector<llvm::Register> named;
    std::vector<uint8_t> isNamed;
};
