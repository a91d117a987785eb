// Splits a block in two.
#pragma once

#include "core/amdgpu/isa.h"

// Moves whatever follows `last` into a new block, which gets the successors and its own live-ins.
void split_after(const struct amdgpu *gpu, struct mir_instr *last);
