// The ops that move values between lanes.
#include "oracles/exec/wave/machine.h"

// Gives each lane the bit of the lane that it reads.
static uint64_t fetch_bits(const struct wave *wave, const struct shuffle *shuffle, uint64_t bits) {
    return !bits || bits == wave->all ? bits
                                      : lanes_gather_bits(bits, shuffle->sources, wave->size);
}

void execute_shuffle(struct wave *wave, const struct op *op, struct lanes lanes) {
    const struct shuffle *shuffle = op->shuffle;
    uint32_t olds[MOST_LANES], sources[MOST_LANES], values[MOST_LANES];
    struct row old = wave_read_row(wave, op->uses[0], 0, olds);
    struct row source = wave_read_row(wave, op->uses[1], 0, sources);
    struct lanes readable = shuffle->reads_inactive ? (struct lanes){wave->all, wave->all} : lanes;
    if (shuffle->reads_inactive && wave->manner != RUN_LITERALLY)
        source.known &= lanes.sure;

    uint64_t fed = fetch_bits(wave, shuffle, readable.sure) & ~shuffle->sourceless;
    uint64_t unfed = readable.maybe == readable.sure
                         ? ~fed
                         : ~fetch_bits(wave, shuffle, readable.maybe) | shuffle->sourceless;
    uint64_t fed_known =
        !(readable.sure & ~source.known) ? fed : fed & fetch_bits(wave, shuffle, source.known);
    uint64_t zeroed = shuffle->zero_fills ? unfed & shuffle->written : 0;
    uint64_t kept = ~shuffle->written | (unfed & ~zeroed);

    for (uint32_t lane = 0; lane < wave->size; lane++)
        values[lane] = source.values[shuffle->sources[lane] & (wave->size - 1)];
    lanes_select(values, kept, old.values, values, wave->size);
    lanes_fill(sources, 0, wave->size);
    lanes_select(values, zeroed, sources, values, wave->size);
    uint64_t known = (fed_known & ~kept) | zeroed | (kept & old.known);
    wave_write_row(wave, op->defs[0], 0, (struct row){values, known}, lanes);
}

static void read_lane(struct wave *wave, const struct op *op, uint32_t lane, uint64_t readable) {
    uint32_t spare[MOST_LANES];
    for (uint32_t word = 0; word < op->defs[0].words; word++) {
        struct row row = wave_read_row(wave, op->uses[0], word, spare);
        bool is_known = (row.known & readable) >> lane & 1;
        wave_write_word(wave, op->defs[0], word,
                        (struct word){row.values[lane], is_known ? UINT32_MAX : 0});
    }
}

static bool is_uniform(const struct wave *wave, struct place place, uint32_t lane, uint64_t lanes) {
    uint32_t spare[MOST_LANES], first[MOST_LANES];
    for (uint32_t word = 0; word < place.words; word++) {
        struct row row = wave_read_row(wave, place, word, spare);
        lanes_fill(first, row.values[lane], wave->size);
        if (lanes & ~(row.known & lanes_compare(NUMBER_UNSIGNED, AMDGPU_IF_EQUAL, row.values, first,
                                                wave->size)))
            return false;
    }
    return true;
}

void execute_read_first_lane(struct wave *wave, const struct op *op, struct lanes lanes) {
    uint32_t lane = lanes.maybe ? (uint32_t)__builtin_ctzll(lanes.maybe) : 0;
    // A pass may carry out a plain copy into a scalar by making the scalar a vector.
    bool is_open = wave->manner == RUN_CAUTIOUSLY && mir_is(op->instr, MIR_COPY) &&
                   !is_uniform(wave, op->uses[0], lane, lanes.sure);
    read_lane(wave, op, lane, is_open ? 0 : lanes.sure);
}

void execute_read_lane(struct wave *wave, const struct op *op, struct lanes lanes) {
    struct word index = wave_read_word(wave, op->uses[1], 0);
    uint64_t readable = wave->manner == RUN_LITERALLY ? wave->all : lanes.sure;
    read_lane(wave, op, index.bits & (wave->size - 1), ~index.known ? 0 : readable);
}

// It writes its lane whatever EXEC is.
void execute_write_lane(struct wave *wave, const struct op *op, struct lanes lanes) {
    uint32_t spare[MOST_LANES];
    struct word index = wave_read_word(wave, op->uses[1], 0);
    uint64_t lane = UINT64_C(1) << (index.bits & (wave->size - 1));
    // A pass that shares registers may have given an inactive lane to another value.
    if (wave->manner == RUN_CAUTIOUSLY && (~index.known || !(lane & lanes.sure)))
        wave_meet_undefined(wave, "it writes to an inactive lane");
    wave_write_row(wave, op->defs[0], 0, wave_read_row(wave, op->uses[2], 0, spare), lanes);
    wave_write_row(wave, op->defs[0], 0, wave_read_row(wave, op->uses[0], 0, spare),
                   ~index.known ? (struct lanes){0, wave->all} : (struct lanes){lane, lane});
}
