// Makes normal DAGs, node by node.
#pragma once

#include "core/dag/dag.h"

// Set `arena`, and leave the rest zeroed. The DAG lives in that arena.
struct dag_builder {
    struct arena *arena;
    LIST(struct dag_node) nodes;
    struct names known;
};

// Adds a copy of the node, its types and its operands, and returns its index. As in LLVM, a node
// that has no glue result and equals an earlier one is that one, with the lower of the two orders.
uint32_t dag_add(struct dag_builder *builder, const struct dag_node *node);

// Gives `dag` the nodes that `root` reaches, and works out their uses and call sequences.
void dag_finish(struct dag_builder *builder, uint32_t root, struct dag *dag);
