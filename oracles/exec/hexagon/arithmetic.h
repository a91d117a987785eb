// The vocabulary of opcodes.def. Values are 64 bits wide, and every function is total.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Shifts that lose every bit when the amount is 64 or more.
static inline uint64_t left(uint64_t value, uint64_t amount) {
    return amount < 64 ? value << amount : 0;
}

static inline uint64_t right(uint64_t value, uint64_t amount) {
    return amount < 64 ? value >> amount : 0;
}

static inline uint64_t zx(uint64_t value, uint64_t bits) {
    return value & (left(1, bits) - 1);
}

static inline int64_t sx(uint64_t value, uint64_t bits) {
    uint64_t sign = left(1, bits - 1);
    return (int64_t)((zx(value, bits) ^ sign) - sign);
}

static inline int64_t s32(uint64_t value) {
    return (int32_t)value;
}

static inline int64_t s64(uint64_t value) {
    return (int64_t)value;
}

static inline uint64_t low(uint64_t word) {
    return word & 0xffff;
}

static inline uint64_t high(uint64_t word) {
    return word >> 16 & 0xffff;
}

static inline uint64_t join(uint64_t upper, uint64_t lower, unsigned bits) {
    return upper << bits | zx(lower, bits);
}

// A scalar compare sets all eight bits of a predicate, or none.
static inline uint64_t all(bool condition) {
    return condition ? 0xff : 0;
}

static inline int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t most(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static inline uint64_t magnitude(int64_t value) {
    return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

static inline int64_t saturate(int64_t value, unsigned bits) {
    return most(-(1LL << (bits - 1)), least(value, (1LL << (bits - 1)) - 1));
}

static inline int64_t saturate_unsigned(int64_t value, unsigned bits) {
    return most(0, least(value, (1LL << bits) - 1));
}

// A shift amount in a register has seven bits, and a negative one shifts the other way.
static inline int64_t amount(uint64_t word) {
    return sx(word, 7);
}

static inline uint64_t lsl(uint64_t value, int64_t by) {
    return by < 0 ? right(value, -by) : left(value, by);
}

static inline uint64_t asl(int64_t value, int64_t by) {
    return by < 0 ? (uint64_t)(value >> least(-by, 63)) : left(value, by);
}

static inline uint64_t rotate(uint64_t value, uint64_t by, unsigned bits) {
    return left(value, by) | right(value, bits - by);
}

// Eight of the sixteen bytes of two pairs.
static inline uint64_t align(uint64_t upper, uint64_t lower, uint64_t first_byte) {
    return right(lower, 8 * first_byte) | left(upper, 64 - 8 * first_byte);
}

static inline uint64_t insert(uint64_t into, uint64_t field, uint64_t width, int64_t offset) {
    return offset < 0 ? 0
                      : (into & ~left(zx(~0ULL, width), offset)) | left(zx(field, width), offset);
}

static inline uint64_t leading_zeros(uint64_t value, unsigned bits) {
    return zx(value, bits) ? __builtin_clzll(value << (64 - bits)) : bits;
}

static inline uint64_t leading_bits(uint64_t value, unsigned bits) {
    return leading_zeros(sx(value, bits) < 0 ? ~value : value, bits);
}

static inline uint64_t trailing_zeros(uint64_t value, unsigned bits) {
    return zx(value, bits) ? __builtin_ctzll(value) : bits;
}

// A byte of ones for each bit of a predicate.
static inline uint64_t byte_mask(uint64_t predicate) {
    uint64_t mask = 0;
    for (unsigned byte = 0; byte < 8; byte++)
        mask |= all(predicate >> byte & 1) << 8 * byte;
    return mask;
}

static inline uint64_t splat(uint64_t element, unsigned bits) {
    return zx(element, bits) * (UINT64_MAX / zx(~0ULL, bits));
}

// Every second element, from the first, zero-extended in place.
static inline uint64_t evens(uint64_t vector, unsigned bits) {
    return vector & splat(zx(~0ULL, bits), 2 * bits);
}

// The low elements of a vector, each extended or truncated from one size to another.
static inline uint64_t resize(uint64_t vector, unsigned from, unsigned to, bool is_signed) {
    uint64_t result = 0;
    for (unsigned i = 0; i < 64 / most(from, to); i++) {
        uint64_t element = vector >> i * from;
        result |= zx(is_signed ? (uint64_t)sx(element, from) : zx(element, from), to) << i * to;
    }
    return result;
}

enum element_operation { ADD, SUB, MIN, MAX, ASL, ASR, LSR, EQ, GT, GTU };

static inline uint64_t apply(enum element_operation operation, uint64_t a, uint64_t b,
                             unsigned bits) {
    switch (operation) {
    case ADD:
        return a + b;
    case SUB:
        return a - b;
    case MIN:
        return least(sx(a, bits), sx(b, bits));
    case MAX:
        return most(sx(a, bits), sx(b, bits));
    case ASL:
        return left(a, b);
    case ASR:
        return asl(sx(a, bits), -s64(b));
    case LSR:
        return right(a, b);
    case EQ:
        return all(a == b);
    case GT:
        return all(sx(a, bits) > sx(b, bits));
    default:
        return all(a > b);
    }
}

// A vector compare gives each element as many predicate bits as it has bytes.
static inline uint64_t each(enum element_operation operation, unsigned bits, uint64_t a,
                            uint64_t b) {
    unsigned result_bits = operation >= EQ ? bits / 8 : bits;
    uint64_t result = 0;
    for (unsigned i = 0; i < 64 / bits; i++) {
        uint64_t element = apply(operation, zx(a >> i * bits, bits), zx(b >> i * bits, bits), bits);
        result |= zx(element, result_bits) << i * result_bits;
    }
    return result;
}
