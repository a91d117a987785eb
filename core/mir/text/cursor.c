#include "core/mir/text/cursor.h"

#include "core/mir/text/spelling.h"

#include <stdarg.h>
#include <stdio.h>

int span_find(struct span span, const char *const *strings, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (strings[i] && span_is(span, strings[i]))
            return (int)i;
    return -1;
}

// YAML has taken the indent off the text's lines, so columns are counted from the line's end.
static unsigned column_in_source(const struct source *source, uint32_t line, const char *place) {
    const char *start = source->chars;
    for (uint32_t i = 1; i < line && *start; i++) {
        start = strchrnul(start, '\n');
        start += *start == '\n';
    }
    size_t length = strcspn(start, "\n"), rest = strcspn(place, "\n");
    return rest <= length ? (unsigned)(length - rest + 1) : 1;
}

bool cursor_fail(const struct cursor *cursor, const char *place, const char *format, ...) {
    char message[sizeof cursor->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    uint32_t line = cursor->first_line;
    for (const char *at = cursor->text; at < place; at++)
        line += *at == '\n';
    return fail_at(cursor->error, cursor->source->name, line,
                   column_in_source(cursor->source, line, place), "%s", message);
}

bool cursor_expected(const struct cursor *cursor, const char *what) {
    if (cursor_at_line_end(cursor))
        return cursor_fail(cursor, cursor->at, "expected %s before the end of the line", what);
    if ((unsigned char)*cursor->at > '~')
        return cursor_fail(cursor, cursor->at, "expected %s, found a non-ASCII character", what);
    struct span found = {cursor->at, 1};
    while (found.chars[found.length] > ' ' && found.chars[found.length] != ',')
        found.length++;
    return cursor_fail(cursor, cursor->at, "expected %s, found '%.*s'", what, SPAN_ARGS(found));
}

void cursor_skip_comments(struct cursor *cursor) {
    while (cursor_sees(cursor, "/*")) {
        const char *end = cursor->at + 2;
        while (*end && *end != '\n' && !(end[0] == '*' && end[1] == '/'))
            end++;
        if (*end != '*')
            return;
        cursor->at = end + 2 + strspn(end + 2, " \t");
    }
    if (*cursor->at == ';')
        cursor->at = strchrnul(cursor->at, '\n');
}

void cursor_skip_empty_lines(struct cursor *cursor) {
    for (cursor_skip(cursor, 0); *cursor->at == '\n'; cursor_skip(cursor, 1))
        cursor->line++;
}

static bool is_name_char(char c) {
    // A bit for each ASCII character: `$`, `-` and digits, then letters and `_`.
    static const uint64_t name_chars[4] = {0x03ff201000000000, 0x07fffffe87fffffe};
    return name_chars[(unsigned char)c / 64] >> (unsigned char)c % 64 & 1;
}

struct span name_at(const char *chars) {
    size_t length = 0;
    while (is_name_char(chars[length]))
        length++;
    return (struct span){chars, length};
}

struct span word_at(const char *chars) {
    size_t length = name_at(chars).length;
    while (chars[length] == '.')
        length += 1 + name_at(chars + length + 1).length;
    return (struct span){chars, length};
}

static unsigned digit_value(char c) {
    if (is_digit(c))
        return (unsigned)(c - '0');
    unsigned letter = (unsigned)(c | 0x20) - 'a';
    return letter < 6 ? letter + 10 : 16;
}

bool cursor_number(struct cursor *cursor, const char *what, uint64_t limit, uint64_t *number) {
    const char *at = cursor->at;
    if (!is_digit(*at))
        return cursor_expected(cursor, what);
    unsigned base = at[0] == '0' && (at[1] | 0x20) == 'x' && digit_value(at[2]) < 16 ? 16 : 10;
    at += base == 16 ? 2 : 0;
    uint64_t value = 0;
    for (unsigned digit; (digit = digit_value(*at)) < base; at++)
        if (__builtin_mul_overflow(value, base, &value) ||
            __builtin_add_overflow(value, digit, &value) || value > limit)
            return cursor_fail(cursor, cursor->at, "%s may be at most %llu", what,
                               (unsigned long long)limit);
    *number = value;
    cursor_skip(cursor, (size_t)(at - cursor->at));
    return true;
}

// Outside brackets, whether `next` follows the verbatim text and is no part of it.
static bool ends_verbatim(struct cursor next, enum verbatim_end end, bool after_blank) {
    if (end == VERBATIM_GROUP || *next.at == '{' || *next.at == '}' || cursor_sees(&next, "::"))
        return true;
    if (end == VERBATIM_OPERAND)
        return *next.at == ',' || (after_blank && (*next.at == '%' || *next.at == '$'));
    return cursor_take(&next, ",") && is_annotation_keyword(word_at(next.at));
}

// The length of the quoted string or single character at `at`; 0 if the quote is left open.
static size_t piece_length(const char *at) {
    if (*at != '"' && *at != '`')
        return 1;
    const char stops[] = {*at, '\n', '\0'};
    size_t inside = strcspn(at + 1, stops);
    return at[1 + inside] == *at ? inside + 2 : 0;
}

// Moves past the text, and copies it to `out` unless that is NULL. Returns its length, or 0.
static size_t scan_verbatim(struct cursor *cursor, enum verbatim_end end, char *out) {
    const char *outermost = NULL;
    size_t length = 0, depth = 0;
    bool after_blank = false;
    while (!cursor_at_line_end(cursor) && (depth || (!length && *cursor->at != ',') ||
                                           !ends_verbatim(*cursor, end, after_blank))) {
        const char *at = cursor->at;
        size_t piece = piece_length(at);
        if (!piece)
            return cursor_fail(cursor, at, "this quote is not closed on its line");
        if ((*at == '(' || *at == '<') && !depth++)
            outermost = at;
        if ((*at == ')' || *at == '>') && !depth--)
            return cursor_fail(cursor, at, "'%c' closes no bracket", *at);
        if (out && after_blank)
            out[length] = ' ';
        length += after_blank;
        if (out)
            memcpy(out + length, at, piece);
        length += piece;
        cursor_skip(cursor, piece);
        after_blank = cursor->at != at + piece;
    }
    if (depth)
        return cursor_fail(cursor, outermost, "'%c' is not closed on its line", *outermost);
    return length ? length : cursor_expected(cursor, "an operand");
}

const char *cursor_verbatim(struct cursor *cursor, enum verbatim_end end) {
    struct cursor trial = *cursor;
    size_t length = scan_verbatim(&trial, end, NULL);
    if (!length)
        return NULL;
    char *copy = arena_alloc(cursor->arena, length + 1);
    if (memchr(cursor->at, '\t', length) || cursor->at + length != trial.at) {
        scan_verbatim(cursor, end, copy);
        return copy;
    }
    memcpy(copy, cursor->at, length);
    *cursor = trial;
    return copy;
}
