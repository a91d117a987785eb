#include "core/passes/sched/pipeline.h"

struct sched_pipeline sched_pipeline_for(const struct dag *dag, enum dag_scheduler scheduler) {
    bool modelled = dag->tuning.hazards.width && dag_scheduler_weighs_latency(scheduler) &&
                    !dag->tuning.options[DAG_NO_CYCLES];
    return (struct sched_pipeline){modelled ? &dag->tuning.hazards : NULL};
}

void sched_pipeline_clear(struct sched_pipeline *pipeline) {
    *pipeline = (struct sched_pipeline){pipeline->table};
}

void sched_pipeline_issue(struct sched_pipeline *pipeline, uint8_t pipe) {
    pipeline->issued++;
    if (pipe)
        pipeline->busy_for[pipe] = pipeline->table->busy_cycles[pipe - 1];
}

void sched_pipeline_wait(struct sched_pipeline *pipeline, uint32_t cycles) {
    pipeline->issued = 0;
    for (unsigned pipe = 1; pipe <= pipeline->table->pipe_count; pipe++)
        pipeline->busy_for[pipe] -=
            cycles < pipeline->busy_for[pipe] ? cycles : pipeline->busy_for[pipe];
}

uint32_t sched_pipeline_memory(const struct sched_pipeline *pipeline) {
    if (!pipeline->table)
        return 0;
    uint32_t longest = 1;
    for (unsigned pipe = 0; pipe < pipeline->table->pipe_count; pipe++)
        if (pipeline->table->busy_cycles[pipe] > longest)
            longest = pipeline->table->busy_cycles[pipe];
    return longest * pipeline->table->width;
}
