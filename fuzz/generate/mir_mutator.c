#include "fuzz/generate/mir_mutator.h"

#include "core/mir/instr.h"

enum { TRIES = 64, LOOK_BACK = 24 };

struct mutation {
    struct mir_function *function;
    struct rng *rng;
    LIST(struct mir_instr *) plain;
};

static bool is_plain(const struct mir_instr *instr) {
    const uint32_t special = MIR_OP_VARIADIC | MIR_OP_META | MIR_OP_TERMINATOR | MIR_OP_CALL |
                             MIR_OP_LOADS | MIR_OP_STORES | MIR_OP_SIDE_EFFECTS |
                             MIR_OP_CONVERGENT | MIR_OP_PRE_ISEL;
    if (!mir_has(instr, MIR_OP_DESCRIBED) || mir_has(instr, special) ||
        !mir_is(instr, MIR_NOT_GENERIC) || instr->flags & (MIR_BUNDLED_PRED | MIR_BUNDLED_SUCC))
        return false;
    MIR_EACH_OPERAND (operand, instr)
        if (mir_is_def(operand) && !mir_is_virtual(operand->reg))
            return false;
    return true;
}

static struct mir_instr *pick_plain(const struct mutation *mutation) {
    return mutation->plain.items[rng_below(mutation->rng, mutation->plain.count)];
}

static struct mir_operand *pick_operand(const struct mutation *mutation, struct mir_instr *instr) {
    return instr->operand_count ? &instr->operands[rng_below(mutation->rng, instr->operand_count)]
                                : NULL;
}

static void forget_last_uses(const struct mir_function *function, mir_reg reg) {
    MIR_EACH_REFERENCE (operand, function, reg)
        operand->flags &= ~(MIR_KILLED | MIR_DEAD);
}

// Whether an earlier operand shows that its register holds a value that `use` could read.
static bool can_supply(const struct mir_function *function, const struct mir_operand *earlier,
                       const struct mir_operand *use) {
    return mir_is_virtual(earlier->reg) && earlier->reg != use->reg &&
           mir_vreg(function, earlier->reg)->reg_class == mir_vreg(function, use->reg)->reg_class &&
           (mir_is_def(earlier) ? !earlier->subreg || earlier->subreg == use->subreg
                                : mir_reads_reg(earlier) && earlier->subreg == use->subreg);
}

static bool change_source(struct mutation *mutation, struct mir_instr *instr) {
    struct mir_operand *use = pick_operand(mutation, instr);
    if (!use || !mir_is_virtual(use->reg) || !mir_is_use(use) || !mir_reads_reg(use) || use->tie)
        return false;
    struct mir_instr *earlier = instr->previous;
    for (uint32_t n = rng_below(mutation->rng, LOOK_BACK); n && earlier && earlier->previous; n--)
        earlier = earlier->previous;
    if (!earlier || mir_has(earlier, MIR_OP_META))
        return false;
    // A PHI's sources are available only in its predecessors.
    MIR_EACH_OPERAND (operand, earlier)
        if ((mir_is_def(operand) || !mir_is(earlier, MIR_PHI)) &&
            can_supply(mutation->function, operand, use)) {
            mir_set_reg(use, operand->reg);
            forget_last_uses(mutation->function, use->reg);
            return true;
        }
    return false;
}

static bool have_same_form(const struct mir_opcode *a, const struct mir_opcode *b) {
    if (a->slot_count != b->slot_count || a->def_count != b->def_count ||
        a->implicit_use_count != b->implicit_use_count)
        return false;
    for (uint32_t i = 0; i < a->implicit_use_count; i++)
        if (a->implicit_uses[i] != b->implicit_uses[i])
            return false;
    // A slot with no class is an immediate, whose range belongs to its opcode.
    for (const struct mir_slot *x = a->slots, *y = b->slots; x < a->slots + a->slot_count; x++, y++)
        if (!x->reg_class || x->reg_class != y->reg_class || x->type != y->type ||
            x->tied_to != y->tied_to || x->early_clobber != y->early_clobber)
            return false;
    return true;
}

static bool change_opcode(struct mutation *mutation, struct mir_instr *instr) {
    const struct mir_opcode *other = pick_plain(mutation)->opcode;
    if (other == instr->opcode || !have_same_form(other, instr->opcode))
        return false;
    instr->opcode = other;
    return true;
}

static bool change_immediate(struct mutation *mutation, struct mir_instr *instr) {
    struct mir_operand *operand = pick_operand(mutation, instr);
    const struct mir_instr *other = pick_plain(mutation);
    if (!operand || operand->kind != MIR_IMMEDIATE || other->opcode != instr->opcode ||
        other->operand_count != instr->operand_count)
        return false;
    const struct mir_operand *donor = &other->operands[mir_operand_index(operand)];
    if (donor->kind != MIR_IMMEDIATE || donor->imm == operand->imm)
        return false;
    operand->imm = donor->imm;
    return true;
}

static bool swap_with_next(struct mutation *mutation, struct mir_instr *instr) {
    (void)mutation;
    struct mir_instr *next = instr->next;
    if (!next || !is_plain(next))
        return false;
    MIR_EACH_OPERAND (a, instr)
        MIR_EACH_OPERAND (b, next)
            if (b->flags & MIR_KILLED
                    ? mir_is_physical(b->reg) || a->reg == b->reg
                    : a->reg && a->reg == b->reg && (a->flags | b->flags) & MIR_DEF)
                return false;
    mir_remove(next);
    mir_insert(instr->block, instr, next);
    return true;
}

static bool (*const edits[])(struct mutation *mutation, struct mir_instr *instr) = {
    change_source, change_source, change_source,    change_source,
    change_opcode, change_opcode, change_immediate, swap_with_next,
};

bool mir_mutate(struct mir_function *function, struct rng *rng) {
    struct mutation mutation = {function, rng};
    MIR_EACH_BLOCK (block, function)
        MIR_EACH_INSTR (instr, block)
            if (is_plain(instr))
                LIST_PUSH(function->arena, &mutation.plain, instr);
    if (!mutation.plain.count)
        return false;
    uint32_t wanted = 1 + rng_below(rng, 1 + mutation.plain.count / 4), made = 0;
    for (uint32_t tries = wanted * TRIES; tries && made < wanted; tries--)
        made += RNG_PICK(rng, edits)(&mutation, pick_plain(&mutation));
    return made != 0;
}
