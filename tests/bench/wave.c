// Measures what one generated shader costs to build and to execute, in CPU time, with the C si-wqm
// as the pass. Usage: bench-wave [CASES [INSTRUCTIONS]]
#include "oracles/exec/wave/wave.h"
#include "core/passes/wqm/wqm.h"
#include "fuzz/subjects/subject.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

// Each stage repeats the earlier ones, so that no clock is read within a case.
enum stage { GENERATE, TRANSFORM, OBSERVE, COMPARE, STAGES };

struct totals {
    double seconds;
    uint64_t instructions, executed, different;
};

static void run_case(struct arena *arena, const struct mir_function *input, enum stage stage,
                     struct totals *totals) {
    if (stage < TRANSFORM)
        return;
    totals->instructions += mir_count_instrs(input);
    struct mir_function *result = mir_function_clone(arena, input);
    wqm_pass.run(result, &(struct pass_run){0});
    struct exec_report report = {0};
    const struct behaviour *expected =
        stage >= OBSERVE ? wqm_interpreter.observe(arena, input, EFFORT_QUICK, &report) : NULL;
    totals->executed += expected != NULL;
    if (expected && stage >= COMPARE)
        totals->different += wqm_interpreter.compare(arena, expected, result, &report) != EXEC_SAME;
}

static struct totals run_cases(struct session *session, uint32_t cases, uint32_t size,
                               enum stage stage) {
    uint32_t genes = subject_genes_for_size(session->subject, size);
    uint8_t *genome = arena_alloc(&session->arena, genome_capacity(genes));
    struct arena arena = {0};
    struct rng rng = {1};
    struct totals totals = {0};
    clock_t start = clock();
    for (uint32_t i = 0; i < cases; i++) {
        size_t length = genome_random(&rng, genes, genome, genome_capacity(genes));
        run_case(&arena, session_generate(session, &arena, "f", genome, length).body, stage,
                 &totals);
        arena_reset(&arena);
    }
    totals.seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    arena_free(&arena);
    return totals;
}

int main(int count, char **arguments) {
    static const char *const names[] = {"generate", "copy and transform", "run the input",
                                        "run the result"};
    uint32_t cases = count > 1 ? (uint32_t)strtoul(arguments[1], NULL, 10) : 20000;
    uint32_t size = count > 2 ? (uint32_t)strtoul(arguments[2], NULL, 10) : 50;
    struct error error;
    const struct subject *subject = subject_find("wqm", &error);
    struct session *session = subject ? session_open(subject, &(struct settings){0}, &error) : NULL;
    if (!session) {
        fprintf(stderr, "%s\n", error.message);
        return 2;
    }
    run_cases(session, cases / 20, size, COMPARE);
    struct totals totals = {0};
    for (enum stage stage = GENERATE; stage < STAGES; stage++) {
        double before = totals.seconds;
        totals = run_cases(session, cases, size, stage);
        printf("%-20s %8.1f us a case\n", names[stage], (totals.seconds - before) * 1e6 / cases);
    }
    printf("%.1f instructions a case, %.2f%% executed, %llu differ\n",
           (double)totals.instructions / cases, 100.0 * (double)totals.executed / cases,
           (unsigned long long)totals.different);
    session_close(session);
    return 0;
}
