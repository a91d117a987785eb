// Examines each failure in a log: through its input if that is at hand, and otherwise by its text.
#include "fuzz/findings/rerun.h"
#include "fuzz/subjects/run_line.h"
#include "fuzz/subjects/table.h"
#include "fuzz/triage/examination.h"
#include "fuzz/triage/log.h"
#include "oracles/failure_log.h"

#include <string.h>

// Reads the input of a logged command, if a file of its name is beside the log.
static bool find_logged_input(struct arena *arena, const char *log_path, const char *command,
                              struct source *source) {
    const char *text = arena_printf(arena, "RUN: %s", command);
    struct run_line line = run_line_read(arena, &(struct source){log_path, text, strlen(text)});
    int folder_length = (int)(base_name(log_path) - log_path);
    struct error ignored;
    if (!line.words.count || !strstr(base_name(line.words.items[0]), "llc"))
        return false;
    for (uint32_t i = 1; i < line.words.count; i++) {
        const char *word = line.words.items[i];
        const char *path = arena_printf(arena, "%.*s%s", folder_length, log_path, base_name(word));
        if (*word != '-' && strcmp(line.words.items[i - 1], "-o") != 0 && is_case_name(word) &&
            file_read(arena, path, source, &ignored))
            return true;
    }
    return false;
}

static void send_report(struct examination *exam, const struct logged_failure *report,
                        const struct outcome *outcome, enum certainty certainty) {
    struct finding finding =
        finding_of_outcome(exam->arena, &(struct session){&llc_subject}, outcome);
    finding.extension = ".log";
    finding.original = report->text;
    finding.certainty = certainty;
    send_sighting(exam, &finding, failure_log_function(exam->arena, report->text), report->line);
}

static void examine_report(struct examination *exam, const char *path,
                           const struct logged_failure *report) {
    struct outcome outcome = failure_log_outcome(exam->arena, report->text);
    if (outcome.verdict == VERDICT_INVALID_INPUT && strstr(report->text, "Stack dump")) {
        note_trouble(exam, arena_printf(exam->arena, "%s:%u:1: LLVM rejected its input here: %s",
                                        path, report->line, outcome.symptom));
        return;
    }
    // With no stack dump, the line that names the pass may only have been cut off.
    if (outcome.verdict == VERDICT_INVALID_INPUT) {
        outcome.verdict = VERDICT_INVALID_OUTPUT;
        outcome.blame = BLAME_LLVM;
    }
    struct examination inner = {exam->arena, exam->settings, .log_line = report->line};
    struct source input;
    if (report->arguments && find_logged_input(exam->arena, path, report->arguments, &input))
        examine_case_file(&inner, input, report->arguments);
    exam->judged++;
    exam->failures += inner.failures;
    if (!inner.failures && outcome_is_finding(&outcome))
        send_report(exam, report, &outcome,
                    inner.judged ? CERTAINTY_UNREPRODUCED : CERTAINTY_UNCHECKED);
}

bool examine_log(struct examination *exam, struct source source) {
    struct logged_failures failures = log_split(exam->arena, &source);
    LIST_EACH (report, &failures.all)
        examine_report(exam, source.name, report);
    return failures.all.count;
}
