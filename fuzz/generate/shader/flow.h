// Structured control flow, lowered to EXEC arithmetic as LLVM lowers it before si-wqm.
//
// A region is opened by one step and closed by a later one; whatever is emitted between them is
// its body. Every loop ends within three trips.
#pragma once

#include "fuzz/generate/shader/builder.h"

struct flow {
    struct builder *builder;
    // Whether lanes may leave for good. If so, a join restores only the lanes that went around.
    bool loses_lanes;
    bool has_phis; // as copies, which have not been coalesced
    bool drains;   // each region ends with builder_drain
    // A divergent loop's scalars tell how long its helpers went on, which si-wqm may choose.
    bool keeps_divergent_scalars;
    LIST(struct region) regions; // the open ones, innermost last
};

// These do nothing where regions are nested too deeply already.
void flow_open_divergent_if(struct flow *flow);
void flow_open_uniform_if(struct flow *flow);
void flow_open_divergent_loop(struct flow *flow);
void flow_open_uniform_loop(struct flow *flow);

// Leaves the innermost loop on some condition. Does nothing where that is not possible.
void flow_break(struct flow *flow);
// Moves on to the innermost region's else arm, or closes it. False if none is open.
bool flow_close(struct flow *flow);

// Ends the block, and goes on in its only successor. SCC may be live across the edge.
void flow_continue_in_new_block(struct flow *flow);

// Branches, on a uniform condition, to a new block that the caller fills and gives no successor.
// Returns the block in which the rest of the function goes on.
struct mir_block *flow_branch_to_exit(struct flow *flow);

// LLVM's loop for an operand that must be uniform: each trip serves the lanes that share a value.
struct waterfall {
    struct mir_operand uniform; // the value of this trip
    struct mir_operand entry_exec, waiting;
    struct mir_block *header;
};

struct waterfall flow_open_waterfall(struct flow *flow);
void flow_close_waterfall(struct flow *flow, const struct waterfall *waterfall);
