#include "core/mir/operands/query.h"

#include "core/mir/operands/inline_asm.h"
#include "core/mir/operands/registers.h"

bool mir_bundle_has(const struct mir_instr *instr, uint32_t opcode_flags) {
    if (instr->flags & MIR_BUNDLED_PRED)
        return mir_has(instr, opcode_flags);
    while (!mir_has(instr, opcode_flags) && instr->flags & MIR_BUNDLED_SUCC)
        instr = instr->next;
    return mir_has(instr, opcode_flags);
}

// With no description, only the operands themselves can tell.
static bool is_open_ended(const struct mir_instr *instr) {
    return mir_has(instr, MIR_OP_VARIADIC) || !mir_has(instr, MIR_OP_DESCRIBED);
}

uint32_t mir_explicit_operand_count(const struct mir_instr *instr) {
    uint32_t count = instr->opcode->slot_count;
    if (is_open_ended(instr))
        while (count < instr->operand_count && !mir_is_implicit(&instr->operands[count]))
            count++;
    return count;
}

uint32_t mir_explicit_def_count(const struct mir_instr *instr) {
    uint32_t count = instr->opcode->def_count;
    if (is_open_ended(instr))
        while (count < instr->operand_count && mir_is_explicit_def(&instr->operands[count]))
            count++;
    return count;
}

static bool matches(struct mir_target *target, const struct mir_operand *operand, mir_reg reg,
                    enum mir_match match, uint32_t flags) {
    if ((operand->flags & flags) != flags)
        return false;
    if (match == MIR_MATCH_OVERLAP)
        return mir_regs_overlap(target, operand->reg, reg);
    return operand->reg == reg ||
           (match == MIR_MATCH_COVER && mir_reg_contains(target, operand->reg, reg));
}

struct mir_operand *mir_find_use(struct mir_target *target, const struct mir_instr *instr,
                                 mir_reg reg, enum mir_match match, uint32_t flags) {
    MIR_EACH_OPERAND (operand, instr)
        if (operand->reg && !mir_is_def(operand) && matches(target, operand, reg, match, flags))
            return operand;
    return NULL;
}

struct mir_operand *mir_find_def(struct mir_target *target, const struct mir_instr *instr,
                                 mir_reg reg, enum mir_match match, uint32_t flags) {
    MIR_EACH_OPERAND (operand, instr) {
        if (mir_is_def(operand) && matches(target, operand, reg, match, flags))
            return operand;
        if (operand->kind == MIR_REGMASK && match == MIR_MATCH_OVERLAP &&
            mir_regmask_clobbers(target, operand->regmask, reg))
            return operand;
    }
    return NULL;
}

bool mir_has_implicit_use(const struct mir_instr *instr, mir_reg reg) {
    for (uint32_t i = mir_explicit_operand_count(instr); i < instr->operand_count; i++)
        if (mir_is_use(&instr->operands[i]) && instr->operands[i].reg == reg)
            return true;
    return false;
}

uint32_t mir_vreg_access(const struct mir_instr *instr, mir_reg reg) {
    uint32_t access = 0;
    bool starts_afresh = false;
    MIR_EACH_OPERAND (operand, instr) {
        if (operand->reg != reg)
            continue;
        if (mir_is_def(operand)) {
            access |= MIR_WRITES;
            starts_afresh |= !operand->subreg || operand->flags & MIR_UNDEF;
        } else if (!(operand->flags & MIR_UNDEF)) {
            access |= MIR_READS;
        }
    }
    return access & MIR_WRITES && !starts_afresh ? MIR_READS | MIR_WRITES : access;
}

static bool defs_are_dead_from(const struct mir_instr *instr, uint32_t first) {
    for (uint32_t i = first; i < instr->operand_count; i++)
        if ((instr->operands[i].flags & (MIR_DEF | MIR_DEAD)) == MIR_DEF)
            return false;
    return true;
}

bool mir_all_defs_dead(const struct mir_instr *instr) {
    return defs_are_dead_from(instr, 0);
}

bool mir_all_implicit_defs_dead(const struct mir_instr *instr) {
    return defs_are_dead_from(instr, mir_explicit_operand_count(instr));
}

bool mir_has_complex_ties(const struct mir_instr *instr) {
    MIR_EACH_OPERAND (operand, instr) {
        const struct mir_slot *slot = mir_slot_of(operand);
        if (mir_is_use(operand) && operand->tie - 1 != (slot ? slot->tied_to : -1))
            return true;
    }
    // A statepoint's ties depend on its arguments, so they always need saying.
    return !strcmp(instr->opcode->name, "STATEPOINT");
}

bool mir_is_renamable(const struct mir_operand *operand) {
    return operand->flags & MIR_RENAMABLE &&
           !mir_has(operand->instr, mir_is_def(operand) ? MIR_OP_PICKY_DEFS : MIR_OP_PICKY_USES);
}

const struct mir_class *mir_operand_class(struct mir_target *target,
                                          const struct mir_operand *operand) {
    if (mir_is_inline_asm(operand->instr))
        return mir_asm_operand_class(target, operand);
    const struct mir_slot *slot = mir_slot_of(operand);
    return slot ? slot->reg_class : NULL;
}

const struct mir_class *mir_constrain_class(struct mir_target *target,
                                            const struct mir_instr *instr, mir_reg reg,
                                            const struct mir_class *reg_class, bool whole_bundle) {
    while (whole_bundle && instr->flags & MIR_BUNDLED_PRED)
        instr = instr->previous;
    for (;; instr = instr->next) {
        MIR_EACH_OPERAND (operand, instr)
            if (reg_class && operand->reg == reg)
                reg_class = mir_narrow_class(target, reg_class, operand->subreg,
                                             mir_operand_class(target, operand));
        if (!whole_bundle || !(instr->flags & MIR_BUNDLED_SUCC))
            return reg_class;
    }
}
