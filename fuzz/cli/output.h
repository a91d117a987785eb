// How commands print.
#pragma once

#include "fuzz/cli/invocation.h"
#include "fuzz/support/json_text.h"

// Prints one line of JSON on standard output, and releases the value.
void print_json_line(json_t *value);

// Sends a command's result to -o or standard output, as {"text": ...} under --json, and frees it.
enum exit_status deliver(const struct invocation *invocation, struct text *result);

// Prints the session's notice, if it has one, on standard error.
void print_notice(const struct session *session);
