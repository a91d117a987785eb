// The C scheduler against LLVM's, the schedule checker, and the verdicts built on them.
#include "tests/unit/harness.h"

#include "core/dag/parse.h"
#include "core/dag/print.h"
#include "fuzz/generate/dag.h"
#include "oracles/llvm/sched.h"
#include "oracles/sched/judge.h"
#include "oracles/sched/legality.h"

#include <pthread.h>
#include <string.h>

static struct arena arena;

static const struct dag_target *target_named(const char *triple) {
    const char *cpu = strcmp(triple, "amdgcn") == 0 ? "gfx1030" : NULL;
    const struct dag_target *target =
        llvm_dag_target(test_target(triple, cpu, NULL), &(struct error){0});
    assert_non_null(target);
    return target;
}

static struct dag_function parse(const struct dag_target *target, const char *text) {
    struct error error = {0};
    dag_function_list functions = {0};
    dag_parse(&arena, target, &(struct source){"test", text, strlen(text)}, &functions, &error);
    assert_string_equal(error.message, "");
    return functions.items[0];
}

static const char *print(const struct dag_function *function) {
    struct text text = {0};
    dag_print_function(&text, function);
    return text_keep(&arena, &text);
}

// A graph with both sides' runs on it.
struct scheduled {
    struct sched_graph graph;
    struct sched_attempt core, llvm;
};

static struct scheduled schedule(const char *triple, const char *nodes) {
    const struct dag *dag =
        parse(target_named(triple), arena_printf(&arena, "function f\ndag\n%s", nodes)).dags.items;
    struct scheduled run = {0};
    run.llvm.returned = llvm_schedule(&arena, dag, DAG_SOURCE, &run.graph, &run.llvm.result.order,
                                      &run.llvm.failure);
    assert_true(run.llvm.returned);
    sched_attempt(&arena, &run.graph, 0, &run.core);
    return run;
}

// Words name the steps: a node, "+" and a node for its clone, or "save" and "restore".
static struct sched_order order_of(const struct sched_graph *graph, const char *words) {
    struct sched_order order = {.node_count = graph->dag->node_count, graph->unit_count + 2};
    uint16_t scc = mir_register_named(graph->dag->target->mir, "scc");
    char *rest = arena_strdup(&arena, words);
    for (const char *word; (word = strsep(&rest, " "));) {
        bool restores = strcmp(word, "restore") == 0, clones = *word == '+';
        struct sched_step step = {NULL, graph->unit_count + restores, DAG_NONE, scc,
                                  restores ? SCHED_RESTORE : SCHED_SAVE};
        for (uint32_t node = 0; node < graph->dag->node_count; node++)
            if (strcmp(word + clones, graph->dag->nodes[node].name) == 0)
                step =
                    (struct sched_step){graph->dag->nodes[node].opcode, graph->members[node].unit,
                                        node, 0, clones ? SCHED_CLONE : SCHED_NODE};
        LIST_PUSH(&arena, &order.steps, step);
    }
    return order;
}

static const char *broken_rule(const struct sched_graph *graph, const struct sched_order *order) {
    struct sched_violation violation;
    return sched_order_is_legal(&arena, graph, order, &violation) ? "" : violation.rule;
}

static const char flags_dag[] = "cmp = S_CMP_EQ_U32 %0, %1 -> i1\n"
                                "add = S_ADD_I32 %0, 1 -> i32, i1\n"
                                "set = CopyToReg entry, $scc:i1, cmp -> ch, glue\n"
                                "pick = S_CSELECT_B32 %0, %1, set:1 -> i32\n"
                                "one = S_SETREG_B32 add, 0, entry -> ch\n"
                                "two = S_SETREG_B32 pick, 0, one -> ch\n";

static const char calls_dag[] = "a = ADJCALLSTACKUP 0, 0, entry -> ch, glue\n"
                                "A = ADJCALLSTACKDOWN 0, 0, a -> ch, glue\n"
                                "b = ADJCALLSTACKUP 0, 0, entry -> ch, glue\n"
                                "B = ADJCALLSTACKDOWN 0, 0, b -> ch, glue\n"
                                "end = TokenFactor A, B -> ch\n";

static void checker_rejects_a_broken_order_for_each_rule(void **state) {
    (void)state;
    static const char overwritten[] = "a physical register is overwritten before its use";
    static const char *const cases[][3] = {
        {flags_dag, "add cmp set pick one two", ""},
        {flags_dag, "cmp add +cmp set pick one two", ""},
        {flags_dag, "cmp save add restore set pick one two", ""},
        {flags_dag, "cmp add set pick one two", overwritten},
        {flags_dag, "cmp add save restore set pick one two", overwritten},
        {flags_dag, "cmp save restore add set pick one two", overwritten},
        {flags_dag, "cmp add restore save set pick one two",
         "a register is restored before it is saved"},
        {flags_dag, "cmp set pick one add two", "a value is used before it is computed"},
        {flags_dag, "add cmp set pick two one", "a node comes before the end of its chain"},
        {flags_dag, "add cmp set pick one two +one", "a node comes before the end of its chain"},
        {flags_dag, "add cmp set one pick two", "glued nodes are apart"},
        {flags_dag, "add cmp set pick two", "a node is never scheduled"},
        {flags_dag, "add add cmp set pick one two", "a node is scheduled twice"},
        {flags_dag, "+add add cmp set pick one two", "a clone comes before its original"},
        {calls_dag, "b B a A end", ""},
        {calls_dag, "a b A B end", "call sequences interleave"},
        {calls_dag, "a b B A end", "call sequences interleave"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct sched_graph graph = schedule("amdgcn", cases[i][0]).graph;
        struct sched_order order = order_of(&graph, cases[i][1]);
        assert_string_equal(broken_rule(&graph, &order), cases[i][2]);
    }
}

static void checker_follows_an_unfolded_load(void **state) {
    (void)state;
    struct scheduled run =
        schedule("x86_64", "sum = ADD32rm %0, %1:i64, 1, $noreg, 0, $noreg, entry -> i32, i32, ch\n"
                           "square = IMUL32rr sum, sum -> i32, i32\n"
                           "set = CopyToReg entry, $eflags, sum:1 -> ch, glue\n"
                           "pick = CMOV32rr square, %0, 4, set:1 -> i32\n"
                           "out = CopyToReg sum:2, %2, pick -> ch\n");
    struct sched_order *order = &run.llvm.result.order;
    assert_int_equal(order->splits.count, 1);
    assert_string_equal(broken_rule(&run.graph, order), "");
    struct sched_step load = order->steps.items[0];
    order->steps.items[0] = order->steps.items[1];
    order->steps.items[1] = load;
    assert_string_equal(broken_rule(&run.graph, order), "a value is used before it is computed");
}

// No register that LLVM's three targets track has an alias, so this graph is given one.
static void a_write_to_an_alias_blocks_a_unit(void **state) {
    (void)state;
    struct scheduled run = schedule("x86_64", "wide = MUL32r %0 -> i32 order=1\n"
                                              "narrow = MUL8r %1:i8 -> i8 order=2\n"
                                              "use = CopyToReg entry, $eax, wide -> ch order=3\n"
                                              "out = CopyToReg use, %2:i8, narrow -> ch order=4\n");
    struct sched_order in_source_order = run.core.result.order;
    const struct sched_unit *use = &run.graph.units[run.graph.members[2].unit];
    ((struct sched_link *)use->preds)->reg = mir_register_named(run.graph.dag->target->mir, "eax");
    sched_attempt(&arena, &run.graph, 0, &run.core);
    assert_string_not_equal(broken_rule(&run.graph, &in_source_order), "");
    assert_string_equal(broken_rule(&run.graph, &run.core.result.order), "");
}

static struct outcome compare_with_llvm_giving(struct scheduled run, const char *words) {
    run.llvm.result.order = order_of(&run.graph, words);
    return sched_compare(&arena, &run.graph, &run.core, &run.llvm, true);
}

static void verdicts_name_the_side_and_the_step(void **state) {
    (void)state;
    struct scheduled run = schedule("amdgcn", flags_dag);
    run.core.result.order = order_of(&run.graph, "add cmp set pick one two");
    run.core.reached = ~(defect_set)0; // reaching a defect excuses nothing by itself

    struct outcome outcome = compare_with_llvm_giving(run, "add one cmp set pick two");
    assert_int_equal(outcome.verdict, VERDICT_DIVERGE);
    assert_true(outcome_is_finding(&outcome));
    assert_non_null(strstr(outcome.detail, "first differ at step 2"));

    outcome = compare_with_llvm_giving(run, "cmp add set pick one two");
    assert_int_equal(outcome.verdict, VERDICT_INVALID_OUTPUT);
    assert_int_equal(outcome.blame, BLAME_LLVM);
    assert_null(outcome.defect);

    run.core.result.order = order_of(&run.graph, "cmp add set pick one two");
    assert_int_equal(compare_with_llvm_giving(run, "add cmp set pick one two").blame, BLAME_CORE);
    assert_int_equal(compare_with_llvm_giving(run, "cmp add set pick one two").blame, BLAME_BOTH);
}

static void check_generated(const struct dag_target *target, struct rng *rng, uint32_t genes,
                            uint64_t *events) {
    uint8_t *bytes = arena_alloc(&arena, genome_capacity(genes));
    struct genome genome =
        genome_open(bytes, genome_random(rng, genes, bytes, genome_capacity(genes)));
    struct dag dag = dag_generate(&arena, target, &genome);
    const char *text = print(&(struct dag_function){"f", target, {&dag, 1}});
    struct dag_function reread = parse(target, text);
    assert_string_equal(print(&reread), text);
    for (enum dag_scheduler scheduler = 0; scheduler < DAG_SCHEDULERS; scheduler++) {
        struct outcome outcome = sched_judge(&arena, reread.dags.items, scheduler, true, events);
        if (outcome.verdict != VERDICT_OK && !outcome.defect)
            assert_string_equal(arena_printf(&arena, "%s\n%s", outcome.symptom, text), "");
    }
}

static void generated_dags_read_back_and_agree_with_llvm(void) {
    static const char *const triples[] = {"amdgcn", "hexagon", "x86_64"};
    struct rng rng = {1};
    uint64_t events[SCHED_EVENTS] = {0};
    for (uint32_t i = 0; i < 1500; i++) {
        check_generated(target_named(triples[i % COUNT_OF(triples)]), &rng, i % 64, events);
        arena_reset(&arena);
    }
    for (unsigned event = 0; event < SCHED_EVENTS; event++)
        assert_in_range(events[event], 20, UINT32_MAX);
}

static void another_layout_is_refused(void **state) {
    (void)state;
    assert_true(llvm_scheduler_has_layout(target_named("x86_64"), "list-ilp"));
    assert_false(llvm_scheduler_has_layout(target_named("x86_64"), "fast"));
    assert_false(llvm_scheduler_has_layout(target_named("x86_64"), "no-such-scheduler"));
}

static void *schedule_on_this_stack(void *argument) {
    struct scheduled *run = argument;
    sched_run(&arena, &run->graph, &(struct pass_run){0}, &run->core.result);
    return NULL;
}

// One long chain of values, in which each flag is read after the next instruction has clobbered it.
static void a_deep_dag_needs_no_deep_stack(void **state) {
    (void)state;
    enum { UNITS = 50000, STACK_SIZE = 128 << 10 };
    struct text nodes = {0};
    text_puts(&nodes, "v0 = S_MOV_B32 0 -> i32\n");
    for (unsigned i = 1; i <= UNITS / 3 + 1; i++)
        text_printf(&nodes,
                    "a%u = S_ADD_I32 v%u, 1 -> i32, i1\nb%u = S_ADD_I32 a%u, 2 -> i32, i1\n"
                    "c%u = CopyToReg entry, $scc:i1, a%u:1 -> ch, glue\n"
                    "v%u = S_CSELECT_B32 b%u, 0, c%u:1 -> i32\n",
                    i, i - 1, i, i, i, i, i, i, i);
    const char *text = arena_printf(&arena, "function f\ndag\n%s", text_keep(&arena, &nodes));
    const struct dag *dag = parse(target_named("amdgcn"), text).dags.items;
    for (enum dag_scheduler scheduler = 0; scheduler < DAG_SCHEDULERS; scheduler++) {
        struct scheduled run;
        assert_true(llvm_schedule(&arena, dag, scheduler, &run.graph, NULL, &run.llvm.failure));
        assert_in_range(run.graph.unit_count, UNITS, UNITS + 10);
        pthread_attr_t attributes;
        pthread_t thread;
        pthread_attr_init(&attributes);
        pthread_attr_setstacksize(&attributes, STACK_SIZE);
        assert_int_equal(pthread_create(&thread, &attributes, schedule_on_this_stack, &run), 0);
        pthread_join(thread, NULL);
        pthread_attr_destroy(&attributes);
        assert_in_range(run.core.result.events[SCHED_CLONED], UNITS / 3, UNITS);
        assert_string_equal(broken_rule(&run.graph, &run.core.result.order), "");
    }
}

static int free_arena(void **state) {
    (void)state;
    arena_free(&arena);
    return 0;
}

// LLVM crashes on some generated DAGs, and inside a test cmocka would catch that before the guard.
int main(void) {
    generated_dags_read_back_and_agree_with_llvm();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(checker_rejects_a_broken_order_for_each_rule),
        cmocka_unit_test(checker_follows_an_unfolded_load),
        cmocka_unit_test(a_write_to_an_alias_blocks_a_unit),
        cmocka_unit_test(verdicts_name_the_side_and_the_step),
        cmocka_unit_test(another_layout_is_refused),
        cmocka_unit_test(a_deep_dag_needs_no_deep_stack),
    };
    return cmocka_run_group_tests(tests, NULL, free_arena);
}
