// A way to avoid a defect that changed what a function does could cure any miscompile.
#include "tests/unit/harness.h"

#include "fuzz/generate/hexagon/generate.h"
#include "oracles/exec/hexagon/interpreter.h"
#include "oracles/known/known.h"

enum { FUNCTIONS = 30, TRY_LIMIT = 20000 };

static void expect_equivalent(struct arena *arena, const struct mir_function *input,
                              const struct mir_function *result) {
    struct exec_report report = {0};
    const struct behaviour *behaviour =
        hexagon_interpreter.observe(arena, input, EFFORT_QUICK, &report);
    assert_non_null(behaviour);
    assert_int_equal(hexagon_interpreter.compare(arena, behaviour, result, &report), EXEC_SAME);

    struct trial trial;
    struct error error;
    assert_true(reference_run(&(struct reference){0}, arena, (struct trial_request){""}, &result, 1,
                              &trial, &error));
    assert_int_equal(trial.verdict, VERDICT_OK);
}

static void avoiding_a_defect_keeps_behaviour(void **state) {
    (void)state;
    struct mir_target *target = test_target("hexagon", "hexagonv66", NULL);
    struct arena arena = {0};
    struct rng rng = {1};
    for (const struct known_defect *defect = hexagon_known_defects; defect->name; defect++)
        for (uint32_t rewritten = 0, tries = 0; rewritten < FUNCTIONS; tries++) {
            assert_true(tries < TRY_LIMIT);
            uint8_t bytes[1024];
            struct genome genome = genome_open(bytes, genome_random(&rng, 30, bytes, sizeof bytes));
            const struct mir_function *input =
                hexagon_generate_wide(NULL, &arena, target, "f", &genome);
            struct mir_function *result = mir_function_clone(&arena, input);
            if (avoid_known_defect(defect, result)) {
                expect_equivalent(&arena, input, result);
                rewritten++;
            }
            arena_reset(&arena);
        }
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(avoiding_a_defect_keeps_behaviour)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
