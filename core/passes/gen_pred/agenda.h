// The order in which instructions are tried, which decides whether some are rewritten at all.
//
// It is the order of sweeping a growing list again and again, where a sweep covers what was listed
// when it began. But an instruction gets a turn only after something has changed for it.
#pragma once

#include "core/mir/function.h"

struct agenda {
    struct arena *arena;
    struct listing *listings;    // by instruction id
    LIST(struct turn) turns;     // a binary heap
    uint32_t sweep, place;       // of the current turn
    uint32_t listed, sweep_size; // how many are on the list, and were when the sweep began
};

// An empty agenda for the instructions that the function has now.
struct agenda agenda_open(const struct mir_function *function);
// Gives `instr` a turn when a sweep next reaches it. The first call puts it at the end of the list.
void agenda_add(struct agenda *agenda, struct mir_instr *instr);
// NULL when no turn is left.
struct mir_instr *agenda_next(struct agenda *agenda);
