// What one failure in a log of llc or clang says.
#pragma once

#include "core/support/arena.h"
#include "oracles/verdict.h"

// A crash or invalid output, or else `ok`. The symptom starts with the pass, as LLVM describes it.
// A verifier's report that follows no pass is `invalid-input`.
struct outcome failure_log_outcome(struct arena *arena, const char *log);

// The name of the function that failed, or NULL.
const char *failure_log_function(struct arena *arena, const char *log);
