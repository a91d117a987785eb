#include "core/amdgpu/llvm8.h"

#include "core/analysis/liveness.h"
#include "core/mir/instr.h"
#include "core/support/strings.h"

bool llvm8_sets_inactive_lanes(const struct mir_instr *instr) {
    return starts_with(instr->opcode->name, "V_SET_INACTIVE");
}

// The definition that a use is tied to, or NULL. Later releases do not tie V_SET_INACTIVE's.
static const struct mir_operand *find_tied_def(const struct mir_instr *instr, uint32_t index) {
    const struct mir_operand *use = &instr->operands[index];
    if (!mir_is_use(use) || !mir_is_virtual(use->reg))
        return NULL;
    if (use->tie)
        return &instr->operands[use->tie - 1];
    return index == 1 && llvm8_sets_inactive_lanes(instr) ? instr->operands : NULL;
}

void llvm8_hide_ties(struct mir_function *function) {
    MIR_EACH_BLOCK (block, function)
        MIR_EACH_INSTR (instr, block)
            for (uint32_t i = 0, count = instr->operand_count; i < count; i++) {
                const struct mir_operand *def = find_tied_def(instr, i);
                struct mir_operand use = instr->operands[i];
                if (!def || def->reg == use.reg)
                    continue;
                mir_set_operand(&instr->operands[i], mir_reg_operand(def->reg, 0, MIR_UNDEF));
                mir_add_operand(function, instr,
                                mir_reg_operand(use.reg, use.subreg, use.flags | MIR_IMPLICIT));
            }
}

void llvm8_reveal_ties(struct mir_instr *instr) {
    for (uint32_t i = instr->operand_count; i-- > 0;) {
        const struct mir_operand *def = find_tied_def(instr, i);
        struct mir_operand *use = &instr->operands[i];
        struct mir_operand last = instr->operands[instr->operand_count - 1];
        if (!def || def->reg != use->reg || !(use->flags & MIR_UNDEF) || !mir_is_use(&last) ||
            !mir_is_implicit(&last) || !mir_is_virtual(last.reg))
            continue;
        mir_set_operand(use, mir_reg_operand(last.reg, last.subreg, last.flags & ~MIR_IMPLICIT));
        mir_remove_operand(instr, instr->operand_count - 1U);
    }
}

static void drop_custom_memory(struct arena *arena, struct mir_instr *instr) {
    const struct mir_annotations *old = instr->annotations;
    for (uint32_t i = 0; old && i < old->memory_count; i++) {
        if (!strstr(old->memory[i], " custom "))
            continue;
        struct mir_annotations *plain = ARENA_NEW(arena, struct mir_annotations);
        *plain = (struct mir_annotations){old->attributes, old->debug_location};
        instr->annotations = plain;
    }
}

// Two phis that share a register are copied out of it in the reverse of the order of their flags.
static void clear_early_kill(struct mir_instr *instr) {
    if (!mir_is(instr, MIR_COPY) || instr->operand_count < 2)
        return;
    struct mir_operand *source = &instr->operands[1];
    if (!(source->flags & MIR_KILLED) || !mir_is_virtual(source->reg))
        return;
    for (const struct mir_operand *use = source; (use = use->references.next);)
        if (use->instr->block == instr->block && !mir_has(use->instr, MIR_OP_DEBUG))
            source->flags &= ~MIR_KILLED;
}

// The text does not say which SGPRs are reserved for the stack, so they have to be live instead.
static void declare_live_sgprs(struct liveness *liveness, const struct mir_instr *instr) {
    struct mir_function *function = instr->block->function;
    MIR_EACH_OPERAND (operand, instr) {
        if (!mir_is_physical(operand->reg) || operand->references.next ||
            strncmp(mir_register(function->target, operand->reg)->name, "sgpr", 4) != 0)
            continue;
        const struct live_range *range = liveness_range(liveness, operand->reg);
        for (uint32_t i = 0; i < range->count; i++)
            if (!range->points[i].instr)
                mir_add_live_in(range->points[i].block, operand->reg);
    }
}

void llvm8_make_readable(struct mir_function *function) {
    struct liveness *liveness = liveness_new(function->arena, function, LIVENESS_BY_REGISTER);
    MIR_EACH_BLOCK (block, function)
        MIR_EACH_INSTR (instr, block) {
            drop_custom_memory(function->arena, instr);
            clear_early_kill(instr);
            declare_live_sgprs(liveness, instr);
        }
    llvm8_hide_ties(function);
}
