// Sorts failing inputs into buckets, one for each cause.
#pragma once

#include "fuzz/findings/baseline.h"

// One failure in an input: a function, a DAG, or a report in a log.
struct sighting {
    uint32_t input, bucket; // indices into the lists of `struct triage`
    const char *function;   // or NULL
    uint32_t line;          // where that starts in the input; 1 if it is not known
    bool is_reduced;
    struct finding finding;
};

struct input {
    const char *path;
    const char *reason; // why it, or a part of it, could not be judged; or NULL
    uint32_t first_sighting, sighting_count;
};

// How a bucket's reduced case fares under one llc.
struct release {
    const char *name;
    enum verdict verdict; // `invalid-input` if that llc cannot run it
};

struct bucket {
    struct finding finding; // of its smallest example; `count` is its number of sightings
    LIST(uint32_t) sightings;
    LIST(struct release) releases; // empty unless there are several llc binaries
};

struct triage_options {
    struct settings settings; // its `llc` is ignored
    const char *const *llcs;
    uint32_t llc_count, jobs;
    double case_seconds;
    LIST(const char *) outputs; // the folder and files that results go to, which are no inputs
    // Optional. Called as each stage advances.
    void (*show_progress)(const char *stage, uint32_t done, uint32_t total);
};

// Zeroed, it is empty. The caller frees its arena, which holds all of it.
struct triage {
    struct arena arena;
    LIST(struct input) inputs;
    LIST(struct sighting) sightings;
    LIST(struct bucket) buckets; // new ones first, and then the largest
    LIST(const char *) notices;  // what the user should know about the judges
    bool has_results;            // an input is a campaign's findings, of which there may be none
};

// Adds a file, or all the files under a folder.
void triage_add_path(struct triage *triage, const struct triage_options *options, const char *path);

// Fails only if a child process cannot be started.
bool triage_run(struct triage *triage, const struct triage_options *options,
                const struct baseline *baseline, struct error *error);

// The sighting that speaks for an input: its first that is new, or else its first. NULL if none.
const struct sighting *triage_main_sighting(const struct triage *triage, const struct input *input);

uint32_t triage_count_new(const struct triage *triage);
