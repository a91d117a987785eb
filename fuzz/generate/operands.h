// Random operation sequences.
#pragma once

#include "fuzz/generate/genome.h"
#include "oracles/operands/sequence.h"

// Every operation in it meets its preconditions.
struct sequence *generate_sequence(struct arena *arena, struct mir_target *target,
                                   struct genome *genome);
