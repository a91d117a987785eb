#include "core/passes/gen_pred/kills.h"

// Each mark holds the register that it was last true of, so that none needs clearing.
struct block_marks {
    mir_reg traced, live_in, live_out;
    uint32_t last_use; // of `traced`
};

static void number_instrs(struct kill_search *search) {
    struct mir_function *function = search->function;
    search->blocks = ARENA_ARRAY(function->arena, struct block_marks, function->block_limit);
    search->positions = ARENA_ARRAY(function->arena, uint32_t, function->instr_limit);
    uint32_t position = 0;
    MIR_EACH_BLOCK (block, function)
        MIR_EACH_INSTR (instr, block)
            search->positions[instr->id] = ++position;
}

static void note_use(struct kill_search *search, const struct mir_operand *use) {
    struct mir_block *block = mir_is(use->instr, MIR_PHI) ? use[1].block : use->instr->block;
    struct block_marks *marks = &search->blocks[block->number];
    LIST_PUSH(search->function->arena, &search->frontier, block);
    if (mir_is(use->instr, MIR_PHI)) {
        marks->live_out = use->reg;
        return;
    }
    uint32_t position = search->positions[use->instr->id];
    if (marks->traced != use->reg || marks->last_use < position)
        marks->last_use = position;
    marks->traced = use->reg;
}

static void trace_live_range(struct kill_search *search, mir_reg reg) {
    struct mir_function *function = search->function;
    MIR_EACH_REFERENCE (use, function, reg)
        if (mir_reads_reg(use) && !mir_has(use->instr, MIR_OP_DEBUG))
            note_use(search, use);

    const struct mir_instr *def = mir_unique_def(function, reg);
    while (search->frontier.count) {
        struct mir_block *block = LIST_POP(&search->frontier);
        if ((def && def->block == block) || search->blocks[block->number].live_in == reg)
            continue;
        search->blocks[block->number].live_in = reg;
        LIST_EACH (predecessor, &block->predecessors) {
            search->blocks[(*predecessor)->number].live_out = reg;
            LIST_PUSH(function->arena, &search->frontier, *predecessor);
        }
    }
}

bool is_false_kill(struct kill_search *search, const struct mir_operand *use) {
    if (!(use->flags & MIR_KILLED) || !mir_reads_reg(use) || mir_is(use->instr, MIR_PHI))
        return false;
    if (!search->blocks)
        number_instrs(search);
    const struct block_marks *marks = &search->blocks[use->instr->block->number];
    if (marks->traced != use->reg)
        trace_live_range(search, use->reg);
    return marks->live_out == use->reg || marks->last_use > search->positions[use->instr->id];
}
