// What the unit tests share.
#pragma once

// cmocka.h needs these first.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#undef fail

#include "core/mir/function.h"

// A target of the linked LLVM. `cpu` and `features` may be NULL.
struct mir_target *test_target(const char *triple, const char *cpu, const char *features);

// The first function of a MIR file's text. A text that does not parse fails the test.
struct mir_function *test_parse(struct arena *arena, struct mir_target *target, const char *text);

// A function that tracks liveness, from the lines of its body alone.
struct mir_function *test_parse_body(struct arena *arena, struct mir_target *target,
                                     const char *body);
