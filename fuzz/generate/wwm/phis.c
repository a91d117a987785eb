#include "fuzz/generate/wwm/phis.h"

static struct mir_operand new_vgpr(struct builder *builder, bool is_pair) {
    return builder_new(builder, builder->basics->vectors[is_pair ? 2 : 1]);
}

static void offer_vgpr(struct builder *builder, mir_reg reg, bool is_pair) {
    if (!is_pair) {
        builder_offer(builder, VALUE_VECTOR, mir_use(reg));
        return;
    }
    builder_offer(builder, VALUE_TUPLE, mir_use(reg));
    for (uint32_t word = 0; word < 2; word++)
        builder_offer(builder, VALUE_VECTOR, mir_reg_operand(reg, builder->basics->words[word], 0));
}

static struct mir_operand name_word(const struct builder *builder, uint32_t word) {
    return (struct mir_operand){.kind = MIR_SUBREG_INDEX, .imm = builder->basics->words[word]};
}

struct mir_operand make_pair(struct builder *builder) {
    struct mir_operand low = builder_pick_certain(builder, VALUE_VECTOR);
    struct mir_operand high = builder_pick_certain(builder, VALUE_VECTOR);
    struct mir_operand pair = EMIT_INTO(builder, new_vgpr(builder, true),
                                        mir_generic_opcode(builder->gpu->target, MIR_REG_SEQUENCE),
                                        low, name_word(builder, 0), high, name_word(builder, 1));
    offer_vgpr(builder, pair.reg, true);
    return pair;
}

struct phis phis_new(struct builder *builder) {
    static const uint8_t counts[] = {0, 1, 1, 1, 1, 2, 2, MOST_PHIS};
    struct phis phis = {RNG_PICK(builder->rng, counts)};
    for (struct phi *phi = phis.items; phi < phis.items + phis.count; phi++) {
        phi->is_pair = builder_chance(builder, 12);
        phi->reg = new_vgpr(builder, phi->is_pair).reg;
    }
    return phis;
}

// Returns whether the value is doubtful.
static bool assign(struct builder *builder, const struct phi *phi, bool certain) {
    const struct value *value =
        builder_find(builder, phi->is_pair ? VALUE_TUPLE : VALUE_VECTOR, certain);
    builder->doubtful = false;
    struct mir_operand source = value          ? builder_read(builder, value)
                                : phi->is_pair ? make_pair(builder)
                                               : builder_pick_certain(builder, VALUE_VECTOR);
    EMIT(builder, builder->basics->copy, mir_def(phi->reg), source);
    return builder->doubtful;
}

void phis_assign(struct builder *builder, struct phis *phis, uint32_t undefined_percent) {
    for (struct phi *phi = phis->items; phi < phis->items + phis->count; phi++) {
        bool is_undefined = builder_chance(builder, undefined_percent);
        if (is_undefined)
            EMIT(builder, builder->basics->implicit_def, mir_def(phi->reg));
        phi->doubtful |= is_undefined || assign(builder, phi, false);
    }
    builder->doubtful = false;
}

void phis_assign_certain(struct builder *builder, const struct phis *phis) {
    for (const struct phi *phi = phis->items; phi < phis->items + phis->count; phi++)
        assign(builder, phi, true);
}

static struct mir_operand copy_out(struct builder *builder, const struct phi *phi) {
    return EMIT_INTO(builder, new_vgpr(builder, phi->is_pair), builder->basics->copy,
                     mir_use(phi->reg));
}

void phis_read(struct builder *builder, const struct phis *phis, bool is_shared) {
    for (const struct phi *phi = phis->items; phi < phis->items + phis->count; phi++) {
        builder->doubtful = phi->doubtful;
        offer_vgpr(builder, copy_out(builder, phi).reg, phi->is_pair);
        if (is_shared && builder_chance(builder, 40))
            offer_vgpr(builder, copy_out(builder, phi).reg, phi->is_pair);
    }
    builder->doubtful = false;
}

struct phis phis_pass_on(struct builder *builder, const struct phis *phis) {
    struct phis next = *phis;
    for (struct phi *phi = next.items; phi < next.items + next.count; phi++) {
        struct mir_operand value = copy_out(builder, phi);
        phi->reg =
            EMIT_INTO(builder, new_vgpr(builder, phi->is_pair), builder->basics->copy, value).reg;
    }
    return next;
}
