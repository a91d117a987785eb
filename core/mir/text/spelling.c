#include "core/mir/text/spelling.h"

#include "core/mir/instr.h"

const char *const instr_flag_names[INSTR_FLAG_BITS] = {
    "frame-setup", "frame-destroy", NULL,         NULL,       "nnan",          "ninf",
    "nsz",         "arcp",          "contract",   "afn",      "reassoc",       "nuw",
    "nsw",         "exact",         "nofpexcept", "nomerge",  "unpredictable", "noconvergent",
    "nneg",        "disjoint",      "nusw",       "samesign", "inbounds",      "lr-split",
};

const struct operand_keyword operand_keywords[OPERAND_KEYWORDS] = {
    {"implicit-def", MIR_IMPLICIT | MIR_DEF},
    {"implicit", MIR_IMPLICIT},
    {"def", MIR_DEF},
    {"internal", MIR_INTERNAL},
    {"dead", MIR_DEAD},
    {"killed", MIR_KILLED},
    {"undef", MIR_UNDEF},
    {"early-clobber", MIR_EARLY_CLOBBER},
    {"renamable", MIR_RENAMABLE},
    {"debug-use", MIR_DEBUG_USE},
};

const char *const mir_note_names[MIR_NOTES] = {
    "pre-instr-symbol", "post-instr-symbol",   "heap-alloc-marker",  "pcsections", "mmra",
    "cfi-type",         "deactivation-symbol", "debug-instr-number",
};

bool is_annotation_keyword(struct span word) {
    return span_is(word, "debug-location") || span_find(word, mir_note_names, MIR_NOTES) >= 0;
}

void visit_implied_successors(const struct mir_block *block,
                              void (*visit)(void *context, struct mir_block *successor),
                              void *context) {
    bool ends_in_barrier = false;
    MIR_EACH_INSTR (instr, block) {
        if (instr->flags & MIR_BUNDLED_PRED) {
            ends_in_barrier |= mir_has(instr, MIR_OP_BARRIER);
            continue;
        }
        if (!mir_has(instr, MIR_OP_DEBUG))
            ends_in_barrier = mir_has(instr, MIR_OP_BARRIER);
        if (mir_is_phi(instr))
            continue;
        MIR_EACH_OPERAND (operand, instr)
            if (operand->kind == MIR_BLOCK)
                visit(context, operand->block);
    }
    if (!ends_in_barrier && block->next)
        visit(context, block->next);
}

static const void *build_narrowing(struct mir_target *target) {
    struct narrowing *narrowing = ARENA_NEW(&target->arena, struct narrowing);
    if (mir_target_has_feature(target, "wavefrontsize32"))
        *narrowing = (struct narrowing){mir_register_named(target, "vcc"),
                                        mir_register_named(target, "vcc_lo")};
    return narrowing;
}

const struct narrowing *implicit_narrowing(struct mir_target *target) {
    return mir_target_derive(target, build_narrowing);
}

static const struct mir_operand *find_operand(const struct mir_instr *instr, mir_reg reg,
                                              uint32_t mask, uint32_t flags) {
    for (uint32_t i = instr->operand_count; i--;)
        if (instr->operands[i].reg == reg && (instr->operands[i].flags & mask) == flags)
            return &instr->operands[i];
    return NULL;
}

const struct mir_operand *find_required_operand(struct mir_target *target,
                                                const struct mir_instr *instr, mir_reg reg,
                                                bool is_def) {
    uint32_t flags = is_def ? MIR_DEF : 0;
    const struct mir_operand *found = find_operand(instr, reg, MIR_DEF, flags);
    if (found || reg != implicit_narrowing(target)->written)
        return found;
    return find_operand(instr, implicit_narrowing(target)->meant, MIR_DEF | MIR_IMPLICIT,
                        flags | MIR_IMPLICIT);
}
