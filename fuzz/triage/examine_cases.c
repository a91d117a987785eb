// Finds the subjects that can judge a file of cases, and has them do so.
#include "core/support/strings.h"
#include "fuzz/findings/errand.h"
#include "fuzz/findings/rerun.h"
#include "fuzz/subjects/mir_format.h"
#include "fuzz/subjects/run_line.h"
#include "fuzz/subjects/table.h"
#include "fuzz/support/json_text.h"
#include "fuzz/triage/cut.h"
#include "fuzz/triage/examination.h"

void note_trouble(struct examination *exam, const char *message) {
    if (!exam->trouble.message[0])
        fail(&exam->trouble, "%s", message);
}

void send_sighting(struct examination *exam, const struct finding *finding, const char *function,
                   uint32_t line) {
    json_t *reply = errand_pack(finding);
    json_set_text(reply, "function", function);
    json_object_set_new(reply, "line", json_integer(exam->log_line ? exam->log_line : line));
    errand_reply(reply);
    exam->failures++;
}

static void send_notice(const char *notice) {
    errand_reply(json_pack("{so}", "notice", json_text(notice)));
}

// One subject's turn with one file.
struct hearing {
    struct examination *exam;
    struct session *session;
    const char *file;
};

static void send_case(const struct hearing *hearing, struct arena *scratch,
                      const struct test_case *test_case, const struct outcome *outcome) {
    const struct subject *subject = hearing->session->subject;
    struct finding finding = finding_of_outcome(scratch, hearing->session, outcome);
    struct text text = {0};
    subject->format->print(hearing->session, test_case, 1, &text);
    finding.original = finding.reduced = text_string(&text);
    finding.ir = hearing->exam->ir;
    if (subject == &llc_subject && is_mir_text(finding.original))
        finding.extension = mir_format.extension;
    bool has_line = subject->format == &mir_format && !finding.ir;
    send_sighting(hearing->exam, &finding, test_case->name,
                  has_line ? ((const struct mir_function *)test_case->body)->line : 0);
    text_free(&text);
}

static void take_outcome(void *context, struct arena *scratch, const struct test_case *test_case,
                         const struct outcome *outcome) {
    const struct hearing *hearing = context;
    bool is_invalid = outcome->verdict == VERDICT_INVALID_INPUT;
    hearing->exam->rejected += is_invalid;
    hearing->exam->judged += !is_invalid;
    if (is_invalid)
        note_trouble(hearing->exam, describe_rejection(scratch, hearing->file, test_case, outcome));
    bool needs_other_flags =
        hearing->exam->llc_passes && outcome->verdict < VERDICT_MISCOMPILE && !outcome->defect;
    if (outcome_is_finding(outcome) && !needs_other_flags)
        send_case(hearing, scratch, test_case, outcome);
}

static void judge_cases(struct hearing hearing, const struct case_list *list,
                        outcome_visitor *take) {
    struct error error;
    if (!session_check_each(hearing.session, list, CHECK_THOROUGH, take, &hearing, &error))
        note_trouble(hearing.exam, error.message);
    else if (hearing.session->notice)
        send_notice(hearing.session->notice);
}

static void judge_source(struct examination *exam, const struct subject *subject,
                         struct source source, outcome_visitor *take) {
    struct error error;
    struct case_list list = {0};
    struct session *session = session_open_for_files(subject, &exam->settings, &error);
    if (session && session_read(session, exam->arena, source, &list, &error))
        judge_cases((struct hearing){exam, session, source.name}, &list, take);
    else
        note_trouble(exam, error.message);
    session_close(session);
}

static void examine_with(struct examination *exam, const struct subject *subject,
                         struct source source) {
    judge_source(exam, subject, source, take_outcome);
}

// A subject with a C pass is the better judge, where there is one.
static const struct subject *subject_of_passes(struct arena *arena, const char *passes,
                                               struct error *error) {
    for (const struct subject *const *subject = subjects; *subject; subject++) {
        const struct mir_rules *rules =
            (*subject)->format == &mir_format ? (*subject)->rules : NULL;
        if (rules && strcmp(rules->llvm_passes, passes) == 0)
            return *subject;
    }
    return subject_find(
        strcmp(passes, "none") == 0 ? passes : arena_printf(arena, "pass:%s", passes), error);
}

static void examine_passes(struct examination *exam, struct source source, const char *passes) {
    struct error error;
    const struct subject *subject = subject_of_passes(exam->arena, passes, &error);
    if (subject)
        examine_with(exam, subject, source);
    else
        note_trouble(exam, error.message);
}

// Says whether the failure shows with one pass alone.
static bool examine_cut(struct examination *exam, const struct pipeline *pipeline,
                        const struct outcome *outcome) {
    const char *mir = cut_before_failure(exam->arena, exam->settings.llc, pipeline, outcome);
    if (!mir)
        return false;
    struct source source = {"<cut from the pipeline>", mir, strlen(mir)};
    struct examination inner = {exam->arena, exam->settings, .log_line = exam->log_line};
    inner.ir = is_mir_text(pipeline->text) ? NULL : pipeline->lit_test;
    examine_passes(&inner, source, run_line_read(exam->arena, &source).passes);
    if (!inner.judged)
        examine_with(&inner, &llc_subject, source);
    exam->failures += inner.failures;
    return inner.failures;
}

static void take_pipeline_outcome(void *context, struct arena *scratch,
                                  const struct test_case *whole, const struct outcome *outcome) {
    struct examination *exam = ((const struct hearing *)context)->exam;
    if (outcome_is_finding(outcome) && examine_cut(exam, whole->body, outcome))
        exam->judged++;
    else
        take_outcome(context, scratch, whole, outcome);
}

static void examine_pipeline(struct examination *exam, struct source source) {
    judge_source(exam, &llc_subject, source, take_pipeline_outcome);
}

// Most judges decline most inputs, which is no trouble once another has taken this one.
static void forgive_refusals(struct examination *exam) {
    if (exam->judged)
        exam->trouble = (struct error){""};
}

// Offers the source to each subject, or to those of one format.
static void examine_with_all(struct examination *exam, struct source source,
                             const char *extension) {
    for (const struct subject *const *subject = subjects; *subject; subject++)
        if (!extension || strcmp((*subject)->format->extension, extension) == 0)
            examine_with(exam, *subject, source);
}

static void examine_ir(struct examination *exam, struct source source) {
    examine_pipeline(exam, source);
    if (!exam->judged || exam->failures)
        return;
    exam->ir = source.chars;
    examine_with_all(exam, source, NULL);
    forgive_refusals(exam);
}

// A flag such as -global-isel-abort=0 may prevent a failure or cause one, and only llc takes it.
// With no such flag there is no verdict, which is `invalid-input`.
static enum verdict judge_if_tuned(struct examination *exam, struct source source) {
    const struct pipeline *pipeline =
        pipeline_read(exam->arena, source.chars, exam->settings.target);
    struct outcome outcome;
    struct error ignored;
    return pipeline->is_tuned &&
                   pipeline_judge(exam->arena, exam->settings.llc, pipeline, &outcome, &ignored)
               ? outcome.verdict
               : VERDICT_INVALID_INPUT;
}

static void examine_mir(struct examination *exam, struct source source) {
    struct run_line line = run_line_read(exam->arena, &source);
    enum verdict tuned = line.passes ? judge_if_tuned(exam, source) : VERDICT_INVALID_INPUT;
    exam->llc_passes = tuned == VERDICT_OK;
    if (line.passes)
        examine_passes(exam, source, line.passes);
    if (exam->judged && (exam->failures || !outcome_is_finding(&(struct outcome){tuned})))
        return;
    if (line.passes || run_line_runs_llc(&line)) {
        examine_pipeline(exam, source);
        if (exam->rejected && exam->judged && !exam->failures)
            send_notice(arena_printf(exam->arena, "%s; so only llc's verifier judged the file",
                                     exam->trouble.message));
    } else {
        examine_with_all(exam, source, mir_format.extension);
        fail(&exam->trouble, "no RUN line names its passes, and no subject takes it (%s)",
             exam->trouble.message);
    }
    forgive_refusals(exam);
}

bool is_case_name(const char *path) {
    const char *extension = extension_of(path);
    for (const struct subject *const *subject = subjects; *subject; subject++)
        if (strcmp((*subject)->format->extension, extension) == 0)
            return true;
    return same_text(extension, ".ll") || same_text(extension, ".bc");
}

void examine_case_file(struct examination *exam, struct source source, const char *command) {
    const char *extension = extension_of(source.name);
    bool is_ir = source_is_ir(&source);
    bool is_mir = same_text(extension, mir_format.extension) || !is_case_name(source.name);
    struct error error;
    if (!source_to_text(exam->arena, &source, &error)) {
        note_trouble(exam, error.message);
        return;
    }
    if (command) {
        source.chars =
            arena_printf(exam->arena, "%c RUN: %s%s", is_ir ? ';' : '#', command, source.chars);
        source.length = strlen(source.chars);
    }
    if (is_ir)
        examine_ir(exam, source);
    else if (is_mir)
        examine_mir(exam, source);
    else
        examine_with_all(exam, source, extension);
}

static void examine_genome(struct examination *exam, const struct subject *subject,
                           struct source source) {
    struct error error;
    struct session *session = session_open(subject, &exam->settings, &error);
    if (!session) {
        note_trouble(exam, error.message);
        return;
    }
    struct test_case test_case = session_generate(session, exam->arena, "artifact",
                                                  (const uint8_t *)source.chars, source.length);
    judge_cases((struct hearing){exam, session, source.name}, &(struct case_list){{&test_case, 1}},
                take_outcome);
    session_close(session);
}

// A genome does not say whose it is, but a folder in its path may.
void examine_artifact(struct examination *exam, struct source source) {
    const struct subject *named = NULL;
    char *path = arena_strdup(exam->arena, source.name);
    for (const char *folder; (folder = strsep(&path, "/")) && path;) {
        struct error ignored;
        const struct subject *subject = subject_find(folder, &ignored);
        named = subject && subject->generate ? subject : named;
    }
    if (named)
        examine_genome(exam, named, source);
    for (const struct subject *const *subject = subjects; *subject && !named; subject++)
        examine_genome(exam, *subject, source);
    forgive_refusals(exam);
}
