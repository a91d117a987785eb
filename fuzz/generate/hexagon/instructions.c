#include "fuzz/generate/hexagon/builder.h"

enum { FAVOURITES = 3, PAIR_TRIES = 4, REPEAT_REACH = 24 };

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
        if (type->kind == HEXAGON_IMMEDIATE)
            operands[i] = mir_imm(pick_immediate(builder, type));
        else
            operands[i] = pick_operand(builder, image ? POOL_IMAGES : type->kind, MAYBE_UNDEFINED);
    }
    mir_reg result =
        define(builder, row->opcode, row->operands[0].kind, operands, row->operand_count);
    if (on_images || row->family == HEXAGON_TRANSFER)
        *flags_of(builder, result) |= VALUE_IMAGE;
    offer(builder, result);
}

void add_from_family(struct builder *builder, enum hexagon_family family) {
    const struct hexagon_opcode *row = pick_row(builder, family);
    for (uint32_t tries = 0; tries < PAIR_TRIES && chance(builder, builder->habits.pairs) &&
                             row->operands[0].kind != HEXAGON_PAIR;
         tries++)
        row = pick_row(builder, family);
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

// A test for zero whose result is a word.
void add_boolean(struct builder *builder) {
    struct mir_operand word = pick_operand(builder, HEXAGON_WORD, MAYBE_UNDEFINED);
    enum named_opcode test = chance(builder, 50) ? OP_A4_rcmpeqi : OP_A4_rcmpneqi;
    offer(builder, DEFINE_AS(builder, test, HEXAGON_WORD, word, mir_imm(0)));
}

void add_negation(struct builder *builder) {
    struct mir_operand predicate = pick_operand(builder, HEXAGON_PRED, MAYBE_UNDEFINED);
    offer(builder, DEFINE(builder, C2_not, HEXAGON_PRED, predicate));
}

static struct mir_operand place_of_half(const struct builder *builder, uint32_t half) {
    return (struct mir_operand){MIR_SUBREG_INDEX, .imm = builder->palette->halves[half]};
}

// The four ways in which instruction selection puts a word into a pair.
void add_pair(struct builder *builder) {
    struct mir_operand word = pick_operand(builder, HEXAGON_WORD, MAYBE_UNDEFINED);
    uint32_t way = below(builder, 5), first = below(builder, 2);
    if (way < 2) {
        offer(builder, way ? DEFINE(builder, A2_sxtw, HEXAGON_PAIR, word)
                           : DEFINE(builder, A4_combineir, HEXAGON_PAIR, mir_imm(0), word));
        return;
    }
    struct mir_operand other =
        pick_operand(builder, way == 2 ? HEXAGON_PAIR : HEXAGON_WORD, MAYBE_UNDEFINED);
    struct mir_operand place = place_of_half(builder, first);
    offer(builder, way == 2 ? DEFINE(builder, INSERT_SUBREG, HEXAGON_PAIR, other, word, place)
                            : DEFINE(builder, REG_SEQUENCE, HEXAGON_PAIR, word, place, other,
                                     place_of_half(builder, !first)));
}

// And the two in which it narrows a pair.
void add_half(struct builder *builder) {
    mir_reg pair = pick_value(builder, HEXAGON_PAIR, MAYBE_UNDEFINED);
    if (chance(builder, 25))
        pair = DEFINE(builder, S2_lsr_i_p, HEXAGON_PAIR, mir_use(pair), mir_imm(32));
    uint32_t half = builder->palette->halves[chance(builder, 30)];
    offer(builder, DEFINE(builder, COPY, HEXAGON_WORD, mir_reg_operand(pair, half, 0)));
}

// A byte or a halfword of either word of a pair, which may have come from another block by a copy.
void add_truncation(struct builder *builder) {
    static const enum named_opcode extensions[] = {OP_A2_sxtb, OP_A2_zxtb, OP_A2_sxth, OP_A2_zxth};
    mir_reg pair = pick_value(builder, HEXAGON_PAIR, MAYBE_UNDEFINED);
    if (chance(builder, 50))
        pair = DEFINE(builder, COPY, HEXAGON_PAIR, mir_use(pair));
    uint32_t half = builder->palette->halves[below(builder, 2)];
    mir_reg word = DEFINE(builder, COPY, HEXAGON_WORD, mir_reg_operand(pair, half, 0));
    enum named_opcode extension = RNG_PICK(&builder->rng, extensions);
    offer(builder, DEFINE_AS(builder, extension, HEXAGON_WORD, mir_use(word)));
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

static bool can_repeat(const struct builder *builder, const struct mir_instr *instr) {
    if (!instr || instr->opcode->generic || instr->opcode->def_count != 1 ||
        mir_has(instr, MIR_OP_STORES))
        return false;
    MIR_EACH_OPERAND (input, instr)
        if (mir_is_virtual(input->reg) && !mir_is_def(input) &&
            *flags_of(builder, input->reg) & VALUE_OUT_OF_SCOPE)
            return false;
    return true;
}

static void swap_last_registers(const struct builder *builder, struct mir_operand *operands,
                                uint32_t count) {
    struct mir_operand *last = &operands[count - 1], before = last[-1];
    if (last->reg && before.reg && last->subreg == before.subreg &&
        kind_of_value(builder, last->reg) == kind_of_value(builder, before.reg)) {
        last[-1] = *last;
        *last = before;
    }
}

// Computes or loads a value again, which may have been made on another path, or nearly does.
void add_repeat(struct builder *builder) {
    uint32_t count = builder->flags.count, reach = count < REPEAT_REACH ? count : REPEAT_REACH;
    mir_reg reg = mir_virtual(count - 1 - below(builder, below(builder, reach) + 1));
    const struct mir_instr *original = mir_unique_def(builder->function, reg);
    if (!can_repeat(builder, original))
        return;
    struct mir_operand operands[HEXAGON_OPERAND_LIMIT];
    uint32_t slots = original->opcode->slot_count;
    for (uint32_t i = 1; i < slots; i++) {
        const struct mir_operand *input = &original->operands[i];
        operands[i] = input->reg
                          ? mir_reg_operand(input->reg, input->subreg, input->flags & MIR_UNDEF)
                          : mir_imm(input->imm);
    }
    if (slots > 2 && chance(builder, 25))
        swap_last_registers(builder, operands, slots);
    offer(builder, define(builder, original->opcode, kind_of_value(builder, reg), operands, slots));
    builder->block->last->annotations = original->annotations;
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
