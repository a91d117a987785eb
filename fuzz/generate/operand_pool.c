#include "fuzz/generate/operand_pool.h"

static uint32_t any_id(const struct mir_target *target, enum mir_table table, struct rng *rng) {
    return rng_below(rng, target->tables.counts[table]);
}

// Favours classes two to four registers wide, whose members have a handful of relatives each.
static const struct mir_class *draw_class(struct mir_target *target, struct rng *rng) {
    const struct mir_class *best = NULL;
    for (uint32_t tries = 1 + rng_below(rng, 3); tries || !best; tries -= tries > 0) {
        const struct mir_class *drawn = mir_class(target, any_id(target, MIR_CLASSES, rng));
        bool is_handy = drawn->bits > 32 && drawn->bits <= 128;
        if (drawn->member_count && (!best || is_handy))
            best = drawn;
    }
    return best;
}

static struct mir_part draw_part(struct mir_target *target, mir_reg reg, struct rng *rng) {
    const struct mir_register *whole = mir_register(target, reg);
    return whole->part_count ? whole->parts[rng_below(rng, whole->part_count)]
                             : (struct mir_part){0, (uint16_t)reg};
}

struct operand_pool pool_new(const struct mir_function *scope, struct rng *rng) {
    struct mir_target *target = scope->target;
    struct operand_pool pool = {
        .scope = scope,
        .vreg_count = 1 + rng_below(rng, SEQUENCE_VREGS),
        .virtual_percent = rng_below(rng, 5) * 22,
        .flag_percent = 5 + rng_below(rng, 45),
    };
    const struct mir_class *home = draw_class(target, rng);
    uint32_t first = rng_below(rng, home->member_count);
    pool.regs[0] = home->members[first];
    pool.regs[1] = home->members[(first + 1) % home->member_count];
    pool.regs[2] = 1 + rng_below(rng, target->tables.counts[MIR_REGISTERS] - 1);
    for (uint32_t i = 3; i < POOL_REGS; i++)
        pool.regs[i] = draw_part(target, pool.regs[rng_below(rng, i) / 2], rng).reg;
    for (uint32_t i = 0; i < POOL_SUBREGS; i++)
        pool.subregs[i] =
            draw_part(target, pool.regs[i < 2 ? 0 : rng_below(rng, POOL_REGS)], rng).subreg;
    pool.classes[0] = home->id;
    for (uint32_t i = 1; i < POOL_CLASSES; i++)
        pool.classes[i] = draw_class(target, rng)->id;
    return pool;
}

mir_reg pool_reg(const struct operand_pool *pool, struct rng *rng, const struct mir_instr *near) {
    if (near && near->operand_count && rng_percent(rng, 60)) {
        mir_reg reg = near->operands[rng_below(rng, near->operand_count)].reg;
        if (mir_is_physical(reg) && rng_percent(rng, 25))
            return draw_part(pool->scope->target, reg, rng).reg;
        if (reg)
            return reg;
    }
    if (rng_percent(rng, pool->virtual_percent))
        return mir_virtual(rng_below(rng, pool->vreg_count));
    return rng_percent(rng, 3) ? 0 : RNG_PICK(rng, pool->regs);
}

struct mir_operand pool_register(const struct operand_pool *pool, struct rng *rng,
                                 const struct mir_instr *near, uint32_t flags) {
    static const uint32_t def_flags[] = {MIR_UNDEF, MIR_UNDEF, MIR_EARLY_CLOBBER, MIR_RENAMABLE};
    static const uint32_t use_flags[] = {MIR_UNDEF, MIR_INTERNAL, MIR_DEBUG_USE, MIR_RENAMABLE};
    mir_reg reg = pool_reg(pool, rng, near);
    bool is_def = flags & MIR_DEF;
    while (rng_percent(rng, pool->flag_percent))
        flags |= is_def ? RNG_PICK(rng, def_flags) : RNG_PICK(rng, use_flags);
    if (!(flags & MIR_DEBUG_USE) && rng_percent(rng, pool->flag_percent + 15))
        flags |= is_def ? MIR_DEAD : MIR_KILLED;
    if (!mir_is_physical(reg))
        flags &= ~MIR_RENAMABLE;
    bool has_subreg = mir_is_virtual(reg) && rng_percent(rng, 40);
    return mir_reg_operand(reg, has_subreg ? RNG_PICK(rng, pool->subregs) : 0, flags);
}

struct mir_operand pool_word(struct rng *rng, enum vocabulary vocabulary) {
    const struct words *words = &vocabularies[vocabulary];
    return mir_text_operand(words->texts[rng_below(rng, words->count)]);
}

static struct mir_operand draw_constant(const struct operand_pool *pool, struct rng *rng) {
    static const int64_t numbers[] = {0, 0, 1, 2, -1, 64, INT32_MAX, INT64_MIN, INT64_MAX};
    uint32_t subreg = RNG_PICK(rng, pool->subregs);
    switch (rng_below(rng, 10)) {
    case 0:
        return mir_block_operand(rng_percent(rng, 50) ? pool->scope->first : pool->scope->last);
    case 1:
        return (struct mir_operand){.kind = subreg ? MIR_SUBREG_INDEX : MIR_IMMEDIATE,
                                    .imm = subreg};
    case 2:
        return pool_word(rng, WORDS_CONSTANT);
    case 3:
        return pool_word(rng, rng_below(rng, WORDS_VARIABLE));
    default:
        return mir_imm(RNG_PICK(rng, numbers));
    }
}

struct mir_operand pool_non_register(const struct operand_pool *pool, struct rng *rng) {
    struct mir_target *target = pool->scope->target;
    if (target->tables.counts[MIR_REGMASKS] && rng_percent(rng, 8))
        return (struct mir_operand){
            .kind = MIR_REGMASK, .regmask = mir_regmask(target, any_id(target, MIR_REGMASKS, rng))};
    struct mir_operand operand = draw_constant(pool, rng);
    if (operand.kind != MIR_METADATA && rng_percent(rng, 10))
        operand.target_flags = (uint8_t)rng_below(rng, pool->scope->target_flags.count + 1);
    return operand;
}

static bool is_unusual(const struct mir_opcode *opcode) {
    for (uint32_t i = 0; i < opcode->slot_count; i++)
        if (opcode->slots[i].tied_to >= 0 || opcode->slots[i].early_clobber)
            return true;
    return opcode->implicit_def_count || opcode->flags & (MIR_OP_VARIADIC | MIR_OP_CALL);
}

struct call_opcodes {
    LIST(uint32_t) ids;
};

// Calls are found by name, since describing every opcode would take longer than most runs.
static const void *find_calls(struct mir_target *target) {
    struct call_opcodes *calls = ARENA_NEW(&target->arena, struct call_opcodes);
    for (uint32_t id = 0; id < target->tables.counts[MIR_OPCODES]; id++)
        if (strcasestr(target->tables.name(target->tables.context, MIR_OPCODES, id), "call"))
            LIST_PUSH(&target->arena, &calls->ids, id);
    return calls;
}

const struct mir_opcode *pool_opcode(const struct operand_pool *pool, struct rng *rng) {
    struct mir_target *target = pool->scope->target;
    const struct call_opcodes *calls = mir_target_derive(target, find_calls);
    if (rng_percent(rng, 15))
        return mir_generic_opcode(target, MIR_PHI + rng_below(rng, MIR_INLINEASM - MIR_PHI));
    if (calls->ids.count && rng_percent(rng, 8))
        return mir_opcode(target, calls->ids.items[rng_below(rng, calls->ids.count)]);
    const struct mir_opcode *opcode = mir_opcode(target, any_id(target, MIR_OPCODES, rng));
    return is_unusual(opcode) || rng_percent(rng, 50)
               ? opcode
               : mir_opcode(target, any_id(target, MIR_OPCODES, rng));
}
