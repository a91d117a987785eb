#include "fuzz/engines/c_programs.h"

#include "fuzz/paths.h"
#include "oracles/process.h"

#include <string.h>

enum { TOOL_CPU_SECONDS = 20 };

static bool run_tool(struct arena *arena, struct process process, const char *name,
                     struct source *output, struct error *error) {
    process.cpu_seconds = TOOL_CPU_SECONDS;
    bool ok = process_run(&process, error);
    if (ok && process.status != 0) {
        const char *said = process.timed_out ? "it took too long" : text_string(&process.errors);
        ok = fail(error, "cannot make %s: %.*s", name, (int)strcspn(said, "\n"), said);
    }
    if (ok)
        *output = (struct source){
            name, arena_copy(arena, text_string(&process.output), process.output.length + 1),
            process.output.length};
    process_free(&process);
    return ok;
}

// `program` gives the text if `path` is "-". Without inlining, there are many functions to check.
static bool compile(struct arena *arena, const char *path, struct source program,
                    const char *triple, struct source *ir, struct error *error) {
    const char *clang = MIRFUZZ_LLVM_TOOLS "/clang";
    const char *arguments[] = {clang,
                               "-target",
                               triple,
                               "-O2",
                               "-fno-inline",
                               "-w",
                               "-S",
                               "-emit-llvm",
                               "-ffreestanding",
                               "-nostdlibinc",
                               "-nogpulib",
                               "-isystem",
                               data_path(arena, "corpus/include"),
                               "-isystem",
                               "/usr/include/csmith",
                               "-o",
                               "-",
                               "-x",
                               "c",
                               "--",
                               path,
                               NULL};
    struct process process = {arguments, program.chars, program.length};
    return run_tool(arena, process, arena_printf(arena, "%s.ll", program.name), ir, error);
}

bool compile_c_file(struct arena *arena, const char *path, const char *triple, struct source *ir,
                    struct error *error) {
    return compile(arena, path, (struct source){.name = path}, triple, ir, error);
}

bool compile_csmith_program(struct arena *arena, const char *scratch, uint32_t seed,
                            const char *triple, struct source *ir, struct error *error) {
    const char *number = arena_printf(arena, "%u", seed);
    const char *arguments[] = {"env",  "-C",        scratch,       "csmith", "--seed",
                               number, "--no-argc", "--max-funcs", "4",      NULL};
    struct source program;
    return folder_create(scratch, error) &&
           run_tool(arena, (struct process){arguments}, arena_printf(arena, "csmith-%u.c", seed),
                    &program, error) &&
           compile(arena, "-", program, triple, ir, error);
}
