// The dominator tree, by Lengauer and Tarjan's algorithm with path compression.
#pragma once

#include "core/analysis/order.h"

struct dominators {
    struct block_order order;
    // Private, and by preorder index. A subtree is `size` consecutive numbers from `first`.
    uint32_t *immediate, *first, *size;
};

// The result lives in `arena`, and holds until an edge or a block changes.
struct dominators find_dominators(struct arena *arena, const struct mir_function *function);

// NULL for the entry, and for a block that the entry does not reach.
struct mir_block *immediate_dominator(const struct dominators *dominators,
                                      const struct mir_block *block);

// In constant time. A block dominates itself. False if either block is unreachable.
bool dominates(const struct dominators *dominators, const struct mir_block *above,
               const struct mir_block *below);
