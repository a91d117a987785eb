// A failing case on its way from a worker to an investigation. It waits in a file of the
// campaign's queue, so that it outlives both.
#pragma once

#include "fuzz/subjects/subject.h"

struct sample {
    struct outcome outcome; // only its verdict, blame, defect and symptom
    const char *text;
};

// A hash of what outcome_signature() depends on, never 0. It is cheap enough for every failure.
uint64_t sample_key(const struct outcome *outcome);

// Writes FOLDER/KEY.sample, replacing any earlier sample with that key.
bool sample_write(const char *folder, const struct sample *sample, struct error *error);
// Whether a file in the queue is a whole sample, as opposed to one being written.
bool sample_is_whole(const char *path);
bool sample_read(struct arena *arena, const char *path, struct sample *sample, struct error *error);
