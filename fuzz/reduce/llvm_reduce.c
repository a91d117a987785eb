// IR is llvm-reduce's business.
#include "core/support/strings.h"
#include "fuzz/reduce/judges.h"
#include "fuzz/subjects/source.h"
#include "fuzz/support/scratch.h"
#include "oracles/failure_log.h"

#include <string.h>

static const char *const *build_arguments(struct arena *arena, const struct test_program *program,
                                          uint32_t jobs, const char *input, const char *output) {
    LIST(const char *) arguments = {0};
    LIST_PUSH(arena, &arguments, MIRFUZZ_LLVM_TOOLS "/llvm-reduce");
    for (const char *const *word = program->arguments; *word; word++)
        LIST_PUSH(
            arena, &arguments,
            arena_printf(arena, "--test%s=%s", word == program->arguments ? "" : "-arg", *word));
    LIST_PUSH(arena, &arguments, arena_printf(arena, "-j=%u", jobs));
    LIST_PUSH(arena, &arguments, arena_printf(arena, "-o=%s", output));
    LIST_PUSH(arena, &arguments, input);
    LIST_PUSH(arena, &arguments, NULL);
    return arguments.items;
}

// llvm-reduce rewrites its output after each gain, so stopping it keeps what it has reached.
static bool take_output(struct reduction *reduction, struct arena *arena, const char *path) {
    struct source result;
    struct error ignored;
    if (!file_read(arena, path, &result, &ignored) || !result.length)
        return false;
    const char *ir = result.chars;
    if (starts_with(ir, "; ModuleID"))
        ir = strchrnul(ir, '\n');
    const char *run_lines = copy_run_lines(arena, text_string(&reduction->best));
    text_truncate(&reduction->best, 0);
    text_puts(&reduction->best, run_lines);
    text_puts(&reduction->best, ir + strspn(ir, "\n"));
    reduction->size = count_indented_lines(ir);
    reduction->gains++;
    return true;
}

bool reduce_ir_with_program(struct reduction *reduction, struct arena *arena, struct source source,
                            const struct test_program *program, struct error *error) {
    const char *input = arena_printf(arena, "%s/input.ll", program->folder);
    const char *output = arena_printf(arena, "%s/reduced.ll", program->folder);
    struct process process = {build_arguments(arena, program, reduction->jobs, input, output),
                              .apart = true};
    text_puts(&reduction->best, source.chars);
    reduction->original_size = reduction->size = count_indented_lines(source.chars);
    reduction->edit = "IR, with llvm-reduce";
    if (!scratch_write(input, source.chars, error) || !process_start(&process, error))
        return false;
    bool ended = await_while_watched(reduction, &process);
    process_kill(&process);
    process_wait(&process);

    const char *errors = text_string(&process.errors);
    bool ok = take_output(reduction, arena, output) || !ended || !process.status;
    if (!ok && strstr(errors, "isn't interesting"))
        fail_at_start(error, source.name);
    else if (!ok)
        fail(error, "%s: llvm-reduce failed: %s", source.name,
             failure_log_complaint(arena, errors));
    process_free(&process);
    return ok;
}
