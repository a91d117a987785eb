// The ready units, and the four schedulers' ways of choosing among them.
//
// The preferences are not a total order, so the order of the queue decides too: the first unit is
// held against each later one in turn. Every comparison returns a positive number if its second
// unit should be placed first, a negative one if its first should, and 0 if it has no view.
#include "core/passes/sched/state.h"

#include <stdlib.h>

enum { CANDIDATE_LIMIT = 1000, SINK_PRIORITY = 0xffff, PRIORITY_BITS = 29 };

#define UNRANKED UINT64_MAX

#define LOWER_WINS(first, second) (((first) > (second)) - ((first) < (second)))

// Such a unit lengthens no live range by staying close to its users.
static bool belongs_with_users(const struct unit *unit) {
    return (unit->ending == DAG_TOKEN_FACTOR) | (unit->ending == DAG_COPY_TO_REG) |
           (!unit->data_counts[PREDS] & (unit->data_counts[SUCCS] != 0));
}

static uint32_t register_priority(const struct unit *unit) {
    bool is_sink = !unit->data_counts[SUCCS] & (unit->data_counts[PREDS] != 0);
    return !belongs_with_users(unit) * (is_sink ? SINK_PRIORITY : unit->sethi_ullman);
}

// The height of the user that was placed last. A copy to a register counts as one above its own.
static uint32_t find_nearest_user(struct state *state, struct unit *unit) {
    struct copy {
        struct unit *unit;
        uint32_t steps;
    } from = {unit, 0};
    LIST(struct copy) copies = {0};
    for (uint32_t nearest = 0;; from = LIST_POP(&copies)) {
        EDGES_EACH (edge, from.unit->edges[SUCCS]) {
            if (edge->kind != SCHED_DATA)
                continue;
            bool is_copy = edge->unit->ending == DAG_COPY_TO_REG;
            uint32_t height = from.steps + (is_copy ? 1 : unit_height(state, edge->unit));
            nearest = height > nearest ? height : nearest;
            if (is_copy && edge->unit->data_counts[SUCCS])
                LIST_PUSH(state->arena, &copies, (struct copy){edge->unit, height});
        }
        if (!copies.count)
            return nearest;
    }
}

// Later source comes first, and a node with no place in the source before any.
static uint32_t source_rank(const struct state *state, const struct unit *unit) {
    return unit->node == DAG_NONE ? 0 : -state->nodes[unit->node].order;
}

// The major key holds, from the top: whether the unit can wait, its place in the source, whether it
// defines no physical register, and its priority. The first two are its lead. The minor key holds
// its nearest user and how many values it reads. Both hold while its users stay placed.
static void rank(const struct state *state, struct unit *unit, uint32_t nearest_user) {
    bool joins = !!(unit->traits & SCHED_DEFINES_PHYSICAL) & !state->options[DAG_NO_PHYSREG_JOIN];
    uint64_t lead = (uint64_t)!(unit->traits & SCHED_LOW) << 32 |
                    (state->scheduler == DAG_SOURCE ? source_rank(state, unit) : 0);
    unit->major_key = (lead << 1 | !joins) << PRIORITY_BITS | register_priority(unit);
    unit->minor_key = (uint64_t)~nearest_user << 32 | unit->data_counts[PREDS];
}

static uint32_t priority_in(uint64_t major_key) {
    return major_key & ((1U << PRIORITY_BITS) - 1);
}

// An unsettled unit may join in the middle of a repair, so it is ranked when it is first compared.
void sched_enqueue(struct state *state, struct unit *unit) {
    unit->ticket = ++state->tickets;
    rank(state, unit, unit->nearest_user);
    unit->major_key |= unit->unsettled * UNRANKED;
    LIST_PUSH(state->arena, &state->queue, unit);
}

static struct unit *take_at(struct state *state, uint32_t position) {
    struct unit *unit = state->queue.items[position];
    state->queue.items[position] = LIST_POP(&state->queue);
    unit->ticket = 0;
    return unit;
}

void sched_dequeue(struct state *state, struct unit *unit) {
    uint32_t position = 0;
    while (state->queue.items[position] != unit)
        position++;
    take_at(state, position);
}

// Reading an induction variable after its step costs a copy, which counts as one cycle.
static int32_t copy_penalty(const struct state *state, const struct unit *unit) {
    if (!state->result->events[SCHED_VREG_CYCLE] || unit->in_vreg_cycle)
        return 0;
    EDGES_EACH (edge, unit->edges[PREDS]) {
        if (edge->kind == SCHED_DATA && edge->unit->in_vreg_cycle &&
            edge->unit->ending == DAG_COPY_FROM_REG)
            return 1;
    }
    return 0;
}

static bool would_stall(const struct state *state, const struct unit *unit, uint32_t height) {
    return height > state->cycle ||
           (unit->node != DAG_NONE && state->pipeline.busy_for[state->nodes[unit->node].pipe]);
}

// `required` is a trait without which a unit's latency is of no interest, or 0.
static int compare_latency(struct state *state, struct unit *first, struct unit *second,
                           uint8_t required) {
    bool first_counts = (first->traits & required) == required;
    bool second_counts = (second->traits & required) == required;
    if (!first_counts && !second_counts)
        return 0;
    int32_t first_penalty = copy_penalty(state, first);
    int32_t second_penalty = copy_penalty(state, second);
    uint32_t first_height = unit_height(state, first) + first_penalty;
    uint32_t second_height = unit_height(state, second) + second_penalty;
    bool first_stalls = first_counts && would_stall(state, first, first_height);
    bool second_stalls = second_counts && would_stall(state, second, second_height);
    if (first_stalls != second_stalls)
        return first_stalls - second_stalls;
    if (first_height != second_height && (first_stalls || !state->pipeline.table))
        return LOWER_WINS(first_height, second_height);
    int32_t deeper = ((int32_t)unit_depth(state, second) - second_penalty) -
                     ((int32_t)unit_depth(state, first) - first_penalty);
    return deeper ? deeper : first->latency - second->latency;
}

static int compare_paths(struct state *state, struct unit *first, struct unit *second) {
    int higher = (int)(unit_height(state, first) - unit_height(state, second));
    return higher ? higher : (int)(unit_depth(state, second) - unit_depth(state, first));
}

// An argument of a later call moves above a call only if that frees more than its results take.
static uint64_t major_key_against(const struct state *state, const struct unit *unit,
                                  const struct unit *other) {
    if (!(other->traits & SCHED_CALL && unit->traits & SCHED_CALL_OPERAND))
        return unit->major_key;
    uint32_t priority = priority_in(unit->major_key);
    uint32_t results = state->members[unit->node].result_count;
    return unit->major_key - (results < priority ? results : priority);
}

static int compare_around_call(struct state *state, struct unit *first, struct unit *second) {
    uint64_t first_key = major_key_against(state, first, second);
    uint64_t second_key = major_key_against(state, second, first);
    if (first_key != second_key)
        return LOWER_WINS(first_key, second_key);
    if (source_rank(state, first) != source_rank(state, second))
        return LOWER_WINS(source_rank(state, first), source_rank(state, second));
    if (first->minor_key != second->minor_key)
        return LOWER_WINS(first->minor_key, second->minor_key);
    bool needs_registers = priority_in(first_key);
    return needs_registers ? 0 : compare_paths(state, first, second);
}

static int compare_hybrid(struct state *state, struct unit *first, struct unit *second) {
    if (first->pressure_change || second->pressure_change)
        return first->pressure_change - second->pressure_change;
    return compare_latency(state, first, second, SCHED_PREFERS_ILP);
}

static int compare_ilp_pressure(const struct state *state, const struct unit *first,
                                const struct unit *second) {
    if (!state->options[DAG_NO_PRESSURE]) {
        int view = first->pressure_change - second->pressure_change;
        if (!view && first->pressure_change > 0)
            view = belongs_with_users(second) - belongs_with_users(first);
        if (view)
            return view;
    }
    return state->options[DAG_NO_LIVE_USES] ? 0 : second->live_uses - first->live_uses;
}

static int compare_ilp(struct state *state, struct unit *first, struct unit *second) {
    int view = compare_ilp_pressure(state, first, second);
    if (view)
        return view;
    uint32_t first_height = unit_height(state, first), second_height = unit_height(state, second);
    if (!state->options[DAG_NO_STALLS] &&
        would_stall(state, first, first_height) != would_stall(state, second, second_height))
        return first_height > second_height ? 1 : -1;
    int window = state->options[DAG_REORDER_WINDOW];
    if (!state->options[DAG_NO_CRITICAL_PATH]) {
        int deeper = (int)(unit_depth(state, second) - unit_depth(state, first));
        if (abs(deeper) > window)
            return deeper;
    }
    int higher = (int)(first_height - second_height);
    return !state->options[DAG_NO_HEIGHT] && abs(higher) > window ? higher : 0;
}

static int compare_keys(const struct unit *first, const struct unit *second) {
    return 2 * LOWER_WINS(first->major_key, second->major_key) +
           LOWER_WINS(first->minor_key, second->minor_key);
}

static int compare_closely(struct state *state, struct unit *first, struct unit *second) {
    if ((first->major_key ^ second->major_key) >> (PRIORITY_BITS + 1))
        return LOWER_WINS(first->major_key, second->major_key);
    if ((first->traits | second->traits) & SCHED_CALL)
        return compare_around_call(state, first, second);
    int view = state->scheduler == DAG_LIST_ILP      ? compare_ilp(state, first, second)
               : state->scheduler == DAG_LIST_HYBRID ? compare_hybrid(state, first, second)
                                                     : 0;
    view = view ? view : compare_keys(first, second);
    if (view)
        return view;
    return state->options[DAG_NO_CYCLES] ? compare_paths(state, first, second)
                                         : compare_latency(state, first, second, 0);
}

// Unless pressure is tracked, the keys alone decide most comparisons.
static bool overtakes(struct state *state, struct unit *best, struct unit *unit) {
    int view = compare_keys(best, unit);
    if (!view | !!state->pressure | ((best->traits | unit->traits) & SCHED_CALL))
        view = compare_closely(state, best, unit);
    return (view > 0) | (!view & (unit->ticket < best->ticket));
}

static void prepare_candidate(struct state *state, struct unit *unit) {
    if (unit->major_key == UNRANKED)
        rank(state, unit, find_nearest_user(state, unit));
    if (state->pressure)
        sched_weigh_pressure(state, unit);
}

struct unit *sched_take_best(struct state *state) {
    uint32_t count = state->queue.count < CANDIDATE_LIMIT ? state->queue.count : CANDIDATE_LIMIT;
    if (count < 2)
        return count ? take_at(state, 0) : NULL;
    struct unit **queue = state->queue.items;
    uint32_t best = 0;
    prepare_candidate(state, queue[0]);
    for (uint32_t position = 1; position < count; position++) {
        prepare_candidate(state, queue[position]);
        best += overtakes(state, queue[best], queue[position]) * (position - best);
    }
    return take_at(state, best);
}
