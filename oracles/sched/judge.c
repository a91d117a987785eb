#include "oracles/sched/judge.h"

#include "core/dag/print.h"
#include "core/passes/sched/defects.h"
#include "oracles/llvm/sched.h"
#include "oracles/sched/legality.h"
#include "oracles/sched/listing.h"
#include "oracles/symptom.h"

enum { CONTEXT_STEPS = 3 };

struct core_call {
    struct arena *arena;
    const struct sched_graph *graph;
    struct pass_run run;
    struct sched_result *result;
};

static void call_core(void *argument) {
    struct core_call *call = argument;
    sched_run(call->arena, call->graph, &call->run, call->result);
}

void sched_attempt(struct arena *arena, const struct sched_graph *graph, defect_set imitate,
                   struct sched_attempt *attempt) {
    struct core_call call = {arena, graph, {imitate}, &attempt->result};
    attempt->returned = guard_run(call_core, &call, &attempt->failure);
    attempt->reached = call.run.reached;
}

// The two sides number the nodes that they make differently, but not the units.
static bool is_same_step(const struct sched_graph *graph, const struct sched_step *left,
                         const struct sched_step *right) {
    uint32_t given = graph->dag->node_count;
    return left->unit == right->unit && left->kind == right->kind && left->reg == right->reg &&
           left->opcode == right->opcode &&
           (left->node == right->node || (left->node >= given && right->node >= given));
}

// The first step at which two orders differ, or DAG_NONE.
static uint32_t find_difference(const struct sched_graph *graph, const struct sched_order *left,
                                const struct sched_order *right) {
    uint32_t step = 0;
    while (step < left->steps.count && step < right->steps.count &&
           is_same_step(graph, &left->steps.items[step], &right->steps.items[step]))
        step++;
    return step == left->steps.count && step == right->steps.count ? DAG_NONE : step;
}

struct trial {
    struct arena *arena;
    const struct sched_graph *graph;
    const struct sched_attempt *core, *llvm;
    struct text *detail; // NULL unless it is wanted
};

static void show_steps(const struct trial *trial, const char *heading,
                       const struct sched_order *order, uint32_t marked) {
    text_printf(trial->detail, "%s\n", heading);
    for (uint32_t step = marked > CONTEXT_STEPS ? marked - CONTEXT_STEPS : 0;
         step < order->steps.count && step <= marked + CONTEXT_STEPS; step++) {
        text_printf(trial->detail, "%c %4u  ", step == marked ? '>' : ' ', step + 1);
        sched_print_step(trial->detail, trial->graph, &order->steps.items[step]);
        text_putc(trial->detail, '\n');
    }
}

static const char *side_name(const struct trial *trial, const struct sched_attempt *side) {
    return side == trial->core ? "the C scheduler" : "LLVM";
}

static struct outcome judge_side(const struct trial *trial, const struct sched_attempt *side) {
    struct outcome outcome = {VERDICT_OK, side == trial->core ? BLAME_CORE : BLAME_LLVM};
    struct sched_violation violation;
    if (!side->returned) {
        outcome.verdict = side->failure.verdict;
        outcome.symptom = arena_strdup(trial->arena, side->failure.symptom);
        if (trial->detail)
            text_printf(trial->detail, "%s failed: %s\n", side_name(trial, side), outcome.symptom);
    } else if (!sched_order_is_legal(trial->arena, trial->graph, &side->result.order, &violation)) {
        outcome.verdict = VERDICT_INVALID_OUTPUT;
        outcome.symptom = violation.rule;
        if (!trial->detail)
            return outcome;
        text_printf(trial->detail, "In the order of %s, %s", side_name(trial, side),
                    violation.rule);
        if (violation.node < trial->graph->dag->node_count) {
            text_puts(trial->detail, ": ");
            dag_print_name(trial->detail, trial->graph->dag->nodes, violation.node);
        }
        show_steps(trial, "", &side->result.order, violation.step);
    }
    return outcome;
}

// A crash is put down to a defect that the graph reaches and that has its symptom, or else to the
// one at which an imitation of LLVM has to stop. An order is put down to a defect only if the
// imitation gives that very order, or stops.
static const char *find_cause(const struct trial *trial) {
    struct sched_attempt imitation;
    if (!trial->core->reached)
        return NULL;
    sched_attempt(trial->arena, trial->graph, ~(defect_set)0, &imitation);
    if (!imitation.returned)
        return NULL;
    for (unsigned defect = 0; defect < SCHED_DEFECTS && !trial->llvm->returned; defect++)
        if (imitation.reached >> defect & 1 &&
            symptom_matches(trial->llvm->failure.symptom, sched_defects[defect].symptoms))
            return sched_defects[defect].name;
    defect_set causes = imitation.result.fatal;
    if (!causes && trial->llvm->returned &&
        find_difference(trial->graph, &imitation.result.order, &trial->llvm->result.order) ==
            DAG_NONE)
        causes = imitation.reached >> SCHED_FIRST_ORDER_DEFECT << SCHED_FIRST_ORDER_DEFECT;
    return causes ? sched_defects[__builtin_ctzll(causes)].name : NULL;
}

static struct outcome judge_difference(const struct trial *trial, uint32_t step) {
    if (trial->detail) {
        text_printf(trial->detail, "The orders first differ at step %u.\n", step + 1);
        show_steps(trial, "C:", &trial->core->result.order, step);
        show_steps(trial, "LLVM:", &trial->llvm->result.order, step);
    }
    const char *defect = find_cause(trial);
    return (struct outcome){VERDICT_DIVERGE, .excused = defect != NULL, .defect = defect,
                            .symptom = arena_printf(trial->arena, "orders differ under %s",
                                                    dag_scheduler_names[trial->graph->scheduler])};
}

static struct outcome judge_trial(const struct trial *trial) {
    uint32_t difference =
        trial->core->returned && trial->llvm->returned
            ? find_difference(trial->graph, &trial->core->result.order, &trial->llvm->result.order)
            : 0;
    struct outcome core = judge_side(trial, trial->core);
    if (difference == DAG_NONE) {
        core.blame = core.verdict == VERDICT_OK ? BLAME_NONE : BLAME_BOTH;
        return core;
    }
    struct outcome llvm = judge_side(trial, trial->llvm);
    if (core.verdict == VERDICT_OK && llvm.verdict == VERDICT_OK)
        return judge_difference(trial, difference);
    if (core.verdict == VERDICT_OK) {
        llvm.defect = find_cause(trial);
        return llvm;
    }
    if (trial->core->result.impossible && llvm.verdict != VERDICT_OK)
        return (struct outcome){VERDICT_INVALID_INPUT,
                                .symptom = "two call sequences of a DAG need each other's values"};
    struct outcome worse = llvm.verdict < core.verdict ? llvm : core;
    worse.blame = llvm.verdict == VERDICT_OK ? BLAME_CORE : BLAME_BOTH;
    return worse;
}

struct outcome sched_compare(struct arena *arena, const struct sched_graph *graph,
                             const struct sched_attempt *core, const struct sched_attempt *llvm,
                             bool explain) {
    struct text detail = {0};
    struct outcome outcome =
        judge_trial(&(struct trial){arena, graph, core, llvm, explain ? &detail : NULL});
    if (detail.length && outcome.verdict != VERDICT_INVALID_INPUT)
        outcome.detail = arena_strdup(arena, detail.chars);
    text_free(&detail);
    outcome.instructions = graph->unit_count;
    outcome.changed = graph->unit_count > 1;
    outcome.executed = core->returned && llvm->returned;
    outcome.not_executed = outcome.executed ? NULL : "a scheduler gave no order";
    return outcome;
}

static struct outcome run_and_compare(struct arena *arena, const struct dag *dag,
                                      enum dag_scheduler scheduler, bool explain,
                                      struct sched_attempt *core) {
    struct sched_graph graph;
    struct sched_attempt llvm;
    llvm.returned = llvm_schedule(arena, dag, scheduler, &graph, &llvm.result.order, &llvm.failure);
    if (!graph.unit_count)
        return (struct outcome){
            VERDICT_INVALID_INPUT,
            .symptom =
                arena_printf(arena, "LLVM cannot make units of a DAG: %s", llvm.failure.symptom),
            .not_executed = "the input is invalid"};
    sched_attempt(arena, &graph, 0, core);
    return sched_compare(arena, &graph, core, &llvm, explain);
}

// LLVM's known hangs fill memory as they spin, so a first run gets only a generous multiple of the
// usual time. A run that is merely slow is then repeated with the user's limit.
struct outcome sched_judge(struct arena *arena, const struct dag *dag, enum dag_scheduler scheduler,
                           bool explain, uint64_t events[SCHED_EVENTS]) {
    struct sched_attempt core = {0};
    double limit = guard_time_limit(), nodes = dag->node_count;
    double first_limit = 0.05 + nodes * nodes * 1e-7;
    uint64_t failures = guard_failure_count();
    guard_set_time_limit(first_limit < limit ? first_limit : limit);
    struct outcome outcome = run_and_compare(arena, dag, scheduler, explain, &core);
    guard_set_time_limit(limit);
    if (guard_failure_count() != failures && !outcome.defect && first_limit < limit)
        outcome = run_and_compare(arena, dag, scheduler, explain, &core);
    for (unsigned event = 0; event < SCHED_EVENTS; event++)
        events[event] += core.result.events[event] != 0;
    return outcome;
}
