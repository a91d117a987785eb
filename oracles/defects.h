// Runs a C pass, and puts LLVM's failures down to the defects that the pass knows of.
#pragma once

#include "core/passes/pass.h"
#include "oracles/exec/interpreter.h"
#include "oracles/verdict.h"

struct core_trial {
    enum verdict verdict; // ok, crash or hang
    const char *symptom;
    bool changed;
    defect_set reached;
    struct mir_function *result;
};

// Runs the pass on a copy of the input, under the guard.
struct core_trial run_core_pass(struct arena *arena, const struct mir_pass *pass,
                                const struct mir_function *input, defect_set imitate);

// What is needed to explain a case on which the C pass was right and LLVM was not.
struct evidence {
    const struct mir_pass *pass;
    unsigned release; // of the reference
    const struct mir_function *input;
    defect_set reached;
};

// The defect that the input reached and that is known to show this symptom, or NULL.
const char *explain_symptom(struct arena *arena, const struct evidence *evidence,
                            const char *symptom);

// A defect whose imitation gives exactly `result`, or NULL. Where several take part, and
// `expected` is given, it is one that breaks the function by itself.
const char *explain_result(struct arena *arena, const struct evidence *evidence,
                           const struct mir_function *result, const struct interpreter *interpreter,
                           const struct behaviour *expected);
