#include "oracles/compare.h"

#include "core/mir/instr.h"
#include "core/support/strings.h"

struct correspondence correspondence_new(struct arena *arena, const struct mir_function *first,
                                         const struct mir_function *second) {
    struct correspondence pairing = {{first, second}};
    for (int side = 0; side < 2; side++) {
        const struct mir_function *function = pairing.functions[side];
        pairing.partners[side] = ARENA_ARRAY(arena, uint32_t, function->vregs.count);
        pairing.positions[side] = ARENA_ARRAY(arena, uint32_t, function->block_limit);
        uint32_t position = 0;
        MIR_EACH_BLOCK (block, function)
            pairing.positions[side][block->number] = ++position;
    }
    return pairing;
}

static bool same_block(const struct correspondence *pairing, const struct mir_block *first,
                       const struct mir_block *second) {
    return pairing->positions[0][first->number] == pairing->positions[1][second->number];
}

static const char *target_flags_of(const struct mir_function *function,
                                   const struct mir_operand *operand) {
    return operand->target_flags ? function->target_flags.items[operand->target_flags - 1] : NULL;
}

static bool same_register(const struct correspondence *pairing, const struct mir_operand *first,
                          const struct mir_operand *second) {
    // LLVM sets `debug-use` by itself on every use in a debug instruction.
    uint16_t ignored = pairing->ignored_flags | MIR_DEBUG_USE;
    if ((first->flags ^ second->flags) & ~ignored || first->subreg != second->subreg ||
        first->tie != second->tie)
        return false;
    if (!mir_is_virtual(first->reg) || !mir_is_virtual(second->reg))
        return first->reg == second->reg;
    const struct mir_vreg *a = mir_vreg(pairing->functions[0], first->reg);
    const struct mir_vreg *b = mir_vreg(pairing->functions[1], second->reg);
    return a->reg_class == b->reg_class && same_text(a->type, b->type);
}

static enum mir_operand_kind kind_to_llvm(const struct mir_operand *operand) {
    return operand->kind == MIR_SUBREG_INDEX ? MIR_IMMEDIATE : operand->kind;
}

static bool same_operand(const struct correspondence *pairing, const struct mir_operand *first,
                         const struct mir_operand *second) {
    if (kind_to_llvm(first) != kind_to_llvm(second))
        return false;
    if ((first->target_flags || second->target_flags) &&
        !same_text(target_flags_of(pairing->functions[0], first),
                   target_flags_of(pairing->functions[1], second)))
        return false;
    switch (kind_to_llvm(first)) {
    case MIR_REGISTER:
        return same_register(pairing, first, second);
    case MIR_IMMEDIATE:
        return first->imm == second->imm;
    case MIR_BLOCK:
        return same_block(pairing, first->block, second->block);
    case MIR_REGMASK:
        return first->regmask == second->regmask;
    default:
        return same_text(first->text, second->text);
    }
}

static bool same_annotations(const struct mir_annotations *first,
                             const struct mir_annotations *second) {
    static const struct mir_annotations none = {0};
    if (first == second)
        return true;
    first = first ? first : &none;
    second = second ? second : &none;
    if (!same_text(first->attributes, second->attributes) ||
        !same_text(first->debug_location, second->debug_location) ||
        first->memory_count != second->memory_count)
        return false;
    for (uint32_t i = 0; i < first->memory_count; i++)
        if (!same_text(first->memory[i], second->memory[i]))
            return false;
    return true;
}

bool same_shape(const struct correspondence *pairing, const struct mir_instr *first,
                const struct mir_instr *second) {
    if (first->opcode != second->opcode || first->operand_count != second->operand_count ||
        first->flags != second->flags || !same_annotations(first->annotations, second->annotations))
        return false;
    for (uint32_t i = 0; i < first->operand_count; i++)
        if (!same_operand(pairing, &first->operands[i], &second->operands[i]))
            return false;
    return true;
}

bool pair_registers(struct correspondence *pairing, const struct mir_instr *first,
                    const struct mir_instr *second) {
    for (uint32_t i = 0; i < first->operand_count; i++) {
        if (!mir_is_virtual(first->operands[i].reg))
            continue;
        uint32_t a = mir_virtual_index(first->operands[i].reg);
        uint32_t b = mir_virtual_index(second->operands[i].reg);
        if (pairing->partners[0][a] == b + 1)
            continue;
        if (pairing->partners[0][a] || pairing->partners[1][b])
            return false;
        pairing->partners[0][a] = b + 1;
        pairing->partners[1][b] = a + 1;
    }
    return true;
}

static bool has_live_ins_of(const struct mir_block *block, const struct mir_block *other) {
    LIST_EACH (wanted, &other->live_ins) {
        mir_lanes lanes = 0;
        LIST_EACH (live_in, &block->live_ins)
            lanes |= live_in->reg == wanted->reg ? live_in->lanes : 0;
        if (wanted->lanes & ~lanes)
            return false;
    }
    return true;
}

bool same_block_header(const struct correspondence *pairing, const struct mir_block *first,
                       const struct mir_block *second) {
    if (first->successors.count != second->successors.count)
        return false;
    for (uint32_t i = 0; i < first->successors.count; i++) {
        struct mir_edge a = first->successors.items[i], b = second->successors.items[i];
        bool both_known =
            a.probability != MIR_UNKNOWN_PROBABILITY && b.probability != MIR_UNKNOWN_PROBABILITY;
        if (!same_block(pairing, a.block, b.block) ||
            (both_known && a.probability != b.probability))
            return false;
    }
    return has_live_ins_of(first, second) && has_live_ins_of(second, first);
}

struct difference mir_compare(struct arena *arena, const struct mir_function *first,
                              const struct mir_function *second, uint16_t ignored_flags) {
    struct correspondence pairing = correspondence_new(arena, first, second);
    pairing.ignored_flags = ignored_flags;
    const struct mir_block *left = first->first, *right = second->first;
    for (; left && right; left = left->next, right = right->next) {
        const struct mir_instr *a = left->first, *b = right->first;
        for (; a || b; a = a->next, b = b->next)
            if (!a || !b || !same_shape(&pairing, a, b) || !pair_registers(&pairing, a, b))
                return (struct difference){true, a, b};
        if (!same_block_header(&pairing, left, right))
            break;
    }
    return (struct difference){left || right};
}
