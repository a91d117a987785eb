// The start of a shader: the EXEC initialisers, and the copy that saves the live mask.

#include "core/mir/operands/query.h"
#include "core/passes/wqm/shader.h"

// Each of the three puts its code at the top of the block, and returns the last instruction of it.

static struct mir_instr *lower_init_exec(struct shader *shader, const struct mir_instr *init) {
    const struct amdgpu *gpu = shader->gpu;
    struct lowering at = {shader, init, init->block->first};
    return EMIT(&at, gpu->mask_ops[AMDGPU_MASK_MOV], mir_def(gpu->exec), init->operands[0]);
}

static bool can_be_any_mask(const struct shader *shader, const struct mir_operand *result) {
    const struct mir_class *any = shader->gpu->mask_class;
    MIR_EACH_REFERENCE (operand, shader->function, result->reg)
        if (mir_constrain_class(shader->function->target, operand->instr, result->reg, any,
                                false) != any)
            return false;
    return !result->subreg;
}

static struct mir_instr *lower_init_whole_wave(struct shader *shader,
                                               const struct mir_instr *init) {
    const struct mir_operand *result = &init->operands[0];
    struct mir_operand def = mir_reg_operand(result->reg, result->subreg, result->flags);
    if (can_be_any_mask(shader, result) || imitates(shader, DEFECT_WHOLE_WAVE_CLASS)) {
        def = mir_reg_operand(new_mask_register(shader), 0, result->flags & ~MIR_UNDEF);
        mir_replace_reg(shader->function, result->reg, def.reg);
    }
    struct lowering at = {shader, init, init->block->first};
    return EMIT(&at, shader->gpu->mask_ops[AMDGPU_MASK_OR_SAVEEXEC], def, mir_imm(-1));
}

static bool reads_virtual_register(const struct mir_instr *instr) {
    MIR_EACH_OPERAND (operand, instr)
        if (mir_is_virtual(operand->reg) && mir_reads_reg(operand))
            return true;
    return false;
}

// Makes the input available as early as it can be, and returns the instruction that then follows.
static struct mir_instr *hoist_input(struct shader *shader, struct mir_instr *init) {
    struct mir_block *block = init->block;
    const struct mir_operand *input = &init->operands[0];
    struct mir_instr *def =
        mir_is_virtual(input->reg) ? mir_unique_def(shader->function, input->reg) : NULL;
    if (!def || input->subreg || (def->block == block && reads_virtual_register(def))) {
        reaches(shader, DEFECT_INIT_INPUT_NOT_ARGUMENT);
        return init;
    }
    if (def->block != block)
        return block->first;
    if (def != block->first) {
        mir_remove(def);
        mir_insert(block, block->first, def);
    }
    return def->next;
}

// The input holds a count of lanes, in seven bits. S_BFM cannot make a mask of all of them.
static struct mir_instr *lower_init_from_input(struct shader *shader, struct mir_instr *init) {
    enum { SEVEN_BITS_WIDE = 7 << 16 };
    const struct amdgpu *gpu = shader->gpu;
    const struct wqm_opcodes *opcodes = shader->opcodes;
    mir_reg count = mir_vreg_new(shader->function, opcodes->lane_count_class);
    int64_t field = (init->operands[1].imm & (2 * gpu->wave_size - 1)) | SEVEN_BITS_WIDE;
    struct lowering at = {shader, init, hoist_input(shader, init)};
    EMIT(&at, opcodes->extract_bits, mir_def(count), init->operands[0], mir_imm(field));
    EMIT(&at, gpu->mask_ops[AMDGPU_MASK_BFM], mir_def(gpu->exec), mir_use(count), mir_imm(0));
    EMIT(&at, opcodes->compare_equal, mir_use(count), mir_imm(gpu->wave_size));
    return EMIT(&at, gpu->mask_ops[AMDGPU_MASK_CMOV], mir_def(gpu->exec), mir_imm(-1));
}

static struct mir_instr *lower_initialiser(struct shader *shader, struct mir_instr *init) {
    switch (amdgpu_role(shader->gpu, init)) {
    case AMDGPU_INIT_EXEC:
        return lower_init_exec(shader, init);
    case AMDGPU_INIT_WHOLE_WAVE:
        return lower_init_whole_wave(shader, init);
    default:
        return lower_init_from_input(shader, init);
    }
}

static bool needs_live_mask(const struct shader *shader) {
    return shader->kills.count || (shader->modes & MODE_WQM) ||
           (shader->queries.count && (shader->modes & MODES_STRICT));
}

// Whether something between the EXEC set-up and `place` depends on the live mask, or on WQM.
static bool is_too_late_for_live_mask(const struct shader *shader, const struct mir_instr *place) {
    for (const struct mir_instr *instr = shader->exec_ready->next; instr != place;
         instr = instr->next) {
        enum amdgpu_role role = amdgpu_role(shader->gpu, instr);
        if (role == AMDGPU_LIVE_QUERY || role == AMDGPU_DEMOTE)
            return true;
        if ((facts_of(shader, instr).needed & MODE_WQM) &&
            amdgpu_depends_on_exec(shader->gpu, instr))
            return true;
    }
    return false;
}

static void save_live_mask(struct shader *shader, struct mir_instr *before) {
    struct mir_block *entry = shader->function->first;
    if (shader->exec_ready && is_too_late_for_live_mask(shader, before) &&
        !imitates(shader, DEFECT_SWITCH_BEFORE_INIT))
        before = shader->exec_ready->next;
    shader->live_mask = new_mask_register(shader);
    shader->live_mask_copy = MIR_BUILD(entry, before, shader->opcodes->copy,
                                       mir_def(shader->live_mask), mir_use(shader->gpu->exec));
    if (!shader->initialisers.count || shader->modes == MODE_WQM)
        return;
    // LLVM finds needs by address, and the copy gets that of the initialiser it has just freed.
    const struct mir_instr *freed = shader->initialisers.items[shader->initialisers.count - 1];
    if (facts_of(shader, freed).needed && imitates(shader, DEFECT_LIVE_MASK_INHERITS_NEEDS))
        shader->live_mask_copy->id = freed->id;
}

void build_prologue(struct shader *shader) {
    struct mir_block *entry = shader->function->first;
    struct mir_instr *copy_place = first_non_phi(entry);
    LIST_EACH (init, &shader->initialisers) {
        struct mir_instr *last = lower_initialiser(shader, *init);
        if ((*init)->block == entry) {
            copy_place = (*init)->next;
            if (!shader->exec_ready)
                shader->exec_ready = last;
        }
        mir_remove(*init);
    }

    shader->live_mask = shader->gpu->exec;
    if (needs_live_mask(shader))
        save_live_mask(shader, copy_place);
}

void enter_wqm_for_good(struct shader *shader) {
    const struct amdgpu *gpu = shader->gpu;
    struct mir_instr *before = shader->live_mask_copy->next;
    // LLVM inserts before a query that it has freed. The next query's copy reuses that memory.
    if (shader->queries.count && before == shader->queries.items[0] &&
        imitates(shader, DEFECT_QUERY_FIRST) && shader->queries.count > 1)
        before = shader->queries.items[1];
    MIR_BUILD(before ? before->block : shader->function->first, before,
              gpu->mask_ops[AMDGPU_MASK_WQM], mir_def(gpu->exec), mir_use(gpu->exec));
    LIST_EACH (kill, &shader->kills)
        shader->instrs[(*kill)->id].runs_in_wqm = true;
}
