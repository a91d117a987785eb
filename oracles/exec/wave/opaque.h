// An opaque op or operand stands for its real meaning only while the pass leaves it alone. A pass
// that knows that meaning may rightly compute the same in another way, which then looks different.
#pragma once

#include "oracles/exec/wave/program.h"

// Why a difference between the two proves nothing, in the arena; NULL if it does.
const char *find_opaque_change(struct arena *arena, const struct wave_program *input,
                               const struct wave_program *result);
