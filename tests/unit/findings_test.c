#include "fuzz/findings/baseline.h"
#include "fuzz/findings/signature.h"
#include "fuzz/support/escape.h"
#include "fuzz/support/scratch.h"
#include "tests/unit/harness.h"

#include <string.h>

struct fixture {
    struct arena arena;
    const char *folder;
    struct error error;
};

static int make_folder(void **state) {
    static struct fixture fixture;
    fixture = (struct fixture){0};
    fixture.folder = scratch_create(&fixture.arena, &fixture.error);
    *state = &fixture;
    return !fixture.folder;
}

static int remove_folder(void **state) {
    struct fixture *fixture = *state;
    scratch_remove(fixture->folder);
    arena_free(&fixture->arena);
    return 0;
}

static void write_entry(struct fixture *fixture, const char *json) {
    const char *path = arena_printf(&fixture->arena, "%s/entry", fixture->folder);
    assert_true(folder_create(path, &fixture->error));
    assert_true(scratch_write(arena_printf(&fixture->arena, "%s/finding.json", path), json,
                              &fixture->error));
}

static void saving_again_deletes_nothing(void **state) {
    struct fixture *fixture = *state;
    struct finding finding = {"id",
                              "a: b",
                              "wqm",
                              VERDICT_HANG,
                              BLAME_BOTH,
                              CERTAINTY_FLAKY,
                              .count = 7,
                              .has_seed = true,
                              .seed = UINT64_MAX,
                              .extension = ".dag",
                              .original = "large\n",
                              .reduced = "first\n",
                              .ir = "kept\n"};
    assert_true(finding_save(fixture->folder, &finding, &fixture->error));
    finding.reduced = "second\n";
    finding.ir = NULL;
    assert_true(finding_save(fixture->folder, &finding, &fixture->error));

    struct finding_list list = {0};
    assert_true(findings_load(&fixture->arena, fixture->folder, &list, &fixture->error));
    assert_int_equal(list.findings.count, 1);
    json_t *saved = finding_to_json(&finding), *loaded = finding_to_json(list.findings.items);
    assert_true(json_equal(saved, loaded));
    assert_true(list.findings.items->seed == UINT64_MAX);
    assert_string_equal(list.findings.items->original, "large\n");
    assert_string_equal(list.findings.items->reduced, "second\n");
    assert_string_equal(list.findings.items->ir, "kept\n");
    json_decref(saved);
    json_decref(loaded);
}

#define ENTRY(id, more)                                                            \
    "{\"id\": \"" id                                                               \
    "\", \"signature\": \"main\", \"subject\": \"s\", \"verdict\": \"crash\",\r\n" \
    "\"blame\": \"llvm\"" more "}"

static void an_entry_may_list_several_signatures(void **state) {
    struct fixture *fixture = *state;
    struct baseline baseline;
    write_entry(fixture, ENTRY("entry", ", \"signatures\": [\"s: crash: other\"]"));
    assert_true(baseline_load(&fixture->arena, fixture->folder, &baseline, &fixture->error));
    struct finding listed = {"own", "s: crash: other"}, longer = {"own", "s: crash: other still"};
    baseline_apply(&baseline, &listed);
    baseline_apply(&baseline, &longer);
    assert_true(listed.known);
    assert_string_equal(listed.id, "entry");
    assert_false(longer.known);
}

static void an_entry_matches_from_before_its_defect_had_a_name(void **state) {
    struct fixture *fixture = *state;
    struct baseline baseline;
    write_entry(fixture, ENTRY("entry", ""));
    assert_true(baseline_load(&fixture->arena, fixture->folder, &baseline, &fixture->error));
    assert_non_null(baseline_match(&baseline, &(struct finding){"entry", "an older shape"}));
    assert_non_null(baseline_match(&baseline, &(struct finding){"name", "name", .alias = "main"}));
    assert_null(baseline_match(&baseline, &(struct finding){"name", "name", .alias = "other"}));
}

static void a_bad_entry_is_refused(void **state) {
    static const char *const cases[][2] = {
        {ENTRY("entry", ", \"format\": 2"), "newer mirfuzz"},
        {ENTRY("../outside", ""), "may hold only"},
        {ENTRY("entry", ",,"), "finding.json:2:"},
        {"[]", "needs the strings"},
    };
    struct fixture *fixture = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_entry(fixture, cases[i][0]);
        assert_false(baseline_load(&fixture->arena, fixture->folder, &(struct baseline){0},
                                   &fixture->error));
        assert_non_null(strstr(fixture->error.message, cases[i][1]));
    }
}

static void an_id_is_a_safe_and_distinct_name(void **state) {
    struct arena *arena = &((struct fixture *)*state)->arena;
    assert_string_equal(finding_id(arena, "wqm-query-first"), "wqm-query-first");
    assert_memory_equal(finding_id(arena, "../Pass:x: $(y)"), "pass-x-y-", 9);
    assert_string_not_equal(finding_id(arena, "a: -b"), finding_id(arena, "a: +b"));
}

static void escaping_leaves_only_text(void **state) {
    static const char *const expected[] = {
        [ESCAPE_UTF8] = "<a>|\n\033\xc3\xa9\xef\xbf\xbd",
        [ESCAPE_TERMINAL] = "<a>| \xef\xbf\xbd\xc3\xa9\xef\xbf\xbd",
        [ESCAPE_XML] = "&#60;a&#62;|&#10;\xef\xbf\xbd\xc3\xa9\xef\xbf\xbd",
        [ESCAPE_MARKDOWN] = "&lt;a&gt;\\| \xef\xbf\xbd\xc3\xa9\xef\xbf\xbd",
    };
    struct arena *arena = &((struct fixture *)*state)->arena;
    struct text text = {0};
    for (size_t style = 0; style < COUNT_OF(expected); style++) {
        escape(&text, style, "<a>|\n\033\xc3\xa9\xe9");
        assert_string_equal(text_keep(arena, &text), expected[style]);
    }
    escape_shell_word(&text, "it's $(x)");
    assert_string_equal(text_keep(arena, &text), "'it'\\''s $(x)'");
    escape_code_block(&text, "", "````");
    assert_string_equal(text_keep(arena, &text), "`````\n````\n`````\n");
}

static void a_shape_says_what_the_pass_did(void **state) {
    static const char *const cases[][2] = {
        {"%8:intregs = A2_tfrsi 1\n %9:intregs = A2_neg %8\n A2_nop", "-A2_abs +A2_neg"},
        {"%8:intregs = A2_tfrsi 2\n %9:intregs = A2_abs %8\n A2_nop", "~A2_tfrsi"},
        {"%8:intregs = A2_tfrsi 1\n A2_nop\n %9:intregs = A2_abs %8", "a stored value"},
    };
    struct fixture *fixture = *state;
    struct arena *arena = &fixture->arena;
    struct mir_target *target = test_target("hexagon", NULL, NULL);
    struct outcome outcome = {VERDICT_MISCOMPILE, BLAME_LLVM, .symptom = "after b: a stored value"};
    outcome.expected = test_parse_body(
        arena, target, "bb.0:\n %0:intregs = A2_tfrsi 1\n %1:intregs = A2_abs %0\n A2_nop");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        outcome.actual =
            test_parse_body(arena, target, arena_printf(arena, "bb.0:\n %s", cases[i][0]));
        assert_string_equal(
            signature_of_reduced(arena, subject_find("pass:a,b", &fixture->error), &outcome),
            arena_printf(arena, "pass:a,b: miscompile: after b: %s", cases[i][1]));
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, make_folder, remove_folder)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(saving_again_deletes_nothing),
        TEST(an_entry_may_list_several_signatures),
        TEST(an_entry_matches_from_before_its_defect_had_a_name),
        TEST(a_bad_entry_is_refused),
        TEST(an_id_is_a_safe_and_distinct_name),
        TEST(escaping_leaves_only_text),
        TEST(a_shape_says_what_the_pass_did),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
