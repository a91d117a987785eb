// Finds the instructions that produce the value that an operand reads.
#pragma once

#include "core/passes/wqm/shader.h"

// Zeroed, apart from its first two members, it is ready for use.
struct producer_search {
    struct shader *shader;
    struct liveness *liveness; // by register
    instr_list found;
    LIST(struct visit *) visits; // by live point
    LIST(struct lead) leads;
};

// Sets `found` to the producers of `use`, following partial defs and every path of the CFG. One
// that an earlier search with the same `modes` found may be left out, which keeps the total time
// linear.
void find_producers(struct producer_search *search, const struct mir_operand *use, mode_set modes);
