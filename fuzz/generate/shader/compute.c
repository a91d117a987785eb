// Steps that compute, and ask for no particular lanes.
#include "fuzz/generate/shader/steps.h"

void step_arithmetic(struct shader *shader) {
    static const enum form_group groups[] = {
        FORM_ARITHMETIC, FORM_ARITHMETIC, FORM_ARITHMETIC,        FORM_ARITHMETIC,
        FORM_COMPARE,    FORM_SELECT,     FORM_SCALAR_ARITHMETIC,
    };
    forms_emit_any(&shader->forms, RNG_PICK(shader->builder.rng, groups));
}

// Only certain values are mixed in, since in a loop earlier readers see the new value too.
void step_assign(struct shader *shader) {
    struct builder *builder = &shader->builder;
    bool scalar = builder_chance(builder, 20);
    enum value_kind kind = scalar ? VALUE_SCALAR : VALUE_VECTOR;
    struct mir_operand source = builder_pick_certain(builder, kind);
    const struct value *value = builder_find(builder, kind, false);
    // A scalar that changed in a divergent region would tell which lanes went there.
    if (!value || value->read_only ||
        (scalar && (value->divergence != builder->divergence || value->subreg)))
        return;
    struct mir_operand variable = builder_read(builder, value);
    if (variable.subreg && builder_chance(builder, 50))
        EMIT(builder, builder->basics->move, operand_writing(variable), source);
    else
        EMIT(builder, scalar ? builder->basics->scalar_add : builder->basics->add,
             operand_writing(variable), source, variable);
}

void step_copy(struct shader *shader) {
    struct builder *builder = &shader->builder;
    const struct basics *basics = builder->basics;
    const struct value *tuple = builder_find(builder, VALUE_TUPLE, false);
    uint32_t choice = builder_below(builder, 10);
    struct mir_operand copy;
    if (choice < 2 && tuple) {
        const struct mir_class *reg_class = mir_vreg(builder->function, tuple->reg)->reg_class;
        copy = EMIT_INTO(builder, builder_new(builder, reg_class), basics->copy,
                         builder_read(builder, tuple));
    } else if (choice == 9) {
        copy = EMIT_INTO(builder, builder_new(builder, basics->scalar), basics->copy,
                         builder_pick(builder, VALUE_SCALAR));
    } else if (choice < 4) {
        struct mir_operand constant = builder_constant(builder);
        copy = EMIT_INTO(builder, builder_new_vector(builder), basics->move, constant);
    } else {
        struct mir_operand source = builder_pick(builder, choice < 6 ? VALUE_SCALAR : VALUE_VECTOR);
        copy = EMIT_INTO(builder, builder_new_vector(builder), basics->copy, source);
    }
    forms_offer_result(&shader->forms, copy);
}

static struct mir_operand word_of(const struct builder *builder, mir_reg tuple, uint32_t word) {
    return mir_reg_operand(tuple, builder->basics->words[word], 0);
}

static void swap_words(struct builder *builder, struct mir_operand a, struct mir_operand b) {
    const struct basics *basics = builder->basics;
    struct mir_operand held =
        EMIT_INTO(builder, builder_new(builder, basics->vectors[1]), basics->copy, a);
    EMIT(builder, basics->copy, operand_writing(a), b);
    EMIT(builder, basics->copy, operand_writing(b), held);
}

// Takes a pair out of a tuple, swaps two of its words in place, or replaces a word in a copy.
void step_edit_tuple(struct shader *shader) {
    struct builder *builder = &shader->builder;
    const struct basics *basics = builder->basics;
    const struct value *found = builder_find(builder, VALUE_TUPLE, true);
    struct mir_operand tuple = found ? builder_read(builder, found)
                                     : builder_pick_tuple(builder, 2 + builder_below(builder, 3));
    const struct mir_class *reg_class = mir_vreg(builder->function, tuple.reg)->reg_class;
    uint32_t words = reg_class->bits / 32, word = builder_below(builder, words);
    uint32_t choice = builder_below(builder, 3);
    if (choice == 0 && words > 2) {
        tuple.subreg = shader->specials->pairs[word % (words == 3 ? 2 : 3)];
        tuple = EMIT_INTO(builder, builder_new(builder, basics->vectors[2]), basics->copy, tuple);
    } else if (choice == 1) {
        swap_words(builder, word_of(builder, tuple.reg, word),
                   word_of(builder, tuple.reg, (word + 1) % words));
    } else {
        tuple = EMIT_INTO(builder, builder_new(builder, reg_class), basics->copy, tuple);
        EMIT(builder, basics->copy, operand_writing(word_of(builder, tuple.reg, word)),
             builder_pick(builder, VALUE_VECTOR));
    }
    forms_offer_result(&shader->forms, tuple);
}

// Coalescing may compute such a constant again, in whole or in part, where it is copied.
void step_wide_constant(struct shader *shader) {
    struct builder *builder = &shader->builder;
    const struct mir_class *vector_pair = builder->basics->vectors[2];
    bool vector = builder_chance(builder, 50);
    struct mir_operand pair =
        builder_new(builder, vector ? vector_pair : shader->specials->scalar_pair);
    pair =
        EMIT_INTO(builder, pair, shader->specials->wide_moves[vector], builder_constant(builder));
    if (builder_chance(builder, 50))
        pair = EMIT_INTO(builder, builder_new(builder, vector_pair), builder->basics->copy, pair);
    forms_offer_result(&shader->forms, pair);
}

// A lane mask read as a number. Its helpers' bits depend on the mode.
void step_ballot(struct shader *shader) {
    struct builder *builder = &shader->builder;
    struct mir_operand mask = builder_chance(builder, 70)
                                  ? builder_pick(builder, VALUE_MASK)
                                  : EMIT_INTO(builder, builder_new_mask(builder),
                                              builder->basics->copy, mir_use(builder->gpu->exec));
    if (builder->gpu->wave_size == 64)
        mask.subreg = builder->basics->words[builder_below(builder, 2)];
    builder->doubtful = true;
    builder_offer(builder, VALUE_VECTOR,
                  EMIT_INTO(builder, builder_new_vector(builder), builder->basics->copy, mask));
}

// A link of a wide addition, which reads SCC and sets it again.
static void add_with_carry(struct shader *shader) {
    struct builder *builder = &shader->builder;
    builder->doubtful |= builder->scc_is_doubtful;
    builder->scc_is_live = false;
    struct mir_operand addend = builder_pick(builder, VALUE_SCALAR);
    builder_offer(builder, VALUE_SCALAR,
                  EMIT_INTO(builder, builder_new(builder, builder->basics->scalar),
                            shader->specials->add_with_carry, addend, mir_imm(1)));
    builder_keep_scc(builder);
}

void step_scalar_compare(struct shader *shader) {
    struct builder *builder = &shader->builder;
    if (builder->scc_is_live) {
        if (builder_chance(builder, 40))
            add_with_carry(shader);
        else
            builder_settle_scc(builder);
        return;
    }
    struct mir_operand left = builder_pick(builder, VALUE_SCALAR);
    builder_set_scc(builder, builder->basics->scalar_is_greater, left, builder_constant(builder));
}

void step_mask_logic(struct shader *shader) {
    static const enum amdgpu_mask_op ops[] = {AMDGPU_MASK_AND, AMDGPU_MASK_OR, AMDGPU_MASK_XOR,
                                              AMDGPU_MASK_ANDN2, AMDGPU_MASK_WQM};
    struct builder *builder = &shader->builder;
    enum amdgpu_mask_op op = RNG_PICK(builder->rng, ops);
    struct mir_operand operands[] = {builder_new_mask(builder), builder_pick(builder, VALUE_MASK),
                                     mir_imm(-1)};
    uint32_t choice = builder_below(builder, 4);
    if (choice == 0)
        operands[2] = mir_use(builder->gpu->exec);
    else if (choice > 1 && op != AMDGPU_MASK_WQM)
        operands[2] = builder_pick(builder, VALUE_MASK);
    // A vote over the quad depends on whether helper lanes took part.
    builder->doubtful |= op == AMDGPU_MASK_WQM;
    builder_emit(builder, builder->gpu->mask_ops[op], operands, op == AMDGPU_MASK_WQM ? 2 : 3);
    builder_offer(builder, VALUE_MASK, operands[0]);
}

void step_select_by_vcc(struct shader *shader) {
    struct builder *builder = &shader->builder;
    struct mir_operand left = builder_pick(builder, VALUE_VECTOR);
    struct mir_operand right = builder_pick(builder, VALUE_VECTOR);
    EMIT(builder, shader->specials->compare_to_vcc, left, right);
    if (builder_chance(builder, 40))
        forms_emit_any(&shader->forms, FORM_EXACT_STORE);
    builder_offer(builder, VALUE_VECTOR,
                  EMIT_INTO(builder, builder_new_vector(builder), shader->specials->select_by_vcc,
                            left, right));
}

static struct mir_operand pack_halves(struct shader *shader, struct mir_operand low) {
    struct builder *builder = &shader->builder;
    mir_reg word = builder_new(builder, builder->basics->vectors[1]).reg;
    EMIT(builder, builder->basics->copy,
         mir_reg_operand(word, shader->specials->low_half, MIR_DEF | MIR_UNDEF), low);
    forms_emit(&shader->forms, FORM_HALF_ARITHMETIC,
               (struct form_operands){
                   .result = mir_reg_operand(word, shader->specials->high_half, MIR_DEF)});
    return mir_use(word);
}

void step_halves(struct shader *shader) {
    static const enum amdgpu_role modes[] = {AMDGPU_WQM, AMDGPU_STRICT_WWM, AMDGPU_STRICT_WQM};
    struct builder *builder = &shader->builder;
    struct forms *forms = &shader->forms;
    if (!forms_offer(forms, FORM_HALF_ARITHMETIC) || !forms_offer(forms, FORM_HALF_WIDEN))
        return;
    struct mir_operand half = forms_emit(forms, FORM_HALF_ARITHMETIC, (struct form_operands){0});
    enum amdgpu_role mode =
        shader_risks(shader, HAZARD_STRICT_HALF) ? RNG_PICK(builder->rng, modes) : AMDGPU_WQM;
    if (builder_chance(builder, 30))
        half = EMIT_INTO(builder, builder_new(builder, builder->basics->half),
                         builder->gpu->role_opcodes[mode], half);
    builder_offer(builder, VALUE_VECTOR,
                  builder_chance(builder, 50)
                      ? pack_halves(shader, half)
                      : forms_emit(forms, FORM_HALF_WIDEN, (struct form_operands){.source = half}));
}

// Outside a strict region, these may read a lane that holds nothing.
void step_across_lanes(struct shader *shader) {
    static const enum form_group groups[] = {FORM_READ_LANE, FORM_READ_LANE, FORM_WRITE_LANE,
                                             FORM_QUAD_SHUFFLE, FORM_WAVE_SHUFFLE};
    shader->builder.doubtful = true;
    forms_emit_any(&shader->forms, RNG_PICK(shader->builder.rng, groups));
}

void step_debug_value(struct shader *shader) {
    static const struct mir_annotations located = {.debug_location = MIR_STOCK_LOCATION};
    struct builder *builder = &shader->builder;
    EMIT(builder, shader->specials->debug_value, builder_pick(builder, VALUE_VECTOR), mir_use(0),
         {.kind = MIR_METADATA, .text = MIR_STOCK_VARIABLE},
         {.kind = MIR_METADATA, .text = MIR_EMPTY_EXPRESSION})
        ->annotations = &located;
}
