// The wave interpreters, on small functions whose right and wrong lowerings are written out.
#include "oracles/exec/wave/wave.h"
#include "tests/unit/harness.h"

#include <string.h>

#define EXEC ", implicit $exec\n"
#define SCC ", implicit-def $scc\n"
#define SWITCHES_EXEC ", implicit-def $exec, implicit-def $scc" EXEC

#define ENTRY "bb.0:\n liveins: $vgpr0, $vgpr1, $sgpr0\n"
#define INPUTS " %0:vgpr_32 = COPY $vgpr0\n %1:vgpr_32 = COPY $vgpr1\n %2:sreg_32 = COPY $sgpr0\n"
#define SAVE_LIVE " %90:sreg_64 = COPY $exec\n"
#define TO_WQM " $exec = S_WQM_B64 $exec" SCC
#define TO_EXACT " $exec = S_AND_B64 $exec, %90" SCC
#define TO_WWM " %91:sreg_64 = ENTER_STRICT_WWM -1" SWITCHES_EXEC
#define FROM_WWM " $exec = EXIT_STRICT_WWM %91\n"
#define EXPORT(reg) " EXP 0, " reg ", " reg ", " reg ", " reg ", -1, 0, 15" EXEC
#define END " S_ENDPGM 0\n"
// Each lane reads its neighbour in the quad.
#define SWAP(to, from) " " to ":vgpr_32 = DS_SWIZZLE_B32 " from ", 32945, 0" EXEC

struct verdict {
    bool executed;
    enum exec_match match;
    const char *reason, *detail;
    struct lane_picture picture;
};

static struct arena arena;

static struct mir_function *parse(const char *body) {
    struct mir_function *function =
        test_parse_body(&arena, test_target("amdgcn", "gfx900", NULL), body);
    function->calling_convention = "amdgpu_ps";
    return function;
}

static struct verdict judge(const struct interpreter *interpreter, const char *input,
                            const char *result) {
    struct text detail = {0};
    struct verdict verdict = {0};
    struct exec_report report = {.detail = &detail, .picture = &verdict.picture};
    const struct behaviour *expected =
        interpreter->observe(&arena, parse(input), EFFORT_THOROUGH, &report);
    verdict.executed = expected;
    if (expected)
        verdict.match = interpreter->compare(&arena, expected, parse(result), &report);
    verdict.reason = report.reason;
    verdict.detail = text_keep(&arena, &detail);
    return verdict;
}

static void assert_right(const struct interpreter *interpreter, const char *input,
                         const char *result) {
    struct verdict verdict = judge(interpreter, input, result);
    assert_true(verdict.executed);
    assert_string_equal(verdict.detail, "");
    assert_int_equal(verdict.match, EXEC_SAME);
}

static void assert_wrong(const struct interpreter *interpreter, const char *input,
                         const char *result, const char *reason) {
    struct verdict verdict = judge(interpreter, input, result);
    assert_int_equal(verdict.match, EXEC_DIFFERENT);
    assert_non_null(strstr(verdict.reason, reason));
}

static void assert_not_run(const char *input, const char *reason) {
    struct verdict verdict = judge(&wqm_interpreter, input, input);
    assert_false(verdict.executed);
    assert_non_null(strstr(verdict.reason, reason));
}

#define DERIVATIVE SWAP("%3", "%0") " %4:vgpr_32 = WQM %3" EXEC
#define LOWERED_DERIVATIVE SWAP("%3", "%0") " %4:vgpr_32 = COPY %3\n"

static const char derivative[] = ENTRY INPUTS DERIVATIVE EXPORT("%4") END;

static void derivatives_need_helpers(void **state) {
    (void)state;
    assert_right(&wqm_interpreter, derivative,
                 ENTRY SAVE_LIVE TO_WQM INPUTS LOWERED_DERIVATIVE TO_EXACT EXPORT("%4") END);
    assert_wrong(&wqm_interpreter, derivative, ENTRY INPUTS LOWERED_DERIVATIVE EXPORT("%4") END,
                 "wrong or undefined value");
    assert_wrong(&wqm_interpreter, derivative,
                 ENTRY SAVE_LIVE INPUTS TO_WQM LOWERED_DERIVATIVE TO_EXACT EXPORT("%4") END,
                 "wrong or undefined value");
}

static void a_helper_must_not_export(void **state) {
    (void)state;
    struct verdict verdict = judge(&wqm_interpreter, derivative,
                                   ENTRY TO_WQM INPUTS LOWERED_DERIVATIVE EXPORT("%4") END);
    assert_int_equal(verdict.match, EXEC_DIFFERENT);
    assert_non_null(strstr(verdict.detail, "lane 4 performs it, and must not"));
    assert_non_null(strstr(verdict.detail, "$vgpr0"));

    assert_int_equal(verdict.picture.lane, 4);
    const struct lane_step *export = &verdict.picture.steps[1].items[6];
    assert_true(export->is_faulty);
    assert_int_equal(export->lanes[4], 'h');
    assert_int_equal(verdict.picture.steps[0].items[5].lanes[4], '.');
}

static void a_sample_reads_its_whole_quad(void **state) {
    (void)state;
#define SAMPLE                                                                                     \
    " %4:vgpr_32 = IMAGE_SAMPLE_V1_V1 %3, $sgpr8_sgpr9_sgpr10_sgpr11_sgpr12_sgpr13_sgpr14_sgpr15," \
    " $sgpr4_sgpr5_sgpr6_sgpr7, 1, 0, 0, 0, 0, 0, 0, 0" EXEC
#define COORDINATE " %3:vgpr_32 = V_ADD_F32_e32 %0, %1, implicit $mode" EXEC
    const char *input = ENTRY INPUTS COORDINATE SAMPLE EXPORT("%4") END;
    assert_right(&wqm_interpreter, input,
                 ENTRY SAVE_LIVE TO_WQM INPUTS COORDINATE TO_EXACT SAMPLE EXPORT("%4") END);
    assert_wrong(&wqm_interpreter, input,
                 ENTRY SAVE_LIVE TO_WQM INPUTS TO_EXACT COORDINATE SAMPLE EXPORT("%4") END,
                 "undefined value");
}

static void a_strict_region_covers_its_whole_chain(void **state) {
    (void)state;
#define FILL(mask) " %3:vgpr_32 = V_SET_INACTIVE_B32 0, %0, 0, 7, undef " mask EXEC
#define REDUCE SWAP("%4", "%3") " %5:vgpr_32 = V_ADD_U32_e32 %3, %4" EXEC
#define TAKE(opcode) " early-clobber %6:vgpr_32 = " opcode " %5" EXEC EXPORT("%6") END
    const char *input = ENTRY INPUTS FILL("%9:sreg_64") REDUCE TAKE("STRICT_WWM");
    assert_right(&wqm_interpreter, input,
                 ENTRY INPUTS TO_WWM FILL("%91") REDUCE FROM_WWM TAKE("V_MOV_B32_e32"));
    struct verdict early =
        judge(&wqm_interpreter, input,
              ENTRY INPUTS TO_WWM FILL("%91") FROM_WWM REDUCE TAKE("V_MOV_B32_e32"));
    assert_int_equal(early.match, EXEC_DIFFERENT);
    assert_non_null(strstr(early.detail, "%6 in lane 5: expected 00000012, actual 0000000b"));
}

static void scc_survives_a_switch(void **state) {
    (void)state;
#define COMPARE " S_CMP_EQ_U32 %2, 3" SCC
#define CHOOSE " %5:sreg_32 = S_CSELECT_B32 11, 22, implicit $scc\n %6:vgpr_32 = COPY %5\n"
#define BEFORE ENTRY SAVE_LIVE TO_WQM INPUTS COMPARE LOWERED_DERIVATIVE
#define AFTER EXPORT("%4") CHOOSE EXPORT("%6") END
    const char *input = ENTRY INPUTS COMPARE DERIVATIVE AFTER;
    assert_right(&wqm_interpreter, input,
                 BEFORE " %92:sreg_32 = COPY $scc\n" TO_EXACT " $scc = COPY %92\n" AFTER);
    assert_wrong(&wqm_interpreter, input, BEFORE TO_EXACT AFTER, "wrong or undefined value");
}

#define IF                                                                          \
    " %10:sreg_64 = V_CMP_GT_U32_e64 9, %0" EXEC " %11:sreg_64 = COPY $exec\n"      \
    " %12:sreg_64 = S_AND_B64 %11, %10" SCC " %13:sreg_64 = S_XOR_B64 %12, %11" SCC \
    " $exec = S_MOV_B64_term %12\n S_CBRANCH_EXECZ %bb.2" EXEC "bb.1:\n"
#define END_IF "bb.2:\n $exec = S_OR_B64 $exec, %13" SCC

static void a_kill_removes_only_active_lanes(void **state) {
    (void)state;
#define DOOMED " %3:sreg_64 = V_CMP_GT_U32_e64 5, %1" EXEC
#define REMOVE(mask)                                                                            \
    " %90:sreg_64 = S_ANDN2_B64 %90, " mask SCC                                                 \
    " SI_EARLY_TERMINATE_SCC0 implicit $exec, implicit $scc\n" TO_EXACT END_IF TO_EXACT EXPORT( \
        "%0") END
    const char *input = ENTRY INPUTS DOOMED IF
        " SI_KILL_I1_TERMINATOR %3, -1" SWITCHES_EXEC END_IF EXPORT("%0") END;
    assert_right(&wqm_interpreter, input,
                 ENTRY SAVE_LIVE INPUTS DOOMED IF
                 " %4:sreg_64 = S_AND_B64 %3, $exec" SCC REMOVE("%4"));
    assert_wrong(&wqm_interpreter, input, ENTRY SAVE_LIVE INPUTS DOOMED IF REMOVE("%3"), "is lost");
}

static void helpers_follow_branches_while_they_are_needed(void **state) {
    (void)state;
#define ASSIGN " %0:vgpr_32 = V_ADD_U32_e32 1, %0" EXEC
    const char *input = ENTRY INPUTS IF ASSIGN END_IF DERIVATIVE EXPORT("%4") END;
    assert_right(&wqm_interpreter, input,
                 ENTRY SAVE_LIVE TO_WQM INPUTS IF ASSIGN END_IF LOWERED_DERIVATIVE TO_EXACT EXPORT(
                     "%4") END);
    assert_wrong(&wqm_interpreter, input,
                 ENTRY SAVE_LIVE TO_WQM INPUTS TO_EXACT IF ASSIGN END_IF TO_WQM LOWERED_DERIVATIVE
                     TO_EXACT EXPORT("%4") END,
                 "wrong or undefined value");
}

// Each of these is right whether it runs in WQM or in Exact.
static void a_free_choice_of_mode_raises_no_alarm(void **state) {
    (void)state;
    static const char *const tails[] = {
        " %5:sreg_32 = V_READFIRSTLANE_B32 %1" EXEC " %6:vgpr_32 = COPY %5\n",
        " %5:sreg_64 = V_CMP_GT_U32_e64 9, %1" EXEC " %6:vgpr_32 = COPY %5.sub0\n",
        SWAP("%6", "%1"),
        " %6:vgpr_32 = COPY %1\n DS_WRITE_B32_gfx9 %0, %1, 0, 0" EXEC,
        " %5:sreg_32 = S_MOV_B32 1\n" IF
        " %5:sreg_32 = S_MOV_B32 2\n S_SENDMSG 1, implicit $m0" EXEC END_IF
        " %6:vgpr_32 = COPY %5\n",
    };
    for (size_t i = 0; i < COUNT_OF(tails); i++) {
        const char *input =
            arena_printf(&arena, "%s%s%s", ENTRY INPUTS DERIVATIVE, tails[i], EXPORT("%6") END);
        const char *start = ENTRY SAVE_LIVE TO_WQM INPUTS LOWERED_DERIVATIVE;
        assert_right(&wqm_interpreter, input,
                     arena_printf(&arena, "%s%s%s%s", start, TO_EXACT, tails[i], EXPORT("%6") END));
        assert_right(&wqm_interpreter, input,
                     arena_printf(&arena, "%s%s%s%s", start, tails[i], TO_EXACT, EXPORT("%6") END));
    }
}

static void a_mask_from_elsewhere_raises_no_alarm(void **state) {
    (void)state;
#define SPARSE " $exec = S_MOV_B64_term 240\nbb.1:\n" EXPORT("%4") END
    struct verdict verdict =
        judge(&wqm_interpreter, ENTRY INPUTS DERIVATIVE SPARSE,
              ENTRY SAVE_LIVE TO_WQM INPUTS LOWERED_DERIVATIVE TO_EXACT SPARSE);
    assert_true(verdict.executed);
    assert_int_equal(verdict.match, EXEC_SAME);
}

static void what_cannot_be_run_says_why(void **state) {
    (void)state;
    assert_not_run(ENTRY INPUTS END, "no effect");
    assert_not_run(ENTRY INPUTS "bb.1:\n" EXPORT("%0") " S_BRANCH %bb.1\n", "does not end");
    assert_not_run(ENTRY INPUTS
                   " S_CBRANCH_SCC1 %bb.2, implicit undef $scc\nbb.1:\n" EXPORT("%0") "bb.2:\n" END,
                   "undefined");
    assert_not_run(ENTRY INPUTS
                   " V_CMPX_EQ_U32_e32 0, %0, implicit-def $vcc, implicit-def $exec" EXEC END,
                   "V_CMPX_EQ_U32_e32 writes EXEC");
}

static void a_result_that_loops_is_wrong(void **state) {
    (void)state;
    assert_wrong(&wave_interpreter, ENTRY INPUTS EXPORT("%0") END,
                 ENTRY INPUTS "bb.1:\n S_BRANCH %bb.1\n", "does not end");
}

static void other_passes_must_keep_each_word(void **state) {
    (void)state;
#define PAIR(first, second)                                               \
    ENTRY INPUTS " undef %3.sub0:vreg_64 = COPY " first "\n " second "\n" \
                 " %4:vreg_64 = V_LSHLREV_B64_e64 1, %3" EXEC EXPORT("%4.sub1") END
    const char *input = PAIR("%0", "%3.sub1:vreg_64 = COPY %1");
    assert_right(&wave_interpreter, input,
                 PAIR("$vgpr0", "%3.sub1:vreg_64 = V_MOV_B32_e32 %1, implicit $exec"));
    assert_wrong(&wave_interpreter, input, PAIR("%1", "%3.sub1:vreg_64 = COPY %0"), "value");
    assert_wrong(&wave_interpreter, input, PAIR("%0", "undef %3.sub1:vreg_64 = COPY %1"), "value");
}

static void halves_are_defined_one_by_one(void **state) {
    (void)state;
#define HALVES(high) ENTRY INPUTS " undef %3.lo16:vgpr_32 = COPY %0.hi16\n" high EXPORT("%3") END
    const char *both = HALVES(" %3.hi16:vgpr_32 = COPY %1.lo16\n");
    assert_right(&wave_interpreter, HALVES(""), both);
    assert_wrong(&wave_interpreter, both, HALVES(""), "value");
    assert_wrong(&wave_interpreter, both, HALVES(" %3.hi16:vgpr_32 = COPY %1.hi16\n"), "value");
}

static void a_load_may_not_pass_a_store(void **state) {
    (void)state;
#define STORE " SCRATCH_STORE_DWORD %1, %0, 0, 0, implicit $flat_scr" EXEC
#define LOAD " %3:vgpr_32 = SCRATCH_LOAD_DWORD %0, 0, 0, implicit $flat_scr" EXEC
    const char *input = ENTRY INPUTS STORE EXPORT("%1") LOAD EXPORT("%3") END;
    assert_right(&wave_interpreter, input, ENTRY INPUTS STORE LOAD EXPORT("%3") EXPORT("%1") END);
    assert_wrong(&wave_interpreter, input, ENTRY INPUTS LOAD STORE EXPORT("%1") EXPORT("%3") END,
                 "another order");
}

#define PUT(value, address, offset) \
    " DS_WRITE_B32_gfx9 " address ", " value ", " offset ", 0, implicit $exec :: (store (s32))\n"
#define GET_PAIR(offset) \
    " %3:vreg_64 = DS_READ_B64_gfx9 %0, " offset ", 0, implicit $exec :: (load (s64))\n"

static void accesses_may_pass_each_other_only_at_other_addresses(void **state) {
    (void)state;
#define AROUND(first, second) ENTRY INPUTS first second EXPORT("%3.sub1") END
    assert_right(&wave_interpreter, AROUND(PUT("%1", "%0", "8"), GET_PAIR("0")),
                 AROUND(GET_PAIR("0"), PUT("%1", "%0", "8")));
    assert_wrong(&wave_interpreter, AROUND(PUT("%1", "%0", "8"), GET_PAIR("4")),
                 AROUND(GET_PAIR("4"), PUT("%1", "%0", "8")), "value");
    assert_right(&wave_interpreter, ENTRY INPUTS PUT("%0", "%0", "0") PUT("%1", "%0", "4") END,
                 ENTRY INPUTS PUT("%1", "%0", "4") PUT("%0", "%0", "0") END);
    assert_wrong(&wave_interpreter, ENTRY INPUTS PUT("%0", "%0", "0") PUT("%1", "%1", "4") END,
                 ENTRY INPUTS PUT("%1", "%1", "4") PUT("%0", "%0", "0") END, "one address");
}

static void an_undefined_effect_does_not_take_anothers_match(void **state) {
    (void)state;
#define VAGUE PUT("undef %3:vgpr_32", "undef %3", "0")
#define HALF_KNOWN PUT("undef %3:vgpr_32", "%0", "0")
#define KNOWN PUT("%1", "%0", "0")
    assert_right(&wave_interpreter, ENTRY INPUTS EXPORT("%0") VAGUE HALF_KNOWN KNOWN END,
                 ENTRY INPUTS VAGUE EXPORT("%0") HALF_KNOWN KNOWN END);
    assert_wrong(&wave_interpreter, ENTRY INPUTS VAGUE HALF_KNOWN KNOWN END,
                 ENTRY INPUTS VAGUE HALF_KNOWN HALF_KNOWN END, "value");
}

static void a_new_opaque_opcode_proves_nothing(void **state) {
    (void)state;
    struct verdict verdict = judge(
        &wave_interpreter, ENTRY INPUTS " %3:vgpr_32 = V_ADD_U32_e32 %0, %0" EXEC EXPORT("%3") END,
        ENTRY INPUTS " %3:vgpr_32 = V_LSHL_ADD_U32_e64 %0, 1, 0" EXEC EXPORT("%3") END);
    assert_int_equal(verdict.match, EXEC_UNKNOWN);
    assert_non_null(strstr(verdict.reason, "V_LSHL_ADD_U32_e64"));
}

// Each pair computes the same thing in two ways, so a slip in the semantics of either shows.
static void assert_proves_nothing(const char *input, const char *result, const char *reason) {
    struct verdict verdict = judge(&wave_interpreter, input, result);
    assert_int_equal(verdict.match, EXEC_UNKNOWN);
    assert_non_null(strstr(verdict.reason, reason));
}

static void a_pass_may_use_what_the_interpreter_does_not_know(void **state) {
    (void)state;
#define EXPORTING(code) ENTRY INPUTS code EXEC EXPORT("%3") END
#define LOW_BYTE_OF(reg)                                                                        \
    EXPORTING(" %4:vgpr_32 = V_AND_B32_e32 255, %0" EXEC " %3:vgpr_32 = V_MOV_B32_sdwa 0, " reg \
              ", 0, 6, 0, 0")
    assert_proves_nothing(EXPORTING(" %3:vgpr_32 = V_NOT_B32_e32 5"),
                          EXPORTING(" %3:vgpr_32 = V_MOV_B32_e32 -6"), "removed a V_NOT");
    assert_proves_nothing(EXPORTING(" %3:vgpr_32 = V_MOV_B32_e32 %stack.0"),
                          EXPORTING(" %3:vgpr_32 = V_MOV_B32_e32 16"), "stack object");
    assert_proves_nothing(LOW_BYTE_OF("%4"), LOW_BYTE_OF("%0"), "made a V_MOV_B32_sdwa");
    assert_right(&wave_interpreter, EXPORTING(" %4:sreg_32 = COPY %0\n %3:vgpr_32 = COPY %4"),
                 EXPORTING(" %3:vgpr_32 = COPY %0"));
    assert_right(&wave_interpreter, ENTRY INPUTS EXPORT("%0") END,
                 ENTRY INPUTS " S_WAITCNT 0\n" EXPORT("%0") END);
}

static void semantics_agree_with_each_other(void **state) {
    (void)state;
#define MASKED(compare) \
    " %5:sreg_64 = " compare EXEC " %3:vgpr_32 = V_CNDMASK_B32_e64 0, 0, 0, 1, %5" EXEC
#define MOVED(control)                                                                  \
    " %3:vgpr_32 = V_MOV_B32_e32 0" EXEC " %3:vgpr_32 = V_MOV_B32_dpp %3, %0, " control \
    ", 15, 15, 0" EXEC
    static const char *const pairs[][2] = {
        {" %3:vgpr_32 = V_SUB_U32_e32 %0, %1" EXEC,
         " %3:vgpr_32 = V_SUBREV_U32_e64 %1, %0, 0" EXEC},
        {" %3:vgpr_32 = V_LSHLREV_B32_e32 3, %0" EXEC, " %3:vgpr_32 = V_MUL_LO_U32_e64 8, %0" EXEC},
        {MASKED("V_CMP_LT_I32_e64 %0, 0"), " %3:vgpr_32 = V_LSHRREV_B32_e32 31, %0" EXEC},
        {MASKED("V_CMP_NEQ_F32_e64 0, %0, 0, %0, 0"), MASKED("V_CMP_U_F32_e64 0, %0, 0, 0, 0")},
        {MASKED("V_CMP_GE_U32_e64 %0, %1"), MASKED("V_CMP_LE_U32_e64 %1, %0")},
        {" %5:sreg_64 = S_LSHL_B64 1, %2" SCC
         " %6:sreg_32 = S_FF1_I32_B64 %5\n %3:vgpr_32 = COPY %6\n",
         " %3:vgpr_32 = V_AND_B32_e64 63, %2" EXEC},
        {" %5:sreg_32 = S_MOV_B32 -1\n %5:sreg_32 = S_BITSET0_B32 %2, %5\n %6:sreg_32 = "
         "S_BCNT1_I32_B32 %5" SCC " %3:vgpr_32 = COPY %6\n",
         " %3:vgpr_32 = V_MOV_B32_e32 31" EXEC},
        {MOVED("177"), SWAP("%3", "%0")},
        {MOVED("320"), " %3:vgpr_32 = DS_SWIZZLE_B32 %0, 15391, 0" EXEC},
        {MOVED("296"), " %3:vgpr_32 = DS_SWIZZLE_B32 %0, 8223, 0" EXEC},
        {" %3:vgpr_32 = V_MBCNT_LO_U32_B32_e64 1, 0" EXEC,
         " %5:sreg_64 = S_BFM_B64 63, 1\n %3:vgpr_32 = V_CNDMASK_B32_e64 0, 0, 0, 1, %5" EXEC},
        {" %5:sreg_32 = S_BFE_U32 %2, 131073" SCC " %3:vgpr_32 = COPY %5\n",
         " %5:sreg_32 = S_LSHR_B32 %2, 1" SCC " %3:vgpr_32 = V_AND_B32_e64 3, %5" EXEC},
    };
    const char *format = "%s%s%s", *zero = " %3:vgpr_32 = V_MOV_B32_e32 0" EXEC;
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        const char *input =
            arena_printf(&arena, format, ENTRY INPUTS, pairs[i][0], EXPORT("%3") END);
        assert_right(&wave_interpreter, input,
                     arena_printf(&arena, format, ENTRY INPUTS, pairs[i][1], EXPORT("%3") END));
        assert_wrong(&wave_interpreter, input,
                     arena_printf(&arena, format, ENTRY INPUTS, zero, EXPORT("%3") END), "value");
    }
}

static int free_arena(void **state) {
    (void)state;
    arena_free(&arena);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(derivatives_need_helpers),
        cmocka_unit_test(a_helper_must_not_export),
        cmocka_unit_test(a_sample_reads_its_whole_quad),
        cmocka_unit_test(a_strict_region_covers_its_whole_chain),
        cmocka_unit_test(scc_survives_a_switch),
        cmocka_unit_test(a_kill_removes_only_active_lanes),
        cmocka_unit_test(helpers_follow_branches_while_they_are_needed),
        cmocka_unit_test(a_free_choice_of_mode_raises_no_alarm),
        cmocka_unit_test(a_mask_from_elsewhere_raises_no_alarm),
        cmocka_unit_test(what_cannot_be_run_says_why),
        cmocka_unit_test(a_result_that_loops_is_wrong),
        cmocka_unit_test(other_passes_must_keep_each_word),
        cmocka_unit_test(halves_are_defined_one_by_one),
        cmocka_unit_test(a_load_may_not_pass_a_store),
        cmocka_unit_test(accesses_may_pass_each_other_only_at_other_addresses),
        cmocka_unit_test(an_undefined_effect_does_not_take_anothers_match),
        cmocka_unit_test(a_new_opaque_opcode_proves_nothing),
        cmocka_unit_test(a_pass_may_use_what_the_interpreter_does_not_know),
        cmocka_unit_test(semantics_agree_with_each_other),
    };
    return cmocka_run_group_tests(tests, NULL, free_arena);
}
