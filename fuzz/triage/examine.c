#include "fuzz/triage/examine.h"

#include "core/support/strings.h"
#include "fuzz/support/json_text.h"
#include "fuzz/triage/examination.h"
#include "fuzz/triage/log.h"
#include "oracles/llvm/target.h"

#include <fnmatch.h>

static bool is_artifact(const char *path) {
    return fnmatch("@(id[:_][0-9]*|*@(crash|timeout|oom|leak|slow-unit)-+([!.]))", base_name(path),
                   FNM_EXTMATCH) == 0;
}

static void examine_file(struct examination *exam, struct source source) {
    if (llvm_is_bitcode(&source) || is_case_name(source.name)) {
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

// A child has no standard input to spare, and JSON carries only text.
static void attach_standard_input(json_t *request) {
    struct arena arena = {0};
    struct source piped;
    struct error ignored;
    if (file_read(&arena, "-", &piped, &ignored) &&
        (!llvm_is_bitcode(&piped) || source_to_text(&arena, &piped, &ignored)))
        json_set_text(request, "piped", log_as_text(&arena, &piped));
    arena_free(&arena);
}

json_t *examine_request(const struct triage_options *options, const char *path) {
    const struct settings *settings = &options->settings;
    json_t *llcs = json_array();
    for (uint32_t i = 0; i < options->llc_count; i++)
        json_array_append_new(llcs, json_text(options->llcs[i]));
    json_t *request = json_pack("{so so sf}", "path", pack_path(path), "llcs", llcs, "seconds",
                                options->case_seconds);
    if (same_text(path, "-"))
        attach_standard_input(request);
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
