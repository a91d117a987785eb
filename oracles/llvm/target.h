// Targets of the linked LLVM.
#pragma once

#include "core/mir/target.h"
#include "core/support/file.h"

// "22.1.8".
const char *llvm_version(void);

// The description of a target, made once and kept until the process ends. An unknown triple, CPU
// or feature is an error.
struct mir_target *llvm_target(struct mir_target_spec spec, struct error *error);

// The same, with a function's own CPU and features applied as llc applies them.
struct mir_target *llvm_retarget(struct mir_target *target, const char *cpu, const char *features,
                                 struct error *error);

// Whether two triples name the same architecture.
bool llvm_same_architecture(const char *triple, const char *other);

// Whether the linked LLVM has the triple's architecture.
bool llvm_has_architecture(const char *triple);

bool llvm_is_bitcode(const struct source *source);
// The triple that bitcode names, or NULL.
const char *llvm_bitcode_triple(struct arena *arena, const struct source *source);
