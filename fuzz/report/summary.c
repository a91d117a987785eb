#include "fuzz/report/summary.h"

#include "fuzz/report/figures.h"
#include "fuzz/support/escape.h"
#include "fuzz/support/json_text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { REASONS_SHOWN = 3 };

static int urgency(const struct finding *finding) {
    return 2 * !finding->known + (finding->verdict == VERDICT_MISCOMPILE);
}

static int compare_findings(const void *left, const void *right) {
    const struct finding *a = left, *b = right;
    if (urgency(a) != urgency(b))
        return urgency(b) - urgency(a);
    return a->count == b->count ? strcmp(a->id, b->id) : a->count < b->count ? 1 : -1;
}

struct finding_list findings_by_urgency(struct arena *arena, const struct finding_list *list) {
    struct finding_list sorted = {0};
    LIST_EACH (finding, &list->findings)
        LIST_PUSH(arena, &sorted.findings, *finding);
    if (sorted.findings.count)
        qsort(sorted.findings.items, sorted.findings.count, sizeof(struct finding),
              compare_findings);
    return sorted;
}

static struct figure share_of(const struct tally *tally, uint64_t part) {
    return percent_figure((double)part, (double)tally->cases);
}

static double mean_instructions(const struct tally *tally) {
    return ratio((double)tally->instructions, (double)tally->cases);
}

void summary_print_subjects(const struct status *status, struct text *out) {
    const struct plan *plan = status->plan;
    int width = (int)strlen("subject");
    LIST_EACH (subject, &plan->subjects)
        width = (int)fmax(width, (double)strlen((*subject)->name));
    text_printf(out, "%-*s %13s %7s %5s %6s %8s %7s %7s %7s\n", width, "subject", "cases", "job/s",
                "size", "edges", "executed", "changed", "invalid", "failed");
    for (uint32_t i = 0; i < plan->subjects.count; i++) {
        const struct subject_status *subject = &status->subjects[i];
        const struct tally *t = &subject->tally;
        text_printf(out, "%-*s %13s %7s %5.0f %6u %8s %7s %7s %7s\n", width, subject->subject->name,
                    count_figure(t->cases).chars,
                    brief_figure(ratio((double)t->cases, (double)t->nanoseconds / 1e9)).chars,
                    mean_instructions(t), subject->edges, share_of(t, t->executed).chars,
                    share_of(t, t->changed).chars, share_of(t, t->invalid).chars,
                    share_of(t, t->failed).chars);
    }
}

static void print_waste(struct tally tally, struct text *out) {
    tally_sort_reasons(&tally);
    int shown[2] = {0};
    for (int i = 0; i < TALLY_REASONS && tally.reasons[i].count; i++) {
        const struct waste_reason *reason = &tally.reasons[i];
        if (shown[reason->invalid]++ < REASONS_SHOWN)
            text_printf(out, "  %s %s: %s\n", share_of(&tally, reason->count).chars,
                        reason->invalid ? "invalid" : "not executed", reason->text);
    }
    if (tally.excused)
        text_printf(out,
                    "  %s excused: the results differ for a known reason, and neither is wrong\n",
                    share_of(&tally, tally.excused).chars);
    if (tally.failed)
        text_printf(
            out, "  %s of the time went to failing cases\n",
            percent_figure((double)tally.failed_nanoseconds, (double)tally.nanoseconds).chars);
}

static void print_details(const struct subject_status *subject, struct text *out) {
    if (!subject->tally.cases || !subject->reference)
        return;
    text_printf(out, "\n%s, against %s\n", subject->subject->name, subject->reference);
    print_waste(subject->tally, out);
    const char *const *names = subject->subject->counter_names;
    for (int i = 0; names && names[i]; i++)
        text_printf(out, "  %s: %s\n", names[i], count_figure(subject->tally.counters[i]).chars);
}

void summary_print_findings(const struct finding_list *list, const char *folder, struct text *out) {
    uint32_t count = list->findings.count, new_count = count_new_findings(list);
    if (!count) {
        text_puts(out, "no findings\n");
        return;
    }
    struct arena arena = {0};
    struct finding_list sorted = findings_by_urgency(&arena, list);
    text_printf(out, "%u finding%s (%u new, %u known), in %s:\n", count, plural(count), new_count,
                count - new_count, findings_folder(&arena, folder));
    LIST_EACH (finding, &sorted.findings) {
        text_printf(out, "  %-5s %-14s %-4s %11s  %s\n", finding->known ? "known" : "NEW",
                    verdict_name(finding->verdict), blame_name(finding->blame),
                    count_figure(finding->count).chars, finding->id);
        if (finding->certainty == CERTAINTY_UNCHECKED && !finding->known)
            text_puts(out, "        not confirmed: it could not be run again\n");
        if (!finding->known && finding->symptom) {
            text_puts(out, "        ");
            escape(out, ESCAPE_TERMINAL, finding->symptom);
            text_putc(out, '\n');
        }
    }
    arena_free(&arena);
}

static void print_loose_ends(const struct status *status, struct text *out) {
    if (status->deaths)
        text_printf(out, "%s worker%s died and had to be replaced\n",
                    count_figure(status->deaths).chars, plural(status->deaths));
    if (status->unconfirmed)
        text_printf(out, "%s sampled failure%s did not happen again in a new process\n",
                    count_figure(status->unconfirmed).chars, plural(status->unconfirmed));
    if (status->waiting)
        text_printf(out, "%u failure%s not yet confirmed; the next run with this --out does that\n",
                    status->waiting, plural(status->waiting));
}

void summary_print(const struct status *status, struct text *out) {
    uint64_t cases = status->total.cases;
    text_printf(out, "\nchecked %s case%s in %s, %s a CPU-second", count_figure(cases).chars,
                plural(cases), duration_figure(status->seconds).chars,
                count_figure((uint64_t)ratio((double)cases, status->cpu_seconds)).chars);
    if (status->earlier_cases)
        text_printf(out, " (%s with earlier runs)",
                    count_figure(cases + status->earlier_cases).chars);
    text_puts(out, "\n\n");
    summary_print_subjects(status, out);
    for (uint32_t i = 0; i < status->plan->subjects.count; i++)
        print_details(&status->subjects[i], out);
    text_putc(out, '\n');
    print_loose_ends(status, out);
    summary_print_findings(status->findings, status->plan->out, out);
}

json_t *findings_to_json(const struct finding_list *list) {
    struct arena arena = {0};
    struct finding_list sorted = findings_by_urgency(&arena, list);
    json_t *array = json_array();
    LIST_EACH (finding, &sorted.findings)
        json_array_append_new(array, finding_to_json(finding));
    arena_free(&arena);
    return array;
}

static json_t *tally_to_json(const struct tally *t) {
    return json_pack("{sI sI sI sI sI sI sI sf sf sf}", "cases", (json_int_t)t->cases, "executed",
                     (json_int_t)t->executed, "changed", (json_int_t)t->changed, "invalid",
                     (json_int_t)t->invalid, "excused", (json_int_t)t->excused, "failed",
                     (json_int_t)t->failed, "instructions", (json_int_t)t->instructions,
                     "mean_instructions", mean_instructions(t), "job_seconds",
                     (double)t->nanoseconds / 1e9, "failed_seconds",
                     (double)t->failed_nanoseconds / 1e9);
}

static json_t *subject_to_json(const struct subject_status *subject) {
    json_t *object = tally_to_json(&subject->tally);
    json_t *counters = json_object(), *debuts = json_object();
    const char *const *names = subject->subject->counter_names;
    for (int i = 0; names && names[i]; i++)
        json_object_set_new(counters, names[i],
                            json_integer((json_int_t)subject->tally.counters[i]));
    LIST_EACH (debut, &subject->debuts)
        json_object_set_new(debuts, debut->signature, json_integer((json_int_t)debut->cases));
    json_object_update_new(object, json_pack("{so si so so}", "reference",
                                             json_text(subject->reference), "edges", subject->edges,
                                             "counters", counters, "first_seen", debuts));
    return object;
}

json_t *summary_to_json(const struct status *status) {
    const struct plan *plan = status->plan;
    json_t *object = tally_to_json(&status->total), *by_subject = json_object();
    for (uint32_t i = 0; i < plan->subjects.count; i++)
        json_object_set_new(by_subject, plan->subjects.items[i]->name,
                            subject_to_json(&status->subjects[i]));
    json_object_update_new(
        object, json_pack("{sf sf sf ss sI si sI sI sI si so so}", "seconds", status->seconds,
                          "cpu_seconds", status->cpu_seconds, "investigation_seconds",
                          status->investigation_seconds, "engine", plan->engine, "seed",
                          (json_int_t)plan->seed, "jobs", plan->jobs, "campaign_cases",
                          (json_int_t)status->total.cases + (json_int_t)status->earlier_cases,
                          "deaths", (json_int_t)status->deaths, "unconfirmed",
                          (json_int_t)status->unconfirmed, "waiting", status->waiting, "subjects",
                          by_subject, "findings", findings_to_json(status->findings)));
    return object;
}
