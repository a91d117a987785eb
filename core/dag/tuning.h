// What a DAG may say about how it is scheduled: the scheduler, its options and the machine.
#pragma once

#include "core/support/list.h"

#include <stdbool.h>

enum dag_scheduler { DAG_LIST_BURR, DAG_SOURCE, DAG_LIST_HYBRID, DAG_LIST_ILP, DAG_SCHEDULERS };

// As -pre-RA-sched spells them.
extern const char *const dag_scheduler_names[DAG_SCHEDULERS];

// The two that weigh latency also track register pressure and hazards.
static inline bool dag_scheduler_weighs_latency(enum dag_scheduler scheduler) {
    return scheduler == DAG_LIST_HYBRID || scheduler == DAG_LIST_ILP;
}

enum dag_option {
    DAG_NO_CYCLES,
    DAG_NO_PRESSURE,
    DAG_NO_LIVE_USES,
    DAG_NO_VREG_CYCLES,
    DAG_NO_PHYSREG_JOIN,
    DAG_NO_STALLS,
    DAG_NO_CRITICAL_PATH,
    DAG_NO_HEIGHT,
    DAG_NO_TWO_ADDRESS,
    DAG_REORDER_WINDOW,
    DAG_ISSUE_RATE,
    DAG_OPTIONS
};

// One of llc's options. Its values run from 0 to `largest`.
struct dag_option_info {
    const char *name;
    uint8_t initial, largest;
};

extern const struct dag_option_info dag_options[DAG_OPTIONS];

enum { DAG_MAX_PIPES = 8 };

// An instruction keeps its pipe busy for some cycles, and `width` instructions issue in a cycle.
// With a width of 0 there are no hazards.
struct dag_hazards {
    uint8_t width, pipe_count, busy_cycles[DAG_MAX_PIPES];
};

struct dag_limit {
    uint32_t reg_class, limit;
};

struct dag_tuning {
    uint8_t schedulers; // a bit for each that is named; with none, all four run
    uint8_t options[DAG_OPTIONS];
    struct dag_hazards hazards;
    LIST(struct dag_limit) limits; // in place of the target's
};

// llc's own.
struct dag_tuning dag_default_tuning(void);
