// What to do when live registers block every ready unit: take placements back, or else end a live
// range early by computing its value again or by saving it in another register.
#include "core/passes/sched/state.h"

#include "core/support/bits.h"

// The unit to take back so that all of a blocked unit's registers come free.
static struct unit *earliest_placed_user(struct state *state, const struct blocked_unit *blocked) {
    struct unit *earliest = NULL;
    LIST_EACH (reg, &blocked->regs) {
        struct unit *user = sched_live(state, *reg)->last_user;
        if (!user && dies_like_llvm(state, SCHED_INNER_CALL_REOPENED))
            return NULL;
        if (!earliest || unit_height(state, user) < unit_height(state, earliest))
            earliest = user;
    }
    return earliest;
}

// A unit that reads a physical register takes that register's definition with it.
static bool can_follow(struct state *state, struct unit *unit, const struct unit *user) {
    if (sched_reaches(state, unit, user))
        return false;
    EDGES_EACH (edge, unit->edges[PREDS]) {
        if (edge->reg && sched_reaches(state, edge->unit, user))
            return false;
    }
    return true;
}

// A unit stays on the blocked list when it is queued by another route, and even when it is placed.
static bool is_stale(struct state *state, const struct blocked_unit *blocked) {
    if (blocked->unit->scheduled)
        dies_like_llvm(state, SCHED_STALE_INTERFERENCE);
    return blocked->unit->scheduled;
}

static struct unit *backtrack(struct state *state) {
    LIST_EACH (blocked, &state->blocked) {
        struct unit *unit = blocked->unit, *user = earliest_placed_user(state, blocked);
        if (!user)
            return NULL;
        if (!can_follow(state, unit, user) || is_stale(state, blocked))
            continue;
        if (!user->scheduled) {
            dies_like_llvm(state, SCHED_COPY_KEEPS_OLD_EDGE);
            state->result->stuck = true;
            return NULL;
        }
        sched_backtrack_to(state, user);
        sched_withdraw(state, user);
        sched_order_after(state, unit, user);
        if (state->result->stuck)
            return NULL;
        if (unit->ready && unit->ticket)
            sched_dequeue(state, unit);
        else
            unit = sched_take_best(state);
        return sched_first_unblocked(state, unit);
    }
    return NULL;
}

static bool is_placed_user(const struct edge *succ) {
    return succ->kind != SCHED_ARTIFICIAL && succ->unit->scheduled;
}

static struct unit *clone_for_placed_users(struct state *state, struct unit *unit) {
    struct unit *clone = sched_new_unit(state, SCHED_CLONE, unit->node);
    clone->same_value = unit;
    clone->latency = unit->latency;
    clone->traits = unit->traits;
    clone->in_vreg_cycle = unit->in_vreg_cycle;
    clone->defs = unit->defs;
    clone->def_count = unit->def_count;
    EDGES_EACH (edge, unit->edges[PREDS]) {
        if (edge->kind != SCHED_ARTIFICIAL)
            sched_link(state, clone, *edge);
    }
    sched_order_after(state, clone, unit);
    for (uint32_t i = 0; i < unit->edges[SUCCS].count;) {
        struct edge edge = unit->edges[SUCCS].items[i];
        if (!is_placed_user(&edge)) {
            i++;
            continue;
        }
        sched_link(state, edge.unit, edge_towards(edge, clone));
        sched_unlink(state, edge.unit, edge_towards(edge, unit));
    }
    sched_count_registers(unit);
    sched_count_registers(clone);
    state->result->events[SCHED_CLONED]++;
    return clone;
}

// A unit that computes the value of `def` for its placed users, or NULL. Glue cannot be repeated,
// and neither can an effect on the chain, unless it is a load that can be split off.
static struct unit *recompute(struct state *state, struct unit *def) {
    const struct dag_node *node = node_of(state, def);
    if (!node)
        return NULL;
    const struct sched_member *member = &state->members[def->node];
    if (member->glued_to != DAG_NONE || member->result_count > node->result_count ||
        node->types[node->result_count - 1] == DAG_GLUE)
        return NULL;
    if (node->types[node->result_count - 1] == DAG_CHAIN) {
        if (!member->unfolding)
            return NULL;
        def = sched_unfold(state, def);
        if (!def->succs_left)
            return def;
    }
    return clone_for_placed_users(state, def);
}

// Saves the register after its other users and before `clobberer`, and returns the restore. The
// placed users keep their edges from `def` as well, as they do in LLVM.
static struct unit *save_around(struct state *state, struct unit *def, uint16_t reg,
                                struct unit *clobberer) {
    struct unit *save = sched_new_unit(state, SCHED_SAVE, DAG_NONE);
    struct unit *restore = sched_new_unit(state, SCHED_RESTORE, DAG_NONE);
    restore->same_value = def;
    save->copied_reg = restore->copied_reg = reg;
    EDGES_EACH (edge, def->edges[SUCCS]) {
        if (is_placed_user(edge))
            sched_link(state, edge->unit, edge_towards(*edge, restore));
        else if (edge->kind != SCHED_ARTIFICIAL)
            sched_order_after(state, edge->unit, save);
    }
    sched_link(state, save, (struct edge){def, def->latency, reg, SCHED_DATA});
    sched_link(state, restore, (struct edge){save, 0, 0, SCHED_DATA});
    sched_count_registers(def);
    sched_count_registers(save);
    sched_count_registers(restore);
    sched_order_after(state, clobberer, save);
    sched_note_doubt(state, reg, SCHED_COPY_KEEPS_OLD_EDGE); // those edges may come to mislead
    state->result->events[SCHED_COPIED]++;
    return restore;
}

static struct unit *end_live_range(struct state *state, struct unit *clobberer, uint16_t reg) {
    struct unit *def = sched_live(state, reg)->def, *new_def = NULL;
    if (def->node == DAG_NONE && dies_like_llvm(state, SCHED_RESTORE_SAVED_AGAIN))
        return NULL;
    if (!state->cautious && bits_has(state->target->saved_across_classes, reg))
        new_def = recompute(state, def);
    if (!new_def)
        new_def = save_around(state, def, reg, clobberer);
    sched_live(state, reg)->def = new_def;
    sched_order_after(state, new_def, clobberer);
    if (state->result->stuck && new_def->node == DAG_NONE &&
        dies_like_llvm(state, SCHED_COPIES_CLOSE_CYCLE))
        return NULL;
    clobberer->ready = false;
    // Repairs can undo one another for ever.
    if (state->units.count > state->unit_limit && !state->cautious) {
        dies_like_llvm(state, SCHED_UNITS_OUTGROW_VECTOR);
        return NULL;
    }
    return new_def;
}

struct unit *sched_repair(struct state *state) {
    struct unit *unit = state->cautious ? NULL : backtrack(state);
    if (unit || state->result->stuck)
        return unit;
    LIST_EACH (blocked, &state->blocked) {
        uint16_t reg = blocked->regs.items[0];
        if (is_stale(state, blocked))
            continue;
        if (reg == CALL_RESOURCE && dies_like_llvm(state, SCHED_CALL_TAKEN_FOR_REGISTER))
            return NULL;
        if (state->cautious ? !sched_lists_register(&blocked->regs, CALL_RESOURCE)
                            : reg != CALL_RESOURCE)
            return end_live_range(state, blocked->unit, reg);
    }
    state->result->impossible = true;
    return NULL;
}
