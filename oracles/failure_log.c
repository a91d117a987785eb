#include "oracles/failure_log.h"

#include "core/support/strings.h"
#include "oracles/symptom.h"

#include <string.h>

enum { DETAIL_LINES = 40 };

static const char standard_input[] = "<stdin>";

// What follows the last marker before `end`, or NULL.
static const char *after_last(const char *log, const char *end, const char *marker) {
    const char *last = NULL;
    while ((log = memmem(log, (size_t)(end - log), marker, strlen(marker))))
        last = log += strlen(marker);
    return last;
}

static const char *copy_line(struct arena *arena, const char *line) {
    return line ? arena_strndup(arena, line, log_line_length(line)) : NULL;
}

// The innermost entry of the stack dump, such as "'Name' on function '@f'", or NULL.
static const char *find_running_pass(struct arena *arena, const char *log) {
    return copy_line(arena, after_last(log, log + strlen(log), "Running pass "));
}

static const char *describe_pass(struct arena *arena, const char *log) {
    const char *report = strstr(log, "*** Bad machine code");
    const char *banner = report ? after_last(log, report, "# After ") : NULL;
    if (banner)
        return copy_line(arena, banner);
    const char *running = find_running_pass(arena, log);
    const char *end = running ? strstr(running, " on ") : NULL;
    return end && end > running + 1 ? arena_strndup(arena, running + 1, (size_t)(end - running - 2))
                                    : NULL;
}

const char *failure_log_function(struct arena *arena, const char *log) {
    const char *field = strstr(log, "- function: ");
    if (field) {
        field += strlen("- function: ");
        return copy_line(arena, field + strspn(field, " "));
    }
    const char *running = find_running_pass(arena, log);
    const char *name = running ? strstr(running, " on function '@") : NULL;
    if (!name)
        return NULL;
    name += strlen(" on function '@");
    bool quoted = *name == '"';
    return arena_strndup(arena, name + quoted, strcspn(name + quoted, quoted ? "\"" : "'"));
}

static const char *excerpt(struct arena *arena, const char *log) {
    const char *report = strstr(log, "*** Bad machine code");
    const char *start = report ? report : log, *end = start;
    for (int line = 0; *end && line < DETAIL_LINES; line++)
        end += strcspn(end, "\n") + (end[strcspn(end, "\n")] != '\0');
    return arena_strndup(arena, start, (size_t)(end - start));
}

struct outcome failure_log_outcome(struct arena *arena, const char *log) {
    const char *pass = describe_pass(arena, log);
    const char *message = symptom_of_verifier_log(arena, log);
    enum verdict verdict = !message ? VERDICT_CRASH
                           : pass   ? VERDICT_INVALID_OUTPUT
                                    : VERDICT_INVALID_INPUT;
    message = message ? message : symptom_of_crash_log(arena, log, 0);
    if (!message)
        return (struct outcome){VERDICT_OK};
    if (!pass && verdict == VERDICT_CRASH && strstr(log, "LLParser::"))
        return (struct outcome){VERDICT_INVALID_INPUT, .symptom = "LLVM's IR parser crashed on it"};
    return (struct outcome){verdict, verdict == VERDICT_INVALID_INPUT ? BLAME_NONE : BLAME_LLVM,
                            .symptom =
                                pass ? arena_printf(arena, "%s: %s", pass, message) : message,
                            .detail = excerpt(arena, log)};
}

const char *failure_log_complaint(struct arena *arena, const char *log) {
    const char *marker = strstr(log, "error: "), *line = marker ? marker : log;
    while (line > log && line[-1] != '\n')
        line--;
    const char *place = memmem(line, strcspn(line, "\n"), standard_input, strlen(standard_input));
    return copy_line(arena, place ? place : marker ? marker + strlen("error: ") : log);
}

const char *complaint_about_file(struct arena *arena, const char *name, const char *complaint) {
    return starts_with(complaint, standard_input)
               ? arena_printf(arena, "%s%s", name, complaint + strlen(standard_input))
               : arena_printf(arena, "%s: %s", name, complaint);
}
