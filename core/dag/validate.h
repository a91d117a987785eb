// The rules that LLVM assumes of a DAG, and does not check unless it was built with assertions.
#pragma once

#include "core/dag/dag.h"

enum { DAG_MAX_GLUED = 4096 };

struct dag_problem {
    const char *message;
    uint32_t node;
    uint32_t operand; // DAG_NONE if the fault is the whole node's
};

// The rules of one node alone. `problem->node` is left as it was.
bool dag_validate_node(struct arena *arena, const struct dag_target *target,
                       const struct dag_node *nodes, const struct dag_node *node,
                       struct dag_problem *problem);

// The rules of glue and call sequences, for a normal DAG whose nodes are each valid.
bool dag_validate_shape(struct arena *arena, const struct dag *dag, struct dag_problem *problem);

// Both kinds of rule.
bool dag_validate(struct arena *arena, const struct dag *dag, struct dag_problem *problem);
