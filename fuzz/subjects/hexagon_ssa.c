#include "fuzz/generate/hexagon/generate.h"
#include "fuzz/subjects/table.h"

// Some passes make other constants for the tiny core, hexagonv67t.
static const struct mir_target_spec targets[] = {
    {"hexagon", "hexagonv66"}, {"hexagon", "hexagonv67t"}, {0}};

// What `pass:NAME` gives to a pass that runs on Hexagon code in SSA form.
const struct subject hexagon_ssa_place = {
    .targets = targets,
    .generate = hexagon_generate_wide,
    .base_size = 11,
    .gene_size = 2.25F,
};
