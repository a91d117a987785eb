// The first look at one input, in a process of its own: what it is, and what fails in it.
#pragma once

#include "fuzz/triage/triage.h"

// A request for the errand "examine".
json_t *examine_request(const struct triage_options *options, const char *path);

// Replies with a finding for each failure, which also has "function" and "line". One with no
// `reduced` case is known only from a log. A reply may also be a "notice" for the user. Fails if
// the input, or a part of it, cannot be judged.
bool examine_serve(struct arena *arena, const json_t *request, struct error *error);
