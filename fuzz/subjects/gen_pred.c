#include "core/passes/gen_pred/gen_pred.h"
#include "fuzz/generate/hexagon/generate.h"
#include "fuzz/subjects/mir_format.h"
#include "fuzz/subjects/table.h"
#include "oracles/exec/hexagon/interpreter.h"

static const struct mir_rules rules = {
    .llvm_passes = "hexagon-gen-pred-pass",
    .core_pass = &gen_pred_pass,
    .interpreter = &hexagon_interpreter,
};

static const struct mir_target_spec targets[] = {{"hexagon", "hexagonv66"}, {0}};

const struct subject gen_pred_subject = {
    .name = "gen-pred",
    .summary = "Hexagon predicate generation",
    .format = &mir_format,
    .rules = &rules,
    .targets = targets,
    .generate = hexagon_generate_predicates,
    .base_size = 10,
    .gene_size = 1.3F,
};
