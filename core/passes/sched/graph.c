// The scheduler's own copy of the unit graph, which it edits as it goes.
#include "core/passes/sched/state.h"

#include <string.h>

static void attach(struct unit *unit, struct edge edge) {
    struct unit *pred = edge.unit;
    unit->edges[PREDS].items[unit->edges[PREDS].count++] = edge;
    pred->edges[SUCCS].items[pred->edges[SUCCS].count++] = edge_towards(edge, unit);
    unit->data_counts[PREDS] += edge.kind == SCHED_DATA;
    pred->data_counts[SUCCS] += edge.kind == SCHED_DATA;
    pred->succs_left += !unit->scheduled;
    unit->duties |= (edge.reg != 0) * CARRIES_REGISTER;
    pred->duties |= (edge.reg != 0) * CARRIES_REGISTER;
}

static uint8_t duties_of(const struct dag_node *node) {
    return node->writes_physical * WRITES_REGISTER | (node->partner != DAG_NONE) * MARKS_CALL;
}

static unit_list reserve_units(struct arena *arena, uint32_t capacity) {
    return (unit_list){ARENA_ARRAY(arena, struct unit *, capacity), 0, capacity};
}

void sched_load_graph(struct state *state, const struct sched_graph *graph) {
    uint32_t count = graph->unit_count, edge_count = 0;
    for (uint32_t number = 0; number < count; number++)
        edge_count += graph->units[number].pred_count;
    struct unit *units = ARENA_ARRAY(state->arena, struct unit, count);
    struct edge *edges = ARENA_ARRAY(state->arena, struct edge, 2 * edge_count);
    state->units = reserve_units(state->arena, count);
    state->queue = reserve_units(state->arena, count);
    state->sequence = reserve_units(state->arena, count);
    state->work = reserve_units(state->arena, count);

    for (uint32_t number = 0; number < count; number++) {
        const struct sched_unit *given = &graph->units[number];
        struct unit *unit = state->units.items[state->units.count++] = &units[number];
        unit->number = number;
        unit->node = given->node;
        unit->ending = state->nodes[given->node].kind;
        unit->latency = given->latency;
        unit->defs_left = given->def_count;
        unit->traits = given->traits;
        unit->edges[PREDS] = (edge_list){edges, 0, given->pred_count};
        unit->edges[SUCCS] = (edge_list){edges + given->pred_count, 0, given->succ_count};
        edges += given->pred_count + given->succ_count;
    }
    for (uint32_t number = 0; number < count; number++) {
        const struct sched_link *link = graph->units[number].preds;
        for (uint32_t left = graph->units[number].pred_count; left; left--, link++)
            attach(&units[number],
                   (struct edge){&units[link->unit], link->latency, link->reg, link->kind});
    }
    for (uint32_t index = 0; index < state->node_count; index++)
        units[state->members[index].unit].duties |= duties_of(&state->nodes[index]);
}

static void make_room(struct arena *arena, edge_list *list) {
    if (list->count == list->capacity)
        list->items = list_grow(arena, list->items, &list->capacity, sizeof *list->items);
}

struct unit *sched_new_unit(struct state *state, enum sched_step_kind kind, uint32_t node) {
    struct unit *unit = ARENA_NEW(state->arena, struct unit);
    unit->number = state->units.count;
    unit->kind = kind;
    unit->node = node;
    unit->duties = node == DAG_NONE ? 0 : duties_of(&state->nodes[node]);
    unit->ending = node == DAG_NONE ? DAG_KINDS : state->nodes[node].kind;
    unit->unsettled = true;
    make_room(state->arena, &unit->edges[PREDS]);
    make_room(state->arena, &unit->edges[SUCCS]);
    LIST_PUSH(state->arena, &state->units, unit);
    return unit;
}

static struct edge *find_edge(edge_list list, struct edge wanted) {
    EDGES_EACH (edge, list) {
        if (edge->unit == wanted.unit && edge->kind == wanted.kind && edge->reg == wanted.reg)
            return edge;
    }
    return NULL;
}

static void note_change(struct state *state, struct unit *unit, struct unit *pred) {
    pred->unsettled |= unit->scheduled;
    if (!unit->scheduled)
        sched_forget_distance(state, unit, PREDS);
    sched_forget_distance(state, pred, SUCCS);
}

void sched_link(struct state *state, struct unit *unit, struct edge edge) {
    struct unit *pred = edge.unit;
    struct edge *existing = find_edge(unit->edges[PREDS], edge);
    if (existing && existing->latency >= edge.latency)
        return;
    if (existing) {
        existing->latency = edge.latency;
        find_edge(pred->edges[SUCCS], edge_towards(edge, unit))->latency = edge.latency;
    } else {
        make_room(state->arena, &unit->edges[PREDS]);
        make_room(state->arena, &pred->edges[SUCCS]);
        attach(unit, edge);
        sched_keep_levels(state, pred, unit);
    }
    note_change(state, unit, pred);
}

void sched_order_after(struct state *state, struct unit *unit, struct unit *earlier) {
    sched_link(state, unit, (struct edge){earlier, .kind = SCHED_ARTIFICIAL});
}

static void remove_edge(edge_list *list, struct edge wanted) {
    struct edge *edge = find_edge(*list, wanted);
    memmove(edge, edge + 1, (size_t)(list->items + --list->count - edge) * sizeof *edge);
}

void sched_unlink(struct state *state, struct unit *unit, struct edge edge) {
    struct unit *pred = edge.unit;
    remove_edge(&unit->edges[PREDS], edge);
    remove_edge(&pred->edges[SUCCS], edge_towards(edge, unit));
    unit->data_counts[PREDS] -= edge.kind == SCHED_DATA;
    pred->data_counts[SUCCS] -= edge.kind == SCHED_DATA;
    pred->succs_left -= !unit->scheduled;
    note_change(state, unit, pred);
}

// Settles the unit's distance if its neighbours' are known, and otherwise puts those on the stack.
static bool settle(struct state *state, struct unit *unit, enum side side) {
    uint32_t longest = 0, waiting = state->work.count;
    EDGES_EACH (edge, unit->edges[side]) {
        struct distance further = edge->unit->distances[side];
        if (!further.known)
            LIST_PUSH(state->arena, &state->work, edge->unit);
        uint32_t length = further.cycles + edge->latency;
        longest = length > longest ? length : longest;
    }
    unit->distances[side] = (struct distance){longest, waiting == state->work.count};
    return unit->distances[side].known;
}

void sched_measure(struct state *state, struct unit *unit, enum side side) {
    uint32_t base = state->work.count;
    while (!settle(state, unit, side) && !state->result->stuck)
        while (state->work.count > base) {
            struct unit *top = state->work.items[state->work.count - 1];
            if (top->distances[side].known || settle(state, top, side))
                state->work.count--;
        }
    state->work.count = base;
}

// Nothing asks for the depth of a placed unit, so that is forgotten only when it is taken back.
void sched_forget_distance(struct state *state, struct unit *unit, enum side side) {
    if (!unit->distances[side].known)
        return;
    uint32_t base = state->work.count;
    unit->distances[side].known = false;
    for (;; unit = LIST_POP(&state->work)) {
        EDGES_EACH (edge, unit->edges[!side]) {
            edge->unit->unsettled |= side == SUCCS && unit->scheduled;
            if (edge->unit->distances[side].known && !(side == PREDS && edge->unit->scheduled)) {
                edge->unit->distances[side].known = false;
                LIST_PUSH(state->arena, &state->work, edge->unit);
            }
        }
        if (state->work.count == base)
            return;
    }
}
