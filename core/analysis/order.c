#include "core/analysis/order.h"

#include <string.h>

struct block_order order_blocks(struct arena *arena, const struct mir_function *function) {
    uint32_t limit = function->block_limit;
    struct block_order order = {
        .preorder = ARENA_ARRAY(arena, struct mir_block *, limit),
        .reverse_postorder = ARENA_ARRAY(arena, struct mir_block *, limit),
        .parent = ARENA_ARRAY(arena, uint32_t, limit),
        .preorder_index = ARENA_ARRAY(arena, uint32_t, limit),
    };
    if (!function->first)
        return order;
    memset(order.preorder_index, 0xff, limit * sizeof *order.preorder_index);

    uint32_t *edges_taken = ARENA_ARRAY(arena, uint32_t, limit);
    order.preorder[order.count++] = function->first;
    order.preorder_index[function->first->number] = 0;
    order.parent[0] = BLOCK_UNREACHED;
    order.reverse_postorder += limit;
    for (uint32_t current = 0; current != BLOCK_UNREACHED;) {
        struct mir_block *block = order.preorder[current];
        if (edges_taken[current] == block->successors.count) {
            *--order.reverse_postorder = block;
            current = order.parent[current];
            continue;
        }
        struct mir_block *successor = block->successors.items[edges_taken[current]++].block;
        if (order_reaches(&order, successor))
            continue;
        order.preorder[order.count] = successor;
        order.preorder_index[successor->number] = order.count;
        order.parent[order.count] = current;
        current = order.count++;
    }
    return order;
}
