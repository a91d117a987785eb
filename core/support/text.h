// A growing string on the heap. A zeroed `struct text` is empty; its owner calls text_free.
#pragma once

#include "core/support/arena.h"

#include <stdint.h>

struct text {
    char *chars; // NUL-terminated, or NULL before the first append
    size_t length, capacity;
};

void text_append(struct text *text, const char *chars, size_t length);
void text_puts(struct text *text, const char *string);
void text_putc(struct text *text, char c);
void text_int(struct text *text, int64_t value);
void text_printf(struct text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

// The contents, never NULL.
const char *text_string(const struct text *text);
void text_truncate(struct text *text, size_t length);
void text_free(struct text *text);
// Moves the contents into an arena, and frees the text.
const char *text_keep(struct arena *arena, struct text *text);
