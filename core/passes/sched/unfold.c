// Splits an instruction with a folded load in two, so that the operation alone can be repeated.
// This is the one step that changes the nodes as well as the units.
#include "core/passes/sched/state.h"

#include <string.h>

// Makes the nodes the scheduler's own, with room for two more.
static void prepare_nodes(struct state *state) {
    if (state->node_count + 2 <= state->node_capacity)
        return;
    state->node_capacity = state->node_count + state->node_count / 4 + 2;
    struct dag_node *nodes = ARENA_ARRAY(state->arena, struct dag_node, state->node_capacity);
    struct sched_member *members =
        ARENA_ARRAY(state->arena, struct sched_member, state->node_capacity);
    state->nodes = memcpy(nodes, state->nodes, state->node_count * sizeof *nodes);
    state->members = memcpy(members, state->members, state->node_count * sizeof *members);
}

static bool is_same_node(const struct state *state, uint32_t index, const struct dag_node *node) {
    const struct dag_node *known = &state->nodes[index];
    return known->opcode == node->opcode && known->operand_count == node->operand_count &&
           state->members[index].glued_to == DAG_NONE &&
           state->members[index].result_count == node->result_count &&
           known->result_count == node->result_count &&
           !memcmp(known->types, node->types, node->result_count * sizeof *node->types) &&
           !memcmp(known->operands, node->operands, node->operand_count * sizeof *node->operands);
}

// The node for one half, which the DAG may have already.
static uint32_t find_or_add_half(struct state *state, uint32_t folded,
                                 const struct sched_half *half, uint32_t load) {
    const struct dag_node *whole = &state->nodes[folded];
    struct dag_node node = {
        .opcode = half->opcode,
        .operands = ARENA_ARRAY(state->arena, struct dag_operand, half->operand_count),
        .types = half->types,
        .order = whole->order,
        .partner = DAG_NONE,
        .writes_physical = half->opcode->implicit_def_count,
        .operand_count = half->operand_count,
        .result_count = half->result_count,
    };
    for (uint32_t i = 0; i < half->operand_count; i++)
        node.operands[i] = half->sources[i] == SCHED_LOADED_VALUE
                               ? dag_result(state->nodes, load, 0)
                               : whole->operands[half->sources[i]];
    for (uint32_t index = 0; index < state->node_count; index++)
        if (is_same_node(state, index, &node)) {
            if (node.order < state->nodes[index].order)
                state->nodes[index].order = node.order;
            return index;
        }
    state->nodes[state->node_count] = node;
    state->members[state->node_count] =
        (struct sched_member){NULL, DAG_NONE, DAG_NONE, node.result_count};
    return state->node_count++;
}

static struct unit *add_unit(struct state *state, uint32_t node, const struct sched_half *half) {
    struct unit *unit = sched_new_unit(state, SCHED_NODE, node);
    state->members[node].unit = unit->number;
    unit->latency = state->pressure ? half->latency : 1;
    if (state->pressure) {
        sched_list_defs(state, unit);
        unit->defs_left = unit->def_count;
    }
    return unit;
}

static void redirect_users(struct state *state, struct sched_split split) {
    struct dag_node *folded = &state->nodes[split.folded];
    uint32_t chain = folded->result_count - 1U;
    state->nodes[split.operation].used |= folded->used & ~(1U << chain);
    folded->used = 0;
    for (struct dag_node *node = state->nodes; node < state->nodes + state->node_count; node++)
        for (uint32_t i = 0; i < node->operand_count; i++) {
            struct dag_operand operand = node->operands[i];
            if (dag_producer(&operand) != split.folded)
                continue;
            node->operands =
                arena_copy(state->arena, node->operands, node->operand_count * sizeof operand);
            node->operands[i] = operand.detail == chain
                                    ? dag_result(state->nodes, split.load, 1)
                                    : dag_result(state->nodes, split.operation, operand.detail);
        }
}

static bool feeds(const struct state *state, const struct unit *unit, const struct unit *load) {
    const struct dag_node *node = node_of(state, load);
    NODES_EACH (index, state, unit) {
        for (uint32_t i = 0; i < node->operand_count; i++)
            if (dag_producer(&node->operands[i]) == index)
                return true;
    }
    return false;
}

struct halves {
    struct unit *load, *operation;
    bool load_is_new; // if not, it has its edges already
};

static edge_list snapshot(struct state *state, edge_list edges) {
    edges.items = arena_copy(state->arena, edges.items, edges.count * sizeof *edges.items);
    return edges;
}

static void move_preds(struct state *state, struct unit *unit, struct halves halves) {
    edge_list preds = snapshot(state, unit->edges[PREDS]);
    EDGES_EACH (edge, preds) {
        sched_unlink(state, unit, *edge);
        if (edge->kind != SCHED_DATA && halves.load_is_new)
            sched_link(state, halves.load, *edge);
    }
    EDGES_EACH (edge, preds) {
        if (edge->kind != SCHED_DATA)
            continue;
        if (!feeds(state, edge->unit, halves.load))
            sched_link(state, halves.operation, *edge);
        else if (halves.load_is_new)
            sched_link(state, halves.load, *edge);
    }
    // A unit that waited only for this one is ready now. LLVM never schedules it.
    EDGES_EACH (edge, preds) {
        if (!edge->unit->succs_left && !edge->unit->ready &&
            !pass_imitates(state->run, SCHED_UNFOLD_DROPS_EDGES)) {
            edge->unit->ready = true;
            sched_enqueue(state, edge->unit);
        }
    }
}

static void move_succs(struct state *state, struct unit *unit, struct halves halves) {
    edge_list succs = snapshot(state, unit->edges[SUCCS]);
    EDGES_EACH (edge, succs) {
        sched_unlink(state, edge->unit, edge_towards(*edge, unit));
        if (edge->kind != SCHED_DATA)
            continue;
        sched_link(state, edge->unit, edge_towards(*edge, halves.operation));
        if (edge->unit->scheduled && halves.operation->defs_left)
            halves.operation->defs_left--;
    }
    EDGES_EACH (edge, succs) {
        if (edge->kind == SCHED_DATA)
            continue;
        if (halves.load_is_new ||
            (edge->kind == SCHED_CHAIN && !sched_reaches(state, halves.load, edge->unit) &&
             !pass_imitates(state->run, SCHED_UNFOLD_DROPS_EDGES)))
            sched_link(state, edge->unit, edge_towards(*edge, halves.load));
    }
}

static void list_defs_again(struct state *state, uint32_t node) {
    if (state->pressure)
        LIST_EACH (unit, &state->units) {
            if ((*unit)->node == node)
                sched_list_defs(state, *unit);
        }
}

struct unit *sched_unfold(struct state *state, struct unit *unit) {
    prepare_nodes(state);
    const struct sched_unfolding *unfolding = state->members[unit->node].unfolding;
    struct sched_split split = {unit->node};
    split.load = find_or_add_half(state, split.folded, &unfolding->load, DAG_NONE);
    split.operation = find_or_add_half(state, split.folded, &unfolding->operation, split.load);
    state->nodes[split.load].used |= 1;
    list_defs_again(state, split.load);

    struct halves halves = {unit_of_node(state, split.load), unit_of_node(state, split.operation)};
    if ((halves.load && halves.load->scheduled) ||
        (halves.operation && halves.operation->scheduled))
        return unit;
    halves.load_is_new = !halves.load;
    bool operation_is_new = !halves.operation;
    if (halves.load_is_new)
        halves.load = add_unit(state, split.load, &unfolding->load);
    if (operation_is_new)
        halves.operation = add_unit(state, split.operation, &unfolding->operation);

    unit->same_value = halves.operation;
    redirect_users(state, split);
    list_defs_again(state, split.operation);
    list_defs_again(state, split.folded);
    move_preds(state, unit, halves);
    move_succs(state, unit, halves);
    sched_link(state, halves.operation, (struct edge){halves.load, halves.load->latency});
    if (state->result->stuck)
        dies_like_llvm(state, SCHED_UNFOLD_CLOSES_CYCLE);
    if (halves.load_is_new)
        sched_count_registers(halves.load);
    if (operation_is_new)
        sched_count_registers(halves.operation);
    halves.operation->ready |= !halves.operation->succs_left;

    LIST_PUSH(state->arena, &state->result->order.splits, split);
    state->result->events[SCHED_UNFOLDED]++;
    return halves.operation;
}

// Prescheduling routes an address through another unit, whose edge then goes to the wrong half.
void sched_check_unfolded_loads(struct state *state) {
    LIST_EACH (split, &state->result->order.splits) {
        const struct dag_node *load = &state->nodes[split->load];
        for (uint32_t i = 0; i < load->operand_count && !state->result->stuck; i++) {
            const struct unit *input = unit_of_node(state, dag_producer(&load->operands[i]));
            if (input && input->scheduled &&
                input->position < unit_of_node(state, split->load)->position)
                state->result->stuck = !pass_imitates(state->run, SCHED_UNFOLD_LOSES_ADDRESS);
        }
    }
}

static bool is_below_chain_user(const struct state *state, const struct unit *unit) {
    for (uint32_t index = 0; index < state->node_count; index++) {
        const struct unit *user = unit_of_node(state, index);
        struct dag_chains chains = dag_chains_of(&state->nodes[index]);
        LIST_EACH (chain, &chains) {
            if (dag_producer(chain) == unit->node && user->position > unit->position)
                return true;
        }
    }
    return false;
}

void sched_check_cloned_loads(struct state *state) {
    if (!state->result->events[SCHED_CLONED])
        return;
    LIST_EACH (unit, &state->units) {
        if (!state->result->stuck && (*unit)->kind == SCHED_CLONE &&
            state->members[(*unit)->node].unfolding && is_below_chain_user(state, *unit))
            state->result->stuck = !pass_imitates(state->run, SCHED_CLONE_REPEATS_LOAD);
    }
}
