#include "core/support/arena.h"

#include <sanitizer/asan_interface.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Free space is kept zeroed, so one large memset at a reset replaces many small ones.
struct arena_chunk {
    struct arena_chunk *older;
    size_t size;
    char bytes[];
};

enum { ALIGNMENT = 8, FIRST_CHUNK = 64 << 10, LARGEST_KEPT_CHUNK = 16 << 20 };

static void open_chunk(struct arena *arena, struct arena_chunk *chunk) {
    arena->chunks = chunk;
    arena->next = chunk->bytes;
    arena->end = chunk->bytes + chunk->size;
    ASAN_POISON_MEMORY_REGION(chunk->bytes, chunk->size);
}

__attribute__((noinline)) static void add_chunk(struct arena *arena, size_t needed) {
    size_t size = arena->chunks ? arena->chunks->size * 2 : FIRST_CHUNK;
    if (size > LARGEST_KEPT_CHUNK)
        size = LARGEST_KEPT_CHUNK;
    if (size < needed)
        size = needed;
    struct arena_chunk *chunk = calloc(1, sizeof *chunk + size);
    if (!chunk)
        abort();
    chunk->older = arena->chunks;
    chunk->size = size;
    open_chunk(arena, chunk);
}

void *arena_alloc(struct arena *arena, size_t size) {
    size_t padded = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (padded >= (size_t)(arena->end - arena->next))
        add_chunk(arena, padded);
    void *bytes = arena->next;
    arena->next += padded;
    ASAN_UNPOISON_MEMORY_REGION(bytes, size);
    return bytes;
}

void *arena_copy(struct arena *arena, const void *bytes, size_t size) {
    void *copy = arena_alloc(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_strndup(struct arena *arena, const char *chars, size_t length) {
    char *copy = arena_alloc(arena, length + 1);
    return length ? memcpy(copy, chars, length) : copy;
}

char *arena_strdup(struct arena *arena, const char *string) {
    return arena_strndup(arena, string, strlen(string));
}

char *arena_printf(struct arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);

    char *string = arena_alloc(arena, size);
    va_start(arguments, format);
    vsnprintf(string, size, format, arguments);
    va_end(arguments);
    return string;
}

static void free_chunks(struct arena_chunk *chunk) {
    while (chunk) {
        struct arena_chunk *older = chunk->older;
        free(chunk);
        chunk = older;
    }
}

void arena_reset(struct arena *arena) {
    struct arena_chunk *newest = arena->chunks;
    if (!newest || newest->size > LARGEST_KEPT_CHUNK) {
        arena_free(arena);
        return;
    }
    free_chunks(newest->older);
    newest->older = NULL;
    size_t used = (size_t)(arena->next - newest->bytes);
    ASAN_UNPOISON_MEMORY_REGION(newest->bytes, used);
    memset(newest->bytes, 0, used);
    open_chunk(arena, newest);
}

void arena_free(struct arena *arena) {
    free_chunks(arena->chunks);
    *arena = (struct arena){0};
}
