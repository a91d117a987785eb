// Gives a child process an errand for each of a list of things, several at a time.
#pragma once

#include "fuzz/findings/errand.h"
#include "fuzz/triage/triage.h"

// What came of an errand, as errand_finish gives it. It lasts until `accept` returns.
struct errand_result {
    json_t *replies;
    struct error trouble;
    bool died; // of a signal
};

struct round {
    const char *stage, *step; // as the user sees it, and as errand_start takes it
    json_t *(*request)(void *context, uint32_t index); // NULL if this one needs none
    void (*accept)(void *context, uint32_t index, const struct errand_result *result);
};

// Errands end in any order. Fails only if a child cannot be started.
bool round_run(const struct round *round, void *context, uint32_t count,
               const struct triage_options *options, struct error *error);
