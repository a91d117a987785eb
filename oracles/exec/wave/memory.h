// Memory by address, for the loads and stores that a pass may reorder when it can tell them apart.
//
// Each lane has a memory of its own, since lanes that share an address race. LDS, global and
// scratch memory and each buffer are taken not to overlap. An access takes part only if its memory
// operand gives nothing but its size: any other promise, such as that two pointers differ, may be
// false of the interpreter's inputs.
#pragma once

#include "oracles/exec/wave/program.h"

struct wave;
struct lanes;

enum space { SPACE_LDS, SPACE_GLOBAL, SPACE_SCRATCH, SPACE_BUFFERS, SPACE_CONSTANT, SPACES };

// What a run has stored. A zeroed one is empty.
struct memory {
    struct names indices; // from a cell to its place in `contents`
    LIST(struct content) contents;
    uint64_t spoiled_lanes[SPACES]; // those that have stored to an undefined address
};

// Gives an opaque op its `access`, in the arena, if it is such a one or an invariant scalar load.
void decode_access(struct arena *arena, struct op *op);

void execute_access(struct wave *wave, const struct op *op, struct lanes lanes);

// Whether `actual` holds every word that `expected` defines.
bool memory_agrees(const struct memory *expected, const struct memory *actual);
