// The state of a machine with a DAG's hazard table. It is the target's part in scheduling, so the
// C scheduler and LLVM's are each given one. Time runs backwards, from the end of the block.
#pragma once

#include "core/dag/dag.h"

struct sched_pipeline {
    const struct dag_hazards *table; // NULL when hazards are not modelled
    uint8_t issued;
    uint8_t busy_for[DAG_MAX_PIPES + 1]; // indexed as a node's `pipe` is
};

// An idle machine. As in LLVM, only a scheduler that counts cycles and latency sees hazards.
struct sched_pipeline sched_pipeline_for(const struct dag *dag, enum dag_scheduler scheduler);

void sched_pipeline_clear(struct sched_pipeline *pipeline);
void sched_pipeline_issue(struct sched_pipeline *pipeline, uint8_t pipe);
void sched_pipeline_wait(struct sched_pipeline *pipeline, uint32_t cycles);
// How many of the latest units decide its state.
uint32_t sched_pipeline_memory(const struct sched_pipeline *pipeline);

static inline bool sched_pipeline_is_full(const struct sched_pipeline *pipeline) {
    return pipeline->issued >= pipeline->table->width;
}
