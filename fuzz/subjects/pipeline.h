// Runs a whole file of IR or MIR through llc, with the machine verifier on.
//
// Of the file's RUN line it takes only flags that choose the target, the passes and their tuning:
// none that loads code, names a file or runs a program.
#pragma once

#include "fuzz/subjects/subject.h"
#include "oracles/process.h"

struct pipeline {
    struct mir_target_spec target;
    LIST(const char *) flags; // the target's included
    bool is_tuned;            // a flag changes how the passes work
    const char *refused;      // a choice of passes that cannot be passed on, or NULL
    const char *text;         // as it was given, so that llc's line numbers are the user's
    const char *lit_test;     // the same, with one RUN line of those flags in place of its own
};

// `llc` itself, or for NULL the one that belongs to the linked LLVM.
const char *choose_llc(const char *llc);

// The case of a clean text. `chosen` overrides the target of its RUN line.
struct pipeline *pipeline_read(struct arena *arena, const char *text,
                               struct mir_target_spec chosen);

// Runs llc on a case, with more flags, which end with NULL. Its output is in `process->output`.
bool pipeline_run(struct arena *arena, const char *llc, const struct pipeline *pipeline,
                  const char *const *more_flags, struct process *process, struct error *error);

// Runs llc on a case, and says what became of it.
bool pipeline_judge(struct arena *arena, const char *llc, const struct pipeline *pipeline,
                    struct outcome *outcome, struct error *error);

// Whether a file's first RUN line is a command of llc's that shows this failure.
bool llc_shows(struct arena *arena, const char *llc, const char *text,
               const struct outcome *failure);
