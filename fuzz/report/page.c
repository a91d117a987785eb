#include "fuzz/report/page.h"

#include "fuzz/report/chart.h"
#include "fuzz/report/exhibit.h"
#include "fuzz/report/figures.h"
#include "fuzz/report/summary.h"
#include "fuzz/support/escape.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>
#include <time.h>

static const char head[] =
    "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n"
    "<meta name=viewport content='width=device-width, initial-scale=1'>\n"
    "<meta http-equiv=Content-Security-Policy"
    " content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
    "<style>\n"
    ":root { color-scheme: light dark; --line: #8884; --shade: #8881; --faint: #777;"
    " --alarm: #d33; }\n"
    "body { font: 15px/1.45 system-ui, sans-serif; max-width: 1240px; margin: 2em auto;"
    " padding: 0 1.5em; }\n"
    "h1 { margin: 0; } h2 { margin: 1.8em 0 .5em; } h1.new, .new > summary b { color: "
    "var(--alarm); }\n"
    "h1 + p, figcaption, dt, th, summary span, footer { color: var(--faint); font-weight: 400; }\n"
    "footer { margin-top: 3em; } figure { margin: .6em 0; min-width: 0; }\n"
    "table { border-collapse: collapse; } .wide { overflow-x: auto; }\n"
    ".wide th, .wide td { padding: .25em .8em; text-align: right; white-space: nowrap;"
    " border-bottom: 1px solid var(--line); font-variant-numeric: tabular-nums; }\n"
    ".wide tr > :nth-child(-n+2) { text-align: left; }\n"
    ".pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(24em, 100%), 1fr));"
    " gap: 0 1em; }\n"
    "details { border: 1px solid var(--line); border-radius: 6px; margin: .6em 0; padding: .5em "
    "1em; }\n"
    "summary { cursor: pointer; overflow-wrap: anywhere; } summary span { float: right; }\n"
    "dl { display: grid; grid-template-columns: max-content 1fr; gap: .1em 1em; }\n"
    "dd { margin: 0; overflow-wrap: anywhere; }\n"
    "pre { font: 12px/1.5 ui-monospace, monospace; background: var(--shade); margin: .2em 0;"
    " padding: .6em; overflow: auto; max-height: 40em; }\n"
    ".results pre > * { display: block; white-space: pre-wrap; padding-left: 6ch; text-indent: "
    "-6ch;"
    " text-decoration: none; }\n"
    "del { background: #e443; } ins { background: #2a53; }\n"
    "svg { width: 100%; } svg text { font-size: 11px; fill: var(--faint); }\n"
    ".grid { stroke: var(--line); } polyline { fill: none; stroke: currentColor; stroke-width: "
    "1.8; }\n"
    ".c0 { color: #27c; } .c1 { color: #e70; } .c2 { color: #2a6; } .c3 { color: #b5c; }\n"
    ".c4 { color: #c9a400; } .c5 { color: #888; }\n"
    ".lanes figure > div { max-height: 40em; overflow: auto; }\n"
    ".step { display: flex; gap: .6em; align-items: center; border-bottom: 1px solid var(--shade); "
    "}\n"
    ".step span { display: flex; flex: 0 0 16em; }\n"
    ".step code { font-size: 11px; white-space: nowrap; overflow: hidden;"
    " text-overflow: ellipsis; }\n"
    ".step i { flex: 1; height: 15px; } .step i:nth-child(4n) { margin-right: 2px; }\n"
    ".key { color: var(--faint); margin-bottom: 0; }\n"
    ".key i { display: inline-block; width: .8em; height: .8em; margin-left: .7em; }\n"
    ".live { background: #37b; } .helper { background: #ea3; } .strict { background: #a6c; }\n"
    ".either { background: #8888; } .off { background: #8882; } .faulty { background: #e443; }\n"
    ".marked { outline: 1.5px solid var(--alarm); z-index: 1; }\n"
    "</style>\n";

// Each %s takes a string, which is escaped. There is no other conversion.
static void markup(struct text *out, const char *html, ...) {
    va_list arguments;
    va_start(arguments, html);
    for (const char *hole; (hole = strstr(html, "%s")); html = hole + strlen("%s")) {
        text_append(out, html, (size_t)(hole - html));
        escape(out, ESCAPE_XML, va_arg(arguments, const char *));
    }
    text_puts(out, html);
    va_end(arguments);
}

static struct moment last_moment(const struct series *series) {
    return series->moments.items[series->moments.count - 1];
}

static struct figure date_figure(time_t time) {
    struct figure figure;
    strftime(figure.chars, sizeof figure.chars, "%F %R %Z", localtime_r(&time, &(struct tm){0}));
    return figure;
}

static void print_heading(struct text *out, struct arena *arena, const char *folder,
                          const struct history *history, const struct finding_list *findings) {
    uint32_t fresh = count_new_findings(findings);
    const char *title =
        fresh ? arena_printf(arena, "%u new finding%s", fresh, plural(fresh)) : "No new findings";
    uint64_t cases = 0;
    double last = 0;
    LIST_EACH (series, &history->series) {
        cases += last_moment(series).cases;
        last = fmax(last, last_moment(series).time);
    }
    if (!cases && !findings->findings.count)
        title = "Nothing has been checked yet";
    markup(out, "<title>%s - mirfuzz</title>\n<h1 class='%s'>%s</h1>\n<p>%s: %s known", title,
           fresh ? "new" : "", title, folder, count_figure(findings->findings.count - fresh).chars);
    if (cases)
        markup(out, "; %s cases in %s, over %s run%s, up to %s", count_figure(cases).chars,
               duration_figure(history_span(arena, history)).chars,
               count_figure(history->runs).chars, plural(history->runs),
               date_figure((time_t)last).chars);
    text_puts(out, ".</p>\n");
}

// Returns the first series of the next subject.
static const struct series *print_subject(struct text *out, const struct history *history,
                                          const struct series *series, uint32_t index) {
    const struct series *end = history->series.items + history->series.count;
    struct moment sum = {0};
    do {
        struct moment last = last_moment(series++);
        sum.cases += last.cases;
        sum.instructions += last.instructions;
        sum.executed += last.executed;
        sum.changed += last.changed;
        sum.invalid += last.invalid;
        sum.edges = last.edges > sum.edges ? last.edges : sum.edges;
    } while (series < end && !starts_subject(history, series));

    double cases = (double)sum.cases;
    text_printf(out, "<tr><td><span class=c%u>&#9632;</span> ", index % CHART_COLOURS);
    markup(out, "%s<td>%s<td>%s<td>%s<td>%s<td>%s<td>%s<td>%s\n", series[-1].subject,
           series[-1].reference, count_figure(sum.cases).chars,
           brief_figure(ratio((double)sum.instructions, cases)).chars,
           count_figure(sum.edges).chars, percent_figure((double)sum.executed, cases).chars,
           percent_figure((double)sum.changed, cases).chars,
           percent_figure((double)sum.invalid, cases).chars);
    return series;
}

static void print_search(struct text *out, struct arena *arena, const struct history *history) {
    if (!history->series.count)
        return;
    text_puts(out,
              "<h2>The search</h2>\n<div class=wide><table>\n<tr><th>subject<th>against<th>cases"
              "<th>mean size<th>edges<th>executed<th>changed<th>invalid\n");
    const struct series *series = history->series.items, *end = series + history->series.count;
    for (uint32_t index = 0; series < end; index++)
        series = print_subject(out, history, series, index);
    text_puts(out, "</table></div>\n<div class=pair>\n");
    chart_history(out, arena, history);
    text_puts(out, "</div>\n");
}

static void print_fact(struct text *out, const char *name, const char *value) {
    if (value)
        markup(out, "<dt>%s<dd>%s\n", name, value);
}

static void print_listing(struct text *out, const char *caption, const char *contents) {
    if (contents && *contents)
        markup(out, "<figure><figcaption>%s</figcaption><pre>%s</pre></figure>\n", caption,
               contents);
}

static void print_links(struct text *out, struct arena *arena, const struct finding *finding) {
    const char *extension = finding->extension ? finding->extension : "";
    const char *names[] = {finding->reduced ? arena_printf(arena, "reduced%s", extension) : NULL,
                           finding->original ? arena_printf(arena, "original%s", extension) : NULL,
                           "repro.sh", "report.md"};
    text_puts(out, "<dt>Files<dd>");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (!names[i])
            continue;
        struct text link = {0};
        escape_uri_path(&link, arena_printf(arena, "findings/%s/%s", finding->id, names[i]));
        markup(out, "<a href=\"%s\">%s</a> ", text_keep(arena, &link), names[i]);
    }
}

static void print_finding(struct text *out, struct arena *arena, const struct finding *finding) {
    markup(out, "<details %s id=\"%s\">\n", finding->known ? "class=known" : "class=new open",
           finding->id);
    markup(out, "<summary><b>%s</b> %s <span>%s, %s case%s</span></summary>\n<dl>\n",
           verdict_name(finding->verdict), finding->id, finding->subject,
           count_figure(finding->count).chars, plural(finding->count));
    print_fact(out, "Cause", finding->cause);
    print_fact(out, "Symptom", finding->symptom);
    print_fact(out, "Blame", blame_name(finding->blame));
    print_fact(out, "Against", finding->reference);
    print_fact(out, "Releases", finding->releases);
    print_fact(out, "Certainty", certainty_name(finding->certainty));
    print_links(out, arena, finding);
    text_puts(out, "</dl>\n");
    exhibit_finding(out, finding);
    print_listing(out, "What goes wrong", finding->detail);
    print_listing(out,
                  arena_printf(arena, "The input, reduced from %u instructions to %u",
                               finding->original_size, finding->reduced_size),
                  finding->reduced);
    text_puts(out, "</details>\n");
}

static void print_findings(struct text *out, struct arena *arena, const struct finding_list *sorted,
                           bool known) {
    const char *heading = known ? "<h2>Known findings</h2>\n" : "";
    LIST_EACH (finding, &sorted->findings)
        if (finding->known == known) {
            text_puts(out, heading);
            heading = "";
            print_finding(out, arena, finding);
        }
}

void page_print(struct text *out, const char *folder, const struct history *history,
                const struct finding_list *findings) {
    struct arena arena = {0};
    struct finding_list sorted = findings_by_urgency(&arena, findings);
    text_puts(out, head);
    print_heading(out, &arena, folder, history, findings);
    print_findings(out, &arena, &sorted, false);
    print_search(out, &arena, history);
    print_findings(out, &arena, &sorted, true);
    markup(out, "<footer>Written by mirfuzz " MIRFUZZ_VERSION " on %s.</footer>\n</html>\n",
           date_figure(time(NULL)).chars);
    arena_free(&arena);
}
