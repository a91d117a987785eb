// The search for a smaller case. It knows nothing of what a case is, or of what makes one fail.
//
// Each kind of edit applies at a number of sites. The search tries all of them at once, and halves
// every range that does not work, so k needed sites among n cost about k log n tests. The result
// does not depend on how many candidates a judge takes at a time.
#pragma once

#include "core/support/arena.h"
#include "core/support/error.h"
#include "fuzz/reduce/reduction.h"

// An edit numbers its sites by calling sites_take at each in turn, and acts where it says so.
struct sites {
    uint32_t first, end, seen;
    int variant; // the edit's own
};

static inline bool sites_take(struct sites *sites) {
    uint32_t site = sites->seen++;
    return site >= sites->first && site < sites->end;
}

enum stage {
    STAGE_OPENING, // once, and only at all sites together, to make later tests cheaper
    STAGE_SHRINK,  // until none of them gains anything
    STAGE_POLISH,  // last, each until it gains nothing
};

struct edit {
    enum stage stage;
    const char *name; // what it removes or simplifies
    // Changes a draft in place. Returns false if the result is not worth a test.
    bool (*apply)(void *draft, struct sites *sites);
    int variant;
};

// How one kind of case is edited. A draft lives wholly in the arena that it was copied to.
struct reducer {
    const struct edit *edits; // in order of stage; ends with a zeroed one
    void *(*copy)(struct arena *arena, const void *draft);
    // Only a lighter draft is tested, which is why the search ends.
    uint64_t (*weigh)(const void *draft);
    uint32_t (*count_instructions)(const void *draft);
};

struct candidate {
    void *draft;
    struct text text; // as the judge prints it
};

struct judge {
    uint32_t width; // how many candidates it likes to get
    // Appends the file that a draft stands for.
    void (*print)(struct judge *judge, void *draft, struct text *out);
    // Finds the first candidate that still fails, or gives `count`. Returns false only if it cannot
    // judge at all.
    bool (*find)(struct judge *judge, struct arena *arena, const struct candidate *candidates,
                 uint32_t count, uint32_t *found, struct error *error);
};

// Starts from a draft that fails, and leaves the best result in the reduction.
bool search(struct reduction *reduction, const struct reducer *reducer, struct judge *judge,
            void *draft, struct error *error);
