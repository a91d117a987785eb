// Walks each block, and switches EXEC wherever the current mode does not suit the next instruction.

#include "core/passes/wqm/placement.h"

struct walk {
    struct shader *shader;
    struct places places;
    enum mode mode;
    enum mode outer; // `mode`, or the plain mode around it if it is strict
    bool is_in_wqm;  // as the last switch in the block leaves it
    mir_reg saved_outer;
    struct mir_instr *wqm_save; // what keeps the WQM mask during an Exact region, or NULL
    // The earliest places for a switch between plain modes, and for one that involves a strict
    // mode.
    uint32_t plain_from, strict_from;
};

static mode_set modes_at_end(const struct block_facts *block) {
    if (block->out & MODE_WQM)
        return MODE_WQM;
    return block->out ? MODE_EXACT : MODES_PLAIN;
}

// `usual` is the answer for an instruction that depends on EXEC and has no needs.
static mode_set modes_for(const struct shader *shader, const struct mir_instr *instr,
                          mode_set usual) {
    if (!mir_has(instr, MIR_OP_TERMINATOR) && !amdgpu_depends_on_exec(shader->gpu, instr))
        return MODES_ALL;
    struct instr_facts facts = facts_of(shader, instr);
    if (mir_has(instr, MIR_OP_BRANCH) && facts.after == MODE_EXACT)
        return MODE_EXACT;
    if (facts.needed & MODE_STRICT_WWM)
        return MODE_STRICT_WWM;
    if (facts.needed & MODE_STRICT_WQM)
        return MODE_STRICT_WQM;
    if (facts.needed)
        return MODE_WQM;
    return facts.refused & MODE_WQM ? MODE_EXACT : usual;
}

static void leave_strict(struct walk *walk, struct placement at) {
    const struct amdgpu *gpu = walk->shader->gpu;
    enum amdgpu_role role =
        walk->mode == MODE_STRICT_WWM ? AMDGPU_EXIT_STRICT_WWM : AMDGPU_EXIT_STRICT_WQM;
    MIR_BUILD(walk->places.block, at.before, gpu->role_opcodes[role], mir_def(gpu->exec),
              mir_use(walk->saved_outer));
    walk->mode = walk->outer;
}

static void enter_strict(struct walk *walk, struct placement at, enum mode mode) {
    enum amdgpu_role role =
        mode == MODE_STRICT_WWM ? AMDGPU_ENTER_STRICT_WWM : AMDGPU_ENTER_STRICT_WQM;
    walk->saved_outer = new_mask_register(walk->shader);
    MIR_BUILD(walk->places.block, at.before, walk->shader->gpu->role_opcodes[role],
              mir_def(walk->saved_outer), mir_imm(-1));
    walk->mode = mode;
}

// Before any branch, the WQM mask can be computed again from EXEC. After one, it has to be saved.
static void leave_wqm(struct walk *walk, struct placement at, bool wqm_follows) {
    const struct shader *shader = walk->shader;
    const struct amdgpu *gpu = shader->gpu;
    struct mir_block *block = walk->places.block;
    const struct mir_opcode *const *ops =
        at.among_terminators ? gpu->mask_terminators : gpu->mask_ops;
    if (wqm_follows && block->previous)
        walk->wqm_save = MIR_BUILD(block, at.before, ops[AMDGPU_MASK_AND_SAVEEXEC],
                                   mir_def(new_mask_register(shader)), mir_use(shader->live_mask));
    else
        MIR_BUILD(block, at.before, ops[AMDGPU_MASK_AND], mir_def(gpu->exec), mir_use(gpu->exec),
                  mir_use(shader->live_mask));
    walk->mode = walk->outer = MODE_EXACT;
}

static void enter_wqm(struct walk *walk, struct placement at) {
    const struct amdgpu *gpu = walk->shader->gpu;
    if (walk->wqm_save)
        MIR_BUILD(walk->places.block, at.before, walk->shader->opcodes->copy, mir_def(gpu->exec),
                  mir_use(walk->wqm_save->operands[0].reg));
    else
        MIR_BUILD(walk->places.block, at.before, gpu->mask_ops[AMDGPU_MASK_WQM], mir_def(gpu->exec),
                  mir_use(gpu->exec));
    walk->wqm_save = NULL;
    walk->mode = walk->outer = MODE_WQM;
}

static void record_mode(const struct walk *walk, uint32_t place) {
    const struct mir_instr *instr = walk->places.list.items[place].instr;
    if (instr && instr->id < walk->shader->input_instr_limit)
        walk->shader->instrs[instr->id].runs_in_wqm = walk->is_in_wqm;
}

static void switch_before(struct walk *walk, uint32_t place, mode_set modes) {
    const struct mir_instr *instr = walk->places.list.items[place].instr;
    struct request request = {
        .earliest = (walk->mode | modes) & MODES_STRICT ? walk->strict_from : walk->plain_from,
        .latest = place,
        .from = walk->mode,
        .to = modes,
        .outer = walk->outer,
        .wqm_follows = instr && (facts_of(walk->shader, instr).after & MODE_WQM),
    };
    struct placement at = place_switch(&walk->places, &request);
    if (walk->mode & MODES_STRICT)
        leave_strict(walk, at);
    if (modes & MODES_STRICT)
        enter_strict(walk, at, modes);
    else if (leaves_wqm(&request))
        leave_wqm(walk, at, request.wqm_follows);
    else if (enters_wqm(&request))
        enter_wqm(walk, at);
    walk->is_in_wqm = (at.is_overridden ? request.outer : walk->mode) == MODE_WQM;
    for (uint32_t passed = walk->places.last_switch; passed < place; passed++)
        record_mode(walk, passed);
}

// Inside the region, the lanes that count as active are those that were on before it.
static void give_active_lanes(const struct walk *walk, struct mir_instr *set_inactive) {
    struct shader *shader = walk->shader;
    struct mir_operand *mask = &set_inactive->operands[AMDGPU_SET_INACTIVE_MASK];
    lose_reader(shader, mask);
    mir_set_reg(mask, walk->saved_outer);
    mir_vreg(shader->function, walk->saved_outer)->reg_class = shader->gpu->mask_source_class;
}

// Two strict instructions look at the lanes that were on before their region: V_SET_INACTIVE, and
// one in strict WQM after a branch, where some quads may have only helpers.
static bool must_pass_through_wqm(const struct walk *walk, const struct mir_instr *instr,
                                  mode_set modes) {
    const struct shader *shader = walk->shader;
    if (walk->outer != MODE_EXACT || !(modes & MODES_STRICT) ||
        !(facts_of(shader, instr).needed & MODE_WQM))
        return false;
    if (amdgpu_role(shader->gpu, instr) == AMDGPU_SET_INACTIVE)
        return !imitates(shader, DEFECT_SET_INACTIVE_FROM_EXACT);
    return modes == MODE_STRICT_WQM && instr->block->previous &&
           !imitates(shader, DEFECT_STRICT_WQM_FROM_EXACT);
}

static void visit(struct walk *walk, uint32_t place, mode_set usual) {
    const struct shader *shader = walk->shader;
    struct mir_instr *instr = walk->places.list.items[place].instr;
    mode_set modes = instr ? modes_for(shader, instr, usual)
                           : modes_at_end(&shader->blocks[walk->places.block->number]);
    if (modes == MODES_ALL) {
        if (!(walk->mode & MODES_STRICT) || !overwrites_exec(shader->gpu, instr) ||
            imitates(shader, DEFECT_STRICT_SPANS_EXEC_WRITE))
            return;
        modes = MODES_PLAIN;
    }
    if (must_pass_through_wqm(walk, instr, modes)) {
        switch_before(walk, place, MODE_WQM);
        walk->strict_from = place;
    }
    if (!(modes & walk->mode))
        switch_before(walk, place, modes);
    record_mode(walk, place);
    if (instr && walk->mode == MODE_STRICT_WWM &&
        amdgpu_role(shader->gpu, instr) == AMDGPU_SET_INACTIVE)
        give_active_lanes(walk, instr);
    walk->strict_from = place + 1;
    if (modes != MODES_PLAIN)
        walk->plain_from = place + 1;
}

static bool starts_by_copying_exec(const struct shader *shader, const struct mir_block *block) {
    const struct mir_instr *first = first_non_phi(block);
    return first && mir_is(first, MIR_COPY) && first->operands[1].reg == shader->gpu->exec;
}

// A shader that uses WQM enters it at once, if its first instruction reads EXEC and does not mind.
static mode_set modes_on_entry(const struct walk *walk, uint32_t start) {
    const struct shader *shader = walk->shader;
    const struct mir_instr *first = walk->places.list.items[start].instr;
    if (!(shader->modes & MODE_WQM))
        return MODES_PLAIN;
    bool is_set_up =
        start >= walk->places.after_prologue || !amdgpu_depends_on_exec(shader->gpu, first);
    return is_set_up || imitates(shader, DEFECT_SWITCH_BEFORE_INIT) ? MODE_WQM : MODES_PLAIN;
}

static void walk_block(struct walk *walk, struct mir_block *block) {
    const struct shader *shader = walk->shader;
    bool is_entry = !block->previous;
    bool starts_in_wqm = !is_entry && (shader->blocks[block->number].in & MODE_WQM);
    uint32_t start = is_entry && starts_by_copying_exec(shader, block);
    list_places(&walk->places, block);
    walk->mode = walk->outer = starts_in_wqm ? MODE_WQM : MODE_EXACT;
    walk->is_in_wqm = starts_in_wqm;
    walk->plain_from = walk->strict_from = start;
    walk->wqm_save = NULL;

    visit(walk, start, is_entry ? modes_on_entry(walk, start) : MODES_PLAIN);
    for (uint32_t place = start + 1; place <= walk->places.end; place++)
        visit(walk, place, MODES_PLAIN);
    if (walk->wqm_save && !imitates(shader, DEFECT_SAVED_MASK_UNUSED))
        walk->wqm_save->operands[0].flags |= MIR_DEAD;
}

void insert_switches(struct shader *shader) {
    struct walk walk = {.shader = shader, .places.shader = shader};
    MIR_EACH_BLOCK (block, shader->function)
        walk_block(&walk, block);
}
