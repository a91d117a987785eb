// Where LLVM's scheduler is wrong, and the C scheduler is not.
#pragma once

#include "core/passes/pass.h"

enum sched_defect {
    // These crash in a function of their own, and change nothing before that.
    SCHED_PRESSURE_READS_COPY,
    SCHED_PRESSURE_LACKS_CLASS,
    // These may change the order, or end an imitation as `fatal`.
    SCHED_FIRST_ORDER_DEFECT,
    SCHED_UNFOLD_DROPS_EDGES = SCHED_FIRST_ORDER_DEFECT,
    SCHED_STALE_INTERFERENCE,
    SCHED_INNER_CALL_REOPENED,
    SCHED_UNFOLD_CLOSES_CYCLE,
    SCHED_RESTORE_SAVED_AGAIN,
    SCHED_CALL_TAKEN_FOR_REGISTER,
    SCHED_DEFECTS
};

extern const struct llvm_defect sched_defects[SCHED_DEFECTS];
