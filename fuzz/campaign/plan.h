// What the user asked a campaign to do, and where its files go.
#pragma once

#include "fuzz/subjects/subject.h"

struct plan {
    // Workers get these.
    const char *out;
    const char *peers; // a folder of other campaigns whose corpora are read too, or NULL
    struct settings settings;
    LIST(const char *) seed_folders;
    bool no_seeds;
    uint64_t seed;
    uint32_t size;
    double case_seconds;

    // Only the supervisor has these.
    LIST(const struct subject *) subjects;
    bool subjects_named; // if not, one that cannot be opened is left out
    const char *engine, *baseline;
    uint32_t jobs;
    uint64_t runs;  // 0 for no limit
    double seconds; // 0 for no limit
    uint64_t memory_limit;
};

// Writes the workers' part as text. Fails if it does not fit.
bool plan_encode(const struct plan *plan, char *text, size_t capacity, struct error *error);
bool plan_decode(struct arena *arena, const char *text, struct plan *plan, struct error *error);

// The parts of a campaign's folder.
const char *findings_folder(struct arena *arena, const char *out);
const char *corpus_folder(struct arena *arena, const char *out, const char *subject);
const char *queue_folder(struct arena *arena, const char *out, const char *subject);
const char *scratch_folder(struct arena *arena, const char *out); // nothing in it outlasts a run
