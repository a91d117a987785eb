#include "oracles/exec/wwm/runnable.h"

#include "core/amdgpu/llvm8.h"
#include "core/mir/operands/query.h"

static void split_off_fake_uses(struct mir_function *function, struct mir_instr *instr) {
    for (uint32_t i = instr->operand_count; i-- > 0;) {
        struct mir_operand use = instr->operands[i];
        if (!mir_is_use(&use) || !mir_is_implicit(&use) || !mir_is_virtual(use.reg) || use.tie ||
            !(mir_vreg_access(instr, use.reg) & MIR_WRITES))
            continue;
        mir_remove_operand(instr, i);
        MIR_BUILD(instr->block, instr, mir_opcode_named(function->target, "FAKE_USE"), use);
    }
}

static void copy_before(struct mir_instr *instr, uint32_t subreg, uint32_t flags,
                        const struct mir_operand *source) {
    MIR_BUILD(instr->block, instr, mir_generic_opcode(instr->block->function->target, MIR_COPY),
              mir_reg_operand(instr->operands[0].reg, subreg, MIR_DEF | flags), *source);
}

// Whether the operands from `first` on are pairs of a value and the part of the result it fills.
static bool lists_parts(const struct mir_instr *instr, uint32_t first) {
    if (instr->operand_count < first + 2 || (instr->operand_count - first) % 2 ||
        !mir_is_virtual(instr->operands[0].reg) || instr->operands[0].subreg)
        return false;
    for (uint32_t i = first + 1; i < instr->operand_count; i += 2)
        if (instr->operands[i].kind != MIR_SUBREG_INDEX)
            return false;
    return true;
}

static void lower_to_copies(struct mir_instr *instr) {
    uint32_t first = mir_is(instr, MIR_INSERT_SUBREG) ? 2 : 1;
    if (!lists_parts(instr, first))
        return;
    if (mir_is(instr, MIR_INSERT_SUBREG))
        copy_before(instr, 0, 0, &instr->operands[1]);
    for (uint32_t i = first; i < instr->operand_count; i += 2)
        copy_before(instr, (uint32_t)instr->operands[i + 1].imm, i == 1 ? MIR_UNDEF : 0,
                    &instr->operands[i]);
    mir_remove(instr);
}

static void modernize_opcode(struct mir_function *function, struct mir_instr *instr) {
    const char *name = arena_printf(function->arena, "%s_e64", instr->opcode->name);
    uint32_t id = mir_target_find(function->target, MIR_OPCODES, name, strlen(name));
    if (mir_target_knows(function->target, MIR_OPCODES, id))
        instr->opcode = mir_opcode(function->target, id);
}

struct mir_function *make_runnable(struct arena *arena, const struct mir_function *function) {
    struct mir_function *copy = mir_function_clone(arena, function);
    MIR_EACH_BLOCK (block, copy)
        MIR_EACH_INSTR_SAFE (instr, block) {
            split_off_fake_uses(copy, instr);
            llvm8_reveal_ties(instr);
            if (mir_is(instr, MIR_REG_SEQUENCE) || mir_is(instr, MIR_INSERT_SUBREG))
                lower_to_copies(instr);
            else if (!mir_has(instr, MIR_OP_DESCRIBED))
                modernize_opcode(copy, instr);
        }
    return copy;
}
