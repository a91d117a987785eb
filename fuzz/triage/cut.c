#include "fuzz/triage/cut.h"

#include "core/support/strings.h"
#include "fuzz/subjects/run_line.h"
#include "oracles/failure_log.h"

#include <string.h>

struct place {
    const char *pass; // as -stop-before spells it
    unsigned instance;
};

struct places {
    LIST(struct place) all;
};

// Each dump of a machine function starts "# *** IR Dump Before Description (argument) ***:".
static const char *next_dump(struct arena *arena, const char **log) {
    const char *header = strstr(*log, "# *** IR Dump Before ");
    const char *end = header ? strstr(header, ") ***") : NULL;
    const char *start = end ? memrchr(header, '(', (size_t)(end - header)) : NULL;
    if (!start)
        return NULL;
    *log = end;
    return arena_strndup(arena, start + 1, (size_t)(end - start - 1));
}

// The passes that started since the last verification that succeeded.
static struct places find_unverified_passes(struct arena *arena, const char *log) {
    struct names counts = {0};
    struct places places = {0};
    bool verified = false;
    for (const char *pass; (pass = next_dump(arena, &log));) {
        if (verified)
            places.all.count = 0;
        verified = strcmp(pass, "machineverifier") == 0;
        uint32_t earlier = names_find(&counts, pass, strlen(pass));
        struct place place = {pass, earlier == NAME_ABSENT ? 0 : earlier + 1};
        names_set(&counts, arena, pass, strlen(pass), place.instance);
        if (!verified)
            LIST_PUSH(arena, &places.all, place);
    }
    return places;
}

static struct places find_suspects(struct arena *arena, const char *llc,
                                   const struct pipeline *pipeline, const char *function) {
    const char *const flags[] = {"-verify-machineinstrs",
                                 "-o=/dev/null",
                                 "-disable-symbolication",
                                 "-print-before-all",
                                 function ? arena_printf(arena, "-filter-print-funcs=%s", function)
                                          : NULL,
                                 NULL};
    struct process process = {0};
    struct error ignored;
    pipeline_run(arena, llc, pipeline, flags, &process, &ignored);
    struct places places = find_unverified_passes(arena, text_string(&process.errors));
    process_free(&process);
    return places;
}

// Empty if llc cannot stop there.
static const char *cut_before(struct arena *arena, const char *llc, const struct pipeline *pipeline,
                              struct place place) {
    struct pipeline stopped = {pipeline->target, .text = pipeline->text};
    LIST_EACH (flag, &pipeline->flags)
        if (!strstr(*flag, "-stop-") && !strstr(*flag, "-run-pass"))
            LIST_PUSH(arena, &stopped.flags, *flag);
    const char *const flags[] = {
        arena_printf(arena, "-stop-before=%s,%u", place.pass, place.instance), "-o=-", NULL};
    struct process process = {0};
    struct error ignored;
    struct text mir = {0};
    if (pipeline_run(arena, llc, &stopped, flags, &process, &ignored) && !process.status) {
        text_puts(&mir, "# RUN: llc");
        run_line_print_target(&mir, &pipeline->target);
        text_printf(&mir, " -run-pass=%s\n%s", place.pass, text_string(&process.output));
    }
    process_free(&process);
    return text_keep(arena, &mir);
}

// What two runs of one fault have in common. The pass is left out, because the verifier may name a
// group of passes, and so are frames, which a stale pointer varies.
static const char *gist_of(const struct outcome *outcome) {
    const char *message = strchrnul(outcome->symptom, ':');
    return starts_with(message, ": crash") ? "" : message;
}

// MIR does not hold all that a pass may rely on, such as the IR that a selector reads.
static bool fails_alike(struct arena *arena, const char *llc, const char *mir,
                        const struct outcome *failure) {
    struct outcome outcome;
    struct error ignored;
    return pipeline_judge(arena, llc, pipeline_read(arena, mir, (struct mir_target_spec){0}),
                          &outcome, &ignored) &&
           outcome.verdict == failure->verdict && strcmp(gist_of(&outcome), gist_of(failure)) == 0;
}

const char *cut_before_failure(struct arena *arena, const char *llc,
                               const struct pipeline *pipeline, const struct outcome *failure) {
    const char *function = failure->detail ? failure_log_function(arena, failure->detail) : NULL;
    struct places suspects = find_suspects(arena, llc, pipeline, function);
    while (suspects.all.count) {
        const char *mir = cut_before(arena, llc, pipeline, LIST_POP(&suspects.all));
        if (*mir && fails_alike(arena, llc, mir, failure))
            return mir;
        if (failure->verdict != VERDICT_INVALID_OUTPUT)
            break;
    }
    return NULL;
}
