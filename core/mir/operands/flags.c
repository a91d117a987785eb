#include "core/mir/operands/flags.h"

#include "core/mir/operands/inline_asm.h"
#include "core/mir/operands/registers.h"

// Whether the operand says, with MIR_KILLED or MIR_DEAD, that a value ends here.
static bool ends_value(const struct mir_operand *operand, uint32_t flag) {
    return operand->flags & flag && (flag == MIR_DEAD || !(operand->flags & MIR_UNDEF));
}

static bool is_ended_super(struct mir_target *target, const struct mir_operand *operand,
                           mir_reg reg, uint32_t flag) {
    return ends_value(operand, flag) && mir_reg_contains(target, operand->reg, reg);
}

// An operand in a group of inline assembly is counted by that group, so it has to stay.
static bool is_removable(const struct mir_operand *operand) {
    struct mir_asm_group group;
    return mir_is_implicit(operand) &&
           !(mir_is_inline_asm(operand->instr) && mir_asm_find_group(operand, &group));
}

// The flag on `reg` speaks for its parts. Returns whether `reg` now has an operand.
static bool finish_marking(struct mir_function *function, struct mir_instr *instr, mir_reg reg,
                           uint32_t flag, bool is_marked, bool add_if_absent) {
    for (uint32_t i = instr->operand_count; i--;) {
        struct mir_operand *operand = &instr->operands[i];
        if (!ends_value(operand, flag) || !mir_reg_contains(function->target, reg, operand->reg))
            continue;
        if (is_removable(operand))
            mir_remove_operand(instr, i);
        else
            operand->flags &= ~flag;
    }
    if (is_marked || !add_if_absent)
        return is_marked;
    uint32_t flags = MIR_IMPLICIT | flag | (flag == MIR_DEAD ? MIR_DEF : 0);
    mir_add_operand(function, instr, mir_reg_operand(reg, 0, flags));
    return true;
}

bool mir_mark_killed(struct mir_function *function, struct mir_instr *instr, mir_reg reg,
                     bool add_if_absent) {
    bool is_marked = false;
    MIR_EACH_OPERAND (operand, instr) {
        if (is_ended_super(function->target, operand, reg, MIR_KILLED))
            return true;
        if (is_marked || operand->reg != reg ||
            operand->flags & (MIR_DEF | MIR_UNDEF | MIR_DEBUG_USE))
            continue;
        if (operand->flags & MIR_KILLED || (operand->tie && mir_is_physical(reg)))
            return true;
        operand->flags |= MIR_KILLED;
        is_marked = true;
    }
    return finish_marking(function, instr, reg, MIR_KILLED, is_marked, add_if_absent);
}

bool mir_mark_dead(struct mir_function *function, struct mir_instr *instr, mir_reg reg,
                   bool add_if_absent) {
    bool is_marked = false;
    MIR_EACH_OPERAND (operand, instr) {
        if (is_ended_super(function->target, operand, reg, MIR_DEAD))
            return true;
        if (operand->reg == reg && mir_is_def(operand)) {
            operand->flags |= MIR_DEAD;
            is_marked = true;
        }
    }
    return finish_marking(function, instr, reg, MIR_DEAD, is_marked, add_if_absent);
}

void mir_clear_all_kills(struct mir_instr *instr) {
    MIR_EACH_OPERAND (operand, instr)
        operand->flags &= ~MIR_KILLED;
}

void mir_clear_kills(struct mir_target *target, struct mir_instr *instr, mir_reg reg) {
    MIR_EACH_OPERAND (operand, instr)
        if (operand->flags & MIR_KILLED && mir_regs_overlap(target, operand->reg, reg))
            operand->flags &= ~MIR_KILLED;
}

void mir_clear_deads(struct mir_instr *instr, mir_reg reg) {
    MIR_EACH_OPERAND (operand, instr)
        if (operand->reg == reg)
            operand->flags &= ~MIR_DEAD;
}

void mir_set_read_undef(struct mir_instr *instr, mir_reg reg, bool is_undef) {
    MIR_EACH_OPERAND (operand, instr)
        if (operand->reg == reg && operand->subreg && mir_is_def(operand))
            operand->flags = is_undef ? operand->flags | MIR_UNDEF : operand->flags & ~MIR_UNDEF;
}

void mir_ensure_def(struct mir_function *function, struct mir_instr *instr, mir_reg reg) {
    MIR_EACH_OPERAND (operand, instr)
        if (mir_is_def(operand) && !operand->subreg &&
            (operand->reg == reg || mir_reg_contains(function->target, operand->reg, reg)))
            return;
    mir_add_operand(function, instr, mir_reg_operand(reg, 0, MIR_DEF | MIR_IMPLICIT));
}

static bool overlaps_any(struct mir_target *target, mir_reg reg, const mir_reg *others,
                         uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (mir_regs_overlap(target, reg, others[i]))
            return true;
    return false;
}

void mir_mark_dead_except(struct mir_function *function, struct mir_instr *instr,
                          const mir_reg *used, uint32_t count) {
    bool has_mask = false;
    MIR_EACH_OPERAND (operand, instr) {
        has_mask |= operand->kind == MIR_REGMASK;
        if (mir_is_def(operand) && mir_is_physical(operand->reg) &&
            !overlaps_any(function->target, operand->reg, used, count))
            operand->flags |= MIR_DEAD;
    }
    for (uint32_t i = 0; has_mask && i < count; i++)
        mir_ensure_def(function, instr, used[i]);
}

void mir_copy_implicit_operands(struct mir_function *function, struct mir_instr *instr,
                                const struct mir_instr *from) {
    for (uint32_t i = from->opcode->slot_count; i < from->operand_count; i++)
        if (mir_is_implicit(&from->operands[i]) || from->operands[i].kind == MIR_REGMASK)
            mir_add_operand(function, instr, from->operands[i]);
}
