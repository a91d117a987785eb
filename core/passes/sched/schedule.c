// The main loop: place the best ready unit, count cycles, and take placements back on request.
#include "core/passes/sched/state.h"

static uint32_t larger(uint32_t left, uint32_t right) {
    return left > right ? left : right;
}

static void advance_to(struct state *state, uint32_t cycle) {
    if (state->pipeline.table && cycle > state->cycle)
        sched_pipeline_wait(&state->pipeline, cycle - state->cycle);
    state->issued *= cycle <= state->cycle;
    state->cycle = larger(state->cycle, cycle);
}

static void wait_for(struct state *state, const struct unit *unit, uint32_t height) {
    advance_to(state, height);
    if (!state->pipeline.table || unit->traits & SCHED_CALL || unit->node == DAG_NONE)
        return;
    uint32_t stall = state->pipeline.busy_for[state->nodes[unit->node].pipe];
    state->result->events[SCHED_HAZARD_STALLED] += stall != 0;
    advance_to(state, state->cycle + stall);
}

// Nothing is known of the machine's state across a call or inline assembly.
static void issue(struct state *state, const struct unit *unit) {
    const struct dag_node *node = node_of(state, unit);
    if (!node)
        return;
    if (node->kind == DAG_INLINE_ASM || (node->opcode && unit->traits & SCHED_CALL))
        sched_pipeline_clear(&state->pipeline);
    if (node->opcode)
        sched_pipeline_issue(&state->pipeline, node->pipe);
}

static void end_cycle_if_full(struct state *state, const struct unit *unit) {
    uint8_t rate = state->options[DAG_ISSUE_RATE];
    state->issued += unit->ending == DAG_INSTRUCTION;
    bool full = state->pipeline.table ? sched_pipeline_is_full(&state->pipeline)
                                      : rate < 2 || state->issued == rate;
    advance_to(state, state->cycle + full);
}

// Tells each predecessor the unit's height, so that few heights have to be measured.
static void release_preds(struct state *state, const struct unit *unit, bool was_raised) {
    uint32_t height = unit->distances[SUCCS].cycles;
    bool is_copy = unit->ending == DAG_COPY_TO_REG;
    bool passes_on = is_copy & (unit->data_counts[SUCCS] != 0);
    uint32_t nearness = is_copy ? 1 : height;
    EDGES_EACH (edge, unit->edges[PREDS]) {
        struct unit *pred = edge->unit;
        bool is_data = edge->kind == SCHED_DATA;
        if (pred->distances[SUCCS].known && was_raised)
            sched_forget_distance(state, pred, SUCCS);
        pred->least_height = larger(pred->least_height, height + edge->latency);
        pred->nearest_user = larger(pred->nearest_user, is_data * nearness);
        pred->unsettled |= passes_on;
        pred->in_vreg_cycle &= !(unit->in_vreg_cycle & is_data);
        if (--pred->succs_left)
            continue;
        if (!pred->unsettled)
            pred->distances[SUCCS] = (struct distance){pred->least_height, true};
        pred->ready = true;
        sched_enqueue(state, pred);
    }
}

static void place(struct state *state, struct unit *unit) {
    uint32_t height = unit_height(state, unit);
    if (!state->options[DAG_NO_CYCLES])
        wait_for(state, unit, height);
    unit->distances[SUCCS].cycles = larger(height, state->cycle);
    if (state->pipeline.table)
        issue(state, unit);
    unit->position = state->sequence.count;
    LIST_PUSH(state->arena, &state->sequence, unit);
    if (state->pressure)
        sched_apply_pressure(state, unit);
    unit->scheduled = true;
    release_preds(state, unit, height < state->cycle);
    if (unit->duties & (CARRIES_REGISTER | MARKS_CALL))
        sched_update_live(state, unit);
    end_cycle_if_full(state, unit);
}

void sched_withdraw(struct state *state, struct unit *unit) {
    if (!unit->ready)
        return;
    unit->ready = false;
    if (unit->ticket && !(unit->blocked && pass_imitates(state->run, SCHED_STALE_INTERFERENCE)))
        sched_dequeue(state, unit);
}

static void take_back(struct state *state, struct unit *unit) {
    EDGES_EACH (edge, unit->edges[PREDS]) {
        sched_withdraw(state, edge->unit);
        edge->unit->succs_left++;
        edge->unit->unsettled = true;
        if (edge->reg)
            sched_revert_live_use(state, unit, edge->reg);
    }
    sched_revert_live_defs(state, unit);
    sched_forget_distance(state, unit, SUCCS);
    unit->distances[PREDS].known = false;
    unit->scheduled = false;
    unit->ready = true;
    sched_enqueue(state, unit);
    if (state->pressure)
        sched_revert_pressure(state, unit);
}

static void replay_pipeline(struct state *state) {
    sched_pipeline_clear(&state->pipeline);
    uint32_t count = state->sequence.count, memory = sched_pipeline_memory(&state->pipeline);
    uint32_t first = count > memory ? count - memory : 0, cycle = 0;
    for (uint32_t position = first; position < count; position++) {
        struct unit *unit = state->sequence.items[position];
        uint32_t height = unit_height(state, unit);
        if (height > cycle) {
            sched_pipeline_wait(&state->pipeline, height - cycle);
            cycle = height;
        }
        issue(state, unit);
    }
}

void sched_backtrack_to(struct state *state, const struct unit *last) {
    for (struct unit *unit = NULL; unit != last;) {
        unit = LIST_POP(&state->sequence);
        state->cycle = unit_height(state, unit);
        take_back(state, unit);
    }
    replay_pipeline(state);
    state->result->events[SCHED_BACKTRACKED]++;
}

static void place_all(struct state *state) {
    struct unit *root = unit_of_node(state, state->node_count - 1);
    root->ready = true;
    sched_enqueue(state, root);
    while ((state->queue.count || state->blocked.count) && !state->result->stuck) {
        struct unit *unit = sched_first_unblocked(state, sched_take_best(state));
        if (!unit)
            unit = sched_repair(state);
        if (unit && (!can_be_placed(unit) || unit->ticket))
            dies_like_llvm(state, SCHED_STALE_INTERFERENCE);
        if (unit && can_be_placed(unit) && !state->result->stuck)
            place(state, unit);
        else
            state->result->stuck = true;
    }
}

static void write_order(struct state *state, uint32_t given_units, struct sched_order *order) {
    // A unit that scheduling made is one step.
    uint32_t room = state->dag->node_count + state->units.count - given_units, count = room;
    order->steps.items = ARENA_ARRAY(state->arena, struct sched_step, room);
    LIST_EACH (placed, &state->sequence) {
        const struct unit *unit = *placed;
        if (unit->node == DAG_NONE)
            order->steps.items[--count] =
                (struct sched_step){NULL, unit->number, DAG_NONE, unit->copied_reg, unit->kind};
        NODES_EACH (index, state, unit)
            order->steps.items[--count] =
                (struct sched_step){state->nodes[index].opcode, unit->number, index, 0, unit->kind};
    }
    order->steps.items += count;
    order->steps.count = order->steps.capacity = room - count;
    order->node_count = state->node_count;
    order->unit_count = state->units.count;
}

static void attempt(struct arena *arena, const struct sched_graph *graph, struct pass_run *run,
                    bool cautious, struct sched_result *result) {
    *result = (struct sched_result){0};
    struct state state = {
        .arena = arena,
        .run = run,
        .result = result,
        .dag = graph->dag,
        .target = graph->dag->target,
        .options = graph->dag->tuning.options,
        .scheduler = graph->scheduler,
        .unit_limit = graph->unit_limit,
        .cautious = cautious,
        .nodes = graph->dag->nodes,
        .members = (struct sched_member *)graph->members,
        .node_count = graph->dag->node_count,
        .pipeline = sched_pipeline_for(graph->dag, graph->scheduler),
    };
    sched_load_graph(&state, graph);
    sched_number_units(&state);
    if (!cautious && sched_add_guiding_edges(&state))
        sched_number_units(&state);
    sched_mark_vreg_cycles(&state);
    if (dag_scheduler_weighs_latency(graph->scheduler))
        sched_track_pressure(&state);
    place_all(&state);
    sched_resolve_doubts(&state);
    sched_check_unfolded_loads(&state);
    sched_check_cloned_loads(&state);
    write_order(&state, graph->unit_count, &result->order);
    result->nodes = state.nodes;
}

void sched_run(struct arena *arena, const struct sched_graph *graph, struct pass_run *run,
               struct sched_result *result) {
    attempt(arena, graph, run, false, result);
    if (result->stuck && !run->imitate)
        attempt(arena, graph, run, true, result);
}
