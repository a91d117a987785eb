// How one run of a campaign stands. The supervisor keeps it current, and the views only read it.
#pragma once

#include "fuzz/campaign/plan.h"
#include "fuzz/campaign/tally.h"
#include "fuzz/findings/finding.h"

// After how many of a subject's cases this run first met a provisional signature.
struct debut {
    const char *signature;
    uint64_t cases;
};

struct subject_status {
    const struct subject *subject;
    const char *reference; // NULL until a worker has opened the subject
    struct tally tally;
    uint32_t edges;
    LIST(struct debut) debuts;
};

struct status {
    const struct plan *plan;
    double seconds;
    double cpu_seconds;              // of every process; known only at the end
    struct subject_status *subjects; // one for each of the plan's
    struct tally total;

    // These two only grow. A finding is safe on disk before it appears here.
    const struct finding_list *findings;
    LIST(const char *) notices;

    uint32_t earlier_findings; // how many of them came from earlier runs
    uint64_t earlier_cases;
    uint32_t waiting;     // failures that are yet to be investigated
    uint64_t unconfirmed; // samples that did not fail again in a new process
    uint64_t deaths;      // of workers
    double investigation_seconds;
};

static inline uint32_t count_new_findings(const struct finding_list *list) {
    uint32_t count = 0;
    LIST_EACH (finding, &list->findings)
        count += !finding->known;
    return count;
}
