// Subject sched: LLVM's list schedulers. A case's body is a `struct dag_function`.
#include "oracles/llvm/sched.h"
#include "core/dag/parse.h"
#include "core/dag/print.h"
#include "core/dag/validate.h"
#include "core/support/strings.h"
#include "fuzz/generate/dag.h"
#include "fuzz/subjects/run_line.h"
#include "fuzz/subjects/subject.h"
#include "fuzz/subjects/table.h"
#include "oracles/llvm/target.h"
#include "oracles/sched/judge.h"
#include "oracles/sched/listing.h"

#include <string.h>

// How many runs had each event, and then how many runs each scheduler had.
static const char *const counter_names[] = {
    [SCHED_BACKTRACKED] = "backtracking",
    [SCHED_CLONED] = "cloning",
    [SCHED_UNFOLDED] = "unfolding",
    [SCHED_COPIED] = "copies",
    [SCHED_CALL_BLOCKED] = "call interference",
    [SCHED_HAZARD_STALLED] = "hazards",
    [SCHED_PRESCHEDULED] = "prescheduling",
    [SCHED_TWO_ADDRESS_EDGE] = "two-address edges",
    [SCHED_VREG_CYCLE] = "virtual-register cycles",
    [SCHED_EVENTS + DAG_LIST_BURR] = "list-burr",
    [SCHED_EVENTS + DAG_SOURCE] = "source",
    [SCHED_EVENTS + DAG_LIST_HYBRID] = "list-hybrid",
    [SCHED_EVENTS + DAG_LIST_ILP] = "list-ilp",
    NULL,
};

// The set that holds the scheduler of this name, or an empty one.
static uint8_t schedulers_named(const char *name) {
    for (unsigned scheduler = 0; name && scheduler < DAG_SCHEDULERS; scheduler++)
        if (strcmp(name, dag_scheduler_names[scheduler]) == 0)
            return 1U << scheduler;
    return 0;
}

static bool open_dags(struct session *session, struct error *error) {
    const struct settings *settings = &session->settings;
    if (settings->llc || settings->plugin)
        return fail(error, "sched looks inside the linked LLVM's scheduler, so it cannot use --llc "
                           "or -load");
    if (settings->scheduler && !schedulers_named(settings->scheduler))
        return fail(error,
                    "-pre-RA-sched=%s is not one of list-burr, source, list-hybrid and list-ilp",
                    settings->scheduler);
    return true;
}

static bool can_check(struct session *session, const struct mir_target *target,
                      struct error *error) {
    (void)session;
    return llvm_dag_target((struct mir_target *)target, error);
}

// IR never starts a line with this word, and a file of DAGs does before anything else.
static bool is_dag_text(const struct source *source) {
    if (ends_with(source->name, ".dag"))
        return !llvm_is_bitcode(source);
    const char *c = source->chars + strspn(source->chars, " \t\n");
    while (*c == '#') {
        c += strcspn(c, "\n");
        c += strspn(c, " \t\n");
    }
    return starts_with(c, "function");
}

static bool read_functions(struct arena *arena, struct mir_target *target,
                           const struct source *source, dag_function_list *functions,
                           struct error *error) {
    if (!source_is_ir(source) && is_mir_text(source->chars))
        return fail_at(error, source->name, 1, 1, "this is MIR, and sched takes IR or DAGs");
    if (!is_dag_text(source))
        return llvm_capture_dags(arena, target, source, functions, error);
    const struct dag_target *described = llvm_dag_target(target, error);
    if (!described || !dag_parse(arena, described, source, functions, error))
        return false;
    LIST_EACH (function, functions)
        if (function->dags.count)
            return true;
    return fail_at(error, source->name, 1, 1, "the file has no DAG");
}

// The command line's scheduler wins over the DAG's own, and that over the RUN line's.
static bool read_dags(struct session *session, struct arena *arena, struct source source,
                      struct case_list *list, struct error *error) {
    dag_function_list functions = {0};
    struct mir_target *target = session_target_of(session, &source, error);
    if (!target || !read_functions(arena, target, &source, &functions, error))
        return false;
    uint8_t asked = schedulers_named(session->settings.scheduler);
    uint8_t fallback = schedulers_named(run_line_read(arena, &source).scheduler);
    LIST_EACH (function, &functions) {
        LIST_EACH (dag, &function->dags) {
            if (asked || !dag->tuning.schedulers)
                dag->tuning.schedulers = asked ? asked : fallback;
        }
        LIST_PUSH(arena, &list->cases,
                  (struct test_case){function->name, function->target->mir, function});
    }
    return true;
}

static void print_dags(struct session *session, const struct test_case *cases, size_t count,
                       struct text *out) {
    (void)session;
    text_puts(out, "# RUN: mirfuzz check sched");
    run_line_print_target(out, &cases[0].target->spec);
    text_puts(out, " %s\n");
    for (size_t i = 0; i < count; i++) {
        text_putc(out, '\n');
        dag_print_function(out, cases[i].body);
    }
}

static bool runs_under(const struct dag *dag, enum dag_scheduler scheduler) {
    return !dag->tuning.schedulers || dag->tuning.schedulers >> scheduler & 1;
}

// NULL if the DAG is valid.
static const char *find_problem(struct arena *arena, const struct dag_function *function,
                                const struct dag *dag) {
    struct dag_problem problem;
    if ((function->selected ? dag_validate_shape : dag_validate)(arena, dag, &problem))
        return NULL;
    struct text line = {0};
    dag_print_node(&line, dag->target, dag->nodes, problem.node);
    const char *message = arena_printf(arena, "%s: %s", problem.message, line.chars);
    text_free(&line);
    return message;
}

static struct outcome unusable(const char *symptom) {
    return (struct outcome){VERDICT_INVALID_INPUT, .symptom = symptom,
                            .not_executed = "the input is invalid"};
}

// A new failure matters more than a known one, and any failure more than a DAG that is unusable.
static bool is_worse(const struct outcome *outcome, const struct outcome *other) {
    if (outcome_is_finding(outcome) != outcome_is_finding(other))
        return outcome_is_finding(outcome);
    if (outcome_is_finding(outcome) && !outcome->defect != !other->defect)
        return !outcome->defect;
    return outcome->verdict < other->verdict;
}

static struct outcome check_dag(struct session *session, struct arena *arena,
                                const struct dag_function *function, uint32_t index, bool explain) {
    const struct dag *dag = &function->dags.items[index];
    const char *problem = find_problem(arena, function, dag);
    if (problem)
        return unusable(problem);
    struct outcome worst = {VERDICT_OK};
    for (enum dag_scheduler scheduler = 0; scheduler < DAG_SCHEDULERS; scheduler++) {
        if (!runs_under(dag, scheduler))
            continue;
        struct outcome outcome = sched_judge(arena, dag, scheduler, explain, session->counters);
        session->counters[SCHED_EVENTS + scheduler]++;
        if (outcome.detail)
            outcome.detail = arena_printf(arena, "DAG %u, under %s:\n%s", index + 1,
                                          dag_scheduler_names[scheduler], outcome.detail);
        if (worst.verdict == VERDICT_OK || is_worse(&outcome, &worst))
            worst = outcome;
    }
    return worst;
}

static struct outcome check_function(struct session *session, struct arena *arena,
                                     const struct dag_function *function, bool explain) {
    struct outcome worst = {VERDICT_OK, .not_executed = "it has no DAG to schedule"};
    uint32_t units = 0;
    for (uint32_t i = 0; i < function->dags.count; i++) {
        struct outcome outcome = check_dag(session, arena, function, i, explain);
        units += outcome.instructions;
        if (!i || is_worse(&outcome, &worst))
            worst = outcome;
    }
    if (function->failure && !outcome_is_finding(&worst))
        worst = unusable(arena_printf(arena, "LLVM cannot select instructions for '%s': %s",
                                      function->name, function->failure));
    worst.instructions = units;
    return worst;
}

static bool check_dags(struct session *session, struct arena *arena, const struct test_case *cases,
                       size_t count, unsigned check_flags, struct outcome *outcomes,
                       struct error *error) {
    (void)error;
    for (size_t i = 0; i < count; i++)
        outcomes[i] = check_function(session, arena, cases[i].body, check_flags & CHECK_EXPLAIN);
    return true;
}

static bool show_dag(const struct session *session, struct arena *arena,
                     const struct dag_function *function, const struct dag *dag,
                     enum dag_scheduler scheduler, struct text *out, struct error *error) {
    const char *title =
        arena_printf(arena, "%s, DAG %td, %s", function->name, dag - function->dags.items + 1,
                     dag_scheduler_names[scheduler]);
    struct sched_graph graph;
    struct sched_attempt core;
    const char *problem = find_problem(arena, function, dag);
    if (problem || !llvm_schedule(arena, dag, scheduler, &graph, NULL, &core.failure))
        return fail(error, "%s: %s", title, problem ? problem : core.failure.symptom);
    sched_attempt(arena, &graph, 0, &core);
    if (!core.returned || core.result.stuck)
        return fail(error, "%s: the C scheduler found no order", title);
    if (session->settings.dot) {
        sched_print_dot(out, arena, title, &graph, &core.result.order);
    } else {
        text_printf(out, "%s:\n", title);
        sched_print_order(out, arena, &graph, &core.result);
    }
    return true;
}

// A drawing is of one order, so it takes only the first of a DAG's schedulers.
static bool show_function(const struct session *session, struct arena *arena,
                          const struct dag_function *function, struct text *out,
                          struct error *error) {
    LIST_EACH (dag, &function->dags)
        for (enum dag_scheduler scheduler = 0; scheduler < DAG_SCHEDULERS; scheduler++) {
            if (!runs_under(dag, scheduler))
                continue;
            if (!show_dag(session, arena, function, dag, scheduler, out, error))
                return false;
            if (session->settings.dot)
                break;
        }
    return !function->failure || fail(error, "LLVM cannot select instructions for '%s': %s",
                                      function->name, function->failure);
}

static bool show_dags(struct session *session, struct arena *arena, struct test_case *cases,
                      size_t count, struct text *out, struct error *error) {
    for (size_t i = 0; i < count; i++)
        if (!show_function(session, arena, cases[i].body, out, error))
            return false;
    return true;
}

static void *generate(struct session *session, struct arena *arena, struct mir_target *target,
                      const char *name, struct genome *genome) {
    struct dag_function *function = ARENA_NEW(arena, struct dag_function);
    *function = (struct dag_function){name, llvm_dag_target(target, &(struct error){0})};
    struct dag dag = dag_generate(arena, function->target, genome);
    if (session->settings.scheduler)
        dag.tuning.schedulers = schedulers_named(session->settings.scheduler);
    LIST_PUSH(arena, &function->dags, dag);
    return function;
}

static const struct case_format dag_format = {
    .extension = ".dag",
    .open = open_dags,
    .can_check = can_check,
    .read = read_dags,
    .print = print_dags,
    .check = check_dags,
    .transform = show_dags,
};

const struct subject sched_subject = {
    .name = "sched",
    .summary = "the SelectionDAG list schedulers (ScheduleDAGRRList)",
    .format = &dag_format,
    .targets =
        (const struct mir_target_spec[]){
            {"amdgcn", "gfx1030"}, {"hexagon", "hexagonv66"}, {"x86_64", "x86-64"}, {0}},
    .generate = generate,
    .base_size = 8,
    .gene_size = 1.08F,
    .counter_names = counter_names,
};
