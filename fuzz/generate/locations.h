// Debug locations for a generated function, so that a pass has some to carry over.
#pragma once

#include "core/mir/function.h"
#include "core/support/rng.h"

// In a few cases out of a hundred, gives the stock location to about half of the instructions.
void scatter_debug_locations(struct mir_function *function, struct rng *rng);
