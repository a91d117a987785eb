// Runs a program on four inputs at once.
#pragma once

#include "oracles/exec/hexagon/memory.h"

// Something that the function let its caller or a callee see, in some of the lanes.
struct event {
    enum event_kind kind;
    uint8_t lanes;
    mir_reg reg;
    const struct mir_instr *instr;
    struct slot value;
};

enum ending {
    ENDING_FINISHED,
    ENDING_UNDEFINED,   // a branch or an address depended on an undefined value
    ENDING_NULL_STORE,  // it stored near address 0, where inputs may alias
    ENDING_UNREACHABLE, // it entered an empty block with no successor
    ENDING_TOO_LONG,
    ENDING_UNSUPPORTED,
};

struct lane {
    enum ending ending;
    const struct mir_instr
        *unsupported; // with ENDING_UNSUPPORTED, unless no one instruction is at fault
    uint64_t steps;
    uint32_t calls;
    // Digests of the opaque instructions that ran, with their inputs: all of them in any order, and
    // those with side effects in order.
    uint64_t opaque_values, opaque_effects;
    uint32_t next_step, last_block;
};

struct machine {
    struct program *program;
    struct memory memory;
    LIST(struct event) events;
    struct lane lanes[LANES];
    // Stop where the function's behaviour is undefined. Otherwise an undefined value is just some
    // value, as it is on the hardware.
    bool strict;
    uint64_t step_limit;
    uint32_t active, waiting; // a bit for each lane
};

// A machine whose lanes hold the inputs from `first_input` on. It has the program's slots to
// itself until its run is over.
struct machine *hexagon_machine_new(struct arena *arena, struct program *program,
                                    uint64_t first_input, bool unaliased);

// What a physical register holds on entry.
uint32_t hexagon_machine_argument(const struct machine *machine, uint32_t lane,
                                  const struct physical *physical);

// Runs some lanes until each has its `ending`.
void hexagon_machine_run(struct machine *machine, uint32_t lanes);

#define EACH_LANE(lane, set)                                         \
    for (uint32_t lane##_left = (set), lane;                         \
         lane##_left && ((lane) = __builtin_ctz(lane##_left), true); \
         lane##_left &= lane##_left - 1)

// The lanes in which either word of a slot is undefined.
static inline uint32_t undefined_lanes(uint32_t undefined) {
    return (undefined | undefined >> LANES) & ALL_LANES;
}
