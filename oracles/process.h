// Runs other programs, never through a shell.
#pragma once

#include "core/support/error.h"
#include "core/support/text.h"

struct process {
    const char *const *arguments; // ends with NULL; the first is looked up on PATH
    const char *input;            // its standard input, or NULL
    size_t input_length;
    unsigned cpu_seconds; // 0 for no limit

    struct text output, errors; // what it printed; process_free releases them
    int status;                 // its exit status, or -1 if a signal ended it
    int signal;
    bool timed_out;
};

// Runs a program to its end. Fails only if it cannot be started. It does not outlive its parent.
bool process_run(struct process *process, struct error *error);
void process_free(struct process *process);

// The path of the running program.
const char *process_self(void);
