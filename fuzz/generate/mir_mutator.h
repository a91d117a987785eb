// Small edits to a real machine function, of any target.
//
// The edits need no semantics. They touch only instructions that compute virtual registers from
// their operands, and use only what the function already shows to be legal: a register that is
// available, an opcode of the same form, an immediate of the same opcode. Control flow, masks and
// physical registers stay as the pipeline made them.
#pragma once

#include "core/mir/function.h"
#include "core/support/rng.h"

// Makes a few edits in place. Returns false if it found none to make.
bool mir_mutate(struct mir_function *function, struct rng *rng);
