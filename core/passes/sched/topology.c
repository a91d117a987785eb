// Every unit has a level above those of its predecessors. Levels start far apart, so that a new
// unit or edge moves only its neighbourhood.
#include "core/passes/sched/state.h"

enum { LEVEL_SPACING = 1 << 10 };

void sched_number_units(struct state *state) {
    uint32_t *preds_left = ARENA_ARRAY(state->arena, uint32_t, state->units.count);
    struct unit **sorted = ARENA_ARRAY(state->arena, struct unit *, state->units.count + 1);
    uint32_t count = 0;
    for (uint32_t number = 0; number < state->units.count; number++) {
        sorted[count] = state->units.items[number];
        preds_left[number] = sorted[count]->edges[PREDS].count;
        count += !preds_left[number];
    }
    for (uint32_t next = 0; next < count; next++) {
        struct unit *unit = sorted[next];
        unit->level = (uint64_t)(next + 1) * LEVEL_SPACING;
        sched_count_registers(unit);
        EDGES_EACH(edge, unit->edges[SUCCS]) {
            sorted[count] = edge->unit;
            count += !--preds_left[edge->unit->number];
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
        EDGES_EACH(edge, raised->edges[SUCCS]) {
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
        EDGES_EACH(edge, unit->edges[SUCCS]) {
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
