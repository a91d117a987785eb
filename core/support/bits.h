// Sets of small numbers, as arrays of words.
#pragma once

#include "core/support/arena.h"

#include <stdbool.h>
#include <stdint.h>

static inline size_t bits_words(size_t limit) {
    return (limit + 63) / 64;
}

// An empty set that can hold the numbers below `limit`.
static inline uint64_t *bits_new(struct arena *arena, size_t limit) {
    return ARENA_ARRAY(arena, uint64_t, bits_words(limit));
}

static inline bool bits_has(const uint64_t *set, size_t number) {
    return set[number / 64] >> number % 64 & 1;
}

static inline void bits_add(uint64_t *set, size_t number) {
    set[number / 64] |= (uint64_t)1 << number % 64;
}

static inline void bits_remove(uint64_t *set, size_t number) {
    set[number / 64] &= ~((uint64_t)1 << number % 64);
}
