// The lists of operands that name each register. Private to core/mir.
#pragma once

#include "core/mir/function.h"

// Physical registers are numbered below MIR_PHYSICAL_LIMIT, and a function names few of them.
enum { REFERENCE_PAGE_SIZE = 256, REFERENCE_PAGES = MIR_PHYSICAL_LIMIT / REFERENCE_PAGE_SIZE };

static inline struct mir_operand **reference_head(struct mir_function *function, mir_reg reg) {
    if (mir_is_virtual(reg))
        return &mir_vreg(function, reg)->references;
    struct mir_operand ***page = &function->physical_references[reg / REFERENCE_PAGE_SIZE];
    if (!*page)
        *page = ARENA_ARRAY(function->arena, struct mir_operand *, REFERENCE_PAGE_SIZE);
    return &(*page)[reg % REFERENCE_PAGE_SIZE];
}

// A def goes first and a use last. Passes walk these lists, so the order is part of their result.
static inline void reference_link(struct mir_function *function, struct mir_operand *operand) {
    struct mir_operand **head = reference_head(function, operand->reg);
    struct mir_operand *first = *head;
    operand->references.next = NULL;
    if (!first) {
        *head = operand->references.previous = operand;
        return;
    }
    struct mir_operand *last = first->references.previous;
    operand->references.previous = last;
    first->references.previous = operand;
    if (operand->flags & MIR_DEF) {
        operand->references.next = first;
        *head = operand;
    } else {
        last->references.next = operand;
    }
}

// Makes the neighbours of `old` point forward to `after` and back to `before`.
static inline void reference_bypass(struct mir_function *function, const struct mir_operand *old,
                                    struct mir_operand *after, struct mir_operand *before) {
    struct mir_operand **head = reference_head(function, old->reg);
    *(*head == old ? head : &old->references.previous->references.next) = after;
    struct mir_operand *follower = old->references.next ? old->references.next : *head;
    if (follower)
        follower->references.previous = before;
}

static inline void reference_unlink(struct mir_function *function, struct mir_operand *operand) {
    reference_bypass(function, operand, operand->references.next, operand->references.previous);
}
