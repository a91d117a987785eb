// Chooses where in a block a mode switch goes.
#pragma once

#include "core/passes/wqm/shader.h"

// A block as it was before any switch went in. Place N lies just before its Nth instruction, and
// place `end` after the last.
struct places {
    struct shader *shader;
    struct mir_block *block;
    LIST(struct place) list;
    uint32_t end;
    uint32_t first_terminator; // or `end`
    uint32_t after_exec_ready; // where EXEC is set up
    uint32_t after_prologue;   // where the live mask is saved as well
    uint32_t last_switch;
    struct mir_instr *last_scc_save; // that went in with the last switch, or NULL
    bool knows_scc;
};

struct place {
    struct mir_instr *instr; // NULL at the end
    // If SCC is live here, the place after its last reader, or one past the end if it is live out.
    // Otherwise 0. Valid once `knows_scc` is set.
    uint32_t scc_live_until;
};

// A switch, and the places between which it may go.
struct request {
    uint32_t earliest, latest;
    mode_set from, to; // `to` has every mode that would do
    enum mode outer;   // `from`, or the plain mode around it if it is strict
    bool wqm_follows;
};

struct placement {
    struct mir_instr *before; // NULL for the end of the block
    bool among_terminators;
    bool is_overridden; // it lies above the previous switch, which only imitation allows
};

// Makes `places` describe `block`, reusing its memory.
void list_places(struct places *places, struct mir_block *block);

// Saves and restores SCC around the place that it returns, if that is needed.
struct placement place_switch(struct places *places, const struct request *request);

static inline bool leaves_wqm(const struct request *request) {
    return request->outer == MODE_WQM && request->to == MODE_EXACT;
}

static inline bool enters_wqm(const struct request *request) {
    return request->outer == MODE_EXACT && request->to == MODE_WQM;
}
