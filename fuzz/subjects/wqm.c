// Subject `wqm`: SIWholeQuadMode, on generated shaders, judged lane by lane.
#include "core/passes/wqm/wqm.h"
#include "fuzz/generate/shader/shader.h"
#include "fuzz/subjects/mir_format.h"
#include "fuzz/subjects/table.h"
#include "oracles/exec/wave/wave.h"

static const struct mir_rules rules = {
    .llvm_passes = "si-wqm",
    .core_pass = &wqm_pass,
    .interpreter = &wqm_interpreter,
    .live_intervals = true,
};

const struct subject wqm_subject = {
    .name = "wqm",
    .summary = "AMDGPU's whole quad mode (si-wqm)",
    .format = &mir_format,
    .rules = &rules,
    .targets = shader_targets,
    .generate = shader_generate,
    .base_size = SHADER_BASE_SIZE,
    .gene_size = SHADER_GENE_SIZE,
};
