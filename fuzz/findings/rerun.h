// Checking and reducing a finding's case, from its text, normally in a process of its own.
#pragma once

#include "fuzz/findings/finding.h"

struct rerun {
    bool reparse;        // as in `struct settings`
    bool here;           // in this process
    double case_seconds; // the guard's limit, or 0 for the default
};

// A finding for an outcome, with no cases yet. Its strings are borrowed.
struct finding finding_of_outcome(struct arena *arena, const struct session *session,
                                  const struct outcome *outcome);

// The part of a finding that same_cause looks at.
struct outcome outcome_of_finding(const struct finding *finding);

// Checks `finding->reduced`, and updates the verdict and all that goes with it.
// An excused outcome counts as `ok`. Fails if no check could be made.
bool rerun_check(struct arena *arena, const struct rerun *rerun, struct finding *finding,
                 struct error *error);

// Reduces `finding->reduced` within a bounded effort. Returns false if its
// process died; `reduced` is then the best that it had reached.
bool rerun_reduce(struct arena *arena, const struct rerun *rerun, struct finding *finding);

// The children's sides.
bool rerun_serve_check(struct arena *arena, const json_t *request, struct error *error);
bool rerun_serve_reduce(struct arena *arena, const json_t *request, struct error *error);
