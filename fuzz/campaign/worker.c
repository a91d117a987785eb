#include "fuzz/campaign/worker.h"

#include "core/support/clock.h"
#include "fuzz/campaign/coverage.h"
#include "fuzz/campaign/sample.h"
#include "fuzz/generate/breeder.h"
#include "fuzz/paths.h"
#include "oracles/guard.h"
#include "oracles/symptom.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    DEFAULT_SIZE = 50,
    PEERS_READ = 4,      // by each worker, so that starting costs the same on any cluster
    WARM_UP_CASES = 8,   // before the time limit follows the typical case
    PATIENCE_CASES = 500 // a case that takes as long as this many is treated as a hang
};

// The supervisor's time limit still decides whether a hang is a finding.
static const double shortest_patience = 0.1;

// The successors of a dead worker check its case again, until these attempts.
enum { REPORT_AS_CRASH = 3, GIVE_UP = 4 };

static bool is_running(const struct worker *worker) {
    return worker->job->state == JOB_RUNNING;
}

bool worker_may_go_on(const struct worker *worker) {
    return is_running(worker) && !worker->job->stop &&
           worker->subject->next_ticket < worker->subject->ticket_limit;
}

static void end_with(struct worker *worker, enum job_state state) {
    if (is_running(worker))
        worker->job->state = state;
}

void worker_fail(struct worker *worker, const struct error *error) {
    worker->job->error = *error;
    worker->job->state = JOB_FAILED;
}

void worker_retire(struct worker *worker) {
    end_with(worker, JOB_EXHAUSTED);
}

void worker_notify(struct worker *worker, const char *notice) {
    struct shared_job *job = worker->job;
    if (job->notice_count == JOB_NOTICES)
        return;
    snprintf(job->notices[job->notice_count], sizeof *job->notices, "%s", notice);
    job->notice_count++;
}

static bool join_supervisor(struct worker *worker, const char *place, struct error *error) {
    char *rest;
    int descriptor = (int)strtol(place, &rest, 10);
    if (*rest != ':' || !shared_attach(&worker->shared, descriptor, error))
        return *rest == ':' ? false : fail(error, "'%s' is not a worker's place", place);
    worker->job = shared_job(&worker->shared, (uint32_t)strtoul(rest + 1, NULL, 10));
    if (!worker->job)
        return fail(error, "'%s' is not a worker's place", place);
    worker->subject = shared_subject(&worker->shared, worker->job->subject_index);
    if (!plan_decode(&worker->arena, shared_plan(&worker->shared), &worker->plan, error))
        return false;
    worker->scratch = arena_printf(&worker->arena, "%s/%s",
                                   scratch_folder(&worker->arena, worker->plan.out), rest + 1);
    guard_set_time_limit(worker->plan.case_seconds);
    return true;
}

static bool stand_alone(struct worker *worker, struct error *error) {
    if (!shared_create(&worker->shared, 1, 1, error))
        return false;
    worker->job = shared_job(&worker->shared, 0);
    worker->subject = shared_subject(&worker->shared, 0);
    worker->subject->ticket_limit = UINT64_MAX;
    worker->plan.size = DEFAULT_SIZE;
    return true;
}

static void open_session(struct worker *worker, const struct subject *subject) {
    const struct plan *plan = &worker->plan;
    struct session *session = session_open(subject, &plan->settings, &worker->job->error);
    if (!session) {
        end_with(worker, JOB_UNAVAILABLE);
        return;
    }
    worker->session = session;
    snprintf(worker->job->reference, sizeof worker->job->reference, "%s", session->reference);
    if (session->notice)
        worker_notify(worker, session->notice);

    uint32_t genes_given = plan->out ? 0 : genes_from_environment();
    worker->mean_genes = genes_given ? genes_given : subject_genes_for_size(subject, plan->size);
    worker->capacity = genome_capacity(worker->mean_genes);
    // An engine that runs alone must know which input failed.
    worker->batch_size = 1;
    if (plan->out) {
        worker->batch_size = (uint32_t)fmin(fmin(session->batch_size, BATCH_CASES),
                                            (double)BATCH_BYTES / (double)worker->capacity);
        worker->corpus = corpus_folder(&worker->arena, plan->out, subject->name);
        worker->queue = queue_folder(&worker->arena, plan->out, subject->name);
    }
}

bool worker_open(struct worker *worker, const char *name, const char *place, struct error *error) {
    const struct subject *subject = subject_find(name, error);
    if (!subject || !(place ? join_supervisor(worker, place, error) : stand_alone(worker, error)))
        return false;
    if (!subject->generate)
        return fail(error, "subject %s cannot be fuzzed", name);
    worker->job->checker = getpid();
    open_session(worker, subject);
    return true;
}

void worker_close(struct worker *worker) {
    if (worker->session)
        session_close(worker->session);
    shared_close(&worker->shared);
    arena_free(&worker->case_arena);
    arena_free(&worker->arena);
}

static void queue_sample(struct worker *worker, const struct outcome *outcome, const char *text) {
    struct error error;
    if (!sample_write(worker->queue, &(struct sample){*outcome, text}, &error))
        worker_fail(worker, &error);
    worker->subject->samples++;
}

// The case is given as itself or as text.
static void note_failure(struct worker *worker, const struct outcome *outcome,
                         const struct test_case *failing, const char *text) {
    struct sighting *sighting = sighting_for(worker->subject, sample_key(outcome));
    if (!sighting->count++)
        sighting->first_case = worker->subject->next_ticket;
    if (!sighting->sampled) {
        struct text printed = {0};
        if (failing)
            worker->session->subject->format->print(worker->session, failing, 1, &printed);
        queue_sample(worker, outcome, failing ? printed.chars : text);
        sighting->sampled = true;
        text_free(&printed);
    }
}

// A hang may leave anything half done. A crash outside the pass, or one that is news, may come from
// a heap that an earlier case damaged.
static bool may_be_damaged(const struct worker *worker, const struct outcome *outcome) {
    if (outcome->verdict == VERDICT_INVALID_INPUT)
        return symptom_matches(outcome->symptom, "SIG*|no progress");
    if (outcome->verdict == VERDICT_CRASH)
        return !outcome->defect && !sighting_for(worker->subject, sample_key(outcome))->sampled;
    return outcome->verdict == VERDICT_HANG;
}

// A known hang must not cost the whole time limit each time that it is met.
static void adjust_patience(const struct worker *worker) {
    const struct tally *tally = &worker->job->tally;
    double typical = ratio((double)(tally->nanoseconds - tally->failed_nanoseconds) / 1e9,
                           (double)(tally->cases - tally->failed));
    guard_set_time_limit(
        fmin(worker->plan.case_seconds, fmax(shortest_patience, PATIENCE_CASES * typical)));
}

static void count_outcomes(struct worker *worker, const struct test_case *cases,
                           const struct outcome *outcomes, uint32_t count) {
    struct tally *tally = &worker->job->tally;
    for (int i = 0; i < SESSION_COUNTERS; i++)
        tally->counters[i] += worker->session->counters[i];
    memset(worker->session->counters, 0, sizeof worker->session->counters);

    uint64_t now = clock_nanoseconds(), each = (now - worker->last_nanoseconds) / count;
    worker->last_nanoseconds = now;
    for (uint32_t i = 0; i < count; i++) {
        if (worker->batch_size == 1 && may_be_damaged(worker, &outcomes[i]))
            end_with(worker, JOB_PAUSED);
        if (outcome_is_finding(&outcomes[i]) && worker->on_failure)
            worker->on_failure(worker, &cases[i], &outcomes[i]);
        else if (outcome_is_finding(&outcomes[i]))
            note_failure(worker, &outcomes[i], &cases[i], NULL);
        tally_count(tally, &outcomes[i], each);
    }
}

// Returns the outcomes, or NULL if the oracles cannot work.
static const struct outcome *judge(struct worker *worker, const struct test_case *cases,
                                   uint32_t count) {
    struct session *session = worker->session;
    struct outcome *outcomes = ARENA_ARRAY(&worker->case_arena, struct outcome, count);
    struct error error;
    coverage_clear();
    bool ok = session->subject->format->check(session, &worker->case_arena, cases, count,
                                              worker->check_flags, outcomes, &error);
    atomic_store_explicit(&worker->job->heartbeat, ++worker->checked, memory_order_relaxed);
    if (!ok)
        worker_fail(worker, &error);
    return ok ? outcomes : NULL;
}

// The children of a case that meets a known defect would mostly meet it again.
static bool is_fit_to_breed(const struct outcome *outcome) {
    return !outcome_is_finding(outcome) && !outcome->defect;
}

// Returns whether the first case is fit to breed.
static bool check_cases(struct worker *worker, const struct test_case *cases, uint32_t count) {
    const struct outcome *outcomes = judge(worker, cases, count);
    if (outcomes)
        count_outcomes(worker, cases, outcomes, count);
    return outcomes && is_fit_to_breed(outcomes);
}

static void push_entry(struct worker *worker, const void *bytes, size_t size, bool is_text) {
    struct batch *batch = &worker->job->batch;
    if (!batch->count) {
        batch->first = worker->job->tally.cases;
        batch->attempts = 0;
        batch->is_text = is_text;
    }
    uint32_t start = batch->count ? batch->ends[batch->count - 1] : 0;
    memcpy(batch->bytes + start, bytes, size);
    batch->ends[batch->count] = start + (uint32_t)size;
    atomic_thread_fence(memory_order_release);
    batch->count++;
}

static struct test_case generate(struct worker *worker, const uint8_t *genome, size_t size) {
    return session_generate(worker->session, &worker->case_arena, "fuzz", genome, size);
}

static struct test_case generate_entry(struct worker *worker, uint32_t index) {
    const struct batch *batch = &worker->job->batch;
    uint32_t start = index ? batch->ends[index - 1] : 0;
    const char *name = index ? arena_printf(&worker->case_arena, "fuzz%u", index) : "fuzz";
    return session_generate(worker->session, &worker->case_arena, name, batch->bytes + start,
                            batch->ends[index] - start);
}

// Returns whether the first case is fit to breed.
static bool check_batch(struct worker *worker) {
    struct batch *batch = &worker->job->batch;
    arena_reset(&worker->case_arena);
    struct test_case *cases = ARENA_ARRAY(&worker->case_arena, struct test_case, batch->count);
    for (uint32_t i = 0; i < batch->count; i++)
        cases[i] = generate_entry(worker, i);
    bool passed = check_cases(worker, cases, batch->count);
    batch->count = 0;
    return passed;
}

// Leaves a genome's coverage in the counters, for an engine that cannot wait for its batch.
static void run_core_alone(struct worker *worker, const uint8_t *genome, size_t size) {
    struct session *session = worker->session;
    arena_reset(&worker->case_arena);
    struct test_case generated = generate(worker, genome, size);
    struct text ignored = {0};
    struct error left_for_check;
    coverage_clear();
    session->subject->format->transform(session, &worker->case_arena, &generated, 1, &ignored,
                                        &left_for_check);
    text_free(&ignored);
}

static void keep_if_new(struct worker *worker, const uint8_t *genome, size_t size) {
    struct error error;
    if (!worker->corpus || !size || !coverage_raise(corpus_map(worker->subject)))
        return;
    if (!corpus_add(worker->corpus, genome, size, &error))
        worker_fail(worker, &error);
    worker->subject->corpus_growth++;
}

bool worker_take_genome(struct worker *worker, const uint8_t *genome, size_t size) {
    size = size < worker->capacity || !worker->corpus ? size : worker->capacity;
    push_entry(worker, genome, size, false);
    if (worker->batch_size > 1) {
        if (worker->job->batch.count == worker->batch_size)
            check_batch(worker);
        run_core_alone(worker, genome, size);
    } else if (!check_batch(worker)) {
        coverage_raise(extra_map(worker->subject));
        coverage_clear();
        return false;
    } else if (worker->corpus && worker->checked % WARM_UP_CASES == 0) {
        adjust_patience(worker);
    }
    keep_if_new(worker, genome, size);
    return true;
}

void worker_take_case(struct worker *worker, const struct test_case *test_case) {
    struct text text = {0};
    worker->session->subject->format->print(worker->session, test_case, 1, &text);
    if (text.length < BATCH_BYTES)
        push_entry(worker, text.chars, text.length + 1, true);
    text_free(&text);
    arena_reset(&worker->case_arena);
    check_cases(worker, test_case, 1);
    worker->job->batch.count = 0;
    coverage_raise(extra_map(worker->subject));
}

// A worker may have been killed from outside, so its case is blamed only if it goes on killing.
static void settle_leftover(struct worker *worker) {
    struct shared_job *job = worker->job;
    uint32_t index = (uint32_t)(job->tally.cases - job->batch.first);
    uint32_t attempt = ++job->batch.attempts;
    struct outcome outcome = {.verdict = VERDICT_CRASH, .blame = BLAME_BOTH, .symptom = job->death};
    arena_reset(&worker->case_arena);
    if (attempt >= GIVE_UP) {
        outcome = (struct outcome){VERDICT_INVALID_INPUT, .symptom = "the generator crashed"};
        tally_count(&job->tally, &outcome, 0);
    } else if (job->batch.is_text) {
        note_failure(worker, &outcome, NULL, (const char *)job->batch.bytes);
        tally_count(&job->tally, &outcome, 0);
    } else {
        struct test_case leftover = generate_entry(worker, index);
        if (attempt < REPORT_AS_CRASH)
            check_cases(worker, &leftover, 1);
        else
            count_outcomes(worker, &leftover, &outcome, 1);
    }
    job->batch.attempts = 0;
}

void worker_begin(struct worker *worker) {
    worker->job->checker = getpid();
    worker->last_nanoseconds = clock_nanoseconds();
    while (worker->corpus && shared_job_has_leftovers(worker->job) &&
           worker->job->state != JOB_FAILED)
        settle_leftover(worker);
    worker->job->batch.count = 0;
}

bool worker_claim(struct worker *worker, uint64_t *number) {
    struct shared_subject *subject = worker->subject;
    if (worker->job->stop || !is_running(worker))
        return false;
    uint64_t ticket = subject->next_ticket;
    do {
        if (ticket >= subject->ticket_limit)
            return false;
    } while (!atomic_compare_exchange_weak(&subject->next_ticket, &ticket, ticket + 1));
    *number = subject->first_number + ticket;
    return true;
}

void worker_finish(struct worker *worker) {
    if (worker->job->batch.count && worker->job->state != JOB_FAILED)
        check_batch(worker);
    end_with(worker, JOB_PAUSED);
}

// Whether a genome belongs in the corpus at all. Leaves its coverage in the counters.
static bool replay(struct worker *worker, const uint8_t *genome, size_t size) {
    if (worker->batch_size > 1) {
        run_core_alone(worker, genome, size);
        return true;
    }
    arena_reset(&worker->case_arena);
    struct test_case generated = generate(worker, genome, size);
    const struct outcome *outcome = judge(worker, &generated, 1);
    if (outcome && may_be_damaged(worker, outcome))
        end_with(worker, JOB_PAUSED);
    // With another build or other options, an old genome may now fail.
    if (outcome && outcome_is_finding(outcome))
        note_failure(worker, outcome, &generated, NULL);
    return !outcome || is_fit_to_breed(outcome);
}

// Every worker sees the files in the same order, so several may do this at once.
void worker_minimize_corpus(struct worker *worker) {
    if (!atomic_exchange(&worker->job->minimize, false))
        return;
    struct listing files = {0};
    corpus_list(&worker->arena, worker->corpus, &files);
    uint8_t *map = arena_alloc(&worker->arena, coverage_size() + 1);
    uint8_t *genome = arena_alloc(&worker->arena, worker->capacity);
    LIST_EACH (path, &files.paths) {
        if (worker->job->stop || !is_running(worker))
            break;
        size_t size = corpus_read(*path, genome, worker->capacity);
        if (!size || !replay(worker, genome, size) || !coverage_raise(map))
            unlink(*path);
    }
    coverage_merge(corpus_map(worker->subject), map);
    memset(worker->session->counters, 0, sizeof worker->session->counters);
    worker->last_nanoseconds = clock_nanoseconds();
}

struct listing worker_list_seeds(struct worker *worker) {
    struct arena *arena = &worker->arena;
    const char *name = worker->session->subject->name;
    struct listing seeds = {0}, peers = {0};
    corpus_list(arena, worker->corpus, &seeds);
    if (worker->plan.peers)
        corpus_list(arena, worker->plan.peers, &peers);
    struct rng rng = {worker->job->engine_seed};
    for (int i = 0; i < PEERS_READ && peers.paths.count; i++) {
        const char **peer = &peers.paths.items[rng_below(&rng, peers.paths.count)];
        corpus_list(arena, corpus_folder(arena, *peer, name), &seeds);
        *peer = LIST_POP(&peers.paths);
    }
    if (!worker->plan.no_seeds)
        corpus_list(arena, data_path(arena, arena_printf(arena, "corpus/%s", name)), &seeds);
    return seeds;
}
