// Numbers as people read them.
#pragma once

#include <stdint.h>

// Returned by value, so that `count_figure(n).chars` can be an argument of printf.
struct figure {
    char chars[32];
};

struct figure count_figure(uint64_t count);              // 1,234,567
struct figure brief_figure(double number);               // 1.23M
struct figure duration_figure(double seconds);           // 2h05m
struct figure percent_figure(double part, double whole); // never 0% or 100% unless it is exact
// "s" unless the count is 1.
const char *plural(uint64_t count);
