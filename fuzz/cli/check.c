// mirfuzz check: a verdict for each case of each file.
#include "fuzz/cli/output.h"

#include <inttypes.h>
#include <string.h>

// Cases are judged this many at a time, so that memory does not grow with the file.
enum { CASES_AT_ONCE = 512 };

struct tally {
    uint64_t verdicts[VERDICT_COUNT], cases, executed, findings;
};

static void print_indented(FILE *stream, const char *lines) {
    while (lines && *lines) {
        int length = (int)strcspn(lines, "\n");
        fprintf(stream, "    %.*s\n", length, lines);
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
    print_indented(stdout, outcome->detail);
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

static void print_outcome(const struct invocation *invocation, const struct session *session,
                          struct arena *arena, const char *path, const char *name,
                          const struct outcome *outcome) {
    if (invocation->json)
        print_as_json(path, name, outcome, outcome_signature(arena, session->subject, outcome));
    else
        print_as_text(path, name, outcome);
    if (outcome->verdict == VERDICT_INVALID_INPUT) {
        const char *cause = outcome->detail ? outcome->detail : outcome->symptom;
        complain("%.*s", (int)strcspn(cause, "\n"), cause);
    }
}

static bool check_cases(const struct invocation *invocation, struct session *session,
                        const char *path, const struct test_case *cases, size_t count,
                        struct tally *tally, struct error *error) {
    struct arena arena = {0};
    bool ok = true;
    for (size_t first = 0; ok && first < count; first += CASES_AT_ONCE) {
        size_t size = count - first < CASES_AT_ONCE ? count - first : CASES_AT_ONCE;
        struct outcome *outcomes = ARENA_ARRAY(&arena, struct outcome, size);
        ok = session->subject->format->check(session, &arena, cases + first, size,
                                             CHECK_THOROUGH | CHECK_EXPLAIN, outcomes, error);
        for (size_t i = 0; ok && i < size; i++) {
            print_outcome(invocation, session, &arena, path, cases[first + i].name, &outcomes[i]);
            tally->cases++;
            tally->verdicts[outcomes[i].verdict]++;
            tally->executed += outcomes[i].executed;
            tally->findings += outcome_is_finding(&outcomes[i]);
        }
        arena_reset(&arena);
    }
    arena_free(&arena);
    return ok;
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

    struct tally tally = {0};
    struct arena arena = {0};
    enum exit_status status = EXIT_CLEAN;
    for (uint32_t i = 1; i < invocation->arguments.count; i++) {
        const char *path = invocation->arguments.items[i];
        struct case_list list = {0};
        if (!session_read_file(session, &arena, path, &list, &error) ||
            !check_cases(invocation, session, path, list.cases.items, list.cases.count, &tally,
                         &error))
            status = complain("%s", error.message);
        arena_reset(&arena);
    }
    arena_free(&arena);
    print_notice(session);
    session_close(session);

    if (tally.cases > 1 && !invocation->json)
        print_tally(&tally);
    if (tally.findings)
        return EXIT_FINDINGS;
    return tally.verdicts[VERDICT_INVALID_INPUT] ? EXIT_UNUSABLE : status;
}
