// A campaign's history, in FOLDER/campaign.db, and the lock that gives a folder one writer.
//
// Every row belongs to a run with a unique id, and only that run makes its numbers grow. Merging
// is therefore a union, and doing it twice changes nothing.
#pragma once

#include "fuzz/campaign/status.h"

enum { STORE_FORMAT = 1 };

struct store;

// Creates the folder and its database if need be. Refuses a folder that another process is
// writing, that has a newer format, or where a campaign would mix with other files.
struct store *store_open_for_writing(const char *folder, struct error *error);
// Works while a campaign runs.
struct store *store_open_for_reading(const char *folder, struct error *error);
bool store_exists(const char *folder);
// Drops what has not been committed.
void store_close(struct store *store);

// These take effect together at store_commit, which reports the first failure of any call.
void store_begin_run(struct store *store, const struct plan *plan);
// Records the run's totals. Nearby moments replace each other, so a long run stays small.
void store_note_progress(struct store *store, const struct status *status);
void store_add_count(struct store *store, const char *finding, uint64_t count);
// Records the count of a finding that no campaign made, such as one from `triage`.
void store_adopt(struct store *store, const struct finding *finding);
void store_merge(struct store *store, struct store *source);
bool store_commit(struct store *store, struct error *error);

uint64_t store_count(struct store *store, const char *finding);
uint64_t store_cases(struct store *store);
uint64_t store_cases_with_seed(struct store *store, const char *subject, uint64_t seed);

// One subject's totals in one run, some time into it.
struct moment {
    double time; // since 1970
    double seconds;
    uint64_t cases, instructions, executed, changed, invalid, edges;
};

struct series {
    const char *subject, *engine, *reference;
    uint64_t seed;
    LIST(struct moment) moments; // at least one, in order
};

struct history {
    LIST(struct series) series; // by subject, then by start
    uint64_t runs;
    double seconds; // summed over the runs
};

bool store_read_history(struct store *store, struct arena *arena, struct history *history,
                        struct error *error);
