// Runs and differences, in words and pictures for a person.
#pragma once

#include "oracles/exec/wave/machine.h"

// Appends the live lanes and the input registers of a wave that has just been launched.
void describe_inputs(struct text *out, const struct wave *wave, uint64_t seed);
// Appends each effect of the run that the wave last made, with its lanes and values.
void describe_effects(struct text *out, const struct wave *wave);
void describe_difference(struct text *out, const struct wave *wave,
                         const struct difference *difference);

// An observer that appends each step, its lanes and its results.
struct tracer {
    struct wave_observer observer;
    struct text *out;
};

// Appends a key to the pictures, and returns the observer.
struct tracer tracer_start(struct text *out);
