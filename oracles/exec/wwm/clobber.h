// The interpreter that judges si-fix-wwm-liveness, on LLVM 8's MIR just after PHI elimination.
//
// What it proves: the result has the input's effects even under the worst register allocation.
// Both run literally, by the rules in oracles/exec/wave/wave.h, and with these:
// - WWM code is what lies between an EXIT_WWM and the write to EXEC before it in its block.
// - In the result, each instruction of WWM code that writes a VGPR destroys every lane of every
//   virtual VGPR that is not live after it, since the two may be given the same register.
// - An implicit use of a register that the instruction defines keeps it live, and reads nothing.
// - In the input, WWM code sees a VGPR that ordinary code defines only in the lanes that were
// active
//   before it. The rest are undefined, whatever an earlier trip round a loop left in them.
//
// It does not model a V_SET_INACTIVE outside WWM code as destroying anything, nor an allocator that
// splits a live range or reuses the dead part of a live tuple.
#pragma once

#include "oracles/exec/interpreter.h"

extern const struct interpreter clobber_interpreter;
