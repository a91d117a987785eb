// Subject `llc`: a whole file of IR or MIR, run through llc with the machine verifier on. A case's
// body is a `struct pipeline`.
//
// It is what is left for a failure that no one pass shows, and for a target that is not linked in.
#include "oracles/llc/llc.h"
#include "fuzz/subjects/pipeline.h"
#include "fuzz/subjects/table.h"
#include "oracles/failure_log.h"

#include <string.h>

static bool open_llc(struct session *session, struct error *error) {
    const struct settings *settings = &session->settings;
    struct llc llc;
    if (!settings->llc && !settings->plugin)
        return true;
    if (!llc_open(&session->arena, settings->llc, settings->plugin, &llc, error))
        return false;
    session->reference = arena_printf(&session->arena, "LLVM %s", llc.version);
    return true;
}

static bool read_file(struct session *session, struct arena *arena, struct source source,
                      struct case_list *list, struct error *error) {
    if (!source_to_text(arena, &source, error))
        return false;
    struct pipeline *pipeline = pipeline_read(arena, source.chars, session->settings.target);
    if (pipeline->refused)
        return fail(error, "%s: its RUN line's passes, '%s', are not a plain list of names",
                    source.name, pipeline->refused);
    if (session->settings.plugin)
        LIST_PUSH(arena, &pipeline->flags,
                  arena_printf(arena, "-load=%s", session->settings.plugin));
    LIST_PUSH(
        arena, &list->cases,
        (struct test_case){"(all)", NULL, pipeline, arena_copy(arena, &source, sizeof source)});
    return true;
}

static void print_files(struct session *session, const struct test_case *cases, size_t count,
                        struct text *out) {
    (void)session;
    for (size_t i = 0; i < count; i++)
        text_puts(out, ((const struct pipeline *)cases[i].body)->lit_test);
}

static bool check_files(struct session *session, struct arena *arena, const struct test_case *cases,
                        size_t count, unsigned check_flags, struct outcome *outcomes,
                        struct error *error) {
    (void)check_flags;
    for (size_t i = 0; i < count; i++) {
        const struct pipeline *pipeline = cases[i].body;
        struct outcome *outcome = &outcomes[i];
        if (!pipeline_judge(arena, session->settings.llc, pipeline, outcome, error))
            return false;
        if (outcome->verdict == VERDICT_OK &&
            !strstr(pipeline->text, is_mir_text(pipeline->text) ? "name:" : "define"))
            *outcome = (struct outcome){VERDICT_INVALID_INPUT, .symptom = "it has no function"};
        if (outcome->verdict == VERDICT_INVALID_INPUT)
            outcome->detail = complaint_about_file(arena, cases[i].source->name, outcome->symptom);
        outcome->instructions = count_indented_lines(pipeline->text);
        outcome->not_executed = "only the verifier judges a whole pipeline";
    }
    return true;
}

static bool refuse_transform(struct session *session, struct arena *arena, struct test_case *cases,
                             size_t count, struct text *out, struct error *error) {
    (void)arena, (void)cases, (void)count, (void)out;
    return fail(error, "subject %s has no C pass", session->subject->name);
}

static const struct case_format llc_format = {
    .extension = ".ll",
    .open = open_llc,
    .read = read_file,
    .print = print_files,
    .check = check_files,
    .transform = refuse_transform,
};

const struct subject llc_subject = {
    .name = "llc",
    .summary = "a whole file, through llc's own pipeline",
    .format = &llc_format,
};
