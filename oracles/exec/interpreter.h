// The execution oracle: what an interpreter offers to the rest of the product.
//
// Inputs come from a fixed sequence that does not depend on register or block numbers, so a
// verdict is the same in every process, and trying more inputs only adds to the earlier ones.
#pragma once

#include "core/mir/function.h"
#include "core/support/error.h"
#include "core/support/text.h"

// What a function defines on each input. Only its interpreter looks inside.
struct behaviour;

enum effort {
    EFFORT_QUICK,    // a few inputs, for fuzzing
    EFFORT_THOROUGH, // many, for a person's file
};

enum exec_match {
    EXEC_SAME,
    EXEC_DIFFERENT,
    EXEC_UNKNOWN, // no sound conclusion: the pass made something that cannot be run
};

// One executed instruction of a wave.
struct lane_step {
    const struct mir_instr *instr;
    // A character a lane: # live, h helper, s inactive but run strictly, ? either way, . off.
    const char *lanes;
    bool is_faulty; // it has the effect that differs
};

enum { MOST_LANE_STEPS = 400 };

// The first steps of the two runs that differ.
struct lane_picture {
    LIST(struct lane_step) steps[2]; // of the input, and of the result
    int lane;                        // that differs, or -1
};

struct exec_report {
    // Short and free of numbers: what differs ("a stored value"), or why nothing can be concluded.
    const char *reason;
    // If not NULL, a difference appends the inputs, the expected value and the actual one.
    struct text *detail;
    // If not NULL, a difference between waves fills it in, from the arena. It starts zeroed.
    struct lane_picture *picture;
};

struct exec_options {
    uint64_t seed; // which input; seed N is input N of the fixed sequence
    bool trace;
};

struct interpreter {
    // Runs a function as the pass receives it. Returns NULL, with a reason, unless it ends on some
    // input with something defined to compare. The result lives in `arena`.
    const struct behaviour *(*observe)(struct arena *arena, const struct mir_function *input,
                                       enum effort effort, struct exec_report *report);
    // Runs the pass's result on the same inputs, and compares what the input defined.
    enum exec_match (*compare)(struct arena *arena, const struct behaviour *expected,
                               const struct mir_function *result, struct exec_report *report);
    // Runs a function once, and appends what it did, for a person.
    bool (*show)(struct arena *arena, const struct mir_function *function,
                 const struct exec_options *options, struct text *out, struct error *error);
};
