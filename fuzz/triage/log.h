// Finds LLVM's failures in the log of a build or a test run.
#pragma once

#include "core/support/file.h"
#include "core/support/list.h"

struct logged_failure {
    uint32_t line;         // where it starts
    const char *text;      // its part of the log, without colours
    const char *arguments; // of the program that failed, if its stack dump gives them; or NULL
};

struct logged_failures {
    LIST(struct logged_failure) all;
};

// A log may hold any bytes that a program printed. This drops NULs, and ends every line with LF.
const char *log_as_text(struct arena *arena, const struct source *log);

// Lines may have any prefix, such as a time stamp. The result lives in the arena.
struct logged_failures log_split(struct arena *arena, const struct source *source);
