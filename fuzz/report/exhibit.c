#include "fuzz/report/exhibit.h"

#include "core/mir/print.h"
#include "fuzz/findings/escape.h"
#include "fuzz/subjects/mir_format.h"

#include <string.h>

struct pane {
    const char *title;
    LIST(const char *) lines;
    struct names has;
};

static void fill_pane(struct pane *pane, struct session *session, struct arena *arena,
                      struct test_case shown, const void *body) {
    struct text text = {0};
    shown.body = (void *)body;
    if (session->subject->format == &mir_format)
        mir_print_body(&text, body);
    else
        session->subject->format->print(session, &shown, 1, &text);
    char *rest = (char *)text_keep(arena, &text);
    for (const char *line; (line = strsep(&rest, "\n"));)
        if (line[strspn(line, " ")]) {
            LIST_PUSH(arena, &pane->lines, line);
            names_set(&pane->has, arena, line, strlen(line), 0);
        }
}

static void print_pane(struct text *out, const struct pane *pane, const struct pane *other,
                       const char *mark) {
    text_printf(out, "<figure><figcaption>%s</figcaption><pre>", pane->title);
    LIST_EACH (line, &pane->lines) {
        bool shared = names_find(&other->has, *line, strlen(*line)) != NAME_ABSENT;
        text_printf(out, "<%s>", shared ? "span" : mark);
        escape(out, ESCAPE_XML, *line);
        text_printf(out, "</%s>", shared ? "span" : mark);
    }
    text_puts(out, "</pre></figure>\n");
}

static void print_results(struct text *out, struct session *session, struct arena *arena,
                          struct test_case shown, const struct outcome *outcome) {
    bool diverges = outcome->verdict == VERDICT_DIVERGE;
    struct pane left = {diverges ? "After the C pass" : "Before the pass"};
    struct pane right = {outcome->blame == BLAME_CORE && !diverges ? "After the C pass"
                                                                   : "After LLVM's pass"};
    fill_pane(&left, session, arena, shown, outcome->expected);
    fill_pane(&right, session, arena, shown, outcome->actual);
    text_puts(out, "<div class='pair results'>\n");
    print_pane(out, &left, &right, "del");
    print_pane(out, &right, &left, "ins");
    text_puts(out, "</div>\n");
}

void exhibit_finding(struct text *out, const struct finding *finding) {
    bool has_two = finding->verdict == VERDICT_MISCOMPILE || finding->verdict == VERDICT_DIVERGE;
    if (!has_two || !finding->reduced || finding->llc || finding->plugin)
        return;
    struct error ignored; // the finding's own detail is shown in any case
    const struct subject *subject = subject_find(finding->subject, &ignored);
    struct session *session =
        subject ? session_open_for_files(subject, &(struct settings){0}, &ignored) : NULL;
    struct source source = {finding->id, finding->reduced, strlen(finding->reduced)};
    struct arena arena = {0};
    struct case_list list = {0};
    struct outcome outcome = {0};
    if (session && subject->format->read(session, &arena, source, &list, &ignored) &&
        list.cases.count &&
        subject->format->check(session, &arena, list.cases.items, 1, CHECK_THOROUGH | CHECK_EXPLAIN,
                               &outcome, &ignored) &&
        outcome.expected && outcome.actual)
        print_results(out, session, &arena, list.cases.items[0], &outcome);
    arena_free(&arena);
    session_close(session);
}
