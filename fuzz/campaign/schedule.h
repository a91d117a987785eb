// Which subject gets a free worker, for what, and for how long.
//
// Work is given in turns, and each turn is a new process. That keeps memory flat, and it is how a
// worker learns what the others have added to the corpus.
#pragma once

#include "fuzz/campaign/plan.h"

enum work {
    WORK_SEARCH,   // the campaign's engine
    WORK_IMPORT,   // the user's seed files, once
    WORK_PROGRAMS, // real programs and their mutants
    WORK_KINDS
};

// A subject's claim on the time.
struct share {
    bool can_do[WORK_KINDS];
    double seconds[WORK_KINDS];
    bool gaining; // its last search added to the corpus
    double debt;  // its seconds, each weighed by whether it was gaining
};

struct turn {
    uint32_t subject;
    enum work work;
    double seconds, weight;
};

// Chooses the next turn, and charges it in full. Returns false if there is nothing to do.
bool schedule_turn(const struct plan *plan, struct share *shares, double elapsed,
                   struct turn *turn);
// Corrects the charge, once the turn's length is known.
void schedule_settle(struct share *shares, const struct turn *turn, double seconds);
