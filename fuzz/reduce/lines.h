// A reducer for a format whose indented lines are steps, each a verb and its arguments. The
// format's reader refuses what it spoils.
#pragma once

#include "fuzz/reduce/search.h"

extern const struct reducer line_reducer;

// A draft of a text, which it borrows.
void *lines_split(struct arena *arena, const char *text);
void lines_print(const void *draft, struct text *out);
