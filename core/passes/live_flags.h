// What computing LLVM's live intervals does to a function. A pass that needs them starts here.
#pragma once

#include "core/analysis/liveness.h"

// Clears `killed` on virtual registers, and sets `dead` on each def that nothing reads. A register
// with such a def is split into one for each group of defs that share no reader.
// Returns the function's liveness, by register.
struct liveness *settle_live_flags(struct mir_function *function);

// Sets `dead` on each def of virtual register `reg` that nothing reads.
// `*liveness` is by register, and is made here if it is NULL and needed.
void mark_dead_defs(struct mir_function *function, struct liveness **liveness, mir_reg reg);

// Whether the defs of `reg` fall into several groups that share no reader.
bool has_separate_groups(struct arena *arena, struct liveness *liveness, mir_reg reg);
