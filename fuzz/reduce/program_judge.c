// Judges candidates by running a program on each, several at a time.
#include "core/mir/print.h"
#include "fuzz/reduce/judges.h"
#include "fuzz/reduce/mir_edits.h"
#include "fuzz/support/scratch.h"

#include <poll.h>
#include <string.h>

struct program_judge {
    struct judge judge;
    struct test_program program;
    const struct reduction *reduction;
    const char *run_lines;
    // One of these two. The session also verifies candidates, which spares the program most that
    // are invalid, and keeps a lax test from accepting one.
    struct session *session;
    struct mir_target *bare_target;
    uint32_t invalid; // how many functions of the best draft it rejects
};

static void print_module(struct judge *judge, void *draft, struct text *out) {
    const struct mir_module *module = draft;
    text_puts(out, ((struct program_judge *)judge)->run_lines);
    mir_print_module(out, module->functions.items, module->functions.count);
}

static uint32_t count_invalid(const struct program_judge *judge, struct arena *arena,
                              const struct mir_module *module) {
    uint32_t count = module->functions.count, invalid = 0;
    struct test_case *cases = ARENA_ARRAY(arena, struct test_case, count);
    struct outcome *outcomes = ARENA_ARRAY(arena, struct outcome, count);
    for (uint32_t i = 0; i < count; i++) {
        struct mir_function *function = module->functions.items[i];
        cases[i] = (struct test_case){function->name, function->target, function};
    }
    if (!judge->session ||
        !judge->session->subject->format->check(judge->session, arena, cases, count, 0, outcomes,
                                                &(struct error){0}))
        return count;
    for (uint32_t i = 0; i < count; i++)
        invalid += outcomes[i].verdict == VERDICT_INVALID_INPUT;
    return invalid;
}

static struct process *start_test(const struct test_program *program, struct arena *arena,
                                  const char *text, uint32_t slot, struct error *error) {
    const char *path = arena_printf(arena, "%s/candidate-%u.mir", program->folder, slot);
    LIST(const char *) arguments = {0};
    for (const char *const *argument = program->arguments; *argument; argument++)
        LIST_PUSH(arena, &arguments, *argument);
    LIST_PUSH(arena, &arguments, path);
    LIST_PUSH(arena, &arguments, NULL);
    struct process *process = ARENA_NEW(arena, struct process);
    *process = (struct process){arguments.items, .apart = true};
    return scratch_write(path, text, error) && process_start(process, error) ? process : NULL;
}

bool await_while_watched(const struct reduction *reduction, struct process *process) {
    enum { POLL_MILLISECONDS = 100 };
    while (!process_has_ended(process))
        if (poll(&(struct pollfd){process->descriptor, POLLIN}, 1, POLL_MILLISECONDS) <= 0 &&
            !reduction->watch(reduction))
            return false;
    return true;
}

// Waits for a test if its answer is wanted, and ends it otherwise.
static bool finish_test(const struct program_judge *judge, struct process *process, bool wanted) {
    wanted = wanted && await_while_watched(judge->reduction, process);
    process_kill(process);
    process_wait(process);
    process_free(process);
    return wanted && process->status == 0;
}

static bool find_failure(struct judge *base, struct arena *arena,
                         const struct candidate *candidates, uint32_t count, uint32_t *found,
                         struct error *error) {
    struct program_judge *judge = (struct program_judge *)base;
    struct process **tests = ARENA_ARRAY(arena, struct process *, count);
    uint32_t *invalid = ARENA_ARRAY(arena, uint32_t, count);
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++) {
        invalid[i] = count_invalid(judge, arena, candidates[i].draft);
        if (invalid[i] <= judge->invalid)
            ok = tests[i] = start_test(&judge->program, arena, candidates[i].text.chars, i, error);
    }
    *found = count;
    for (uint32_t i = 0; i < count; i++)
        if (tests[i] && finish_test(judge, tests[i], ok && *found == count))
            *found = i;
    if (*found < count)
        judge->invalid = invalid[*found];
    return ok;
}

const char *copy_run_lines(struct arena *arena, const char *text) {
    struct text lines = {0};
    for (const char *end; (end = strchr(text, '\n')); text = end + 1)
        if ((*text == '#' || *text == ';') && memmem(text, (size_t)(end - text), "RUN:", 4))
            text_append(&lines, text, (size_t)(end + 1 - text));
    return text_keep(arena, &lines);
}

static bool read_with_tables(struct program_judge *judge, struct arena *arena, struct source source,
                             const struct settings *settings, struct mir_module *module) {
    struct error ignored;
    struct case_list list = {0};
    struct session *session = session_open_for_files(
        subject_find("none", &ignored), &(struct settings){settings->target}, &ignored);
    if (session && !session->subject->format->read(session, arena, source, &list, &ignored)) {
        session_close(session);
        return false;
    }
    judge->session = session;
    LIST_EACH (test_case, &list.cases)
        LIST_PUSH(arena, &module->functions, test_case->body);
    return session;
}

static bool read_module(struct program_judge *judge, struct arena *arena, struct source source,
                        const struct settings *settings, struct mir_module *module,
                        struct error *error) {
    if (read_with_tables(judge, arena, source, settings, module))
        return true;
    judge->bare_target = mir_target_new(settings->target, NULL);
    return mir_parse(arena, &source, &(struct mir_parse_options){judge->bare_target}, module,
                     error);
}

bool fail_at_start(struct error *error, const char *file) {
    return fail(error,
                "%s: does not fail, so there is nothing to reduce: the test must exit with 0 on it",
                file);
}

static bool confirm_start(struct program_judge *judge, struct arena *arena, struct source source,
                          struct mir_module *module, struct error *error) {
    struct text printed = {0};
    print_module(&judge->judge, module, &printed);
    struct process *test = start_test(&judge->program, arena, text_keep(arena, &printed), 0, error);
    if (!test || finish_test(judge, test, true))
        return test;
    test = start_test(&judge->program, arena, source.chars, 0, error);
    if (!test)
        return false;
    if (finish_test(judge, test, true))
        return fail(error,
                    "%s: the test accepts the file, but not with mirfuzz's spacing and "
                    "without its comments",
                    source.name);
    return fail_at_start(error, source.name);
}

bool reduce_mir_with_program(struct reduction *reduction, struct arena *arena, struct source source,
                             const struct settings *settings, const struct test_program *program,
                             struct error *error) {
    struct program_judge judge = {
        {reduction->jobs, print_module, find_failure}, *program, reduction};
    struct mir_module module = {0};
    bool ok = read_module(&judge, arena, source, settings, &module, error);
    if (ok) {
        judge.run_lines = copy_run_lines(arena, source.chars);
        judge.invalid = count_invalid(&judge, arena, &module);
        ok = confirm_start(&judge, arena, source, &module, error) &&
             search(reduction, &mir_reducer, &judge.judge, &module, error);
    }
    session_close(judge.session);
    if (judge.bare_target)
        mir_target_free(judge.bare_target);
    return ok;
}
