// mirfuzz opt and mirfuzz exec, which each turn one file's cases into text.
#include "fuzz/cli/output.h"
#include "fuzz/subjects/machines.h"
#include "fuzz/subjects/mir_format.h"

typedef bool render_cases(const struct invocation *invocation, struct session *session,
                          struct arena *arena, struct case_list *list, struct text *out,
                          struct error *error);

static enum exit_status render_file(const struct invocation *invocation, const char *subject_name,
                                    const char *path, render_cases *render) {
    struct error error;
    const struct subject *subject = subject_find(subject_name, &error);
    struct session *session =
        subject ? session_open_for_files(subject, &invocation->settings, &error) : NULL;
    struct arena arena = {0};
    struct case_list list = {0};
    struct text out = {0};
    bool ok = session && session_read_file(session, &arena, path, &list, &error) &&
              render(invocation, session, &arena, &list, &out, &error);
    arena_free(&arena);
    if (session)
        print_notice(session);
    session_close(session);
    if (ok)
        return deliver(invocation, &out);
    text_free(&out);
    return complain("%s", error.message);
}

static bool transform(const struct invocation *invocation, struct session *session,
                      struct arena *arena, struct case_list *list, struct text *out,
                      struct error *error) {
    (void)invocation;
    return session->subject->format->transform(session, arena, list->cases.items, list->cases.count,
                                               out, error);
}

static bool execute(const struct invocation *invocation, struct session *session,
                    struct arena *arena, struct case_list *list, struct text *out,
                    struct error *error) {
    (void)session;
    struct exec_options options = {invocation->seed, invocation->trace};
    LIST_EACH (test_case, &list->cases) {
        if (list->cases.count > 1)
            text_printf(out, "%s%s:\n", out->length ? "\n" : "", test_case->name);
        if (!any_interpreter.show(arena, test_case->body, &options, out, error))
            return fail(error, "%s: %s: %s", invocation->arguments.items[0], test_case->name,
                        error->message);
    }
    return true;
}

enum exit_status command_opt(const struct invocation *invocation) {
    return render_file(invocation, invocation->arguments.items[0], invocation->arguments.items[1],
                       transform);
}

enum exit_status command_exec(const struct invocation *invocation) {
    return render_file(invocation, "none", invocation->arguments.items[0], execute);
}
