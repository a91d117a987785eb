#include "fuzz/report/chart.h"

#include "fuzz/report/figures.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BINS = 120, TICKS = 4 };
enum { WIDTH = 520, HEIGHT = 220, LEFT = 48, RIGHT = 24, TOP = 10, BOTTOM = 26 };

struct span {
    double start, end;
};

struct timeline {
    LIST(struct span) spans; // in order, and apart
    double length;
};

struct curve {
    double edges[BINS + 1]; // at the start of each bin
    double rates[BINS + 1]; // during it
};

struct curves {
    LIST(struct curve) by_subject;
};

static double start_of(const struct series *series) {
    return series->moments.items->time - series->moments.items->seconds;
}

static int compare_spans(const void *left, const void *right) {
    const struct span *a = left, *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

static struct timeline build_timeline(struct arena *arena, const struct history *history) {
    struct timeline runs = {0}, timeline = {0};
    LIST_EACH (series, &history->series)
        LIST_PUSH(
            arena, &runs.spans,
            (struct span){start_of(series), series->moments.items[series->moments.count - 1].time});
    if (runs.spans.count)
        qsort(runs.spans.items, runs.spans.count, sizeof(struct span), compare_spans);
    LIST_EACH (run, &runs.spans) {
        if (!timeline.spans.count ||
            run->start > timeline.spans.items[timeline.spans.count - 1].end)
            LIST_PUSH(arena, &timeline.spans, (struct span){run->start, run->start});
        struct span *last = &timeline.spans.items[timeline.spans.count - 1];
        timeline.length += fmax(0, run->end - last->end);
        last->end = fmax(last->end, run->end);
    }
    return timeline;
}

double history_span(struct arena *arena, const struct history *history) {
    return build_timeline(arena, history).length;
}

bool starts_subject(const struct history *history, const struct series *series) {
    return series == history->series.items || strcmp(series->subject, series[-1].subject) != 0;
}

// From 0 to BINS.
static double position_of(const struct timeline *timeline, double time) {
    double before = 0;
    LIST_EACH (span, &timeline->spans)
        before += fmax(0, fmin(time, span->end) - span->start);
    return fmin(BINS, BINS * ratio(before, timeline->length));
}

static void add_series(struct curve *curve, const struct timeline *timeline,
                       const struct series *series) {
    double from = position_of(timeline, start_of(series)), bin_seconds = timeline->length / BINS;
    uint64_t cases = 0;
    LIST_EACH (moment, &series->moments) {
        double to = position_of(timeline, moment->time);
        double density = ratio((double)moment->cases - (double)cases, to - from);
        for (int bin = (int)from; bin < to; bin++)
            curve->rates[bin] +=
                ratio(density * (fmin(to, bin + 1) - fmax(from, bin)), bin_seconds);
        for (long bin = lround(to); bin <= BINS; bin++)
            curve->edges[bin] = fmax(curve->edges[bin], (double)moment->edges);
        cases = moment->cases;
        from = to;
    }
    curve->rates[BINS] = curve->rates[BINS - 1];
}

static const double *values_of(const struct curve *curve, bool rates) {
    return rates ? curve->rates : curve->edges;
}

// The least of 1, 2, 2.5 and 5 times a power of ten that is at least `value`.
static double round_up(double value) {
    static const double steps[] = {1, 2, 2.5, 5, 10};
    double power = pow(10, floor(log10(value)));
    const double *step = steps;
    while (step < steps + COUNT_OF(steps) - 1 && *step * power < value)
        step++;
    return *step * power;
}

static double x_at(double fraction) {
    return LEFT + fraction * (WIDTH - LEFT - RIGHT);
}

static double y_at(double fraction) {
    return HEIGHT - BOTTOM - fraction * (HEIGHT - TOP - BOTTOM);
}

static void draw_axes(struct text *out, double top, double seconds) {
    for (int tick = 0; tick <= TICKS; tick++) {
        double fraction = (double)tick / TICKS, y = y_at(fraction);
        text_printf(out, "<path class=grid d='M%d %.1fH%d'/>", LEFT, y, WIDTH - RIGHT);
        text_printf(out, "<text x=%d y=%.1f text-anchor=end>%s</text>", LEFT - 6, y + 4,
                    brief_figure(top * fraction).chars);
        text_printf(out, "<text x=%.1f y=%d text-anchor=middle>%s</text>\n", x_at(fraction),
                    HEIGHT - 8, duration_figure(seconds * fraction).chars);
    }
}

static void draw_chart(struct text *out, const struct curves *curves, bool rates, double seconds) {
    const char *title = rates ? "Cases a second" : "Edges reached";
    double highest = TICKS;
    LIST_EACH (curve, &curves->by_subject)
        for (int bin = 0; bin <= BINS; bin++)
            highest = fmax(highest, values_of(curve, rates)[bin]);
    double top = TICKS * round_up(highest / TICKS);

    text_printf(out,
                "<figure><figcaption>%s</figcaption>"
                "<svg viewBox='0 0 %d %d' role=img aria-label='%s over time'>\n",
                title, WIDTH, HEIGHT, title);
    draw_axes(out, top, seconds);
    for (uint32_t i = 0; i < curves->by_subject.count; i++) {
        const double *values = values_of(&curves->by_subject.items[i], rates);
        text_printf(out, "<polyline class=c%u points='", i % CHART_COLOURS);
        for (int bin = 0; bin <= BINS; bin++)
            text_printf(out, "%.1f,%.1f ", x_at((double)bin / BINS), y_at(values[bin] / top));
        text_puts(out, "'/>\n");
    }
    text_puts(out, "</svg></figure>\n");
}

void chart_history(struct text *out, struct arena *arena, const struct history *history) {
    struct timeline timeline = build_timeline(arena, history);
    struct curves curves = {0};
    LIST_EACH (series, &history->series) {
        if (starts_subject(history, series))
            LIST_PUSH(arena, &curves.by_subject, (struct curve){0});
        add_series(&curves.by_subject.items[curves.by_subject.count - 1], &timeline, series);
    }
    draw_chart(out, &curves, false, timeline.length);
    draw_chart(out, &curves, true, timeline.length);
}
