// Shows how a finding goes wrong, in HTML: its two results side by side, and for a shader, the
// lanes of each step. Both come from checking the reduced case again.
#pragma once

#include "fuzz/findings/finding.h"

// Appends nothing if there is only one result, or if the finding needs a program that its
// finding.json names: those are never run.
void exhibit_finding(struct text *out, const struct finding *finding);
