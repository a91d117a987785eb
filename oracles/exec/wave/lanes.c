#include "oracles/exec/wave/lanes.h"

#include "core/amdgpu/isa.h"

// The loader picks the widest version that the processor has.
#ifdef __x86_64__
#define VECTORIZED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORIZED
#endif

enum { CHUNK = 32 };

typedef uint32_t chunk __attribute__((vector_size(4 * CHUNK), aligned(4), may_alias));
typedef int32_t signed_chunk __attribute__((vector_size(4 * CHUNK)));
typedef float float_chunk __attribute__((vector_size(4 * CHUNK)));

#define EACH_CHUNK(at, count) for (uint32_t at = 0; (at) < (count); (at) += CHUNK)
#define READ(lanes, at) (*(const chunk *)((lanes) + (at)))
#define WRITE(lanes, at) (*(chunk *)((lanes) + (at)))

// The lane numbers, each with some of its low bits flipped.
#define QUAD(first, flip) \
    (first) ^ (flip), ((first) + 1) ^ (flip), ((first) + 2) ^ (flip), ((first) + 3) ^ (flip)
#define NUMBERS(flip)                                                                            \
    QUAD(0, flip), QUAD(4, flip), QUAD(8, flip), QUAD(12, flip), QUAD(16, flip), QUAD(20, flip), \
        QUAD(24, flip), QUAD(28, flip)

static const chunk lane_numbers = {NUMBERS(0)};

#define COMPUTE(name, expression) \
    case name:                    \
        result = expression;      \
        break;

uint32_t word_compute(enum word_operation operation, uint32_t a, uint32_t b) {
    uint32_t result = 0;
    switch (operation) { WORD_OPERATIONS(COMPUTE) }
    return result;
}

VECTORIZED void lanes_fill(uint32_t *out, uint32_t value, uint32_t count) {
    EACH_CHUNK(at, count) {
        WRITE(out, at) = (chunk){0} + value;
    }
}

VECTORIZED void lanes_compute(uint32_t *out, enum word_operation operation, const uint32_t *left,
                              const uint32_t *right, uint32_t count) {
    EACH_CHUNK(at, count) {
        chunk a = READ(left, at), b = READ(right, at), result = {0};
        switch (operation) { WORD_OPERATIONS(COMPUTE) }
        WRITE(out, at) = result;
    }
}

VECTORIZED void lanes_select(uint32_t *out, uint64_t mask, const uint32_t *chosen,
                             const uint32_t *other, uint32_t count) {
    EACH_CHUNK(at, count) {
        chunk skipped = (chunk)(((uint32_t)(mask >> at) & 1U << lane_numbers) == 0);
        WRITE(out, at) = (READ(chosen, at) & ~skipped) | (READ(other, at) & skipped);
    }
}

static uint32_t all_if(unsigned condition) {
    return condition ? UINT32_MAX : 0;
}

VECTORIZED uint64_t lanes_compare(enum number_type type, unsigned condition, const uint32_t *left,
                                  const uint32_t *right, uint32_t count) {
    uint64_t mask = 0;
    EACH_CHUNK(at, count) {
        chunk a = READ(left, at), b = READ(right, at), less, greater, equal;
        if (type == NUMBER_FLOAT) {
            less = (chunk)((float_chunk)a < (float_chunk)b);
            greater = (chunk)((float_chunk)a > (float_chunk)b);
            equal = (chunk)((float_chunk)a == (float_chunk)b);
        } else {
            uint32_t bias = type == NUMBER_SIGNED ? 0 : 1U << 31;
            less = (chunk)((signed_chunk)(a ^ bias) < (signed_chunk)(b ^ bias));
            equal = (chunk)(a == b);
            greater = ~(less | equal);
        }
        chunk bits = ((less & all_if(condition & AMDGPU_IF_LESS)) |
                      (greater & all_if(condition & AMDGPU_IF_GREATER)) |
                      (equal & all_if(condition & AMDGPU_IF_EQUAL)) |
                      (~(less | greater | equal) & all_if(condition & AMDGPU_IF_UNORDERED))) &
                     1U << lane_numbers;
        mask |= (uint64_t)__builtin_reduce_or(bits) << at;
    }
    return mask;
}

VECTORIZED void lanes_count_lower(uint32_t *out, const uint32_t *masks, uint32_t first,
                                  uint32_t count) {
    EACH_CHUNK(at, count) {
        chunk lower = at == first ? ~(UINT32_MAX << lane_numbers) : (chunk){0} + all_if(at > first);
        WRITE(out, at) = __builtin_elementwise_popcount(READ(masks, at) & lower);
    }
}

VECTORIZED uint64_t lanes_gather_bits(uint64_t bits, const uint8_t *sources, uint32_t count) {
    uint64_t gathered = 0;
    for (uint32_t lane = 0; lane < count; lane++)
        gathered |= (bits >> (sources[lane] & (count - 1)) & 1) << lane;
    return gathered;
}

VECTORIZED void lanes_scramble(uint32_t *out, const uint32_t *values, uint32_t salt,
                               uint32_t count) {
    EACH_CHUNK(at, count) {
        chunk salted = READ(values, at) + salt;
        WRITE(out, at) = SCRAMBLED(salted);
    }
}

VECTORIZED void lanes_absorb(uint32_t *out, const uint32_t *values, uint32_t salt, uint32_t count) {
    EACH_CHUNK(at, count) {
        chunk salted = READ(values, at) + salt;
        WRITE(out, at) += SCRAMBLED(salted);
    }
}

VECTORIZED void lanes_mix_quads(uint32_t *values, uint32_t count) {
    EACH_CHUNK(at, count) {
        chunk own = READ(values, at);
        chunk pair = own + 2 * __builtin_shufflevector(own, own, NUMBERS(1));
        WRITE(values, at) = pair + 4 * __builtin_shufflevector(pair, pair, NUMBERS(2));
    }
}

VECTORIZED void lanes_randomize(uint32_t *out, uint32_t seed, uint32_t keep, uint32_t count) {
    EACH_CHUNK(at, count) {
        chunk once = lane_numbers + (seed + at);
        chunk twice = SCRAMBLED(once);
        WRITE(out, at) = SCRAMBLED(twice) & keep;
    }
}
