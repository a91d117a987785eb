// Every unit has a level above those of its predecessors. Levels start far apart, so that a new
// unit or edge moves only its neighbourhood.
#include "core/passes/sched/state.h"

enum { LEVEL_SPACING = 1 << 10 };

// The Sethi-Ullman number is how many registers it takes to compute a unit's operands.
struct register_need {
    uint32_t most, ties;
};

static void add_need(struct register_need *need, const struct edge *pred) {
    uint32_t needed = pred->kind == SCHED_DATA ? pred->unit->sethi_ullman : 0;
    need->ties = needed > need->most ? 0 : need->ties + ((needed != 0) & (needed == need->most));
    need->most = needed > need->most ? needed : need->most;
}

static uint32_t total_need(struct register_need need) {
    return need.most + need.ties + !need.most;
}

void sched_count_registers(struct unit *unit) {
    struct register_need need = {0};
    EDGES_EACH (edge, unit->edges[PREDS])
        add_need(&need, edge);
    unit->sethi_ullman = total_need(need);
}

// Numbers the unit if this visit has numbered its predecessors, and otherwise stacks those.
static bool number_unit(struct state *state, struct unit *unit, uint64_t *level) {
    struct register_need need = {0};
    uint32_t depth = 0, waiting = state->work.count;
    EDGES_EACH (edge, unit->edges[PREDS]) {
        if (edge->unit->visit != state->visits)
            LIST_PUSH(state->arena, &state->work, edge->unit);
        uint32_t length = edge->unit->distances[PREDS].cycles + edge->latency;
        depth = length > depth ? length : depth;
        add_need(&need, edge);
    }
    if (state->work.count != waiting)
        return false;
    unit->visit = state->visits;
    unit->level = *level += LEVEL_SPACING;
    unit->distances[PREDS] = (struct distance){depth, true};
    unit->sethi_ullman = total_need(need);
    return true;
}

// The nodes' order is nearly topological for their units too, so the stack is seldom needed.
void sched_number_units(struct state *state) {
    uint64_t level = 0;
    state->visits++;
    for (uint32_t index = 0; index < state->node_count; index++) {
        struct unit *unit = state->units.items[state->members[index].unit];
        while (unit->node == index && unit->visit != state->visits &&
               !number_unit(state, unit, &level))
            while (state->work.count) {
                struct unit *top = state->work.items[state->work.count - 1];
                if (top->visit == state->visits || number_unit(state, top, &level))
                    state->work.count--;
            }
    }
}

void sched_keep_levels(struct state *state, struct unit *pred, struct unit *succ) {
    if (succ->level > pred->level)
        return;
    uint32_t base = state->work.count;
    succ->level = pred->level + 1;
    LIST_PUSH(state->arena, &state->work, succ);
    for (uint32_t next = base; next < state->work.count && !state->result->stuck; next++) {
        struct unit *raised = state->work.items[next];
        state->result->stuck = raised == pred; // the new edge closed a cycle
        EDGES_EACH (edge, raised->edges[SUCCS]) {
            if (edge->unit->level <= raised->level) {
                edge->unit->level = raised->level + 1;
                LIST_PUSH(state->arena, &state->work, edge->unit);
            }
        }
    }
    state->work.count = base;
}

bool sched_reaches(struct state *state, struct unit *from, const struct unit *to) {
    uint32_t base = state->work.count, visit = ++state->visits;
    for (struct unit *unit = from;; unit = LIST_POP(&state->work)) {
        EDGES_EACH (edge, unit->edges[SUCCS]) {
            if (edge->unit == to) {
                state->work.count = base;
                return true;
            }
            if (edge->unit->level < to->level && edge->unit->visit != visit) {
                edge->unit->visit = visit;
                LIST_PUSH(state->arena, &state->work, edge->unit);
            }
        }
        if (state->work.count == base)
            return false;
    }
}
