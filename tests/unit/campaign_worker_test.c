// A worker's bookkeeping, with a stand-in for the oracles that can fail or die on demand.
#include "fuzz/campaign/sample.h"
#include "fuzz/engines/engine.h"
#include "fuzz/support/scratch.h"
#include "tests/unit/harness.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// The first byte of a genome's first gene says what its case does.
enum fate { PASSES, FAILS, KILLS_ITS_WORKER, KILLS_THE_GENERATOR, HANGS, CRASHES, CRASHES_EARLY };

struct fixture {
    struct arena arena;
    struct shared shared;
    struct shared_job *job;
    struct shared_subject *subject;
    const char *out, *queue;
};

static void *generate(struct session *session, struct arena *arena, struct mir_target *target,
                      const char *name, struct genome *genome) {
    (void)session, (void)target, (void)name;
    if (genome->genes[0] == KILLS_THE_GENERATOR)
        raise(SIGKILL);
    return arena_copy(arena, genome->genes, 1);
}

static enum fate fate_of(const struct test_case *test_case) {
    return *(const uint8_t *)test_case->body;
}

static void print(struct session *session, const struct test_case *cases, size_t count,
                  struct text *out) {
    (void)session, (void)count;
    text_printf(out, "fate %d\n", fate_of(cases));
}

static bool check(struct session *session, struct arena *arena, const struct test_case *cases,
                  size_t count, unsigned flags, struct outcome *outcomes, struct error *error) {
    (void)arena, (void)flags, (void)error;
    static const struct outcome by_fate[] = {
        [PASSES] = {VERDICT_OK},
        [FAILS] = {VERDICT_DIVERGE},
        [HANGS] = {VERDICT_HANG},
        [CRASHES] = {VERDICT_CRASH, .symptom = "SIGSEGV in run"},
        [CRASHES_EARLY] = {VERDICT_INVALID_INPUT, .symptom = "SIGSEGV in malloc"},
    };
    session->counters[0]++;
    for (size_t i = 0; i < count; i++) {
        if (fate_of(&cases[i]) == KILLS_ITS_WORKER)
            raise(SIGKILL);
        outcomes[i] = by_fate[fate_of(&cases[i])];
    }
    return true;
}

static bool transform(struct session *session, struct arena *arena, struct test_case *cases,
                      size_t count, struct text *out, struct error *error) {
    (void)session, (void)arena, (void)cases, (void)count, (void)out, (void)error;
    return true;
}

static const struct case_format format = {.print = print, .check = check, .transform = transform};
static const struct subject stand_in = {"stand-in", .format = &format, .generate = generate};

static int set_up(void **state) {
    static struct fixture f;
    struct error error;
    f = (struct fixture){0};
    f.out = scratch_create(&f.arena, &error);
    f.queue = queue_folder(&f.arena, f.out, "gen-pred");
    struct plan plan = {f.out, .size = 50, .case_seconds = 10};
    assert_true(folder_create(f.queue, &error) && shared_create(&f.shared, 1, 1, &error) &&
                plan_encode(&plan, shared_plan(&f.shared), PLAN_BYTES, &error));
    f.job = shared_job(&f.shared, 0);
    f.subject = shared_subject(&f.shared, 0);
    f.subject->ticket_limit = UINT64_MAX;
    strcpy(f.job->death, "died: Killed");
    *state = &f;
    return 0;
}

static int tear_down(void **state) {
    struct fixture *f = *state;
    scratch_remove(f->out);
    shared_close(&f->shared);
    arena_free(&f->arena);
    return 0;
}

// Runs a worker on a case for each digit. Returns whether it lived.
static bool work(struct fixture *f, uint32_t batch_size, const char *fates) {
    pid_t child = fork();
    if (child == 0) {
        struct worker worker = {0};
        struct error error;
        worker_open(&worker, "gen-pred", arena_printf(&f->arena, "%d:0", f->shared.descriptor),
                    &error);
        worker.session->subject = &stand_in;
        worker.batch_size = batch_size;
        f->job->state = JOB_RUNNING;
        worker_begin(&worker);
        for (uint64_t number; *fates && worker_claim(&worker, &number); fates++) {
            uint8_t genome[GENOME_HEADER_SIZE + GENE_SIZE] = {[GENOME_HEADER_SIZE] = *fates - '0'};
            worker_take_genome(&worker, genome, sizeof genome);
        }
        worker_finish(&worker);
        _exit(f->job->state != JOB_PAUSED);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status == 0;
}

static int count_successors(struct fixture *f) {
    int successors = 1;
    while (!work(f, 1, "") && successors < 10)
        successors++;
    return successors;
}

static struct sample take_only_sample(struct fixture *f) {
    struct listing files = {0};
    struct sample sample;
    struct error error;
    corpus_list(&f->arena, f->queue, &files);
    assert_int_equal(files.paths.count, 1);
    assert_true(sample_read(&f->arena, files.paths.items[0], &sample, &error));
    unlink(files.paths.items[0]);
    return sample;
}

static void a_repeated_failure_is_counted_and_sampled_only_on_request(void **state) {
    struct fixture *f = *state;
    assert_true(work(f, 1, "01011"));
    struct sample sample = take_only_sample(f);
    assert_string_equal(sample.text, "fate 1\n");
    struct sighting *sighting = sighting_for(f->subject, sample_key(&sample.outcome));
    assert_int_equal(sighting->count, 3);
    assert_int_equal(sighting->first_case, 2);
    assert_int_equal(f->subject->samples, 1);

    sighting->sampled = false;
    assert_true(work(f, 1, "11"));
    assert_int_equal(f->subject->samples, 2);
}

static void cases_are_checked_in_batches_up_to_the_last_ticket(void **state) {
    struct fixture *f = *state;
    f->subject->ticket_limit = 9;
    assert_true(work(f, 4, "000000000000"));
    assert_int_equal(f->job->tally.cases, 9);
    assert_int_equal(f->job->tally.counters[0], 3);
}

static void a_case_that_kills_workers_is_singled_out_of_its_batch(void **state) {
    struct fixture *f = *state;
    assert_false(work(f, 4,
                      "0000"
                      "0020"));
    assert_int_equal(f->job->tally.cases, 4);
    assert_int_equal(count_successors(f), 3);
    assert_int_equal(f->job->tally.cases, 8);
    assert_int_equal(f->job->tally.failed, 1);
    struct sample sample = take_only_sample(f);
    assert_int_equal(sample.outcome.verdict, VERDICT_CRASH);
    assert_string_equal(sample.text, "fate 2\n");
}

static void a_genome_that_kills_the_generator_is_counted_as_invalid(void **state) {
    struct fixture *f = *state;
    assert_false(work(f, 1, "03"));
    assert_int_equal(count_successors(f), 4);
    assert_int_equal(f->job->tally.cases, 2);
    assert_int_equal(f->job->tally.invalid, 1);
    assert_string_equal(f->job->tally.reasons[0].text, "the generator crashed");
}

static void a_hang_ends_its_worker(void **state) {
    struct fixture *f = *state;
    assert_true(work(f, 1, "0400"));
    assert_int_equal(f->job->tally.cases, 2);
    assert_int_equal(take_only_sample(f).outcome.verdict, VERDICT_HANG);
}

static void a_sign_of_a_damaged_heap_ends_its_worker(void **state) {
    struct fixture *f = *state;
    assert_true(work(f, 1, "0600"));
    assert_int_equal(f->job->tally.cases, 2);
    assert_true(work(f, 1, "0500"));
    assert_int_equal(f->job->tally.cases, 4);
    assert_true(work(f, 1, "0500")); // no longer news
    assert_int_equal(f->job->tally.cases, 8);
}

static void serve_programs(struct fixture *f) {
    struct worker worker = {0};
    struct error error;
    const char *place = arena_printf(&f->arena, "%d:0", dup(f->shared.descriptor));
    assert_true(worker_open(&worker, "gen-pred", place, &error));
    programs_engine.serve(&worker, place);
    worker_close(&worker);
}

static void csmith_programs_and_their_mutants_are_valid_cases(void **state) {
    struct fixture *f = *state;
    f->subject->ticket_limit = 30;
    serve_programs(f);
    assert_int_equal(f->job->state, JOB_PAUSED);
    assert_int_equal(f->job->tally.cases, 30);
    assert_int_equal(f->job->tally.invalid, 0);
}

static void a_missing_csmith_is_said_once_and_is_no_error(void **state) {
    struct fixture *f = *state;
    const char *path = arena_strdup(&f->arena, getenv("PATH"));
    setenv("PATH", f->out, true);
    serve_programs(f);
    setenv("PATH", path, true);
    assert_int_equal(f->job->state, JOB_EXHAUSTED);
    assert_int_equal(f->job->notice_count, 1);
    assert_non_null(strstr(f->job->notices[0], "without Csmith's programs"));
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_repeated_failure_is_counted_and_sampled_only_on_request),
        TEST(cases_are_checked_in_batches_up_to_the_last_ticket),
        TEST(a_case_that_kills_workers_is_singled_out_of_its_batch),
        TEST(a_genome_that_kills_the_generator_is_counted_as_invalid),
        TEST(a_hang_ends_its_worker),
        TEST(a_sign_of_a_damaged_heap_ends_its_worker),
        TEST(csmith_programs_and_their_mutants_are_valid_cases),
        TEST(a_missing_csmith_is_said_once_and_is_no_error),
    };
    test_target("hexagon", "hexagonv66", NULL); // once, for all the workers
    return cmocka_run_group_tests(tests, NULL, NULL);
}
