// Reads the text format that docs/scheduler.md describes.
#pragma once

#include "core/dag/dag.h"
#include "core/support/file.h"

// Appends the functions of a cleaned file. Their DAGs are normal and valid, and live in the arena.
bool dag_parse(struct arena *arena, const struct dag_target *target, const struct source *source,
               dag_function_list *functions, struct error *error);
