#include "fuzz/triage/examine.h"

#include "core/support/strings.h"
#include "fuzz/findings/errand.h"
#include "fuzz/findings/rerun.h"
#include "fuzz/subjects/mir_format.h"
#include "fuzz/subjects/run_line.h"
#include "fuzz/support/json_text.h"
#include "fuzz/triage/cut.h"
#include "fuzz/triage/log.h"
#include "oracles/failure_log.h"
#include "oracles/llvm/target.h"

#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

struct examination {
    struct arena *arena;
    struct settings settings;
    const char *ir;    // that the MIR under examination was cut from, or NULL
    uint32_t log_line; // of the report that led to the file under examination, or 0
    unsigned judged, failures;
    struct error trouble; // the first
};

static void note_trouble(struct examination *exam, const struct error *error) {
    if (!exam->trouble.message[0])
        exam->trouble = *error;
}

static void send_sighting(struct examination *exam, const struct finding *finding,
                          const char *function, uint32_t line) {
    json_t *reply = errand_pack(finding);
    json_set_text(reply, "function", function);
    json_object_set_new(reply, "line", json_integer(exam->log_line ? exam->log_line : line));
    errand_reply(reply);
    exam->failures++;
}

static void send_case(struct examination *exam, struct session *session,
                      const struct test_case *test_case, const struct outcome *outcome) {
    const struct case_format *format = session->subject->format;
    struct finding finding = finding_of_outcome(exam->arena, session, outcome);
    struct text text = {0};
    format->print(session, test_case, 1, &text);
    finding.original = finding.reduced = text_string(&text);
    finding.ir = exam->ir;
    if (session->subject == &llc_subject && is_mir_text(finding.original))
        finding.extension = mir_format.extension;
    bool has_line = format == &mir_format && !exam->ir;
    send_sighting(exam, &finding, test_case->name,
                  has_line ? ((const struct mir_function *)test_case->body)->line : 0);
    text_free(&text);
}

static struct outcome *judge_cases(struct examination *exam, struct session *session,
                                   const struct test_case *cases, uint32_t count) {
    struct outcome *outcomes = ARENA_ARRAY(exam->arena, struct outcome, count);
    struct error error;
    if (!session->subject->format->check(session, exam->arena, cases, count, CHECK_THOROUGH,
                                         outcomes, &error)) {
        note_trouble(exam, &error);
        return NULL;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (outcomes[i].verdict != VERDICT_INVALID_INPUT)
            exam->judged++;
        else if (!exam->trouble.message[0])
            fail(&exam->trouble, "%s: invalid input: %s", cases[i].name, outcomes[i].symptom);
    }
    return outcomes;
}

static void examine_cases(struct examination *exam, struct session *session,
                          const struct test_case *cases, uint32_t count) {
    const struct outcome *outcomes = judge_cases(exam, session, cases, count);
    for (uint32_t i = 0; outcomes && i < count; i++)
        if (outcome_is_finding(&outcomes[i]))
            send_case(exam, session, &cases[i], &outcomes[i]);
}

// Returns NULL unless the subject takes the source.
static struct session *open_source(struct examination *exam, const struct subject *subject,
                                   struct source source, struct case_list *list) {
    struct error error;
    struct session *session = session_open_for_files(subject, &exam->settings, &error);
    if (session && subject->format->read(session, exam->arena, source, list, &error))
        return session;
    note_trouble(exam, &error);
    session_close(session);
    return NULL;
}

static void examine_with(struct examination *exam, const struct subject *subject,
                         struct source source) {
    struct case_list list = {0};
    struct session *session = open_source(exam, subject, source, &list);
    if (session) {
        examine_cases(exam, session, list.cases.items, list.cases.count);
        session_close(session);
    }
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
        note_trouble(exam, &error);
}

// Says whether the failure shows with one pass alone.
static bool examine_cut(struct examination *exam, const struct pipeline *pipeline,
                        const struct outcome *outcome) {
    const char *mir = cut_before_failure(exam->arena, exam->settings.llc, pipeline, outcome);
    if (!mir)
        return false;
    struct source source = {"<cut from the pipeline>", mir, strlen(mir)};
    struct examination inner = {exam->arena, exam->settings, .log_line = exam->log_line};
    inner.ir = is_mir_text(pipeline->text) ? NULL : pipeline->text;
    examine_passes(&inner, source, run_line_read(exam->arena, &source).passes);
    if (!inner.judged)
        examine_with(&inner, &llc_subject, source);
    exam->failures += inner.failures;
    return inner.failures;
}

static void examine_pipeline(struct examination *exam, struct source source) {
    struct case_list list = {0};
    struct session *session = open_source(exam, &llc_subject, source, &list);
    if (!session)
        return;
    const struct test_case *whole = list.cases.items;
    const struct outcome *outcome = judge_cases(exam, session, whole, 1);
    if (outcome && outcome_is_finding(outcome) && !examine_cut(exam, whole->body, outcome))
        send_case(exam, session, whole, outcome);
    session_close(session);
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

static bool runs_llc(const struct run_line *line) {
    LIST_EACH (word, &line->words)
        if (strstr(*word, "llc"))
            return true;
    return false;
}

static void examine_mir(struct examination *exam, struct source source) {
    struct run_line line = run_line_read(exam->arena, &source);
    if (line.passes)
        examine_passes(exam, source, line.passes);
    if (exam->judged)
        return;
    if (line.passes || runs_llc(&line)) {
        examine_pipeline(exam, source);
    } else {
        examine_with_all(exam, source, mir_format.extension);
        fail(&exam->trouble, "no RUN line names its passes, and no subject takes it (%s)",
             exam->trouble.message);
    }
    forgive_refusals(exam);
}

static const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static const char *extension_of(const char *path) {
    const char *dot = strrchr(base_name(path), '.');
    return dot ? dot : "";
}

static bool is_case_extension(const char *extension) {
    for (const struct subject *const *subject = subjects; *subject; subject++)
        if (strcmp((*subject)->format->extension, extension) == 0)
            return true;
    return strcmp(extension, ".mir") == 0 || strcmp(extension, ".ll") == 0 ||
           strcmp(extension, ".bc") == 0;
}

// `command` stands in for the file's RUN line, unless it is NULL.
static void examine_case_file(struct examination *exam, struct source source, const char *command) {
    const char *extension = extension_of(source.name);
    bool is_ir = source_is_ir(&source) || same_text(extension, ".bc");
    bool is_mir = same_text(extension, mir_format.extension) || !is_case_extension(extension);
    struct error error;
    if (!source_to_text(exam->arena, &source, &error)) {
        note_trouble(exam, &error);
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

// The artifacts of libFuzzer and AFL++.

static bool is_artifact(const char *path) {
    return fnmatch("@(id[:_][0-9]*|*@(crash|timeout|oom|leak|slow-unit)-+([!.]))", base_name(path),
                   FNM_EXTMATCH) == 0;
}

static void examine_genome(struct examination *exam, const struct subject *subject,
                           struct source source) {
    struct error error;
    struct session *session = session_open(subject, &exam->settings, &error);
    if (!session) {
        note_trouble(exam, &error);
        return;
    }
    struct test_case test_case = session_generate(session, exam->arena, "artifact",
                                                  (const uint8_t *)source.chars, source.length);
    examine_cases(exam, session, &test_case, 1);
    session_close(session);
}

// A genome does not say whose it is, but a folder in its path may.
static void examine_artifact(struct examination *exam, struct source source) {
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

// Logs.

// Reads the input of a logged command, if a file of its name, or of the log's, is beside the log.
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
        if (*word != '-' && strcmp(line.words.items[i - 1], "-o") != 0 &&
            is_case_extension(extension_of(word)) && file_read(arena, path, source, &ignored))
            return true;
    }
    return false;
}

static void examine_report(struct examination *exam, const char *path,
                           const struct logged_failure *report) {
    struct outcome outcome = failure_log_outcome(exam->arena, report->text);
    if (outcome.verdict == VERDICT_INVALID_INPUT)
        outcome = (struct outcome){VERDICT_INVALID_OUTPUT, BLAME_LLVM, .symptom = outcome.symptom,
                                   .detail = outcome.detail};
    struct examination inner = {exam->arena, exam->settings, .log_line = report->line};
    struct source input;
    if (report->arguments && find_logged_input(exam->arena, path, report->arguments, &input))
        examine_case_file(&inner, input, report->arguments);
    exam->judged++;
    exam->failures += inner.failures;
    if (inner.failures || !outcome_is_finding(&outcome))
        return;
    struct finding finding =
        finding_of_outcome(exam->arena, &(struct session){&llc_subject}, &outcome);
    finding.extension = ".log";
    finding.original = report->text;
    finding.certainty = inner.judged ? CERTAINTY_UNREPRODUCED : CERTAINTY_UNCHECKED;
    send_sighting(exam, &finding, failure_log_function(exam->arena, report->text), report->line);
}

static bool examine_log(struct examination *exam, struct source source) {
    // A log may hold any bytes that a program printed.
    char *text = arena_alloc(exam->arena, source.length + 1), *end = text;
    for (size_t i = 0; i < source.length; i++)
        if (source.chars[i] && source.chars[i] != '\r')
            *end++ = source.chars[i];
    struct logged_failures failures = log_split(exam->arena, text);
    LIST_EACH (report, &failures.all)
        examine_report(exam, source.name, report);
    return failures.all.count;
}

static void examine_file(struct examination *exam, struct source source) {
    if (llvm_is_bitcode(&source) || is_case_extension(extension_of(source.name))) {
        examine_case_file(exam, source, NULL);
        return;
    }
    if (examine_log(exam, source))
        return;
    if (is_artifact(source.name))
        examine_artifact(exam, source);
    else if (!*extension_of(source.name) && (source_is_ir(&source) || is_mir_text(source.chars)))
        examine_case_file(exam, source, NULL);
    else
        fail(&exam->trouble,
             "not a case, a fuzzer's artifact, or a log that holds a failure of LLVM's");
}

// A path is any bytes, which JSON's strings are not.
static json_t *pack_path(const char *path) {
    json_t *bytes = json_array();
    for (; *path; path++)
        json_array_append_new(bytes, json_integer(*path));
    return bytes;
}

static const char *unpack_path(struct arena *arena, const json_t *bytes) {
    char *path = arena_alloc(arena, json_array_size(bytes) + 1);
    for (size_t i = 0; i < json_array_size(bytes); i++)
        path[i] = (char)json_integer_value(json_array_get(bytes, i));
    return path;
}

json_t *examine_request(const struct triage_options *options, const char *path) {
    const struct settings *settings = &options->settings;
    json_t *llcs = json_array();
    for (uint32_t i = 0; i < options->llc_count; i++)
        json_array_append_new(llcs, json_text(options->llcs[i]));
    json_t *request = json_pack("{so so sf}", "path", pack_path(path), "llcs", llcs, "seconds",
                                options->case_seconds);
    struct arena arena = {0};
    struct source piped;
    if (same_text(path, "-") && file_read(&arena, path, &piped, &(struct error){0}))
        json_set_text(request, "piped", piped.chars);
    arena_free(&arena);
    json_object_set_new(request, "reparse", json_boolean(settings->reparse));
    json_set_text(request, "triple", settings->target.triple);
    json_set_text(request, "cpu", settings->target.cpu);
    json_set_text(request, "features", settings->target.features);
    json_set_text(request, "plugin", settings->plugin);
    json_set_text(request, "scheduler", settings->scheduler);
    return request;
}

bool examine_serve(struct arena *arena, const json_t *request, struct error *error) {
    struct settings settings = {
        .target = {json_get_text(arena, request, "triple"), json_get_text(arena, request, "cpu"),
                   json_get_text(arena, request, "features")},
        .plugin = json_get_text(arena, request, "plugin"),
        .scheduler = json_get_text(arena, request, "scheduler"),
        .reparse = json_is_true(json_object_get(request, "reparse")),
    };
    const char *piped = json_get_text(arena, request, "piped");
    struct source source = {"<stdin>", piped, piped ? strlen(piped) : 0};
    if (!piped &&
        !file_read(arena, unpack_path(arena, json_object_get(request, "path")), &source, error))
        return false;
    // The first llc that fails is the reference.
    const json_t *llcs = json_object_get(request, "llcs");
    struct examination best = {0};
    for (size_t i = 0; !best.failures && (!i || i < json_array_size(llcs)); i++) {
        struct examination exam = {arena, settings};
        exam.settings.llc = json_string_value(json_array_get(llcs, i));
        examine_file(&exam, source);
        if (!best.judged || exam.failures)
            best = exam;
    }
    *error = best.trouble;
    return !best.trouble.message[0];
}
