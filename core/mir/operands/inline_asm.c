#include "core/mir/operands/inline_asm.h"

enum { SIZE_SHIFT = 3, DATA_SHIFT = 16, FOLDABLE_SHIFT = 30, TIED_SHIFT = 31 };
enum { KIND_MASK = 7, SIZE_MASK = 0x1fff, DATA_MASK = 0x3fff };

int64_t mir_asm_encode(struct mir_asm_group group) {
    return group.kind | group.size << SIZE_SHIFT | group.data << DATA_SHIFT |
           (uint32_t)group.is_foldable << FOLDABLE_SHIFT | (uint32_t)group.is_tied << TIED_SHIFT;
}

bool mir_asm_next_group(const struct mir_instr *instr, struct mir_asm_group *group) {
    uint32_t start = group->start ? group->start + 1 + group->size : MIR_ASM_FIRST_GROUP;
    if (start >= instr->operand_count || !mir_is_immediate(&instr->operands[start]))
        return false;
    uint32_t word = (uint32_t)instr->operands[start].imm;
    *group = (struct mir_asm_group){
        .kind = word & KIND_MASK,
        .size = word >> SIZE_SHIFT & SIZE_MASK,
        .is_tied = word >> TIED_SHIFT,
        .data = word >> DATA_SHIFT & DATA_MASK,
        .is_foldable = word >> FOLDABLE_SHIFT & 1,
        .number = group->start ? group->number + 1 : 0,
        .start = start,
    };
    return true;
}

bool mir_asm_find_group(const struct mir_operand *operand, struct mir_asm_group *group) {
    uint32_t index = mir_operand_index(operand);
    *group = (struct mir_asm_group){0};
    while (mir_asm_next_group(operand->instr, group))
        if (index <= group->start + group->size)
            return index >= group->start;
    return false;
}

const struct mir_class *mir_asm_operand_class(struct mir_target *target,
                                              const struct mir_operand *operand) {
    if (mir_is_use(operand) && operand->tie)
        operand = &operand->instr->operands[operand->tie - 1];
    struct mir_asm_group group;
    if (operand->kind != MIR_REGISTER || !mir_asm_find_group(operand, &group))
        return NULL;
    uint32_t id = NAME_ABSENT;
    if (group.kind == MIR_ASM_MEMORY && target->tables.pointer_class)
        id = target->tables.pointer_class(target->tables.context);
    else if (group.kind <= MIR_ASM_EARLY_DEF && !group.is_tied)
        id = group.data - 1;
    return mir_target_knows(target, MIR_CLASSES, id) ? mir_class(target, id) : NULL;
}
