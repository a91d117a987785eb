#include "core/amdgpu/readers.h"

#include "core/analysis/liveness.h"
#include "core/mir/instr.h"

static bool has_parts(const struct mir_function *function, mir_reg reg) {
    MIR_EACH_REFERENCE (operand, function, reg)
        if (operand->subreg)
            return true;
    return false;
}

static bool is_unread(struct liveness *liveness, const struct mir_operand *def) {
    struct mir_target *target = def->instr->block->function->target;
    mir_lanes written = def->subreg ? mir_subreg(target, def->subreg)->lanes : MIR_ALL_LANES;
    return !(live_after(liveness, def->reg, def->instr) & written);
}

bool amdgpu_read_every_part(struct mir_function *function) {
    struct liveness *liveness = liveness_new(function->arena, function, LIVENESS_BY_LANE);
    LIST(struct mir_operand *) unread = {0};
    for (uint32_t index = 0; index < function->vregs.count; index++) {
        if (!has_parts(function, mir_virtual(index)))
            continue;
        MIR_EACH_REFERENCE (operand, function, mir_virtual(index))
            if (mir_is_def(operand) && !mir_has(operand->instr, MIR_OP_TERMINATOR) &&
                is_unread(liveness, operand))
                LIST_PUSH(function->arena, &unread, operand);
    }
    const struct mir_opcode *reader = mir_opcode_named(function->target, "S_NOP");
    LIST_EACH (each, &unread) {
        struct mir_operand *def = *each;
        def->flags &= ~MIR_DEAD;
        MIR_BUILD(def->instr->block, def->instr->next, reader, mir_imm(0),
                  mir_reg_operand(def->reg, def->subreg, MIR_IMPLICIT));
    }
    return unread.count;
}
