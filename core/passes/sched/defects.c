#include "core/passes/sched/defects.h"

const struct llvm_defect sched_defects[SCHED_DEFECTS] = {
    [SCHED_PRESSURE_READS_COPY] = {"sched-pressure-reads-copy",
                                   "SIGSEGV in *::RegPressureDiff*|SIGSEGV in *::unscheduledNode*"},
    [SCHED_PRESSURE_LACKS_CLASS] = {"sched-pressure-lacks-class",
                                    "SIGSEGV in *RegPressure*|SIGSEGV in *scheduledNode*"},
    [SCHED_COPY_KEEPS_OLD_EDGE] = {"sched-copy-keeps-old-edge"},
    [SCHED_LAST_USER_MISTAKEN] = {"sched-last-user-mistaken"},
    [SCHED_UNFOLD_DROPS_EDGES] = {"sched-unfold-drops-edges"},
    [SCHED_UNFOLD_LOSES_ADDRESS] = {"sched-unfold-loses-address"},
    [SCHED_CLONE_REPEATS_LOAD] = {"sched-clone-repeats-load"},
    [SCHED_STALE_INTERFERENCE] = {"sched-stale-interference"},
    [SCHED_INNER_CALL_REOPENED] = {"sched-inner-call-reopened"},
    [SCHED_UNFOLD_CLOSES_CYCLE] = {"sched-unfold-closes-cycle"},
    [SCHED_COPIES_CLOSE_CYCLE] = {"sched-copies-close-cycle"},
    [SCHED_RESTORE_SAVED_AGAIN] = {"sched-restore-saved-again"},
    [SCHED_CALL_TAKEN_FOR_REGISTER] = {"sched-call-taken-for-register"},
    [SCHED_UNITS_OUTGROW_VECTOR] = {"sched-units-outgrow-vector"},
};
