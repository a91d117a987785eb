// Turns a failing case into a finding, in a child process: it runs the case again from its text,
// reduces it within a bounded effort, and names its cause.
//
// One outcome_signature() can stand for several causes when no defect is named, above all for a
// miscompile or a divergence. Investigate more than one such case, and group by the finding's id.
#pragma once

#include "fuzz/findings/finding.h"

// A case that was seen to fail. An investigation copies what it needs.
struct suspect {
    const struct subject *subject;
    struct settings settings;
    double case_seconds;    // --timeout, or 0 for the default
    const char *text;       // the case alone, as the subject's format prints it
    struct outcome outcome; // as first seen; if a worker died, a crash with the signal as symptom
};

struct investigation;

// Starts the child, which does not outlive its parent and ignores Ctrl-C. The caller must not reap
// it, so wait for other children by their ids.
struct investigation *investigation_start(const struct suspect *suspect, struct error *error);

// A descriptor that poll() reports as readable once the investigation is done.
int investigation_descriptor(const struct investigation *investigation);
// Never blocks.
bool investigation_done(struct investigation *investigation);

// Frees the investigation and gives its finding, with a `count` of 1, no seed and no baseline
// applied. If the child is still running, it is ended at once, and the finding is the best so far:
// there always is one, and its `certainty` says how far to trust it.
struct finding investigation_finish(struct investigation *investigation, struct arena *arena);
