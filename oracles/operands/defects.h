// The known defects of LLVM's MachineInstr. Each is an entry of corpus/known.
#pragma once

#include "oracles/operands/model.h"

// The defect that makes LLVM give this answer to a query, or NULL.
const char *find_defect_in_answer(const struct model *model, const struct operation *operation,
                                  int64_t answer);

// The defect that the operation just applied has reached, or NULL. Each damages only the notes in
// `fragile_notes` of the operation's instruction: without those, the states must be equal.
const char *find_defect_in_state(const struct model *model, const struct operation *operation);

extern const uint32_t fragile_notes[3];
