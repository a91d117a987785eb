// A test file's RUN line, read as data. Nothing in it is ever executed.
#pragma once

#include "core/mir/target.h"
#include "core/support/file.h"
#include "core/support/text.h"

// Each member is NULL where the line does not give it.
struct run_line {
    struct mir_target_spec target;
    const char *passes;       // -run-pass or -passes, joined with commas
    const char *scheduler;    // -pre-RA-sched
    LIST(const char *) words; // the whole command, unquoted
};

// Reads the first RUN line, with its continuations: its first llc command, or else its first.
struct run_line run_line_read(struct arena *arena, const struct source *source);

bool run_line_runs_llc(const struct run_line *line);

// Appends " -mtriple=... -mcpu=... -mattr=...", leaving out the empty ones.
void run_line_print_target(struct text *out, const struct mir_target_spec *target);
