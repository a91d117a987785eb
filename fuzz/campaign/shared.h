// The memory that a supervisor shares with its workers.
//
// A worker keeps its counts and its unchecked cases here, so a case needs no system call, and a
// worker that dies loses nothing. There are no locks, because any process may be killed at any
// moment.
#pragma once

#include "fuzz/campaign/tally.h"

#include <stdatomic.h>
#include <sys/types.h>

enum {
    SIGHTINGS = 4096,
    BATCH_CASES = 4096,
    BATCH_BYTES = 16 << 20, // only the pages in use take memory
    JOB_NOTICES = 4,
    PLAN_BYTES = 1 << 16,
};

// The failing cases that share a provisional signature.
struct sighting {
    _Atomic uint64_t key; // a hash of the signature; 0 while the entry is free
    _Atomic uint64_t count;
    uint64_t first_case; // how many tickets had been taken when it was first seen
    atomic_bool sampled; // the supervisor clears this when it wants another sample
};

// What all the workers of one subject share.
struct shared_subject {
    // Each case takes the next ticket, and there are none from `ticket_limit` on.
    _Alignas(64) _Atomic uint64_t next_ticket;
    _Alignas(64) _Atomic uint64_t ticket_limit;
    uint64_t first_number;          // the number of the case with ticket 0
    _Atomic uint32_t samples;       // grows when a file is added to the queue
    _Atomic uint32_t corpus_growth; // grows when one is added to the corpus
    struct import_cursor {          // for the one worker that reads the user's seed files
        uint32_t file, attempts, function;
    } import;
    struct sighting sightings[SIGHTINGS];
    uint8_t maps[]; // see corpus_map and extra_map
};

// Cases that have their tickets. Entry i is counted once `tally.cases` has passed `first + i`.
struct batch {
    uint64_t first;
    uint32_t count;
    uint32_t attempts; // at the first uncounted entry, by the successors of a dead worker
    bool is_text;      // the entries are printed cases, not genomes
    uint32_t ends[BATCH_CASES];
    uint8_t bytes[BATCH_BYTES];
};

// Why a worker ended. One that says nothing has died.
enum job_state {
    JOB_RUNNING,
    JOB_PAUSED,      // it was asked to stop, ran out of tickets, or wants a new process
    JOB_EXHAUSTED,   // its engine has nothing more to give
    JOB_UNAVAILABLE, // the subject cannot be opened; see `error`
    JOB_FAILED,      // see `error`
};

// One place for a worker. All of it passes to the successor of a worker that dies.
struct shared_job {
    // From the supervisor.
    _Alignas(64) atomic_bool stop;
    atomic_bool minimize; // the corpus, before fuzzing
    uint32_t subject_index;
    uint64_t engine_seed;
    char death[96]; // how the last worker died

    // From the worker.
    _Atomic enum job_state state;
    _Atomic pid_t checker;      // the process that checks cases
    _Atomic uint64_t heartbeat; // grows with any work, counted or not
    _Atomic uint32_t notice_count;
    char reference[128], notices[JOB_NOTICES][1024];
    struct error error;
    struct tally tally;
    struct batch batch;
};

struct shared {
    int descriptor; // which child processes inherit
    struct shared_header *header;
    size_t size;
};

bool shared_create(struct shared *shared, uint32_t subject_count, uint32_t job_count,
                   struct error *error);
bool shared_attach(struct shared *shared, int descriptor, struct error *error);
void shared_close(struct shared *shared);

// PLAN_BYTES of room for plan_encode.
char *shared_plan(const struct shared *shared);
// These return NULL for an index that is out of range.
struct shared_subject *shared_subject(const struct shared *shared, uint32_t index);
struct shared_job *shared_job(const struct shared *shared, uint32_t index);

// Makes a job as new.
void shared_job_reset(struct shared_job *job);
// Whether a dead worker left cases unchecked.
bool shared_job_has_leftovers(const struct shared_job *job);

// The coverage of the corpus, and of the cases that are never kept: failing ones and programs.
uint8_t *corpus_map(struct shared_subject *subject);
uint8_t *extra_map(struct shared_subject *subject);

// The entry for a key, which is made if need be. When the table is full, keys share entries.
struct sighting *sighting_for(struct shared_subject *subject, uint64_t key);
