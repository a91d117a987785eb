#include "oracles/exec/wave/opcodes.h"

#include "core/support/strings.h"
#include "oracles/exec/wave/lanes.h"

#include <string.h>
#include <xxhash.h>

struct row {
    const char *stem; // the name without the suffixes below
    uint8_t kind, arity, variant;
    uint32_t traits;
};

static const char *const suffixes[] = {"_term", "_e32", "_e64", "_t16", "_PSEUDO", "_B32", "_B64"};

static const struct row rows[] = {
    {"IMPLICIT_DEF", OP_UNDEFINE},
    {"COPY", OP_COPY, 1},
    {"KILL", OP_COPY, 1},
    {"S_MOV", OP_COPY, 1},
    {"S_MOV_B64_IMM", OP_COPY, 1},
    {"V_MOV", OP_COPY, 1},
    {"V_MOV_B16", OP_COPY, 1},
    {"V_ACCVGPR_WRITE", OP_COPY, 1},
    {"V_ACCVGPR_READ", OP_COPY, 1},
    {"V_ACCVGPR_MOV", OP_COPY, 1},
    {"WQM", OP_COPY, 1},
    {"SOFT_WQM", OP_COPY, 1},
    {"STRICT_WQM", OP_COPY, 1},
    {"STRICT_WWM", OP_COPY, 1},
    {"EXIT_STRICT_WQM", OP_COPY, 1},
    {"EXIT_STRICT_WWM", OP_COPY, 1},
    {"ENTER_STRICT_WQM", OP_SCALAR_QUADS, 1, 0, TRAIT_SAVES_EXEC},
    {"ENTER_STRICT_WWM", OP_SCALAR_LOGIC, 1, WORD_OR, TRAIT_SAVES_EXEC},

    {"S_AND", OP_SCALAR_LOGIC, 2, WORD_AND},
    {"S_OR", OP_SCALAR_LOGIC, 2, WORD_OR},
    {"S_XOR", OP_SCALAR_LOGIC, 2, WORD_XOR},
    {"S_ANDN2", OP_SCALAR_LOGIC, 2, WORD_AND, TRAIT_INVERTS_SECOND},
    {"S_ORN2", OP_SCALAR_LOGIC, 2, WORD_OR, TRAIT_INVERTS_SECOND},
    {"S_NAND", OP_SCALAR_LOGIC, 2, WORD_AND, TRAIT_INVERTS_RESULT},
    {"S_NOR", OP_SCALAR_LOGIC, 2, WORD_OR, TRAIT_INVERTS_RESULT},
    {"S_XNOR", OP_SCALAR_LOGIC, 2, WORD_XOR, TRAIT_INVERTS_RESULT},
    {"S_NOT", OP_SCALAR_LOGIC, 1, WORD_AND, TRAIT_INVERTS_RESULT},
    {"S_AND_SAVEEXEC", OP_SCALAR_LOGIC, 1, WORD_AND, TRAIT_SAVES_EXEC},
    {"S_OR_SAVEEXEC", OP_SCALAR_LOGIC, 1, WORD_OR, TRAIT_SAVES_EXEC},
    {"S_XOR_SAVEEXEC", OP_SCALAR_LOGIC, 1, WORD_XOR, TRAIT_SAVES_EXEC},
    {"S_ANDN1_SAVEEXEC", OP_SCALAR_LOGIC, 1, WORD_AND, TRAIT_SAVES_EXEC | TRAIT_INVERTS_FIRST},
    {"S_ANDN2_SAVEEXEC", OP_SCALAR_LOGIC, 1, WORD_AND, TRAIT_SAVES_EXEC | TRAIT_INVERTS_SECOND},
    {"S_ORN2_SAVEEXEC", OP_SCALAR_LOGIC, 1, WORD_OR, TRAIT_SAVES_EXEC | TRAIT_INVERTS_SECOND},
    {"S_WQM", OP_SCALAR_QUADS, 1},
    {"S_BFM", OP_SCALAR_BITS, 2, BITS_RANGE},
    {"S_LSHL", OP_SCALAR_BITS, 2, BITS_SHIFT_LEFT},
    {"S_BITSET0", OP_SCALAR_BITS, 2, BITS_CLEAR},
    {"S_FF1_I32", OP_SCALAR_BITS, 1, BITS_FIND_FIRST},
    {"S_BCNT1_I32", OP_SCALAR_BITS, 1, BITS_COUNT},
    {"S_CSELECT", OP_SCALAR_SELECT, 2},
    {"S_CMOV", OP_SCALAR_SELECT, 1, 0, TRAIT_KEEPS_DESTINATION},
    {"S_ADD_I32", OP_SCALAR_ARITHMETIC, 2, WORD_ADD},
    {"S_SUB_I32", OP_SCALAR_ARITHMETIC, 2, WORD_SUBTRACT},
    {"S_MUL_I32", OP_SCALAR_ARITHMETIC, 2, WORD_MULTIPLY},
    {"S_LSHR", OP_SCALAR_ARITHMETIC, 2, WORD_RIGHT},
    {"S_BFE_U32", OP_SCALAR_ARITHMETIC, 2, WORD_FIELD},

    {"V_ADD_U32", OP_VECTOR_ARITHMETIC, 2, WORD_ADD},
    {"V_SUB_U32", OP_VECTOR_ARITHMETIC, 2, WORD_SUBTRACT},
    {"V_SUBREV_U32", OP_VECTOR_ARITHMETIC, 2, WORD_SUBTRACT_REVERSED},
    {"V_MUL_LO_U32", OP_VECTOR_ARITHMETIC, 2, WORD_MULTIPLY},
    {"V_AND", OP_VECTOR_ARITHMETIC, 2, WORD_AND},
    {"V_OR", OP_VECTOR_ARITHMETIC, 2, WORD_OR},
    {"V_XOR", OP_VECTOR_ARITHMETIC, 2, WORD_XOR},
    {"V_LSHLREV", OP_VECTOR_ARITHMETIC, 2, WORD_LEFT_REVERSED},
    {"V_LSHRREV", OP_VECTOR_ARITHMETIC, 2, WORD_RIGHT_REVERSED},
    {"V_CNDMASK", OP_VECTOR_SELECT, 2, 0, TRAIT_READS_MASK},
    {"V_MBCNT_LO_U32", OP_COUNT_LOWER_LANES, 2, 0},
    {"V_MBCNT_HI_U32", OP_COUNT_LOWER_LANES, 2, 32},
    {"DS_SWIZZLE", OP_SHUFFLE, 1, SHUFFLE_SWIZZLE},
    {"V_READFIRSTLANE", OP_READ_FIRST_LANE, 1},
    {"V_READLANE", OP_READ_LANE, 2},
    {"V_WRITELANE", OP_WRITE_LANE, 3},
    {"V_SET_INACTIVE", OP_SET_INACTIVE, 2, 0, TRAIT_READS_MASK},

    {"S_BRANCH", OP_BRANCH, 0, TEST_NOTHING},
    {"S_CBRANCH_SCC0", OP_BRANCH, 0, TEST_SCC, TRAIT_INVERTS_RESULT},
    {"S_CBRANCH_SCC1", OP_BRANCH, 0, TEST_SCC},
    {"S_CBRANCH_VCCZ", OP_BRANCH, 0, TEST_VCC, TRAIT_INVERTS_RESULT},
    {"S_CBRANCH_VCCNZ", OP_BRANCH, 0, TEST_VCC},
    {"S_CBRANCH_EXECZ", OP_BRANCH, 0, TEST_EXEC, TRAIT_INVERTS_RESULT},
    {"S_CBRANCH_EXECNZ", OP_BRANCH, 0, TEST_EXEC},
    {"SI_WATERFALL_LOOP", OP_BRANCH, 0, TEST_EXEC},
    {"SI_EARLY_TERMINATE_SCC0", OP_EARLY_TERMINATE},
    {"SI_KILL_I1_TERMINATOR", OP_KILL, 2, AMDGPU_KILL_MASK},
    {"SI_KILL_F32_COND_IMM_TERMINATOR", OP_KILL, 3, AMDGPU_KILL_COMPARE},
    {"SI_DEMOTE_I1", OP_KILL, 2, AMDGPU_DEMOTE},
    {"SI_PS_LIVE", OP_LIVE_QUERY, 0, 0, TRAIT_AT_LAUNCH},
    {"SI_LIVE_MASK", OP_LIVE_QUERY},
    {"SI_INIT_EXEC", OP_INITIALIZE_EXEC, 1, AMDGPU_INIT_EXEC},
    {"SI_INIT_EXEC_FROM_INPUT", OP_INITIALIZE_EXEC, 2, AMDGPU_INIT_EXEC_FROM_INPUT},
    {"SI_INIT_WHOLE_WAVE", OP_INITIALIZE_EXEC, 0, AMDGPU_INIT_WHOLE_WAVE},

    // LLVM 8's.
    {"WWM", OP_COPY, 1},
    {"EXIT_WWM", OP_COPY, 1},
    {"SI_MASK_BRANCH", OP_NOTHING},
};

static const char *const carry_readers[] = {"V_ADDC", "V_SUBB", "V_DIV_FMAS", "V_CNDMASK"};
// Other scalar instructions with side effects only wait or hint, and passes add and remove them.
static const char *const wave_effects[] = {"S_SENDMSG", "S_BARRIER", "S_TRAP", "S_SETREG"};

static bool starts_with_any(const char *name, const char *const *prefixes, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (starts_with(name, prefixes[i]))
            return true;
    return false;
}

static bool is_word(const char *chars, size_t length, const char *word) {
    return strlen(word) == length && !memcmp(chars, word, length);
}

static size_t measure_stem(const char *name) {
    size_t length = strlen(name);
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        size_t size = strlen(suffixes[i]);
        if (length > size && is_word(name + length - size, size, suffixes[i]))
            length -= size;
    }
    return length;
}

// Reads a stem such as V_CMP_NLT_F32 or S_CMP_LG_U64.
static bool read_comparison(const char *stem, size_t length, struct semantics *semantics) {
    enum { PREFIX = sizeof "V_CMP_" - 1, TYPE = sizeof "_F32" - 1 };
    if (length <= PREFIX + TYPE || strncmp(stem + 1, "_CMP_", PREFIX - 1) != 0)
        return false;
    const char *word = stem + PREFIX, *type = stem + length - TYPE;
    size_t size = length - PREFIX - TYPE;
    if (is_word(word, size, "NE"))
        word = "LG";
    uint8_t condition = 0;
    while (condition < AMDGPU_CONDITIONS && !is_word(word, size, amdgpu_condition_names[condition]))
        condition++;
    bool ignores_order = !(condition & AMDGPU_IF_LESS) == !(condition & AMDGPU_IF_GREATER);
    bool floating = type[1] == 'F', scalar = stem[0] == 'S';
    bool covered = is_word(type + 2, 2, "32")
                       ? !(scalar && floating)
                       : is_word(type + 2, 2, "64") && !floating && ignores_order;
    if (condition == AMDGPU_CONDITIONS || !covered)
        return false;
    semantics->kind = scalar ? OP_SCALAR_COMPARE : OP_VECTOR_COMPARE;
    semantics->variant = condition;
    semantics->arity = 2;
    semantics->traits = type[2] == '6' ? TRAIT_WIDE : 0;
    semantics->type = floating ? NUMBER_FLOAT : type[1] == 'I' ? NUMBER_SIGNED : NUMBER_UNSIGNED;
    return true;
}

static uint32_t traits_of_vector_opcode(const struct mir_opcode *opcode) {
    uint64_t flags = opcode->target_flags;
    bool private_memory =
        flags & AMDGPU_VECTOR_MEMORY && !(flags & (AMDGPU_IMAGE | AMDGPU_EXACT_ONLY));
    const struct {
        bool holds;
        uint32_t trait;
    } tests[] = {
        {starts_with_any(opcode->name, carry_readers, COUNT_OF(carry_readers)), TRAIT_READS_MASK},
        {flags & AMDGPU_VALU, TRAIT_WRITES_MASK},
        {flags & AMDGPU_DERIVATIVES, TRAIT_QUAD_SOURCES},
        {flags & AMDGPU_VINTERP, TRAIT_QUAD_FIRST_SOURCE},
        {private_memory && opcode->flags & MIR_OP_LOADS, TRAIT_READS_MEMORY},
        {private_memory && opcode->flags & MIR_OP_STORES, TRAIT_WRITES_MEMORY},
    };
    uint32_t traits = 0;
    for (size_t i = 0; i < COUNT_OF(tests); i++)
        traits |= tests[i].holds ? tests[i].trait : 0;
    return traits;
}

static bool is_unsupported(const struct mir_opcode *opcode) {
    return !(opcode->flags & MIR_OP_DESCRIBED) || opcode->generic == MIR_PHI ||
           opcode->generic == MIR_BUNDLE || opcode->flags & (MIR_OP_PRE_ISEL | MIR_OP_TERMINATOR);
}

static bool has_effect(const struct mir_opcode *opcode) {
    if (opcode->flags & (MIR_OP_CALL | MIR_OP_RETURN))
        return true;
    if (opcode->flags & MIR_OP_STORES && !(opcode->target_flags & AMDGPU_SALU))
        return true;
    return opcode->flags & (MIR_OP_SIDE_EFFECTS | MIR_OP_STORES) &&
           starts_with_any(opcode->name, wave_effects, COUNT_OF(wave_effects));
}

struct semantics opaque_semantics(const struct mir_opcode *opcode) {
    struct semantics semantics = {.hash = XXH32(opcode->name, strlen(opcode->name), 0)};
    if (has_effect(opcode))
        semantics.traits = TRAIT_EFFECT;
    if (opcode->target_flags & AMDGPU_EXACT_ONLY)
        semantics.traits |= TRAIT_EXACT;

    if (opcode->flags & MIR_OP_RETURN) {
        semantics.kind = OP_RETURN;
    } else if (opcode->flags & MIR_OP_META && !opcode->def_count && opcode->generic != MIR_BUNDLE) {
        semantics.kind = OP_NOTHING;
    } else if (is_unsupported(opcode)) {
        semantics.kind = OP_UNSUPPORTED;
    } else if ((opcode->target_flags & (AMDGPU_SALU | AMDGPU_SMEM) || builds_tuple(opcode)) &&
               !(opcode->flags & MIR_OP_CALL)) {
        semantics.kind = OP_SCALAR_OPAQUE;
    } else {
        semantics.kind = OP_VECTOR_OPAQUE;
        semantics.traits |= traits_of_vector_opcode(opcode);
    }
    return semantics;
}

static struct semantics classify(const struct mir_opcode *opcode) {
    struct semantics opaque = opaque_semantics(opcode), semantics = {.hash = opaque.hash};
    size_t length = measure_stem(opcode->name);
    uint32_t width = strstr(opcode->name, "_B64") ? TRAIT_WIDE : 0;
    for (const struct row *row = rows; row < rows + COUNT_OF(rows); row++)
        if (is_word(opcode->name, length, row->stem))
            return (struct semantics){row->kind, row->variant,        row->arity,
                                      0,         row->traits | width, opaque.hash};
    if (read_comparison(opcode->name, length, &semantics))
        return semantics;
    if (starts_with(opcode->name, "V_MOV_B32_dpp8"))
        return (struct semantics){OP_SHUFFLE, SHUFFLE_DPP8, .hash = opaque.hash};
    if (opcode->target_flags & AMDGPU_DPP && !strstr(opcode->name, "dpp8"))
        return (struct semantics){OP_SHUFFLE, SHUFFLE_DPP, .hash = opaque.hash};
    return opaque;
}

static const void *make_cache(struct mir_target *target) {
    struct semantics_cache *cache = ARENA_NEW(&target->arena, struct semantics_cache);
    cache->count = target->tables.counts[MIR_OPCODES];
    cache->by_opcode = ARENA_ARRAY(&target->arena, struct semantics, cache->count);
    return cache;
}

const struct semantics_cache *semantics_cache_of(struct mir_target *target) {
    return mir_target_derive(target, make_cache);
}

struct semantics semantics_of(const struct semantics_cache *cache,
                              const struct mir_opcode *opcode) {
    if (opcode->id >= cache->count)
        return classify(opcode);
    struct semantics *known = &cache->by_opcode[opcode->id];
    if (known->kind == OP_UNCLASSIFIED)
        *known = classify(opcode);
    return *known;
}
