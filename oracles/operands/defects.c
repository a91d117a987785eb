#include "oracles/operands/defects.h"

#include "core/mir/operands/annotations.h"
#include "core/mir/operands/identity.h"

const uint32_t fragile_notes[] = {MIR_MEMORY_MODEL, MIR_CFI_TYPE, MIR_DEACTIVATION_SYMBOL};

// A copy of `b` in which each operand across from a def of `a` is that def, if LLVM skips the pair.
static struct mir_instr *overlay_defs(struct mir_function *function, const struct mir_instr *a,
                                      const struct mir_instr *b, enum mir_identity mode) {
    struct mir_instr *copy = mir_instr_clone(function, b);
    for (uint32_t i = 0; i < a->operand_count && i < b->operand_count; i++) {
        const struct mir_operand *def = &a->operands[i];
        bool are_virtual = mir_is_virtual(def->reg) && mir_is_virtual(b->operands[i].reg);
        if (mir_is_def(def) &&
            (mode == MIR_IGNORE_DEFS || (mode == MIR_IGNORE_VREG_DEFS && are_virtual)))
            copy->operands[i] = *def;
    }
    return copy;
}

static bool is_identical_but_across_defs(struct mir_function *function, const struct mir_instr *a,
                                         const struct mir_instr *b, enum mir_identity mode) {
    struct mir_instr *first = overlay_defs(function, a, b, mode), *last = first;
    for (const struct mir_instr *left = a; left->flags & b->flags & MIR_BUNDLED_SUCC;) {
        left = left->next;
        b = b->next;
        last = last->next = overlay_defs(function, left, b, mode);
    }
    return mir_identical(function->target, a, first, mode);
}

const char *find_defect_in_answer(const struct model *model, const struct operation *op,
                                  int64_t answer) {
    if (!answer || (op->code != OP_IDENTICAL && op->code != OP_HASH))
        return NULL;
    const struct mir_instr *a = model->instrs[op->instr], *b = model->instrs[op->other];
    enum mir_identity mode = op->code == OP_HASH ? MIR_IGNORE_VREG_DEFS : op->identity;
    bool is_explained = !mir_identical(model->function->target, a, b, mode) &&
                        is_identical_but_across_defs(model->function, a, b, mode);
    return is_explained ? "operands-def-matches-use" : NULL;
}

// LLVM then shares the whole record of notes, where it should copy only the memory operands.
static bool shares_notes_by_mistake(const struct mir_instr *instr, const struct mir_instr *from) {
    for (enum mir_note note = MIR_PRE_SYMBOL; note < MIR_MEMORY_MODEL; note++)
        if (!spans_equal(mir_note(instr, note), mir_note(from, note)))
            return false;
    return mir_note(from, MIR_MEMORY_MODEL).length;
}

const char *find_defect_in_state(const struct model *model, const struct operation *op) {
    const struct mir_instr *instr = model->instrs[op->instr];
    if (!instr || !mir_note(instr, MIR_MEMORY_MODEL).length)
        return NULL;
    if (op->code == OP_COPY_MEMORY && shares_notes_by_mistake(instr, model->instrs[op->other]))
        return "operands-copy-memory-takes-mmra";
    bool has_later_note =
        mir_note(instr, MIR_CFI_TYPE).length || mir_note(instr, MIR_DEACTIVATION_SYMBOL).length;
    return has_later_note && (op->code == OP_NOTE || op->code == OP_COPY_LABELS)
               ? "operands-mmra-overlaps-next-note"
               : NULL;
}
