// Judges a machine pass on a function, with every oracle that applies.
//
// LLVM verifies the input, runs its pass, and verifies the result. The C pass runs on the same
// input. Where its result differs from LLVM's, that is verified too. The input and each distinct
// result are then executed, which says who is wrong.
#pragma once

#include "oracles/mir_rules.h"
#include "oracles/reference.h"

struct judge {
    const struct mir_rules *rules;
    const struct reference *reference; // NULL: only the C pass runs, and only execution judges it
    bool other_release;                // than the C pass follows, so that text may differ
    enum effort effort;
    bool explains; // fill in `detail`, `expected` and `actual`
};

// Fails only if the reference cannot be run.
bool judge_functions(const struct judge *judge, struct arena *arena,
                     const struct mir_function *const *functions, size_t count,
                     struct outcome *outcomes, struct error *error);
