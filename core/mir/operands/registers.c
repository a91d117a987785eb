#include "core/mir/operands/registers.h"

bool mir_regs_overlap(struct mir_target *target, mir_reg a, mir_reg b) {
    if (a == b || !mir_is_physical(a) || !mir_is_physical(b))
        return a == b;
    const struct mir_register *left = mir_register(target, a), *right = mir_register(target, b);
    for (uint32_t i = 0, j = 0; i < left->unit_count && j < right->unit_count;) {
        if (left->units[i] == right->units[j])
            return true;
        if (left->units[i] < right->units[j])
            i++;
        else
            j++;
    }
    return false;
}

bool mir_reg_contains(struct mir_target *target, mir_reg whole, mir_reg part) {
    if (!mir_is_physical(whole) || !mir_is_physical(part))
        return false;
    const struct mir_register *outer = mir_register(target, whole);
    for (uint32_t i = 0; i < outer->part_count; i++)
        if (outer->parts[i].reg == part)
            return true;
    return false;
}

mir_reg mir_reg_part(struct mir_target *target, mir_reg reg, uint32_t subreg) {
    if (!subreg)
        return reg;
    const struct mir_register *whole = mir_register(target, reg);
    for (uint32_t i = 0; i < whole->part_count; i++)
        if (whole->parts[i].subreg == subreg)
            return whole->parts[i].reg;
    return 0;
}

bool mir_regmask_clobbers(const struct mir_target *target, const struct mir_regmask *regmask,
                          mir_reg reg) {
    if (!mir_is_physical(reg))
        return false;
    return !regmask->preserved || !mir_target_knows(target, MIR_REGISTERS, reg) ||
           !(regmask->preserved[reg / 32] >> reg % 32 & 1);
}

// Classes are numbered so that each comes before its subclasses.
static const struct mir_class *largest_in_both(struct mir_target *target, const uint32_t *a,
                                               const uint32_t *b) {
    for (uint32_t word = 0; word * 32 < target->tables.counts[MIR_CLASSES]; word++)
        if (a[word] & b[word])
            return mir_class(target, word * 32 + (uint32_t)__builtin_ctz(a[word] & b[word]));
    return NULL;
}

const struct mir_class *mir_narrow_class(struct mir_target *target, const struct mir_class *outer,
                                         uint32_t subreg, const struct mir_class *inner) {
    if (!subreg && (!inner || inner == outer))
        return outer;
    if (!outer->described || !mir_target_knows(target, MIR_SUBREGS, subreg) ||
        (inner && !inner->described))
        return NULL;
    if (!inner) {
        uint32_t id = target->tables.class_with_subreg(target->tables.context, outer->id, subreg);
        return id == NAME_ABSENT ? NULL : mir_class(target, id);
    }
    if (!subreg)
        return largest_in_both(target, outer->subclasses, inner->subclasses);
    for (uint32_t i = 0; i < inner->holder_count; i++)
        if (inner->holders[i].subreg == subreg)
            return largest_in_both(target, outer->subclasses, inner->holders[i].classes);
    return NULL;
}
