// Generates AMDGPU functions as LLVM 8 hands them to si-fix-wwm-liveness: each register has one
// definition unless it stands for a phi, control flow is EXEC arithmetic, and WWM code is already
// bracketed. Every genome gives one that is valid and ends.
#pragma once

#include "fuzz/subjects/subject.h"

// A case of n genes has about WWM_BASE_SIZE + n * WWM_GENE_SIZE instructions.
#define WWM_BASE_SIZE 31.0F
#define WWM_GENE_SIZE 5.5F

// It ends with a zeroed entry.
extern const struct mir_target_spec wwm_targets[];

// A subject's `generate`. Returns a `struct mir_function` in the arena.
void *wwm_generate(struct session *session, struct arena *arena, struct mir_target *target,
                   const char *name, struct genome *genome);
