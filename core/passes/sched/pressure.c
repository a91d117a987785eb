// The estimate of register pressure by which list-hybrid and list-ilp steer. Edges do not say
// which result they carry, so each user that is placed makes one more of a unit's results live.
#include "core/passes/sched/state.h"

#include <string.h>

// A result that takes a virtual register.
struct register_def {
    uint16_t reg_class, cost;
    uint16_t type_class; // the same, unless the result is untyped
};

uint16_t sched_result_class(const struct dag_target *target, const struct dag_node *node,
                            uint32_t result) {
    if (node->types[result] != DAG_UNTYPED)
        return target->types[node->types[result]].reg_class;
    if (!node->opcode)
        return mir_is_virtual(dag_copied_register(node)) ? node->operands[1].detail : DAG_NO_CLASS;
    if (dag_is_generic(node, MIR_REG_SEQUENCE))
        return (uint16_t)node->operands[0].value;
    const struct mir_class *named =
        result < node->opcode->slot_count ? node->opcode->slots[result].reg_class : NULL;
    return named ? named->id : DAG_NO_CLASS;
}

// Results of no class are counted against a spare one, which has no limit.
static uint16_t counted_class(struct state *state, uint16_t reg_class) {
    if (reg_class != DAG_NO_CLASS)
        return reg_class;
    pass_imitates(state->run, SCHED_PRESSURE_LACKS_CLASS);
    return state->target->class_count;
}

static uint16_t type_class(struct state *state, const struct dag_node *node, uint32_t result) {
    return counted_class(state, state->target->types[node->types[result]].reg_class);
}

static uint32_t explicit_results(const struct dag_node *node) {
    return node->result_count < node->opcode->def_count ? node->result_count
                                                        : node->opcode->def_count;
}

void sched_list_defs(struct state *state, struct unit *unit) {
    uint32_t room = 0;
    NODES_EACH (index, state, unit)
        room += state->nodes[index].result_count;
    unit->defs = ARENA_ARRAY(state->arena, struct register_def, room);
    unit->def_count = 0;

    // As in LLVM, the count of results restarts only at an instruction. So a CopyFromReg is missed
    // when the node glued below it has results.
    uint32_t result = 0;
    NODES_EACH (index, state, unit) {
        const struct dag_node *node = &state->nodes[index];
        uint32_t end = node->kind == DAG_COPY_FROM_REG;
        if (node->opcode && node->opcode->generic != MIR_IMPLICIT_DEF) {
            result = 0;
            end = node->types[0] == DAG_CHAIN ? 0 : explicit_results(node);
        }
        for (; result < end; result++) {
            uint16_t type = node->types[result];
            if (node->used >> result & 1)
                unit->defs[unit->def_count++] = (struct register_def){
                    counted_class(state, sched_result_class(state->target, node, result)),
                    type == DAG_UNTYPED ? 1 : state->target->types[type].cost,
                    type_class(state, node, result)};
        }
    }
}

void sched_track_pressure(struct state *state) {
    uint32_t count = state->target->class_count;
    state->pressure = ARENA_ARRAY(state->arena, uint32_t, count + 1);
    state->limits = ARENA_ARRAY(state->arena, uint32_t, count + 1);
    memcpy(state->limits, state->target->limits, count * sizeof *state->limits);
    state->limits[count] = UINT32_MAX;
    LIST_EACH (limit, &state->dag->tuning.limits)
        state->limits[limit->reg_class] = limit->limit;
    LIST_EACH (unit, &state->units)
        sched_list_defs(state, *unit);
}

static bool would_reach_limit(const struct state *state, const struct unit *unit) {
    EDGES_EACH (edge, unit->edges[PREDS]) {
        const struct unit *pred = edge->unit;
        if (edge->kind != SCHED_DATA || !pred->defs_left)
            continue;
        for (const struct register_def *def = pred->defs; def < pred->defs + pred->def_count; def++)
            if (state->pressure[def->reg_class] + def->cost >= state->limits[def->reg_class])
                return true;
    }
    return false;
}

static bool is_full(const struct state *state, uint16_t reg_class) {
    return state->pressure[reg_class] >= state->limits[reg_class];
}

// Counts, in the classes that are full, the values that the unit makes live less those it defines.
static void weigh_full_classes(struct state *state, struct unit *unit) {
    int32_t change = 0, live_uses = 0;
    EDGES_EACH (edge, unit->edges[PREDS]) {
        const struct unit *pred = edge->unit;
        if (edge->kind != SCHED_DATA)
            continue;
        if (pred->defs_left)
            for (uint32_t i = 0; i < pred->def_count; i++)
                change += is_full(state, pred->defs[i].type_class);
        else if (pred->node == DAG_NONE)
            pass_imitates(state->run, SCHED_PRESSURE_READS_COPY);
        else
            live_uses += state->nodes[pred->node].kind == DAG_INSTRUCTION;
    }
    const struct dag_node *node = node_of(state, unit);
    if (node && node->opcode && unit->data_counts[SUCCS])
        for (uint32_t result = 0; result < explicit_results(node); result++)
            if (node->used >> result & 1)
                change -= is_full(state, type_class(state, node, result));
    unit->pressure_change = change;
    unit->live_uses = live_uses;
}

void sched_weigh_pressure(struct state *state, struct unit *unit) {
    if (state->scheduler == DAG_LIST_HYBRID)
        unit->pressure_change = would_reach_limit(state, unit);
    else if (!state->options[DAG_NO_PRESSURE] || !state->options[DAG_NO_LIVE_USES])
        weigh_full_classes(state, unit);
}

static void relieve(struct state *state, uint16_t reg_class, uint32_t cost) {
    uint32_t *pressure = &state->pressure[reg_class];
    *pressure -= cost < *pressure ? cost : *pressure;
}

void sched_apply_pressure(struct state *state, struct unit *unit) {
    if (unit->node == DAG_NONE)
        return;
    EDGES_EACH (edge, unit->edges[PREDS]) {
        struct unit *pred = edge->unit;
        if (edge->kind != SCHED_DATA || !pred->defs_left)
            continue;
        pred->defs_left--;
        if (pred->defs_left < pred->def_count)
            state->pressure[pred->defs[pred->defs_left].reg_class] +=
                pred->defs[pred->defs_left].cost;
    }
    for (uint32_t i = unit->defs_left; i < unit->def_count; i++)
        relieve(state, unit->defs[i].reg_class, unit->defs[i].cost);
}

static uint32_t type_cost(const struct state *state, const struct dag_node *node, uint32_t result) {
    return state->target->types[node->types[result]].cost;
}

static void burden(struct state *state, const struct dag_node *node, uint32_t result) {
    state->pressure[type_class(state, node, result)] += type_cost(state, node, result);
}

static void revert_input(struct state *state, const struct dag_node *node) {
    if (node->kind == DAG_COPY_FROM_REG || sched_moves_subregister(node))
        burden(state, node, 0);
    else if (dag_is_generic(node, MIR_REG_SEQUENCE))
        state->pressure[node->operands[0].value]++;
    else if (node->opcode && node->opcode->generic != MIR_IMPLICIT_DEF)
        for (uint32_t result = 0; result < explicit_results(node); result++)
            if (node->used >> result & 1)
                relieve(state, type_class(state, node, result), type_cost(state, node, result));
}

// This is not the inverse of sched_apply_pressure, in LLVM or here: the estimate drifts.
void sched_revert_pressure(struct state *state, struct unit *unit) {
    const struct dag_node *node = node_of(state, unit);
    if (!node || (!node->opcode && node->kind != DAG_COPY_TO_REG) ||
        sched_moves_subregister(node) || dag_is_generic(node, MIR_REG_SEQUENCE) ||
        dag_is_generic(node, MIR_IMPLICIT_DEF))
        return;
    EDGES_EACH (edge, unit->edges[PREDS]) {
        const struct unit *pred = edge->unit;
        if (edge->kind != SCHED_DATA || pred->succs_left != pred->edges[SUCCS].count)
            continue;
        if (pred->node == DAG_NONE)
            pass_imitates(state->run, SCHED_PRESSURE_READS_COPY);
        else
            revert_input(state, &state->nodes[pred->node]);
    }
    if (node->opcode && unit->data_counts[SUCCS])
        for (uint32_t result = node->opcode->def_count; result < node->result_count; result++)
            if (node->types[result] > DAG_GLUE && node->used >> result & 1)
                burden(state, node, result);
}
