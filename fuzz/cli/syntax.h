// The commands and their options. Parsing, --help, the man page and completion all read these.
#pragma once

#include "fuzz/cli/invocation.h"

enum value_kind { VALUE_NONE, VALUE_TEXT, VALUE_TEXTS, VALUE_NUMBER, VALUE_DURATION };

struct option {
    const char *name; // as documented; one dash or two are taken alike
    enum value_kind kind;
    const char *value_name;
    size_t offset;        // of its member in `struct invocation`
    const char *commands; // that take it, separated by spaces
    const char *help;
    uint64_t least, most; // for a number
};

struct command {
    const char *name, *arguments, *summary;
    enum exit_status (*run)(const struct invocation *invocation);
    uint32_t least_arguments, most_arguments;
};

// Each ends with a zeroed entry.
extern const struct command commands[];
extern const struct option options[];

bool command_takes(const struct command *command, const struct option *option);

// Reads the words after a command's name into `invocation`, whose lists live in the arena.
bool parse_invocation(struct arena *arena, const struct command *command, int count, char **words,
                      struct invocation *invocation, struct error *error);

// With no command, the overview.
void print_help(struct text *out, const struct command *command);
void print_man_page(struct text *out);
void print_completion(struct text *out);
