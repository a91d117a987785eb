// Runs and differences, in words and pictures for a person.
#pragma once

#include "oracles/exec/interpreter.h"
#include "oracles/exec/wave/machine.h"

// Appends the live lanes and the input registers of a wave that has just been launched.
void describe_inputs(struct text *out, const struct wave *wave, uint64_t seed);
// Appends each effect of the run that the wave last made, with its lanes and values.
void describe_effects(struct text *out, const struct wave *wave);
void describe_difference(struct text *out, const struct wave *wave,
                         const struct difference *difference);

// The lane in which two runs differ, or -1 if it is the wave as a whole.
int lane_of_difference(const struct difference *difference);

// An observer that adds each step to one side of a picture.
struct painter {
    struct wave_observer observer;
    struct lane_picture *picture;
    bool is_result;
    const struct op *faulty;          // or NULL
    const struct wave_observer *next; // the wave's own observer, or NULL
};

struct painter painter_start(const struct wave *wave, struct lane_picture *picture,
                             const struct effect *faulty);

// An observer that appends each step, its lanes and its results.
struct tracer {
    struct wave_observer observer;
    struct text *out;
};

// Appends a key to the pictures, and returns the observer.
struct tracer tracer_start(struct text *out);
