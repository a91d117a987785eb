// Judges candidates with a subject's own oracles.
#include "fuzz/reduce/dag_reducer.h"
#include "fuzz/reduce/judges.h"
#include "fuzz/reduce/lines.h"
#include "fuzz/reduce/mir_edits.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// Candidates after the first that fails are wasted, so a whole fuzzing batch would be too many.
enum { WIDTH_LIMIT = 16 };
enum { SMALL_SIZE = 40 };
// A child's exit status for the first candidate, clear of those of fatal errors.
enum { FIRST_FOUND = 200 };

struct subject_judge {
    struct judge judge;
    struct session *session;
    struct test_case original;
    struct outcome cause;
    const struct reduction *reduction;
    bool fails_quickly;
};

static struct test_case case_of_module(const struct subject_judge *judge,
                                       const struct mir_module *module) {
    return (struct test_case){judge->original.name, judge->original.target,
                              module->functions.items[0]};
}

static void print_module(struct judge *base, void *draft, struct text *out) {
    const struct subject_judge *judge = (struct subject_judge *)base;
    struct test_case test_case = case_of_module(judge, draft);
    judge->session->subject->format->print(judge->session, &test_case, 1, out);
}

static void print_body(struct judge *base, void *draft, struct text *out) {
    const struct subject_judge *judge = (struct subject_judge *)base;
    struct test_case test_case = {judge->original.name, judge->original.target, draft};
    judge->session->subject->format->print(judge->session, &test_case, 1, out);
}

static void print_lines(struct judge *judge, void *draft, struct text *out) {
    (void)judge;
    lines_print(draft, out);
}

static bool find_here(const struct subject_judge *judge, struct arena *arena,
                      const struct test_case *cases, uint32_t count, unsigned effort,
                      uint32_t *found, struct error *error) {
    struct outcome *outcomes = ARENA_ARRAY(arena, struct outcome, count);
    if (!judge->session->subject->format->check(judge->session, arena, cases, count, effort,
                                                outcomes, error))
        return false;
    for (*found = 0; *found < count && !same_cause(&outcomes[*found], &judge->cause);)
        ++*found;
    return true;
}

// A child that dies has found nothing.
static bool find_with_effort(const struct subject_judge *judge, struct arena *arena,
                             const struct test_case *cases, uint32_t count, unsigned effort,
                             uint32_t *found, struct error *error) {
    pid_t child = judge->reduction->isolates ? fork() : -1;
    if (child < 0)
        return find_here(judge, arena, cases, count, effort, found, error);
    if (!child)
        _exit(find_here(judge, arena, cases, count, effort, found, error)
                  ? FIRST_FOUND + (int)*found
                  : 0);
    int status = 0;
    waitpid(child, &status, 0);
    *found = WIFEXITED(status) && WEXITSTATUS(status) >= FIRST_FOUND
                 ? WEXITSTATUS(status) - FIRST_FOUND
                 : count;
    return true;
}

// Execution on many inputs costs thirty times as much as on a few. It cannot change a verdict that
// comes before it, and a large case can do without once a few inputs are seen to be enough.
static bool find_cause(struct subject_judge *judge, struct arena *arena,
                       const struct test_case *cases, uint32_t count, uint32_t *found,
                       struct error *error) {
    bool is_large = judge->reduction->size > SMALL_SIZE;
    bool is_quick = judge->cause.verdict < VERDICT_MISCOMPILE || (is_large && judge->fails_quickly);
    if (!find_with_effort(judge, arena, cases, count, is_quick ? 0 : CHECK_THOROUGH, found, error))
        return false;
    if (is_quick || !is_large || *found == count)
        return true;
    uint32_t missed = 1;
    bool ok = find_with_effort(judge, arena, &cases[*found], 1, 0, &missed, error);
    judge->fails_quickly = !missed;
    return ok;
}

static bool find_in_modules(struct judge *base, struct arena *arena,
                            const struct candidate *candidates, uint32_t count, uint32_t *found,
                            struct error *error) {
    struct subject_judge *judge = (struct subject_judge *)base;
    struct test_case *cases = ARENA_ARRAY(arena, struct test_case, count);
    for (uint32_t i = 0; i < count; i++)
        cases[i] = case_of_module(judge, candidates[i].draft);
    return find_cause(judge, arena, cases, count, found, error);
}

// Takes one candidate, whose text the format's reader may refuse.
static bool find_in_text(struct judge *base, struct arena *arena, const struct candidate *candidate,
                         uint32_t count, uint32_t *found, struct error *error) {
    struct subject_judge *judge = (struct subject_judge *)base;
    struct source source = {"candidate", text_string(&candidate->text), candidate->text.length};
    struct case_list list = {0};
    struct error ill_formed;
    *found = count;
    return !judge->session->subject->format->read(judge->session, arena, source, &list,
                                                  &ill_formed) ||
           list.cases.count != 1 || find_cause(judge, arena, list.cases.items, 1, found, error);
}

bool reduce_with_oracles(struct reduction *reduction, struct arena *arena, struct session *session,
                         const struct test_case *test_case, const struct outcome *cause,
                         struct error *error) {
    const struct case_format *format = session->subject->format;
    struct subject_judge judge = {
        {1, print_body, find_in_text}, session, *test_case, *cause, reduction};
    if (strcmp(format->extension, ".dag") == 0)
        return search(reduction, &dag_reducer, &judge.judge, test_case->body, error);
    if (strcmp(format->extension, ".mir") == 0) {
        uint32_t width = session->batch_size < WIDTH_LIMIT ? session->batch_size : WIDTH_LIMIT;
        struct mir_module module = {0};
        LIST_PUSH(arena, &module.functions, test_case->body);
        judge.judge = (struct judge){width, print_module, find_in_modules};
        return search(reduction, &mir_reducer, &judge.judge, &module, error);
    }
    struct text text = {0};
    format->print(session, test_case, 1, &text);
    judge.judge.print = print_lines;
    return search(reduction, &line_reducer, &judge.judge,
                  lines_split(arena, text_keep(arena, &text)), error);
}
