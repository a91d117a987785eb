// LLVM 8's MIR from before two-address lowering, restated so that the wave interpreter can run it.
#pragma once

#include "core/mir/function.h"

// A copy in `arena` that means the same, and in which every register is live where it was:
// - an implicit use of a register that the instruction defines is a FAKE_USE before it;
// - hidden ties are revealed, and REG_SEQUENCE and INSERT_SUBREG are copies;
// - an opcode that later releases spell with _e64 has that name.
struct mir_function *make_runnable(struct arena *arena, const struct mir_function *function);
