// Two machine passes for llc to load. Each changes the opcode of every A2_add.
#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>

using namespace llvm;

template <const char *Replacement> struct ReplaceAddition : MachineFunctionPass {
    static inline char ID;
    ReplaceAddition() : MachineFunctionPass(ID) {
    }

    bool runOnMachineFunction(MachineFunction &function) override {
        const TargetInstrInfo &info = *function.getSubtarget().getInstrInfo();
        unsigned opcode = 0;
        while (info.getName(opcode) != Replacement)
            opcode++;
        for (MachineBasicBlock &block : function)
            for (MachineInstr &instr : block)
                if (info.getName(instr.getOpcode()) == "A2_add")
                    instr.setDesc(info.get(opcode));
        return true;
    }
};

static const char wrong[] = "A2_xor", unwritten[] = "A2_svavgh";
static RegisterPass<ReplaceAddition<wrong>> first("forget-carry", "Gives wrong code");
static RegisterPass<ReplaceAddition<unwritten>> second("average", "Makes an unknown opcode");
