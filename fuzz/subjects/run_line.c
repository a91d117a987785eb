#include "fuzz/subjects/run_line.h"

#include "core/support/strings.h"

#include <ctype.h>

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

// Splits as a shell would, and expands nothing. Returns the pipe, separator or NUL that ends the
// command.
static const char *split_words(struct arena *arena, const char *c, struct run_line *line) {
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
    return c;
}

bool run_line_runs_llc(const struct run_line *line) {
    LIST_EACH (word, &line->words)
        if (**word != '-' && strstr(*word, "llc"))
            return true;
    return false;
}

// In `opt %s | llc -mcpu=gfx900`, the flags that matter are those of the second command.
static struct run_line choose_command(struct arena *arena, const char *commands) {
    struct run_line first = {0};
    const char *end = split_words(arena, commands, &first);
    if (run_line_runs_llc(&first))
        return first;
    while (*end) {
        struct run_line later = {0};
        end = split_words(arena, end + 1, &later);
        if (later.words.count && starts_with(later.words.items[0], "llc"))
            return later;
    }
    return first;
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

// As in llc, the last use of an option wins.
static const char *find_last(const struct run_line *line, const char *name) {
    const char *value = NULL;
    for (uint32_t i = line->words.count; i-- && !value;)
        value = value_of(line, i, name);
    return value;
}

// The values of every use of an option that is a list, joined with commas.
static const char *find_all(struct arena *arena, const struct run_line *line, const char *name) {
    struct text joined = {0};
    for (uint32_t i = 0; i < line->words.count; i++) {
        const char *value = value_of(line, i, name);
        if (value)
            text_printf(&joined, "%s%s", joined.length ? "," : "", value);
    }
    return joined.chars ? text_keep(arena, &joined) : NULL;
}

static const char *find_triple(const struct run_line *line) {
    const char *triple = find_last(line, "mtriple"), *architecture = find_last(line, "march");
    if (triple)
        return triple;
    return same_text(architecture, "x86-64") ? "x86_64" : architecture;
}

struct run_line run_line_read(struct arena *arena, const struct source *source) {
    struct text command = {0};
    join_command(source->chars, &command);
    struct run_line line = choose_command(arena, text_string(&command));
    text_free(&command);

    line.target = (struct mir_target_spec){find_triple(&line), find_last(&line, "mcpu"),
                                           find_all(arena, &line, "mattr")};
    line.passes = find_all(arena, &line, "run-pass");
    if (!line.passes)
        line.passes = find_last(&line, "passes");
    line.scheduler = find_last(&line, "pre-RA-sched");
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
