// Writes DAGs in the text format that docs/scheduler.md describes.
#pragma once

#include "core/dag/dag.h"
#include "core/support/text.h"

void dag_print_function(struct text *out, const struct dag_function *function);

// "t3". `nodes` may have more than the DAG's own.
void dag_print_name(struct text *out, const struct dag_node *nodes, uint32_t index);
// "t3 = S_ADD_I32 t1, 5 -> i32, i1", without attributes or a newline.
void dag_print_node(struct text *out, const struct dag_target *target, const struct dag_node *nodes,
                    uint32_t index);
