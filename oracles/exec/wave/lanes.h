// Sets of lanes, and loops over a register's lanes in the host's vector instructions.
//
// `count` is the wave's size, 32 or 64. An output may be the same array as an input.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { MOST_LANES = 64 };

#define FIRST_OF_EACH_QUAD UINT64_C(0x1111111111111111)

// The quads that have a lane in the set.
static inline uint64_t touched_quads(uint64_t lanes) {
    lanes |= lanes >> 2;
    return ((lanes | lanes >> 1) & FIRST_OF_EACH_QUAD) * 15;
}

// The quads that have all four.
static inline uint64_t full_quads(uint64_t lanes) {
    return ~touched_quads(~lanes);
}

// Each expression is used both for one word and for a vector of them.
#define WORD_OPERATIONS(X)                     \
    X(WORD_ADD, a + b)                         \
    X(WORD_SUBTRACT, a - b)                    \
    X(WORD_SUBTRACT_REVERSED, b - a)           \
    X(WORD_MULTIPLY, (a) * (b))                \
    X(WORD_AND, (a) & (b))                     \
    X(WORD_OR, a | b)                          \
    X(WORD_XOR, a ^ b)                         \
    X(WORD_LEFT_REVERSED, b << (a & 31))       \
    X(WORD_RIGHT, a >> (b & 31))               \
    X(WORD_RIGHT_REVERSED, b >> (a & 31))      \
    X(WORD_LOW_HALVES, (a & 0xffff) | b << 16) \
    X(WORD_FIELD, a >> (b & 31) & ~(UINT32_MAX << (b >> 16 & 31)))

#define WORD_OPERATION_NAME(name, expression) name,
enum word_operation { WORD_OPERATIONS(WORD_OPERATION_NAME) };

// A one-to-one mixing of a word's bits.
#define SCRAMBLED(word) ((word) * 0x9e3779b1U ^ (word) * 0x9e3779b1U >> 15)

enum number_type { NUMBER_UNSIGNED, NUMBER_SIGNED, NUMBER_FLOAT };

uint32_t word_compute(enum word_operation operation, uint32_t a, uint32_t b);

void lanes_fill(uint32_t *out, uint32_t value, uint32_t count);
void lanes_compute(uint32_t *out, enum word_operation operation, const uint32_t *left,
                   const uint32_t *right, uint32_t count);
// Takes `chosen` in the lanes of `mask`, and `other` in the rest.
void lanes_select(uint32_t *out, uint64_t mask, const uint32_t *chosen, const uint32_t *other,
                  uint32_t count);
// The lanes whose outcome is in `condition`, a set of amdgpu_condition.
uint64_t lanes_compare(enum number_type type, unsigned condition, const uint32_t *left,
                       const uint32_t *right, uint32_t count);

// Counts the bits of each mask that stand for lower lanes. Bit 0 stands for lane `first`.
void lanes_count_lower(uint32_t *out, const uint32_t *masks, uint32_t first, uint32_t count);
// Gives each lane the bit of the lane that `sources` names.
uint64_t lanes_gather_bits(uint64_t bits, const uint8_t *sources, uint32_t count);

// out = SCRAMBLED(values + salt), or that added to it.
void lanes_scramble(uint32_t *out, const uint32_t *values, uint32_t salt, uint32_t count);
void lanes_absorb(uint32_t *out, const uint32_t *values, uint32_t salt, uint32_t count);
// Makes each lane depend on the three others of its quad.
void lanes_mix_quads(uint32_t *values, uint32_t count);
// Random words, reduced to the bits of `keep`.
void lanes_randomize(uint32_t *out, uint32_t seed, uint32_t keep, uint32_t count);
