// Names the cause of a failure, in the same way on every run and machine.
#pragma once

#include "fuzz/subjects/subject.h"

// A known defect has its own name. Otherwise the signature is the subject, the verdict and the
// symptom, and for wrong code or a divergence also the shape of what the pass did. That shape
// means something only for a reduced case. The outcome must come from a check with CHECK_EXPLAIN.
const char *signature_of_reduced(struct arena *arena, const struct subject *subject,
                                 const struct outcome *outcome);
