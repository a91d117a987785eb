// Bit fields, spelled with masks and shifts. Random steps seldom make masks that fit together.
#include "fuzz/generate/hexagon/builder.h"

// The opcodes for words or for pairs.
static const struct spelling {
    enum hexagon_kind kind;
    uint32_t bits;
    enum named_opcode left, right, right_signed, extract, shift_in, joins[3];
} spellings[] = {
    {HEXAGON_WORD,
     32,
     OP_S2_asl_i_r,
     OP_S2_lsr_i_r,
     OP_S2_asr_i_r,
     OP_S2_extractu,
     OP_S2_asl_i_r_or,
     {OP_A2_or, OP_A2_xor, OP_A2_add}},
    {HEXAGON_PAIR,
     64,
     OP_S2_asl_i_p,
     OP_S2_lsr_i_p,
     OP_S2_asr_i_p,
     OP_S2_extractup,
     OP_S2_asl_i_p_or,
     {OP_A2_orp, OP_A2_xorp, OP_A2_addp}},
};

struct field {
    const struct spelling *spelling;
    uint32_t offset, width; // the width is at least 1, and less than the register's
};

static struct field pick_field(struct builder *builder, const struct spelling *spelling) {
    static const uint32_t grains[] = {1, 1, 8, 16};
    uint32_t grain = RNG_PICK(&builder->rng, grains), places = spelling->bits / grain;
    uint32_t width = 1 + below(builder, places - 1), offset = below(builder, places - width + 1);
    return (struct field){spelling, offset * grain, width * grain};
}

static const struct spelling *pick_spelling(struct builder *builder) {
    return &spellings[chance(builder, 10 + builder->habits.pairs / 2)];
}

static uint64_t ones(uint32_t count) {
    return (1ULL << count) - 1;
}

static struct mir_operand mask(struct builder *builder, enum hexagon_kind kind,
                               struct mir_operand value, uint64_t kept) {
    if (kind == HEXAGON_WORD)
        return mir_use(DEFINE(builder, A2_andir, kind, value, mir_imm((int32_t)kept)));
    mir_reg constant = DEFINE(builder, CONST64, kind, mir_imm((int64_t)kept));
    return mir_use(DEFINE(builder, A2_andp, kind, value, mir_use(constant)));
}

static struct mir_operand shift(struct builder *builder, enum named_opcode opcode,
                                enum hexagon_kind kind, struct mir_operand value, uint32_t by) {
    return by ? mir_use(DEFINE_AS(builder, opcode, kind, value, mir_imm(by))) : value;
}

// Moves a field to the bottom. The bits above it are zeros, or at times copies of its top bit.
static struct mir_operand extract(struct builder *builder, struct field field,
                                  struct mir_operand value) {
    const struct spelling *spelling = field.spelling;
    enum hexagon_kind kind = spelling->kind;
    uint32_t way = below(builder, 8), spare = spelling->bits - field.width;
    if (way < 2)
        return mir_use(DEFINE_AS(builder, spelling->extract, kind, value, mir_imm(field.width),
                                 mir_imm(field.offset)));
    if (way < 5)
        return mask(builder, kind, shift(builder, spelling->right, kind, value, field.offset),
                    ones(field.width));
    value = shift(builder, spelling->left, kind, value, spare - field.offset);
    return shift(builder, way == 5 ? spelling->right_signed : spelling->right, kind, value, spare);
}

void add_field_insertion(struct builder *builder) {
    const struct spelling *spelling = pick_spelling(builder);
    enum hexagon_kind kind = spelling->kind;
    struct field place = pick_field(builder, spelling), source = place;
    source.offset = chance(builder, 70) ? 0 : below(builder, spelling->bits - place.width + 1);
    struct mir_operand into = pick_operand(builder, kind, MAYBE_UNDEFINED);
    struct mir_operand field =
        extract(builder, source, pick_operand(builder, kind, MAYBE_UNDEFINED));
    into = mask(builder, kind, into, ~(ones(place.width) << place.offset));
    if (chance(builder, 30)) {
        offer(builder,
              DEFINE_AS(builder, spelling->shift_in, kind, into, field, mir_imm(place.offset)));
        return;
    }
    field = shift(builder, spelling->left, kind, field, place.offset);
    enum named_opcode join = RNG_PICK(&builder->rng, spelling->joins);
    offer(builder, DEFINE_AS(builder, join, kind, into, field));
}

void add_field_extraction(struct builder *builder) {
    const struct spelling *spelling = pick_spelling(builder);
    struct field field = pick_field(builder, spelling);
    struct mir_operand value = pick_operand(builder, spelling->kind, MAYBE_UNDEFINED);
    if (field.offset && chance(builder, 50)) {
        offer(builder, extract(builder, (struct field){spelling, 0, field.offset}, value).reg);
        field.width = spelling->bits - field.offset;
    }
    offer(builder, extract(builder, field, value).reg);
}
