#include "fuzz/generate/locations.h"

void scatter_debug_locations(struct mir_function *function, struct rng *rng) {
    if (!rng_percent(rng, 3))
        return;
    MIR_EACH_BLOCK (block, function)
        MIR_EACH_INSTR (instr, block) {
            if (rng_percent(rng, 50))
                continue;
            struct mir_annotations *located = ARENA_NEW(function->arena, struct mir_annotations);
            if (instr->annotations)
                *located = *instr->annotations;
            located->debug_location = MIR_STOCK_LOCATION;
            instr->annotations = located;
        }
}
