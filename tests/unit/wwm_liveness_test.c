// The C pass under the clobber oracle, and that oracle on passes that are wrong on purpose.
#include "core/amdgpu/llvm8.h"
#include "core/analysis/loops.h"
#include "core/mir/instr.h"
#include "core/passes/wwm_liveness.h"
#include "fuzz/generate/wwm/generate.h"
#include "oracles/compare.h"
#include "oracles/exec/wwm/clobber.h"
#include "tests/unit/harness.h"

enum { CASES = 300, GENES = 14 };

enum fix { THEN_PHI = 1, LOOP_EXIT = 2, LOOP_PHI = 4, EVERY_FIX = 7 };

static struct mir_target *gfx900(void) {
    return test_target("amdgcn--", "gfx900", NULL);
}

static struct mir_function *generate(struct arena *arena, uint64_t seed) {
    struct rng rng = {seed};
    size_t capacity = genome_capacity(GENES);
    uint8_t *bytes = arena_alloc(arena, capacity);
    struct genome genome = genome_open(bytes, genome_random(&rng, GENES, bytes, capacity));
    return wwm_generate(NULL, arena, gfx900(), "f", &genome);
}

static enum fix fix_for(const struct loops *loops, const struct mir_function *input, mir_reg reg) {
    if (mir_unique_def(input, reg))
        return LOOP_EXIT;
    const struct mir_block *reader =
        mir_first_reference(input, reg)->references.previous->instr->block;
    const struct loop *loop = loop_of(loops, reader);
    return loop && loop->header == reader ? LOOP_PHI : THEN_PHI;
}

// Runs the pass, and takes away the implicit uses that it added for these fixes.
static struct mir_function *run_without(unsigned fixes, const struct mir_function *input) {
    struct mir_function *result = mir_function_clone(input->arena, input);
    wwm_liveness_pass.run(result, &(struct pass_run){0});
    struct dominators dominators = find_dominators(input->arena, input);
    struct loops loops = find_loops(input->arena, input, &dominators);
    MIR_EACH_BLOCK (block, result)
        MIR_EACH_INSTR (instr, block) {
            if (instr->operand_count < 2)
                continue;
            const struct mir_operand *last = &instr->operands[instr->operand_count - 1];
            if (mir_is_virtual(last->reg) && mir_is_implicit(last) &&
                last->reg == instr->operands[0].reg && fix_for(&loops, input, last->reg) & fixes)
                mir_remove_operand(instr, instr->operand_count - 1U);
        }
    return result;
}

struct tally {
    unsigned executed, changed, caught;
};

static struct tally judge_without(unsigned fixes) {
    struct tally tally = {0};
    struct arena arena = {0};
    for (uint64_t seed = 0; seed < CASES; seed++, arena_reset(&arena)) {
        struct mir_function *input = generate(&arena, seed), *result = run_without(fixes, input);
        struct exec_report report = {0};
        const struct behaviour *expected =
            clobber_interpreter.observe(&arena, input, EFFORT_QUICK, &report);
        if (!expected)
            continue;
        enum exec_match match = clobber_interpreter.compare(&arena, expected, result, &report);
        tally.executed += match != EXEC_UNKNOWN;
        tally.caught += match == EXEC_DIFFERENT;
        tally.changed += mir_compare(&arena, input, result, 0).found;
    }
    arena_free(&arena);
    return tally;
}

static void the_pass_protects_every_waiting_lane(void **state) {
    (void)state;
    struct tally tally = judge_without(0);
    assert_int_equal(tally.caught, 0);
    assert_in_range(tally.executed, CASES * 98 / 100, CASES);
    assert_in_range(tally.changed, CASES * 3 / 4, CASES);
}

static void the_oracle_catches_each_missing_fix(void **state) {
    (void)state;
    assert_in_range(judge_without(EVERY_FIX).caught, CASES / 2, CASES);
    assert_in_range(judge_without(THEN_PHI).caught, CASES / 10, CASES);
    assert_in_range(judge_without(LOOP_EXIT).caught, CASES / 10, CASES);
    assert_in_range(judge_without(LOOP_PHI).caught, CASES / 100, CASES);
}

static enum exec_match judge_unchanged(const char *body) {
    struct arena arena = {0};
    struct mir_function *function = test_parse_body(&arena, gfx900(), body);
    struct exec_report report = {0};
    const struct behaviour *expected =
        clobber_interpreter.observe(&arena, function, EFFORT_THOROUGH, &report);
    assert_non_null(expected);
    enum exec_match match = clobber_interpreter.compare(&arena, expected, function, &report);
    arena_free(&arena);
    return match;
}

// Some lanes make one trip, and the others two.
#define LOOP(body, result)                                                                     \
    "bb.0:\n"                                                                                  \
    "  liveins: $vgpr0\n"                                                                      \
    "  %0:vgpr_32 = COPY $vgpr0\n"                                                             \
    "  %1:sreg_64 = COPY $exec\n"                                                              \
    "  %2:sreg_64 = V_CMP_GT_U32_e64 7, %0, implicit $exec\n"                                  \
    "bb.1:\n"                                                                                  \
    "  successors: %bb.1, %bb.2\n" body "  $exec = S_ANDN2_B64 $exec, %2, implicit-def $scc\n" \
    "  %2:sreg_64 = COPY %1\n"                                                                 \
    "  S_CBRANCH_EXECNZ %bb.1, implicit $exec\n"                                               \
    "bb.2:\n"                                                                                  \
    "  $exec = S_OR_B64 $exec, %1, implicit-def $scc\n"                                        \
    "  $vgpr0 = COPY " result "\n"                                                             \
    "  SI_RETURN_TO_EPILOG $vgpr0\n"
#define WWM(code)                                                                                  \
    "  %3:sreg_64 = S_OR_SAVEEXEC_B64 -1, implicit-def $exec, implicit-def $scc, implicit $exec\n" \
    "  " code "\n"                                                                                 \
    "  $exec = EXIT_WWM %3\n"
#define WRITE_VGPR WWM("%4:vgpr_32 = V_MOV_B32_e32 5, implicit $exec")
#define DEFINE "  %5:vgpr_32 = V_ADD_U32_e32 1, %0, implicit $exec\n"
#define SHIFT WWM("%6:vgpr_32 = V_MOV_B32_dpp %4, %5, 273, 15, 15, 0, implicit $exec")
#define EXPORT "  EXP 32, %6, %6, %6, %6, 0, 0, 15, implicit $exec\n"

static void only_a_dead_register_is_destroyed(void **state) {
    (void)state;
    assert_int_equal(judge_unchanged(LOOP(WRITE_VGPR DEFINE, "%5")), EXEC_DIFFERENT);
    assert_int_equal(judge_unchanged(LOOP(DEFINE WRITE_VGPR, "%5")), EXEC_SAME);
    assert_int_equal(judge_unchanged(LOOP(WWM("%4:sreg_32 = S_MOV_B32 5") DEFINE, "%5")),
                     EXEC_SAME);
}

// On the second trip, the DPP reads lanes of %5 that only the first wrote.
static void leftover_lanes_promise_nothing(void **state) {
    (void)state;
    assert_int_equal(judge_unchanged(LOOP(WRITE_VGPR DEFINE SHIFT EXPORT, "%0")), EXEC_SAME);
}

static void hidden_ties_come_back(void **state) {
    (void)state;
    struct arena arena = {0};
    struct mir_function *plain = test_parse_body(
        &arena, gfx900(),
        "bb.0:\n"
        "  %0:vreg_64 = IMPLICIT_DEF\n"
        "  %1:vgpr_32 = V_SET_INACTIVE_B32 killed %0.sub1, 0, implicit $exec\n"
        "  %2:vgpr_32 = V_MOV_B32_dpp undef %3:vgpr_32, %1, 273, 15, 15, 0, implicit $exec\n");
    struct mir_function *hidden = mir_function_clone(&arena, plain);
    llvm8_hide_ties(hidden);
    for (struct mir_instr *instr = hidden->first->first->next; instr; instr = instr->next) {
        assert_int_equal(instr->operands[1].reg, instr->operands[0].reg);
        llvm8_reveal_ties(instr);
    }
    assert_false(mir_compare(&arena, plain, hidden, 0).found);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_pass_protects_every_waiting_lane),
        cmocka_unit_test(the_oracle_catches_each_missing_fix),
        cmocka_unit_test(only_a_dead_register_is_destroyed),
        cmocka_unit_test(leftover_lanes_promise_nothing),
        cmocka_unit_test(hidden_ties_come_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
