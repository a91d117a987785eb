// A parsed command line, and the commands that take one.
#pragma once

#include "fuzz/subjects/subject.h"

enum exit_status { EXIT_CLEAN, EXIT_FINDINGS, EXIT_UNUSABLE };

struct string_list {
    const char **items;
    uint32_t count, capacity;
};

// An option that was not given is NULL, false or 0, unless a default is noted.
struct invocation {
    struct string_list arguments; // those that are not options, after the command
    struct settings settings;     // `llc` is the first of `llcs`
    struct string_list llcs, seed_folders;

    bool json, trace, no_seeds, update_baseline, seed_given;
    uint64_t seed;
    uint64_t count; // default 1
    uint64_t size;  // default 50
    uint64_t jobs;  // default: the number of cores
    uint64_t runs, memory_limit_mb;
    double seconds;      // --time
    double case_seconds; // --timeout, default 10; already given to the guard
    const char *engine, *baseline, *out, *output, *test, *junit, *sarif, *markdown, *peers;
};

// Prints "mirfuzz: " and the message on standard error, and returns EXIT_UNUSABLE.
enum exit_status complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

enum exit_status command_fuzz(const struct invocation *invocation);
enum exit_status command_check(const struct invocation *invocation);
enum exit_status command_gen(const struct invocation *invocation);
enum exit_status command_opt(const struct invocation *invocation);
enum exit_status command_exec(const struct invocation *invocation);
enum exit_status command_reduce(const struct invocation *invocation);
enum exit_status command_triage(const struct invocation *invocation);
enum exit_status command_report(const struct invocation *invocation);
enum exit_status command_merge(const struct invocation *invocation);

// Commands that mirfuzz gives to its own child processes. They get their arguments unparsed.
enum exit_status command_worker(int count, char **arguments);
enum exit_status command_investigate(int count, char **arguments);
