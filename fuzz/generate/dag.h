// Generates valid DAGs in the shapes that instruction selection makes.
#pragma once

#include "core/dag/dag.h"
#include "fuzz/generate/genome.h"

// Each gene adds one instruction, with the copies that are glued to it, or one call. The genome's
// mix chooses the scheduler, its options, the machine and which shapes are common.
struct dag dag_generate(struct arena *arena, const struct dag_target *target,
                        struct genome *genome);
