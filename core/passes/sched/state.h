// What the scheduler's files share. Nothing outside this folder includes it.
#pragma once

#include "core/passes/sched/defects.h"
#include "core/passes/sched/pipeline.h"
#include "core/passes/sched/sched.h"

// An open call sequence is tracked as if it were one more live register.
enum { CALL_RESOURCE = UINT16_MAX };

struct edge {
    struct unit *unit; // at the other end
    uint32_t latency;
    uint16_t reg;
    uint8_t kind;
};

typedef LIST(struct edge) edge_list;
typedef LIST(struct unit *) unit_list;
typedef LIST(uint16_t) register_list;

// A walk over a list that has items, or at least an address for them.
#define EDGES_EACH(item, list)                                                     \
    for (struct edge * (item) = (list).items, *item##_end = (item) + (list).count; \
         (item) < item##_end; (item)++)

// Declares `index` as each node of a unit in turn, from the last to the first.
#define NODES_EACH(index, state, unit)                        \
    for (uint32_t(index) = (unit)->node; (index) != DAG_NONE; \
         (index) = (state)->members[index].glued_to)

// The two directions in which edges are followed, and the longest path in each.
enum side { PREDS, SUCCS };

struct distance {
    uint32_t cycles;
    bool known; // if so, it is known for every unit further along too
};

// The parts of liveness that concern a unit. Most units have none.
enum duty { CARRIES_REGISTER = 1, WRITES_REGISTER = 2, MARKS_CALL = 4 };

struct unit {
    edge_list edges[2];
    struct distance distances[2]; // depth, and height; scheduling raises a height to its cycle

    // How it ranks while it is queued. Lower keys go first.
    uint64_t major_key, minor_key;
    uint32_t ticket; // when it joined the queue, or 0
    int32_t pressure_change, live_uses;

    // What its placed users say of its height and its nearest user, unless `unsettled` is set.
    uint32_t least_height, nearest_user;

    uint32_t number, node, sethi_ullman;
    uint32_t data_counts[2], succs_left;
    uint32_t position; // in the sequence, once it is placed
    uint32_t visit;    // the last search that reached it
    uint64_t level;    // above that of every predecessor

    struct register_def *defs;
    uint16_t def_count, defs_left, latency;
    uint16_t copied_reg;
    uint8_t kind, traits;
    uint8_t duties;
    uint8_t ending; // the kind of its last node, or DAG_KINDS for a copy
    bool ready, blocked, scheduled, in_vreg_cycle, unsettled;
    struct unit *same_value; // that it repeats or restores, or that it was unfolded into
    struct unit *call_end;   // of the outermost call sequence that it starts
};

// A physical register that holds a value from `def` down to `last_user`.
struct live_register {
    struct unit *def, *last_user;
    uint16_t reg;
};

struct blocked_unit {
    struct unit *unit;
    register_list regs;
};

// A register that may have been lost track of, and the defect that would be to blame.
struct doubt {
    uint16_t reg;
    enum sched_defect defect;
};

struct state {
    struct arena *arena;
    struct pass_run *run;
    struct sched_result *result;
    const struct dag *dag;
    const struct dag_target *target;
    const uint8_t *options;
    enum dag_scheduler scheduler;
    // A second attempt adds no edge that is not needed, and so cannot trap a call sequence.
    bool cautious;
    LIST(struct doubt) doubts;
    uint32_t unit_limit;

    // These two are the caller's until the first unfolding takes copies.
    struct dag_node *nodes;
    struct sched_member *members;
    uint32_t node_count, node_capacity;

    unit_list units, queue, sequence, work;
    uint32_t tickets, visits;

    uint32_t cycle, issued;
    struct sched_pipeline pipeline;

    LIST(struct live_register) live; // by ascending register
    LIST(struct blocked_unit) blocked;
    register_list conflicts;
    uint32_t *pressure, *limits; // NULL unless pressure is tracked
};

static inline const struct dag_node *node_of(const struct state *state, const struct unit *unit) {
    return unit->node == DAG_NONE ? NULL : &state->nodes[unit->node];
}

static inline bool can_be_placed(const struct unit *unit) {
    return !unit->scheduled && !unit->succs_left;
}

// Notes a defect past which LLVM cannot be followed. Imitating it ends the run.
static inline bool dies_like_llvm(struct state *state, enum sched_defect defect) {
    if (!pass_imitates(state->run, defect))
        return false;
    state->result->fatal = (defect_set)1 << defect;
    return state->result->stuck = true;
}

static inline struct unit *unit_of_node(const struct state *state, uint32_t node) {
    uint32_t number = node == DAG_NONE ? DAG_NONE : state->members[node].unit;
    return number == DAG_NONE ? NULL : state->units.items[number];
}

static inline bool sched_moves_subregister(const struct dag_node *node) {
    return dag_is_generic(node, MIR_EXTRACT_SUBREG) || dag_is_generic(node, MIR_INSERT_SUBREG) ||
           dag_is_generic(node, MIR_SUBREG_TO_REG);
}

// graph.c: units, edges, heights and depths.
void sched_load_graph(struct state *state, const struct sched_graph *graph);
struct unit *sched_new_unit(struct state *state, enum sched_step_kind kind, uint32_t node);
// `edge` leads from `unit` to the predecessor. An edge that is there already only grows longer.
void sched_link(struct state *state, struct unit *unit, struct edge edge);
void sched_unlink(struct state *state, struct unit *unit, struct edge edge);
void sched_order_after(struct state *state, struct unit *unit, struct unit *earlier);
void sched_measure(struct state *state, struct unit *unit, enum side side);
void sched_forget_distance(struct state *state, struct unit *unit, enum side side);

static inline uint32_t unit_distance(struct state *state, struct unit *unit, enum side side) {
    if (!unit->distances[side].known)
        sched_measure(state, unit, side);
    return unit->distances[side].cycles;
}

static inline uint32_t unit_height(struct state *state, struct unit *unit) {
    return unit_distance(state, unit, SUCCS);
}

static inline uint32_t unit_depth(struct state *state, struct unit *unit) {
    return unit_distance(state, unit, PREDS);
}

static inline struct edge edge_towards(struct edge edge, struct unit *unit) {
    edge.unit = unit;
    return edge;
}

// topology.c: a topological order that survives new edges, and the searches that it prunes.
// Gives every unit a level, a depth and a Sethi-Ullman number.
void sched_number_units(struct state *state);
void sched_count_registers(struct unit *unit);
void sched_keep_levels(struct state *state, struct unit *pred, struct unit *succ);
bool sched_reaches(struct state *state, struct unit *from, const struct unit *to);

// prepare.c: edges and marks that guide the choices. Says whether it changed an edge.
bool sched_add_guiding_edges(struct state *state);
void sched_mark_vreg_cycles(struct state *state);

// queue.c: the units that are ready, and which goes next.
void sched_enqueue(struct state *state, struct unit *unit);
void sched_dequeue(struct state *state, struct unit *unit);
struct unit *sched_take_best(struct state *state);

// pressure.c: an estimate of the live registers of each class.
void sched_track_pressure(struct state *state);
void sched_list_defs(struct state *state, struct unit *unit);
void sched_weigh_pressure(struct state *state, struct unit *unit);
void sched_apply_pressure(struct state *state, struct unit *unit);
void sched_revert_pressure(struct state *state, struct unit *unit);

// live.c: live physical registers and open calls, and the units that they block.
struct live_register *sched_live(struct state *state, uint16_t reg);
bool sched_lists_register(const register_list *list, uint16_t reg);
void sched_update_live(struct state *state, struct unit *unit);
void sched_revert_live_use(struct state *state, const struct unit *unit, uint16_t reg);
void sched_revert_live_defs(struct state *state, struct unit *unit);
// Asks for a check, at the end, that a defect has not robbed a register of its value.
void sched_note_doubt(struct state *state, uint16_t reg, enum sched_defect defect);
// Ends the run as stuck if a register in doubt does not reach all of its readers.
void sched_resolve_doubts(struct state *state);
// Starting with `unit`, sets blocked units aside until one is not. NULL if all are.
struct unit *sched_first_unblocked(struct state *state, struct unit *unit);

// schedule.c: placing units, and taking them back.
void sched_withdraw(struct state *state, struct unit *unit);
void sched_backtrack_to(struct state *state, const struct unit *last);

// repair.c: finds or makes a unit to place when all are blocked. NULL if there is no way.
struct unit *sched_repair(struct state *state);

// unfold.c: splits a unit into a load and an operation, and returns the operation's unit. Returns
// the unit itself if a half is there already and has been placed.
struct unit *sched_unfold(struct state *state, struct unit *unit);
// Ends the run as stuck if an unfolded load was placed above its address.
void sched_check_unfolded_loads(struct state *state);
// The same if a unit that was not unfolded has a clone below something that its chain leads to.
void sched_check_cloned_loads(struct state *state);
