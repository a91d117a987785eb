// The Hexagon opcodes that have written semantics. The interpreter, the generator and the test
// against qemu all read this one table, whose rows are in opcodes.def.
#pragma once

#include "core/mir/target.h"

// The generator weighs each family afresh for each case.
enum hexagon_family {
    HEXAGON_CONSTANT,
    HEXAGON_ARITHMETIC,
    HEXAGON_MULTIPLY,
    HEXAGON_HALVES,
    HEXAGON_LOGIC,
    HEXAGON_SHIFT,
    HEXAGON_BITS,
    HEXAGON_PACK,
    HEXAGON_VECTOR,
    HEXAGON_COMPARE,
    HEXAGON_VECTOR_COMPARE,
    HEXAGON_PREDICATE,
    HEXAGON_TRANSFER,
    HEXAGON_SELECT,
    HEXAGON_LOAD,
    HEXAGON_STORE,
    HEXAGON_SYMBOLIC, // only meaningful with a symbol or a stack object, so never generated
    HEXAGON_FAMILIES
};

enum hexagon_kind { HEXAGON_WORD, HEXAGON_PAIR, HEXAGON_PRED, HEXAGON_IMMEDIATE };

enum { HEXAGON_OPERAND_LIMIT = 6, HEXAGON_INPUT_LIMIT = 4 };

// What an operand of a memory access is for.
enum hexagon_role {
    HEXAGON_VALUE = 'v', // what is loaded or stored
    HEXAGON_BASE = 'b',  // the address is base + (offset << shift)
    HEXAGON_OFFSET = 'o',
    HEXAGON_SHIFT_BY = 's',
    HEXAGON_NEW_BASE = 'n', // gets base + increment afterwards
    HEXAGON_INCREMENT = 'i',
    HEXAGON_IF_TRUE = 't', // a predicate that guards the access
    HEXAGON_IF_FALSE = 'f',
};

// An explicit operand. An immediate has `bits` bits, above `scale` that are zero.
struct hexagon_operand {
    uint8_t kind, bits, scale;
    bool is_signed;
    char role;
};

// Inputs and the result are zero-extended. It is defined for every value of its registers.
#define HEXAGON_OPERATION(name)                                                           \
    uint64_t name(uint64_t a __attribute__((unused)), uint64_t b __attribute__((unused)), \
                  uint64_t c __attribute__((unused)), uint64_t d __attribute__((unused)))
typedef HEXAGON_OPERATION(hexagon_operation);

struct hexagon_opcode {
    const struct mir_opcode *opcode;
    enum hexagon_family family;
    // From the inputs to the result. For a load, from the bytes read; for a store, from the value
    // and the bytes that it replaces.
    hexagon_operation *operation;
    uint8_t access_size;   // in bytes; 0 unless it loads or stores
    bool stores, modifies; // `modifies`: a store whose operation needs the old bytes
    uint8_t operand_count;
    struct hexagon_operand operands[HEXAGON_OPERAND_LIMIT];
};

struct hexagon_table {
    const struct hexagon_opcode *rows;
    uint32_t count;
    struct mir_opcode_map positions; // one more than the row's index
};

// Lasts as long as the target.
const struct hexagon_table *hexagon_table(struct mir_target *target);

// NULL if the opcode has no semantics.
static inline const struct hexagon_opcode *hexagon_find(const struct hexagon_table *table,
                                                        const struct mir_opcode *opcode) {
    uint16_t position = mir_opcode_map_get(&table->positions, opcode);
    return position ? &table->rows[position - 1] : NULL;
}

// The immediate whose field holds the low bits of `field`.
static inline int64_t hexagon_immediate(const struct hexagon_operand *type, uint64_t field) {
    uint32_t spare = 64 - type->bits;
    uint64_t top = field << spare;
    return (int64_t)((type->is_signed ? (uint64_t)((int64_t)top >> spare) : top >> spare)
                     << type->scale);
}
