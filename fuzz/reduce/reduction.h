// A reduction in progress, as its caller sees it.
#pragma once

#include "core/support/text.h"

#include <stdbool.h>

struct reduction {
    uint32_t jobs; // how many test programs may run at once; at least 1
    // Judge each candidate in a forked process. It is slower, and survives a pass that damages
    // the heap.
    bool isolates;
    // Called after each round of tests, and while a test runs. Returning false ends the reduction.
    bool (*watch)(const struct reduction *reduction);
    void *context;

    struct text best; // the smallest file that fails, from the start on; the caller frees it
    uint32_t original_size, size; // in instructions
    uint64_t tests, gains;
    const char *edit; // what is being removed
};
