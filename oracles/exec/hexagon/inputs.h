// The fixed sequence of inputs. An input gives a value to every register and word of memory.
#pragma once

#include "core/support/rng.h"
#include "oracles/exec/hexagon/symbols.h"

struct input {
    uint64_t key;
    uint8_t style;
    bool unaliased; // no two values are alike unless they are near zero
};

// Where a value is found. Memory's places are its addresses.
static inline uint64_t register_place(mir_reg reg, uint32_t calls_so_far) {
    return (uint64_t)(calls_so_far + 1) << 32 | reg;
}

// Random words are never equal, and so would send every comparison the same way. Most values are
// therefore drawn from small sets, and each of four inputs in a row favours another set.
enum input_style { STYLE_RANDOM, STYLE_TINY, STYLE_BYTES, STYLE_EDGES, INPUT_STYLES };

static inline struct input input_numbered(uint64_t number, bool unaliased) {
    return (struct input){rng_mix(number + 1), (uint8_t)(number % INPUT_STYLES), unaliased};
}

static inline uint32_t input_value(const struct input *input, uint64_t place) {
    static const uint32_t tiny[8] = {0, 0, 0, 1, 1, 2, 3, UINT32_MAX};
    static const uint32_t edges[16] = {
        0,      4,      7,      0x20,    0x7f,      0x80,       0xff,       0x100,
        0x7fff, 0x8000, 0xffff, 0x10000, INT32_MAX, 0x80000000, 0xffff8000, 0xffffff80};
    uint64_t hash = rng_mix(input->key + place);
    uint32_t random = (uint32_t)hash, choice = (uint32_t)(hash >> 32);
    bool reserved = region_of(random) >= REGION_GLOBAL && region_of(random) <= REGION_CODE;
    const uint32_t values[INPUT_STYLES] = {
        [STYLE_RANDOM] = reserved ? ~random : random,
        [STYLE_TINY] = tiny[random % 8],
        [STYLE_BYTES] = (random & 0x01010101) * 0xff,
        [STYLE_EDGES] = edges[random % 16],
    };
    uint32_t style = choice & 4 ? input->style : choice % INPUT_STYLES;
    return values[input->unaliased ? style % STYLE_BYTES : style];
}
