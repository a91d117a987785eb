#include "core/dag/dag.h"
#include "core/mir/print.h"
#include "fuzz/reduce/dag_reducer.h"
#include "fuzz/reduce/lines.h"
#include "fuzz/reduce/mir_edits.h"
#include "fuzz/subjects/subject.h"
#include "tests/unit/harness.h"

#include <string.h>

// A judge for which a candidate fails while its text has each of some words.
struct word_judge {
    struct judge judge;
    const char *const *words;
    struct session *session; // if not NULL, the draft is the body of a case, and must be valid
    struct test_case test_case;
};

static struct outcome check(struct session *session, struct arena *arena,
                            struct test_case test_case) {
    struct outcome outcome;
    assert_true(session->subject->format->check(session, arena, &test_case, 1, 0, &outcome,
                                                &(struct error){0}));
    return outcome;
}

static void print_draft(struct judge *base, void *draft, struct text *out) {
    struct word_judge *judge = (struct word_judge *)base;
    judge->test_case.body = draft;
    if (judge->session)
        judge->session->subject->format->print(judge->session, &judge->test_case, 1, out);
    else
        lines_print(draft, out);
}

static bool find_words(struct judge *base, struct arena *arena, const struct candidate *candidates,
                       uint32_t count, uint32_t *found, struct error *error) {
    struct word_judge *judge = (struct word_judge *)base;
    for (*found = 0; *found < count; ++*found) {
        const struct text *text = &candidates[*found].text;
        struct source source = {"case", text_string(text), text->length};
        const char *const *word = judge->words;
        while (*word && strstr(source.chars, *word))
            word++;
        if (!*word &&
            (!judge->session || judge->session->subject->format->read(
                                    judge->session, arena, source, &(struct case_list){0}, error)))
            break;
    }
    return true;
}

static bool go_on(const struct reduction *reduction) {
    (void)reduction;
    return true;
}

static void the_search_keeps_only_what_is_needed(void **state) {
    (void)state;
    struct arena arena = {0};
    struct text text = {0};
    for (int i = 0; i < 1024; i++)
        text_printf(&text, " step%dx\n", i);
    const char *lines = text_keep(&arena, &text);
    uint64_t tests = 0;
    for (uint32_t width = 1; width < 20; width += 6) {
        struct word_judge judge = {
            {width, print_draft, find_words},
            (const char *[]){"step3x", "step500x", "step501x", "step1023x", NULL}};
        struct reduction reduction = {1, .watch = go_on};
        assert_true(
            search(&reduction, &line_reducer, &judge.judge, lines_split(&arena, lines), NULL));
        assert_string_equal(reduction.best.chars, " step3x\n step500x\n step501x\n step1023x\n");
        assert_in_range(reduction.tests, 4, 4 * 2 * 10);
        assert_true(!tests || tests == reduction.tests);
        tests = reduction.tests;
        text_free(&reduction.best);
    }
    arena_free(&arena);
}

static void a_step_goes_with_those_that_use_it(void **state) {
    (void)state;
    struct arena arena = {0};
    struct word_judge judge = {{1, print_draft, find_words},
                               (const char *[]){"sequence", "create i1", "i1, killed $r0", NULL}};
    struct reduction reduction = {1, .watch = go_on};
    void *lines = lines_split(
        &arena, "sequence f\n  create i0, COPY\n  create i1, KILL, bare\n"
                "  hash i1, i0\n  add i1, implicit killed $r0\n  add i1, killed $r0, extra\n");
    assert_true(search(&reduction, &line_reducer, &judge.judge, lines, NULL));
    assert_string_equal(text_keep(&arena, &reduction.best),
                        "sequence f\n  create i1\n  add i1, killed $r0\n");
    arena_free(&arena);
}

static struct session *open_session(const char *name) {
    struct error error;
    struct session *session =
        session_open(subject_find(name, &error), &(struct settings){0}, &error);
    assert_non_null(session);
    return session;
}

static struct test_case generate(struct session *session, struct arena *arena, struct rng *rng) {
    uint8_t *genome = arena_alloc(arena, genome_capacity(60));
    return session_generate(session, arena, "f", genome,
                            genome_random(rng, 60, genome, genome_capacity(60)));
}

static uint32_t count_undefined(const struct mir_function *function) {
    uint32_t count = 0;
    MIR_EACH_BLOCK (block, function) {
        MIR_EACH_INSTR (instr, block) {
            count += mir_is(instr, MIR_IMPLICIT_DEF);
            MIR_EACH_OPERAND (operand, instr)
                count += mir_is_use(operand) && operand->flags & MIR_UNDEF && !is_phi(instr);
        }
    }
    return count;
}

// An invalid candidate is only a wasted test, but the reducer's speed rests on there being few.
static void edit_generated_functions(const char *subject) {
    struct session *session = open_session(subject);
    struct arena arena = {0};
    struct rng rng = {1};
    uint32_t candidates = 0, invalid = 0;
    for (int round = 0; round < 25; round++, arena_reset(&arena)) {
        struct test_case test_case = generate(session, &arena, &rng);
        struct mir_module module = {0};
        LIST_PUSH(&arena, &module.functions, test_case.body);
        for (const struct edit *edit = mir_reducer.edits; edit->apply; edit++) {
            struct sites sites = {.variant = edit->variant};
            edit->apply(mir_reducer.copy(&arena, &module), &sites);
            uint32_t first = rng_below(&rng, sites.seen);
            sites = (struct sites){first, first + 1 + rng_below(&rng, sites.seen - first),
                                   .variant = edit->variant};
            struct mir_module *draft = mir_reducer.copy(&arena, &module);
            if (!edit->apply(draft, &sites) ||
                mir_reducer.weigh(draft) >= mir_reducer.weigh(&module))
                continue;
            test_case.body = draft->functions.items[0];
            assert_true(count_undefined(test_case.body) <=
                        count_undefined(module.functions.items[0]));
            bool is_guess =
                strcmp(edit->name, "memory operands") == 0 || edit->variant == OPERAND_OF_ANY_CLASS;
            candidates += !is_guess;
            invalid +=
                !is_guess && check(session, &arena, test_case).verdict == VERDICT_INVALID_INPUT;
        }
    }
    assert_in_range(candidates, 200, UINT32_MAX);
    assert_in_range(invalid, 0, candidates / 20);
    arena_free(&arena);
    session_close(session);
}

static void edits_keep_functions_valid_and_defined(void **state) {
    (void)state;
    edit_generated_functions("gen-pred");
    edit_generated_functions("wqm");
}

static void assert_edit_gives(function_edit *edit, int variant, struct mir_target *target,
                              const char *before, const char *after) {
    struct arena arena = {0};
    struct mir_function *function = test_parse_body(&arena, target, before);
    assert_true(edit(function, &(struct sites){0, UINT32_MAX, .variant = variant}));
    struct text actual = {0}, expected = {0};
    mir_print_body(&actual, function);
    mir_print_body(&expected, test_parse_body(&arena, target, after));
    assert_string_equal(text_keep(&arena, &actual), text_keep(&arena, &expected));
    arena_free(&arena);
}

static void a_loop_that_tests_at_its_head_keeps_its_body(void **state) {
    (void)state;
    assert_edit_gives(cut_loops, 0, test_target("hexagon", NULL, NULL),
                      "bb.0:\n %0:predregs = PS_true\n"
                      "bb.1:\n successors: %bb.2, %bb.3\n J2_jumpt %0, %bb.3, implicit-def $pc\n"
                      "bb.2:\n A2_nop\n J2_jump %bb.1, implicit-def $pc\n"
                      "bb.3:\n PS_jmpret $r31, implicit-def $pc",
                      "bb.0:\n %0:predregs = PS_true\n"
                      "bb.1:\n successors: %bb.2, %bb.3\n J2_jumpt %0, %bb.3, implicit-def $pc\n"
                      "bb.2:\n A2_nop\n J2_jump %bb.3, implicit-def $pc\n"
                      "bb.3:\n PS_jmpret $r31, implicit-def $pc");
}

static void no_part_of_a_value_becomes_undefined(void **state) {
    (void)state;
    assert_edit_gives(remove_instructions, FIRST_OPERAND, test_target("amdgcn", "gfx900", NULL),
                      "bb.0:\n undef %0.sub2:vreg_96 = V_MOV_B32_e32 2, implicit $exec\n"
                      " %0.sub0 = V_MOV_B32_e32 0, implicit $exec\n"
                      " %0.sub1 = V_MOV_B32_e32 1, implicit $exec\n"
                      " S_ENDPGM 0, implicit %0.sub0_sub1",
                      "bb.0:\n undef %0.sub0:vreg_96 = V_MOV_B32_e32 0, implicit $exec\n"
                      " %0.sub1 = V_MOV_B32_e32 1, implicit $exec\n"
                      " S_ENDPGM 0, implicit %0.sub0_sub1");
}

static void a_register_shrinks_to_the_part_in_use(void **state) {
    (void)state;
    assert_edit_gives(
        narrow_registers, 0, test_target("amdgcn", "gfx900", NULL),
        "bb.0:\n undef %0.sub2:vreg_128 = V_MOV_B32_e32 1, implicit $exec\n"
        " S_ENDPGM 0, implicit %0.sub2",
        "bb.0:\n %0:vgpr_32 = V_MOV_B32_e32 1, implicit $exec\n S_ENDPGM 0, implicit %0");
}

static void a_dag_shrinks_to_the_node_that_matters(void **state) {
    (void)state;
    struct session *session = open_session("sched");
    struct arena arena = {0};
    struct rng rng = {2};
    for (int round = 0; round < 12; round++, arena_reset(&arena)) {
        struct test_case test_case = generate(session, &arena, &rng);
        const struct dag *dag = ((struct dag_function *)test_case.body)->dags.items;
        const struct dag_node *node = &dag->nodes[dag->node_count / 2];
        const char *name = node->opcode ? node->opcode->name : dag_kind_names[node->kind];
        struct word_judge judge = {
            {1, print_draft, find_words}, (const char *[]){name, NULL}, session, test_case};
        struct reduction reduction = {1, .watch = go_on};
        assert_true(
            search(&reduction, &dag_reducer, &judge.judge, test_case.body, &(struct error){0}));
        assert_in_range(reduction.size, 1, 3);
        text_free(&reduction.best);
    }
    arena_free(&arena);
    session_close(session);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_search_keeps_only_what_is_needed),
        cmocka_unit_test(a_step_goes_with_those_that_use_it),
        cmocka_unit_test(edits_keep_functions_valid_and_defined),
        cmocka_unit_test(a_loop_that_tests_at_its_head_keeps_its_body),
        cmocka_unit_test(no_part_of_a_value_becomes_undefined),
        cmocka_unit_test(a_register_shrinks_to_the_part_in_use),
        cmocka_unit_test(a_dag_shrinks_to_the_node_that_matters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
