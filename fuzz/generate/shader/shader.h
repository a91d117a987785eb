// Generates AMDGPU shaders as they stand between two-address lowering and si-wqm: out of SSA, with
// control flow lowered to EXEC arithmetic. Every genome gives one that is valid and ends.
#pragma once

#include "fuzz/subjects/subject.h"

// A case of n genes has about SHADER_BASE_SIZE + n * SHADER_GENE_SIZE instructions.
#define SHADER_BASE_SIZE 9.0F
#define SHADER_GENE_SIZE 1.83F
#define SHADER_ANY_PASS_GENE_SIZE 2.8F

// gfx9 to gfx12, in both wave sizes. It ends with a zeroed entry.
extern const struct mir_target_spec shader_targets[];

// A subject's `generate`. Returns a `struct mir_function` in the arena.
void *shader_generate(struct session *session, struct arena *arena, struct mir_target *target,
                      const char *name, struct genome *genome);
// The same with fewer mode requests, and more of the copies, phis, tuples, accesses to memory and
// register pressure that coalescing and scheduling work on.
void *shader_generate_for_any_pass(struct session *session, struct arena *arena,
                                   struct mir_target *target, const char *name,
                                   struct genome *genome);
