// LLVM 22's si-wqm: switches EXEC between the live lanes, whole quads and the whole wave, as each
// instruction needs, and lowers kills, live-mask queries and EXEC initialisers. See docs/wqm.md.
#pragma once

#include "core/passes/pass.h"

extern const struct mir_pass wqm_pass;
