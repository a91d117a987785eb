#include "core/analysis/loops.h"

struct search {
    struct arena *arena;
    const struct dominators *dominators;
    struct loops loops;
    // By block number: the header of a loop around the block, or NULL. These links are shortened
    // as they are followed, so that deep nests cost no more than shallow ones.
    struct mir_block **enclosing;
    LIST(struct mir_block *) pending;
};

// The header of the outermost loop found so far around `block`, or else the block itself.
static struct mir_block *outermost_header(const struct search *search, struct mir_block *block) {
    struct mir_block **enclosing = search->enclosing;
    for (struct mir_block *above; (above = enclosing[block->number]); block = above)
        if (enclosing[above->number])
            above = enclosing[block->number] = enclosing[above->number];
    return block;
}

// Queues the predecessors that lie inside the region that `header` dominates.
static void queue_predecessors(struct search *search, const struct mir_block *header,
                               const struct mir_block *block) {
    LIST_EACH (predecessor, &block->predecessors)
        if (dominates(search->dominators, header, *predecessor))
            LIST_PUSH(search->arena, &search->pending, *predecessor);
}

static void collect_loop(struct search *search, struct mir_block *header) {
    queue_predecessors(search, header, header);
    if (!search->pending.count)
        return;
    struct loop *loop = ARENA_NEW(search->arena, struct loop);
    *loop = (struct loop){.header = header, .size = 1};
    LIST_PUSH(search->arena, &search->loops.all, loop);
    search->loops.innermost[header->number] = loop;

    while (search->pending.count) {
        struct mir_block *block = outermost_header(search, LIST_POP(&search->pending));
        if (block == header)
            continue;
        search->enclosing[block->number] = header;
        struct loop *inner = loop_of(&search->loops, block);
        if (inner) {
            inner->parent = loop;
            loop->size += inner->size;
        } else {
            search->loops.innermost[block->number] = loop;
        }
        queue_predecessors(search, header, block);
    }
}

static void number_loops(struct arena *arena, const struct mir_function *function,
                         const struct loops *loops) {
    uint32_t *next_inside = ARENA_ARRAY(arena, uint32_t, function->block_limit);
    uint32_t next_outermost = 0;
    for (uint32_t i = loops->all.count; i-- > 0;) {
        struct loop *loop = loops->all.items[i];
        const struct loop *parent = loop->parent;
        uint32_t *next = parent ? &next_inside[parent->header->number] : &next_outermost;
        loop->depth = parent ? parent->depth + 1 : 1;
        loop->first = *next;
        *next += loop->size;
        next_inside[loop->header->number] = loop->first + 1;
    }
}

struct loops find_loops(struct arena *arena, const struct mir_function *function,
                        const struct dominators *dominators) {
    struct search search = {
        .arena = arena,
        .dominators = dominators,
        .loops.innermost = ARENA_ARRAY(arena, struct loop *, function->block_limit),
        .enclosing = ARENA_ARRAY(arena, struct mir_block *, function->block_limit),
    };
    for (uint32_t i = dominators->order.count; i-- > 0;)
        collect_loop(&search, dominators->order.preorder[i]);
    number_loops(arena, function, &search.loops);
    return search.loops;
}

bool loop_contains(const struct loops *loops, const struct loop *loop,
                   const struct mir_block *block) {
    const struct loop *inner = loop_of(loops, block);
    return inner && inner->first - loop->first < loop->size;
}
