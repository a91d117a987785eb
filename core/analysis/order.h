// The blocks that the entry reaches, in depth-first orders. Successors are taken in list order, as
// LLVM takes them.
#pragma once

#include "core/mir/function.h"

#define BLOCK_UNREACHED UINT32_MAX

struct block_order {
    uint32_t count;
    struct mir_block **preorder;
    struct mir_block **reverse_postorder; // a block comes before those that it dominates
    uint32_t *parent;                     // by preorder index: the index of the block that found it
    uint32_t *preorder_index;             // by block number, or BLOCK_UNREACHED
};

// The arrays live in `arena`, and hold until an edge or a block changes.
struct block_order order_blocks(struct arena *arena, const struct mir_function *function);

static inline bool order_reaches(const struct block_order *order, const struct mir_block *block) {
    return order->preorder_index[block->number] != BLOCK_UNREACHED;
}
