#include "fuzz/triage/log.h"

#include "core/support/strings.h"
#include "core/support/text.h"

#include <string.h>

// The parts of a failure, in the order in which LLVM prints them. Any may be missing.
enum part { NO_PART, BANNER, REPORT, MESSAGE, STACK };

static const struct {
    const char *marker;
    enum part part;
} markers[] = {
    {"# After ", BANNER},     {"*** Bad machine code", REPORT},  {"LLVM ERROR: ", MESSAGE},
    {"Assertion `", MESSAGE}, {"UNREACHABLE executed", MESSAGE}, {"Stack dump:", STACK},
};

static enum part part_of(const char *line) {
    for (size_t i = 0; i < COUNT_OF(markers); i++)
        if (strstr(line, markers[i].marker))
            return markers[i].part;
    return NO_PART;
}

// Copies a line as llc would have printed it: without colours, the spaces of a web page, or clang's
// name for a fatal error.
static void clean_line(struct text *out, const char *line, const char *end) {
    static const char from_clang[] = "error in backend: ", no_break_space[] = "\xc2\xa0";
    text_truncate(out, 0);
    while (line < end) {
        if (line[0] == '\033' && line[1] == '[') {
            line += 2 + strspn(line + 2, "0123456789;");
            line += line < end;
        } else if (starts_with(line, from_clang)) {
            text_puts(out, "LLVM ERROR: ");
            line += strlen(from_clang);
        } else if (starts_with(line, no_break_space)) {
            text_putc(out, ' ');
            line += strlen(no_break_space);
        } else {
            text_putc(out, *line++);
        }
    }
    text_putc(out, '\n');
}

struct splitter {
    struct arena *arena;
    struct logged_failures failures;
    struct logged_failure open;
    struct text text;
    enum part last;
};

static void close_failure(struct splitter *splitter) {
    splitter->open.text = text_keep(splitter->arena, &splitter->text);
    if (splitter->last > BANNER)
        LIST_PUSH(splitter->arena, &splitter->failures.all, splitter->open);
}

static void add_line(struct splitter *splitter, const struct text *line, uint32_t number) {
    static const char label[] = "Program arguments: ";
    enum part part = part_of(line->chars);
    if (part &&
        (!splitter->last || part < splitter->last || (part == splitter->last && part != REPORT))) {
        close_failure(splitter);
        splitter->open = (struct logged_failure){number};
    }
    splitter->last = part ? part : splitter->last;
    if (splitter->last)
        text_append(&splitter->text, line->chars, line->length);
    const char *arguments = strstr(line->chars, label);
    if (arguments && splitter->last == STACK && !splitter->open.arguments)
        splitter->open.arguments = arena_strdup(splitter->arena, arguments + strlen(label));
}

const char *log_as_text(struct arena *arena, const struct source *log) {
    char *text = arena_alloc(arena, log->length + 1);
    struct source kept = {log->name, text};
    for (size_t i = 0; i < log->length; i++)
        if (log->chars[i])
            text[kept.length++] = log->chars[i];
    source_clean(arena, &kept, &(struct error){0});
    return kept.chars;
}

struct logged_failures log_split(struct arena *arena, const struct source *source) {
    const char *log = log_as_text(arena, source);
    struct splitter splitter = {arena};
    struct text line = {0};
    for (uint32_t number = 1; *log; number++) {
        const char *end = strchrnul(log, '\n');
        clean_line(&line, log, end);
        add_line(&splitter, &line, number);
        log = *end ? end + 1 : end;
    }
    close_failure(&splitter);
    text_free(&line);
    return splitter.failures;
}
