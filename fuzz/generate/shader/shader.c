// The outline of a shader, and the mix of steps that fills it.
#include "fuzz/generate/shader/shader.h"

#include "core/amdgpu/dead_lanes.h"
#include "fuzz/generate/locations.h"
#include "fuzz/generate/shader/conditions.h"
#include "fuzz/generate/shader/steps.h"
#include "fuzz/subjects/mir_format.h"

const struct mir_target_spec shader_targets[] = {
    {"amdgcn", "gfx1030"},
    {"amdgcn", "gfx900"},
    {"amdgcn", "gfx1100"},
    {"amdgcn", "gfx1200"},
    {"amdgcn", "gfx1030", "+wavefrontsize64"},
    {"amdgcn", "gfx1100", "+wavefrontsize64"},
    {"amdgcn", "gfx1200", "+wavefrontsize64"},
    {0},
};

static const void *find_specials(struct mir_target *target) {
    struct specials *specials = ARENA_NEW(&target->arena, struct specials);
    *specials = (struct specials){
        .end_program = mir_opcode_named(target, "S_ENDPGM"),
        .return_to_epilog = mir_opcode_named(target, "SI_RETURN_TO_EPILOG"),
        .return_to_caller = mir_opcode_named(target, "SI_RETURN"),
        .trap = mir_opcode_named(target, "S_TRAP"),
        .live_mask = mir_opcode_named(target, "SI_LIVE_MASK"),
        .debug_value = mir_generic_opcode(target, MIR_DBG_VALUE),
        .compare_to_vcc = mir_opcode_named(target, "V_CMP_LT_U32_e32"),
        .select_by_vcc = mir_opcode_named(target, "V_CNDMASK_B32_e32"),
        .add_with_carry = mir_opcode_named(target, "S_ADDC_U32"),
        .wide_moves = {mir_opcode_named(target, "V_MOV_B64_PSEUDO"),
                       mir_opcode_named(target, "S_MOV_B64")},
        .wide_additions = {mir_opcode_named(target, "V_ADD_CO_U32_e64"),
                           mir_opcode_named(target, "V_ADDC_U32_e64")},
        .low_half = (uint16_t)mir_subreg_named(target, "lo16"),
        .high_half = (uint16_t)mir_subreg_named(target, "hi16"),
    };
    for (size_t i = 0; i < COUNT_OF(specials->vgprs); i++)
        specials->vgprs[i] = mir_register_named(target, arena_printf(&target->arena, "vgpr%zu", i));
    for (size_t i = 0; i < COUNT_OF(specials->sgprs); i++)
        specials->sgprs[i] = mir_register_named(target, arena_printf(&target->arena, "sgpr%zu", i));
    return specials;
}

// The start and the end.

static void choose_convention(struct shader *shader) {
    static const struct {
        const char *name;
        enum ending ending;
    } others[] = {
        {"amdgpu_cs", ENDS_PROGRAM},
        {"amdgpu_cs", ENDS_PROGRAM_OR_EPILOG},
        {"amdgpu_vs", ENDS_PROGRAM_OR_EPILOG},
        {"amdgpu_gs", ENDS_PROGRAM_OR_EPILOG},
        {"amdgpu_hs", ENDS_PROGRAM_OR_EPILOG},
        {"amdgpu_es", ENDS_PROGRAM},
        {"amdgpu_ls", ENDS_PROGRAM},
        {"amdgpu_cs_chain", ENDS_PROGRAM},
        {"amdgpu_cs_chain_preserve", ENDS_PROGRAM},
        {"amdgpu_kernel", ENDS_PROGRAM},
        {"amdgpu_gfx", RETURNS},
        {NULL, RETURNS},
    };
    struct builder *builder = &shader->builder;
    uint32_t other = builder_below(builder, COUNT_OF(others));
    shader->is_pixel_shader = builder_chance(builder, 82);
    shader->has_wqm_outputs = shader->is_pixel_shader && builder_chance(builder, 6);
    shader->ending = shader->is_pixel_shader ? ENDS_PROGRAM_OR_EPILOG : others[other].ending;
    builder->function->calling_convention =
        shader->is_pixel_shader ? "amdgpu_ps" : others[other].name;
    if (shader->has_wqm_outputs)
        builder->function->attributes = "\"amdgpu-ps-wqm-outputs\"";
}

// These choose among LLVM's schedulers, and make a small function short of registers. A lower limit
// would reserve registers that hold its arguments and results.
static void choose_scheduling(struct shader *shader) {
#define STRATEGY(name) "\"amdgpu-sched-strategy\"=\"" name "\""
#define FEW_REGISTERS "\"amdgpu-num-vgpr\"=\"8\" \"amdgpu-num-sgpr\"=\"32\""
#define TOO_FEW_REGISTERS "\"amdgpu-num-vgpr\"=\"4\" \"amdgpu-num-sgpr\"=\"24\""
    static const char *const choices[] = {
        TOO_FEW_REGISTERS,
        TOO_FEW_REGISTERS,
        TOO_FEW_REGISTERS,
        FEW_REGISTERS,
        FEW_REGISTERS " " STRATEGY("max-ilp"),
        STRATEGY("max-ilp"),
        STRATEGY("max-memory-clause"),
        STRATEGY("iterative-ilp"),
        STRATEGY("iterative-minreg"),
        STRATEGY("iterative-maxocc"),
    };
    struct builder *builder = &shader->builder;
    if (!builder->function->attributes && builder_chance(builder, 55))
        builder->function->attributes = RNG_PICK(builder->rng, choices);
}

static struct mir_operand take_input(struct builder *builder, enum value_kind kind, mir_reg input) {
    const struct basics *basics = builder->basics;
    struct mir_operand copy =
        builder_new(builder, kind == VALUE_SCALAR ? basics->scalar : basics->vectors[1]);
    mir_add_live_in(builder->block, input);
    copy = EMIT_INTO(builder, copy, basics->copy,
                     mir_reg_operand(input, 0, builder_chance(builder, 10) ? MIR_KILLED : 0));
    builder_offer(builder, kind, copy);
    return copy;
}

static void initialize_exec(struct shader *shader, struct mir_operand thread_counts) {
    static const int64_t masks[] = {-1, 0x12345, 0xf0f0ff, 1};
    struct builder *builder = &shader->builder;
    const struct mir_opcode *const *opcodes = builder->gpu->role_opcodes;
    uint32_t choice = builder_below(builder, 3);
    if (choice == 0 && forms_offer(&shader->forms, FORM_INIT_WHOLE_WAVE)) {
        builder_offer(builder, VALUE_MASK,
                      forms_emit(&shader->forms, FORM_INIT_WHOLE_WAVE, (struct form_operands){0}));
    } else if (choice == 1) {
        builder->pools[VALUE_SCALAR].items[0].read_only = true;
        EMIT(builder, opcodes[AMDGPU_INIT_EXEC_FROM_INPUT], thread_counts,
             mir_imm(builder_chance(builder, 75) ? 0 : 8));
    } else {
        EMIT(builder, opcodes[AMDGPU_INIT_EXEC], mir_imm(RNG_PICK(builder->rng, masks)));
    }
}

static void begin(struct shader *shader) {
    struct builder *builder = &shader->builder;
    const struct specials *specials = shader->specials;
    if (shader->is_pixel_shader && shader_risks(shader, HAZARD_QUERY_FIRST))
        builder_offer(
            builder, VALUE_MASK,
            EMIT(builder, builder->gpu->role_opcodes[AMDGPU_LIVE_QUERY], builder_new_mask(builder))
                ->operands[0]);
    uint32_t vectors = 2 + builder_below(builder, 2);
    for (uint32_t i = 0; i < vectors; i++)
        take_input(builder, VALUE_VECTOR, specials->vgprs[i]);
    struct mir_operand scalar = take_input(builder, VALUE_SCALAR, specials->sgprs[0]);
    if (shader_risks(shader, HAZARD_INIT_EXEC))
        initialize_exec(shader, scalar);
    // A kill in a branch may then read a mask with bits for the lanes outside.
    if (shader->flow.loses_lanes && builder_chance(builder, 50))
        builder_offer(builder, VALUE_MASK, builder_compare(builder));
}

static void return_values(struct shader *shader) {
    struct builder *builder = &shader->builder;
    const struct specials *specials = shader->specials;
    bool to_caller = shader->ending == RETURNS;
    struct mir_operand outputs[COUNT_OF(specials->vgprs) + 1];
    uint32_t vectors = 1 + builder_below(builder, COUNT_OF(specials->vgprs));
    uint32_t count = vectors + (!to_caller && builder_chance(builder, 30));
    for (uint32_t i = 0; i < count; i++) {
        mir_reg output = i < vectors ? specials->vgprs[i] : specials->sgprs[0];
        EMIT(builder, builder->basics->copy, mir_def(output),
             builder_pick(builder, i < vectors ? VALUE_VECTOR : VALUE_SCALAR));
        outputs[i] = mir_reg_operand(output, 0, to_caller ? MIR_IMPLICIT : 0);
    }
    builder_emit(builder, to_caller ? specials->return_to_caller : specials->return_to_epilog,
                 outputs, count);
}

// The values offered since `scope` are those that no other path goes on to read.
static void end(struct shader *shader, const struct scope *scope) {
    struct builder *builder = &shader->builder;
    builder_settle_scc(builder);
    if (shader->ending != RETURNS && builder_chance(builder, shader->idle_end_percent)) {
        EMIT(builder, shader->specials->end_program, mir_imm(0));
        return;
    }
    if (shader->flow.drains)
        builder_drain(builder, scope);
    if (shader->ending == RETURNS || shader->has_wqm_outputs ||
        (shader->ending == ENDS_PROGRAM_OR_EPILOG && builder_chance(builder, 35))) {
        return_values(shader);
        return;
    }
    // With no store or export at all, a shader can stay in WQM throughout.
    bool exact = builder_chance(builder, 75);
    forms_emit_any(&shader->forms, !exact                    ? FORM_PLAIN_STORE
                                   : shader->is_pixel_shader ? FORM_LAST_EXPORT
                                                             : FORM_EXACT_STORE);
    EMIT(builder, shader->specials->end_program, mir_imm(0));
}

// Steps that shape the control flow.

static void step_exit(struct shader *shader) {
    struct builder *builder = &shader->builder;
    if (builder->divergence)
        return;
    struct mir_block *rest = flow_branch_to_exit(&shader->flow);
    struct scope scope = builder_scope(builder);
    if (builder_chance(builder, 60))
        step_arithmetic(shader);
    uint32_t choice = builder_below(builder, 5);
    if (choice == 0)
        EMIT(builder, shader->specials->trap, mir_imm(2));
    else if (choice == 1)
        forms_emit_any(&shader->forms, FORM_EXACT_STORE);
    else if (choice == 2 && shader->flow.loses_lanes)
        step_demote(shader);
    else
        end(shader, &scope);
    builder_leave_scope(builder, &scope);
    builder->block = rest;
}

static void close_region(struct flow *flow) {
    flow_close(flow);
}

static void step_hoist_flag(struct shader *shader) {
    prepare_flag(&shader->builder);
}

// The mix.

enum purpose { FOR_WQM, FOR_REGISTER_PASSES, PURPOSES };

enum step_flag { PIXELS_ONLY = 1, REMOVES_LANES = 2 };

// A step is a function of the shader or of its flow, or else any form of a group.
static const struct step {
    uint8_t percents[PURPOSES]; // of the cases that use it at all
    uint8_t weight;
    void (*add)(struct shader *shader);
    void (*shape)(struct flow *flow);
    enum form_group group;
    uint8_t flags;
} steps[] = {
    {{100, 100}, 20, step_arithmetic},
    {{70, 80}, 8, step_assign},
    {{60, 100}, 6, step_copy},
    {{25, 75}, 9, step_edit_tuple},
    {{2, 25}, 5, step_insert_in_undefined},
    {{5, 50}, 6, step_gather_tuple},
    {{10, 30}, 4, step_wide_constant},
    {{3, 15}, 4, step_wide_addition},
    {{3, 30}, 5, .group = FORM_WIDE_ARITHMETIC},
    {{0, 45}, 14, .group = FORM_RECOMPUTABLE},
    {{5, 30}, 5, step_assign_mask},
    {{0, 40}, 6, step_hoist_flag},
    {{15, 15}, 3, step_ballot},
    {{50, 50}, 8, step_scalar_compare},
    {{35, 35}, 4, step_mask_logic},
    {{20, 20}, 4, step_select_by_vcc},
    {{30, 30}, 5, step_halves},
    {{25, 15}, 3, step_across_lanes},
    {{50, 50}, 4, .group = FORM_LOAD},
    {{20, 20}, 3, .group = FORM_SCALAR_LOAD},
    {{0, 20}, 25, .group = FORM_LDS_ACCESS},
    {{0, 20}, 25, .group = FORM_FLAT_ACCESS},
    {{0, 20}, 25, .group = FORM_BUFFER_ACCESS},
    {{0, 15}, 8, .group = FORM_SCHEDULING_HINT},
    {{70, 50}, 9, .group = FORM_EXACT_STORE},
    {{40, 30}, 5, .group = FORM_PLAIN_STORE},
    {{25, 25}, 4, .group = FORM_EXPORT},
    {{20, 20}, 4, .group = FORM_WAVE_EFFECT},
    {{25, 25}, 4, step_atomic},
    {{10, 10}, 3, step_blend_exports, .flags = PIXELS_ONLY},
    {{60, 30}, 9, step_sample},
    {{35, 10}, 6, step_derivative},
    {{25, 10}, 5, step_interpolate, .flags = PIXELS_ONLY},
    {{35, 10}, 6, step_wqm},
    {{20, 5}, 4, step_soft_wqm},
    {{25, 5}, 5, step_strict_wqm},
    {{35, 10}, 5, step_strict_wwm},
    {{25, 10}, 6, step_set_inactive},
    {{25, 10}, 4, step_live_query, .flags = PIXELS_ONLY},
    {{35, 15}, 5, step_kill, .flags = PIXELS_ONLY | REMOVES_LANES},
    {{30, 10}, 5, step_demote, .flags = PIXELS_ONLY | REMOVES_LANES},
    {{5, 5}, 8, step_debug_value},
    {{100, 100}, 3, step_waterfall},
    {{15, 15}, 3, step_exit},
    {{65, 65}, 7, .shape = flow_open_divergent_if},
    {{35, 85}, 6, .shape = flow_open_uniform_if},
    {{30, 50}, 4, .shape = flow_open_divergent_loop},
    {{20, 20}, 4, .shape = flow_open_uniform_loop},
    {{50, 50}, 4, .shape = flow_break},
    {{20, 20}, 4, .shape = flow_continue_in_new_block},
    {{100, 100}, 14, .shape = close_region},
};

// In how many cases of a thousand each hazard is allowed.
static const uint16_t hazard_rates[HAZARD_COUNT] = {
    [HAZARD_SCC_ACROSS_KILL] = 100, [HAZARD_UNREAD_QUERY] = 20,   [HAZARD_QUERY_FIRST] = 4,
    [HAZARD_OUTER_KILL_MASK] = 100, [HAZARD_WATERFALL] = 25,      [HAZARD_INIT_EXEC] = 12,
    [HAZARD_STRICT_HALF] = 80,      [HAZARD_KILL_BY_ORDER] = 15,  [HAZARD_ODD_OPERAND] = 12,
    [HAZARD_UNREAD_PART] = 20,      [HAZARD_UNDEFINED_READ] = 60,
};

// The running totals of the weights that this case gives the steps.
struct mix {
    uint16_t totals[COUNT_OF(steps)];
};

static struct mix choose_mix(struct shader *shader, enum purpose purpose) {
    struct builder *builder = &shader->builder;
    struct mix mix;
    uint16_t total = 0;
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        const struct step *step = &steps[i];
        if (builder_chance(builder, step->percents[purpose]) &&
            (shader->is_pixel_shader || !(step->flags & PIXELS_ONLY))) {
            total += step->weight;
            shader->flow.loses_lanes |= step->flags & REMOVES_LANES;
        }
        mix.totals[i] = total;
    }
    for (uint32_t hazard = 0; hazard < HAZARD_COUNT; hazard++)
        shader->hazards |= (uint32_t)(builder_below(builder, 1000) < hazard_rates[hazard])
                           << hazard;
    if (builder_chance(builder, purpose == FOR_WQM ? 50 : 85))
        builder->tuple_percent = builder_below(builder, 70);
    shader->forms.defines_undef_masks = shader_risks(shader, HAZARD_ODD_OPERAND);
    return mix;
}

static void take_step(struct shader *shader, const struct mix *mix, struct gene *gene) {
    uint32_t drawn = rng_below(&gene->kind, mix->totals[COUNT_OF(steps) - 1]);
    uint16_t index = 0;
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        index += mix->totals[i] <= drawn;
    const struct step *step = &steps[index];
    shader->builder.rng = &gene->details;
    shader->builder.doubtful = false;
    if (step->add)
        step->add(shader);
    else if (step->shape)
        step->shape(&shader->flow);
    else
        forms_emit_any(&shader->forms, step->group);
}

static void choose_register_features(struct shader *shader) {
    choose_scheduling(shader);
    shader->flow.has_phis = builder_chance(&shader->builder, 60);
    shader->flow.drains = builder_chance(&shader->builder, 75);
    shader->flow.keeps_divergent_scalars = true;
    shader->idle_end_percent = 15;
}

static void settle_dead_lanes(struct shader *shader) {
    if (!shader_risks(shader, HAZARD_UNDEFINED_READ))
        amdgpu_mark_undefined_reads(shader->builder.function);
    if (!shader_risks(shader, HAZARD_UNREAD_PART))
        amdgpu_read_unread_parts(shader->builder.function);
}

static bool ask_reference(void *session, const char *form, struct mir_function *example) {
    return mir_reference_accepts(session, form, example);
}

static void *generate(enum purpose purpose, struct session *session, struct arena *arena,
                      struct mir_target *target, const char *name, struct genome *genome) {
    struct shader shader = {
        .builder = builder_start(mir_function_new(arena, target, name), &genome->mix),
        .specials = mir_target_derive(target, find_specials),
    };
    shader.flow.builder = &shader.builder;
    shader.forms = forms_start(&shader.builder);
    if (session->settings.llc)
        forms_probe(&shader.forms, ask_reference, session);

    choose_convention(&shader);
    struct mix mix = choose_mix(&shader, purpose);
    if (purpose == FOR_REGISTER_PASSES)
        choose_register_features(&shader);
    begin(&shader);
    for (struct gene gene; genome_next(genome, &gene);)
        take_step(&shader, &mix, &gene);
    shader.builder.rng = &genome->mix;
    while (flow_close(&shader.flow))
        shader.builder.doubtful = false;
    end(&shader, &(struct scope){0});
    if (purpose == FOR_REGISTER_PASSES)
        settle_dead_lanes(&shader);
    scatter_debug_locations(shader.builder.function, shader.builder.rng);
    builder_finish(&shader.builder);
    return shader.builder.function;
}

void *shader_generate(struct session *session, struct arena *arena, struct mir_target *target,
                      const char *name, struct genome *genome) {
    return generate(FOR_WQM, session, arena, target, name, genome);
}

void *shader_generate_for_any_pass(struct session *session, struct arena *arena,
                                   struct mir_target *target, const char *name,
                                   struct genome *genome) {
    return generate(FOR_REGISTER_PASSES, session, arena, target, name, genome);
}
