// The oracle of the subject `operands`. It applies each allowed operation to the core and to LLVM,
// and compares the two answers and, unless it is a query, the two whole states.
//
// A difference that a known defect explains is noted, and the sequence goes on, so that it hides no
// other. Any other difference ends it.
#pragma once

#include "oracles/operands/model.h"
#include "oracles/verdict.h"

struct lockstep {
    // The core's side: model_apply, or a faulty one that a test expects to be caught.
    int64_t (*apply)(struct model *model, const struct operation *operation, struct text *printed);
    bool explains;             // fill in the outcome's `detail`
    uint64_t applied, skipped; // totals
};

struct outcome lockstep_judge(struct lockstep *lockstep, struct arena *arena,
                              const struct sequence *sequence);
