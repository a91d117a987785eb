// What each opcode does, found from its name and flags.
#pragma once

#include "core/amdgpu/isa.h"

enum op_kind {
    OP_UNCLASSIFIED,
    OP_UNSUPPORTED,
    OP_NOTHING,
    OP_UNDEFINE,
    OP_COPY, // decoding makes it one of the two below, or a read of the first lane

    OP_SCALAR_COPY,
    OP_SCALAR_OPAQUE,
    OP_SCALAR_ARITHMETIC, // variant: word_operation
    OP_SCALAR_LOGIC,      // variant: word_operation
    OP_SCALAR_COMPARE,    // variant: amdgpu_condition
    OP_SCALAR_SELECT,
    OP_SCALAR_QUADS,
    OP_SCALAR_BITS, // variant: bit_operation

    OP_VECTOR_COPY,
    OP_VECTOR_OPAQUE,
    OP_VECTOR_ARITHMETIC, // variant: word_operation
    OP_VECTOR_COMPARE,    // variant: amdgpu_condition
    OP_VECTOR_SELECT,
    OP_COUNT_LOWER_LANES, // variant: the first lane of the mask's half
    OP_SET_INACTIVE,

    OP_SHUFFLE, // variant: shuffle_kind
    OP_READ_FIRST_LANE,
    OP_READ_LANE,
    OP_WRITE_LANE,

    OP_BRANCH, // variant: branch_test
    OP_RETURN,
    OP_EARLY_TERMINATE,
    OP_KILL, // variant: amdgpu_role
    OP_LIVE_QUERY,
    OP_INITIALIZE_EXEC, // variant: amdgpu_role
    OP_KINDS
};

enum bit_operation { BITS_RANGE, BITS_SHIFT_LEFT, BITS_CLEAR, BITS_FIND_FIRST, BITS_COUNT };
enum shuffle_kind { SHUFFLE_DPP, SHUFFLE_DPP8, SHUFFLE_SWIZZLE };
enum branch_test { TEST_NOTHING, TEST_SCC, TEST_VCC, TEST_EXEC };

enum op_trait {
    TRAIT_INVERTS_FIRST = 1 << 0,
    TRAIT_INVERTS_SECOND = 1 << 1,
    TRAIT_INVERTS_RESULT = 1 << 2, // a branch with it is taken on zero
    TRAIT_SAVES_EXEC = 1 << 3,     // the result goes to EXEC, and the old EXEC to the destination
    TRAIT_KEEPS_DESTINATION = 1 << 4, // the destination is the second source
    TRAIT_READS_MASK = 1 << 5,        // its last scalar source has a bit for each lane
    TRAIT_WRITES_MASK = 1 << 6,       // so has any scalar result
    TRAIT_QUAD_SOURCES = 1 << 7,      // it reads every source across the quad
    TRAIT_QUAD_FIRST_SOURCE = 1 << 8,
    TRAIT_EFFECT = 1 << 9,
    TRAIT_EXACT = 1 << 10,
    TRAIT_READS_MEMORY = 1 << 11,
    TRAIT_WRITES_MEMORY = 1 << 12,
    TRAIT_AT_LAUNCH = 1 << 13, // SI_PS_LIVE
    TRAIT_WIDE = 1 << 14,      // it works on 64 bits
    // These two come from an instruction's operands.
    TRAIT_READS_EXEC = 1 << 15,
    TRAIT_WRITES_EXEC = 1 << 16,
};

struct semantics {
    uint8_t kind;    // enum op_kind
    uint8_t variant; // depends on the kind
    uint8_t arity;   // how many of the explicit operands are values, not modifiers
    uint8_t type;    // enum number_type, for a comparison
    uint32_t traits; // enum op_trait
    uint32_t hash;   // of the opcode's name
};

// Remembers each opcode's semantics, for one target.
struct semantics_cache {
    struct semantics *by_opcode;
    uint32_t count;
};

static inline bool builds_tuple(const struct mir_opcode *opcode) {
    return opcode->generic >= MIR_REG_SEQUENCE && opcode->generic <= MIR_SUBREG_TO_REG;
}

const struct semantics_cache *semantics_cache_of(struct mir_target *target);
struct semantics semantics_of(const struct semantics_cache *cache, const struct mir_opcode *opcode);
// What stands in for an instruction whose operands are not in a form that its semantics cover.
struct semantics opaque_semantics(const struct mir_opcode *opcode);
