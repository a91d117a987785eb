#include "fuzz/generate/shader/conditions.h"

#include "fuzz/generate/shader/branches.h"

struct mir_operand choose_lanes(struct builder *builder) {
    return builder_chance(builder, 50) ? builder_compare(builder)
                                       : builder_pick_certain(builder, VALUE_MASK);
}

static struct mir_operand compare_uniformly(struct builder *builder) {
    struct mir_operand value = builder_pick_certain(builder, VALUE_SCALAR);
    return EMIT_INTO(builder, builder_new_mask(builder), builder->basics->is_greater, value,
                     builder_constant(builder));
}

// Instruction selection negates a uniform condition through a VGPR.
static struct mir_operand make_flag(struct builder *builder, struct mir_operand lanes) {
    struct mir_operand flag =
        EMIT_INTO(builder, builder_new_vector(builder), builder->basics->select, mir_imm(0),
                  mir_imm(0), mir_imm(0), mir_imm(1), lanes);
    if (builder_chance(builder, 30))
        builder_offer(builder, VALUE_VECTOR, flag);
    return flag;
}

static struct mir_operand negate_flag(struct builder *builder, struct mir_operand flag) {
    const struct basics *basics = builder->basics;
    uint32_t choice = builder_below(builder, 10);
    if (choice == 0) {
        EMIT(builder, basics->differs_in_vcc, mir_imm(1), flag);
        return mir_use(builder->gpu->vcc);
    }
    if (choice < 3)
        return EMIT_INTO(builder, mir_def(builder->gpu->vcc), basics->differs, flag, mir_imm(1));
    struct mir_operand lanes =
        EMIT_INTO(builder, builder_new_mask(builder), basics->differs, mir_imm(1), flag);
    if (choice > 7)
        builder_offer(builder, VALUE_MASK, lanes);
    return lanes;
}

void prepare_flag(struct builder *builder) {
    struct mir_operand lanes = compare_uniformly(builder);
    if (builder_chance(builder, 60))
        builder_offer(builder, VALUE_MASK, lanes);
    builder_offer(builder, VALUE_FLAG, make_flag(builder, lanes));
}

static struct mir_operand make_uniform_mask(struct builder *builder) {
    const struct value *flag = builder_find(builder, VALUE_FLAG, true);
    if (flag && builder_chance(builder, 70))
        return negate_flag(builder, builder_read(builder, flag));
    struct mir_operand lanes = compare_uniformly(builder);
    return builder_chance(builder, 60) ? negate_flag(builder, make_flag(builder, lanes)) : lanes;
}

static const struct mir_opcode *test_through_vcc(struct builder *builder) {
    struct mir_operand sources[] = {read_exec(builder), make_uniform_mask(builder)};
    bool is_swapped = builder_chance(builder, 15);
    EMIT(builder, builder->gpu->mask_ops[AMDGPU_MASK_AND], mir_def(builder->gpu->vcc),
         sources[is_swapped], sources[!is_swapped]);
    return builder->basics->if_vcc[builder_below(builder, 2)];
}

const struct mir_opcode *test_uniform_value(struct builder *builder) {
    if (builder->scc_is_doubtful)
        builder_settle_scc(builder);
    if (!builder->scc_is_live) {
        if (builder_chance(builder, 50))
            return test_through_vcc(builder);
        struct mir_operand value = builder_pick_certain(builder, VALUE_SCALAR);
        builder_set_scc(builder, builder->basics->scalar_is_greater, value,
                        builder_constant(builder));
    }
    builder->scc_is_live = false;
    return builder->basics->if_scc[builder_below(builder, 2)];
}
