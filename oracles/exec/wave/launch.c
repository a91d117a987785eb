// The fixed sequence of inputs: which lanes start live, and what the registers hold.
#include "core/support/bits.h"
#include "core/support/rng.h"
#include "oracles/exec/wave/machine.h"

#include <string.h>

enum { SMALL = 15 };

// Four shapes and three styles of value, so twelve inputs in a row have every pairing.
enum shape { MIXED_QUADS, FEW_LANES, FULL_QUADS, MOST_LANES_LIVE, SHAPES };
enum style { SMALL_NUMBERS, EDGE_VALUES, ANY_WORDS, STYLES };

// Zeros, units and halves of both signs, infinity and a NaN; and small integers.
static const uint32_t edge_values[SMALL + 1] = {
    0,          0x80000000, 0x3f800000, 0xbf800000, 0x3f000000, 0xbf000000, 0x40000000, 0xc0000000,
    0x7f800000, 0x7fc00000, 0x41000000, 0x3e800000, 1,          2,          3,          32,
};

#define ONE_QUAD_IN_FOUR UINT64_C(0x000f000f000f000f)

static uint64_t choose_live_lanes(uint64_t seed, uint32_t size) {
    struct rng rng = {seed};
    uint64_t a = rng_next(&rng), b = rng_next(&rng), c = rng_next(&rng);
    uint64_t some_quads = touched_quads(b & FIRST_OF_EACH_QUAD);
    uint64_t one_lane = UINT64_C(1) << rng_below(&rng, size);
    switch (seed % SHAPES) {
    case MIXED_QUADS:
        return ((a | ONE_QUAD_IN_FOUR << 4 * (seed / SHAPES % 3)) & ~(ONE_QUAD_IN_FOUR << 12)) |
               one_lane;
    case FEW_LANES:
        return (a & b & c & rng_next(&rng)) | one_lane;
    case FULL_QUADS:
        return some_quads | touched_quads((c & FIRST_OF_EACH_QUAD) | one_lane);
    default:
        return seed / SHAPES % 2 ? a | b | one_lane : UINT64_MAX;
    }
}

static uint32_t seed_of_register(uint64_t seed, uint32_t number) {
    return (uint32_t)rng_mix(seed << 16 ^ number ^ UINT64_C(1) << 63);
}

static void fill_scalar(struct wave *wave, uint64_t seed, uint32_t slot) {
    uint32_t bits = seed_of_register(seed, slot);
    if (seed % STYLES != ANY_WORDS)
        bits = seed % STYLES == EDGE_VALUES ? edge_values[bits & SMALL] : bits & SMALL;
    wave_write_word(wave, scalar_place(slot, 1), 0, (struct word){bits, UINT32_MAX});
}

static void fill_vector(struct wave *wave, uint64_t seed, uint32_t number, uint64_t defined) {
    uint32_t slot = wave->program->layout.first_vgpr + number, *values = wave_lanes(wave, slot);
    lanes_randomize(values, seed_of_register(seed, SLOT_UNDEFINED + number),
                    seed % STYLES == ANY_WORDS ? UINT32_MAX : SMALL, wave->size);
    for (uint32_t lane = 0; lane < wave->size && seed % STYLES == EDGE_VALUES; lane++)
        values[lane] = edge_values[values[lane]];
    wave->defined_halves[slot][0] = wave->defined_halves[slot][1] = defined;
}

static void fill_registers(struct wave *wave, uint64_t seed, uint64_t defined) {
    const struct layout *layout = &wave->program->layout;
    memset(wave->scalars, 0, layout->first_constant * sizeof *wave->scalars);
    memset(wave->defined_halves, 0, layout->vector_count * sizeof *wave->defined_halves);
    BITS_EACH (slot, layout->read_scalars, SLOT_UNDEFINED)
        fill_scalar(wave, seed, slot);
    BITS_EACH (number, layout->read_vectors, layout->vector_count - layout->first_vgpr)
        fill_vector(wave, seed, number, defined);
    lanes_fill(wave_lanes(wave, SLOT_MEMORY), 0, wave->size);
    wave->defined_halves[SLOT_MEMORY][0] = wave->defined_halves[SLOT_MEMORY][1] = wave->all;
}

static uint64_t initialize_exec(struct wave *wave, const struct op *op, uint64_t launched) {
    enum { COUNT_BITS = 0x7f };
    if (op->is.variant == AMDGPU_INIT_WHOLE_WAVE) {
        wave_write_mask(wave, op->defs[0], (struct mask){launched, UINT64_MAX});
        return wave->all;
    }
    uint64_t value = wave_read_mask(wave, op->uses[0]).bits;
    if (op->is.variant == AMDGPU_INIT_EXEC)
        return value & wave->all;
    uint32_t shift = wave_read_word(wave, op->uses[1], 0).bits;
    uint32_t count = (uint32_t)value >> (shift & 31) & COUNT_BITS;
    if (count > wave->size || shift > 31)
        wave_meet_undefined(wave, "its input counts more threads than a wave has");
    return count >= wave->size ? wave->all : (UINT64_C(1) << count) - 1;
}

void wave_launch(struct wave *wave, uint64_t seed) {
    const struct wave_program *program = wave->program;
    uint64_t live = choose_live_lanes(seed, wave->size) & wave->all;
    // A function that sets EXEC itself expects inputs in the lanes that it adds.
    bool all_defined = wave->manner == RUN_LITERALLY || program->initializer;
    fill_registers(wave, seed, all_defined ? wave->all : touched_quads(live));
    if (program->initializer)
        live = initialize_exec(wave, program->initializer, live);
    wave->live = wave->live_at_launch = live;
    wave->exec = program->uses_wqm ? touched_quads(live) : live;
    wave->helpers = wave->exec & ~live;
    wave->ghosts = 0;
    wave->gone = program->uses_wqm || program->has_kills ? ~wave->exec : 0;
}
