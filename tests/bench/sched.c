// Times the C scheduler and LLVM's on the same graphs. Usage: bench-sched UNITS COUNT
//
// A side's time is that of building the graph and scheduling it, less that of only building it.
// Each of the three is the best of several rounds.
#include "oracles/llvm/sched.h"
#include "fuzz/subjects/subject.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 7 };
enum stage { GRAPH_ONLY, WITH_LLVM, WITH_CORE, STAGES };

typedef LIST(struct sched_graph) graph_list;

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void run_stage(struct arena *arena, const struct sched_graph *graph, enum stage stage) {
    struct sched_graph rebuilt;
    struct sched_result result;
    struct guard_failure failure;
    llvm_schedule(arena, graph->dag, graph->scheduler, &rebuilt,
                  stage == WITH_LLVM ? &result.order : NULL, &failure);
    if (stage == WITH_CORE)
        sched_run(arena, &rebuilt, &(struct pass_run){0}, &result);
}

static double time_stage(const graph_list *graphs, enum stage stage) {
    struct arena arena = {0};
    double start = cpu_seconds();
    LIST_EACH (graph, graphs) {
        run_stage(&arena, graph, stage);
        arena_reset(&arena);
    }
    arena_free(&arena);
    return cpu_seconds() - start;
}

// Graphs on which LLVM fails are left out.
static graph_list make_graphs(struct session *session, struct arena *arena, uint32_t units,
                              uint32_t count) {
    graph_list graphs = {0};
    struct rng rng = {1};
    uint32_t genes = subject_genes_for_size(session->subject, units);
    uint8_t *genome = arena_alloc(arena, genome_capacity(genes));
    while (graphs.count < count) {
        size_t size = genome_random(&rng, genes, genome, genome_capacity(genes));
        const struct dag_function *function =
            session_generate(session, arena, "f", genome, size).body;
        const struct dag *dag = function->dags.items;
        struct sched_graph graph;
        if (llvm_schedule(arena, dag, __builtin_ctz(dag->tuning.schedulers), &graph,
                          &(struct sched_order){0}, &(struct guard_failure){0}))
            LIST_PUSH(arena, &graphs, graph);
    }
    return graphs;
}

static bool report(const char *triple, const char *scheduler, uint32_t units, uint32_t count) {
    struct error error;
    const struct settings settings = {{triple}, .scheduler = scheduler};
    struct session *session = session_open(subject_find("sched", &error), &settings, &error);
    if (!session)
        return !fprintf(stderr, "%s\n", error.message);
    struct arena arena = {0};
    graph_list graphs = make_graphs(session, &arena, units, count);
    double best[STAGES] = {INFINITY, INFINITY, INFINITY};
    for (unsigned round = 0; round < ROUNDS; round++)
        for (enum stage stage = 0; stage < STAGES; stage++)
            best[stage] = fmin(best[stage], time_stage(&graphs, stage) * 1e6 / count);
    double llvm = best[WITH_LLVM] - best[GRAPH_ONLY], core = best[WITH_CORE] - best[GRAPH_ONLY];
    printf("%-8s %-12s %8.1f %8.1f %6.1fx\n", triple, scheduler, llvm, core, llvm / core);
    arena_free(&arena);
    session_close(session);
    return true;
}

int main(int count, char **arguments) {
    static const char *const triples[] = {"amdgcn", "hexagon", "x86_64"};
    if (count != 3) {
        fputs("usage: bench-sched UNITS COUNT\n", stderr);
        return 2;
    }
    guard_set_time_limit(0.1);
    printf("%-8s %-12s %8s %8s %7s\n", "target", "scheduler", "LLVM us", "C us", "ratio");
    for (size_t i = 0; i < COUNT_OF(triples); i++)
        for (unsigned scheduler = 0; scheduler < DAG_SCHEDULERS; scheduler++)
            if (!report(triples[i], dag_scheduler_names[scheduler], strtoul(arguments[1], NULL, 10),
                        strtoul(arguments[2], NULL, 10)))
                return 2;
    return 0;
}
