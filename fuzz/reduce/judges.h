// The ways of deciding whether a candidate still fails. Each function runs a whole reduction.
#pragma once

#include "fuzz/reduce/reduce.h"
#include "oracles/process.h"

// With the subject's own oracles, in this process.
bool reduce_with_oracles(struct reduction *reduction, struct arena *arena, struct session *session,
                         const struct test_case *test_case, const struct outcome *cause,
                         struct error *error);

// A program that is given a candidate's path as its last argument, and exits with 0 if it fails.
struct test_program {
    const char *const *arguments; // ends with NULL
    const char *folder;           // for the candidates' files
};

bool reduce_mir_with_program(struct reduction *reduction, struct arena *arena, struct source source,
                             const struct settings *settings, const struct test_program *program,
                             struct error *error);

// Hands over to llvm-reduce.
bool reduce_ir_with_program(struct reduction *reduction, struct arena *arena, struct source source,
                            const struct test_program *program, struct error *error);

// Says that the program does not accept the file as it was given, and returns false.
bool fail_at_start(struct error *error, const char *file);

// The comment lines of a file that hold "RUN:". Its other checks would not fit a reduced file.
const char *copy_run_lines(struct arena *arena, const char *text);

// Waits for a process that is `apart`, unless the watcher wants to stop. Says whether it got there.
bool await_while_watched(const struct reduction *reduction, struct process *process);
