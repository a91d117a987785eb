// An engine decides which cases a worker checks.
#pragma once

#include "fuzz/campaign/worker.h"

struct engine_arguments {
    int count;
    char **words;
};

struct engine {
    const char *name;
    // Works for a supervisor until worker_claim says no, or becomes a program that does.
    void (*serve)(struct worker *worker, const char *place);
    // Runs alone with the engine's own flags, and returns an exit status. NULL if it cannot.
    int (*run_alone)(struct worker *worker, struct engine_arguments arguments);
    // Ends the process so that the engine, running alone, saves the input as a crash.
    void (*crash)(void);
    bool for_users; // --engine may name it
};

extern const struct engine libfuzzer_engine, afl_engine, random_engine;
// Real programs: the user's seed files once each, and then those and Csmith's without end.
extern const struct engine import_engine, programs_engine;

// NULL if there is none of that name.
const struct engine *engine_find(const char *name);
