// A wave while it runs a program.
#pragma once

#include "oracles/exec/wave/effects.h"
#include "oracles/exec/wave/lanes.h"

// A bit that is not `known` is undefined. It still has some value, as it has in hardware.
struct word {
    uint32_t bits, known;
};

struct mask {
    uint64_t bits, known;
};

// One 32-bit register, and the lanes in which it is defined.
struct row {
    const uint32_t *values;
    uint64_t known;
};

// The lanes in which an op certainly runs, and those in which it may. They differ only before
// si-wqm.
struct lanes {
    uint64_t sure, maybe;
};

// How a run is made.
enum manner {
    // Reads the function as it stands, and follows undefined values as hardware would.
    RUN_LITERALLY,
    // Stops where the function itself is undefined.
    RUN_CAUTIOUSLY,
    // The same, for a function whose demands have been found.
    RUN_BY_MEANING,
};

// A result is taken not to end once it has done this many times what its input may.
enum { RESULT_SLACK = 4 };

struct wave;

struct wave_observer {
    void (*after_step)(const struct wave_observer *observer, struct wave *wave, const struct op *op,
                       struct lanes lanes);
};

struct wave {
    const struct wave_program *program;
    enum manner manner;
    const struct wave_observer *observer; // or NULL
    uint32_t size;                        // 32 or 64
    uint64_t all;                         // its lanes

    struct word *scalars;
    uint32_t *vectors;             // `size` words for each slot
    uint64_t (*defined_halves)[2]; // for each vector slot, the lanes of its low and high half

    uint64_t exec;    // never has a ghost
    uint64_t live;    // the lanes whose effects count
    uint64_t helpers; // the lanes that run only for the sake of their quads
    uint64_t ghosts;  // helpers that may or may not be active, from here on
    uint64_t gone;    // the lanes that nothing may switch on again
    uint64_t live_at_launch;

    LIST(struct place) fragile_results; // written since they were last forgotten
    struct effects *effects;            // of this run
    const char *problem;                // why the run is void, or NULL
    bool has_ended;
    bool followed_undefined; // a literal run let an undefined value steer it
    uint64_t steps;
};

// A wave that can run the program again and again. It lives in the program's arena.
struct wave *wave_new(const struct wave_program *program, enum manner manner);

// Runs on input `seed` of the fixed sequence, for at most `step_limit` ops, and fills in `effects`.
// If the run is void, returns false and leaves the reason in `problem`.
bool wave_run(struct wave *wave, uint64_t seed, uint64_t step_limit, struct effects *effects);

// Gives the registers and the lanes their values at the start of a run.
void wave_launch(struct wave *wave, uint64_t seed);

// Execute the ops that compute values.
void execute_scalar(struct wave *wave, const struct op *op);
void execute_vector(struct wave *wave, const struct op *op, struct lanes lanes);
void execute_shuffle(struct wave *wave, const struct op *op, struct lanes lanes);
void execute_read_first_lane(struct wave *wave, const struct op *op, struct lanes lanes);
void execute_read_lane(struct wave *wave, const struct op *op, struct lanes lanes);
void execute_write_lane(struct wave *wave, const struct op *op, struct lanes lanes);

// The lanes in which one word of an op's first two uses meets `condition`.
struct mask compare_words(const struct wave *wave, const struct op *op, uint32_t word,
                          enum number_type type, unsigned condition);

// A digest of an opaque op's key and of its scalar uses but one, and a result made from it.
struct word digest_scalars(const struct wave *wave, const struct op *op, uint32_t skipped_use);
void write_scalar_digest(struct wave *wave, struct place place, struct word digest);

// Tells the words of a register apart in a digest.
static inline uint32_t salt_of_word(uint32_t word) {
    return (word + 1) * 0x7f4a7c15U;
}

// Registers.

static inline uint32_t *wave_lanes(const struct wave *wave, uint32_t slot) {
    return wave->vectors + (size_t)slot * wave->size;
}

// A word past the end of a place is undefined, and so is a vector that is read as a scalar.
static inline struct word wave_read_word(const struct wave *wave, struct place place,
                                         uint32_t word) {
    return word < place.words && !place.is_vector ? wave->scalars[place.slot + word]
                                                  : (struct word){0};
}

static inline void wave_write_word(struct wave *wave, struct place place, uint32_t word,
                                   struct word value) {
    if (place.slot == SLOT_SCC)
        value = (struct word){value.bits != 0,
                              value.bits & value.known || !~value.known ? UINT32_MAX : 0};
    if (word < place.words)
        wave->scalars[place.slot + word] = value;
}

// The bits past the end of a one-word place read as known zeros.
static inline struct mask wave_read_mask(const struct wave *wave, struct place place) {
    struct word low = wave_read_word(wave, place, 0);
    struct word high =
        place.words > 1 ? wave_read_word(wave, place, 1) : (struct word){0, UINT32_MAX};
    return (struct mask){low.bits | (uint64_t)high.bits << 32,
                         low.known | (uint64_t)high.known << 32};
}

static inline void wave_write_mask(struct wave *wave, struct place place, struct mask mask) {
    wave_write_word(wave, place, 0, (struct word){(uint32_t)mask.bits, (uint32_t)mask.known});
    wave_write_word(wave, place, 1,
                    (struct word){(uint32_t)(mask.bits >> 32), (uint32_t)(mask.known >> 32)});
}

// Reads any place as lanes. A scalar or a half is first spread out in `spare`.
struct row wave_read_row(const struct wave *wave, struct place place, uint32_t word,
                         uint32_t spare[MOST_LANES]);
// Writes the sure lanes of a vector, and leaves those that are only possible undefined.
void wave_write_row(struct wave *wave, struct place place, uint32_t word, struct row row,
                    struct lanes lanes);
// Makes these lanes of a vector undefined, or all of a scalar.
void wave_forget(struct wave *wave, struct place place, uint64_t lanes);

// Ends the run as void.
void wave_give_up(struct wave *wave, const char *problem);
// The same, unless it is a literal one, which only takes note.
void wave_meet_undefined(struct wave *wave, const char *problem);
