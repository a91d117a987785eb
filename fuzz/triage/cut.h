// From a file that fails somewhere in llc's pipeline to the one pass that it fails in.
#pragma once

#include "fuzz/subjects/pipeline.h"

// Gives the MIR just before the pass that failed, with a RUN line for that pass alone. Returns NULL
// if that is not a machine pass, or does not fail in the same way alone.
const char *cut_before_failure(struct arena *arena, const char *llc,
                               const struct pipeline *pipeline, const struct outcome *failure);
