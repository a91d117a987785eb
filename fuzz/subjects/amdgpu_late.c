// What pass:NAME generates for AMDGPU's passes between SSA form and register allocation.
#include "core/passes/wqm/wqm.h"
#include "fuzz/generate/shader/shader.h"
#include "fuzz/subjects/table.h"

const struct subject amdgpu_late_place = {
    .targets = shader_targets,
    .generate = shader_generate_for_any_pass,
    .base_size = SHADER_BASE_SIZE,
    .gene_size = SHADER_ANY_PASS_GENE_SIZE,
};

// The passes after si-wqm see its switches of mode, and none of its pseudo-instructions.
static void *generate_lowered(struct session *session, struct arena *arena,
                              struct mir_target *target, const char *name, struct genome *genome) {
    struct mir_function *shader =
        shader_generate_for_any_pass(session, arena, target, name, genome);
    wqm_pass.run(shader, &(struct pass_run){0});
    return shader;
}

const struct subject amdgpu_lowered_place = {
    .targets = shader_targets,
    .generate = generate_lowered,
    .base_size = SHADER_BASE_SIZE,
    .gene_size = SHADER_ANY_PASS_GENE_SIZE,
};
