#include "fuzz/generate/shader/phis.h"

static struct phis make_phis(struct builder *builder, uint32_t scalar_percent,
                             uint32_t tuple_percent, uint32_t widest) {
    static const uint8_t counts[] = {0, 1, 1, 1, 1, 2, 2, MOST_PHIS};
    struct phis phis = {RNG_PICK(builder->rng, counts)};
    for (struct phi *phi = phis.items; phi < phis.items + phis.count; phi++) {
        struct shape shape = {1, builder_chance(builder, scalar_percent)};
        if (builder_chance(builder, tuple_percent))
            shape.words = (uint8_t)(builder_chance(builder, 50) ? 2 : widest);
        phi->reg = builder_new_shaped(builder, shape).reg;
    }
    return phis;
}

struct phis phis_new(struct builder *builder, uint32_t tuple_percent, uint32_t widest) {
    return make_phis(builder, 0, tuple_percent, widest);
}

struct phis phis_new_uniform(struct builder *builder, uint32_t tuple_percent, uint32_t widest) {
    return make_phis(builder, 35, tuple_percent, widest);
}

// Returns whether the value is doubtful.
static bool assign(struct builder *builder, const struct phi *phi, bool certain) {
    builder->doubtful = false;
    EMIT(builder, builder->basics->copy, mir_def(phi->reg),
         builder_pick_shaped(builder, shape_of(builder, mir_use(phi->reg)), certain));
    return builder->doubtful;
}

void phis_assign(struct builder *builder, struct phis *phis, uint32_t undefined_percent) {
    for (struct phi *phi = phis->items; phi < phis->items + phis->count; phi++) {
        bool is_undefined = builder_chance(builder, undefined_percent);
        if (is_undefined)
            builder_undefine(builder, phi->reg);
        phi->doubtful |= is_undefined || assign(builder, phi, false);
    }
    builder->doubtful = false;
}

void phis_assign_certain(struct builder *builder, const struct phis *phis) {
    for (const struct phi *phi = phis->items; phi < phis->items + phis->count; phi++)
        assign(builder, phi, true);
}

static struct mir_operand copy_of(struct builder *builder, mir_reg reg) {
    return EMIT_INTO(builder, builder_new(builder, mir_vreg(builder->function, reg)->reg_class),
                     builder->basics->copy, mir_use(reg));
}

void phis_read(struct builder *builder, const struct phis *phis, bool is_shared) {
    for (const struct phi *phi = phis->items; phi < phis->items + phis->count; phi++) {
        builder->doubtful = phi->doubtful;
        builder_offer_result(builder, copy_of(builder, phi->reg));
        if (is_shared && builder_chance(builder, 40))
            builder_offer_result(builder, copy_of(builder, phi->reg));
    }
    builder->doubtful = false;
}

struct phis phis_pass_on(struct builder *builder, const struct phis *phis) {
    struct phis next = *phis;
    for (struct phi *phi = next.items; phi < next.items + next.count; phi++)
        phi->reg = copy_of(builder, copy_of(builder, phi->reg).reg).reg;
    return next;
}
