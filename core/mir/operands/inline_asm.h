// The operands of inline assembly: its text, a word of options, then groups. A group is an
// immediate that describes it, and the operands of one constraint.
#pragma once

#include "core/mir/instr.h"

enum { MIR_ASM_FIRST_GROUP = 2, MIR_ASM_MEMORY_CONSTRAINTS = 28 };

enum mir_asm_kind {
    MIR_ASM_USE = 1,
    MIR_ASM_DEF,
    MIR_ASM_EARLY_DEF,
    MIR_ASM_CLOBBER,
    MIR_ASM_IMMEDIATE,
    MIR_ASM_MEMORY,
    MIR_ASM_FUNCTION,
};

struct mir_asm_group {
    enum mir_asm_kind kind;
    uint32_t size; // how many operands follow the immediate
    bool is_tied;
    // The group that it is tied to; else a memory constraint, or one more than a class id, or 0.
    uint32_t data;
    bool is_foldable;
    uint32_t number, start; // its place among the groups, and the index of its immediate
};

// The immediate that describes a group.
int64_t mir_asm_encode(struct mir_asm_group group);

// Steps to the next group, or from a zeroed one to the first. Returns false if there is none.
bool mir_asm_next_group(const struct mir_instr *instr, struct mir_asm_group *group);
// Returns false if the operand is in no group.
bool mir_asm_find_group(const struct mir_operand *operand, struct mir_asm_group *group);

// The class that a register's group, or the one that it is tied to, asks for. NULL if none.
const struct mir_class *mir_asm_operand_class(struct mir_target *target,
                                              const struct mir_operand *operand);
