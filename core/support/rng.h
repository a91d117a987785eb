// A small random generator (SplitMix64). Any state is a good seed, and gives the same numbers on
// every machine.
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct rng {
    uint64_t state;
};

// Scrambles a word, so that every bit of the result depends on every bit of it.
static inline uint64_t rng_mix(uint64_t word) {
    word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9U;
    word = (word ^ (word >> 27)) * 0x94d049bb133111ebU;
    return word ^ (word >> 31);
}

static inline uint64_t rng_next(struct rng *rng) {
    return rng_mix(rng->state += 0x9e3779b97f4a7c15U);
}

// A number in [0, limit), or 0 when `limit` is 0.
static inline uint32_t rng_below(struct rng *rng, uint32_t limit) {
    return (uint32_t)((rng_next(rng) >> 32) * limit >> 32);
}

static inline bool rng_percent(struct rng *rng, uint32_t percent) {
    return rng_below(rng, 100) < percent;
}

#define RNG_PICK(rng, array) ((array)[rng_below(rng, sizeof(array) / sizeof(array)[0])])
