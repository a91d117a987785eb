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
    if (!value || value->read_only || (scalar && !builder_may_change_scalar(builder, value)))
        return;
    struct mir_operand variable = builder_read(builder, value);
    if (variable.subreg && builder_chance(builder, 50))
        EMIT(builder, builder->basics->move, operand_writing(variable), source);
    else
        EMIT(builder, scalar ? builder->basics->scalar_add : builder->basics->add,
             operand_writing(variable), source, variable);
}

// What is left of a phi of lane masks.
void step_assign_mask(struct shader *shader) {
    struct builder *builder = &shader->builder;
    struct mir_operand source = builder_pick_certain(builder, VALUE_MASK);
    const struct value *value = builder_find(builder, VALUE_MASK, false);
    if (!value || !builder_may_change_scalar(builder, value))
        return;
    struct mir_operand variable = builder_read(builder, value);
    enum amdgpu_mask_op op = builder_chance(builder, 50) ? AMDGPU_MASK_ANDN2 : AMDGPU_MASK_OR;
    EMIT(builder, builder->gpu->mask_ops[op], operand_writing(variable), variable,
         builder_chance(builder, 30) ? mir_use(builder->gpu->exec) : source);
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
    builder_offer_result(&shader->builder, copy);
}

// A lane mask read as a number. Its helpers' bits depend on the mode.
void step_ballot(struct shader *shader) {
    struct builder *builder = &shader->builder;
    struct mir_operand mask = builder_chance(builder, 70)
                                  ? builder_pick(builder, VALUE_MASK)
                                  : EMIT_INTO(builder, builder_new_mask(builder),
                                              builder->basics->copy, mir_use(builder->gpu->exec));
    if (builder->gpu->wave_size == 64)
        mask = tuple_any_part(builder, mask.reg, 1);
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
    else if (shader->flow.loses_lanes && builder_chance(builder, 30))
        step_demote(shader);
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
