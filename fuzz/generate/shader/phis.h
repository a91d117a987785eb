// The phis of one block, lowered to copies.
#pragma once

#include "fuzz/generate/shader/tuples.h"

enum { MOST_PHIS = 3 };

struct phis {
    uint32_t count;
    struct phi {
        mir_reg reg;
        bool doubtful; // some predecessor leaves it undefined
    } items[MOST_PHIS];
};

// New VGPRs, which nothing defines yet. Those that are no single word are up to `widest` wide.
struct phis phis_new(struct builder *builder, uint32_t tuple_percent, uint32_t widest);
// The same where every lane takes the same edge, so that some may be scalars.
struct phis phis_new_uniform(struct builder *builder, uint32_t tuple_percent, uint32_t widest);
// Ends a predecessor: each phi gets some value in reach, or with that chance none.
void phis_assign(struct builder *builder, struct phis *phis, uint32_t undefined_percent);
// The same for a loop's header, whose code is written before its later operands are known.
void phis_assign_certain(struct builder *builder, const struct phis *phis);
// Starts their block, and offers their values. With `is_shared`, some are copied out twice.
void phis_read(struct builder *builder, const struct phis *phis, bool is_shared);
// Starts a block whose own successor has a phi for each of these, and returns those.
struct phis phis_pass_on(struct builder *builder, const struct phis *phis);
