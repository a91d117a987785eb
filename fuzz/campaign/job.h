// The supervisor's side of one worker process: starting it, holding it to its limits, and learning
// how it ended.
#pragma once

#include "fuzz/campaign/plan.h"
#include "fuzz/campaign/shared.h"
#include "oracles/process.h"

struct job {
    struct shared_job *shared;
    char place[32]; // as worker_open takes it
    struct process process;
    bool running;

    uint64_t heartbeat;
    double silent_seconds, working_seconds;
    uint64_t settled_memory; // after its first second of work
    const char *killed_for;
    uint32_t false_starts; // deaths in a row, each as soon as it began
};

void job_init(struct job *job, const struct shared *shared, uint32_t index);
bool job_start(struct job *job, const char *engine, const char *subject, struct error *error);

// Call often, with the time since the last call. Asks a worker that has leaked to stop, and kills
// one that is past the plan's limits.
void job_watch(struct job *job, const struct plan *plan, double seconds);

// Waits for the worker to end. If it died, the state is still JOB_RUNNING and `death` says how;
// or JOB_FAILED, if it keeps dying as soon as it begins.
void job_reap(struct job *job);
