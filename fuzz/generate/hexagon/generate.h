// Hexagon functions in SSA form, as instruction selection leaves them.
//
// Each is valid and ends on every input. No branch, address or callee depends on an undefined
// value. $r0 points to the only memory that it touches, at aligned addresses from there upward, and
// $r1 to $r5 are its other arguments. Nearly every value reaches memory or the result.
#pragma once

#include "fuzz/subjects/subject.h"

// Both have the signature of a subject's `generate`, and return a `struct mir_function`.

// Rich in predicates, and in logic on their copies in general registers.
void *hexagon_generate_predicates(struct session *session, struct arena *arena,
                                  struct mir_target *target, const char *name,
                                  struct genome *genome);
// An even mix, for any pass. It also has calls.
void *hexagon_generate_wide(struct session *session, struct arena *arena, struct mir_target *target,
                            const char *name, struct genome *genome);
