// LLVM 8's MIR between PHI elimination and two-address lowering, which its own parser rejects.
//
// Out of SSA form, its verifier wants a tied use to name the register that is defined. So
//     %2 = V_SET_INACTIVE_B32 %1, 0
// is written with its tie hidden, which leaves every register's definitions and liveness alone:
//     %2 = V_SET_INACTIVE_B32 undef %2, 0, implicit %1
#pragma once

#include "core/mir/function.h"

void llvm8_hide_ties(struct mir_function *function);
// The instruction must have no implicit use of a virtual register after those that hiding added.
void llvm8_reveal_ties(struct mir_instr *instr);

bool llvm8_sets_inactive_lanes(const struct mir_instr *instr);

// Hides the ties of what LLVM 8 printed, drops the memory operands that it cannot parse, clears the
// `killed` flags that PHI elimination puts too early, and lists the stack's SGPRs as live.
void llvm8_make_readable(struct mir_function *function);
