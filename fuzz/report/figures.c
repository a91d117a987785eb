#include "fuzz/report/figures.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

__attribute__((format(printf, 1, 2))) static struct figure figure_of(const char *format, ...) {
    struct figure figure;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(figure.chars, sizeof figure.chars, format, arguments);
    va_end(arguments);
    return figure;
}

struct figure count_figure(uint64_t count) {
    if (count < 1000)
        return figure_of("%" PRIu64, count);
    return figure_of("%s,%03" PRIu64, count_figure(count / 1000).chars, count % 1000);
}

struct figure brief_figure(double number) {
    const char *suffixes[] = {"", "k", "M", "G", "T"}, **suffix = suffixes;
    for (; number >= 999.5 && suffix < suffixes + 4; suffix++)
        number /= 1000;
    return figure_of("%.3g%s", number, *suffix);
}

struct figure duration_figure(double seconds) {
    long whole = lround(seconds);
    if (seconds < 10)
        return figure_of("%gs", round(seconds * 10) / 10);
    if (whole < 60)
        return figure_of("%lds", whole);
    if (whole < 3600)
        return figure_of("%ldm%02lds", whole / 60, whole % 60);
    return figure_of("%ldh%02ldm", whole / 3600, whole / 60 % 60);
}

struct figure percent_figure(double part, double whole) {
    if (part <= 0 || whole <= 0)
        return figure_of("0%%");
    double percent = 100 * part / whole;
    if (percent < 0.1)
        return figure_of("<0.1%%");
    return part >= whole ? figure_of("100%%") : figure_of("%.1f%%", fmin(percent, 99.9));
}

const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}
