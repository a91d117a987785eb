#include "fuzz/reduce/reduce.h"

#include "core/support/strings.h"
#include "fuzz/reduce/judges.h"
#include "fuzz/subjects/pipeline.h"
#include "fuzz/subjects/table.h"
#include "fuzz/support/scratch.h"
#include "oracles/guard.h"

#include <string.h>

bool same_cause(const struct outcome *a, const struct outcome *b) {
    if (a->verdict != b->verdict || a->blame != b->blame || a->excused != b->excused ||
        !same_text(a->defect, b->defect))
        return false;
    return a->defect || same_text(a->symptom, b->symptom);
}

// A pass takes microseconds an instruction.
double hang_seconds(uint32_t instructions) {
    return 0.05 + instructions * 2e-4;
}

static bool reduce_with_program(struct reduction *reduction, struct arena *arena,
                                struct source source, const struct settings *settings,
                                const struct test_program *program, struct error *error) {
    return is_mir_text(source.chars)
               ? reduce_mir_with_program(reduction, arena, source, settings, program, error)
               : reduce_ir_with_program(reduction, arena, source, program, error);
}

// The test is mirfuzz itself, which runs llc as the first file says, and compares the symptom.
static bool reduce_with_llc(struct reduction *reduction, struct arena *arena,
                            struct session *session, const struct pipeline *pipeline,
                            const struct outcome *cause, struct error *error) {
    const char *folder = scratch_create(arena, error);
    if (!folder)
        return false;
    LIST(const char *) arguments = {0};
    const char *const start[] = {process_self(),
                                 "investigate",
                                 "llc",
                                 cause->symptom,
                                 arena_printf(arena, "%f", guard_time_limit()),
                                 choose_llc(session->settings.llc)};
    for (size_t i = 0; i < COUNT_OF(start); i++)
        LIST_PUSH(arena, &arguments, start[i]);
    LIST_EACH (flag, &pipeline->flags)
        LIST_PUSH(arena, &arguments, *flag);
    LIST_PUSH(arena, &arguments, NULL);
    struct test_program program = {arguments.items, .folder = folder};
    struct source source = {"case", pipeline->lit_test, strlen(pipeline->lit_test)};
    struct settings settings = {pipeline->target};
    bool ok = reduce_with_program(reduction, arena, source, &settings, &program, error);
    scratch_remove(folder);
    return ok;
}

bool reduce_case(struct reduction *reduction, struct session *session,
                 const struct test_case *test_case, const struct outcome *cause,
                 struct error *error) {
    struct arena arena = {0};
    double limit = guard_time_limit();
    // Each abandoned hang leaks whatever it had allocated.
    reduction->isolates |= cause->verdict == VERDICT_HANG;
    if (cause->verdict == VERDICT_HANG && hang_seconds(cause->instructions) < limit)
        guard_set_time_limit(hang_seconds(cause->instructions));
    bool ok = session->subject == &llc_subject
                  ? reduce_with_llc(reduction, &arena, session, test_case->body, cause, error)
                  : reduce_with_oracles(reduction, &arena, session, test_case, cause, error);
    guard_set_time_limit(limit);
    arena_free(&arena);
    return ok;
}

bool reduce_with_script(struct reduction *reduction, const char *script, struct source source,
                        const struct settings *settings, struct error *error) {
    if (ends_with(source.name, ".dag") || ends_with(source.name, ".ops"))
        return fail(error, "%s: --test takes MIR or IR; name the subject in its place",
                    source.name);
    struct arena arena = {0};
    // As for llvm-reduce, a bare name is a file here, and is not looked up on PATH.
    const char *arguments[] = {strchr(script, '/') ? script : arena_printf(&arena, "./%s", script),
                               NULL};
    struct test_program program = {arguments, .folder = scratch_create(&arena, error)};
    bool ok =
        program.folder && reduce_with_program(reduction, &arena, source, settings, &program, error);
    if (program.folder)
        scratch_remove(program.folder);
    arena_free(&arena);
    return ok;
}
