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

// The first number of the set from `from` on, or `limit` if there is none below it.
static inline size_t bits_next(const uint64_t *set, size_t from, size_t limit) {
    for (; from < limit; from = (from | 63) + 1) {
        uint64_t rest = set[from / 64] >> from % 64;
        if (rest)
            return from + (size_t)__builtin_ctzll(rest);
    }
    return limit;
}

#define BITS_EACH(number, set, limit)                                   \
    for (size_t(number) = bits_next(set, 0, limit); (number) < (limit); \
         (number) = bits_next(set, (number) + 1, limit))
