// LLVM's side of an operation sequence: a mirror of the model, made of llvm::MachineInstr.
//
// Call these under guard_run. If one is abandoned, so is its mirror.
#pragma once

#include "oracles/operands/model.h"

struct llvm_mirror;

// The name of one of the target's operand flags, or NULL past the last.
const char *llvm_target_flag_name(const struct mir_target *target, uint32_t index);

// A mirror of a model that has no instruction yet. Only one is open at a time.
struct llvm_mirror *llvm_mirror_open(const struct model *model);
void llvm_mirror_close(struct llvm_mirror *mirror);

// As model_apply.
int64_t llvm_mirror_apply(struct llvm_mirror *mirror, const struct operation *operation,
                          struct text *printed);

// What differs between the two states, such as "operand flags", or NULL. This covers each
// instruction's operands, ties, flags and annotations, their order, and every use-def list.
// `number` is set to the instruction that differs, if it is one.
const char *llvm_mirror_compare(struct llvm_mirror *mirror, const struct model *model,
                                uint32_t *number);
