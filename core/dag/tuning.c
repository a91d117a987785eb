#include "core/dag/tuning.h"

const char *const dag_scheduler_names[DAG_SCHEDULERS] = {"list-burr", "source", "list-hybrid",
                                                         "list-ilp"};

const struct dag_option_info dag_options[DAG_OPTIONS] = {
    [DAG_NO_CYCLES] = {"disable-sched-cycles", 0, 1},
    [DAG_NO_PRESSURE] = {"disable-sched-reg-pressure", 0, 1},
    [DAG_NO_LIVE_USES] = {"disable-sched-live-uses", 1, 1},
    [DAG_NO_VREG_CYCLES] = {"disable-sched-vrcycle", 0, 1},
    [DAG_NO_PHYSREG_JOIN] = {"disable-sched-physreg-join", 0, 1},
    [DAG_NO_STALLS] = {"disable-sched-stalls", 1, 1},
    [DAG_NO_CRITICAL_PATH] = {"disable-sched-critical-path", 0, 1},
    [DAG_NO_HEIGHT] = {"disable-sched-height", 0, 1},
    [DAG_NO_TWO_ADDRESS] = {"disable-2addr-hack", 1, 1},
    [DAG_REORDER_WINDOW] = {"max-sched-reorder", 6, UINT8_MAX},
    [DAG_ISSUE_RATE] = {"sched-avg-ipc", 1, UINT8_MAX},
};

struct dag_tuning dag_default_tuning(void) {
    struct dag_tuning tuning = {0};
    for (unsigned option = 0; option < DAG_OPTIONS; option++)
        tuning.options[option] = dag_options[option].initial;
    return tuning;
}
