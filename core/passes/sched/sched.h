// LLVM's bottom-up register-reduction list schedulers (ScheduleDAGRRList), in C.
//
// They order a graph of units, each a node or a run of glued nodes, from the root upwards. When a
// live physical register blocks every unit that is ready, they backtrack, recompute the register
// or save it with copies.
#pragma once

#include "core/dag/dag.h"
#include "core/passes/pass.h"

enum sched_edge_kind { SCHED_DATA, SCHED_CHAIN, SCHED_ARTIFICIAL };

// An edge from an earlier unit.
struct sched_link {
    uint32_t unit, latency;
    uint16_t reg; // the physical register that carries a value and is dear to copy, or 0
    uint8_t kind;
};

enum sched_trait {
    SCHED_CALL = 1 << 0,
    SCHED_CALL_OPERAND = 1 << 1,
    SCHED_TWO_ADDRESS = 1 << 2,
    SCHED_COMMUTABLE = 1 << 3,
    SCHED_DEFINES_PHYSICAL = 1 << 4, // an implicit result has a user
    SCHED_CLOBBERS_PHYSICAL = 1 << 5,
    SCHED_LOW = 1 << 6,         // goes as late as it can
    SCHED_PREFERS_ILP = 1 << 7, // the target wants its latency hidden
};

struct sched_unit {
    const struct sched_link *preds;
    uint32_t pred_count, succ_count;
    uint32_t node; // the last of its nodes
    uint16_t latency;
    uint16_t def_count; // the registers that its users make live
    uint8_t traits;
};

enum { SCHED_HALF_OPERANDS = 16, SCHED_LOADED_VALUE = UINT8_MAX };

// One of the two instructions that an instruction with a folded load stands for.
struct sched_half {
    const struct mir_opcode *opcode;
    uint16_t types[DAG_MAX_RESULTS];
    uint8_t sources[SCHED_HALF_OPERANDS]; // operands of the folded node, or SCHED_LOADED_VALUE
    uint8_t result_count, operand_count, latency;
};

struct sched_unfolding {
    struct sched_half load, operation;
};

// What grouping into units did to a node. It may have glued neighbouring loads together.
struct sched_member {
    const struct sched_unfolding *unfolding; // NULL if the target cannot unfold it
    uint32_t unit, glued_to;
    uint8_t result_count; // any beyond the node's own is glue
};

struct sched_graph {
    const struct dag *dag;
    enum dag_scheduler scheduler;
    const struct sched_member *members; // one for each node
    const struct sched_unit *units;
    uint32_t unit_count;
    uint32_t unit_limit; // that LLVM has room for
};

enum sched_step_kind { SCHED_NODE, SCHED_CLONE, SCHED_SAVE, SCHED_RESTORE };

// One node of the order, or one copy. Units and nodes that scheduling made are numbered after the
// graph's own. A restore's unit is the one after its save's.
struct sched_step {
    const struct mir_opcode *opcode; // of an instruction
    uint32_t unit;
    uint32_t node; // DAG_NONE for a copy
    uint16_t reg;  // of a copy
    uint8_t kind;
};

// A node that was unfolded, and the nodes that replace it. These may be nodes of the DAG.
struct sched_split {
    uint32_t folded, load, operation;
};

struct sched_order {
    LIST(struct sched_step) steps; // first to last
    LIST(struct sched_split) splits;
    uint32_t node_count, unit_count; // with those that scheduling made
};

enum sched_event {
    SCHED_BACKTRACKED,
    SCHED_CLONED,
    SCHED_UNFOLDED,
    SCHED_COPIED,
    SCHED_CALL_BLOCKED,
    SCHED_HAZARD_STALLED,
    SCHED_PRESCHEDULED,
    SCHED_TWO_ADDRESS_EDGE,
    SCHED_VREG_CYCLE,
    SCHED_EVENTS
};

struct sched_result {
    struct sched_order order;
    const struct dag_node *nodes; // the DAG's, as unfolding left them
    uint32_t events[SCHED_EVENTS];
    bool stuck;       // it found no way on, so the order is incomplete
    bool impossible;  // because the call sequences have no order in which they nest
    defect_set fatal; // the imitated defect that ended it, where LLVM's behaviour is undefined
};

// Schedules a graph, which it leaves unchanged. The result lives in the arena.
void sched_run(struct arena *arena, const struct sched_graph *graph, struct pass_run *run,
               struct sched_result *result);

// The class whose pressure a result adds to, or DAG_NO_CLASS.
uint16_t sched_result_class(const struct dag_target *target, const struct dag_node *node,
                            uint32_t result);
