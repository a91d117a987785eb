#include "fuzz/report/exhibit.h"

#include "core/mir/print.h"
#include "fuzz/subjects/mir_format.h"
#include "fuzz/support/escape.h"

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

// The page's style colours each of these classes.
static const struct {
    char symbol;
    const char *class, *meaning;
} lane_states[] = {
    {'#', "live", "live"},
    {'h', "helper", "helper"},
    {'s', "strict", "inactive, but run strictly"},
    {'?', "either", "may or may not run"},
    {'.', "off", "off"},
};

static void print_step(struct text *out, struct arena *arena, const struct lane_step *step,
                       int faulty_lane) {
    text_printf(out, "<div class='step%s'><span>", step->is_faulty ? " faulty" : "");
    for (int lane = 0; step->lanes[lane]; lane++)
        for (size_t i = 0; i < COUNT_OF(lane_states); i++)
            if (lane_states[i].symbol == step->lanes[lane])
                text_printf(out, "<i class='%s%s'></i>", lane_states[i].class,
                            lane == faulty_lane ? " marked" : "");
    struct text instr = {0};
    mir_print_instr(&instr, step->instr->block->function, step->instr);
    text_puts(out, "</span><code>");
    escape(out, ESCAPE_XML, text_keep(arena, &instr));
    text_puts(out, "</code></div>\n");
}

static void print_key(struct text *out, int faulty_lane) {
    text_puts(out, "<p class=key>A row for each step and a cell for each lane, lane 0 first:");
    for (size_t i = 0; i < COUNT_OF(lane_states); i++)
        text_printf(out, " <i class=%s></i> %s", lane_states[i].class, lane_states[i].meaning);
    if (faulty_lane >= 0)
        text_printf(out, " <i class='off marked'></i> lane %d, which differs in the red row",
                    faulty_lane);
    text_puts(out, "</p>\n");
}

static void print_lanes(struct text *out, struct arena *arena,
                        const struct interpreter *interpreter, const struct outcome *outcome) {
    static const char *const titles[] = {"What the input means", "What the result does"};
    struct lane_picture picture = {0};
    struct exec_report report = {.picture = &picture};
    const struct behaviour *expected =
        interpreter->observe(arena, outcome->expected, EFFORT_THOROUGH, &report);
    if (!expected ||
        interpreter->compare(arena, expected, outcome->actual, &report) != EXEC_DIFFERENT ||
        !picture.steps[0].count)
        return;
    print_key(out, picture.lane);
    text_puts(out, "<div class='pair lanes'>\n");
    for (int side = 0; side < 2; side++) {
        text_printf(out, "<figure><figcaption>%s</figcaption><div>\n", titles[side]);
        LIST_EACH (step, &picture.steps[side])
            print_step(out, arena, step, picture.lane);
        text_puts(out, "</div></figure>\n");
    }
    text_puts(out, "</div>\n");
}

static void print_exhibits(struct text *out, struct session *session, struct arena *arena,
                           struct test_case shown, const struct outcome *outcome) {
    const struct subject *subject = session->subject;
    print_results(out, session, arena, shown, outcome);
    if (subject->format == &mir_format && outcome->verdict == VERDICT_MISCOMPILE)
        print_lanes(out, arena, ((const struct mir_rules *)subject->rules)->interpreter, outcome);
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
        print_exhibits(out, session, &arena, list.cases.items[0], &outcome);
    arena_free(&arena);
    session_close(session);
}
