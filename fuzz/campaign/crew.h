// The workers of a campaign: keeps every job busy, and adds up what they do.
#pragma once

#include "fuzz/campaign/job.h"
#include "fuzz/campaign/schedule.h"
#include "fuzz/campaign/status.h"

struct crew {
    struct arena *arena;
    const struct plan *plan;
    struct status *status;
    struct shared shared;
    struct share *shares;
    struct track *tracks; // by subject
    struct shift *shifts; // by job
    struct rng rng;
    double last_step;
    bool stopping;
};

// `first_numbers` gives, for each subject, how many cases earlier runs with this seed checked.
bool crew_open(struct crew *crew, struct arena *arena, struct status *status,
               const uint64_t *first_numbers, struct error *error);
// Every worker must have ended.
void crew_close(struct crew *crew);

// Replaces the workers that have ended, and updates the status.
bool crew_step(struct crew *crew, struct error *error);
// Asks every worker to end, and starts no more.
void crew_stop(struct crew *crew);
// Ends every worker now. Their counts are kept.
void crew_kill(struct crew *crew);

// The running workers' descriptors, which poll() reports when one ends. Returns their number.
uint32_t crew_descriptors(const struct crew *crew, int *descriptors);
