#include "fuzz/subjects/run_line.h"

#include <ctype.h>
#include <string.h>

// Joins the first RUN line with those that it continues into by ending in a backslash.
static void join_command(const char *chars, struct text *command) {
    for (const char *run = strstr(chars, "RUN:"); run; run = strstr(run + 1, "RUN:")) {
        if (run > chars && (isalnum((unsigned char)run[-1]) || run[-1] == '-'))
            continue; // a disabled line, such as XUN: or NO-RUN:
        const char *start = run + strlen("RUN:");
        size_t length = strcspn(start, "\r\n");
        while (length && isspace((unsigned char)start[length - 1]))
            length--;
        bool continues = length && start[length - 1] == '\\';
        text_append(command, start, length - continues);
        if (!continues)
            return;
    }
}

// Splits as a shell would, up to the first pipe or separator, and expands nothing.
static void split_words(struct arena *arena, const char *c, struct run_line *line) {
    struct text word = {0};
    for (char quote = 0;; c++) {
        bool ends_command = !*c || (!quote && strchr("|;&", *c));
        if (ends_command || (!quote && isspace((unsigned char)*c))) {
            if (word.length)
                LIST_PUSH(arena, &line->words, arena_strdup(arena, word.chars));
            text_truncate(&word, 0);
            if (ends_command)
                break;
        } else if (quote ? *c == quote : *c == '"' || *c == '\'') {
            quote = quote ? '\0' : *c;
        } else {
            text_putc(&word, *c);
        }
    }
    text_free(&word);
}

// The value of word `index` if it is -NAME=VALUE, or -NAME followed by VALUE.
static const char *value_of(const struct run_line *line, uint32_t index, const char *name) {
    const char *word = line->words.items[index];
    size_t dashes = strspn(word, "-"), length = strlen(name);
    if (!dashes || strncmp(word + dashes, name, length) != 0)
        return NULL;
    const char *rest = word + dashes + length;
    if (*rest)
        return *rest == '=' ? rest + 1 : NULL;
    return index + 1 < line->words.count ? line->words.items[index + 1] : NULL;
}

// The values of every use of an option, joined with commas.
static const char *find_option(struct arena *arena, const struct run_line *line, const char *name) {
    const char *joined = NULL;
    for (uint32_t i = 0; i < line->words.count; i++) {
        const char *value = value_of(line, i, name);
        if (value)
            joined = joined ? arena_printf(arena, "%s,%s", joined, value) : value;
    }
    return joined;
}

static const char *find_either(struct arena *arena, const struct run_line *line, const char *name,
                               const char *other_name) {
    const char *value = find_option(arena, line, name);
    return value ? value : find_option(arena, line, other_name);
}

struct run_line run_line_read(struct arena *arena, const struct source *source) {
    struct run_line line = {0};
    struct text command = {0};
    join_command(source->chars, &command);
    split_words(arena, text_string(&command), &line);
    text_free(&command);

    line.target.triple = find_either(arena, &line, "mtriple", "march");
    if (line.target.triple && strcmp(line.target.triple, "x86-64") == 0)
        line.target.triple = "x86_64"; // -march's spelling
    line.target.cpu = find_option(arena, &line, "mcpu");
    line.target.features = find_option(arena, &line, "mattr");
    line.passes = find_either(arena, &line, "run-pass", "passes");
    line.scheduler = find_option(arena, &line, "pre-RA-sched");
    return line;
}

// lit hands RUN lines to a shell, and a target's names come from the user's files.
static void print_option(struct text *out, const char *option, const char *value) {
    if (!value || !*value)
        return;
    text_printf(out, " %s=", option);
    for (const char *c = value; *c; c++)
        text_putc(out, isalnum((unsigned char)*c) || strchr("+-_.,", *c) ? *c : '_');
}

void run_line_print_target(struct text *out, const struct mir_target_spec *target) {
    print_option(out, "-mtriple", target->triple);
    print_option(out, "-mcpu", target->cpu);
    print_option(out, "-mattr", target->features);
}
