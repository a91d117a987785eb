// What every C pass has in common.
//
// A C pass is right where LLVM is wrong. At each such place it calls pass_imitates, which notes
// that the input reached the defect and says which of the two behaviours to follow. A difference
// from LLVM is put down to a defect only when imitating it gives exactly LLVM's result, so a known
// defect cannot hide another.
#pragma once

#include "core/mir/function.h"

// A defect of LLVM's. Its reproducer is corpus/known/NAME.
struct llvm_defect {
    const char *name;
    // How it shows when LLVM crashes, hangs or fails its verifier: shell patterns, separated by
    // '|', for the crash's frames or the verifier's message. NULL if it only gives wrong code.
    const char *symptoms;
    unsigned fixed_in; // the first release without it, or 0
};

// A set of indices into a pass's `defects`.
typedef uint64_t defect_set;

struct pass_run {
    defect_set imitate; // in: empty, except to explain a difference
    defect_set reached; // out
};

// Call only where LLVM's behaviour would differ from the right one on this very input.
static inline bool pass_imitates(struct pass_run *run, unsigned defect) {
    run->reached |= (defect_set)1 << defect;
    return run->imitate >> defect & 1;
}

struct mir_pass {
    // Transforms a valid function in place, using its arena, and says whether it changed it.
    bool (*run)(struct mir_function *function, struct pass_run *run);
    const struct llvm_defect *defects;
    unsigned defect_count;
};
