// Finds the kill flags that a longer live range has made untrue.
#pragma once

#include "core/mir/instr.h"

// Scratch space for any number of registers. Start with only `function` set.
struct kill_search {
    struct mir_function *function;
    struct block_marks *blocks;
    uint32_t *positions; // by instruction id
    LIST(struct mir_block *) frontier;
};

// Whether `use` is marked as the last of its register although the value is needed after it. The
// register has one definition at most. Asking about each of a register's operands in turn costs
// the size of its live range. No instruction may be added between calls.
bool is_false_kill(struct kill_search *search, const struct mir_operand *use);
