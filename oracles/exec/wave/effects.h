// What a run did that the outside can see, and how two runs differ in that.
#pragma once

#include "core/support/text.h"
#include "oracles/exec/wave/memory.h"

// One word of an operand, as an effect read it.
struct sample {
    const uint32_t *lanes; // NULL for a scalar
    uint32_t bits;         // of a scalar
    uint64_t known[2];     // the lanes in which its low and high half are defined
};

struct effect {
    const struct op *op;
    uint64_t must, may; // the lanes that perform it; both are 0 for an effect of the whole wave
    uint64_t compared;  // the lanes whose values count
    const struct sample *samples;
    uint32_t sample_count;
};

struct effects {
    LIST(struct effect) list;
    // Another run may have further effects, unless they are exact: by these lanes, and of the whole
    // wave if this one was ever, or could have been, without an active live lane.
    uint64_t bystanders;
    bool may_idle;
    struct memory memory;
};

// A copy of one word of a register, in the arena.
struct sample take_sample(const struct wave *wave, struct place place, uint32_t word);

// Adds an op's effect to the wave's list, before the op writes anything.
void effects_record(struct wave *wave, const struct op *op, struct lanes lanes);

struct difference {
    const char *reason;                     // NULL if there is none
    const struct effect *expected, *actual; // either may be NULL
    uint32_t sample, lane;                  // where both are there, and their lanes agree
};

// Finds something in `actual`, which `wave` made, that `expected` rules out.
struct difference effects_compare(const struct wave *wave, const struct effects *expected,
                                  const struct effects *actual);

static inline uint32_t sample_value(const struct sample *sample, uint32_t lane) {
    return sample->lanes ? sample->lanes[lane] : sample->bits;
}

static inline bool effect_has_lanes(const struct effect *effect) {
    return effect->op->is.kind != OP_SCALAR_OPAQUE;
}

static inline bool lanes_are_allowed(const struct effect *expected, uint64_t lanes) {
    return !(expected->must & ~lanes) && !(lanes & ~expected->may);
}
