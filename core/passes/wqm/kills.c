// Lowers kills and demotes. Each takes lanes out of the live mask, ends the wave if none is left,
// and narrows EXEC with an instruction that then ends its block.

#include "core/passes/wqm/shader.h"
#include "core/passes/wqm/split.h"

// Computes a new mask, and returns a use of it.
static struct mir_operand combine(const struct lowering *lowering, enum amdgpu_mask_op op,
                                  struct mir_operand left, struct mir_operand right) {
    mir_reg result = new_mask_register(lowering->shader);
    EMIT(lowering, lowering->shader->gpu->mask_ops[op], mir_def(result), left, right);
    return mir_use(result);
}

// The subtraction leaves SCC clear if no lane is live.
static void remove_from_live_mask(const struct lowering *lowering, struct mir_operand lanes) {
    const struct shader *shader = lowering->shader;
    EMIT(lowering, shader->gpu->mask_ops[AMDGPU_MASK_ANDN2], mir_def(shader->live_mask),
         mir_use(shader->live_mask), lanes);
    locate_like(mir_build(lowering->pseudo->block, lowering->before,
                          shader->gpu->role_opcodes[AMDGPU_EARLY_TERMINATE], NULL, 0),
                lowering->pseudo);
}

static struct mir_instr *narrow_exec(const struct lowering *lowering, enum amdgpu_mask_op op,
                                     struct mir_operand lanes) {
    const struct amdgpu *gpu = lowering->shader->gpu;
    return EMIT(lowering, gpu->mask_terminators[op], mir_def(gpu->exec), mir_use(gpu->exec), lanes);
}

static struct mir_instr *set_exec(const struct lowering *lowering, struct mir_operand lanes) {
    const struct amdgpu *gpu = lowering->shader->gpu;
    return EMIT(lowering, gpu->mask_terminators[AMDGPU_MASK_MOV], mir_def(gpu->exec), lanes);
}

// Kills on a comparison.

// The outcomes of comparing the constant with the value, in that order, for which a lane dies. A
// compare gives 0 in inactive lanes, so it has to find the lanes that die, not those that live.
static uint32_t fatal_outcomes(const struct lowering *lowering) {
    enum { ORDERED = AMDGPU_IF_EQUAL | AMDGPU_IF_GREATER | AMDGPU_IF_LESS };
    uint32_t kept =
        lowering->pseudo->operands[AMDGPU_KILL_CONDITION].imm & (ORDERED | AMDGPU_IF_UNORDERED);
    if ((kept == ORDERED || kept == AMDGPU_IF_UNORDERED) &&
        imitates(lowering->shader, DEFECT_KILL_ORDERED_INVERTED))
        return kept;
    uint32_t fatal = ~kept;
    return (fatal & (AMDGPU_IF_EQUAL | AMDGPU_IF_UNORDERED)) |
           (fatal & AMDGPU_IF_GREATER ? AMDGPU_IF_LESS : 0) |
           (fatal & AMDGPU_IF_LESS ? AMDGPU_IF_GREATER : 0);
}

static void compare_into_vcc(const struct lowering *lowering) {
    const struct shader *shader = lowering->shader;
    struct mir_operand value = lowering->pseudo->operands[AMDGPU_KILL_SOURCE];
    struct mir_operand constant = lowering->pseudo->operands[AMDGPU_KILL_OPERAND];
    uint32_t outcomes = fatal_outcomes(lowering);
    if (amdgpu_bank(shader->gpu, shader->function, value.reg) == AMDGPU_VGPR)
        EMIT(lowering, shader->opcodes->compare_short[outcomes], constant, value);
    else
        EMIT(lowering, shader->opcodes->compare_long[outcomes], mir_def(shader->gpu->vcc),
             mir_imm(0), constant, mir_imm(0), value, mir_imm(0));
    if (is_tracked(shader, shader->gpu->vcc))
        reaches(shader, DEFECT_KILL_STALE_VCC);
}

static bool is_scc_live_after(const struct shader *shader, const struct mir_instr *kill) {
    mir_reg scc = shader->gpu->scc;
    for (const struct mir_instr *instr = kill; instr; instr = instr->next) {
        bool written = false;
        MIR_EACH_OPERAND (operand, instr) {
            if (operand->reg == scc && mir_reads_reg(operand))
                return true;
            written |= operand->reg == scc && mir_is_def(operand);
        }
        if (written)
            return false;
    }
    return shader->blocks[kill->block->number].scc_live_out;
}

// Unlike the other kills, this one does not declare that it writes SCC.
static struct mir_instr *lower_compare_kill(struct shader *shader, struct mir_instr *kill) {
    struct lowering lowering = {shader, kill, kill};
    struct mir_operand dying = mir_use(shader->gpu->vcc);
    compare_into_vcc(&lowering);
    if (kill->next)
        reaches(shader, DEFECT_IDLE_KILL_SECOND_BRANCH);
    if (!is_scc_live_after(shader, kill) || imitates(shader, DEFECT_KILL_CLOBBERS_SCC)) {
        remove_from_live_mask(&lowering, dying);
        return narrow_exec(&lowering, AMDGPU_MASK_ANDN2, dying);
    }
    struct lowering guarded = {shader, kill, save_scc(shader, kill->block, kill)};
    remove_from_live_mask(&guarded, dying);
    return set_exec(&lowering,
                    combine(&guarded, AMDGPU_MASK_ANDN2, mir_use(shader->gpu->exec), dying));
}

// Kills and demotes on a lane mask.

// Whether the mask is 0 in every inactive lane: it comes from a compare just above, under the same
// EXEC.
static bool is_clear_in_inactive_lanes(const struct shader *shader, const struct mir_instr *kill) {
    mir_reg mask = kill->operands[AMDGPU_KILL_SOURCE].reg;
    for (const struct mir_instr *instr = kill->previous; instr; instr = instr->previous) {
        MIR_EACH_OPERAND (operand, instr) {
            if (mir_is_def(operand) && amdgpu_is_exec(shader->gpu, operand->reg))
                return false;
            if (mir_is_def(operand) && operand->reg == mask)
                return amdgpu_is(instr, AMDGPU_VALU) && mir_has(instr, MIR_OP_COMPARE);
        }
    }
    return false;
}

static struct mir_operand find_dying_lanes(const struct lowering *lowering, bool set_bits_die) {
    const struct shader *shader = lowering->shader;
    struct mir_operand mask = lowering->pseudo->operands[AMDGPU_KILL_SOURCE];
    struct mir_operand exec = mir_use(shader->gpu->exec);
    if (!set_bits_die && imitates(shader, DEFECT_KILL_MASK_XOR))
        return combine(lowering, AMDGPU_MASK_XOR, mask, exec);
    if (!set_bits_die)
        return combine(lowering, AMDGPU_MASK_ANDN2, exec, mask);
    bool outside_branches = !lowering->pseudo->block->previous;
    if (outside_branches || is_clear_in_inactive_lanes(shader, lowering->pseudo) ||
        imitates(shader, DEFECT_KILL_INACTIVE_LANES))
        return mask;
    return combine(lowering, AMDGPU_MASK_AND, exec, mask);
}

// A demoted lane stays on as a helper, unless its whole quad is gone.
static struct mir_instr *drop_dead_quads(const struct lowering *lowering) {
    const struct shader *shader = lowering->shader;
    mir_reg quads = new_mask_register(shader);
    EMIT(lowering, shader->gpu->mask_ops[AMDGPU_MASK_WQM], mir_def(quads),
         mir_use(shader->live_mask));
    return narrow_exec(lowering, AMDGPU_MASK_AND, mir_use(quads));
}

static void lower_idle_kill(const struct lowering *lowering) {
    const struct mir_block *block = lowering->pseudo->block;
    if (lowering->pseudo->next)
        reaches(lowering->shader, DEFECT_IDLE_KILL_SECOND_BRANCH);
    else if (block->successors.count)
        EMIT(lowering, lowering->shader->opcodes->branch,
             mir_block_operand(block->successors.items[0].block));
    else
        reaches(lowering->shader, DEFECT_IDLE_KILL_NO_SUCCESSOR);
}

static struct mir_instr *lower_mask_kill(struct shader *shader, struct mir_instr *kill) {
    struct lowering lowering = {shader, kill, kill};
    struct mir_operand mask = kill->operands[AMDGPU_KILL_SOURCE];
    int64_t fatal_value = kill->operands[AMDGPU_KILL_OPERAND].imm;
    bool kills_all = mask.kind == MIR_IMMEDIATE && mask.imm == fatal_value;
    if (mask.kind == MIR_IMMEDIATE && !kills_all &&
        (mask.imm == 0 || mask.imm == -1 || imitates(shader, DEFECT_KILL_CONSTANT_MASK))) {
        lower_idle_kill(&lowering);
        return NULL;
    }

    remove_from_live_mask(&lowering, kills_all ? mir_use(shader->gpu->exec)
                                               : find_dying_lanes(&lowering, fatal_value));
    bool in_wqm = facts_of(shader, kill).runs_in_wqm;
    if (in_wqm && amdgpu_role(shader->gpu, kill) == AMDGPU_DEMOTE)
        return drop_dead_quads(&lowering);
    if (kills_all)
        return set_exec(&lowering, mir_imm(0));
    if (in_wqm)
        return narrow_exec(&lowering, fatal_value ? AMDGPU_MASK_ANDN2 : AMDGPU_MASK_AND, mask);
    return narrow_exec(&lowering, AMDGPU_MASK_AND, mir_use(shader->live_mask));
}

void lower_kills(struct shader *shader) {
    instr_list block_ends = {0};
    LIST_EACH (kill, &shader->kills) {
        bool compares = amdgpu_role(shader->gpu, *kill) == AMDGPU_KILL_COMPARE;
        struct mir_instr *last = (compares ? lower_compare_kill : lower_mask_kill)(shader, *kill);
        mir_remove(*kill);
        if (last)
            LIST_PUSH(shader->arena, &block_ends, last);
    }
    // From the bottom up, each instruction moves once.
    while (block_ends.count) {
        struct mir_instr *last = LIST_POP(&block_ends);
        look_up_slot(shader, last->next);
        split_after(shader->gpu, last);
    }
}
