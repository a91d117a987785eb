// Natural loops and their nesting. A cycle that can be entered at two blocks is not a loop.
#pragma once

#include "core/analysis/dominators.h"

struct loop {
    struct mir_block *header;
    struct loop *parent; // NULL for an outermost loop
    uint32_t depth;      // 1 for an outermost loop
    // Private. The loops inside this one, itself included, are `size` numbers from `first`.
    uint32_t first, size;
};

struct loops {
    LIST(struct loop *) all; // a loop comes before the one around it
    struct loop **innermost; // by block number; NULL outside every loop
};

// The result lives in `arena`, and holds until an edge or a block changes.
struct loops find_loops(struct arena *arena, const struct mir_function *function,
                        const struct dominators *dominators);

static inline struct loop *loop_of(const struct loops *loops, const struct mir_block *block) {
    return loops->innermost[block->number];
}

// In constant time. The blocks of inner loops count.
bool loop_contains(const struct loops *loops, const struct loop *loop,
                   const struct mir_block *block);
