// The vector unit, where each lane works on its own values.
#include "oracles/exec/wave/machine.h"

// A lane that does not run gets a zero.
static void write_lane_mask(struct wave *wave, struct place place, struct mask mask,
                            struct lanes lanes) {
    wave_write_mask(
        wave, place,
        (struct mask){mask.bits & lanes.sure, (mask.known & lanes.sure) | ~lanes.maybe});
}

// A copy between whole words keeps a word that is defined in one half only.
static void copy_word(struct wave *wave, struct place to, struct place from, uint32_t word,
                      struct lanes lanes) {
    uint32_t spare[MOST_LANES];
    struct row row = wave_read_row(wave, from, word, spare);
    uint64_t low = row.known, high = from.halves == BOTH_HALVES ? row.known : 0;
    if (from.is_vector && from.halves == BOTH_HALVES && word < from.words) {
        low = wave->defined_halves[from.slot + word][0];
        high = wave->defined_halves[from.slot + word][1];
    }
    wave_write_row(wave, to, word, (struct row){row.values, low}, lanes);
    uint64_t *defined = wave->defined_halves[to.slot + word];
    if (to.halves == BOTH_HALVES)
        defined[1] = (defined[1] & ~lanes.sure) | (high & lanes.sure);
}

static void execute_copy(struct wave *wave, const struct op *op, struct lanes lanes) {
    struct place to = op->defs[0], from = op->uses[0];
    for (uint32_t i = 0; i < to.words; i++)
        copy_word(wave, to, from, to.slot > from.slot ? to.words - 1 - i : i, lanes);
}

static void execute_arithmetic(struct wave *wave, const struct op *op, struct lanes lanes) {
    uint32_t left[MOST_LANES], right[MOST_LANES];
    struct row a = wave_read_row(wave, op->uses[0], 0, left);
    struct row b = wave_read_row(wave, op->uses[1], 0, right);
    lanes_compute(left, op->is.variant, a.values, b.values, wave->size);
    wave_write_row(wave, op->defs[0], 0, (struct row){left, a.known & b.known}, lanes);
}

struct mask compare_words(const struct wave *wave, const struct op *op, uint32_t word,
                          enum number_type type, unsigned condition) {
    uint32_t left[MOST_LANES], right[MOST_LANES];
    struct row a = wave_read_row(wave, op->uses[0], word, left);
    struct row b = wave_read_row(wave, op->uses[1], word, right);
    return (struct mask){lanes_compare(type, condition, a.values, b.values, wave->size),
                         a.known & b.known};
}

// A wide comparison tests only for equality or its opposite.
static void execute_compare(struct wave *wave, const struct op *op, struct lanes lanes) {
    struct mask result = compare_words(wave, op, 0, op->is.type, op->is.variant);
    if (op_has(op, TRAIT_WIDE)) {
        struct mask high = compare_words(wave, op, 1, op->is.type, op->is.variant);
        result.bits =
            op->is.variant & AMDGPU_IF_EQUAL ? result.bits & high.bits : result.bits | high.bits;
        result.known &= high.known;
    }
    write_lane_mask(wave, op->defs[0], result, lanes);
}

static void write_choice(struct wave *wave, const struct op *op, uint32_t word, struct mask first,
                         struct lanes lanes) {
    uint32_t left[MOST_LANES], right[MOST_LANES];
    struct row a = wave_read_row(wave, op->uses[0], word, left);
    struct row b = wave_read_row(wave, op->uses[1], word, right);
    lanes_select(left, first.bits, a.values, b.values, wave->size);
    uint64_t known = first.known & ((first.bits & a.known) | (~first.bits & b.known));
    wave_write_row(wave, op->defs[0], word, (struct row){left, known}, lanes);
}

static void execute_select(struct wave *wave, const struct op *op, struct lanes lanes) {
    struct mask second = wave_read_mask(wave, op->uses[2]);
    write_choice(wave, op, 0, (struct mask){~second.bits, second.known}, lanes);
}

// Since LLVM 20 it is a select, whose mask si-wqm fills in. Before, it switched EXEC by itself.
static void execute_set_inactive(struct wave *wave, const struct op *op, struct lanes lanes) {
    bool has_mask = op->use_count > 2;
    struct mask active = {wave->exec, ~wave->ghosts};
    if (wave->manner != RUN_BY_MEANING && has_mask && op->uses[2].slot != SLOT_UNDEFINED)
        active = wave_read_mask(wave, op->uses[2]);
    else if (wave->manner != RUN_BY_MEANING && has_mask)
        active.known = wave->all; // with no mask yet, it can only be a copy
    if (!has_mask) {
        lanes.maybe = wave->all;
        lanes.sure = wave->manner == RUN_BY_MEANING ? lanes.sure : wave->all;
    }
    for (uint32_t word = 0; word < op->defs[0].words; word++)
        write_choice(wave, op, word, active, lanes);
}

static void execute_count_lower_lanes(struct wave *wave, const struct op *op, struct lanes lanes) {
    uint32_t masks[MOST_LANES], sums[MOST_LANES];
    struct row mask = wave_read_row(wave, op->uses[0], 0, masks);
    struct row base = wave_read_row(wave, op->uses[1], 0, sums);
    lanes_count_lower(masks, mask.values, op->is.variant, wave->size);
    lanes_compute(sums, WORD_ADD, masks, base.values, wave->size);
    wave_write_row(wave, op->defs[0], 0, (struct row){sums, mask.known & base.known}, lanes);
}

// Opaque ops. Their sources are scrambled and summed, so that commuting them changes nothing.

struct digest {
    uint32_t values[MOST_LANES];
    uint64_t known;
};

static void absorb(const struct wave *wave, struct digest *digest, struct place place) {
    uint32_t spare[MOST_LANES];
    for (uint32_t word = 0; word < place.words; word++) {
        struct row row = wave_read_row(wave, place, word, spare);
        lanes_absorb(digest->values, row.values, salt_of_word(word), wave->size);
        digest->known &= row.known;
    }
}

static void absorb_lane_mask(const struct wave *wave, struct digest *digest, struct place place) {
    struct mask mask = wave_read_mask(wave, place);
    uint32_t if_set[MOST_LANES];
    lanes_scramble(if_set, digest->values, 1, wave->size);
    lanes_select(digest->values, mask.bits, if_set, digest->values, wave->size);
    digest->known &= mask.known;
}

// Hardware reads a quad's registers whether their lanes are active or not, and si-wqm relies on
// that. Other passes are free to reuse an inactive lane.
static void mix_quads(const struct wave *wave, struct digest *digest, struct lanes lanes) {
    lanes_mix_quads(digest->values, wave->size);
    digest->known =
        full_quads(digest->known & (wave->manner == RUN_CAUTIOUSLY ? lanes.sure : wave->all));
}

static uint32_t find_lane_mask(const struct op *op) {
    for (uint32_t i = op->use_count; i-- && op_has(op, TRAIT_READS_MASK);)
        if (!op->uses[i].is_vector && op->uses[i].slot != SLOT_MODE)
            return i;
    return op->use_count;
}

static void absorb_vectors(const struct wave *wave, const struct op *op, struct digest *digest,
                           struct lanes lanes) {
    bool mixes_next = op_has(op, TRAIT_QUAD_FIRST_SOURCE);
    for (uint32_t i = 0; i < op->use_count; i++) {
        if (!op->uses[i].is_vector)
            continue;
        absorb(wave, digest, op->uses[i]);
        if (mixes_next)
            mix_quads(wave, digest, lanes);
        mixes_next = false;
    }
    if (op_has(op, TRAIT_QUAD_SOURCES))
        mix_quads(wave, digest, lanes);
}

static void write_digest(struct wave *wave, struct place place, const struct digest *digest,
                         uint32_t salt, struct lanes lanes) {
    uint32_t values[MOST_LANES];
    for (uint32_t word = 0; word < place.words; word++) {
        lanes_scramble(values, digest->values, salt + salt_of_word(word), wave->size);
        wave_write_row(wave, place, word, (struct row){values, digest->known}, lanes);
    }
}

static void write_digest_bits(struct wave *wave, struct place place, const struct digest *digest,
                              struct lanes lanes) {
    uint32_t values[MOST_LANES];
    lanes_scramble(values, digest->values, 0, wave->size);
    uint64_t bits =
        lanes_compare(NUMBER_UNSIGNED, AMDGPU_IF_LESS, values, digest->values, wave->size);
    write_lane_mask(wave, place, (struct mask){bits, digest->known}, lanes);
}

static void execute_opaque(struct wave *wave, const struct op *op, struct lanes lanes) {
    static const struct place memory = {SLOT_MEMORY, 1, BOTH_HALVES, true};
    if (!op->def_count && !op_has(op, TRAIT_WRITES_MEMORY))
        return;
    uint32_t mask_use = find_lane_mask(op);
    struct word uniform = digest_scalars(wave, op, mask_use);
    struct digest digest;
    lanes_fill(digest.values, uniform.bits, wave->size);
    digest.known = uniform.known ? wave->all : 0;
    absorb_vectors(wave, op, &digest, lanes);
    if (mask_use < op->use_count)
        absorb_lane_mask(wave, &digest, op->uses[mask_use]);
    if (op_has(op, TRAIT_READS_MEMORY | TRAIT_WRITES_MEMORY))
        absorb(wave, &digest, memory);

    if (op_has(op, TRAIT_WRITES_MEMORY))
        write_digest(wave, memory, &digest, UINT32_MAX, lanes);
    for (uint32_t i = 0; i < op->def_count; i++, uniform.bits++) {
        if (op->defs[i].is_vector)
            write_digest(wave, op->defs[i], &digest, i, lanes);
        else if (op_has(op, TRAIT_WRITES_MASK))
            write_digest_bits(wave, op->defs[i], &digest, lanes);
        else
            write_scalar_digest(wave, op->defs[i], uniform);
    }
}

void execute_vector(struct wave *wave, const struct op *op, struct lanes lanes) {
    static void (*const executors[OP_KINDS])(struct wave *wave, const struct op *op,
                                             struct lanes lanes) = {
        [OP_VECTOR_COPY] = execute_copy,
        [OP_VECTOR_OPAQUE] = execute_opaque,
        [OP_VECTOR_ARITHMETIC] = execute_arithmetic,
        [OP_VECTOR_COMPARE] = execute_compare,
        [OP_VECTOR_SELECT] = execute_select,
        [OP_COUNT_LOWER_LANES] = execute_count_lower_lanes,
        [OP_SET_INACTIVE] = execute_set_inactive,
    };
    executors[op->is.kind](wave, op, lanes);
}
