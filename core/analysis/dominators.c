#include "core/analysis/dominators.h"

// Blocks are named by their preorder index throughout.

#define NONE UINT32_MAX

struct node {
    uint32_t semidominator;
    uint32_t ancestor; // in the forest of blocks handled so far, or NONE
    uint32_t best;     // the block of least semidominator on the path to `ancestor`
    uint32_t bucket;   // the first block that this one semidominates, or NONE
    uint32_t next_in_bucket;
};

struct forest {
    struct node *nodes;
    uint32_t *path;
};

static uint32_t best_on_path_to_root(const struct forest *forest, uint32_t block) {
    struct node *nodes = forest->nodes;
    if (nodes[block].ancestor == NONE)
        return block;
    uint32_t length = 0;
    for (uint32_t at = block; nodes[nodes[at].ancestor].ancestor != NONE; at = nodes[at].ancestor)
        forest->path[length++] = at;
    while (length) {
        struct node *node = &nodes[forest->path[--length]];
        const struct node *above = &nodes[node->ancestor];
        if (nodes[above->best].semidominator < nodes[node->best].semidominator)
            node->best = above->best;
        node->ancestor = above->ancestor;
    }
    return nodes[block].best;
}

static uint32_t find_semidominator(const struct forest *forest, const struct block_order *order,
                                   uint32_t block) {
    uint32_t least = block;
    LIST_EACH (predecessor, &order->preorder[block]->predecessors) {
        if (!order_reaches(order, *predecessor))
            continue;
        uint32_t best = best_on_path_to_root(forest, order->preorder_index[(*predecessor)->number]);
        if (forest->nodes[best].semidominator < least)
            least = forest->nodes[best].semidominator;
    }
    return least;
}

static void find_immediate(struct arena *arena, const struct block_order *order,
                           uint32_t *immediate) {
    struct node *nodes = ARENA_ARRAY(arena, struct node, order->count);
    struct forest forest = {nodes, ARENA_ARRAY(arena, uint32_t, order->count)};
    for (uint32_t block = 0; block < order->count; block++)
        nodes[block] = (struct node){block, NONE, block, NONE, NONE};

    for (uint32_t block = order->count - 1; block > 0; block--) {
        uint32_t semidominator = find_semidominator(&forest, order, block);
        uint32_t parent = order->parent[block];
        nodes[block].semidominator = semidominator;
        nodes[block].next_in_bucket = nodes[semidominator].bucket;
        nodes[semidominator].bucket = block;
        nodes[block].ancestor = parent;
        for (uint32_t at = nodes[parent].bucket; at != NONE; at = nodes[at].next_in_bucket) {
            uint32_t best = best_on_path_to_root(&forest, at);
            immediate[at] = nodes[best].semidominator < parent ? best : parent;
        }
        nodes[parent].bucket = NONE;
    }
    for (uint32_t block = 1; block < order->count; block++)
        if (immediate[block] != nodes[block].semidominator)
            immediate[block] = immediate[immediate[block]];
}

// A dominator comes first in preorder, so one sweep each way numbers the tree.
static void number_subtrees(struct arena *arena, struct dominators *tree) {
    uint32_t count = tree->order.count;
    for (uint32_t block = count; block-- > 0;) {
        tree->size[block]++;
        if (block)
            tree->size[tree->immediate[block]] += tree->size[block];
    }
    uint32_t *given_out = ARENA_ARRAY(arena, uint32_t, count);
    for (uint32_t block = 1; block < count; block++) {
        uint32_t above = tree->immediate[block];
        tree->first[block] = tree->first[above] + 1 + given_out[above];
        given_out[above] += tree->size[block];
    }
}

struct dominators find_dominators(struct arena *arena, const struct mir_function *function) {
    struct dominators tree = {.order = order_blocks(arena, function)};
    if (!tree.order.count)
        return tree;
    tree.immediate = ARENA_ARRAY(arena, uint32_t, tree.order.count);
    tree.first = ARENA_ARRAY(arena, uint32_t, tree.order.count);
    tree.size = ARENA_ARRAY(arena, uint32_t, tree.order.count);
    find_immediate(arena, &tree.order, tree.immediate);
    number_subtrees(arena, &tree);
    return tree;
}

struct mir_block *immediate_dominator(const struct dominators *dominators,
                                      const struct mir_block *block) {
    uint32_t index = dominators->order.preorder_index[block->number];
    if (index == 0 || index == BLOCK_UNREACHED)
        return NULL;
    return dominators->order.preorder[dominators->immediate[index]];
}

bool dominates(const struct dominators *dominators, const struct mir_block *above,
               const struct mir_block *below) {
    uint32_t top = dominators->order.preorder_index[above->number];
    uint32_t bottom = dominators->order.preorder_index[below->number];
    return top != BLOCK_UNREACHED && bottom != BLOCK_UNREACHED &&
           dominators->first[bottom] - dominators->first[top] < dominators->size[top];
}
