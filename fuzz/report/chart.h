// A campaign's coverage and rate over time, as SVG.
//
// The time axis leaves out the gaps between runs, and runs that overlap, such as the shards of a
// cluster, add up.
#pragma once

#include "fuzz/campaign/store.h"

enum { CHART_COLOURS = 6 }; // a subject's elements have the class "c0", "c1", ...

// Appends the two charts. The history must not be empty.
void chart_history(struct text *out, struct arena *arena, const struct history *history);

// How long at least one run was going.
double history_span(struct arena *arena, const struct history *history);
// Whether a series is the first of its subject.
bool starts_subject(const struct history *history, const struct series *series);
