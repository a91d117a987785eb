// How a machine pass is judged.
#pragma once

#include "core/passes/pass.h"
#include "oracles/exec/interpreter.h"

struct mir_rules {
    const char *llvm_passes;               // as -run-pass takes them; NULL for no pass at all
    const struct mir_pass *core_pass;      // NULL: the verifier and execution judge alone
    const struct interpreter *interpreter; // NULL: nothing is executed
    bool live_intervals;                   // the input must have them, and the pass keeps them
    // The release that the C pass follows, if it is not the linked one. Only its llc can be the
    // reference, and functions are written in its dialect.
    unsigned release;
    const char *stop_before; // where IR is compiled up to, if not the first of `llvm_passes`
    // Optional: makes a function that llc compiled from IR fit to be read back by it.
    void (*mend_compiled)(struct mir_function *function);
};
