// The format of subjects whose cases are machine functions. A case's body is a `struct
// mir_function`, and the subject's `rules` are a `struct mir_rules`.
#pragma once

#include "fuzz/subjects/subject.h"
#include "oracles/mir_rules.h"

extern const struct case_format mir_format;

// Whether the reference takes an instruction form. `example` is a function that holds the form and
// little else. A generator asks once for each form that releases disagree on, and leaves out the
// rejected ones, whose names go into the session's notice.
bool mir_reference_accepts(struct session *session, const char *form, struct mir_function *example);
