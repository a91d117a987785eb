// The verdict on one DAG under one scheduler: both sides run, both orders are checked, and the two
// are compared step by step.
#pragma once

#include "core/passes/sched/sched.h"
#include "oracles/guard.h"

// One side's run.
struct sched_attempt {
    struct sched_result result; // of LLVM's, only the order
    struct guard_failure failure;
    bool returned;
    defect_set reached;
};

// Runs the C scheduler under the guard.
void sched_attempt(struct arena *arena, const struct sched_graph *graph, defect_set imitate,
                   struct sched_attempt *attempt);

// Judges two runs on a graph. With `explain`, a failing outcome gets its `detail`.
struct outcome sched_compare(struct arena *arena, const struct sched_graph *graph,
                             const struct sched_attempt *core, const struct sched_attempt *llvm,
                             bool explain);

// Runs both sides on a valid DAG and judges them. Adds 1 to `events` for each kind of event that
// happened in the C scheduler.
struct outcome sched_judge(struct arena *arena, const struct dag *dag, enum dag_scheduler scheduler,
                           bool explain, uint64_t events[SCHED_EVENTS]);
