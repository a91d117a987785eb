// Steps through a program, and keeps track of which lanes run.
#include "oracles/exec/wave/machine.h"

struct wave *wave_new(const struct wave_program *program, enum manner manner) {
    const struct layout *layout = &program->layout;
    struct arena *arena = layout->arena;
    struct wave *wave = ARENA_NEW(arena, struct wave);
    wave->program = program;
    wave->manner = manner;
    wave->size = program->gpu->wave_size;
    wave->all = UINT64_MAX >> (MOST_LANES - wave->size);
    wave->scalars =
        ARENA_ARRAY(arena, struct word, layout->first_constant + layout->constants.count);
    wave->vectors = ARENA_ARRAY(arena, uint32_t, (size_t)layout->vector_count * wave->size);
    wave->defined_halves = arena_alloc(arena, layout->vector_count * sizeof *wave->defined_halves);
    for (uint32_t i = 0; i < layout->constants.count; i++)
        wave->scalars[layout->first_constant + i] =
            (struct word){layout->constants.items[i], UINT32_MAX};
    return wave;
}

void wave_give_up(struct wave *wave, const char *problem) {
    wave->problem = problem;
    wave->has_ended = true;
}

void wave_meet_undefined(struct wave *wave, const char *problem) {
    if (wave->manner == RUN_LITERALLY)
        wave->followed_undefined = true;
    else
        wave_give_up(wave, problem);
}

// Lanes and EXEC.

static struct lanes lanes_of(const struct wave *wave, const struct op *op) {
    struct lanes lanes = {op->required & DEMAND_WQM ? wave->exec : wave->exec & ~wave->helpers,
                          wave->exec | wave->ghosts};
    if (!op->permitted)
        return lanes;
    if (op->required & DEMAND_STRICT)
        lanes.sure = op->required & DEMAND_WWM ? wave->all : touched_quads(lanes.sure);
    lanes.maybe = op->permitted & DEMAND_WWM ? wave->all : touched_quads(lanes.maybe);
    return lanes;
}

static void expose_exec(struct wave *wave, struct lanes lanes) {
    wave_write_mask(wave, scalar_place(SLOT_EXEC, 2),
                    (struct mask){lanes.sure, lanes.sure | ~lanes.maybe});
}

// Returns the lanes that are surely set. Helpers of which that is not known become ghosts.
static uint64_t settle_lanes(struct wave *wave, struct mask mask, uint64_t among) {
    uint64_t unknown = ~mask.known & among;
    if (unknown & ~wave->helpers)
        wave_meet_undefined(wave, "an undefined value decides whether a lane runs");
    wave->ghosts |= unknown & wave->helpers;
    return mask.bits & among & ~wave->ghosts;
}

static void adopt_exec(struct wave *wave, const struct op *op) {
    struct mask exec = wave_read_mask(wave, scalar_place(SLOT_EXEC, 2));
    wave->exec = settle_lanes(wave, exec, wave->all);
    if (op->permitted)
        wave_give_up(wave, "a strict region would have to write EXEC");
    if (exec.bits & exec.known & wave->gone & wave->all)
        wave_meet_undefined(wave, "it switches on a lane that was killed or never live");
}

// Kills and queries.

static struct mask find_doomed(const struct wave *wave, const struct op *op) {
    if (op->is.variant != AMDGPU_KILL_COMPARE) {
        bool doomed_if_set = wave_read_word(wave, op->uses[AMDGPU_KILL_OPERAND], 0).bits;
        struct mask mask = wave_read_mask(wave, op->uses[AMDGPU_KILL_SOURCE]);
        return (struct mask){doomed_if_set ? mask.bits : ~mask.bits, mask.known};
    }
    uint32_t condition = wave_read_word(wave, op->uses[AMDGPU_KILL_CONDITION], 0).bits;
    struct mask doomed = compare_words(wave, op, 0, NUMBER_FLOAT, ~condition);
    if (condition & AMDGPU_NAN_IS_UNDEFINED)
        doomed.known &= ~compare_words(wave, op, 0, NUMBER_FLOAT, AMDGPU_IF_UNORDERED).bits;
    return doomed;
}

static void execute_kill(struct wave *wave, const struct op *op, struct lanes lanes) {
    bool demotes = op->is.variant == AMDGPU_DEMOTE && wave->program->uses_wqm;
    struct mask doomed = find_doomed(wave, op);
    doomed.known &= lanes.sure;
    // A helper that is demoted stays as it is.
    uint64_t removed =
        settle_lanes(wave, doomed, demotes ? wave->exec & ~wave->helpers : wave->exec);
    wave->live &= ~removed;
    if (demotes)
        wave->helpers |= removed;
    if (demotes && !op->wqm_is_ahead)
        wave->ghosts |= removed;
    if (!demotes || !op->wqm_is_ahead)
        wave->gone |= removed;
    // A quad with no live lane may be switched off.
    wave->ghosts |= wave->helpers & ~wave->gone & ~touched_quads(wave->live);
    wave->exec &= ~(wave->gone | wave->ghosts);
    wave->has_ended |= !wave->live;
    for (uint32_t i = 0; i < op->def_count; i++)
        wave_forget(wave, op->defs[i], wave->all);
}

static void execute_live_query(struct wave *wave, const struct op *op, struct lanes lanes) {
    uint64_t open = (wave->live & ~lanes.sure) | (wave->exec & ~wave->live & ~wave->helpers);
    if (op_has(op, TRAIT_AT_LAUNCH))
        open |= wave->live_at_launch & ~wave->live;
    wave_write_mask(wave, op->defs[0],
                    (struct mask){wave->live, wave->manner == RUN_LITERALLY ? UINT64_MAX : ~open});
}

// Branches.

// Whether ghosts alone run the code ahead is open. Its strict ops would write every lane, and a
// change of MODE would hold for the whole wave.
static void forget_wave_wide_results(struct wave *wave) {
    if (wave->program->sets_mode)
        wave_forget(wave, scalar_place(SLOT_MODE, 1), wave->all);
    while (wave->fragile_results.count)
        wave_forget(wave, LIST_POP(&wave->fragile_results), wave->all);
}

static bool read_scc(struct wave *wave) {
    if (!wave->scalars[SLOT_SCC].known)
        wave_meet_undefined(wave, "it branches on an undefined value");
    return wave->scalars[SLOT_SCC].bits;
}

// A branch on VCC is uniform, so helpers that may be active agree with the lanes that are.
static bool any_in_vcc(struct wave *wave) {
    struct mask vcc = wave_read_mask(wave, scalar_place(SLOT_VCC, wave->size / 32));
    if (!(vcc.bits & vcc.known) && ~vcc.known & ~wave->helpers)
        wave_meet_undefined(wave, "it branches on an undefined value");
    return vcc.bits & (wave->manner == RUN_LITERALLY ? UINT64_MAX : vcc.known);
}

static bool is_taken(struct wave *wave, const struct op *op, struct lanes lanes) {
    if (op->is.variant == TEST_NOTHING)
        return true;
    if (op->use_count && op->uses[0].slot == SLOT_UNDEFINED)
        wave_meet_undefined(wave, "it branches on an undefined value");
    if (op->is.variant != TEST_SCC && !lanes.sure && lanes.maybe)
        forget_wave_wide_results(wave);
    bool is_set = op->is.variant == TEST_SCC   ? read_scc(wave)
                  : op->is.variant == TEST_VCC ? any_in_vcc(wave)
                                               : lanes.sure;
    return is_set != op_has(op, TRAIT_INVERTS_RESULT);
}

static void execute_return(struct wave *wave, const struct op *op, struct lanes lanes) {
    (void)op;
    (void)lanes;
    wave->has_ended = true;
}

static void execute_early_terminate(struct wave *wave, const struct op *op, struct lanes lanes) {
    if (!read_scc(wave))
        execute_return(wave, op, lanes);
}

// Steps.

static void execute(struct wave *wave, const struct op *op, struct lanes lanes) {
    static void (*const executors[OP_KINDS])(struct wave *wave, const struct op *op,
                                             struct lanes lanes) = {
        [OP_SHUFFLE] = execute_shuffle,     [OP_READ_FIRST_LANE] = execute_read_first_lane,
        [OP_READ_LANE] = execute_read_lane, [OP_WRITE_LANE] = execute_write_lane,
        [OP_RETURN] = execute_return,       [OP_EARLY_TERMINATE] = execute_early_terminate,
        [OP_KILL] = execute_kill,           [OP_LIVE_QUERY] = execute_live_query,
    };
    if (op->access)
        execute_access(wave, op, lanes);
    else if (op->is.kind >= OP_SCALAR_COPY && op->is.kind <= OP_SCALAR_BITS)
        execute_scalar(wave, op);
    else if (op->is.kind >= OP_VECTOR_COPY && op->is.kind <= OP_SET_INACTIVE)
        execute_vector(wave, op, lanes);
    else if (executors[op->is.kind])
        executors[op->is.kind](wave, op, lanes);
}

// Returns whether the op is a branch that is taken.
static bool step(struct wave *wave, const struct op *op) {
    struct lanes lanes = lanes_of(wave, op);
    if (op_has(op, TRAIT_READS_EXEC | TRAIT_WRITES_EXEC))
        expose_exec(wave, lanes);
    if (op_has(op, TRAIT_EFFECT))
        effects_record(wave, op, lanes);
    bool taken = op->is.kind == OP_BRANCH && is_taken(wave, op, lanes);
    execute(wave, op, lanes);
    for (uint32_t i = 0; i < op->forgotten_count; i++)
        wave_forget(wave, op->forgotten[i], lanes.maybe);
    if (op->has_fragile_result)
        LIST_PUSH(wave->program->layout.arena, &wave->fragile_results, op->defs[0]);
    if (op_has(op, TRAIT_WRITES_EXEC))
        adopt_exec(wave, op);
    if (wave->observer)
        wave->observer->after_step(wave->observer, wave, op, lanes);
    return taken;
}

// Returns the next block, or NULL at the end. A block with no way on ends the run.
static const struct op_block *run_block(struct wave *wave, const struct op_block *block) {
    const struct wave_program *program = wave->program;
    wave->steps += block->end - block->first + 1;
    for (const struct op *op = program->ops + block->first; op < program->ops + block->end; op++) {
        bool taken = step(wave, op);
        if (wave->has_ended)
            return NULL;
        if (taken)
            return &program->blocks[op->target];
    }
    return block->falls_through ? block + 1 : NULL;
}

bool wave_run(struct wave *wave, uint64_t seed, uint64_t step_limit, struct effects *effects) {
    *effects = (struct effects){0};
    wave->effects = effects;
    wave->problem = NULL;
    wave->has_ended = wave->followed_undefined = false;
    wave->steps = wave->fragile_results.count = 0;
    wave_launch(wave, seed);
    for (const struct op_block *block = wave->program->blocks; block && !wave->has_ended;) {
        block = run_block(wave, block);
        if (block && wave->steps > step_limit)
            wave_give_up(wave, "it does not end");
    }
    effects->may_idle |= wave->helpers || !wave->live;
    effects->bystanders =
        effects->may_idle && wave->program->has_strict_ops ? wave->all : wave->helpers;
    return !wave->problem;
}
