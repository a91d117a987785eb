// Makes a failing case small. The same input gives the same result, whatever `jobs` is.
#pragma once

#include "fuzz/reduce/reduction.h"
#include "fuzz/subjects/subject.h"

// Whether two failures have the same cause, as far as their outcomes tell.
bool same_cause(const struct outcome *a, const struct outcome *b);

// A time limit that is ample for a case of this size, to use once it is known to hang.
double hang_seconds(uint32_t instructions);

// Keeps the cause of a failure. For a hang, this lowers the guard's time limit while it runs.
bool reduce_case(struct reduction *reduction, struct session *session,
                 const struct test_case *test_case, const struct outcome *cause,
                 struct error *error);

// Keeps a script exiting with 0 when given the file's path. The file is clean text: MIR of any
// target or release, or IR, which goes to llvm-reduce. It is an error if the script rejects it at
// the start.
bool reduce_with_script(struct reduction *reduction, const char *script, struct source source,
                        const struct settings *settings, struct error *error);
