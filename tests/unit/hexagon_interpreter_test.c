// The interpreter's rules, each on a function and a changed copy of it.
#include "tests/unit/harness.h"

#include "oracles/exec/hexagon/interpreter.h"

#include <string.h>

#define ENTRY "bb.0:\nliveins: $r0, $r1\n%0:intregs = COPY $r0\n%1:intregs = COPY $r1\n"
#define RETURN(reg) "\n$r0 = COPY " reg "\nPS_jmpret $r31, implicit-def $pc, implicit $r0"
#define STORE(place) "S2_storeri_io %0, 0, %1 :: (store (s32)" place ")\n"
#define LOAD "%2:intregs = L2_loadri_io %1, 0\n"
#define INVARIANT_LOAD "%2:intregs = L2_loadri_io %1, 0 :: (invariant load (s32))\n"
#define PASS_POINTER "$r0 = COPY %1" CALL("&f")
#define DONE "\nPS_jmpret $r31, implicit-def $pc"
#define CALL(callee)                                                                         \
    "\nJ2_call " callee ", hexagoncsr, implicit-def $pc, implicit-def $r31, implicit $r29, " \
    "implicit $r0, implicit-def $r0\n"
#define LOOP(step, phis)                                                           \
    "%2:intregs = A2_tfrsi 3\nbb.1:\n%3:intregs = PHI %2, %bb.0, %6, %bb.1\n" phis \
    "\n%6:intregs = A2_addi %3, " step "\n%7:predregs = C2_cmpgti %6, 0\n"         \
    "J2_jumpt %7, %bb.1, implicit-def $pc\nbb.2:"

// The result is the input with the first `from` turned into `to`.
static const struct rule {
    const char *name, *input, *from, *to;
    enum exec_match match;
    const char *reason;
} rules[] = {
    {"an equivalent opcode", "%2:intregs = A2_add %1, %1" RETURN("%2"), "A2_add %1, %1",
     "S2_asl_i_r %1, 1", EXEC_SAME},
    {"a wrong result", "%2:intregs = A2_add %0, %1" RETURN("%2"), "A2_add", "A2_or", EXEC_DIFFERENT,
     "a returned value"},
    {"a compare that differs only on equal words",
     "%2:predregs = C2_cmpgt %0, %1\n%3:intregs = C2_tfrpr %2" RETURN("%3"), "C2_cmpgt %0, %1",
     "C4_cmplte %1, %0", EXEC_DIFFERENT, "a returned value"},
    {"a lost store", "S2_storerb_io %0, 0, %1" DONE, "S2_storerb_io %0, 0, %1", "A2_nop",
     EXEC_DIFFERENT, "a stored value"},
    {"a test that just stops", "S2_storerb_io %0, 0, %1", "0, %1", "0, %0", EXEC_DIFFERENT,
     "a stored value"},
    {"a return by the link register",
     "$r0 = COPY %1\nJ2_jumpr $r31, implicit-def $pc, implicit $r0", "COPY %1", "COPY %0",
     EXEC_DIFFERENT, "a returned value"},
    {"a lost return", "S2_storerb_io %0, 0, %1" DONE, DONE, "", EXEC_DIFFERENT,
     "whether it calls or returns"},
    {"an added store", "S2_storerb_io %0, 0, %1\nA2_nop" DONE, "A2_nop", "S2_storerb_io %0, 64, %1",
     EXEC_DIFFERENT, "a stored value"},
    {"a store split in two", "S2_storeri_io %0, 0, %1" DONE, "S2_storeri_io",
     "S2_storerf_io %0, 2, %1\nS2_storerh_io", EXEC_SAME},
    {"an undefined half chosen",
     "%2:intregs = IMPLICIT_DEF\n%3:doubleregs = REG_SEQUENCE %1, %subreg.isub_lo, %2, "
     "%subreg.isub_hi\nS2_storerd_io %0, 0, %3" DONE,
     "IMPLICIT_DEF", "A2_tfrsi 5", EXEC_SAME},
    {"the defined half changed",
     "%2:intregs = IMPLICIT_DEF\n%3:doubleregs = REG_SEQUENCE %1, %subreg.isub_lo, %2, "
     "%subreg.isub_hi\nS2_storerd_io %0, 0, %3" DONE,
     "REG_SEQUENCE %1", "REG_SEQUENCE %0", EXEC_DIFFERENT, "a stored value"},
    {"a value made undefined", "%2:intregs = A2_tfrsi 0" RETURN("%2"), "A2_tfrsi 0", "IMPLICIT_DEF",
     EXEC_DIFFERENT, "a returned value"},
    {"a lossy copy to a predicate",
     "%2:intregs = A2_orir %1, 256\n%3:predregs = COPY %2\n%4:intregs = COPY %3\n"
     "S2_storeri_io %0, 0, %4" RETURN("%1"),
     "COPY %3", "COPY %2", EXEC_SAME},
    {"an immediate too wide for its field",
     "%2:predregs = PS_true\n%3:intregs = C2_muxii %2, 129, 0" RETURN("%3"),
     "PS_true\n%3:intregs = C2_muxii %2, 129, 0", "PS_false\n%3:intregs = C2_muxii %2, 0, 129",
     EXEC_DIFFERENT, "a returned value"},
    {"PHIs that swap",
     LOOP("-1", "%4:intregs = PHI %0, %bb.0, %5, %bb.1\n%5:intregs = PHI %1, %bb.0, %4, %bb.1")
         RETURN("%4"),
     "$r0 = COPY %4", "$r0 = COPY %0", EXEC_SAME},
    {"a loop that no longer ends", LOOP("-1", "") RETURN("%1"), "-1", "0", EXEC_DIFFERENT,
     "it does not end"},
    {"another callee", "$r0 = COPY %1" CALL("&f") DONE, "&f", "&g", EXEC_DIFFERENT,
     "the function that is called"},
    {"another argument", "$r0 = COPY %1" CALL("&f") DONE, "$r0 = COPY %1", "$r0 = COPY %0",
     EXEC_DIFFERENT, "an argument of a call"},
    {"a store moved past a call",
     "S2_storeri_io %0, 0, %1" CALL("&f") "S2_storeri_io %0, 0, %1" DONE, "S2_storeri_io %0, 0, %1",
     "A2_nop", EXEC_DIFFERENT, "memory at a call"},
    {"a register that a call destroys", CALL("&f") RETURN("%1"), "$r0 = COPY %1", "$r0 = COPY $r1",
     EXEC_DIFFERENT, "a returned value"},
    {"an offset folded into a symbol",
     "%2:intregs = A2_tfrsi &g\n%3:intregs = L2_loadri_io %2, 8" RETURN("%3"), "L2_loadri_io %2, 8",
     "PS_loadriabs &g + 8", EXEC_SAME},
    {"wrong code beside an opaque opcode",
     "%2:intregs = A2_svavgh %0, %1\n%3:intregs = A2_addi %2, 1" RETURN("%3"), "%2, 1", "%2, 2",
     EXEC_DIFFERENT, "a returned value"},
    {"an opaque opcode introduced", "%2:intregs = A2_add %0, %1" RETURN("%2"), "A2_add",
     "A2_svavgh", EXEC_UNKNOWN, "the pass affected A2_svavgh, which has no written semantics"},
    {"an opaque opcode commuted", "%2:intregs = A2_svavgh %0, %1" RETURN("%2"), "%0, %1", "%1, %0",
     EXEC_UNKNOWN, "the pass affected A2_svavgh, which has no written semantics"},
    {"an opaque effect removed", "Y2_dczeroa %0" RETURN("%1"), "Y2_dczeroa %0", "A2_nop",
     EXEC_UNKNOWN, "the pass affected Y2_dczeroa, which has no written semantics"},
    {"a branch with no semantics", "J2_jump %bb.1, implicit-def $pc\nbb.1:" RETURN("%1"), "J2_jump",
     "J2_jumprz %0,", EXEC_UNKNOWN, "J2_jumprz cannot be executed"},
    {"another stack object", "$r0 = PS_fi %stack.0, 0" CALL("&f") DONE, "stack.0", "stack.1",
     EXEC_UNKNOWN, "the pass changed the stack frame"},
    {"a dead store to the stack", "S2_storeri_io %stack.0, 0, %1" RETURN("%1"), "0, 0, %1",
     "0, 4, %0", EXEC_SAME},
    {"a load moved past a store that cannot alias it", STORE(" into stack") LOAD RETURN("%2"),
     STORE(" into stack") LOAD, LOAD STORE(" into stack"), EXEC_SAME},
    {"a load moved past a store that may", STORE("") LOAD RETURN("%2"), STORE("") LOAD,
     LOAD STORE(""), EXEC_DIFFERENT, "a returned value"},
    {"a load moved past a call", PASS_POINTER LOAD RETURN("%2"), PASS_POINTER LOAD,
     LOAD PASS_POINTER, EXEC_DIFFERENT, "a returned value"},
    {"an invariant load moved past a call", PASS_POINTER INVARIANT_LOAD RETURN("%2"),
     PASS_POINTER INVARIANT_LOAD, INVARIANT_LOAD PASS_POINTER, EXEC_SAME},
    {"a boolean result that is not cut to eight bits",
     CALL("&f") "%2:predregs = COPY $r0\n%3:intregs = C2_tfrpr %2" RETURN("%3"), "C2_tfrpr %2",
     "COPY $r0", EXEC_DIFFERENT, "a returned value"},
};

static struct mir_function *parse(struct arena *arena, const char *body) {
    return test_parse_body(arena, test_target("hexagon", NULL, NULL),
                           arena_printf(arena, "%s%s", ENTRY, body));
}

static void follows_rule(void **state) {
    const struct rule *rule = *state;
    struct arena arena = {0};
    const char *at = strstr(rule->input, rule->from);
    assert_non_null(at);
    const char *result = arena_printf(&arena, "%.*s%s%s", (int)(at - rule->input), rule->input,
                                      rule->to, at + strlen(rule->from));
    struct text detail = {0};
    struct exec_report report = {.detail = &detail};
    const struct behaviour *behaviour =
        hexagon_interpreter.observe(&arena, parse(&arena, rule->input), EFFORT_THOROUGH, &report);
    assert_non_null(behaviour);
    assert_int_equal(hexagon_interpreter.compare(&arena, behaviour, parse(&arena, result), &report),
                     rule->match);
    if (rule->reason)
        assert_string_equal(report.reason, rule->reason);
    assert_int_equal(strstr(text_string(&detail), "expected: ") != NULL,
                     rule->match == EXEC_DIFFERENT);
    text_free(&detail);
    arena_free(&arena);
}

static void says_why_it_has_nothing_to_compare(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"%2:intregs = IMPLICIT_DEF" RETURN("%2"), "it has no defined effect"},
        {"S2_storeri_io undef %2:intregs, 0, %1" DONE, "a branch or an address is undefined"},
        {"J2_jumpt undef $p0, %bb.1, implicit-def $pc\nbb.1:" RETURN("%1"),
         "a branch or an address is undefined"},
        {LOOP("0", "") RETURN("%1"), "it does not end"},
        {"S2_storeri_io %0, 0, %1\nbb.1:", "it reaches unreachable code"},
    };
    struct arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct exec_report report = {0};
        assert_null(
            hexagon_interpreter.observe(&arena, parse(&arena, cases[i][0]), EFFORT_QUICK, &report));
        assert_string_equal(report.reason, cases[i][1]);
    }
    arena_free(&arena);
}

int main(void) {
    struct CMUnitTest tests[COUNT_OF(rules) + 1] = {
        cmocka_unit_test(says_why_it_has_nothing_to_compare)};
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        tests[i + 1] =
            (struct CMUnitTest){rules[i].name, follows_rule, .initial_state = (void *)&rules[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
