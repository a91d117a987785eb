// Checks some files, a subject's seeds, and then random cases. Prints the first failure of each
// verdict and blame that no known defect explains, and at last the share of excused cases.
// scripts/measure-mutants links it with a faulty C pass.
// Usage: bench-oracles SUBJECT CPU-SECONDS [FILE...]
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
    struct arena arena;   // of the cases in hand
    struct listing seeds; // not yet checked
    struct rng rng;
    uint32_t cases, failures, excused;
    bool seen[VERDICT_COUNT][BLAME_BOTH + 1];
};

static double cpu_seconds(void) {
    struct tms spent;
    times(&spent);
    return (double)(spent.tms_utime + spent.tms_stime + spent.tms_cutime + spent.tms_cstime) /
           (double)sysconf(_SC_CLK_TCK);
}

static void note_outcome(struct search *search, const struct outcome *outcome) {
    search->cases++;
    search->excused += outcome->excused;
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

static bool check_cases(struct search *search, struct case_list list, struct error *error) {
    struct session *session = search->session;
    struct outcome *outcomes = ARENA_ARRAY(&search->arena, struct outcome, list.cases.count);
    if (!session->subject->format->check(session, &search->arena, list.cases.items,
                                         list.cases.count, 0, outcomes, error))
        return false;
    for (uint32_t i = 0; i < list.cases.count; i++)
        note_outcome(search, &outcomes[i]);
    arena_reset(&search->arena);
    return true;
}

static struct case_list generate_batch(struct search *search) {
    struct arena *arena = &search->arena;
    uint32_t genes = subject_genes_for_size(search->session->subject, CASE_SIZE);
    size_t capacity = genome_capacity(genes);
    uint8_t *genome = arena_alloc(arena, capacity);
    struct case_list list = {0};
    for (uint32_t i = 0; i < search->session->batch_size; i++) {
        size_t size = search->seeds.paths.count
                          ? corpus_read(LIST_POP(&search->seeds.paths), genome, capacity)
                          : genome_random(&search->rng, genes, genome, capacity);
        struct test_case generated =
            session_generate(search->session, arena, arena_printf(arena, "f%u", i), genome, size);
        LIST_PUSH(arena, &list.cases, generated);
    }
    return list;
}

static bool run_search(struct session *session, double seconds, char **files, struct error *error) {
    struct search search = {session, .rng = {1}};
    const char *folder = arena_printf(&session->arena, "corpus/%s", session->subject->name);
    corpus_list(&session->arena, data_path(&session->arena, folder), &search.seeds);
    bool ok = true;
    for (; ok && *files; files++) {
        struct case_list list = {0};
        ok = session_read_file(session, &search.arena, *files, &list, error) &&
             check_cases(&search, list, error);
    }
    while (ok && search.failures < ENOUGH_FAILURES && cpu_seconds() < seconds)
        ok = check_cases(&search, generate_batch(&search), error);
    if (ok)
        printf("excused %.2f%%\n", 100.0 * search.excused / search.cases);
    arena_free(&search.arena);
    return ok;
}

int main(int count, char **arguments) {
    struct error error = {"usage: bench-oracles SUBJECT CPU-SECONDS [FILE...]"};
    const struct subject *subject = count >= 3 ? subject_find(arguments[1], &error) : NULL;
    struct session *session = subject ? session_open(subject, &(struct settings){0}, &error) : NULL;
    guard_set_time_limit(0.2);
    if (!session || !run_search(session, strtod(arguments[2], NULL), arguments + 3, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return 2;
    }
    session_close(session);
    return 0;
}
