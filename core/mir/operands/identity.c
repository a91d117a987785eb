#include "core/mir/operands/identity.h"

#include "core/mir/operands/annotations.h"
#include "core/mir/operands/query.h"
#include "core/support/rng.h"

#include <xxhash.h>

// The bytes that tell one mask, metadata node or opaque operand from another.
static struct span contents_of(const struct mir_target *target, const struct mir_operand *operand) {
    if (operand->kind != MIR_REGMASK)
        return span_of(operand->text);
    if (!operand->regmask->preserved)
        return span_of(operand->regmask->name);
    size_t words = (target->tables.counts[MIR_REGISTERS] + 31) / 32;
    return (struct span){(const char *)operand->regmask->preserved, words * sizeof(uint32_t)};
}

bool mir_operands_identical(const struct mir_target *target, const struct mir_operand *a,
                            const struct mir_operand *b) {
    if (a->target_flags != b->target_flags)
        return false;
    if (mir_is_immediate(a))
        return mir_is_immediate(b) && a->imm == b->imm;
    if (a->kind != b->kind)
        return false;
    if (a->kind == MIR_REGISTER)
        return a->reg == b->reg && a->subreg == b->subreg && mir_is_def(a) == mir_is_def(b);
    if (a->kind == MIR_BLOCK)
        return a->block == b->block;
    return spans_equal(contents_of(target, a), contents_of(target, b));
}

static bool is_ignored(const struct mir_operand *operand, enum mir_identity mode) {
    return mir_is_def(operand) && (mode == MIR_IGNORE_DEFS ||
                                   (mode == MIR_IGNORE_VREG_DEFS && mir_is_virtual(operand->reg)));
}

static bool have_identical_operands(const struct mir_target *target, const struct mir_instr *a,
                                    const struct mir_instr *b, enum mir_identity mode) {
    uint32_t counted_flags = mode == MIR_CHECK_KILL_DEAD ? MIR_KILLED | MIR_DEAD : 0;
    for (uint32_t i = 0; i < a->operand_count; i++) {
        const struct mir_operand *left = &a->operands[i], *right = &b->operands[i];
        if (is_ignored(left, mode) && is_ignored(right, mode))
            continue;
        if (!mir_operands_identical(target, left, right) ||
            (left->flags ^ right->flags) & counted_flags)
            return false;
    }
    return true;
}

static bool have_same_note(const struct mir_instr *a, const struct mir_instr *b,
                           enum mir_note note) {
    return spans_equal(mir_note(a, note), mir_note(b, note));
}

static bool have_identical_annotations(const struct mir_instr *a, const struct mir_instr *b) {
    const char *left = mir_debug_location(a), *right = mir_debug_location(b);
    if (mir_has(a, MIR_OP_DEBUG) && left && right && strcmp(left, right) != 0)
        return false;
    if (mir_bundle_has(a, MIR_OP_CALL) && !have_same_note(a, b, MIR_CFI_TYPE))
        return false;
    return have_same_note(a, b, MIR_PRE_SYMBOL) && have_same_note(a, b, MIR_POST_SYMBOL) &&
           have_same_note(a, b, MIR_DEACTIVATION_SYMBOL);
}

bool mir_identical(const struct mir_target *target, const struct mir_instr *a,
                   const struct mir_instr *b, enum mir_identity mode) {
    for (bool has_contents = mir_is(a, MIR_BUNDLE);; a = a->next, b = b->next) {
        if (a->opcode != b->opcode || a->operand_count != b->operand_count ||
            !have_identical_operands(target, a, b, mode) || !have_identical_annotations(a, b))
            return false;
        if (!has_contents || !((a->flags | b->flags) & MIR_BUNDLED_SUCC))
            return true;
        if (!(a->flags & b->flags & MIR_BUNDLED_SUCC))
            return false;
    }
}

static uint64_t hash_operand(const struct mir_target *target, const struct mir_operand *operand) {
    if (operand->kind == MIR_REGISTER)
        return rng_mix((uint64_t)operand->reg << 32 | operand->subreg << 1 | mir_is_def(operand));
    if (mir_is_immediate(operand))
        return (uint64_t)operand->imm;
    if (operand->kind == MIR_BLOCK)
        return ~rng_mix(operand->block->number);
    struct span contents = contents_of(target, operand);
    return XXH3_64bits(contents.chars, contents.length);
}

uint64_t mir_hash_instr(const struct mir_target *target, const struct mir_instr *instr) {
    uint64_t hash = rng_mix(instr->opcode->id);
    MIR_EACH_OPERAND (operand, instr)
        if (!is_ignored(operand, MIR_IGNORE_VREG_DEFS))
            hash = rng_mix(hash + hash_operand(target, operand)) + operand->target_flags;
    return hash;
}
