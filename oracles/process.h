// Runs other programs, never through a shell.
#pragma once

#include "core/support/error.h"
#include "core/support/text.h"

enum { PROCESS_STREAMS = 3 };

struct process {
    const char *const *arguments; // ends with NULL; the first is looked up on PATH
    const char *input;            // its standard input, or NULL
    size_t input_length;
    unsigned cpu_seconds; // 0 for no limit
    bool apart;           // in a process group of its own, which a terminal's Ctrl-C misses

    struct text output, errors; // what it printed; process_free releases them
    int status;                 // its exit status, or -1 if a signal ended it
    int signal;
    bool timed_out;

    int id, descriptor; // while it runs; poll() reports the descriptor as readable once it ends
    int streams[PROCESS_STREAMS];
};

// Runs a program to its end. Fails only if it cannot be started. It does not outlive its parent.
bool process_run(struct process *process, struct error *error);

// The same in steps. A process that was started must be waited for, once.
bool process_start(struct process *process, struct error *error);
bool process_has_ended(const struct process *process);
// Ends it at once, with its whole group if it is `apart`.
void process_kill(const struct process *process);
void process_wait(struct process *process);

void process_free(struct process *process);

// The path of the running program.
const char *process_self(void);
