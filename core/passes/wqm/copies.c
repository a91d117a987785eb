// Lowers the pseudo-instructions that are plain copies once their needs are known.

#include "core/passes/wqm/shader.h"

// Leaves each query's copy in its place on the list.
void lower_live_queries(struct shader *shader) {
    LIST_EACH (query, &shader->queries) {
        const struct mir_operand *result = &(*query)->operands[0];
        struct mir_operand def = mir_reg_operand(result->reg, result->subreg, result->flags);
        if (def.subreg && imitates(shader, DEFECT_QUERY_LOSES_SUBREG))
            def = mir_reg_operand(def.reg, 0, def.flags & ~MIR_UNDEF);
        if ((def.flags & MIR_DEAD) && imitates(shader, DEFECT_QUERY_LOSES_DEAD))
            def.flags &= ~MIR_DEAD;
        struct lowering at = {shader, *query, *query};
        struct mir_instr *copy = EMIT(&at, shader->opcodes->copy, def, mir_use(shader->live_mask));
        mir_remove(*query);
        *query = copy;
    }
}

static enum amdgpu_bank result_bank(const struct shader *shader, const struct mir_instr *instr) {
    return amdgpu_bank(shader->gpu, shader->function, instr->operands[0].reg);
}

// The move that writes the instruction's result, or COPY where there is none.
static const struct mir_opcode *move_for(const struct shader *shader,
                                         const struct mir_instr *instr) {
    const struct wqm_opcodes *opcodes = shader->opcodes;
    enum amdgpu_bank bank = result_bank(shader, instr);
    uint32_t bits = amdgpu_operand_bits(shader->function, &instr->operands[0]);
    if (bank == AMDGPU_AGPR || bits > 64)
        return opcodes->copy;
    if (bank == AMDGPU_SGPR)
        return opcodes->scalar_move[bits / 32];
    // The 16-bit move takes two more operands than a copy has.
    if (bits == 16 && !imitates(shader, DEFECT_STRICT_16_BIT))
        return opcodes->copy;
    return opcodes->vector_move[bits / 32];
}

// A vector result stays a move that reads EXEC, so that nothing coalesces it into the strict
// region.
static void lower_strict_copy(struct shader *shader, struct mir_instr *instr) {
    if (result_bank(shader, instr) == AMDGPU_VGPR) {
        instr->opcode = move_for(shader, instr);
        return;
    }
    instr->operands[0].flags &= ~MIR_EARLY_CLOBBER;
    for (uint32_t i = instr->operand_count; i-- > 2;)
        if (instr->operands[i].reg == shader->gpu->exec_pair && mir_is_use(&instr->operands[i]))
            mir_remove_operand(instr, i);
    instr->opcode = shader->opcodes->copy;
}

static void keep_only_active_value(struct shader *shader, struct mir_instr *instr) {
    const struct mir_operand *mask = &instr->operands[AMDGPU_SET_INACTIVE_MASK];
    if (mir_is_virtual(mask->reg) && mir_reads_reg(mask))
        reaches(shader, DEFECT_SET_INACTIVE_STALE_MASK);
    lose_reader(shader, &instr->operands[AMDGPU_SET_INACTIVE_VALUE]);
    for (uint32_t i = AMDGPU_SET_INACTIVE_MASK; i > 0; i--)
        if (i != AMDGPU_SET_INACTIVE_ACTIVE)
            mir_remove_operand(instr, i);
}

void lower_copies(struct shader *shader) {
    LIST_EACH (entry, &shader->copies) {
        struct mir_instr *instr = *entry;
        enum amdgpu_role role = amdgpu_role(shader->gpu, instr);
        if (role == AMDGPU_STRICT_WWM || role == AMDGPU_STRICT_WQM) {
            lower_strict_copy(shader, instr);
            continue;
        }
        if (role == AMDGPU_SET_INACTIVE)
            keep_only_active_value(shader, instr);
        bool from_register = instr->operands[1].kind == MIR_REGISTER;
        instr->opcode = from_register ? shader->opcodes->copy : move_for(shader, instr);
    }
}
