#include "fuzz/generate/hexagon/generate.h"
#include "fuzz/subjects/table.h"

static const struct mir_target_spec targets[] = {{"hexagon", "hexagonv66"}, {0}};

// What `pass:NAME` gives to a pass that runs on Hexagon code in SSA form.
const struct subject hexagon_ssa_place = {
    .targets = targets,
    .generate = hexagon_generate_wide,
    .base_size = 10,
    .gene_size = 1.7F,
};
