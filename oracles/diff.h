// Shows a person how two functions differ.
#pragma once

#include "core/mir/function.h"
#include "core/support/text.h"

// Appends the lines that differ, marked - and +, with a few around them. Lines that differ only
// in register numbering count as the same, and are shown as the second function has them.
void mir_print_diff(struct text *out, struct arena *arena, const struct mir_function *first,
                    const char *first_title, const struct mir_function *second,
                    const char *second_title);
