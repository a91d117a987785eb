#include "fuzz/generate/hexagon/builder.h"

enum { FAVOURITES = 3 };

// A case mostly keeps to a few opcodes of each family, so that they meet each other. A family lists
// its plainest opcodes first, and real code has more of those.
static const struct hexagon_opcode *pick_row(struct builder *builder, enum hexagon_family family) {
    uint64_t random = rng_next(&builder->rng);
    uint32_t choice = random % (FAVOURITES + 1);
    uint64_t favourite = rng_mix(builder->habits.favourites + family * FAVOURITES + choice);
    random = choice < FAVOURITES ? favourite : random;
    uint64_t scale = random >> 16 & 3 ? random >> 8 & 0xff : 0;
    uint64_t position = (random >> 40) * (256 - scale);
    uint32_t count = builder->palette->families[family].count;
    return builder->palette->families[family].items[position * count >> 32];
}

static void add_computation(struct builder *builder, const struct hexagon_opcode *row) {
    bool takes_images = row->family == HEXAGON_LOGIC || row->family == HEXAGON_TRANSFER;
    bool on_images = takes_images && chance(builder, builder->habits.images);
    struct mir_operand operands[HEXAGON_OPERAND_LIMIT];
    for (uint32_t i = 1; i < row->operand_count; i++) {
        const struct hexagon_operand *type = &row->operands[i];
        bool image = on_images && type->kind == HEXAGON_WORD && chance(builder, 95);
        operands[i] =
            type->kind == HEXAGON_IMMEDIATE
                ? mir_imm(pick_immediate(builder, type))
                : pick_operand(builder, image ? POOL_IMAGES : type->kind, MAYBE_UNDEFINED);
    }
    mir_reg result =
        define(builder, row->opcode, row->operands[0].kind, operands, row->operand_count);
    if (on_images || row->family == HEXAGON_TRANSFER)
        *flags_of(builder, result) |= VALUE_IMAGE;
    offer(builder, result);
}

// An offset that keeps an access aligned and in the scratch area, once it is shifted.
static struct mir_operand pick_offset(struct builder *builder, const struct hexagon_opcode *row,
                                      const struct hexagon_operand *type, uint32_t shift) {
    uint32_t mask = (SCRATCH_BYTES - 1) & -(uint32_t)row->access_size;
    if (type->kind == HEXAGON_IMMEDIATE)
        return mir_imm(below(builder, below(builder, SCRATCH_BYTES) + 1) & mask);
    struct mir_operand index = pick_operand(builder, HEXAGON_WORD, DEFINED);
    return mir_use(DEFINE(builder, A2_andir, HEXAGON_WORD, index, mir_imm(mask >> shift)));
}

static void add_access(struct builder *builder, const struct hexagon_opcode *row) {
    struct mir_operand operands[HEXAGON_OPERAND_LIMIT];
    uint32_t shift = below(builder, 4);
    for (uint32_t i = 0; i < row->operand_count; i++) {
        const struct hexagon_operand *type = &row->operands[i];
        if (i < row->opcode->def_count)
            operands[i] = mir_def(new_register(builder, type->kind));
        else if (type->role == HEXAGON_BASE)
            operands[i] = mir_use(builder->base);
        else if (type->role == HEXAGON_OFFSET)
            operands[i] = pick_offset(builder, row, type, shift);
        else if (type->role == HEXAGON_SHIFT_BY)
            operands[i] = mir_imm(shift);
        else if (type->kind == HEXAGON_IMMEDIATE)
            operands[i] = mir_imm(pick_immediate(builder, type));
        else
            operands[i] = pick_operand(builder, type->kind, DEFINED);
    }
    mir_build(builder->block, NULL, row->opcode, operands, row->operand_count);
    for (uint32_t i = 0; i < row->opcode->def_count; i++)
        offer(builder, operands[i].reg);
}

void add_from_family(struct builder *builder, enum hexagon_family family) {
    const struct hexagon_opcode *row = pick_row(builder, family);
    if (row->access_size)
        add_access(builder, row);
    else
        add_computation(builder, row);
}

// Within one kind of register, or back to a predicate from a copy of one.
void add_copy(struct builder *builder) {
    static const enum hexagon_kind kinds[] = {HEXAGON_WORD, HEXAGON_PAIR, HEXAGON_PRED,
                                              HEXAGON_PRED};
    enum hexagon_kind kind = RNG_PICK(&builder->rng, kinds);
    struct mir_operand from = pick_operand(builder, kind, MAYBE_UNDEFINED);
    if (kind == HEXAGON_PRED && chance(builder, 30))
        from = mir_use(offer(builder, DEFINE(builder, C2_tfrpr, HEXAGON_WORD, from)));
    offer(builder, DEFINE(builder, COPY, kind, from));
}

void add_export(struct builder *builder) {
    struct mir_operand predicate = pick_operand(builder, HEXAGON_PRED, MAYBE_UNDEFINED);
    mir_reg image = chance(builder, 75) ? DEFINE(builder, C2_tfrpr, HEXAGON_WORD, predicate)
                                        : DEFINE(builder, COPY, HEXAGON_WORD, predicate);
    *flags_of(builder, image) |= VALUE_IMAGE;
    offer(builder, image);
}

void add_zero_test(struct builder *builder) {
    uint32_t pool = chance(builder, builder->habits.images) ? POOL_IMAGES : HEXAGON_WORD;
    struct mir_operand word = pick_operand(builder, pool, MAYBE_UNDEFINED);
    struct mir_operand zero = mir_imm(chance(builder, 10));
    offer(builder, chance(builder, 50) ? DEFINE(builder, C2_cmpeqi, HEXAGON_PRED, word, zero)
                                       : DEFINE(builder, C4_cmpneqi, HEXAGON_PRED, word, zero));
}

void add_negation(struct builder *builder) {
    struct mir_operand predicate = pick_operand(builder, HEXAGON_PRED, MAYBE_UNDEFINED);
    offer(builder, DEFINE(builder, C2_not, HEXAGON_PRED, predicate));
}

// The three ways in which instruction selection widens words.
void add_pair(struct builder *builder) {
    struct mir_operand word = pick_operand(builder, HEXAGON_WORD, MAYBE_UNDEFINED);
    uint32_t way = below(builder, 4), first = below(builder, 2);
    if (way < 2) {
        offer(builder, way ? DEFINE(builder, A2_sxtw, HEXAGON_PAIR, word)
                           : DEFINE(builder, A4_combineir, HEXAGON_PAIR, mir_imm(0), word));
        return;
    }
    struct mir_operand other = pick_operand(builder, HEXAGON_WORD, MAYBE_UNDEFINED);
    struct mir_operand places[2];
    for (uint32_t i = 0; i < 2; i++)
        places[i] =
            (struct mir_operand){MIR_SUBREG_INDEX, .imm = builder->palette->halves[i ^ first]};
    offer(builder, DEFINE(builder, REG_SEQUENCE, HEXAGON_PAIR, word, places[0], other, places[1]));
}

// And the two in which it narrows a pair.
void add_half(struct builder *builder) {
    mir_reg pair = pick_value(builder, HEXAGON_PAIR, MAYBE_UNDEFINED);
    if (chance(builder, 25))
        pair = DEFINE(builder, S2_lsr_i_p, HEXAGON_PAIR, mir_use(pair), mir_imm(32));
    uint32_t half = builder->palette->halves[chance(builder, 30)];
    offer(builder, DEFINE(builder, COPY, HEXAGON_WORD, mir_reg_operand(pair, half, 0)));
}

// A half of a pair that was only just put together.
void add_round_trip(struct builder *builder) {
    add_pair(builder);
    mir_reg pair = builder->block->last->operands[0].reg;
    uint32_t half = builder->palette->halves[below(builder, 2)];
    offer(builder, DEFINE(builder, COPY, HEXAGON_WORD, mir_reg_operand(pair, half, 0)));
}

// No later pass can lower this copy, but it is the only way to a pair that holds a predicate.
void add_predicate_pair(struct builder *builder) {
    struct mir_operand predicate = mir_use(pick_value(builder, HEXAGON_PRED, MAYBE_UNDEFINED));
    offer(builder, DEFINE(builder, COPY, HEXAGON_PAIR, predicate));
}

// Computes or loads an available value again.
void add_repeat(struct builder *builder) {
    enum hexagon_kind kind = below(builder, REGISTER_KINDS);
    mir_reg reg = pick_value(builder, kind, DEFINED);
    const struct mir_instr *original = mir_unique_def(builder->function, reg);
    if (original->opcode->generic || original->opcode->def_count != 1 ||
        mir_has(original, MIR_OP_STORES))
        return;
    struct mir_operand operands[HEXAGON_OPERAND_LIMIT];
    for (uint32_t i = 1; i < original->opcode->slot_count; i++) {
        const struct mir_operand *input = &original->operands[i];
        operands[i] =
            input->reg ? mir_reg_operand(input->reg, input->subreg, 0) : mir_imm(input->imm);
    }
    offer(builder, define(builder, original->opcode, kind, operands, original->opcode->slot_count));
}

void add_implicit_def(struct builder *builder) {
    mir_reg reg = new_register(builder, below(builder, REGISTER_KINDS));
    *flags_of(builder, reg) = VALUE_UNDEFINED;
    EMIT(builder, IMPLICIT_DEF, mir_def(reg));
    offer(builder, reg);
}

void add_debug_value(struct builder *builder) {
    static const struct mir_annotations located = {.debug_location = MIR_STOCK_LOCATION};
    uint32_t pool = below(builder, POOLS), count = builder->pools[pool].count;
    if (!count)
        return;
    mir_reg reg = builder->pools[pool].items[count - 1 - below(builder, below(builder, count) + 1)];
    struct mir_instr *instr =
        EMIT(builder, DBG_VALUE, mir_reg_operand(reg, 0, MIR_DEBUG_USE),
             mir_reg_operand(0, 0, MIR_DEBUG_USE), {MIR_METADATA, .text = MIR_STOCK_VARIABLE},
             {MIR_METADATA, .text = MIR_EMPTY_EXPRESSION});
    instr->annotations = &located;
}

void add_call(struct builder *builder) {
    mir_reg r0 = builder->palette->words[0];
    struct mir_operand callee = pick_operand(builder, HEXAGON_WORD, DEFINED);
    struct mir_operand argument = pick_operand(builder, HEXAGON_WORD, MAYBE_UNDEFINED);
    EMIT(builder, COPY, mir_def(r0), argument);
    EMIT(builder, J2_callr, callee, {MIR_REGMASK, .regmask = builder->palette->preserved},
         mir_reg_operand(r0, 0, MIR_IMPLICIT), mir_reg_operand(r0, 0, MIR_DEF | MIR_IMPLICIT));
    offer(builder, DEFINE(builder, COPY, HEXAGON_WORD, mir_use(r0)));
}
