// LLVM's own list schedulers, run on DAGs that are built directly, and the DAGs of real code.
#pragma once

#include "core/passes/sched/sched.h"
#include "core/support/file.h"
#include "oracles/guard.h"

// The description of a target, made once and kept until the process ends. Fails if the private
// layout of LLVM's schedulers is not the one that this program was written for.
const struct dag_target *llvm_dag_target(struct mir_target *target, struct error *error);

// Whether the scheduler that -pre-RA-sched calls `name` has that layout.
bool llvm_scheduler_has_layout(const struct dag_target *target, const char *name);

// Groups a valid DAG into units, as LLVM does before it schedules, and then has LLVM order them,
// unless `order` is NULL. Both results live in the arena. If LLVM fails before the graph is whole,
// the graph has no units.
bool llvm_schedule(struct arena *arena, const struct dag *dag, enum dag_scheduler scheduler,
                   struct sched_graph *graph, struct sched_order *order,
                   struct guard_failure *failure);

// Runs instruction selection on IR, as text or bitcode, and appends each function that it defines,
// with the DAGs that the scheduler was given. Fails if the IR does not parse or verify.
bool llvm_capture_dags(struct arena *arena, struct mir_target *target, const struct source *source,
                       dag_function_list *functions, struct error *error);
