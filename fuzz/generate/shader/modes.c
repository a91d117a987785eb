// Steps that ask for helper lanes or inactive lanes, keep them out, or remove lanes.
#include "fuzz/generate/shader/steps.h"

static struct mir_operand chain(struct shader *shader, enum form_group group,
                                struct mir_operand source) {
    return forms_emit(&shader->forms, group, (struct form_operands){.source = source});
}

static const struct mir_opcode *opcode_of(const struct shader *shader, enum amdgpu_role role) {
    return shader->builder.gpu->role_opcodes[role];
}

// Passes a value through WQM, STRICT_WWM or their like, and offers the copy.
static void wrap(struct shader *shader, enum amdgpu_role mode, struct mir_operand source) {
    struct builder *builder = &shader->builder;
    struct shape shape = shape_of(builder, source);
    struct mir_operand copy = shape.words == 1 && !shape.is_scalar
                                  ? builder_new_vector(builder)
                                  : builder_new_shaped(builder, shape);
    builder_offer_result(&shader->builder,
                         EMIT_INTO(builder, copy, opcode_of(shader, mode), source));
}

static void wrap_any(struct shader *shader, enum amdgpu_role mode) {
    struct builder *builder = &shader->builder;
    const struct value *tuple = builder_find(builder, VALUE_TUPLE, false);
    uint32_t choice = builder_below(builder, 10);
    if (choice == 0) {
        builder_offer(builder, VALUE_MASK,
                      EMIT_INTO(builder, builder_new_mask(builder), opcode_of(shader, mode),
                                builder_pick(builder, VALUE_MASK)));
    } else if (choice == 9 && (mode == AMDGPU_WQM || mode == AMDGPU_SOFT_WQM)) {
        struct mir_operand constant = builder_constant(builder);
        struct mir_operand copy = builder_chance(builder, 70)
                                      ? builder_new_vector(builder)
                                      : builder_new(builder, builder->basics->scalar);
        builder_offer_result(builder, EMIT_INTO(builder, copy, opcode_of(shader, mode), constant));
    } else if (choice < 4 && tuple) {
        wrap(shader, mode, builder_read(builder, tuple));
    } else {
        wrap(shader, mode, builder_pick(builder, choice == 4 ? VALUE_SCALAR : VALUE_VECTOR));
    }
}

// A derivative is defined only where its whole quad has computed the input.
static void doubt_broken_quads(struct shader *shader) {
    shader->builder.doubtful |= shader->builder.divergence || shader->has_killed;
}

void step_sample(struct shader *shader) {
    doubt_broken_quads(shader);
    shader->builder.doubtful |= !shader->is_pixel_shader;
    forms_emit_any(&shader->forms, FORM_SAMPLE);
}

void step_derivative(struct shader *shader) {
    doubt_broken_quads(shader);
    struct mir_operand value = builder_pick(&shader->builder, VALUE_VECTOR);
    value = chain(shader, FORM_QUAD_SHUFFLE, value);
    if (builder_chance(&shader->builder, 50))
        value = chain(shader, FORM_ARITHMETIC, value);
    wrap(shader, AMDGPU_WQM, value);
}

void step_interpolate(struct shader *shader) {
    struct forms *forms = &shader->forms;
    if (!forms_offer(forms, FORM_QUAD_LOAD)) {
        forms_emit_any(forms, FORM_INTERPOLATE);
        return;
    }
    struct mir_operand value = forms_emit(forms, FORM_QUAD_LOAD, (struct form_operands){0});
    if (builder_chance(&shader->builder, 70))
        value = chain(shader, FORM_QUAD_INTERPOLATE, value);
    builder_offer_result(&shader->builder, value);
}

void step_wqm(struct shader *shader) {
    wrap_any(shader, AMDGPU_WQM);
}

void step_soft_wqm(struct shader *shader) {
    wrap_any(shader, AMDGPU_SOFT_WQM);
}

void step_strict_wqm(struct shader *shader) {
    struct builder *builder = &shader->builder;
    if (builder_chance(builder, 50)) {
        wrap_any(shader, AMDGPU_STRICT_WQM);
        return;
    }
    builder->doubtful |= !shader->is_pixel_shader;
    wrap(shader, AMDGPU_STRICT_WQM,
         chain(shader, FORM_QUAD_SHUFFLE, builder_pick(builder, VALUE_VECTOR)));
}

static void end_whole_wave_chain(struct shader *shader, struct mir_operand value) {
    if (builder_chance(&shader->builder, 30))
        value = chain(shader, FORM_READ_LANE, value);
    wrap(shader, AMDGPU_STRICT_WWM, value);
}

void step_strict_wwm(struct shader *shader) {
    struct builder *builder = &shader->builder;
    const struct value *waiting = builder_find(builder, VALUE_WHOLE_WAVE, false);
    if (waiting && builder_chance(builder, 80))
        end_whole_wave_chain(shader, builder_read(builder, waiting));
    else
        wrap_any(shader, AMDGPU_STRICT_WWM);
}

// A value that every lane has, whether it is active or not.
static struct mir_operand fill_wave(struct shader *shader) {
    struct builder *builder = &shader->builder;
    if (forms_offer(&shader->forms, FORM_SET_INACTIVE) && builder_chance(builder, 85))
        return forms_emit(&shader->forms, FORM_SET_INACTIVE, (struct form_operands){0});
    struct mir_operand scalar = builder_pick(builder, VALUE_SCALAR);
    return EMIT_INTO(builder, builder_new_vector(builder), builder->basics->move, scalar);
}

// A step of a wave-wide reduction. Its STRICT_WWM may come at once, later, or never.
void step_set_inactive(struct shader *shader) {
    struct builder *builder = &shader->builder;
    struct mir_operand value = fill_wave(shader);
    // After a kill, it is open whether a quad of nothing but helpers is still active.
    builder->doubtful |= shader->has_killed;
    if (builder_chance(builder, 70)) {
        struct mir_operand moved = chain(shader, FORM_WAVE_SHUFFLE, value);
        value = builder_chance(builder, 50) ? moved
                                            : EMIT_INTO(builder, builder_new_vector(builder),
                                                        builder->basics->add, value, moved);
    }
    if (builder_chance(builder, 70))
        end_whole_wave_chain(shader, value);
    else
        builder_offer(builder, VALUE_WHOLE_WAVE, value);
}

// Helper lanes get no result, even where it replaces a variable.
void step_atomic(struct shader *shader) {
    struct builder *builder = &shader->builder;
    struct value *variable = builder_find(builder, VALUE_VECTOR, false);
    builder->doubtful = true;
    if (!variable || variable->subreg || variable->read_only || builder_chance(builder, 75)) {
        forms_emit_any(&shader->forms, FORM_ATOMIC);
        return;
    }
    variable->doubtful = true;
    struct mir_operand operand = builder_read(builder, variable);
    forms_emit(&shader->forms, FORM_ATOMIC,
               (struct form_operands){operand_writing(operand), operand});
}

void step_blend_exports(struct shader *shader) {
    if (!forms_offer(&shader->forms, FORM_FIRST_BLEND_SOURCE))
        return;
    struct mir_operand source = builder_pick(&shader->builder, VALUE_VECTOR);
    struct mir_operand swapped = chain(shader, FORM_QUAD_SHUFFLE, source);
    chain(shader, FORM_FIRST_BLEND_SOURCE, swapped);
    chain(shader, FORM_SECOND_BLEND_SOURCE, source);
}

void step_live_query(struct shader *shader) {
    struct builder *builder = &shader->builder;
    bool at_launch = builder_chance(builder, 50);
    // In wave32, a 64-bit ballot of the query coalesces with it.
    struct mir_operand result =
        builder->gpu->wave_size == 32 && shader_risks(shader, HAZARD_ODD_OPERAND)
            ? mir_reg_operand(builder_new(builder, builder->basics->scalars[2]).reg,
                              builder->basics->parts[1][0], MIR_DEF | MIR_UNDEF)
            : builder_new_mask(builder);
    struct mir_instr *query = EMIT(
        builder, at_launch ? opcode_of(shader, AMDGPU_LIVE_QUERY) : shader->specials->live_mask,
        result);
    struct mir_operand live = operand_reading(query->operands[0]);
    builder_offer(builder, VALUE_MASK, live);
    if (shader_risks(shader, HAZARD_UNREAD_QUERY))
        return;
    struct mir_operand value = builder_pick(builder, VALUE_VECTOR);
    builder_offer(builder, VALUE_VECTOR,
                  EMIT_INTO(builder, builder_new_vector(builder), builder->basics->select,
                            mir_imm(0), mir_imm(3), mir_imm(0), value, live));
}

static void mark_implicit_defs_dead(struct mir_instr *instr) {
    MIR_EACH_OPERAND (operand, instr)
        if (mir_is_def(operand))
            operand->flags |= MIR_DEAD;
}

static void remove_by_mask(struct shader *shader, enum amdgpu_role role) {
    struct builder *builder = &shader->builder;
    int64_t doomed = builder_chance(builder, 30) ? -1 : 0;
    uint32_t choice = builder_below(builder, 10);
    struct mir_operand condition;
    if (choice == 0)
        condition = mir_imm(~doomed);
    else if (choice == 1 && (builder->divergence || builder_chance(builder, 20)))
        condition = mir_imm(doomed);
    else if (choice > 6 && shader_risks(shader, HAZARD_ODD_OPERAND))
        condition = choice == 9 ? mir_reg_operand(builder_new_mask(builder).reg, 0, MIR_UNDEF)
                                : builder_constant(builder);
    else if (choice < 6 && (!doomed || shader_risks(shader, HAZARD_OUTER_KILL_MASK)))
        condition = builder_pick_certain(builder, VALUE_MASK);
    else
        condition = builder_compare(builder);
    mark_implicit_defs_dead(EMIT(builder, opcode_of(shader, role), condition, mir_imm(doomed)));
}

// Any of the twenty conditions, but seldom one that keeps only equal values and so ends the wave.
static int64_t choose_condition(struct shader *shader) {
    enum { ORDERED = AMDGPU_IF_EQUAL | AMDGPU_IF_GREATER | AMDGPU_IF_LESS };
    static const uint8_t if_unordered[] = {0, AMDGPU_IF_UNORDERED, AMDGPU_NAN_IS_UNDEFINED};
    struct builder *builder = &shader->builder;
    if (shader_risks(shader, HAZARD_KILL_BY_ORDER))
        return builder_chance(builder, 70) ? ORDERED : AMDGPU_IF_UNORDERED;
    uint32_t outcomes =
        builder_chance(builder, 7) ? AMDGPU_IF_EQUAL : 2 + builder_below(builder, ORDERED - 2);
    return outcomes | RNG_PICK(builder->rng, if_unordered);
}

static void remove_by_comparison(struct shader *shader) {
    static const int64_t limits[] = {0, 0x3f800000, -0x40800000, 0x3f000000}; // 0, 1, -1, 0.5
    struct builder *builder = &shader->builder;
    if (!shader_risks(shader, HAZARD_SCC_ACROSS_KILL))
        builder_settle_scc(builder);
    struct mir_operand value =
        builder_pick_certain(builder, builder_chance(builder, 88) ? VALUE_VECTOR : VALUE_SCALAR);
    struct mir_operand limit = mir_imm(RNG_PICK(builder->rng, limits));
    mark_implicit_defs_dead(EMIT(builder, opcode_of(shader, AMDGPU_KILL_COMPARE), value, limit,
                                 mir_imm(choose_condition(shader))));
}

void step_kill(struct shader *shader) {
    if (builder_chance(&shader->builder, 30))
        remove_by_comparison(shader);
    else
        remove_by_mask(shader, AMDGPU_KILL_MASK);
    shader->has_killed = true;
    flow_continue_in_new_block(&shader->flow);
}

void step_demote(struct shader *shader) {
    remove_by_mask(shader, AMDGPU_DEMOTE);
}

void step_waterfall(struct shader *shader) {
    static const enum form_group groups[] = {FORM_ARITHMETIC, FORM_LOAD, FORM_SAMPLE,
                                             FORM_EXACT_STORE};
    struct builder *builder = &shader->builder;
    if (!shader_risks(shader, HAZARD_WATERFALL))
        return;
    struct waterfall waterfall = flow_open_waterfall(&shader->flow);
    struct scope scope = builder_scope(builder);
    struct mir_operand value =
        EMIT_INTO(builder, builder_new(builder, builder->basics->vectors[1]), builder->basics->add,
                  waterfall.uniform, builder_pick(builder, VALUE_VECTOR));
    enum form_group group = RNG_PICK(builder->rng, groups);
    builder->doubtful |= group == FORM_SAMPLE;
    struct mir_operand result = chain(shader, group, value);
    builder_leave_scope(builder, &scope);
    flow_close_waterfall(&shader->flow, &waterfall);
    builder_offer_result(&shader->builder, result.reg ? result : value);
}
