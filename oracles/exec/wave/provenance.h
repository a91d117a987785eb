// Watches where the values that are written to EXEC come from.
//
// Control flow only narrows EXEC and restores what it saved. A mask from anywhere else has bits for
// helper lanes that mean nothing, so si-wqm owes a function that writes one to EXEC nothing either.
#pragma once

#include "oracles/exec/wave/machine.h"

// An observer, in the program's arena, that makes such a run void.
const struct wave_observer *provenance_guard(const struct wave_program *program);
