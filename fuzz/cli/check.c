// mirfuzz check: a verdict for each case of each file.
#include "fuzz/cli/output.h"

#include <inttypes.h>
#include <string.h>

struct tally {
    uint64_t verdicts[VERDICT_COUNT], cases, executed, findings;
};

struct checker {
    const struct invocation *invocation;
    const struct subject *subject;
    const char *path;
    struct tally tally;
};

static void print_indented(const char *lines) {
    while (lines && *lines) {
        int length = (int)strcspn(lines, "\n");
        printf("    %.*s\n", length, lines);
        lines += length + (lines[length] == '\n');
    }
}

static void print_as_text(const char *path, const char *name, const struct outcome *outcome) {
    printf("%s: %s: %s", path, name, verdict_name(outcome->verdict));
    if (outcome->blame != BLAME_NONE)
        printf(", blame %s", blame_name(outcome->blame));
    if (outcome->defect)
        printf(" (known defect %s%s)", outcome->defect, outcome->excused ? ", harmless here" : "");
    else if (outcome->excused)
        printf(" (another release; not a finding)");
    if (outcome->not_executed)
        printf(" (not executed: %s)", outcome->not_executed);
    putchar('\n');
    print_indented(outcome->detail);
}

static void print_as_json(const char *path, const char *name, const struct outcome *outcome,
                          const char *signature) {
    print_json_line(json_pack(
        "{s:o, s:o, s:s, s:s, s:b, s:o, s:b, s:b, s:o, s:o}", "file", json_text(path), "function",
        json_text(name), "verdict", verdict_name(outcome->verdict), "blame",
        blame_name(outcome->blame), "executed", outcome->executed, "signature",
        json_text(signature), "changed", outcome->changed, "excused", outcome->excused,
        "not_executed", json_text(outcome->not_executed), "detail", json_text(outcome->detail)));
}

static void report_outcome(void *context, struct arena *scratch, const struct test_case *test_case,
                           const struct outcome *outcome) {
    struct checker *checker = context;
    if (checker->invocation->json)
        print_as_json(checker->path, test_case->name, outcome,
                      outcome_signature(scratch, checker->subject, outcome));
    else
        print_as_text(checker->path, test_case->name, outcome);
    if (outcome->verdict == VERDICT_INVALID_INPUT)
        complain("%s", describe_rejection(scratch, checker->path, test_case, outcome));
    checker->tally.cases++;
    checker->tally.verdicts[outcome->verdict]++;
    checker->tally.executed += outcome->executed;
    checker->tally.findings += outcome_is_finding(outcome);
}

static void print_tally(const struct tally *tally) {
    printf("%" PRIu64 " checked, %" PRIu64 " executed", tally->cases, tally->executed);
    const char *separator = ":";
    for (enum verdict verdict = VERDICT_COUNT; verdict-- > 0;)
        if (tally->verdicts[verdict]) {
            printf("%s %" PRIu64 " %s", separator, tally->verdicts[verdict], verdict_name(verdict));
            separator = ",";
        }
    putchar('\n');
}

enum exit_status command_check(const struct invocation *invocation) {
    struct error error;
    const struct subject *subject = subject_find(invocation->arguments.items[0], &error);
    struct session *session =
        subject ? session_open_for_files(subject, &invocation->settings, &error) : NULL;
    if (!session)
        return complain("%s", error.message);

    struct checker checker = {invocation, subject};
    struct arena arena = {0};
    enum exit_status status = EXIT_CLEAN;
    for (uint32_t i = 1; i < invocation->arguments.count; i++) {
        struct case_list list = {0};
        checker.path = invocation->arguments.items[i];
        if (!session_read_file(session, &arena, checker.path, &list, &error) ||
            !session_check_each(session, &list, CHECK_THOROUGH | CHECK_EXPLAIN, report_outcome,
                                &checker, &error))
            status = complain("%s", error.message);
        arena_reset(&arena);
    }
    arena_free(&arena);
    print_notice(session);
    session_close(session);

    const struct tally *tally = &checker.tally;
    if (tally->cases > 1 && !invocation->json)
        print_tally(tally);
    if (tally->findings)
        return EXIT_FINDINGS;
    return tally->verdicts[VERDICT_INVALID_INPUT] ? EXIT_UNUSABLE : status;
}
