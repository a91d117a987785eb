// Why a call failed, in words for a user. A function that takes a `struct error *` fills it in
// exactly when it returns false or NULL.
#pragma once

#include <stdbool.h>

struct error {
    char message[1024];
};

// Both return false, so that `return fail(...)` reports and leaves in one step.
bool fail(struct error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool fail_at(struct error *error, const char *file, unsigned line, unsigned column,
             const char *format, ...) __attribute__((format(printf, 5, 6)));
