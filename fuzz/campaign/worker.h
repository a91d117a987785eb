// The one `check` behind every engine. A worker takes cases, judges them in batches of the size
// that its session likes, counts them, queues samples of failures, and keeps the genomes that
// bring new coverage.
//
// An engine calls worker_claim before each case, and worker_finish when that says no. Errors end
// the work in the same way, and are left in the job.
#pragma once

#include "fuzz/campaign/corpus.h"
#include "fuzz/campaign/plan.h"
#include "fuzz/campaign/shared.h"

struct worker {
    struct arena arena;      // lasts as long as the worker
    struct arena case_arena; // is reset for each batch
    struct plan plan;
    struct shared shared;
    struct shared_subject *subject;
    struct shared_job *job;
    struct session *session;
    uint32_t mean_genes, batch_size;
    unsigned check_flags;
    size_t capacity;                      // of a genome
    const char *corpus, *queue, *scratch; // folders; only the last is this job's alone

    // Set where an engine runs alone. It gets each failure, and nothing is written to disk.
    void (*on_failure)(struct worker *worker, const struct test_case *failing,
                       const struct outcome *outcome);
    uint64_t checked, last_nanoseconds;
};

// Takes a place that a supervisor named "DESCRIPTOR:JOB". With NULL, the worker runs alone.
// Fails only if there is no job to leave an error in.
bool worker_open(struct worker *worker, const char *subject, const char *place,
                 struct error *error);
void worker_close(struct worker *worker);

// Call in each process that will check cases. Checks those that a dead worker left.
void worker_begin(struct worker *worker);
// Whether to go on. `number` is unique among all of the subject's cases with this seed.
bool worker_claim(struct worker *worker, uint64_t *number);
// The same question, for an engine about to do something slow. It takes no ticket.
bool worker_may_go_on(const struct worker *worker);
// Checks the cases that are waiting, and tells the supervisor that this end is no death.
void worker_finish(struct worker *worker);
void worker_fail(struct worker *worker, const struct error *error);
// Like worker_finish, for an engine that has nothing more to give in this run.
void worker_retire(struct worker *worker);

// Takes a case, and leaves its coverage in the counters. Returns false, with the counters clear,
// if it is known to fail: breeding from it would mostly find the same failure again.
bool worker_take_genome(struct worker *worker, const uint8_t *genome, size_t size);
// Checks a case from a file at once.
void worker_take_case(struct worker *worker, const struct test_case *test_case);

// Deletes each corpus file that reaches nothing beyond the newer ones, if the supervisor asked.
void worker_minimize_corpus(struct worker *worker);
// The genomes to start from: the campaign's, some peers', and the shipped ones.
struct listing worker_list_seeds(struct worker *worker);
// Tells the user something. The supervisor drops repeats.
void worker_notify(struct worker *worker, const char *notice);
