// Says which of LLVM's passes a failure of subject pass:NAME[,NAME] is due to, and why.
#pragma once

#include "oracles/judge.h"

// Takes the outcome of a failing function, and replaces it with that of the shortest beginning of
// the sequence that fails. It names that pass, and the known defect if one explains the failure.
// Fails only if the reference cannot be run.
bool find_faulty_pass(struct judge judge, struct arena *arena, const struct mir_function *function,
                      struct outcome *outcome, struct error *error);
