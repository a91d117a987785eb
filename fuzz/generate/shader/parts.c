// Steps that move words into, out of and within tuples.
#include "fuzz/generate/shader/steps.h"

static struct shape choose_tuple_shape(struct builder *builder, bool is_scalar) {
    static const uint8_t widths[2][6] = {{2, 2, 3, 4, 4, 8}, {2, 2, 2, 4, 4, 8}};
    return (struct shape){RNG_PICK(builder->rng, widths[is_scalar]), is_scalar};
}

static struct shape choose_part_shape(struct builder *builder, struct shape whole) {
    struct shape part = choose_tuple_shape(builder, whole.is_scalar);
    if (part.words >= whole.words)
        part.words = 1;
    return part;
}

static struct mir_operand copy_of(struct builder *builder, struct mir_operand source) {
    return EMIT_INTO(builder, builder_new_shaped(builder, shape_of(builder, source)),
                     builder->basics->copy, source);
}

// A vector may be copied from a scalar.
static struct mir_operand pick_for(struct builder *builder, struct shape part, bool certain) {
    part.is_scalar |= part.words != 3 && builder_chance(builder, 15);
    return builder_pick_shaped(builder, part, certain);
}

static void write_part(struct shader *shader, struct mir_operand part, struct mir_operand source) {
    if (part.reg != source.reg || part.subreg != source.subreg ||
        shader_risks(shader, HAZARD_ODD_OPERAND))
        EMIT(&shader->builder, shader->builder.basics->copy, operand_writing(part), source);
}

static void swap_parts(struct shader *shader, struct mir_operand a, struct mir_operand b) {
    struct mir_operand held = copy_of(&shader->builder, a);
    write_part(shader, a, b);
    write_part(shader, b, held);
}

// Takes a part out of a tuple, swaps two in place, or replaces one, in place or in a copy.
void step_edit_tuple(struct shader *shader) {
    enum { EXTRACT, SWAP, REPLACE, REPLACE_IN_COPY, EDITS };
    struct builder *builder = &shader->builder;
    bool is_scalar = builder_chance(builder, 20);
    const struct value *found =
        builder_find(builder, is_scalar ? VALUE_SCALAR_TUPLE : VALUE_TUPLE, false);
    bool is_variable =
        !found || (!found->doubtful && (!is_scalar || builder_may_change_scalar(builder, found)));
    struct mir_operand tuple =
        found ? builder_read(builder, found)
              : builder_assemble(builder, (struct shape){2 << builder_below(builder, 2), is_scalar},
                                 true);
    struct shape shape = choose_part_shape(builder, shape_of(builder, tuple));
    struct mir_operand part = tuple_any_part(builder, tuple.reg, shape.words);
    uint32_t edit = builder_below(builder, EDITS);
    if (edit == EXTRACT) {
        tuple = copy_of(builder, part);
    } else if (edit == SWAP && is_variable) {
        swap_parts(shader, part, tuple_any_part(builder, tuple.reg, shape.words));
    } else {
        bool in_place = edit == REPLACE && is_variable;
        struct mir_operand source = pick_for(builder, shape, in_place);
        part.reg = tuple.reg = in_place ? tuple.reg : copy_of(builder, tuple).reg;
        write_part(shader, part, source);
    }
    builder_offer_result(builder, tuple);
}

// A vector that starts with no value, and gets one in some part.
void step_insert_in_undefined(struct shader *shader) {
    struct builder *builder = &shader->builder;
    struct shape whole = choose_tuple_shape(builder, builder_chance(builder, 20));
    struct mir_operand tuple = operand_reading(builder_new_shaped(builder, whole));
    builder_undefine(builder, tuple.reg);
    if (builder_chance(builder, 60)) {
        struct shape shape = choose_part_shape(builder, whole);
        struct mir_operand source = pick_for(builder, shape, false);
        if (builder_chance(builder, 50))
            tuple = copy_of(builder, tuple);
        struct mir_operand part = tuple_any_part(builder, tuple.reg, shape.words);
        write_part(shader, part, source);
        builder_offer_result(builder, copy_of(builder, part));
    }
    builder->doubtful = true;
    builder_offer_result(builder, tuple);
}

// A lowered REG_SEQUENCE, whose sources are words or pairs. An undefined one leaves a hole.
void step_gather_tuple(struct shader *shader) {
    struct builder *builder = &shader->builder;
    struct shape whole = choose_tuple_shape(builder, builder_chance(builder, 20));
    uint32_t hole_percent = builder_chance(builder, 30) ? 40 : 0;
    mir_reg tuple = builder_new_shaped(builder, whole).reg;
    struct mir_operand defined = {0};
    bool has_hole = false;
    for (uint32_t first = 0; first < whole.words;) {
        bool fits_pair =
            whole.words > 2 && first + 2 <= whole.words && !(whole.is_scalar && first % 2);
        struct shape shape = {1 + (fits_pair && builder_chance(builder, 50)), whole.is_scalar};
        struct mir_operand part = tuple_part(builder, tuple, first, shape.words);
        first += shape.words;
        if ((defined.reg || first < whole.words) && builder_chance(builder, hole_percent)) {
            has_hole = true;
            continue;
        }
        part.flags = defined.reg ? MIR_DEF : MIR_DEF | MIR_UNDEF;
        EMIT(builder, builder->basics->copy, part, pick_for(builder, shape, false));
        defined = tuple_part(builder, tuple, first - 1, 1);
    }
    builder_offer_result(builder, defined);
    builder->doubtful |= has_hole;
    // A hole can be read by itself only in a copy, which defines every word.
    builder_offer_result(builder, has_hole ? copy_of(builder, mir_use(tuple)) : mir_use(tuple));
}

// Coalescing may compute such a constant again, in whole or in part, where it is copied.
void step_wide_constant(struct shader *shader) {
    struct builder *builder = &shader->builder;
    bool is_scalar = builder_chance(builder, 50);
    struct mir_operand pair = builder_new_shaped(builder, (struct shape){2, is_scalar});
    pair = EMIT_INTO(builder, pair, shader->specials->wide_moves[is_scalar],
                     builder_constant(builder));
    if (builder_chance(builder, 50))
        pair = EMIT_INTO(builder, builder_new(builder, builder->basics->vectors[2]),
                         builder->basics->copy, pair);
    builder_offer_result(builder, pair);
}

// A 64-bit addition, whose halves the scheduler tries to keep together.
void step_wide_addition(struct shader *shader) {
    struct builder *builder = &shader->builder;
    const struct shape pair = {2};
    struct mir_operand addends[2][2];
    for (uint32_t i = 0; i < COUNT_OF(addends); i++)
        for (uint32_t word = 0; word < pair.words; word++)
            addends[i][word] = builder_pick(builder, VALUE_VECTOR);
    mir_reg sum = builder_new_shaped(builder, pair).reg;
    struct mir_operand low = tuple_part(builder, sum, 0, 1), carry = builder_new_mask(builder);
    low.flags = MIR_DEF | MIR_UNDEF;
    EMIT(builder, shader->specials->wide_additions[0], low, carry, addends[0][0], addends[1][0],
         mir_imm(0));
    EMIT(builder, shader->specials->wide_additions[1],
         operand_writing(tuple_part(builder, sum, 1, 1)), builder_new_mask(builder), addends[0][1],
         addends[1][1], operand_reading(carry), mir_imm(0));
    builder_offer_result(builder, mir_use(sum));
}
