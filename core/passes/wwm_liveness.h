// LLVM 8's si-fix-wwm-liveness, which runs just after PHI elimination.
//
// Whole-wave (WWM) code writes the inactive lanes of whichever VGPR it is given. A register may be
// dead there and still hold values for lanes that wait at the end of an `if` or a loop. The pass
// keeps such a register alive, by making its later definitions read it.
#pragma once

#include "core/passes/pass.h"

extern const struct mir_pass wwm_liveness_pass;
