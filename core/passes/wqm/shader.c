#include "core/passes/wqm/shader.h"

#include "core/mir/operands/registers.h"

static const void *find_opcodes(struct mir_target *target) {
    struct wqm_opcodes *opcodes = ARENA_NEW(&target->arena, struct wqm_opcodes);
    const struct mir_opcode *copy = mir_generic_opcode(target, MIR_COPY);
    *opcodes = (struct wqm_opcodes){
        .copy = copy,
        .branch = mir_opcode_named(target, "S_BRANCH"),
        .extract_bits = mir_opcode_named(target, "S_BFE_U32"),
        .compare_equal = mir_opcode_named(target, "S_CMP_EQ_U32"),
        .scalar_move = {copy, mir_opcode_named(target, "S_MOV_B32"),
                        mir_opcode_named(target, "S_MOV_B64")},
        .vector_move = {mir_opcode_named(target, "V_MOV_B16_t16_e64"),
                        mir_opcode_named(target, "V_MOV_B32_e32"),
                        mir_opcode_named(target, "V_MOV_B64_PSEUDO")},
        .scc_copy_class = mir_class_named(target, "sreg_32_xm0"),
        .lane_count_class = mir_class_named(target, "sgpr_32"),
    };
    for (size_t i = 0; i < AMDGPU_CONDITIONS; i++) {
        opcodes->compare_short[i] = mir_opcode_named(
            target, arena_printf(&target->arena, "V_CMP_%s_F32_e32", amdgpu_condition_names[i]));
        opcodes->compare_long[i] = mir_opcode_named(
            target, arena_printf(&target->arena, "V_CMP_%s_F32_e64", amdgpu_condition_names[i]));
    }
    return opcodes;
}

const struct wqm_opcodes *wqm_opcodes_of(struct mir_target *target) {
    return mir_target_derive(target, find_opcodes);
}

void track_register(struct shader *shader, mir_reg reg) {
    LIST_EACH (tracked, &shader->tracked)
        if (*tracked == reg)
            return;
    LIST_PUSH(shader->arena, &shader->tracked, reg);
}

bool is_tracked(const struct shader *shader, mir_reg reg) {
    LIST_EACH (tracked, &shader->tracked)
        if (mir_regs_overlap(shader->function->target, reg, *tracked))
            return true;
    return false;
}

struct mir_instr *locate_like(struct mir_instr *instr, const struct mir_instr *origin) {
    if (origin->annotations && origin->annotations->debug_location) {
        struct mir_annotations *annotations =
            ARENA_NEW(instr->block->function->arena, struct mir_annotations);
        annotations->debug_location = origin->annotations->debug_location;
        instr->annotations = annotations;
    }
    return instr;
}

void lose_reader(struct shader *shader, const struct mir_operand *use) {
    if (mir_is_virtual(use->reg) && mir_reads_reg(use))
        LIST_PUSH(shader->arena, &shader->lost_a_reader, use->reg);
}

struct mir_instr *save_scc(const struct shader *shader, struct mir_block *block,
                           struct mir_instr *before) {
    mir_reg scc = shader->gpu->scc;
    mir_reg saved = mir_vreg_new(shader->function, shader->opcodes->scc_copy_class);
    MIR_BUILD(block, before, shader->opcodes->copy, mir_def(saved), mir_use(scc));
    return MIR_BUILD(block, before, shader->opcodes->copy, mir_def(scc), mir_use(saved));
}

// A debug instruction has no slot index. LLVM takes the next instruction's, without a check.
void look_up_slot(const struct shader *shader, const struct mir_instr *instr) {
    if (instr && mir_has(instr, MIR_OP_DEBUG) &&
        (!instr->next || mir_has(instr->next, MIR_OP_DEBUG)))
        reaches(shader, DEFECT_DEBUG_HAS_NO_INDEX);
}
