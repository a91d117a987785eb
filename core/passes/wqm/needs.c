// Decides which modes each instruction and block needs.
//
// A few instructions ask for a mode. The request spreads to whatever produces their inputs, and a
// need for WQM also spreads back along the CFG, because helper lanes cannot be regained once they
// have missed a branch.

#include "core/analysis/order.h"
#include "core/passes/wqm/producers.h"

// Exactly one member is set.
struct task {
    struct mir_instr *instr;
    struct mir_block *block;
};

struct analysis {
    struct shader *shader;
    struct producer_search search;
    LIST(struct task) tasks;
    instr_list quad_loads;
    instr_list exec_restores; // with WQM still ahead
    uint32_t met_count;
    bool takes_derivatives, outputs_need_wqm;
};

static struct instr_facts *facts(const struct analysis *analysis, const struct mir_instr *instr) {
    return &analysis->shader->instrs[instr->id];
}

static struct block_facts *block_facts(const struct analysis *analysis,
                                       const struct mir_block *block) {
    return &analysis->shader->blocks[block->number];
}

static void meet(struct analysis *analysis, struct instr_facts *known) {
    analysis->met_count += !known->met;
    known->met = true;
}

// A reader whose request is refused gets undefined values in the extra lanes.
static void ask(struct analysis *analysis, struct mir_instr *instr, mode_set modes) {
    struct instr_facts *known = facts(analysis, instr);
    meet(analysis, known);
    known->asked |= modes;
    modes &= ~known->refused & ~known->needed;
    if (!modes)
        return;
    known->needed |= modes;
    LIST_PUSH(analysis->shader->arena, &analysis->tasks, (struct task){.instr = instr});
}

static void ask_producers(struct analysis *analysis, const struct mir_operand *use,
                          mode_set modes) {
    find_producers(&analysis->search, use, modes);
    LIST_EACH (producer, &analysis->search.found)
        ask(analysis, *producer, modes);
}

static void ask_inputs(struct analysis *analysis, const struct mir_instr *instr, mode_set modes) {
    MIR_EACH_OPERAND (operand, instr)
        if (mir_is_use(operand))
            ask_producers(analysis, operand, modes);
}

static void widen_block(struct analysis *analysis, struct mir_block *block, mode_set in,
                        mode_set out) {
    struct block_facts *known = block_facts(analysis, block);
    if (!(in & ~known->in) && !(out & ~known->out))
        return;
    known->in |= in;
    known->out |= out;
    LIST_PUSH(analysis->shader->arena, &analysis->tasks, (struct task){.block = block});
}

// The instructions that start a request.

static void refuse(struct analysis *analysis, const struct mir_instr *instr, mode_set modes) {
    struct instr_facts *known = facts(analysis, instr);
    known->refused = modes;
    // A reader higher up in a loop has asked already.
    if ((known->needed & modes) && !imitates(analysis->shader, DEFECT_LOOP_MARKS_EXACT))
        known->needed &= ~modes;
}

static void seed_exact(struct analysis *analysis, const struct mir_instr *instr) {
    refuse(analysis, instr, MODE_WQM | MODES_STRICT);
    block_facts(analysis, instr->block)->own |= MODE_EXACT;
    widen_block(analysis, instr->block, MODE_EXACT, 0);
    analysis->shader->modes |= MODE_EXACT;
}

static void seed_inputs(struct analysis *analysis, const struct mir_instr *instr, enum mode mode) {
    ask_inputs(analysis, instr, mode);
    analysis->shader->modes |= mode;
}

static void seed_result(struct analysis *analysis, struct mir_instr *instr) {
    ask(analysis, instr, MODE_WQM);
    analysis->shader->modes |= MODE_WQM;
}

static bool gives_inactive_lanes_a_value(const struct mir_instr *set_inactive) {
    return !(set_inactive->operands[AMDGPU_SET_INACTIVE_VALUE].flags & MIR_UNDEF) ||
           set_inactive->operands[AMDGPU_SET_INACTIVE_MODIFIERS].imm;
}

static void seed_set_inactive(struct analysis *analysis, const struct mir_instr *instr) {
    refuse(analysis, instr, MODES_STRICT);
    const struct mir_operand *value = &instr->operands[AMDGPU_SET_INACTIVE_VALUE];
    if (mir_is_use(value) && gives_inactive_lanes_a_value(instr))
        ask_producers(analysis, value, MODE_STRICT_WWM);
}

static bool writes_a_shader_output(const struct shader *shader, const struct mir_instr *instr) {
    MIR_EACH_OPERAND (operand, instr) {
        if (!mir_is_def(operand) || mir_is_implicit(operand))
            break;
        if (mir_is_physical(operand->reg) &&
            amdgpu_bank(shader->gpu, shader->function, operand->reg) != AMDGPU_SGPR)
            return true;
    }
    return false;
}

// LLVM keeps the facts of the instructions that it has met in a hash table, which moves when it
// gets its 48th entry, its 96th, and so on.
static bool table_has_moved_since(const struct analysis *analysis, uint32_t met_count) {
    uint32_t limit = 48;
    while (limit <= met_count)
        limit *= 2;
    return analysis->met_count >= limit;
}

static void seed_dual_source_export(struct analysis *analysis, const struct mir_instr *instr) {
    uint32_t met_count = analysis->met_count;
    seed_inputs(analysis, instr, MODE_STRICT_WQM);
    seed_exact(analysis, instr);
    if (table_has_moved_since(analysis, met_count) &&
        imitates(analysis->shader, DEFECT_DUAL_SOURCE_NOT_EXACT))
        facts(analysis, instr)->refused = 0;
}

static void seed_by_flags(struct analysis *analysis, struct mir_instr *instr) {
    if (amdgpu_is(instr, AMDGPU_DERIVATIVES)) {
        if (analysis->takes_derivatives)
            seed_inputs(analysis, instr, MODE_WQM);
    } else if (amdgpu_is(instr, AMDGPU_EXACT_ONLY)) {
        if (amdgpu_is_dual_source_export(instr))
            seed_dual_source_export(analysis, instr);
        else
            seed_exact(analysis, instr);
    } else if (analysis->outputs_need_wqm && writes_a_shader_output(analysis->shader, instr)) {
        seed_result(analysis, instr);
    }
}

// Returns the list that the instruction belongs on, or NULL.
static instr_list *seed(struct analysis *analysis, struct mir_instr *instr) {
    struct shader *shader = analysis->shader;
    meet(analysis, facts(analysis, instr));
    switch (amdgpu_role(shader->gpu, instr)) {
    case AMDGPU_WQM:
        seed_result(analysis, instr);
        return &shader->copies;
    case AMDGPU_SOFT_WQM:
        return &shader->copies;
    case AMDGPU_STRICT_WWM:
        seed_inputs(analysis, instr, MODE_STRICT_WWM);
        return &shader->copies;
    case AMDGPU_STRICT_WQM:
        seed_inputs(analysis, instr, MODE_STRICT_WQM);
        return &shader->copies;
    case AMDGPU_SET_INACTIVE:
        seed_set_inactive(analysis, instr);
        return &shader->set_inactives;
    case AMDGPU_QUAD_LOAD:
        facts(analysis, instr)->needed |= MODE_STRICT_WQM;
        shader->modes |= MODE_STRICT_WQM;
        return &analysis->quad_loads;
    case AMDGPU_LIVE_QUERY:
        return &shader->queries;
    case AMDGPU_KILL_MASK:
    case AMDGPU_KILL_COMPARE:
    case AMDGPU_DEMOTE:
        return &shader->kills;
    case AMDGPU_INIT_EXEC:
    case AMDGPU_INIT_EXEC_FROM_INPUT:
    case AMDGPU_INIT_WHOLE_WAVE:
        return &shader->initialisers;
    default:
        seed_by_flags(analysis, instr);
        return NULL;
    }
}

static void find_argument_copies(const struct analysis *analysis) {
    const struct mir_block *entry = analysis->shader->function->first;
    MIR_EACH_INSTR (instr, entry) {
        if (entry->predecessors.count || !mir_is(instr, MIR_COPY) || instr->operand_count != 2 ||
            !mir_is_virtual(instr->operands[0].reg))
            return;
        facts(analysis, instr)->copies_argument = true;
    }
}

static void seed_function(struct analysis *analysis) {
    struct shader *shader = analysis->shader;
    struct block_order order = order_blocks(shader->arena, shader->function);
    for (uint32_t i = 0; i < order.count; i++) {
        MIR_EACH_INSTR (instr, order.reverse_postorder[i]) {
            instr_list *list = instr->flags & MIR_BUNDLED_PRED ? NULL : seed(analysis, instr);
            if (list)
                LIST_PUSH(shader->arena, list, instr);
        }
    }
    // These follow the rest of the shader: they use WQM if anything else does.
    if (!(shader->modes & MODE_WQM))
        return;
    LIST_EACH (instr, &shader->set_inactives)
        ask(analysis, *instr, MODE_WQM);
    LIST_EACH (instr, &shader->copies)
        if (amdgpu_role(shader->gpu, *instr) == AMDGPU_SOFT_WQM)
            ask(analysis, *instr, MODE_WQM);
}

// Spreading the requests. Tasks are taken last in, first out, as in LLVM, because the order decides
// whether a strict request passes through a store before that is tied to WQM.

static void need_after(struct analysis *analysis, struct mir_instr *instr, mode_set modes) {
    if (!instr || !(modes & ~facts(analysis, instr)->after))
        return;
    if ((modes & ~facts(analysis, instr)->after & MODE_WQM) &&
        overwrites_exec(analysis->shader->gpu, instr))
        LIST_PUSH(analysis->shader->arena, &analysis->exec_restores, instr);
    facts(analysis, instr)->after |= modes;
    LIST_PUSH(analysis->shader->arena, &analysis->tasks, (struct task){.instr = instr});
}

// Helper lanes that are needed later must take the same branches, and fill their private memory.
static bool keeps_helpers_in_step(const struct mir_instr *instr) {
    return mir_has(instr, MIR_OP_TERMINATOR) ||
           (amdgpu_is(instr, AMDGPU_VECTOR_MEMORY) && mir_has(instr, MIR_OP_STORES));
}

static void spread_from_instr(struct analysis *analysis, struct mir_instr *instr) {
    struct instr_facts *known = facts(analysis, instr);
    if ((known->after & ~known->refused & MODE_WQM) && keeps_helpers_in_step(instr))
        known->needed = MODE_WQM;
    mode_set needed = known->needed, news = needed & ~known->passed_on;
    known->passed_on |= needed;
    block_facts(analysis, instr->block)->own |= needed;
    widen_block(analysis, instr->block, needed & MODE_WQM, 0);
    need_after(analysis, instr->previous, known->after | (needed & MODE_WQM));
    if (news)
        ask_inputs(analysis, instr, news);
}

// All the edges out of a block, and all those into one, carry the same mode.
static void spread_from_block(struct analysis *analysis, const struct mir_block *block) {
    struct block_facts known = *block_facts(analysis, block);
    need_after(analysis, block->last, known.out);
    LIST_EACH (predecessor, &block->predecessors)
        widen_block(analysis, *predecessor, known.in, known.in);
    LIST_EACH (successor, &block->successors)
        widen_block(analysis, successor->block, known.out, 0);
}

static void spread(struct analysis *analysis) {
    while (analysis->tasks.count) {
        struct task task = LIST_POP(&analysis->tasks);
        if (task.instr)
            spread_from_instr(analysis, task.instr);
        else
            spread_from_block(analysis, task.block);
    }
}

// A waterfall loop ends by putting back a saved EXEC, with an instruction that is no terminator.
// Helper lanes are lost for good unless that mask was saved in WQM.
static void save_masks_in_wqm(struct analysis *analysis) {
    while (analysis->exec_restores.count) {
        const struct mir_instr *restore = LIST_POP(&analysis->exec_restores);
        find_producers(&analysis->search, &restore->operands[1], MODE_WQM);
        LIST_EACH (save, &analysis->search.found)
            if (!(facts(analysis, *save)->needed & MODE_WQM) &&
                !imitates(analysis->shader, DEFECT_WATERFALL_LOSES_HELPERS))
                ask(analysis, *save, MODE_WQM);
        spread(analysis);
    }
}

// What is left to decide once the requests have settled.

// A V_SET_INACTIVE that a strict instruction reads runs on the whole wave. Any other is a copy.
static void promote_set_inactives(struct analysis *analysis) {
    struct shader *shader = analysis->shader;
    uint32_t kept = 0;
    LIST_EACH (instr, &shader->set_inactives) {
        struct instr_facts *known = facts(analysis, *instr);
        if ((known->asked & MODES_STRICT) && gives_inactive_lanes_a_value(*instr)) {
            known->needed |= MODE_STRICT_WWM;
            block_facts(analysis, (*instr)->block)->own |= MODE_STRICT_WWM;
            shader->set_inactives.items[kept++] = *instr;
        } else {
            LIST_PUSH(shader->arena, &shader->copies, *instr);
        }
    }
    shader->set_inactives.count = kept;
}

// LLVM learns that a block has a quad load only if something after the load has a need. If the rest
// of the block needs just WQM, it then leaves the block as it is.
static void imitate_overlooked_quad_loads(struct analysis *analysis) {
    LIST_EACH (load, &analysis->quad_loads) {
        const struct block_facts *block = block_facts(analysis, (*load)->block);
        if (block->own == MODE_WQM && (*load)->block->previous &&
            imitates(analysis->shader, DEFECT_QUAD_LOAD_NOT_STRICT))
            facts(analysis, *load)->needed = 0;
    }
}

static void find_scc_live_out(struct analysis *analysis) {
    mir_reg scc = analysis->shader->gpu->scc;
    MIR_EACH_BLOCK (block, analysis->shader->function)
        LIST_EACH (live_in, &block->live_ins)
            if (live_in->reg == scc && live_into(analysis->search.liveness, scc, block))
                LIST_EACH (predecessor, &block->predecessors)
                    block_facts(analysis, *predecessor)->scc_live_out = true;
}

void find_needs(struct shader *shader, struct liveness *liveness) {
    struct analysis analysis = {
        .shader = shader,
        .search = {shader, liveness},
        .takes_derivatives =
            shader->gpu->has_derivatives && amdgpu_is_pixel_shader(shader->function),
        .outputs_need_wqm = mir_has_attribute(shader->function, "amdgpu-ps-wqm-outputs"),
    };
    find_argument_copies(&analysis);
    seed_function(&analysis);
    spread(&analysis);
    save_masks_in_wqm(&analysis);
    promote_set_inactives(&analysis);
    imitate_overlooked_quad_loads(&analysis);
    find_scc_live_out(&analysis);
}
