// Two machine passes for llc to load. Each changes the opcode of every A2_sub.
#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>

using namespace llvm;

template <const char *Replacement> struct ReplaceSubtraction : MachineFunctionPass {
    static inline char ID;
    ReplaceSubtraction() : MachineFunctionPass(ID) {
    }

    bool runOnMachineFunction(MachineFunction &function) override {
        const TargetInstrInfo &info = *function.getSubtarget().getInstrInfo();
        unsigned opcode = 0;
        while (info.getName(opcode) != Replacement)
            opcode++;
        for (MachineBasicBlock &block : function)
            for (MachineInstr &instr : block)
                if (info.getName(instr.getOpcode()) == "A2_sub")
                    instr.setDesc(info.get(opcode));
        return true;
    }
};

static const char wrong[] = "A2_xor", unwritten[] = "A2_svavgh";
static RegisterPass<ReplaceSubtraction<wrong>> first("forget-borrow", "Gives wrong code");
static RegisterPass<ReplaceSubtraction<unwritten>> second("average", "Makes an unknown opcode");
