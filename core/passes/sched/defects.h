// Where LLVM's scheduler is wrong, and the C scheduler is not.
#pragma once

#include "core/passes/pass.h"

enum sched_defect {
    // These crash with a symptom of their own, and change nothing before that.
    SCHED_PRESSURE_READS_COPY,
    SCHED_PRESSURE_LACKS_CLASS,
    // These may change the order, or end an imitation as `fatal`.
    SCHED_FIRST_ORDER_DEFECT,
    SCHED_COPY_KEEPS_OLD_EDGE = SCHED_FIRST_ORDER_DEFECT,
    SCHED_LAST_USER_MISTAKEN,
    SCHED_UNFOLD_DROPS_EDGES,
    SCHED_UNFOLD_LOSES_ADDRESS,
    SCHED_CLONE_REPEATS_LOAD,
    SCHED_STALE_INTERFERENCE,
    SCHED_INNER_CALL_REOPENED,
    SCHED_UNFOLD_CLOSES_CYCLE,
    SCHED_COPIES_CLOSE_CYCLE,
    SCHED_RESTORE_SAVED_AGAIN,
    SCHED_CALL_TAKEN_FOR_REGISTER,
    SCHED_UNITS_OUTGROW_VECTOR,
    SCHED_DEFECTS
};

extern const struct llvm_defect sched_defects[SCHED_DEFECTS];
