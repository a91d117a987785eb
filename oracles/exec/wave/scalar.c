// The scalar unit. Logic keeps track of undefined bits one by one, since they may be lanes.
#include "oracles/exec/wave/machine.h"

static const struct place scc = {SLOT_SCC, 1};

static struct word word_if(bool is_known, uint32_t bits) {
    return (struct word){bits, is_known ? UINT32_MAX : 0};
}

static bool sets_scc(const struct op *op) {
    return op->def_count && op->defs[op->def_count - 1].slot == SLOT_SCC;
}

static struct mask invert_if(bool condition, struct mask mask) {
    return (struct mask){condition ? ~mask.bits : mask.bits, mask.known};
}

// What is known of a result follows from the bits that decide it alone.
static struct mask combine(enum word_operation operation, struct mask a, struct mask b) {
    uint64_t both = a.known & b.known;
    if (operation == WORD_AND)
        return (struct mask){a.bits & b.bits, both | (a.known & ~a.bits) | (b.known & ~b.bits)};
    if (operation == WORD_OR)
        return (struct mask){a.bits | b.bits, both | (a.known & a.bits) | (b.known & b.bits)};
    return (struct mask){a.bits ^ b.bits, both};
}

static struct mask read_exec(const struct wave *wave) {
    return wave_read_mask(wave, scalar_place(SLOT_EXEC, 2));
}

static void write_logic_result(struct wave *wave, const struct op *op, struct mask result) {
    struct place destination = op->defs[0];
    if (op_has(op, TRAIT_SAVES_EXEC)) {
        struct mask saved = read_exec(wave);
        wave_write_mask(wave, destination, saved);
        destination.slot = SLOT_EXEC;
    }
    wave_write_mask(wave, destination, result);
    uint64_t width = destination.words > 1 ? UINT64_MAX : UINT32_MAX;
    bool decided = result.bits & result.known & width || !(~result.known & width);
    if (sets_scc(op))
        wave_write_word(wave, scc, 0, word_if(decided, (result.bits & width) != 0));
}

static void execute_logic(struct wave *wave, const struct op *op) {
    struct mask a = wave_read_mask(wave, op->uses[0]);
    struct mask b = op_has(op, TRAIT_SAVES_EXEC) ? read_exec(wave)
                                                 : wave_read_mask(wave, op->uses[op->is.arity - 1]);
    struct mask result = combine(op->is.variant, invert_if(op_has(op, TRAIT_INVERTS_FIRST), a),
                                 invert_if(op_has(op, TRAIT_INVERTS_SECOND), b));
    write_logic_result(wave, op, invert_if(op_has(op, TRAIT_INVERTS_RESULT), result));
}

static void execute_quads(struct wave *wave, const struct op *op) {
    struct mask mask =
        op_has(op, TRAIT_SAVES_EXEC) ? read_exec(wave) : wave_read_mask(wave, op->uses[0]);
    uint64_t known = full_quads(mask.known) | touched_quads(mask.bits & mask.known);
    write_logic_result(wave, op, (struct mask){touched_quads(mask.bits), known});
}

static void execute_arithmetic(struct wave *wave, const struct op *op) {
    struct word a = wave_read_word(wave, op->uses[0], 0), b = wave_read_word(wave, op->uses[1], 0);
    bool is_known = !~(a.known & b.known);
    uint32_t result = word_compute(op->is.variant, a.bits, b.bits), flag = result;
    // Addition and subtraction report signed overflow.
    if (op->is.variant == WORD_ADD || op->is.variant == WORD_SUBTRACT)
        flag =
            ((a.bits ^ result) & (a.bits ^ (op->is.variant == WORD_ADD ? ~b.bits : b.bits))) >> 31;
    wave_write_word(wave, op->defs[0], 0, word_if(is_known, result));
    if (sets_scc(op))
        wave_write_word(wave, scc, 0, word_if(is_known, flag));
}

static void execute_compare(struct wave *wave, const struct op *op) {
    struct mask a = wave_read_mask(wave, op->uses[0]), b = wave_read_mask(wave, op->uses[1]);
    uint64_t width = op_has(op, TRAIT_WIDE) ? UINT64_MAX : UINT32_MAX;
    uint64_t bias = op->is.type == NUMBER_SIGNED ? 1U << 31 : 0;
    uint64_t left = (a.bits ^ bias) & width, right = (b.bits ^ bias) & width;
    unsigned outcome = left == right  ? AMDGPU_IF_EQUAL
                       : left < right ? AMDGPU_IF_LESS
                                      : AMDGPU_IF_GREATER;
    wave_write_word(wave, scc, 0,
                    word_if(!(~(a.known & b.known) & width), outcome & op->is.variant));
}

static void execute_select(struct wave *wave, const struct op *op) {
    struct word condition = wave_read_word(wave, op->uses[2], 0);
    struct mask chosen = wave_read_mask(wave, op->uses[!condition.bits]);
    wave_write_mask(wave, op->defs[0],
                    (struct mask){chosen.bits, condition.known ? chosen.known : 0});
}

// `last` is the number of the highest bit.
static uint64_t compute_bits(enum bit_operation operation, uint64_t a, uint64_t b, uint32_t last) {
    switch (operation) {
    case BITS_RANGE:
        return ((UINT64_C(1) << (a & last)) - 1) << (b & last);
    case BITS_SHIFT_LEFT:
        return a << (b & last);
    case BITS_CLEAR:
        return b & ~(UINT64_C(1) << (a & last));
    case BITS_FIND_FIRST:
        return a ? (uint64_t)__builtin_ctzll(a) : UINT32_MAX;
    default:
        return (uint64_t)__builtin_popcountll(a);
    }
}

static void execute_bits(struct wave *wave, const struct op *op) {
    uint32_t last = op_has(op, TRAIT_WIDE) ? 63 : 31;
    struct mask a = wave_read_mask(wave, op->uses[0]);
    struct mask b = wave_read_mask(wave, op->uses[op->is.arity - 1]);
    uint64_t bits = compute_bits(op->is.variant, a.bits & UINT64_MAX >> (63 - last), b.bits, last);
    write_logic_result(wave, op, (struct mask){bits, ~(a.known & b.known) ? 0 : UINT64_MAX});
}

// The two may overlap, so the words go in the order that reads each before it is written.
static void execute_copy(struct wave *wave, const struct op *op) {
    struct place to = op->defs[0], from = op->uses[0];
    if (to.slot == SLOT_SCC && from.words > 1 && from.slot < wave->program->layout.first_constant) {
        struct mask mask = wave_read_mask(wave, from);
        wave_write_word(wave, to, 0, word_if(!~mask.known, mask.bits != 0));
        return;
    }
    for (uint32_t i = 0; i < to.words; i++) {
        uint32_t word = to.slot > from.slot ? to.words - 1 - i : i;
        wave_write_word(wave, to, word, wave_read_word(wave, from, word));
    }
}

struct word digest_scalars(const struct wave *wave, const struct op *op, uint32_t skipped_use) {
    struct word digest = {op->key, UINT32_MAX};
    for (uint32_t i = 0; i < op->use_count; i++) {
        struct place place = op->uses[i];
        for (uint32_t word = 0; word < place.words && !place.is_vector && i != skipped_use;
             word++) {
            struct word value = wave->scalars[place.slot + word];
            uint32_t salted = value.bits + salt_of_word(word);
            digest.bits += SCRAMBLED(salted);
            digest.known &= value.known;
        }
    }
    return word_if(!~digest.known, digest.bits);
}

void write_scalar_digest(struct wave *wave, struct place place, struct word digest) {
    for (uint32_t word = 0; word < place.words; word++) {
        uint32_t salted = digest.bits + salt_of_word(word), bits = SCRAMBLED(salted);
        wave_write_word(wave, place, word,
                        (struct word){place.slot == SLOT_SCC ? bits >> 31 : bits, digest.known});
    }
}

static void execute_opaque(struct wave *wave, const struct op *op) {
    struct word digest = digest_scalars(wave, op, op->use_count);
    for (uint32_t i = 0; i < op->def_count; i++, digest.bits++)
        write_scalar_digest(wave, op->defs[i], digest);
}

void execute_scalar(struct wave *wave, const struct op *op) {
    static void (*const executors[OP_KINDS])(struct wave *wave, const struct op *op) = {
        [OP_SCALAR_COPY] = execute_copy,
        [OP_SCALAR_OPAQUE] = execute_opaque,
        [OP_SCALAR_ARITHMETIC] = execute_arithmetic,
        [OP_SCALAR_LOGIC] = execute_logic,
        [OP_SCALAR_COMPARE] = execute_compare,
        [OP_SCALAR_SELECT] = execute_select,
        [OP_SCALAR_QUADS] = execute_quads,
        [OP_SCALAR_BITS] = execute_bits,
    };
    executors[op->is.kind](wave, op);
}
