// Parses a command line by the tables in syntax.c.
#include "fuzz/cli/syntax.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_DURATION = 366 * 86400 };

bool command_takes(const struct command *command, const struct option *option) {
    size_t length = strlen(command->name);
    for (const char *c = option->commands; (c = strstr(c, command->name)); c += length)
        if ((c == option->commands || c[-1] == ' ') && (!c[length] || c[length] == ' '))
            return true;
    return false;
}

static const char *skip_dashes(const char *word) {
    return word + strspn(word, "-");
}

static const struct option *find_option(const char *word) {
    const char *name = skip_dashes(word);
    size_t length = strcspn(name, "=");
    for (const struct option *option = options; option->name; option++)
        if (strncmp(skip_dashes(option->name), name, length) == 0 &&
            !skip_dashes(option->name)[length])
            return option;
    return NULL;
}

static bool parse_number(const struct option *option, const char *value, uint64_t *number,
                         struct error *error) {
    char *end = NULL;
    errno = 0;
    *number = strtoull(value, &end, 10);
    if (isdigit((unsigned char)*value) && !*end && !errno && *number >= option->least &&
        *number <= option->most)
        return true;
    return fail(error, "%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'",
                option->name, option->least, option->most, value);
}

// "90", "90s", "1.5h" and "1h30m" are all durations.
static bool parse_duration(const struct option *option, const char *value, double *seconds,
                           struct error *error) {
    static const char units[] = "smhd";
    static const double unit_seconds[] = {1, 60, 3600, 86400};
    const char *c = value;
    for (*seconds = 0; isdigit((unsigned char)*c);) {
        char *end = NULL;
        double amount = strtod(c, &end);
        const char *unit = *end ? strchr(units, *end) : NULL;
        *seconds += amount * (unit ? unit_seconds[unit - units] : 1);
        c = end + (unit != NULL);
    }
    if (!*c && *seconds > 0 && *seconds <= LONGEST_DURATION)
        return true;
    return fail(error, "%s takes a time such as 90s, 10m or 8h, not '%s'", option->name, value);
}

static bool store_value(struct arena *arena, const struct option *option, const char *value,
                        struct invocation *invocation, struct error *error) {
    void *member = (char *)invocation + option->offset;
    switch (option->kind) {
    case VALUE_NONE:
        *(bool *)member = true;
        return !value || fail(error, "%s takes no value", option->name);
    case VALUE_TEXT:
        *(const char **)member = value;
        // llc takes an empty -mcpu or -mattr; an empty path is an unset variable.
        return *value || option->name[1] == 'm' ||
               fail(error, "%s has an empty value", option->name);
    case VALUE_TEXTS:
        LIST_PUSH(arena, (struct string_list *)member, value);
        return true;
    case VALUE_NUMBER:
        invocation->seed_given |= member == &invocation->seed;
        return parse_number(option, value, member, error);
    default:
        return parse_duration(option, value, member, error);
    }
}

static bool check_whole(const struct command *command, struct invocation *invocation,
                        struct error *error) {
    uint32_t count = invocation->arguments.count;
    if (count < command->least_arguments || count > command->most_arguments)
        return fail(error, "usage: mirfuzz %s %s", command->name, command->arguments);
    if (invocation->llcs.count > 1 && strcmp(command->name, "triage") != 0)
        return fail(error, "only triage takes more than one --llc");
    if (invocation->llcs.count)
        invocation->settings.llc = invocation->llcs.items[0];
    return true;
}

// Those that this process may use, which a container or a cluster narrows.
static uint64_t count_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

bool parse_invocation(struct arena *arena, const struct command *command, int count, char **words,
                      struct invocation *invocation, struct error *error) {
    *invocation =
        (struct invocation){.count = 1, .size = 50, .jobs = count_cores(), .case_seconds = 10};
    bool options_ended = false;
    for (int i = 0; i < count; i++) {
        const char *word = words[i];
        if (options_ended || word[0] != '-' || !word[1]) {
            LIST_PUSH(arena, &invocation->arguments, word);
            continue;
        }
        options_ended = strcmp(word, "--") == 0;
        if (options_ended)
            continue;

        const struct option *option = find_option(word);
        if (!option || !command_takes(command, option))
            return fail(error, "%s has no option '%s'; see `mirfuzz %s --help`", command->name,
                        word, command->name);
        const char *equals = strchr(word, '='), *value = equals ? equals + 1 : NULL;
        if (!value && option->kind != VALUE_NONE) {
            if (++i == count)
                return fail(error, "%s needs a value: %s", option->name, option->value_name);
            value = words[i];
        }
        if (!store_value(arena, option, value, invocation, error))
            return false;
    }
    return check_whole(command, invocation, error);
}
