// Each verdict, from a C pass that is wrong on purpose, beside an LLVM that runs no pass.
#include "core/mir/instr.h"
#include "fuzz/subjects/machines.h"
#include "oracles/guard.h"
#include "oracles/judge.h"
#include "tests/unit/harness.h"

#include <stdlib.h>
#include <string.h>

static const char body[] = "bb.0:\n"
                           "  liveins: $r0, $r1, $r31\n"
                           "  %0:intregs = COPY $r0\n"
                           "  %1:intregs = COPY $r1\n"
                           "  %2:intregs = A2_add %0, %1\n"
                           "  %3:intregs = A2_addi %1, 7\n"
                           "  $r0 = COPY %2\n"
                           "  PS_jmpret $r31, implicit-def $pc, implicit $r0\n";

typedef bool pass_function(struct mir_function *function, struct pass_run *run);

static struct mir_instr *def_of(struct mir_function *function, uint32_t index) {
    return mir_unique_def(function, mir_virtual(index));
}

static bool do_nothing(struct mir_function *function, struct pass_run *run) {
    (void)function, (void)run;
    return false;
}

static bool crash(struct mir_function *function, struct pass_run *run) {
    (void)function, (void)run;
    abort();
}

static bool hang(struct mir_function *function, struct pass_run *run) {
    (void)run;
    while (*(struct mir_block *volatile *)&function->first)
        continue;
    return false;
}

static bool drop_a_used_def(struct mir_function *function, struct pass_run *run) {
    (void)run;
    mir_remove(def_of(function, 0));
    return true;
}

static bool subtract(struct mir_function *function, struct pass_run *run) {
    (void)run;
    def_of(function, 2)->opcode = mir_opcode_named(function->target, "A2_sub");
    return true;
}

// Here LLVM's "defect" is that it keeps the dead instruction.
static bool drop_dead_code(struct mir_function *function, struct pass_run *run) {
    if (!pass_imitates(run, 0))
        mir_remove(def_of(function, 3));
    return true;
}

// The same defect, and a difference that it does not explain.
static bool drop_dead_code_and_commute(struct mir_function *function, struct pass_run *run) {
    mir_set_reg(&def_of(function, 2)->operands[1], mir_virtual(1));
    mir_set_reg(&def_of(function, 2)->operands[2], mir_virtual(0));
    return drop_dead_code(function, run);
}

// The same difference, after a defect that can show in any way.
static bool reach_stale_memory(struct mir_function *function, struct pass_run *run) {
    pass_imitates(run, 1);
    return drop_dead_code_and_commute(function, run);
}

static struct outcome judge_text(struct arena *arena, pass_function *run, const char *text,
                                 const struct reference *reference) {
    static const struct llvm_defect defects[] = {{"keeps-dead-code"}, {"reads-stale-memory", "*"}};
    struct mir_pass pass = {run, defects, COUNT_OF(defects)};
    struct mir_rules rules = {.core_pass = &pass, .interpreter = &any_interpreter};
    struct judge judge = {&rules, reference, .effort = EFFORT_THOROUGH, .explains = true};
    const struct mir_function *function =
        test_parse_body(arena, test_target("hexagon", "hexagonv66", NULL), text);
    struct outcome outcome;
    struct error error;
    assert_true(judge_functions(&judge, arena, &function, 1, &outcome, &error));
    return outcome;
}

static void check_every_verdict(const struct reference *reference) {
    static const struct {
        pass_function *run;
        enum verdict verdict;
        enum blame blame;
        bool is_finding;
        const char *detail;
    } cases[] = {
        {do_nothing, VERDICT_OK, BLAME_NONE, false, NULL},
        {crash, VERDICT_CRASH, BLAME_CORE, true, "SIGABRT"},
        {drop_a_used_def, VERDICT_INVALID_OUTPUT, BLAME_CORE, true, "Bad machine code"},
        {subtract, VERDICT_MISCOMPILE, BLAME_CORE, true, "-   %2:intregs = A2_sub"},
        {drop_dead_code, VERDICT_DIVERGE, BLAME_LLVM, false, "A2_addi"},
        {drop_dead_code_and_commute, VERDICT_DIVERGE, BLAME_CORE, true, "A2_add %1, %0"},
        {reach_stale_memory, VERDICT_DIVERGE, BLAME_LLVM, false, "A2_add %1, %0"},
    };
    struct arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome outcome = judge_text(&arena, cases[i].run, body, reference);
        assert_string_equal(verdict_name(outcome.verdict), verdict_name(cases[i].verdict));
        assert_string_equal(blame_name(outcome.blame), blame_name(cases[i].blame));
        assert_int_equal(outcome_is_finding(&outcome), cases[i].is_finding);
        assert_int_equal(outcome.defect != NULL, cases[i].blame == BLAME_LLVM);
        assert_true(outcome.executed);
        assert_true(!cases[i].detail || strstr(outcome.detail, cases[i].detail));
    }
    struct outcome undefined_use = judge_text(
        &arena, crash, "bb.0:\n  $r0 = COPY %0:intregs\n  $r1 = A2_addi $r2, 1\n", reference);
    assert_int_equal(undefined_use.verdict, VERDICT_INVALID_INPUT);
    assert_false(outcome_is_finding(&undefined_use));
    arena_free(&arena);
}

static void verdicts_when_built_directly(void **state) {
    (void)state;
    check_every_verdict(&(struct reference){.release = 22});
}

static void verdicts_through_the_parser(void **state) {
    (void)state;
    check_every_verdict(&(struct reference){.release = 22, .reparse = true});
}

static void verdicts_through_llc(void **state) {
    (void)state;
    check_every_verdict(&(struct reference){&(struct llc){LINKED_LLC}, .release = 22});
}

static void a_hang_is_a_verdict(void **state) {
    (void)state;
    struct arena arena = {0};
    guard_set_time_limit(0.5);
    struct outcome outcome = judge_text(&arena, hang, body, NULL);
    guard_set_time_limit(10);
    assert_int_equal(outcome.verdict, VERDICT_HANG);
    assert_int_equal(outcome.blame, BLAME_CORE);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(verdicts_when_built_directly),
        cmocka_unit_test(verdicts_through_the_parser),
        cmocka_unit_test(verdicts_through_llc),
        cmocka_unit_test(a_hang_is_a_verdict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
