// Runs a function and a pass's result on the same inputs, and weighs a difference before it is
// told.
#include "oracles/exec/wave/wave.h"

#include "core/support/rng.h"
#include "oracles/exec/wave/describe.h"
#include "oracles/exec/wave/opaque.h"
#include "oracles/exec/wave/provenance.h"

// A run may take this many steps, and this many more for each op.
enum { BASE_STEPS = 4096, STEPS_AN_OP = 64 };

// How many inputs to compare on. An input that leaves the function undefined is replaced by the
// next, up to a limit.
static const struct {
    uint32_t wanted, tried;
} efforts[] = {[EFFORT_QUICK] = {3, 6}, [EFFORT_THOROUGH] = {96, 192}};

struct observation {
    uint64_t seed;
    struct effects effects;
};

struct behaviour {
    const struct wave_rules *rules;
    struct wave *wave;
    struct observation *observations;
    uint32_t count;
};

static uint64_t limit_steps(const struct wave *wave) {
    return BASE_STEPS + (uint64_t)STEPS_AN_OP * wave->program->op_count;
}

static struct wave *prepare_input(const struct wave_rules *rules, struct arena *arena,
                                  const struct mir_function *function, bool helpers_throughout,
                                  const char **reason) {
    struct wave_program *program =
        program_decode(arena, function, rules->lowers_modes ? 0 : READ_FOR_ANY_PASS, reason);
    if (!program)
        return NULL;
    if (rules->lowers_modes)
        program_find_demands(program, helpers_throughout);
    return wave_new(program, rules->lowers_modes ? RUN_BY_MEANING : RUN_CAUTIOUSLY);
}

// Which lanes reach a bare S_ENDPGM is of interest only if some may have been killed.
static bool shows_something(const struct wave *wave, const struct effects *effects) {
    LIST_EACH (effect, &effects->list)
        if (effect->op->is.kind != OP_RETURN || effect->sample_count)
            return true;
    return wave->program->has_kills && wave->manner == RUN_BY_MEANING;
}

const struct behaviour *wave_observe(const struct wave_rules *rules, struct arena *arena,
                                     const struct mir_function *input, enum effort effort,
                                     struct exec_report *report) {
    struct wave *wave = prepare_input(rules, arena, input, false, &report->reason);
    if (!wave)
        return NULL;
    uint32_t wanted = efforts[effort].wanted;
    struct behaviour *behaviour = ARENA_NEW(arena, struct behaviour);
    *behaviour = (struct behaviour){rules, wave, ARENA_ARRAY(arena, struct observation, wanted)};
    const char *problem = "it has no effect";
    bool is_informative = false;
    for (uint64_t seed = 0; seed < efforts[effort].tried && behaviour->count < wanted; seed++) {
        struct observation *observation = &behaviour->observations[behaviour->count];
        if (!wave_run(wave, seed, limit_steps(wave), &observation->effects)) {
            problem = wave->problem;
            continue;
        }
        observation->seed = seed;
        behaviour->count++;
        is_informative |= shows_something(wave, &observation->effects);
    }
    report->reason = is_informative ? NULL : problem;
    return is_informative ? behaviour : NULL;
}

// Excuses.

// A scalar that is computed where only helpers go, for one, depends on when they are dismissed.
static bool depends_on_helpers(struct arena *arena, const struct behaviour *behaviour,
                               const struct observation *observation) {
    const struct wave_program *program = behaviour->wave->program;
    if (!program->uses_wqm)
        return false;
    const char *reason;
    struct wave *wave =
        prepare_input(behaviour->rules, arena, program->layout.function, true, &reason);
    wave->observer = provenance_guard(wave->program);
    struct effects effects;
    return !wave_run(wave, observation->seed, limit_steps(wave), &effects) ||
           effects_compare(wave, &observation->effects, &effects).reason;
}

// Loads may pass each other, so this digests how many come before each store.
static uint64_t digest_memory_order(const struct wave_program *program) {
    uint64_t digest = 0;
    for (const struct op *op = program->ops; op < program->ops + program->op_count; op++)
        digest = op_has(op, TRAIT_WRITES_MEMORY) ? rng_mix(digest + op->key)
                                                 : digest + op_has(op, TRAIT_READS_MEMORY);
    return digest;
}

static void paint_run(struct wave *wave, uint64_t seed, const struct effect *faulty,
                      struct lane_picture *picture) {
    struct painter painter = painter_start(wave, picture, faulty);
    struct effects effects;
    wave->observer = &painter.observer;
    wave_run(wave, seed, MOST_LANE_STEPS, &effects);
    wave->observer = painter.next;
}

static enum exec_match report_difference(struct arena *arena, const struct behaviour *expected,
                                         struct wave *wave, uint64_t seed,
                                         const struct difference *difference,
                                         struct exec_report *report) {
    report->reason = find_opaque_change(arena, expected->wave->program, wave->program);
    if (report->reason)
        return EXEC_UNKNOWN;
    report->reason =
        digest_memory_order(expected->wave->program) == digest_memory_order(wave->program)
            ? difference->reason
            : "memory is accessed in another order";
    if (report->detail) {
        describe_difference(report->detail, wave, difference);
        wave_launch(expected->wave, seed);
        describe_inputs(report->detail, expected->wave, seed);
    }
    if (report->picture) {
        report->picture->lane = lane_of_difference(difference);
        paint_run(expected->wave, seed, difference->expected, report->picture);
        paint_run(wave, seed, difference->actual, report->picture);
    }
    return EXEC_DIFFERENT;
}

static struct difference find_difference(struct wave *wave, const struct behaviour *expected,
                                         const struct observation *observation,
                                         struct effects *effects) {
    uint64_t step_limit = RESULT_SLACK * (limit_steps(expected->wave) + wave->program->op_count);
    if (wave_run(wave, observation->seed, step_limit, effects))
        return effects_compare(wave, &observation->effects, effects);
    // Helpers may loop on values that the input leaves undefined, and so may a wave with no lanes.
    bool is_excused = wave->followed_undefined || observation->effects.may_idle;
    return (struct difference){is_excused ? NULL : "the result does not end"};
}

enum exec_match wave_compare(struct arena *arena, const struct behaviour *expected,
                             const struct mir_function *result, struct exec_report *report) {
    const struct wave_rules *rules = expected->rules;
    const struct wave_program *program = program_decode(
        arena, result, rules->lowers_modes ? READ_WITHOUT_IMPLICIT_DEFS : READ_FOR_ANY_PASS,
        &report->reason);
    if (!program)
        return EXEC_UNKNOWN;
    struct wave *wave = wave_new(program, RUN_LITERALLY);
    wave->observer = rules->observe_result ? rules->observe_result(arena, program) : NULL;
    for (uint32_t i = 0; i < expected->count; i++) {
        const struct observation *observation = &expected->observations[i];
        struct effects effects;
        struct difference difference = find_difference(wave, expected, observation, &effects);
        if (difference.reason && !depends_on_helpers(arena, expected, observation))
            return report_difference(arena, expected, wave, observation->seed, &difference, report);
    }
    return EXEC_SAME;
}

// Whether a function shows signs of having been through si-wqm.
static bool switches_modes_itself(const struct wave_program *program) {
    for (const struct op *op = program->ops; op < program->ops + program->op_count; op++)
        if ((op->is.kind == OP_SCALAR_QUADS && op_has(op, TRAIT_WRITES_EXEC)) ||
            op->is.kind == OP_EARLY_TERMINATE ||
            amdgpu_role(program->gpu, op->instr) == AMDGPU_ENTER_STRICT_WWM)
            return true;
    return false;
}

bool wave_show(const struct wave_rules *rules, struct arena *arena,
               const struct mir_function *function, const struct exec_options *options,
               struct text *out, struct error *error) {
    const char *reason;
    struct wave *wave = prepare_input(rules, arena, function, false, &reason);
    if (!wave)
        return fail(error, "%s cannot be run: %s", function->name, reason);
    if (switches_modes_itself(wave->program))
        wave = wave_new(program_decode(arena, function, READ_WITHOUT_IMPLICIT_DEFS, &reason),
                        RUN_LITERALLY);
    wave_launch(wave, options->seed);
    describe_inputs(out, wave, options->seed);
    struct tracer tracer;
    if (options->trace) {
        tracer = tracer_start(out);
        wave->observer = &tracer.observer;
    }
    struct effects effects;
    bool ended = wave_run(wave, options->seed, limit_steps(wave), &effects);
    describe_effects(out, wave);
    if (!ended)
        text_printf(out, "stopped, since on this input %s\n", wave->problem);
    return true;
}

static const struct wave_rules wqm_rules = {.lowers_modes = true}, literal_rules = {0};

static const struct behaviour *observe_by_meaning(struct arena *arena,
                                                  const struct mir_function *input,
                                                  enum effort effort, struct exec_report *report) {
    return wave_observe(&wqm_rules, arena, input, effort, report);
}

static const struct behaviour *observe_literally(struct arena *arena,
                                                 const struct mir_function *input,
                                                 enum effort effort, struct exec_report *report) {
    return wave_observe(&literal_rules, arena, input, effort, report);
}

// A function shows by itself on which side of si-wqm it is.
static bool show(struct arena *arena, const struct mir_function *function,
                 const struct exec_options *options, struct text *out, struct error *error) {
    return wave_show(&wqm_rules, arena, function, options, out, error);
}

const struct interpreter wqm_interpreter = {observe_by_meaning, wave_compare, show};
const struct interpreter wave_interpreter = {observe_literally, wave_compare, show};
