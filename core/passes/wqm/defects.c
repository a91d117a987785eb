#include "core/passes/wqm/defects.h"

// A stripped llc has no name for the pass's own frames.
#define CRASH_IN_PASS "SIG* in *SIWholeQuadMode*|SIG* in *runOnFunction < FPPassManager*"
#define CRASH_IN_VERIFIER "SIG* in *MachineVerifier*|SIG* in *MachineFunction::verify*"
#define USE_WITHOUT_DEF                                                                      \
    "No live segment at use|Virtual register defs don't dominate*|Reading virtual register " \
    "without a def"

const struct llvm_defect wqm_defects[WQM_DEFECT_COUNT] = {
    [DEFECT_LOOP_MARKS_EXACT] = {"wqm-loop-marks-exact"},
    [DEFECT_DUAL_SOURCE_NOT_EXACT] = {"wqm-dual-source-not-exact"},
    [DEFECT_QUAD_LOAD_NOT_STRICT] = {"wqm-quad-load-not-strict"},
    [DEFECT_SET_INACTIVE_FROM_EXACT] = {"wqm-set-inactive-from-exact"},
    [DEFECT_STRICT_WQM_FROM_EXACT] = {"wqm-strict-wqm-from-exact"},
    [DEFECT_STRICT_EXIT_CLOBBERS_SCC] = {"wqm-strict-exit-clobbers-scc"},
    [DEFECT_EXEC_WRITE_HIDES_SCC] = {"wqm-exec-write-hides-scc"},
    [DEFECT_EXACT_AFTER_SAVE] = {"wqm-exact-after-save"},
    [DEFECT_EXACT_BEFORE_RESTORE] = {"wqm-exact-before-restore"},
    [DEFECT_SWITCH_INSIDE_STRICT] = {"wqm-switch-inside-strict"},
    [DEFECT_STRICT_SPANS_EXEC_WRITE] = {"wqm-strict-spans-exec-write"},
    [DEFECT_SWITCH_BEFORE_INIT] = {"wqm-switch-before-init", CRASH_IN_VERIFIER "|" USE_WITHOUT_DEF},
    [DEFECT_LIVE_MASK_INHERITS_NEEDS] = {"wqm-live-mask-inherits-needs"},
    [DEFECT_KILL_CLOBBERS_SCC] = {"wqm-kill-clobbers-scc"},
    [DEFECT_KILL_ORDERED_INVERTED] = {"wqm-kill-ordered-inverted"},
    [DEFECT_KILL_INACTIVE_LANES] = {"wqm-kill-inactive-lanes"},
    [DEFECT_KILL_CONSTANT_MASK] = {"wqm-kill-constant-mask"},
    [DEFECT_WATERFALL_LOSES_HELPERS] = {"wqm-waterfall-loses-helpers"},

    // It reads past a hash table. If it finds a stale index there, a switch may go anywhere.
    [DEFECT_DEBUG_HAS_NO_INDEX] = {"wqm-debug-has-no-index", "*"},
    [DEFECT_SCC_LIVE_OUT] = {"wqm-scc-live-out", CRASH_IN_PASS},
    [DEFECT_QUERY_FIRST] = {"wqm-query-first", CRASH_IN_PASS "|Bad instruction parent pointer"},
    [DEFECT_IDLE_KILL_NO_SUCCESSOR] = {"wqm-idle-kill-no-successor", CRASH_IN_PASS
                                       "|" CRASH_IN_VERIFIER "|SIG* in *::print*|MBB exits via*"},

    [DEFECT_NO_VREGS_PROPERTY] = {"wqm-no-vregs-property", "Function has NoVRegs property*"},
    [DEFECT_QUERY_LOSES_DEAD] = {"wqm-query-loses-dead", "*dead slot has no dead flag*"},
    [DEFECT_QUERY_LOSES_SUBREG] =
        {"wqm-query-loses-subreg",
         "Inconsistent valno->def|Illegal * register for instruction|Copy Instruction is illegal*"},
    [DEFECT_SAVED_MASK_UNUSED] = {"wqm-saved-mask-unused",
                                  "*has no live interval*|" CRASH_IN_VERIFIER},
    [DEFECT_KILL_STALE_VCC] = {"wqm-kill-stale-vcc", "*No live segment at use*"},
    [DEFECT_STRICT_16_BIT] = {"wqm-strict-16-bit", "*Too few operands*"},
    [DEFECT_SET_INACTIVE_STALE_MASK] = {"wqm-set-inactive-stale-mask",
                                        "*doesn't read the register*"},
    [DEFECT_SET_INACTIVE_SPLITS_VALUE] = {"wqm-set-inactive-splits-value",
                                          "*Multiple connected components*"},
    [DEFECT_WHOLE_WAVE_CLASS] = {"wqm-whole-wave-class",
                                 "*Illegal virtual register for instruction*"},
    [DEFECT_INIT_INPUT_NOT_ARGUMENT] = {"wqm-init-input-not-argument",
                                        CRASH_IN_PASS "|" USE_WITHOUT_DEF},

    [DEFECT_KILL_MASK_XOR] = {"wqm-kill-mask-xor", .fixed_in = 20},
    [DEFECT_IDLE_KILL_SECOND_BRANCH] = {"wqm-idle-kill-second-branch",
                                        "MBB exits via*|MBB has unexpected successors*",
                                        .fixed_in = 21},
};
