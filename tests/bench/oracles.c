// Checks a subject's seeds and then random cases, and prints the first failure of each verdict and
// blame that no known defect explains. scripts/measure-mutants links it with a faulty C pass.
// Usage: bench-oracles SUBJECT CPU-SECONDS
#include "fuzz/campaign/corpus.h"
#include "fuzz/paths.h"
#include "fuzz/subjects/subject.h"
#include "oracles/guard.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/times.h>
#include <unistd.h>

// An oracle that has passed this many faulty results is taken to be blind to the fault.
enum { ENOUGH_FAILURES = 200, CASE_SIZE = 50 };

struct search {
    struct session *session;
    struct listing seeds; // not yet checked
    struct rng rng;
    uint32_t failures;
    bool seen[VERDICT_COUNT][BLAME_BOTH + 1];
};

static double cpu_seconds(void) {
    struct tms spent;
    times(&spent);
    return (double)(spent.tms_utime + spent.tms_stime + spent.tms_cutime + spent.tms_cstime) /
           (double)sysconf(_SC_CLK_TCK);
}

static struct test_case next_case(struct search *search, struct arena *arena, uint32_t number) {
    uint32_t genes = subject_genes_for_size(search->session->subject, CASE_SIZE);
    size_t capacity = genome_capacity(genes);
    uint8_t *genome = arena_alloc(arena, capacity);
    size_t size = search->seeds.paths.count
                      ? corpus_read(LIST_POP(&search->seeds.paths), genome, capacity)
                      : genome_random(&search->rng, genes, genome, capacity);
    return session_generate(search->session, arena, arena_printf(arena, "f%u", number), genome,
                            size);
}

static void note_outcome(struct search *search, const struct outcome *outcome) {
    if (!outcome_is_finding(outcome) || outcome->defect)
        return;
    search->failures++;
    if (search->seen[outcome->verdict][outcome->blame])
        return;
    search->seen[outcome->verdict][outcome->blame] = true;
    printf("%s %s %.2f %s\n", verdict_name(outcome->verdict), blame_name(outcome->blame),
           cpu_seconds(), outcome->symptom);
    fflush(stdout);
}

static bool check_batch(struct search *search, struct arena *arena, struct error *error) {
    struct session *session = search->session;
    uint32_t count = session->batch_size;
    arena_reset(arena);
    struct test_case *cases = ARENA_ARRAY(arena, struct test_case, count);
    struct outcome *outcomes = ARENA_ARRAY(arena, struct outcome, count);
    for (uint32_t i = 0; i < count; i++)
        cases[i] = next_case(search, arena, i);
    if (!session->subject->format->check(session, arena, cases, count, 0, outcomes, error))
        return false;
    for (uint32_t i = 0; i < count; i++)
        note_outcome(search, &outcomes[i]);
    return true;
}

static bool run_search(struct session *session, double seconds, struct error *error) {
    struct search search = {session, .rng = {1}};
    const char *folder = arena_printf(&session->arena, "corpus/%s", session->subject->name);
    corpus_list(&session->arena, data_path(&session->arena, folder), &search.seeds);
    struct arena arena = {0};
    bool ok = true;
    while (ok && search.failures < ENOUGH_FAILURES && cpu_seconds() < seconds)
        ok = check_batch(&search, &arena, error);
    arena_free(&arena);
    return ok;
}

int main(int count, char **arguments) {
    struct error error = {"usage: bench-oracles SUBJECT CPU-SECONDS"};
    const struct subject *subject = count == 3 ? subject_find(arguments[1], &error) : NULL;
    struct session *session = subject ? session_open(subject, &(struct settings){0}, &error) : NULL;
    guard_set_time_limit(0.2);
    if (!session || !run_search(session, strtod(arguments[2], NULL), &error)) {
        fprintf(stderr, "%s\n", error.message);
        return 2;
    }
    session_close(session);
    return 0;
}
