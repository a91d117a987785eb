#include "core/support/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// The arguments may include the old message, to wrap it.
static void set_message(struct error *error, struct error *prefix, const char *format,
                        va_list arguments) {
    size_t used = strlen(prefix->message);
    vsnprintf(prefix->message + used, sizeof prefix->message - used, format, arguments);
    *error = *prefix;
}

bool fail(struct error *error, const char *format, ...) {
    struct error prefix = {""};
    va_list arguments;
    va_start(arguments, format);
    set_message(error, &prefix, format, arguments);
    va_end(arguments);
    return false;
}

bool fail_at(struct error *error, const char *file, unsigned line, unsigned column,
             const char *format, ...) {
    struct error prefix;
    fail(&prefix, "%s:%u:%u: ", file, line, column);
    va_list arguments;
    va_start(arguments, format);
    set_message(error, &prefix, format, arguments);
    va_end(arguments);
    return false;
}
