// What pass:NAME generates for AMDGPU's passes between SSA form and register allocation.
#include "fuzz/generate/shader/shader.h"
#include "fuzz/subjects/table.h"

const struct subject amdgpu_late_place = {
    .targets = shader_targets,
    .generate = shader_generate_for_any_pass,
    .base_size = SHADER_BASE_SIZE,
    .gene_size = SHADER_ANY_PASS_GENE_SIZE,
};
