// Subject `wwm-liveness`: LLVM 8's SIFixWWMLiveness, judged under the worst register allocation.
#include "core/passes/wwm_liveness.h"
#include "core/amdgpu/llvm8.h"
#include "fuzz/generate/wwm/generate.h"
#include "fuzz/subjects/mir_format.h"
#include "fuzz/subjects/table.h"
#include "oracles/exec/wwm/clobber.h"

static const struct mir_rules rules = {
    .llvm_passes = "si-fix-wwm-liveness",
    .core_pass = &wwm_liveness_pass,
    .interpreter = &clobber_interpreter,
    .release = 8,
    .mend_compiled = llvm8_make_readable,
};

const struct subject wwm_liveness_subject = {
    .name = "wwm-liveness",
    .summary = "AMDGPU's liveness across whole-wave code (LLVM 8's si-fix-wwm-liveness)",
    .format = &mir_format,
    .rules = &rules,
    .targets = wwm_targets,
    .generate = wwm_generate,
    .base_size = WWM_BASE_SIZE,
    .gene_size = WWM_GENE_SIZE,
    .shuns_csmith = true,
};
