#include "fuzz/report/progress.h"

#include "fuzz/report/figures.h"
#include "fuzz/report/summary.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const double redraw_seconds = 0.5;

static void print_opening(const struct status *status, struct text *out) {
    const struct plan *plan = status->plan;
    text_puts(out, "fuzzing");
    LIST_EACH (subject, &plan->subjects)
        text_printf(out, " %s", (*subject)->name);
    text_printf(out, " with %s, %u job%s, seed %" PRIu64 ", in %s", plan->engine, plan->jobs,
                plural(plan->jobs), plan->seed, plan->out);
    text_puts(out, plan->runs || plan->seconds ? "\n" : ", until Ctrl-C\n");
    if (status->earlier_cases || status->earlier_findings)
        text_printf(out, "resuming after %s case%s and %u finding%s\n",
                    count_figure(status->earlier_cases).chars, plural(status->earlier_cases),
                    status->earlier_findings, plural(status->earlier_findings));
}

static bool has_news(const struct progress_view *view, const struct status *status) {
    return !view->started || view->notices_shown < status->notices.count ||
           view->findings_shown < status->findings->findings.count;
}

static void print_news(struct progress_view *view, const struct status *status, struct text *out) {
    if (view->live_lines)
        text_printf(out, "\r\033[%uA\033[J", view->live_lines);
    view->live_lines = 0;
    if (!view->started) {
        print_opening(status, out);
        view->findings_shown = status->earlier_findings;
        view->started = true;
    }
    while (view->notices_shown < status->notices.count)
        text_printf(out, "note: %s\n", status->notices.items[view->notices_shown++]);
    while (view->findings_shown < status->findings->findings.count) {
        const struct finding *finding = &status->findings->findings.items[view->findings_shown++];
        text_printf(out, "[%s] found %s %s: %s/findings/%s\n",
                    duration_figure(status->seconds).chars, finding->known ? "known" : "NEW",
                    verdict_name(finding->verdict), status->plan->out, finding->id);
    }
}

// Negative when there is no telling.
static double seconds_left(const struct status *status) {
    const struct plan *plan = status->plan;
    double left = plan->seconds ? fmax(0, plan->seconds - status->seconds) : INFINITY;
    if (plan->runs && status->total.cases)
        left = fmin(left, status->seconds * ((double)plan->runs / (double)status->total.cases - 1));
    return isinf(left) ? -1 : left;
}

static void print_totals(const struct progress_view *view, const struct status *status,
                         struct text *out) {
    const struct tally *total = &status->total;
    uint32_t findings = status->findings->findings.count, edges = 0;
    uint32_t new_findings = count_new_findings(status->findings);
    for (uint32_t i = 0; i < status->plan->subjects.count; i++)
        edges += status->subjects[i].edges;
    text_printf(out, "[%s] %s cases, %s/s", duration_figure(status->seconds).chars,
                brief_figure((double)total->cases).chars, brief_figure(view->rate).chars);
    if (!view->columns)
        text_printf(out, ", %u edges, %s invalid, %s unchanged", edges,
                    percent_figure((double)total->invalid, (double)total->cases).chars,
                    percent_figure((double)(total->cases - total->changed - total->invalid),
                                   (double)total->cases)
                        .chars);
    text_printf(out, ", findings: %u new, %u known", new_findings, findings - new_findings);
    if (status->waiting)
        text_printf(out, ", %u to confirm", status->waiting);
    if (seconds_left(status) > 0)
        text_printf(out, ", %s left", duration_figure(seconds_left(status)).chars);
    text_putc(out, '\n');
}

// A line that wrapped could not be erased by counting lines.
static void print_live_table(struct progress_view *view, const struct status *status,
                             struct text *out) {
    struct text table = {0};
    text_putc(&table, '\n');
    summary_print_subjects(status, &table);
    print_totals(view, status, &table);
    for (const char *line = table.chars; *line; line = strchr(line, '\n') + 1) {
        size_t length = strcspn(line, "\n");
        text_append(out, line, length < view->columns ? length : view->columns - 1);
        text_putc(out, '\n');
        view->live_lines++;
    }
    text_free(&table);
}

void progress_update(struct progress_view *view, const struct status *status, struct text *out) {
    // Plain lines thin out, so that a night's log stays short.
    double period = view->columns ? redraw_seconds : fmin(300, fmax(5, view->last_seconds / 4));
    bool due = status->seconds >= view->last_seconds + period;
    if (!due && !has_news(view, status))
        return;
    print_news(view, status, out);
    if (due) {
        view->rate = ratio((double)status->total.cases - (double)view->last_cases,
                           status->seconds - view->last_seconds);
        view->last_cases = status->total.cases;
        view->last_seconds = status->seconds;
    }
    if (view->columns)
        print_live_table(view, status, out);
    else if (due)
        print_totals(view, status, out);
}

void progress_finish(struct progress_view *view, const struct status *status, struct text *out) {
    print_news(view, status, out);
}
