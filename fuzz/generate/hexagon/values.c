#include "fuzz/generate/hexagon/builder.h"

mir_reg new_register(struct builder *builder, enum hexagon_kind kind) {
    LIST_PUSH(builder->function->arena, &builder->flags, 0);
    return mir_vreg_new(builder->function, builder->palette->classes[kind]);
}

enum hexagon_kind kind_of_value(const struct builder *builder, mir_reg reg) {
    const struct mir_class *class = mir_vreg(builder->function, reg)->reg_class;
    const struct mir_class *const *classes = builder->palette->classes;
    return (class == classes[HEXAGON_PAIR]) * HEXAGON_PAIR +
           (class == classes[HEXAGON_PRED]) * HEXAGON_PRED;
}

mir_reg define(struct builder *builder, const struct mir_opcode *opcode, enum hexagon_kind kind,
               struct mir_operand *operands, uint32_t count) {
    mir_reg result = new_register(builder, kind);
    operands[0] = mir_def(result);
    for (uint32_t i = 1; i < count; i++)
        if (mir_is_virtual(operands[i].reg))
            *flags_of(builder, result) |= *flags_of(builder, operands[i].reg) & VALUE_UNDEFINED;
    mir_build(builder->block, NULL, opcode, operands, count);
    return result;
}

mir_reg offer(struct builder *builder, mir_reg reg) {
    struct arena *arena = builder->function->arena;
    enum hexagon_kind kind = kind_of_value(builder, reg);
    LIST_PUSH(arena, &builder->pools[kind], reg);
    if (kind == HEXAGON_WORD && *flags_of(builder, reg) & VALUE_IMAGE)
        LIST_PUSH(arena, &builder->pools[POOL_IMAGES], reg);
    return reg;
}

static mir_reg make_value(struct builder *builder, uint32_t pool) {
    if (pool == HEXAGON_WORD)
        return builder->pools[HEXAGON_WORD].items[0];
    if (pool == POOL_IMAGES) {
        struct mir_operand predicate = mir_use(pick_value(builder, HEXAGON_PRED, DEFINED));
        mir_reg image = DEFINE(builder, C2_tfrpr, HEXAGON_WORD, predicate);
        *flags_of(builder, image) |= VALUE_IMAGE;
        return offer(builder, image);
    }
    struct mir_operand a = mir_use(pick_value(builder, HEXAGON_WORD, DEFINED));
    struct mir_operand b = mir_use(pick_value(builder, HEXAGON_WORD, DEFINED));
    return offer(builder, pool == HEXAGON_PAIR ? DEFINE(builder, A2_combinew, HEXAGON_PAIR, a, b)
                                               : DEFINE(builder, C2_cmpgt, HEXAGON_PRED, a, b));
}

mir_reg pick_value(struct builder *builder, uint32_t pool, enum definedness definedness) {
    uint32_t count = builder->pools[pool].count;
    mir_reg reg = 0;
    if (count) {
        const mir_reg *newest = &builder->pools[pool].items[count - 1];
        uint32_t reach = count < builder->habits.reach ? count : builder->habits.reach;
        uint64_t random = rng_next(&builder->rng);
        mir_reg near = *(newest - ((random & 0xff) * (random >> 8 & 0xff) * reach >> 16));
        mir_reg far = *(newest - ((random >> 32) * (random >> 16 & 7 ? reach : count) >> 32));
        reg = *flags_of(builder, near) & VALUE_USED ? far : near;
    }
    if (!reg || (definedness == DEFINED && *flags_of(builder, reg) & VALUE_UNDEFINED))
        reg = make_value(builder, pool);
    *flags_of(builder, reg) |= VALUE_USED;
    return reg;
}

mir_reg make_constant(struct builder *builder, enum hexagon_kind kind, enum sign sign) {
    struct hexagon_operand type = {HEXAGON_IMMEDIATE, kind == HEXAGON_PAIR ? 64 : 32,
                                   .is_signed = true};
    struct mir_operand value = mir_imm(pick_immediate(builder, &type));
    if (sign == (value.imm < 0 ? NOT_NEGATIVE : NEGATIVE))
        value.imm = ~value.imm;
    return kind == HEXAGON_PAIR ? DEFINE(builder, CONST64, kind, value)
                                : DEFINE(builder, A2_tfrsi, kind, value);
}

struct mir_operand pick_operand(struct builder *builder, uint32_t pool,
                                enum definedness definedness) {
    if (definedness == MAYBE_UNDEFINED && chance(builder, builder->habits.undefined)) {
        mir_reg reg = new_register(builder, pool == POOL_IMAGES ? HEXAGON_WORD : pool);
        *flags_of(builder, reg) = VALUE_UNDEFINED;
        return mir_reg_operand(reg, 0, MIR_UNDEF);
    }
    if (pool < HEXAGON_PRED && chance(builder, builder->habits.constants))
        return mir_use(make_constant(builder, pool, ANY_SIGN));
    if (pool == HEXAGON_WORD && chance(builder, builder->habits.subregs)) {
        uint32_t half = builder->palette->halves[below(builder, 2)];
        return mir_reg_operand(pick_value(builder, HEXAGON_PAIR, definedness), half, 0);
    }
    return mir_use(pick_value(builder, pool, definedness));
}

// Neighbours of one large number, which passes may share; or small numbers, whole bytes' worth of
// bits, powers of two, masks, and anything.
int64_t pick_immediate(struct builder *builder, const struct hexagon_operand *type) {
    if (chance(builder, builder->habits.neighbours))
        return hexagon_immediate(type, builder->habits.favourites + 8 * below(builder, 3));
    uint64_t random = rng_next(&builder->rng), wild = rng_mix(random);
    uint64_t power = 1ULL << ((random >> 8 & 0xff) * type->bits >> 8);
    uint64_t whole_bytes = (1ULL << 8 * (1 + (random >> 16) % 4)) - 1;
    const uint64_t candidates[16] = {
        0,
        0,
        1,
        -1ULL,
        wild % 8,
        -(wild % 8),
        8 * (wild % 8),
        16 << wild % 2,
        power,
        power - 1,
        -power,
        wild % 256,
        whole_bytes,
        ~whole_bytes,
        wild,
        wild,
    };
    return hexagon_immediate(type, candidates[random % 16]);
}

struct mark mark_pools(const struct builder *builder) {
    struct mark mark = {.registers = builder->flags.count};
    for (uint32_t pool = 0; pool < POOLS; pool++)
        mark.counts[pool] = builder->pools[pool].count;
    return mark;
}

void forget_since(struct builder *builder, struct mark mark) {
    for (uint32_t pool = 0; pool < POOLS; pool++)
        builder->pools[pool].count = mark.counts[pool];
    for (uint32_t index = mark.registers; index < builder->flags.count; index++)
        builder->flags.items[index] |= VALUE_OUT_OF_SCOPE;
}

static mir_reg predicate_as_word(struct builder *builder, mir_reg predicate) {
    if (chance(builder, 50))
        return DEFINE(builder, C2_tfrpr, HEXAGON_WORD, mir_use(predicate));
    return DEFINE(builder, C2_muxii, HEXAGON_WORD, mir_use(predicate),
                  mir_imm(below(builder, 1000)), mir_imm(0));
}

mir_reg observe_since(struct builder *builder, struct mark mark) {
    struct mir_operand terms[3];
    uint32_t count = 0;
    for (uint32_t pool = 0; pool < REGISTER_KINDS; pool++)
        for (uint32_t i = mark.counts[pool]; i < builder->pools[pool].count; i++) {
            mir_reg reg = builder->pools[pool].items[i];
            uint8_t flags = *flags_of(builder, reg);
            if (flags & VALUE_USED || chance(builder, builder->habits.unobserved))
                continue;
            *flags_of(builder, reg) |= VALUE_USED;
            if (pool == HEXAGON_PRED)
                reg = predicate_as_word(builder, reg);
            if (pool == HEXAGON_PAIR || flags & VALUE_UNDEFINED)
                store_observed(builder, reg);
            else
                terms[count++] = mir_use(reg);
            if (count == COUNT_OF(terms)) {
                terms[0].reg = DEFINE(builder, M2_acci, HEXAGON_WORD, terms[0], terms[1], terms[2]);
                count = 1;
            }
        }
    if (count == 2)
        return DEFINE(builder, A2_add, HEXAGON_WORD, terms[0], terms[1]);
    return count ? terms[0].reg : 0;
}
