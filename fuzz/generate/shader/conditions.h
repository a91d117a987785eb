// What branches test.
#pragma once

#include "fuzz/generate/shader/builder.h"

// The lanes that take a divergent branch.
struct mir_operand choose_lanes(struct builder *builder);

// Sets SCC or VCC from a uniform condition, and returns a branch that tests it.
const struct mir_opcode *test_uniform_value(struct builder *builder);

// Turns a condition into a VGPR of 0 or 1, which a branch may test much later, as after hoisting.
void prepare_flag(struct builder *builder);
