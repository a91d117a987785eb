// Subject pass:NAME[,NAME]: any machine pass, judged by the verifier and by execution alone.
#pragma once

#include "fuzz/subjects/subject.h"

#define ANY_PASS_PREFIX "pass:"

// One target of each architecture that has a generator and an interpreter.
extern const struct mir_target_spec any_target[];

// The subject of this name, prefix included. It lasts until the process ends.
const struct subject *any_pass_subject(const char *name, struct error *error);
