// What one failure in a log of llc or clang says.
#pragma once

#include "core/support/arena.h"
#include "oracles/verdict.h"

// A crash or invalid output, or else `ok`. The symptom starts with the pass, as LLVM describes it.
// A verifier's report that follows no pass, and a crash of the IR parser, are `invalid-input`.
struct outcome failure_log_outcome(struct arena *arena, const char *log);

// The name of the function that failed, or NULL.
const char *failure_log_function(struct arena *arena, const char *log);

// What a tool of LLVM's said as it refused to go on, without the program's name.
const char *failure_log_complaint(struct arena *arena, const char *log);
// A complaint about standard input, as one about the file that was given there: "f.ll:3:1: ...".
const char *complaint_about_file(struct arena *arena, const char *name, const char *complaint);
