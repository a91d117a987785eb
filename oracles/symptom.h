// A failure in one line that is the same on every run and machine, whatever the register numbers.
#pragma once

#include "core/support/arena.h"
#include "core/support/text.h"

#include <stdbool.h>

// How much of a log's line counts: no blanks at its end, and no more than a message could need.
size_t log_line_length(const char *line);

// The message of the first "*** Bad machine code" report in a log, or NULL.
const char *symptom_of_verifier_log(struct arena *arena, const char *log);

// What killed a program of LLVM's, from its standard error: a failed assertion, a fatal error, or
// the signal (0 if unknown) and the innermost frames. NULL if nothing says that it died.
const char *symptom_of_crash_log(struct arena *arena, const char *log, int signal);

// Appends "fatal error: " and the first line of a reason, without its numbers and operands.
void symptom_add_fatal_error(struct text *symptom, const char *reason);

// A symptom of the form "SIGSEGV in f < g < h", built innermost frame first.
struct stack_symptom {
    struct text text;
    unsigned frames;
};

struct stack_symptom stack_symptom_start(int signal);
// Takes a demangled name, which may be followed by more text. Frames that only report the crash
// are left out. Returns false once the symptom has enough.
bool stack_symptom_add(struct stack_symptom *symptom, const char *function);

// Whether it matches any of some shell patterns, separated by '|'. NULL matches nothing.
bool symptom_matches(const char *symptom, const char *patterns);
