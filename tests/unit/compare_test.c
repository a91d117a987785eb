#include "oracles/compare.h"
#include "oracles/diff.h"
#include "tests/unit/harness.h"

#include <string.h>

static const char original[] = "bb.0:\n"
                               "  successors: %bb.1, %bb.2\n"
                               "  liveins: $r0, $r1\n"
                               "  %0:intregs = COPY $r0\n"
                               "  %1:intregs = COPY $r1\n"
                               "  %2:predregs = C2_cmpgti %0, 5\n"
                               "  J2_jumpt %2, %bb.2, implicit-def $pc\n"
                               "bb.1:\n"
                               "  %3:intregs = A2_sub %0, %1\n"
                               "bb.2:\n"
                               "  PS_jmpret $r31, implicit-def $pc\n";

// The original with each `from` replaced by `to`.
static struct mir_function *parse_edited(struct arena *arena, const char *from, const char *to) {
    struct text body = {0};
    const char *rest = original;
    for (const char *found; (found = strstr(rest, from)); rest = found + strlen(from))
        text_printf(&body, "%.*s%s", (int)(found - rest), rest, to);
    assert_ptr_not_equal(rest, original);
    text_puts(&body, rest);
    return test_parse_body(arena, test_target("hexagon", "hexagonv66", NULL),
                           text_keep(arena, &body));
}

static bool edit_is_seen(const char *from, const char *to) {
    struct arena arena = {0};
    struct mir_function *plain = parse_edited(&arena, from, from);
    struct mir_function *edited = parse_edited(&arena, from, to);
    bool seen = mir_compare(&arena, plain, edited, 0).found;
    assert_int_equal(mir_compare(&arena, edited, plain, 0).found, seen);
    arena_free(&arena);
    return seen;
}

static void numbering_does_not_count(void **state) {
    (void)state;
    assert_false(edit_is_seen("%0", "%40"));
    assert_false(edit_is_seen("bb.1", "bb.7"));
    assert_false(edit_is_seen("$r0, $r1", "$r1, $r0"));
}

static void everything_else_counts(void **state) {
    (void)state;
    static const char *const edits[][2] = {
        {"A2_sub", "A2_add"},
        {"A2_sub %0, %1", "A2_sub %1, %0"},
        {"A2_sub %0, %1", "A2_sub %0, %0"},
        {"A2_sub %0", "A2_sub killed %0"},
        {"%0, 5", "%0, 6"},
        {"%3:intregs", "%3:generalsubregs"},
        {"COPY $r1", "COPY $r0"},
        {"%2, %bb.2", "%2, %bb.1"},
        {"%bb.1, %bb.2", "%bb.2, %bb.1"},
        {"$r0, $r1", "$r0, $r1, $r2"},
        {"= A2_sub", "= nsw A2_sub"},
        {"bb.1:\n", "bb.1:\n  A2_nop\n"},
        {"$r31, implicit-def $pc\n", "$r31, implicit-def $pc\nbb.3:\n"},
    };
    for (size_t i = 0; i < COUNT_OF(edits); i++)
        assert_true(edit_is_seen(edits[i][0], edits[i][1]));
}

static void a_diff_marks_only_what_differs(void **state) {
    (void)state;
    struct arena arena = {0};
    struct text diff = {0};
    mir_print_diff(&diff, &arena, parse_edited(&arena, "%2", "%20"), "ours",
                   parse_edited(&arena, "A2_sub %0, %1", "A2_sub %1, %0"), "theirs");
    assert_string_equal(text_keep(&arena, &diff), "--- ours\n"
                                                  "+++ theirs\n"
                                                  "    J2_jumpt %2, %bb.2, implicit-def $pc\n"
                                                  "  bb.1:\n"
                                                  "-   %3:intregs = A2_sub %0, %1\n"
                                                  "+   %3:intregs = A2_sub %1, %0\n"
                                                  "  bb.2:\n"
                                                  "    PS_jmpret $r31, implicit-def $pc\n");
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbering_does_not_count),
        cmocka_unit_test(everything_else_counts),
        cmocka_unit_test(a_diff_marks_only_what_differs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
