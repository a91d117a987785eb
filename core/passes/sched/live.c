// Physical registers are live from their last user, which is placed first, up to their definition.
// A unit that would overwrite one waits among the blocked units until it is free.
#include "core/passes/sched/state.h"

#include "core/mir/operands/registers.h"

#include <string.h>

struct live_register *sched_live(struct state *state, uint16_t reg) {
    for (uint32_t i = 0; i < state->live.count; i++)
        if (state->live.items[i].reg == reg)
            return &state->live.items[i];
    return NULL;
}

// A register that is live already keeps its last user: a chain of carries is one long range.
static void make_live(struct state *state, uint16_t reg, struct unit *def, struct unit *user) {
    struct live_register *live = sched_live(state, reg);
    if (live) {
        live->def = def;
        return;
    }
    LIST_PUSH(state->arena, &state->live, (struct live_register){0});
    live = &state->live.items[state->live.count - 1];
    for (; live > state->live.items && live[-1].reg > reg; live--)
        live[0] = live[-1];
    *live = (struct live_register){def, user, reg};
}

bool sched_lists_register(const register_list *list, uint16_t reg) {
    for (uint32_t i = 0; i < list->count; i++)
        if (list->items[i] == reg)
            return true;
    return false;
}

static void release(struct state *state, struct live_register *live) {
    uint16_t reg = live->reg;
    memmove(live, live + 1,
            (size_t)(state->live.items + --state->live.count - live) * sizeof *live);
    for (uint32_t i = state->blocked.count; i--;) {
        struct blocked_unit *blocked = &state->blocked.items[i];
        if (!sched_lists_register(&blocked->regs, reg))
            continue;
        struct unit *unit = blocked->unit;
        unit->blocked = false;
        if (unit->ready && !unit->ticket &&
            (can_be_placed(unit) || pass_imitates(state->run, SCHED_STALE_INTERFERENCE)))
            sched_enqueue(state, unit);
        *blocked = LIST_POP(&state->blocked);
    }
}

static uint32_t find_opcode(const struct state *state, const struct unit *unit, uint32_t opcode) {
    NODES_EACH (index, state, unit) {
        if (dag_has_opcode(&state->nodes[index], opcode))
            return index;
    }
    return DAG_NONE;
}

// Only the outermost call sequence is tracked.
static void open_call(struct state *state, struct unit *unit) {
    uint32_t end = find_opcode(state, unit, state->target->call_destroy);
    if (end == DAG_NONE || sched_live(state, CALL_RESOURCE))
        return;
    struct unit *start = unit_of_node(state, state->nodes[end].partner);
    start->call_end = unit;
    make_live(state, CALL_RESOURCE, start, unit);
}

static void release_if_defined_by(struct state *state, uint16_t reg, const struct unit *unit) {
    struct live_register *live = sched_live(state, reg);
    if (live && live->def == unit)
        release(state, live);
}

void sched_update_live(struct state *state, struct unit *unit) {
    EDGES_EACH (edge, unit->edges[PREDS]) {
        if (edge->reg)
            make_live(state, edge->reg, edge->unit, unit);
    }
    if (unit->duties & MARKS_CALL)
        open_call(state, unit);
    EDGES_EACH (edge, unit->edges[SUCCS]) {
        if (edge->reg)
            release_if_defined_by(state, edge->reg, unit);
    }
    release_if_defined_by(state, CALL_RESOURCE, unit);
}

void sched_revert_live_use(struct state *state, const struct unit *unit, uint16_t reg) {
    struct live_register *live = sched_live(state, reg);
    if (live && live->last_user == unit)
        release(state, live);
}

void sched_note_doubt(struct state *state, uint16_t reg, enum sched_defect defect) {
    LIST_EACH (known, &state->doubts) {
        if (known->reg == reg && known->defect == defect)
            return;
    }
    LIST_PUSH(state->arena, &state->doubts, (struct doubt){reg, defect});
}

// LLVM goes by height, which several users can share. That seldom does harm.
static struct unit *last_user_of(struct state *state, const struct unit *def, struct edge *first) {
    struct unit *lowest = first->unit, *last = first->unit;
    EDGES_EACH (edge, def->edges[SUCCS]) {
        if (edge->reg != first->reg)
            continue;
        lowest = unit_height(state, edge->unit) < unit_height(state, lowest) ? edge->unit : lowest;
        last = edge->unit->position < last->position ? edge->unit : last;
    }
    if (lowest != last)
        sched_note_doubt(state, first->reg, SCHED_LAST_USER_MISTAKEN);
    return lowest;
}

// LLVM tracks the start of an inner call in place of the outer call, and with no end.
static void reopen_call(struct state *state, struct unit *start) {
    bool is_inner = !start->call_end || sched_live(state, CALL_RESOURCE);
    if (is_inner && !pass_imitates(state->run, SCHED_INNER_CALL_REOPENED))
        return;
    make_live(state, CALL_RESOURCE, start, start->call_end);
    sched_live(state, CALL_RESOURCE)->last_user = start->call_end;
}

void sched_revert_live_defs(struct state *state, struct unit *unit) {
    if (unit->duties & MARKS_CALL &&
        find_opcode(state, unit, state->target->call_setup) != DAG_NONE)
        reopen_call(state, unit);
    sched_revert_live_use(state, unit, CALL_RESOURCE);
    EDGES_EACH (edge, unit->edges[SUCCS]) {
        if (edge->reg)
            make_live(state, edge->reg, unit,
                      sched_live(state, edge->reg) ? NULL : last_user_of(state, unit, edge));
    }
}

static void note_conflict(struct state *state, uint16_t reg) {
    if (!sched_lists_register(&state->conflicts, reg))
        LIST_PUSH(state->arena, &state->conflicts, reg);
}

// `writer` puts into `reg` its own value, or that of the node `source`.
static void check_write(struct state *state, const struct unit *writer, mir_reg reg,
                        uint32_t source) {
    LIST_EACH (live, &state->live) {
        if (live->reg != CALL_RESOURCE && live->def != writer &&
            (source == DAG_NONE || live->def->node != source) &&
            mir_regs_overlap(state->target->mir, reg, live->reg))
            note_conflict(state, live->reg);
    }
}

// Whether the chain from the end of the open call leads up to `inner` before that call's start.
static bool is_nested_in_call(struct state *state, const struct unit *call_end, uint32_t inner) {
    struct path {
        uint32_t node, depth;
    } path = {call_end->node, 1};
    while (state->members[path.node].glued_to != DAG_NONE)
        path.node = state->members[path.node].glued_to;
    LIST(struct path) paths = {0};
    struct names seen = {0};
    for (;; path = LIST_POP(&paths)) {
        if (path.node == inner)
            return true;
        const struct dag_node *node = &state->nodes[path.node];
        path.depth += dag_has_opcode(node, state->target->call_destroy);
        path.depth -= dag_has_opcode(node, state->target->call_setup);
        struct dag_chains chains = path.depth ? dag_chains_of(node) : (struct dag_chains){0};
        if (chains.count > 1) {
            const char *key = arena_copy(state->arena, &path, sizeof path);
            if (names_find(&seen, key, sizeof path) != NAME_ABSENT)
                chains.count = 0;
            names_set(&seen, state->arena, key, sizeof path, 0);
        }
        LIST_EACH (chain, &chains) {
            if (chain->kind == DAG_RESULT)
                LIST_PUSH(state->arena, &paths, (struct path){dag_producer(chain), path.depth});
        }
        if (!paths.count)
            return false;
    }
}

// Whether a call that is not inside this one must end after this one starts, and is not placed yet.
static bool must_await_call(struct state *state, const struct unit *unit, uint32_t end) {
    unit_list found = {0};
    uint32_t visit = ++state->visits;
    LIST_PUSH(state->arena, &found, unit_of_node(state, state->nodes[end].partner));
    while (found.count) {
        const struct unit *later = LIST_POP(&found);
        uint32_t other_end = find_opcode(state, later, state->target->call_destroy);
        if (later != unit && other_end != DAG_NONE && !is_nested_in_call(state, unit, other_end))
            return true;
        EDGES_EACH (edge, later->edges[SUCCS]) {
            if (!edge->unit->scheduled && edge->unit->visit != visit)
                LIST_PUSH(state->arena, &found, edge->unit);
            edge->unit->visit = visit;
        }
    }
    return false;
}

static bool is_call_blocked(struct state *state, const struct unit *unit, uint32_t end) {
    const struct live_register *call = sched_live(state, CALL_RESOURCE);
    if (!call)
        return state->cautious && must_await_call(state, unit, end);
    if (!call->last_user)
        return !dies_like_llvm(state, SCHED_INNER_CALL_REOPENED);
    return !is_nested_in_call(state, call->last_user, end);
}

static void check_node(struct state *state, const struct unit *unit, uint32_t index) {
    const struct dag_node *node = &state->nodes[index];
    if (dag_has_opcode(node, state->target->call_destroy) && is_call_blocked(state, unit, index)) {
        note_conflict(state, CALL_RESOURCE);
        state->result->events[SCHED_CALL_BLOCKED]++;
    }
    LIST_EACH (live, &state->live) {
        if (live->reg != CALL_RESOURCE && live->def != unit &&
            dag_mask_clobbers(state->target, node, live->reg))
            note_conflict(state, live->reg);
    }
    uint32_t source = node->kind == DAG_COPY_TO_REG ? dag_producer(&node->operands[2]) : DAG_NONE;
    struct dag_write_cursor cursor = {0};
    for (mir_reg reg; (reg = dag_next_write(node, &cursor));)
        check_write(state, unit, reg, source);
}

static bool find_conflicts(struct state *state, const struct unit *unit) {
    state->conflicts.count = 0;
    EDGES_EACH (edge, unit->edges[PREDS]) {
        const struct live_register *live = edge->reg ? sched_live(state, edge->reg) : NULL;
        if (edge->reg && !(live && live->def == unit))
            check_write(state, edge->unit, edge->reg, DAG_NONE);
    }
    NODES_EACH (index, state, unit) {
        if (state->nodes[index].writes_physical || state->nodes[index].partner != DAG_NONE)
            check_node(state, unit, index);
    }
    return state->conflicts.count;
}

static void set_aside(struct state *state, struct unit *unit) {
    uint32_t position = unit->blocked ? 0 : state->blocked.count;
    if (!unit->blocked)
        LIST_PUSH(state->arena, &state->blocked, (struct blocked_unit){unit});
    unit->blocked = true;
    while (state->blocked.items[position].unit != unit)
        position++;
    state->blocked.items[position].regs = state->conflicts;
    state->conflicts = (register_list){0};
}

struct unit *sched_first_unblocked(struct state *state, struct unit *unit) {
    while (unit && (state->live.count || state->cautious) && unit->duties &&
           find_conflicts(state, unit)) {
        set_aside(state, unit);
        unit = sched_take_best(state);
    }
    return unit;
}

static const struct unit *value_of(const struct unit *unit) {
    while (unit->same_value)
        unit = unit->same_value;
    return unit;
}

static bool reaches_readers(const struct state *state, uint16_t reg) {
    const struct unit *held = NULL;
    for (uint32_t position = state->sequence.count; position--;) {
        const struct unit *unit = state->sequence.items[position];
        bool reads = false;
        EDGES_EACH (edge, unit->edges[PREDS]) {
            if (edge->reg == reg && value_of(edge->unit) != held)
                return false;
            reads |= edge->reg == reg;
        }
        NODES_EACH (index, state, unit) {
            const struct dag_node *node = &state->nodes[index];
            if (!(reads && node->kind == DAG_COPY_TO_REG) && dag_clobbers(state->target, node, reg))
                held = NULL;
        }
        if (unit->kind == SCHED_RESTORE && unit->copied_reg == reg) // even if nothing reads it
            held = value_of(unit);
        EDGES_EACH (edge, unit->edges[SUCCS])
            held = edge->reg == reg ? value_of(unit) : held;
    }
    return true;
}

void sched_resolve_doubts(struct state *state) {
    LIST_EACH (doubt, &state->doubts) {
        if (!state->result->stuck && !reaches_readers(state, doubt->reg))
            state->result->stuck = !pass_imitates(state->run, doubt->defect);
    }
}
