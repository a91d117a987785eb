// Where each register holds a value that is still to be read, on MIR in or out of SSA form.
//
// A virtual register's parts are its sub-register lanes. A physical register's parts are its units:
// bit N stands for its Nth unit, and every register that shares a unit counts. Debug instructions
// read nothing, a PHI reads at the end of each predecessor, a bundle acts as its first instruction,
// and a call's register mask writes nothing.
//
// A register is analysed when it is first asked about, in time that follows its operands and the
// blocks where it is live. Results hold until an instruction is added or moved, or an edge changes.
#pragma once

#include "core/mir/function.h"

enum liveness_grain {
    LIVENESS_BY_LANE,
    // A virtual register is live as a whole, as in the main range of LLVM's live interval: reading
    // a part reads all of it, and so does writing a part without `undef`.
    LIVENESS_BY_REGISTER,
};

// An instruction that reads or writes the register, or the top of a block where it is live.
struct live_point {
    struct mir_instr *instr; // NULL at the top of a block
    struct mir_block *block;
    // The nearest earlier point of this block that writes, or else its top, or else NULL.
    const struct live_point *source;
    mir_lanes reads, writes; // a def of the whole register, or an `undef` one, writes every lane
    mir_lanes live_before, live_after;
    uint32_t id;       // dense, and unique among the points of all registers, for side tables
    uint32_t position; // private
};

struct live_range {
    struct live_point *points; // in layout order
    uint32_t count;
};

// Everything that it returns lives in `arena`.
struct liveness *liveness_new(struct arena *arena, const struct mir_function *function,
                              enum liveness_grain grain);

const struct live_range *liveness_range(struct liveness *liveness, mir_reg reg);

// The parts of `reg` that are live at a place.
mir_lanes live_before(struct liveness *liveness, mir_reg reg, const struct mir_instr *instr);
mir_lanes live_after(struct liveness *liveness, mir_reg reg, const struct mir_instr *instr);
mir_lanes live_into(struct liveness *liveness, mir_reg reg, const struct mir_block *block);
mir_lanes live_out_of(struct liveness *liveness, mir_reg reg, const struct mir_block *block);

// Where the value at a place comes from: the last point of its block before it that writes, or
// else the block's top, or else NULL.
const struct live_point *live_source_before(struct liveness *liveness, mir_reg reg,
                                            const struct mir_instr *instr);
const struct live_point *live_source_at_end(struct liveness *liveness, mir_reg reg,
                                            const struct mir_block *block);

// The point at which `instr` writes `reg`, or NULL.
const struct live_point *live_def_at(struct liveness *liveness, mir_reg reg,
                                     const struct mir_instr *instr);

// The instruction that stands for `instr`: the first of its bundle, or else itself.
static inline struct mir_instr *bundle_head(struct mir_instr *instr) {
    while (instr->flags & MIR_BUNDLED_PRED)
        instr = instr->previous;
    return instr;
}
