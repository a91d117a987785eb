// Shows orders and graphs to a person.
#pragma once

#include "core/passes/sched/sched.h"
#include "core/support/text.h"

// One step, without a newline: "t3 = S_ADD_I32 t1, t2 -> i32", "save $scc" and so on.
void sched_print_step(struct text *out, const struct sched_graph *graph,
                      const struct sched_step *step);

// A line for each step, then the most virtual registers that are live at once, in all and by class.
// The arena is for scratch space.
void sched_print_order(struct text *out, struct arena *arena, const struct sched_graph *graph,
                       const struct sched_result *result);

// The graph in Graphviz's language, each unit with its place in the order.
void sched_print_dot(struct text *out, struct arena *arena, const char *title,
                     const struct sched_graph *graph, const struct sched_order *order);
