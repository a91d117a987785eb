// The parts of a finding that are written for people. Results live in the arena.
#pragma once

#include "fuzz/findings/finding.h"

// repro.sh, or NULL if the finding has no case. It exits with 0 once the failure is gone.
const char *write_up_script(struct arena *arena, const struct finding *finding);

// report.md.
const char *write_up_report(struct arena *arena, const struct finding *finding);

// The reduced case as a lit test that fails until the cause is fixed. Where llc alone does not show
// the failure, that takes one more RUN line.
const char *write_up_lit_test(struct arena *arena, const struct finding *finding);
