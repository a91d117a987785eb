// The LLVM that a subject is compared with, whichever way it is reached.
#pragma once

#include "oracles/llc/llc.h"

struct reference {
    const struct llc *llc; // NULL for the linked LLVM
    unsigned release;
    bool reparse; // never build a function directly
};

// Whether the linked LLVM can be given the function without text: it has no IR module or YAML
// field of its own, and nothing in it is kept only as text, but for the stock debug metadata and
// memory operands.
bool mir_is_plain(const struct mir_function *function);

// Fills in a trial for each function. One that kills a batch is isolated, and the rest go on.
// Fails only if the reference cannot be run, or prints what cannot be read.
bool reference_run(const struct reference *reference, struct arena *arena,
                   struct trial_request request, const struct mir_function *const *functions,
                   size_t count, struct trial *trials, struct error *error);
