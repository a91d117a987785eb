// What predicate generation knows about opcodes and values.
#pragma once

#include "core/mir/instr.h"

enum trait {
    TRAIT_BITWISE = 1 << 0,       // each bit of the result comes from that bit of the operands
    TRAIT_EXPORTS = 1 << 1,       // makes an image when its operand is a predicate
    TRAIT_ZERO_TEST = 1 << 2,     // has a predicate form only when it compares with zero
    TRAIT_SETS_HIGH = 1 << 3,     // sets the bits above a predicate's eight, even on images
    TRAIT_MASKS = 1 << 4,         // clears every bit that either operand lacks
    TRAIT_READS_BYTE = 1 << 5,    // ignores all but the low byte of its operands
    TRAIT_UNIFORM = 1 << 6,       // gives a predicate whose eight bits are equal
    TRAIT_PLAIN_COMPARE = 1 << 7, // may be the source that vouches for a predicate
    TRAIT_SEARCHED = 1 << 8,      // the search for that source goes on through its operands
};

struct vocabulary {
    const struct mir_class *predicates;
    const struct mir_opcode *copy;
    uint32_t low_half;
    struct mir_opcode_map traits; // sets of enum trait
    struct mir_opcode_map forms;  // the id of the same operation on predicates
};

// Answers are worked out on first use, and outlast every rewrite that keeps the function's meaning.
struct facts {
    struct mir_function *function;
    const struct vocabulary *vocabulary;
    uint64_t *mixed, *high_bits_read;
    LIST(struct origin) origins;
};

struct facts facts_open(struct mir_function *function);

static inline bool has_trait(const struct facts *facts, const struct mir_instr *instr,
                             enum trait trait) {
    return mir_opcode_map_get(&facts->vocabulary->traits, instr->opcode) & trait;
}

static inline bool is_predicate(const struct facts *facts, mir_reg reg) {
    return mir_is_virtual(reg) &&
           mir_vreg(facts->function, reg)->reg_class == facts->vocabulary->predicates;
}

// These two take a register that the function had before the pass began.

// Whether the bits of its low byte may differ from each other, as a vector compare's do.
bool may_be_mixed(struct facts *facts, mir_reg reg);
// Whether anything may depend on the bits above its low byte.
bool are_high_bits_read(struct facts *facts, mir_reg reg);

// The closest instruction behind a predicate that is not logic or a copy; of several, the leftmost.
// NULL if that value has no definition.
struct mir_instr *nearest_source(struct facts *facts, mir_reg predicate, uint32_t *distance);
