// mirfuzz investigate: the steps that investigations, reductions and triage give to child
// processes.
#include "fuzz/cli/invocation.h"
#include "fuzz/findings/confirm.h"
#include "fuzz/findings/errand.h"
#include "fuzz/subjects/pipeline.h"
#include "fuzz/support/json_text.h"
#include "fuzz/triage/examine.h"
#include "oracles/guard.h"

#include <stdlib.h>
#include <string.h>

static const struct step {
    const char *name;
    bool (*serve)(struct arena *arena, const json_t *request, struct error *error);
} steps[] = {
    {"case", investigation_serve},
    {"check", rerun_serve_check},
    {"reduce", rerun_serve_reduce},
    {"examine", examine_serve},
};

static enum exit_status serve(const struct step *step, struct arena *arena) {
    struct error error = {"the request is not JSON"};
    json_t *request = json_loadf(stdin, 0, NULL);
    double seconds = json_number_value(json_object_get(request, "seconds"));
    if (seconds > 0)
        guard_set_time_limit(seconds);
    bool ok = request && step->serve(arena, request, &error);
    if (!ok)
        errand_reply(json_pack("{so}", "error", json_text(error.message)));
    json_decref(request);
    return ok ? EXIT_CLEAN : EXIT_UNUSABLE;
}

// A test for llvm-reduce: llc SYMPTOM SECONDS LLC FLAG... FILE exits with 0 if FILE has the
// symptom.
static enum exit_status test_with_llc(struct arena *arena, int count, char **words) {
    struct pipeline pipeline = {0};
    struct source source;
    struct outcome outcome;
    struct error error;
    guard_set_time_limit(strtod(words[2], NULL));
    for (int i = 4; i < count - 1; i++)
        LIST_PUSH(arena, &pipeline.flags, words[i]);
    if (!file_read(arena, words[count - 1], &source, &error))
        return complain("%s", error.message);
    pipeline.text = source.chars;
    if (!pipeline_judge(arena, words[3], &pipeline, &outcome, &error))
        return complain("%s", error.message);
    return outcome_is_finding(&outcome) && strcmp(outcome.symptom, words[1]) == 0 ? EXIT_CLEAN
                                                                                  : EXIT_FINDINGS;
}

static enum exit_status dispatch(struct arena *arena, int count, char **words) {
    if (count >= 5 && strcmp(words[0], "llc") == 0)
        return test_with_llc(arena, count, words);
    for (size_t i = 0; count == 1 && i < COUNT_OF(steps); i++)
        if (strcmp(words[0], steps[i].name) == 0)
            return serve(&steps[i], arena);
    return complain("`investigate` is for mirfuzz's own use; see `mirfuzz triage --help`");
}

enum exit_status command_investigate(int count, char **arguments) {
    struct arena arena = {0};
    enum exit_status status = dispatch(&arena, count, arguments);
    arena_free(&arena);
    return status;
}
