// A bump allocator. One case lives in one arena, and is freed with one call.
//
// A zeroed `struct arena` is ready for use. Running out of memory aborts.
#pragma once

#include <stddef.h>

struct arena {
    char *next, *end;
    struct arena_chunk *chunks;
};

// Returns `size` zeroed bytes, aligned for any scalar, that last until the next reset.
void *arena_alloc(struct arena *arena, size_t size);
void *arena_copy(struct arena *arena, const void *bytes, size_t size);
char *arena_strndup(struct arena *arena, const char *chars, size_t length);
char *arena_strdup(struct arena *arena, const char *string);
char *arena_printf(struct arena *arena, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// Frees every allocation, and keeps some memory for the next case.
void arena_reset(struct arena *arena);
void arena_free(struct arena *arena);

#define ARENA_ARRAY(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (count)))
#define ARENA_NEW(arena, type) ARENA_ARRAY(arena, type, 1)
