// The pieces that control flow is made of, whether or not phis have been coalesced.
#pragma once

#include "fuzz/generate/shader/builder.h"

static inline struct mir_block *add_block_after(struct mir_block *block) {
    return mir_block_new(block->function, block);
}

// Block layout comes later, so an arm may lie anywhere.
static inline struct mir_block *add_arm(struct builder *builder) {
    return mir_block_new(builder->function, builder_chance(builder, 15) ? NULL : builder->block);
}

static inline void branch_if(struct builder *builder, const struct mir_opcode *branch,
                             struct mir_block *target) {
    EMIT(builder, branch, mir_block_operand(target));
    mir_add_edge(builder->block, target);
}

// Ends the block, and goes on in `target`.
static inline void go_to(struct builder *builder, struct mir_block *target) {
    if (builder->block->next != target || builder_chance(builder, 60))
        EMIT(builder, builder->basics->branch, mir_block_operand(target));
    mir_add_edge(builder->block, target);
    builder->block = target;
}

static inline struct mir_operand read_exec(const struct builder *builder) {
    return mir_use(builder->gpu->exec);
}

static inline struct mir_operand combine(struct builder *builder, enum amdgpu_mask_op op,
                                         struct mir_operand left, struct mir_operand right) {
    return EMIT_INTO(builder, builder_new_mask(builder), builder->gpu->mask_ops[op], left, right);
}

static inline void update_exec(struct builder *builder, const struct mir_opcode *opcode,
                               struct mir_operand lanes) {
    EMIT(builder, opcode, mir_def(builder->gpu->exec), read_exec(builder), lanes);
}

// Starts the terminators of a divergent `if`. Returns the lanes that its end switches on: all that
// were active, or only the others.
static inline struct mir_operand narrow_exec(struct builder *builder, struct mir_operand condition,
                                             bool returns_others) {
    const struct amdgpu *gpu = builder->gpu;
    struct mir_operand resting =
        EMIT_INTO(builder, builder_new(builder, gpu->mask_class), builder->basics->copy,
                  read_exec(builder), mir_reg_operand(gpu->exec, 0, MIR_DEF | MIR_IMPLICIT));
    struct mir_operand entering = combine(builder, AMDGPU_MASK_AND, resting, condition);
    if (returns_others)
        resting = combine(builder, AMDGPU_MASK_XOR, entering, resting);
    EMIT(builder, gpu->mask_terminators[AMDGPU_MASK_MOV], mir_def(gpu->exec), entering);
    return resting;
}
