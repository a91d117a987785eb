// Any bytes are a log. Each failure in it has a symptom of one line, whatever the line ends are,
// and its command gives llc no flag that a shell could misread or that loads code.
#include "fuzz/triage/log.h"
#include "fuzz/subjects/pipeline.h"
#include "oracles/failure_log.h"
#include "tests/fuzz/target.h"

static void check_command(struct arena *arena, const char *command) {
    const char *file = arena_printf(arena, "# RUN: %s---\n", command);
    const struct pipeline *pipeline = pipeline_read(arena, file, (struct mir_target_spec){0});
    LIST_EACH (flag, &pipeline->flags)
        assert(**flag == '-' && !strpbrk(*flag, " \t\n\"'`$;&|<>/\\") &&
               !starts_with(*flag + strspn(*flag, "-"), "load"));
}

static const char *describe_failures(struct arena *arena, const struct source *log) {
    struct logged_failures failures = log_split(arena, log);
    struct text all = {0};
    LIST_EACH (failure, &failures.all) {
        struct outcome outcome = failure_log_outcome(arena, failure->text);
        const char *function = failure_log_function(arena, failure->text);
        assert(outcome.verdict == VERDICT_OK || !strchr(outcome.symptom, '\n'));
        assert(!strchr(failure_log_complaint(arena, failure->text), '\n'));
        text_printf(&all, "%u %s %s\n", failure->line, outcome.symptom ? outcome.symptom : "",
                    function ? function : "");
        if (failure->arguments)
            check_command(arena, failure->arguments);
    }
    return text_keep(arena, &all);
}

static struct source with_crlf(struct arena *arena, const struct source *log) {
    struct text text = {0};
    for (const char *c = log_as_text(arena, log); *c; c++)
        text_append(&text, *c == '\n' ? "\r\n" : c, *c == '\n' ? 2 : 1);
    size_t length = text.length;
    return (struct source){log->name, text_keep(arena, &text), length};
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    struct arena arena = {0};
    struct source log = source_of(&arena, "input.log", bytes, size);
    struct source windows = with_crlf(&arena, &log);
    assert(same_text(describe_failures(&arena, &log), describe_failures(&arena, &windows)));
    arena_free(&arena);
    return 0;
}
