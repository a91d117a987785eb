#include "core/dag/dag.h"

#include "core/mir/operands/inline_asm.h"
#include "core/mir/operands/registers.h"

#include <string.h>

const char *const dag_kind_names[DAG_KINDS] = {
    [DAG_TOKEN_FACTOR] = "TokenFactor",
    [DAG_COPY_TO_REG] = "CopyToReg",
    [DAG_COPY_FROM_REG] = "CopyFromReg",
    [DAG_INLINE_ASM] = "InlineAsm",
    [DAG_MARKER] = "Marker",
};

const char *const dag_exit_names[DAG_EXITS] = {"returns", "branches", "loops"};

struct dag_chains dag_chains_of(const struct dag_node *node) {
    if (node->kind == DAG_TOKEN_FACTOR)
        return (struct dag_chains){node->operands, node->operand_count};
    for (uint32_t i = 0; i < node->operand_count; i++)
        if (node->operands[i].type == DAG_CHAIN)
            return (struct dag_chains){&node->operands[i], 1};
    return (struct dag_chains){0};
}

uint32_t dag_asm_group_size(int64_t flags) {
    return flags >> 3 & 0x1fff;
}

bool dag_asm_group_writes(int64_t flags) {
    return (flags & 7) >= MIR_ASM_DEF && (flags & 7) <= MIR_ASM_CLOBBER;
}

static mir_reg next_asm_write(const struct dag_node *node, struct dag_write_cursor *cursor) {
    uint32_t end = node->operand_count - (dag_glued_to(node) != DAG_NONE);
    if (!cursor->next)
        cursor->next = DAG_ASM_FIRST_GROUP;
    while (cursor->next < end) {
        bool in_group = cursor->next < cursor->group_end;
        int64_t value = node->operands[cursor->next++].value;
        if (in_group) {
            if (mir_is_physical((mir_reg)value))
                return (mir_reg)value;
        } else if (dag_asm_group_writes(value)) {
            cursor->group_end = cursor->next + dag_asm_group_size(value);
        } else {
            cursor->next += dag_asm_group_size(value);
        }
    }
    return 0;
}

mir_reg dag_next_write(const struct dag_node *node, struct dag_write_cursor *cursor) {
    if (node->opcode)
        return cursor->next < node->opcode->implicit_def_count
                   ? node->opcode->implicit_defs[cursor->next++]
                   : 0;
    if (node->kind == DAG_INLINE_ASM)
        return next_asm_write(node, cursor);
    if (node->kind != DAG_COPY_TO_REG || cursor->next++)
        return 0;
    return mir_is_physical(dag_copied_register(node)) ? dag_copied_register(node) : 0;
}

bool dag_mask_clobbers(const struct dag_target *target, const struct dag_node *node, mir_reg reg) {
    for (uint32_t i = 0; node->opcode && i < node->operand_count; i++)
        if (node->operands[i].kind == DAG_REGMASK) {
            const uint32_t *preserved =
                mir_regmask(target->mir, (uint32_t)node->operands[i].value)->preserved;
            return !(preserved[reg / 32] >> reg % 32 & 1);
        }
    return false;
}

bool dag_clobbers(const struct dag_target *target, const struct dag_node *node, mir_reg reg) {
    struct dag_write_cursor cursor = {0};
    for (mir_reg written; (written = dag_next_write(node, &cursor));)
        if (mir_regs_overlap(target->mir, written, reg))
            return true;
    return dag_mask_clobbers(target, node, reg);
}

uint32_t dag_type_named(const struct dag_target *target, const char *name, size_t length) {
    for (uint32_t type = 0; type < target->type_count; type++) {
        const char *known = target->types[type].name;
        if (known && strlen(known) == length && !memcmp(known, name, length))
            return type;
    }
    return DAG_NONE;
}
