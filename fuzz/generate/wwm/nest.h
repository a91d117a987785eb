// Nested ifs and loops, as they stand just after PHI elimination: a phi is a register that each
// predecessor copies a value into, and that its block copies out of.
//
// A region is opened by one step and closed by a later one; whatever is emitted between them is
// its body. Every loop ends within three trips.
#pragma once

#include "fuzz/generate/shader/builder.h"

struct nest {
    struct builder *builder;
    const struct mir_opcode *mask_branch;
    bool shares_phis;      // two phis with the same operands may be given one register
    bool shares_headers;   // a divergent loop may start with another, in the same block
    bool joins_three_ways; // a uniform branch may go straight to the end of a divergent `if`
    // Set once a loop has a way in or out besides its one preheader and its last latch.
    bool has_irregular_loop;
    LIST(struct nested_region) regions; // the open ones, innermost last
};

// These do nothing where regions are nested too deeply already.
void nest_open_divergent_if(struct nest *nest);
void nest_open_uniform_if(struct nest *nest);
void nest_open_divergent_loop(struct nest *nest);
void nest_open_uniform_loop(struct nest *nest);

// Branch, on some condition, to the end of an open region, or to the header of the innermost one.
// They do nothing where that is not possible.
void nest_break(struct nest *nest);
void nest_continue(struct nest *nest);

// Moves on to the next part of the innermost region, or closes it. False if none is open.
bool nest_close(struct nest *nest);
