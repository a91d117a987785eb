// Targets of the linked LLVM.
#pragma once

#include "core/mir/target.h"
#include "core/support/error.h"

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
