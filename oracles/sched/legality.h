// Whether an order is a legal schedule of a graph. It needs no reference, and trusts none of the
// edges that a scheduler added or removed. It proves that:
//
//  - every node is there once, or else both halves of its unfolding are; a clone follows its node;
//  - every value is computed before it is used, and every repeat of a node comes before the nodes
//    that are chained to it;
//  - glued nodes are adjacent;
//  - call sequences nest, and one lies inside another only where its chain does;
//  - every reader of a physical register that is dear to copy finds its own definition there,
//    recomputed or saved and restored if anything else wrote it.
#pragma once

#include "core/passes/sched/sched.h"

struct sched_violation {
    const char *rule; // a phrase that does not depend on the graph
    uint32_t step;    // the number of steps, if the fault is that a node is missing
    uint32_t node;    // DAG_NONE for a copy
};

// The arena is for scratch space.
bool sched_order_is_legal(struct arena *arena, const struct sched_graph *graph,
                          const struct sched_order *order, struct sched_violation *violation);
