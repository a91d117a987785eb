#include "core/mir/print.h"
#include "fuzz/campaign/schedule.h"
#include "fuzz/generate/breeder.h"
#include "fuzz/generate/mir_mutator.h"
#include "fuzz/report/figures.h"
#include "fuzz/report/progress.h"
#include "tests/unit/harness.h"

#include <string.h>

static void time_goes_to_the_subject_that_gains_and_starves_none(void **state) {
    (void)state;
    struct plan plan = {.subjects.count = 3, .jobs = 1};
    struct share shares[3] = {
        {.can_do[WORK_SEARCH] = true, .gaining = true},
        {.can_do = {[WORK_SEARCH] = true, [WORK_PROGRAMS] = true}},
    };
    struct turn turn;
    for (double elapsed = 0; elapsed < 8 * 3600;) {
        assert_true(schedule_turn(&plan, shares, elapsed, &turn));
        elapsed += turn.seconds;
    }
    double levelled = shares[1].seconds[WORK_SEARCH];
    assert_float_equal(shares[0].seconds[WORK_SEARCH] / levelled, 3, 0.2);
    assert_float_equal(shares[1].seconds[WORK_PROGRAMS] / levelled, 0.03, 0.005);
    assert_float_equal(shares[2].debt, 0, 0);
    assert_false(schedule_turn(&plan, (struct share[3]){0}, 0, &turn));
}

static void a_corpus_of_long_genomes_does_not_move_the_mean(void **state) {
    (void)state;
    enum { MEAN = 40, CAPACITY = 1024, CHILDREN = 20000 };
    uint8_t parent[GENOME_HEADER_SIZE + (MEAN + 10) * GENE_SIZE] = {0}, child[CAPACITY];
    struct parent first = {parent, sizeof parent};
    struct breeder breeder = {{1}, MEAN};
    size_t genes = 0;
    for (int i = 0; i < CHILDREN; i++)
        genes += genome_open(child, breed(&breeder, first, first, child, CAPACITY)).count;
    assert_float_equal((double)genes / CHILDREN, MEAN, 0.5);
}

// Every child is new, since it has no parent.
static uint64_t next_mix(struct breeder *breeder) {
    uint8_t child[256];
    struct parent none = {0};
    return genome_open(child, breed(breeder, none, none, child, sizeof child)).mix.state;
}

static void a_mix_lasts_a_while_unless_a_child_fails(void **state) {
    (void)state;
    struct breeder breeder = {{1}, 10, .mixes = 1000000};
    uint64_t first = next_mix(&breeder);
    assert_int_equal(next_mix(&breeder), first);
    breeder_leave_mix(&breeder);
    uint64_t second = next_mix(&breeder);
    assert_int_not_equal(second, first);
    int uses = 1;
    while (uses < 100 && next_mix(&breeder) == second)
        uses++;
    assert_in_range(uses, 2, 16);
}

static bool same_body(struct arena *arena, const struct mir_function *a,
                      const struct mir_function *b) {
    struct text first = {0}, second = {0};
    mir_print_body(&first, a);
    mir_print_body(&second, b);
    return strcmp(text_keep(arena, &first), text_keep(arena, &second)) == 0;
}

static void check_mutants(const char *name) {
    enum { MUTANTS = 150 };
    struct error error;
    struct session *session =
        session_open(subject_find(name, &error), &(struct settings){0}, &error);
    struct arena arena = {0};
    struct rng rng = {1};
    unsigned changed = 0, invalid = 0;
    for (int i = 0; i < MUTANTS; i++) {
        uint8_t genome[1024];
        struct test_case mutant = session_generate(session, &arena, "f", genome,
                                                   genome_random(&rng, 30, genome, sizeof genome));
        const struct mir_function *parent = mir_function_clone(&arena, mutant.body);
        struct outcome outcome;
        changed += mir_mutate(mutant.body, &rng) && !same_body(&arena, parent, mutant.body);
        assert_true(
            session->subject->format->check(session, &arena, &mutant, 1, 0, &outcome, &error));
        invalid += outcome.verdict == VERDICT_INVALID_INPUT;
        arena_reset(&arena);
    }
    assert_in_range(changed, MUTANTS * 8 / 10, MUTANTS);
    assert_in_range(invalid, 0, MUTANTS / 20);
    arena_free(&arena);
    session_close(session);
}

static void mutants_of_a_function_differ_from_it_and_are_mostly_valid(void **state) {
    (void)state;
    check_mutants("gen-pred");
    check_mutants("wqm");
}

static void figures_round_without_misleading(void **state) {
    (void)state;
    assert_string_equal(count_figure(12004005).chars, "12,004,005");
    assert_string_equal(brief_figure(999700).chars, "1M");
    assert_string_equal(duration_figure(59.7).chars, "1m00s");
    assert_string_equal(duration_figure(7500).chars, "2h05m");
    assert_string_equal(percent_figure(1, 1e6).chars, "<0.1%");
    assert_string_equal(percent_figure(999999, 1e6).chars, "99.9%");
    assert_string_equal(percent_figure(0, 0).chars, "0%");
}

// What the view prints at each of these seconds.
static const char *show(struct arena *arena, unsigned columns, const double *seconds, int count) {
    const struct subject *subject = subjects[0];
    struct plan plan = {"out", .subjects = {&subject, 1}, .engine = "afl", .jobs = 1,
                        .seconds = 60};
    struct status status = {&plan, .subjects = &(struct subject_status){subject},
                            .findings = &(struct finding_list){0}};
    struct progress_view view = {columns};
    struct text out = {0};
    for (int i = 0; i < count; i++) {
        status.seconds = seconds[i];
        status.total.cases = status.total.changed = (uint64_t)(1000 * seconds[i]);
        progress_update(&view, &status, &out);
    }
    progress_finish(&view, &status, &out);
    return text_keep(arena, &out);
}

static void a_terminal_is_redrawn_and_a_log_gets_plain_lines(void **state) {
    (void)state;
    static const double seconds[] = {0, 1, 6};
    struct arena arena = {0};
    assert_string_equal(strchr(show(&arena, 0, seconds, COUNT_OF(seconds)), '\n') + 1,
                        "[6s] 6k cases, 1k/s, 0 edges, 0% invalid, 0% unchanged, findings: 0 new, "
                        "0 known, 54s left\n");

    const char *live = show(&arena, 30, seconds, COUNT_OF(seconds));
    assert_non_null(strstr(live, "\n[1s] 1k cases, 1k/s, findings\n\r\033[4A\033[J\nsubject"));
    assert_string_equal(strrchr(live, '\n'), "\n\r\033[4A\033[J");
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(time_goes_to_the_subject_that_gains_and_starves_none),
        cmocka_unit_test(a_mix_lasts_a_while_unless_a_child_fails),
        cmocka_unit_test(a_corpus_of_long_genomes_does_not_move_the_mean),
        cmocka_unit_test(mutants_of_a_function_differ_from_it_and_are_mostly_valid),
        cmocka_unit_test(figures_round_without_misleading),
        cmocka_unit_test(a_terminal_is_redrawn_and_a_log_gets_plain_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
