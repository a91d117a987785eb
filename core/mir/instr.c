#include "core/mir/instr.h"

#include "core/mir/references.h"

static bool is_listed(const struct mir_operand *operand) {
    return operand->kind == MIR_REGISTER && operand->instr->block;
}

static void link_operand(struct mir_operand *operand) {
    if (is_listed(operand))
        reference_link(operand->instr->block->function, operand);
}

static void unlink_operand(struct mir_operand *operand) {
    if (is_listed(operand))
        reference_unlink(operand->instr->block->function, operand);
}

// The moved operand keeps its place in its reference list.
static void move_operand(struct mir_operand *to, const struct mir_operand *from) {
    *to = *from;
    if (is_listed(from))
        reference_bypass(from->instr->block->function, from, to, to);
}

struct mir_instr *mir_instr_new(struct mir_function *function, const struct mir_opcode *opcode,
                                uint32_t capacity) {
    struct mir_instr *instr =
        arena_alloc(function->arena, sizeof *instr + capacity * sizeof *instr->operands);
    instr->opcode = opcode;
    instr->operands = (struct mir_operand *)(instr + 1);
    instr->operand_capacity = (uint16_t)capacity;
    instr->id = function->instr_limit++;
    return instr;
}

struct mir_instr *mir_instr_clone(struct mir_function *function, const struct mir_instr *instr) {
    struct mir_instr *copy = mir_instr_new(function, instr->opcode, instr->operand_count);
    copy->operand_count = instr->operand_count;
    copy->flags = instr->flags;
    copy->line = instr->line;
    copy->annotations = instr->annotations;
    for (uint32_t i = 0; i < instr->operand_count; i++) {
        copy->operands[i] = instr->operands[i];
        copy->operands[i].instr = copy;
    }
    return copy;
}

void mir_insert(struct mir_block *block, struct mir_instr *before, struct mir_instr *instr) {
    struct mir_instr **back = before ? &before->previous : &block->last;
    instr->block = block;
    instr->next = before;
    instr->previous = *back;
    *(*back ? &(*back)->next : &block->first) = instr;
    *back = instr;
    if (before && before->flags & MIR_BUNDLED_PRED)
        instr->flags |= MIR_BUNDLED;
    MIR_EACH_OPERAND (operand, instr)
        if (operand->kind == MIR_REGISTER)
            reference_link(block->function, operand);
}

void mir_set_bundled(struct mir_instr *instr, bool is_bundled) {
    if (is_bundled != ((instr->flags & MIR_BUNDLED_PRED) != 0)) {
        instr->flags ^= MIR_BUNDLED_PRED;
        instr->previous->flags ^= MIR_BUNDLED_SUCC;
    }
}

static void leave_bundle(struct mir_instr *instr) {
    uint32_t links = instr->flags & MIR_BUNDLED;
    if (links == MIR_BUNDLED_PRED && instr->previous)
        instr->previous->flags &= ~MIR_BUNDLED_SUCC;
    if (links == MIR_BUNDLED_SUCC && instr->next)
        instr->next->flags &= ~MIR_BUNDLED_PRED;
    instr->flags &= ~MIR_BUNDLED;
}

void mir_remove(struct mir_instr *instr) {
    struct mir_block *block = instr->block;
    MIR_EACH_OPERAND (operand, instr)
        unlink_operand(operand);
    leave_bundle(instr);
    *(instr->previous ? &instr->previous->next : &block->first) = instr->next;
    *(instr->next ? &instr->next->previous : &block->last) = instr->previous;
    instr->block = NULL;
}

// Gives the register at `index` what the opcode asks of that position.
static void apply_opcode(struct mir_instr *instr, uint32_t index) {
    struct mir_operand *operand = &instr->operands[index];
    if (mir_has(instr, MIR_OP_DEBUG) && !mir_is_def(operand))
        operand->flags |= MIR_DEBUG_USE;
    if (operand->flags & MIR_IMPLICIT || index >= instr->opcode->slot_count)
        return;
    const struct mir_slot *slot = &instr->opcode->slots[index];
    if (slot->early_clobber && mir_is_def(operand))
        operand->flags |= MIR_EARLY_CLOBBER;
    if (slot->tied_to < 0 || (uint32_t)slot->tied_to >= index || mir_is_def(operand))
        return;
    const struct mir_operand *def = &instr->operands[slot->tied_to];
    if (mir_is_def(def) && !def->tie)
        mir_tie(instr, (uint32_t)slot->tied_to, index);
}

// Field by field, because a wide read of fields that were only just written stalls the processor.
static inline void place_operand(struct mir_instr *instr, uint32_t index,
                                 const struct mir_operand *value) {
    instr->operands[index] = (struct mir_operand){
        value->kind,       value->target_flags, value->flags,     value->subreg,
        .reg = value->reg, .instr = instr,      .imm = value->imm};
    if (instr->operands[index].kind == MIR_REGISTER)
        apply_opcode(instr, index);
}

static inline void push_operand(struct mir_instr *instr, const struct mir_operand *value) {
    place_operand(instr, instr->operand_count++, value);
}

static void push_implicit(struct mir_instr *instr, const uint16_t *registers, uint32_t count,
                          uint32_t flags) {
    for (uint32_t i = 0; i < count; i++) {
        struct mir_operand operand = mir_reg_operand(registers[i], 0, flags | MIR_IMPLICIT);
        push_operand(instr, &operand);
    }
}

struct mir_instr *mir_instr_make(struct mir_function *function, const struct mir_opcode *opcode,
                                 const struct mir_operand *operands, uint32_t count) {
    struct mir_instr *instr = mir_instr_new(function, opcode, count);
    for (uint32_t i = 0; i < count; i++)
        push_operand(instr, &operands[i]);
    return instr;
}

struct mir_instr *mir_build(struct mir_block *block, struct mir_instr *before,
                            const struct mir_opcode *opcode, const struct mir_operand *operands,
                            uint32_t count) {
    struct mir_instr *instr = mir_instr_new(
        block->function, opcode, count + opcode->implicit_def_count + opcode->implicit_use_count);
    bool keeps_order = mir_is_inline_asm(instr);
    for (uint32_t i = 0; i < count; i++)
        if (keeps_order || !mir_is_implicit(&operands[i]))
            push_operand(instr, &operands[i]);
    bool has_implicit = instr->operand_count < count;
    push_implicit(instr, opcode->implicit_defs, opcode->implicit_def_count, MIR_DEF);
    push_implicit(instr, opcode->implicit_uses, opcode->implicit_use_count, 0);
    for (uint32_t i = 0; has_implicit && i < count; i++)
        if (mir_is_implicit(&operands[i]))
            push_operand(instr, &operands[i]);
    mir_insert(block, before, instr);
    return instr;
}

static void grow_operands(struct mir_function *function, struct mir_instr *instr) {
    uint32_t capacity = instr->operand_count * 2U + 2;
    instr->operand_capacity = capacity < MIR_OPERAND_LIMIT ? (uint16_t)capacity : MIR_OPERAND_LIMIT;
    struct mir_operand *operands =
        ARENA_ARRAY(function->arena, struct mir_operand, instr->operand_capacity);
    for (uint32_t i = 0; i < instr->operand_count; i++)
        move_operand(&operands[i], &instr->operands[i]);
    instr->operands = operands;
}

// Moves an operand to a free neighbouring place, and tells the one that it is tied to.
static void shift_operand(struct mir_instr *instr, uint32_t to, uint32_t from) {
    move_operand(&instr->operands[to], &instr->operands[from]);
    uint32_t tie = instr->operands[to].tie;
    if (tie)
        instr->operands[tie - 1].tie = (uint16_t)(to + 1);
}

void mir_add_operand(struct mir_function *function, struct mir_instr *instr,
                     struct mir_operand operand) {
    if (instr->operand_count == instr->operand_capacity)
        grow_operands(function, instr);
    uint32_t index = instr->operand_count++;
    // Inline assembly marks clobbers as implicit, in the middle of its operand groups.
    if (!mir_is_implicit(&operand) && !mir_is_inline_asm(instr))
        for (; index && mir_is_implicit(&instr->operands[index - 1]); index--)
            shift_operand(instr, index, index - 1);
    place_operand(instr, index, &operand);
    link_operand(&instr->operands[index]);
}

void mir_remove_operand(struct mir_instr *instr, uint32_t index) {
    mir_untie(instr, index);
    unlink_operand(&instr->operands[index]);
    instr->operand_count--;
    for (; index < instr->operand_count; index++)
        shift_operand(instr, index, index + 1);
}

void mir_set_operand(struct mir_operand *operand, struct mir_operand value) {
    struct mir_instr *instr = operand->instr;
    if (value.kind != MIR_REGISTER)
        mir_untie(instr, mir_operand_index(operand));
    if (mir_is_use(&value) && mir_has(instr, MIR_OP_DEBUG))
        value.flags |= MIR_DEBUG_USE;
    unlink_operand(operand);
    value.instr = instr;
    value.tie = operand->tie;
    *operand = value;
    link_operand(operand);
}

void mir_set_reg(struct mir_operand *operand, mir_reg reg) {
    if (operand->reg == reg)
        return;
    unlink_operand(operand);
    operand->reg = reg;
    operand->flags &= ~MIR_RENAMABLE;
    link_operand(operand);
}

void mir_tie(struct mir_instr *instr, uint32_t def_index, uint32_t use_index) {
    instr->operands[def_index].tie = (uint16_t)(use_index + 1);
    instr->operands[use_index].tie = (uint16_t)(def_index + 1);
}

void mir_untie(struct mir_instr *instr, uint32_t index) {
    struct mir_operand *operand = &instr->operands[index];
    if (operand->tie)
        instr->operands[operand->tie - 1].tie = 0;
    operand->tie = 0;
}
