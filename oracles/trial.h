// One function's trip through LLVM: verified, transformed, and verified again.
#pragma once

#include "core/mir/function.h"
#include "core/support/text.h"
#include "oracles/verdict.h"

struct trial_request {
    const char *passes; // separated by commas; "" only verifies
    bool wants_result;
    bool out_of_ssa; // verify by the stricter rules that hold once SSA form has ended
};

// Everything in it lives in the caller's arena.
struct trial {
    enum verdict verdict; // ok, invalid-input, crash, hang or invalid-output
    const char *symptom;  // unless ok
    const char *log;      // what LLVM said about a failure, or NULL
    // LLVM completes a function from a file as it reads it; this is what the passes then saw.
    const struct mir_function *input;
    const struct mir_function *result; // when ok and wanted
};

// Functions of one target and one IR module, with distinct names, that go to LLVM as one file.
struct batch {
    struct trial_request request;
    struct mir_function *const *functions;
    struct trial *trials; // one for each function; a runner fills in the failures
    size_t count;
    const struct text *file;

    // Whether a runner writes `before`, which is the file as LLVM read it.
    bool wants_input;
    struct text before, after; // `after` need not have the IR, nor the functions that failed

    // Set when one failure ended the whole run, so that nothing is known of the other functions.
    bool aborted;
    struct trial failure;
    size_t culprit; // `count` when it is not known
};
