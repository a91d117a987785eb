#include "core/support/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Lengthens the text by `length` characters, and returns where they go.
static char *extend(struct text *text, size_t length) {
    if (text->length + length >= text->capacity) {
        text->capacity = 2 * (text->length + length) + 64;
        char *chars = realloc(text->chars, text->capacity);
        if (!chars)
            abort();
        text->chars = chars;
    }
    char *place = text->chars + text->length;
    text->length += length;
    place[length] = '\0';
    return place;
}

void text_append(struct text *text, const char *chars, size_t length) {
    char *place = extend(text, length);
    if (length)
        memcpy(place, chars, length);
}

void text_puts(struct text *text, const char *string) {
    text_append(text, string, strlen(string));
}

void text_putc(struct text *text, char c) {
    *extend(text, 1) = c;
}

void text_int(struct text *text, int64_t value) {
    char digits[20];
    char *end = digits + sizeof digits, *first = end;
    uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do
        *--first = (char)('0' + magnitude % 10);
    while (magnitude /= 10);
    if (value < 0)
        *--first = '-';
    text_append(text, first, (size_t)(end - first));
}

void text_printf(struct text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);

    char *place = extend(text, length);
    va_start(arguments, format);
    vsnprintf(place, length + 1, format, arguments);
    va_end(arguments);
}

const char *text_string(const struct text *text) {
    return text->chars ? text->chars : "";
}

void text_truncate(struct text *text, size_t length) {
    if (length < text->length) {
        text->length = length;
        text->chars[length] = '\0';
    }
}

void text_free(struct text *text) {
    free(text->chars);
    *text = (struct text){0};
}

const char *text_keep(struct arena *arena, struct text *text) {
    const char *kept = arena_strndup(arena, text->chars, text->length);
    text_free(text);
    return kept;
}
