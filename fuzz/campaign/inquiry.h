// Turns the samples that workers queue into findings, and decides when to ask for more.
//
// The first failure with each provisional signature is always investigated. Unless a known defect
// explains it, that signature may stand for several causes, so later ones are sampled too: at once
// while that teaches something, and then within a small share of the time.
#pragma once

#include "fuzz/campaign/ledger.h"
#include "fuzz/campaign/shared.h"

struct inquiry {
    struct arena *arena;
    struct status *status;
    struct ledger *ledger;
    const struct shared *shared;
    LIST(struct bucket *) buckets;
    uint32_t active;   // investigations
    uint32_t *samples; // by subject: its `samples` when its queue was last read
};

// Also takes over the samples that an earlier run left.
bool inquiry_open(struct inquiry *inquiry, struct arena *arena, struct status *status,
                  struct ledger *ledger, const struct shared *shared, struct error *error);
// Ends the investigations under way, whose samples stay in the queue, and credits the last counts.
void inquiry_close(struct inquiry *inquiry);

// Collects finished investigations, starts others, and credits the workers' counts to findings.
bool inquiry_step(struct inquiry *inquiry, struct error *error);

// How many investigations may run at once.
uint32_t inquiry_capacity(const struct plan *plan);
// Their descriptors, for poll(). Returns their number.
uint32_t inquiry_descriptors(const struct inquiry *inquiry, int *descriptors);
