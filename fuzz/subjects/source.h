// Tells what a user's file holds, and makes it ready for a reader.
#pragma once

#include "core/support/file.h"

#include <stdint.h>

// Whether a file is LLVM IR, as text or bitcode.
bool source_is_ir(const struct source *source);
bool is_mir_text(const char *text);

// The `target triple` of a file's IR, or NULL.
const char *source_triple(struct arena *arena, const struct source *source);

// Cleans text, and leaves bitcode as it is. A file of nothing but blanks is an error.
bool source_prepare(struct arena *arena, struct source *source, struct error *error);
// The same, but bitcode becomes text.
bool source_to_text(struct arena *arena, struct source *source, struct error *error);

// Near enough to the number of instructions in IR or MIR, for a report.
uint32_t count_indented_lines(const char *text);
