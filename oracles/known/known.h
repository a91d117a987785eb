// Puts a failure down to a known defect of a pass that has no C version.
//
// Each defect comes with a way to avoid it: a rewrite of the input that keeps its behaviour, and
// takes away only what the defect needs. A failure is that defect's if it goes away once the defect
// is avoided. One that stays has another cause, however alike it looks.
#pragma once

#include "oracles/judge.h"

struct known_defect {
    const char *name; // of its folder in corpus/known
    // Shell patterns, separated by '|': the passes that have it, and "VERDICT: SYMPTOM".
    const char *passes, *failures;
    // One of these is set, and says whether it found anything to rewrite. `avoid_at` is given each
    // explicit use of a virtual register, and may add instructions but no operands. `avoid_in` is
    // given each instruction, and may also remove that one.
    bool (*avoid_at)(struct mir_operand *use);
    bool (*avoid)(struct mir_function *function);
    bool (*avoid_in)(struct mir_instr *instr);
};

// Each ends with a zeroed row. The rewrites add up in this order, so the narrowest comes first.
extern const struct known_defect amdgpu_known_defects[], hexagon_known_defects[];

// Rewrites the function in place. False if there was nothing to rewrite.
bool avoid_known_defect(const struct known_defect *defect, struct mir_function *function);

// Sets `name` if a known defect explains how the judge's one pass fails on `input`.
// Fails only if the reference cannot be run.
bool find_known_defect(struct judge judge, struct arena *arena, const struct mir_function *input,
                       const struct outcome *outcome, const char **name, struct error *error);
