#include "core/passes/wqm/wqm.h"

#include "core/passes/live_flags.h"
#include "core/passes/wqm/shader.h"
#include "core/support/bits.h"

static void refresh_dead_flags(struct shader *shader) {
    struct mir_function *function = shader->function;
    struct liveness *liveness = NULL;
    if (shader->live_mask_copy)
        mark_dead_defs(function, &liveness, shader->live_mask);
    uint64_t *refreshed = bits_new(shader->arena, function->vregs.count);
    LIST_EACH (reg, &shader->lost_a_reader) {
        if (bits_has(refreshed, mir_virtual_index(*reg)))
            continue;
        bits_add(refreshed, mir_virtual_index(*reg));
        mark_dead_defs(function, &liveness, *reg);
        if (liveness && has_separate_groups(shader->arena, liveness, *reg))
            reaches(shader, DEFECT_SET_INACTIVE_SPLITS_VALUE);
    }
}

static void clear_tracked_kill_flags(struct shader *shader) {
    MIR_EACH_BLOCK (block, shader->function)
        MIR_EACH_INSTR (instr, block)
            MIR_EACH_OPERAND (operand, instr)
                if ((operand->flags & MIR_KILLED) && is_tracked(shader, operand->reg) &&
                    !amdgpu_is_reserved(shader->gpu, shader->function, operand->reg))
                    operand->flags &= ~MIR_KILLED;
}

static bool run_wqm(struct mir_function *function, struct pass_run *run) {
    if (!function->first)
        return false;
    struct arena *arena = function->arena;
    struct shader shader = {
        .function = function,
        .arena = arena,
        .gpu = amdgpu_of(function->target),
        .opcodes = wqm_opcodes_of(function->target),
        .run = run,
        .input_instr_limit = function->instr_limit,
        .instrs = ARENA_ARRAY(arena, struct instr_facts, function->instr_limit),
        .blocks = ARENA_ARRAY(arena, struct block_facts, function->block_limit),
    };
    LIST_EACH (argument, &function->first->live_ins)
        track_register(&shader, argument->reg);

    bool had_virtual_registers = function->vregs.count;

    find_needs(&shader, settle_live_flags(function));
    build_prologue(&shader);
    lower_live_queries(&shader);
    lower_copies(&shader);
    if (shader.modes == MODE_WQM)
        enter_wqm_for_good(&shader);
    else if (shader.modes & ~MODE_EXACT)
        insert_switches(&shader);
    lower_kills(&shader);
    refresh_dead_flags(&shader);
    clear_tracked_kill_flags(&shader);
    if (function->vregs.count && !had_virtual_registers)
        reaches(&shader, DEFECT_NO_VREGS_PROPERTY);

    return function->instr_limit != shader.input_instr_limit || shader.copies.count ||
           shader.set_inactives.count;
}

const struct mir_pass wqm_pass = {run_wqm, wqm_defects, WQM_DEFECT_COUNT};
