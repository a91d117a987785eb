#include "oracles/exec/wave/machine.h"

struct row wave_read_row(const struct wave *wave, struct place place, uint32_t word,
                         uint32_t spare[MOST_LANES]) {
    if (!place.is_vector || word >= place.words) {
        struct word scalar = wave_read_word(wave, place, word);
        lanes_fill(spare, scalar.bits, wave->size);
        return (struct row){spare, ~scalar.known ? 0 : wave->all};
    }
    const uint32_t *values = wave_lanes(wave, place.slot + word);
    const uint64_t *defined = wave->defined_halves[place.slot + word];
    if (place.halves == BOTH_HALVES)
        return (struct row){values, defined[0] & defined[1]};
    bool high = place.halves == HIGH_HALF;
    lanes_fill(spare, high ? 16 : 0xffff, wave->size);
    lanes_compute(spare, high ? WORD_RIGHT : WORD_AND, values, spare, wave->size);
    return (struct row){spare, defined[high]};
}

static void write_half(struct wave *wave, uint32_t slot, bool high, const uint32_t *values,
                       uint64_t lanes) {
    uint32_t *own = wave_lanes(wave, slot), merged[MOST_LANES];
    if (high) {
        lanes_compute(merged, WORD_LOW_HALVES, own, values, wave->size);
    } else {
        lanes_fill(merged, 16, wave->size);
        lanes_compute(merged, WORD_RIGHT, own, merged, wave->size);
        lanes_compute(merged, WORD_LOW_HALVES, values, merged, wave->size);
    }
    lanes_select(own, lanes, merged, own, wave->size);
}

void wave_write_row(struct wave *wave, struct place place, uint32_t word, struct row row,
                    struct lanes lanes) {
    uint32_t slot = place.slot + word, *own = wave_lanes(wave, slot);
    if (place.halves == BOTH_HALVES)
        lanes_select(own, lanes.sure, row.values, own, wave->size);
    else
        write_half(wave, slot, place.halves == HIGH_HALF, row.values, lanes.sure);
    uint64_t *defined = wave->defined_halves[slot];
    for (uint32_t half = 0; half < 2; half++)
        if (place.halves >> half & 1)
            defined[half] = (defined[half] & ~lanes.maybe) | (row.known & lanes.sure);
}

void wave_forget(struct wave *wave, struct place place, uint64_t lanes) {
    for (uint32_t slot = place.slot; slot < place.slot + place.words; slot++) {
        if (!place.is_vector) {
            wave->scalars[slot].known = 0;
            continue;
        }
        for (uint32_t half = 0; half < 2; half++)
            if (place.halves >> half & 1)
                wave->defined_halves[slot][half] &= ~lanes;
    }
}
