// What became of some cases. A tally holds no pointers, so it can live in shared memory.
#pragma once

#include "fuzz/subjects/subject.h"

enum { TALLY_REASONS = 32 };

// Why cases were invalid, or were not executed.
struct waste_reason {
    uint64_t count;
    bool invalid;
    char text[119];
};

struct tally {
    uint64_t cases, instructions;
    uint64_t executed, changed, invalid, excused, failed;
    uint64_t nanoseconds, failed_nanoseconds;
    uint64_t counters[SESSION_COUNTERS];
    struct waste_reason reasons[TALLY_REASONS]; // the first ones seen; unused ones have no count
};

// Counts one case. `cases` changes last, so a process that dies here has not counted it.
void tally_count(struct tally *tally, const struct outcome *outcome, uint64_t nanoseconds);
void tally_add(struct tally *sum, const struct tally *part);
// Puts the commonest reasons first.
void tally_sort_reasons(struct tally *tally);

static inline double ratio(double part, double whole) {
    return whole > 0 ? part / whole : 0;
}
