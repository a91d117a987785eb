// Before scheduling: edges and marks that steer it towards fewer copies and shorter live ranges.
#include "core/passes/sched/state.h"

static bool copies_virtual(const struct state *state, const struct unit *unit, enum dag_kind kind) {
    return unit->ending == kind && mir_is_virtual(dag_copied_register(node_of(state, unit)));
}

// Whether all the values that a unit reads come from outside the block, or all its users pass
// theirs out of it.
static bool only_crosses_block(const struct state *state, const struct unit *unit, enum side side) {
    enum dag_kind copy = side == PREDS ? DAG_COPY_FROM_REG : DAG_COPY_TO_REG;
    EDGES_EACH (edge, unit->edges[side]) {
        if (edge->kind == SCHED_DATA && !copies_virtual(state, edge->unit, copy))
            return false;
    }
    return unit->data_counts[side];
}

// In a block that loops, such a unit probably steps an induction variable. Other readers of the
// old value should come before it.
void sched_mark_vreg_cycles(struct state *state) {
    if (state->dag->exit != DAG_LOOPS || state->options[DAG_NO_VREG_CYCLES])
        return;
    LIST_EACH (unit, &state->units) {
        if (!only_crosses_block(state, *unit, PREDS) || !only_crosses_block(state, *unit, SUCCS))
            continue;
        state->result->events[SCHED_VREG_CYCLE]++;
        (*unit)->in_vreg_cycle = true;
        EDGES_EACH (edge, (*unit)->edges[PREDS])
            edge->unit->in_vreg_cycle |= edge->kind == SCHED_DATA;
    }
}

static bool instruction_clobbers(const struct state *state, uint32_t node, mir_reg reg) {
    return state->nodes[node].opcode && dag_clobbers(state->target, &state->nodes[node], reg);
}

// Whether `unit` would destroy an implicit result of the last node of `definer`.
static bool clobbers_results_of(const struct state *state, const struct unit *unit,
                                const struct unit *definer) {
    const struct dag_node *node = node_of(state, definer);
    if (!(unit->traits & SCHED_CLOBBERS_PHYSICAL) || !(definer->traits & SCHED_DEFINES_PHYSICAL) ||
        !node->opcode)
        return false;
    for (uint32_t result = node->opcode->def_count; result < node->result_count; result++) {
        uint32_t implicit = result - node->opcode->def_count;
        if (node->types[result] <= DAG_GLUE || !(node->used >> result & 1) ||
            implicit >= node->opcode->implicit_def_count)
            continue;
        NODES_EACH (index, state, unit) {
            if (instruction_clobbers(state, index, node->opcode->implicit_defs[implicit]))
                return true;
        }
    }
    return false;
}

// Whether putting `unit` after `other` would trap it inside the range of a register that it writes.
static bool would_split_live_range(struct state *state, const struct unit *unit,
                                   const struct unit *other) {
    EDGES_EACH (succ, unit->edges[SUCCS]) {
        EDGES_EACH (carried, succ->unit->edges[PREDS]) {
            if (carried->reg && instruction_clobbers(state, unit->node, carried->reg) &&
                sched_reaches(state, carried->unit, other))
                return true;
        }
    }
    return false;
}

// The unit whose value an instruction overwrites through this operand, or NULL.
static struct unit *overwritten_by(const struct state *state, const struct dag_node *node,
                                   uint32_t operand) {
    uint32_t slot = node->opcode->def_count + operand;
    if (slot >= node->opcode->slot_count || node->opcode->slots[slot].tied_to < 0)
        return NULL;
    return unit_of_node(state, dag_producer(&node->operands[operand]));
}

static bool overwrites(const struct state *state, const struct unit *unit,
                       const struct unit *value) {
    const struct dag_node *node = node_of(state, unit);
    for (uint32_t operand = 0; operand < node->operand_count; operand++)
        if (overwritten_by(state, node, operand) == value)
            return true;
    return false;
}

// When both overwrite the value, one needs a copy. It should be the one that can swap its operands
// instead, or whose result stays in the block.
static bool deserves_value(const struct state *state, const struct unit *unit,
                           const struct unit *rival, const struct unit *value) {
    return !overwrites(state, rival, value) ||
           (only_crosses_block(state, unit, SUCCS) && !only_crosses_block(state, rival, SUCCS)) ||
           (~unit->traits & rival->traits & SCHED_COMMUTABLE);
}

static void order_reader_first(struct state *state, struct unit *unit, struct unit *reader,
                               const struct unit *value) {
    if (reader == unit || unit_height(state, reader) + 1 < unit_height(state, unit))
        return;
    while (reader->edges[SUCCS].count == 1 &&
           dag_has_opcode(node_of(state, reader), state->target->copy_to_class))
        reader = reader->edges[SUCCS].items[0].unit;
    const struct dag_node *node = node_of(state, reader);
    if (!node->opcode || sched_moves_subregister(node) ||
        clobbers_results_of(state, unit, reader) || !deserves_value(state, unit, reader, value) ||
        would_split_live_range(state, unit, reader) || sched_reaches(state, unit, reader))
        return;
    sched_order_after(state, unit, reader);
    state->result->events[SCHED_TWO_ADDRESS_EDGE]++;
}

// A two-address instruction needs no copy if it is the last to read the value that it overwrites.
static void add_two_address_edges(struct state *state, struct unit *unit) {
    const struct dag_node *node = node_of(state, unit);
    if (!(unit->traits & SCHED_TWO_ADDRESS) || state->members[unit->node].glued_to != DAG_NONE)
        return;
    for (uint32_t operand = 0; operand < node->operand_count; operand++) {
        const struct unit *value = overwritten_by(state, node, operand);
        for (uint32_t i = 0, count = value ? value->edges[SUCCS].count : 0; i < count; i++)
            if (value->edges[SUCCS].items[i].kind == SCHED_DATA)
                order_reader_first(state, unit, value->edges[SUCCS].items[i].unit, value);
    }
}

// The one unit that a store or the like reads, or NULL if it is not a unit to preschedule.
static struct unit *sole_input_of_sink(const struct state *state, const struct unit *sink) {
    if (sink->data_counts[SUCCS] || sink->data_counts[PREDS] != 1 ||
        copies_virtual(state, sink, DAG_COPY_TO_REG) ||
        copies_virtual(state, sink, DAG_COPY_FROM_REG))
        return NULL;
    struct unit *input = NULL;
    EDGES_EACH (edge, sink->edges[PREDS]) {
        if (edge->kind == SCHED_DATA)
            input = edge->unit;
        else if (dag_has_opcode(node_of(state, edge->unit), state->target->call_setup))
            return NULL;
    }
    return input;
}

static bool can_go_before_other_users(struct state *state, const struct unit *sink,
                                      const struct unit *input) {
    if (input->traits & SCHED_DEFINES_PHYSICAL || input->data_counts[SUCCS] == 1)
        return false;
    EDGES_EACH (edge, input->edges[SUCCS]) {
        struct unit *user = edge->unit;
        if (user != sink && (!user->data_counts[SUCCS] || clobbers_results_of(state, sink, user) ||
                             sched_reaches(state, user, sink)))
            return false;
    }
    return true;
}

// Routes a value's other users through the sink, so that the sink follows the value at once.
static void preschedule(struct state *state, struct unit *sink) {
    struct unit *input = sole_input_of_sink(state, sink);
    if (!input || !can_go_before_other_users(state, sink, input))
        return;
    for (uint32_t i = 0; i < input->edges[SUCCS].count;) {
        struct edge edge = input->edges[SUCCS].items[i];
        if (edge.unit == sink) {
            i++;
            continue;
        }
        sched_unlink(state, edge.unit, edge_towards(edge, input));
        sched_link(state, sink, edge_towards(edge, input));
        sched_link(state, edge.unit, edge_towards(edge, sink));
    }
    state->result->events[SCHED_PRESCHEDULED]++;
}

bool sched_add_guiding_edges(struct state *state) {
    if (!state->options[DAG_NO_TWO_ADDRESS])
        LIST_EACH (unit, &state->units)
            add_two_address_edges(state, *unit);
    if (state->scheduler == DAG_LIST_BURR)
        LIST_EACH (unit, &state->units)
            preschedule(state, *unit);
    return state->result->events[SCHED_PRESCHEDULED];
}
