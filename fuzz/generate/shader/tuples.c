#include "fuzz/generate/shader/tuples.h"

static enum value_kind word_kind(struct shape shape) {
    return shape.is_scalar ? VALUE_SCALAR : VALUE_VECTOR;
}

static enum value_kind tuple_kind(struct shape shape) {
    return shape.is_scalar ? VALUE_SCALAR_TUPLE : VALUE_TUPLE;
}

struct shape shape_of(const struct builder *builder, struct mir_operand operand) {
    const struct mir_class *reg_class = mir_vreg(builder->function, operand.reg)->reg_class;
    uint32_t bits =
        operand.subreg ? mir_subreg(builder->gpu->target, operand.subreg)->bits : reg_class->bits;
    return (struct shape){(uint8_t)(bits / 32),
                          amdgpu_class_bank(builder->gpu, reg_class) == AMDGPU_SGPR};
}

struct mir_operand builder_new_shaped(struct builder *builder, struct shape shape) {
    const struct basics *basics = builder->basics;
    return builder_new(builder, (shape.is_scalar ? basics->scalars : basics->vectors)[shape.words]);
}

struct mir_operand tuple_part(const struct builder *builder, mir_reg tuple, uint32_t first,
                              uint32_t words) {
    return mir_reg_operand(tuple, builder->basics->parts[words][first], 0);
}

struct mir_operand tuple_any_part(struct builder *builder, mir_reg tuple, uint32_t words) {
    struct shape whole = shape_of(builder, mir_use(tuple));
    if (whole.words == words)
        return mir_use(tuple);
    uint32_t first = builder_below(builder, whole.words - words + 1);
    uint32_t alignment = !whole.is_scalar ? 1 : words < 4 ? words : 4;
    return tuple_part(builder, tuple, first - first % alignment, words);
}

static struct mir_operand pick_word(struct builder *builder, struct shape shape, bool certain) {
    return (certain ? builder_pick_certain : builder_pick)(builder, word_kind(shape));
}

static struct mir_operand assemble_by_sequence(struct builder *builder, struct shape shape,
                                               bool certain) {
    struct mir_operand operands[1 + 2 * WIDEST_TUPLE] = {builder_new_shaped(builder, shape)};
    for (uint32_t word = 0; word < shape.words; word++) {
        operands[1 + 2 * word] = pick_word(builder, shape, certain);
        operands[2 + 2 * word] =
            (struct mir_operand){.kind = MIR_SUBREG_INDEX, .imm = builder->basics->parts[1][word]};
    }
    builder_emit(builder, mir_generic_opcode(builder->gpu->target, MIR_REG_SEQUENCE), operands,
                 1 + 2 * shape.words);
    return operand_reading(operands[0]);
}

static struct mir_operand assemble_by_copies(struct builder *builder, struct shape shape,
                                             bool certain) {
    mir_reg reg = builder_new_shaped(builder, shape).reg;
    for (uint32_t word = 0; word < shape.words; word++)
        EMIT(builder, builder->basics->copy,
             mir_reg_operand(reg, builder->basics->parts[1][word],
                             word ? MIR_DEF : MIR_DEF | MIR_UNDEF),
             pick_word(builder, shape, certain));
    return mir_use(reg);
}

struct mir_operand builder_assemble(struct builder *builder, struct shape shape, bool certain) {
    struct mir_operand tuple = builder->has_sequences
                                   ? assemble_by_sequence(builder, shape, certain)
                                   : assemble_by_copies(builder, shape, certain);
    builder_offer(builder, tuple_kind(shape), tuple);
    return tuple;
}

struct mir_operand builder_pick_shaped(struct builder *builder, struct shape shape, bool certain) {
    if (shape.words == 1)
        return pick_word(builder, shape, certain);
    const struct value *value = builder_find(builder, tuple_kind(shape), certain);
    if (value && shape_of(builder, mir_use(value->reg)).words >= shape.words)
        return tuple_any_part(builder, builder_read(builder, value).reg, shape.words);
    return builder_assemble(builder, shape, certain);
}

void builder_undefine(struct builder *builder, mir_reg reg) {
    if (builder->has_sequences || builder_chance(builder, 70)) {
        EMIT(builder, builder->basics->implicit_def, mir_def(reg));
        return;
    }
    mir_reg source = builder_new_shaped(builder, shape_of(builder, mir_use(reg))).reg;
    EMIT(builder, builder->basics->copy, mir_def(reg), mir_reg_operand(source, 0, MIR_UNDEF));
}

void builder_offer_result(struct builder *builder, struct mir_operand result) {
    struct shape shape = shape_of(builder, result);
    if (shape.words == 1) {
        builder_offer(builder, word_kind(shape), result);
        return;
    }
    for (uint32_t offered = 0; offered < 2; offered++)
        builder_offer(builder, word_kind(shape), tuple_any_part(builder, result.reg, 1));
    builder_offer(builder, tuple_kind(shape), result);
}
