// The lexer of function bodies: a position in a text, and the words that can be taken from it.
//
// Each call that takes something also skips the blanks and comments after it, but no line end.
#pragma once

#include "core/support/file.h"

#include <stdint.h>
#include <string.h>

struct span {
    const char *chars;
    size_t length;
};

// For printf's "%.*s", cut to a length that suits a message.
#define SPAN_ARGS(span) ((span).length < 80 ? (int)(span).length : 80), (span).chars

static inline struct span span_of(const char *string) {
    struct span span = {string, strlen(string)};
    return span;
}

static inline bool spans_equal(struct span a, struct span b) {
    return a.length == b.length && !memcmp(a.chars, b.chars, a.length);
}

static inline bool span_is(struct span span, const char *string) {
    return span.length && *span.chars == *string && !strncmp(span.chars, string, span.length) &&
           !string[span.length];
}

// The index of the string that equals the span, or -1. A NULL string equals nothing.
int span_find(struct span span, const char *const *strings, size_t count);

struct cursor {
    const char *at;   // the text ends with a NUL
    const char *text; // the lines of `source` from `first_line` on, perhaps with less indent
    uint32_t first_line, line;
    const struct source *source;
    struct arena *arena;
    struct error *error;
};

// Reports an error at `place`, a pointer into the text, and returns false.
bool cursor_fail(const struct cursor *cursor, const char *place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// Reports that `what` should have come next, and returns false.
bool cursor_expected(const struct cursor *cursor, const char *what);

void cursor_skip_comments(struct cursor *cursor);

static inline void cursor_skip(struct cursor *cursor, size_t length) {
    const char *at = cursor->at + length;
    while (*at == ' ' || *at == '\t')
        at++;
    cursor->at = at;
    if (*at == ';' || *at == '/')
        cursor_skip_comments(cursor);
}

void cursor_skip_empty_lines(struct cursor *cursor);

static inline bool cursor_at_line_end(const struct cursor *cursor) {
    return *cursor->at == '\n' || !*cursor->at;
}

static inline bool cursor_sees(const struct cursor *cursor, const char *prefix) {
    for (const char *at = cursor->at; *prefix; at++, prefix++)
        if (*at != *prefix)
            return false;
    return true;
}

static inline bool cursor_take(struct cursor *cursor, const char *prefix) {
    if (!cursor_sees(cursor, prefix))
        return false;
    cursor_skip(cursor, strlen(prefix));
    return true;
}

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

// The letters, digits and `_-$` at `chars`; a word may also have dots.
struct span name_at(const char *chars);
struct span word_at(const char *chars);

// Takes a decimal or 0x number. `what` names it in the error if it is absent or above `limit`.
bool cursor_number(struct cursor *cursor, const char *what, uint64_t limit, uint64_t *number);

enum verbatim_end {
    VERBATIM_GROUP,   // after the bracket that closes the first one
    VERBATIM_OPERAND, // before the comma, or whatever else ends an operand
    VERBATIM_LIST,    // the same, but commas and registers are part of it
};

// Takes text that is kept without being understood, and returns a copy with its spacing evened.
// Returns NULL if it is empty, or if a bracket or quote is left open.
const char *cursor_verbatim(struct cursor *cursor, enum verbatim_end end);
