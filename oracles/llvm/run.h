// Runs machine passes and the verifier of the linked LLVM, in process and under the guard.
#pragma once

#include "core/support/file.h"
#include "oracles/trial.h"

// Whether -run-pass would find this name.
bool llvm_has_pass(const char *name);

// The passes that llc -O2 runs for a target, in order, each between commas.
const char *llvm_pass_order(struct arena *arena, const struct mir_target *target);

// Whether a plain function may have this memory operand, such as "(load (s32))".
bool llvm_builds_memory_operand(const char *text);

// Builds the function directly, which is a hundred times as fast as parsing it. The function
// must be plain (see mir_is_plain).
void llvm_run_plain(struct arena *arena, struct trial_request request,
                    const struct mir_function *function, bool wants_input, struct trial *trial);

// Goes through LLVM's own parser and printer.
void llvm_run_batch(struct arena *arena, struct batch *batch);

// The first error that LLVM's parser finds in a file, as "file:line:column: ...", or NULL.
const char *llvm_find_syntax_error(struct arena *arena, struct mir_target *target,
                                   const struct source *source);

// The rest of a parser's message after the name of its buffer, ":line:column: ...", or NULL.
const char *llvm_place_of_syntax_error(const char *message);
