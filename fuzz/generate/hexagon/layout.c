// Blocks keep the order of the IR, which need not follow the flow, and a branch may have any odds.
#include "fuzz/generate/hexagon/builder.h"

static const uint32_t certain = 1U << 31;

static void set_odds(struct builder *builder, struct mir_block *block) {
    static const uint32_t sixty_fourths[] = {1, 4, 12, 24, 40, 52, 60, 63};
    uint32_t first = certain / 64 * RNG_PICK(&builder->rng, sixty_fourths);
    block->successors.items[0].probability = first;
    block->successors.items[1].probability = certain - first;
}

static void stop_falling_through(struct builder *builder, struct mir_block *block) {
    builder->block = block;
    if (!block->last || !mir_has(block->last, MIR_OP_BARRIER | MIR_OP_RETURN))
        EMIT(builder, J2_jump, mir_block_operand(block->next));
}

static void move_after(struct builder *builder, struct mir_block *block, struct mir_block *after) {
    stop_falling_through(builder, block->previous);
    stop_falling_through(builder, block);
    stop_falling_through(builder, after);
    block->previous->next = block->next;
    *(block->next ? &block->next->previous : &builder->function->last) = block->previous;
    block->previous = after;
    block->next = after->next;
    *(after->next ? &after->next->previous : &builder->function->last) = block;
    after->next = block;
}

void vary_layout(struct builder *builder) {
    LIST(struct mir_block *) blocks = {0};
    MIR_EACH_BLOCK (block, builder->function) {
        LIST_PUSH(builder->function->arena, &blocks, block);
        if (block->successors.count == 2 && chance(builder, builder->habits.odd_flow))
            set_odds(builder, block);
    }
    for (uint32_t i = 1; i < blocks.count; i++) {
        struct mir_block *after = blocks.items[below(builder, blocks.count)];
        if (after != blocks.items[i] && chance(builder, builder->habits.odd_flow / 3))
            move_after(builder, blocks.items[i], after);
    }
}
