// Building and editing instructions. These keep the reference lists and ties right.
//
// Adding or removing an operand moves the others, so pointers to them go stale.
#pragma once

#include "core/mir/function.h"

#include <string.h>

// Operand values, for mir_add_operand and MIR_BUILD. `flags` is a set of mir_operand_flag.

static inline struct mir_operand mir_reg_operand(mir_reg reg, uint32_t subreg, uint32_t flags) {
    struct mir_operand operand = {
        .kind = MIR_REGISTER, .flags = (uint16_t)flags, .subreg = (uint16_t)subreg, .reg = reg};
    return operand;
}

static inline struct mir_operand mir_use(mir_reg reg) {
    return mir_reg_operand(reg, 0, 0);
}

static inline struct mir_operand mir_def(mir_reg reg) {
    return mir_reg_operand(reg, 0, MIR_DEF);
}

static inline struct mir_operand mir_imm(int64_t value) {
    struct mir_operand operand = {.kind = MIR_IMMEDIATE, .imm = value};
    return operand;
}

static inline struct mir_operand mir_block_operand(struct mir_block *block) {
    struct mir_operand operand = {.kind = MIR_BLOCK, .block = block};
    return operand;
}

// Metadata, or an opaque operand such as "%stack.0".
static inline struct mir_operand mir_text_operand(const char *text) {
    struct mir_operand operand = {.kind = (uint8_t)(*text == '!' ? MIR_METADATA : MIR_OPAQUE),
                                  .text = text};
    return operand;
}

static inline bool mir_is_immediate(const struct mir_operand *operand) {
    return operand->kind == MIR_IMMEDIATE || operand->kind == MIR_SUBREG_INDEX;
}

static inline bool mir_is_def(const struct mir_operand *operand) {
    return operand->flags & MIR_DEF;
}

static inline bool mir_is_use(const struct mir_operand *operand) {
    return operand->kind == MIR_REGISTER && !mir_is_def(operand);
}

static inline bool mir_is_implicit(const struct mir_operand *operand) {
    return operand->flags & MIR_IMPLICIT;
}

static inline uint32_t mir_operand_index(const struct mir_operand *operand) {
    return (uint32_t)(operand - operand->instr->operands);
}

static inline bool mir_is_explicit_def(const struct mir_operand *operand) {
    return mir_is_def(operand) && !mir_is_implicit(operand);
}

// What the opcode asks of the operand's position, or NULL past its declared operands.
static inline const struct mir_slot *mir_slot_of(const struct mir_operand *operand) {
    const struct mir_opcode *opcode = operand->instr->opcode;
    uint32_t index = mir_operand_index(operand);
    return index < opcode->slot_count ? &opcode->slots[index] : NULL;
}

// Whether the operand needs the register's value. Defining a part of it keeps the other parts.
static inline bool mir_reads_reg(const struct mir_operand *operand) {
    return operand->kind == MIR_REGISTER && !(operand->flags & (MIR_UNDEF | MIR_INTERNAL)) &&
           (!mir_is_def(operand) || operand->subreg);
}

static inline bool mir_is(const struct mir_instr *instr, enum mir_generic generic) {
    return instr->opcode->generic == generic;
}

static inline bool mir_is_phi(const struct mir_instr *instr) {
    return mir_is(instr, MIR_PHI) ||
           (instr->opcode->flags & MIR_OP_PRE_ISEL && !strcmp(instr->opcode->name, "G_PHI"));
}

static inline bool mir_is_inline_asm(const struct mir_instr *instr) {
    return mir_is(instr, MIR_INLINEASM) || mir_is(instr, MIR_INLINEASM_BR);
}

// Whether the opcode has any of these mir_opcode_flag bits.
static inline bool mir_has(const struct mir_instr *instr, uint32_t opcode_flags) {
    return instr->opcode->flags & opcode_flags;
}

// An instruction in no block, with no operands, and room for `capacity` of them.
struct mir_instr *mir_instr_new(struct mir_function *function, const struct mir_opcode *opcode,
                                uint32_t capacity);
// An instruction in no block, with exactly these operands in this order, and the ties and
// early-clobber flags that its opcode asks for.
struct mir_instr *mir_instr_make(struct mir_function *function, const struct mir_opcode *opcode,
                                 const struct mir_operand *operands, uint32_t count);
// A copy in no block, with the same ties, flags and annotations.
struct mir_instr *mir_instr_clone(struct mir_function *function, const struct mir_instr *instr);

// Puts `instr` before `before`, or at the end of the block when that is NULL. Between two
// instructions of a bundle, it joins the bundle.
void mir_insert(struct mir_block *block, struct mir_instr *before, struct mir_instr *instr);
// Takes `instr` out of its block and its bundle, and off the reference lists. It may be inserted
// again.
void mir_remove(struct mir_instr *instr);

// Puts an instruction in one bundle with the one before it, or parts them.
void mir_set_bundled(struct mir_instr *instr, bool is_bundled);

// Inserts a new instruction. It gets these operands, the ties and early-clobber flags that its
// opcode asks for, and the opcode's implicit operands, which come before any implicit one given.
struct mir_instr *mir_build(struct mir_block *block, struct mir_instr *before,
                            const struct mir_opcode *opcode, const struct mir_operand *operands,
                            uint32_t count);

#define MIR_BUILD(block, before, opcode, ...)                                   \
    mir_build(block, before, opcode, (const struct mir_operand[]){__VA_ARGS__}, \
              COUNT_OF(((const struct mir_operand[]){__VA_ARGS__})))

// Adds an implicit register last, and any other operand before the implicit registers.
void mir_add_operand(struct mir_function *function, struct mir_instr *instr,
                     struct mir_operand operand);
void mir_remove_operand(struct mir_instr *instr, uint32_t index);
// Overwrites an operand in place, with a value of any kind. A tie stays if both are registers.
void mir_set_operand(struct mir_operand *operand, struct mir_operand value);
void mir_set_reg(struct mir_operand *operand, mir_reg reg);

void mir_tie(struct mir_instr *instr, uint32_t def_index, uint32_t use_index);
void mir_untie(struct mir_instr *instr, uint32_t index);
