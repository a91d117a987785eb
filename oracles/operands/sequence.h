// A case of the subject `operands`: operations on a few instructions, named i0 to i7, in a function
// with the registers %0 to %7 and the blocks %bb.0 and %bb.1. docs/operands.md lists them.
#pragma once

#include "core/mir/instr.h"

enum { SEQUENCE_INSTRS = 8, SEQUENCE_VREGS = 8, SEQUENCE_BLOCKS = 2, SEQUENCE_TARGET_FLAGS = 3 };
enum { OPERATION_VALUES = 6, OPERATION_ARGUMENTS = 6 };

enum operation_code {
    // Instructions.
    OP_CLASS,
    OP_CREATE,
    OP_CLONE,
    OP_ERASE,
    OP_DETACH,
    OP_APPEND,
    OP_INSERT,
    OP_BUNDLE,
    OP_UNBUNDLE,
    OP_SET_FLAGS,
    // Operands.
    OP_ADD,
    OP_REMOVE,
    OP_SET_OPERAND,
    OP_SET_REG,
    OP_TIE,
    OP_UNTIE,
    OP_COPY_IMPLICIT,
    OP_SUBSTITUTE,
    OP_REPLACE,
    // Liveness flags.
    OP_MARK_KILLED,
    OP_MARK_DEAD,
    OP_CLEAR_KILLS,
    OP_CLEAR_ALL_KILLS,
    OP_CLEAR_DEADS,
    OP_READ_UNDEF,
    OP_ENSURE_DEF,
    OP_DEAD_EXCEPT,
    // Annotations and debug values.
    OP_ADD_MEMORY,
    OP_DROP_MEMORY,
    OP_COPY_MEMORY,
    OP_MERGE_MEMORY,
    OP_NOTE,
    OP_COPY_LABELS,
    OP_DEBUG_VALUE,
    OP_DEBUG_LIST,
    OP_SPILL,
    OP_SPILL_COPY,
    OP_RETARGET,
    // Queries.
    OP_COUNT_OPERANDS,
    OP_COUNT_DEFS,
    OP_FIND_TIE,
    OP_COMPLEX_TIES,
    OP_ASM_GROUP,
    OP_FIND_USE,
    OP_FIND_DEF,
    OP_IMPLICIT_USE,
    OP_ACCESS,
    OP_ALL_DEAD,
    OP_UNIQUE_DEF,
    OP_OPERAND_CLASS,
    OP_CONSTRAIN,
    OP_IDENTICAL,
    OP_HASH,
    OP_DEBUG_VALUES,
    OP_PRINT,
    OPERATION_CODES
};

enum operation_family { ON_INSTRS, ON_OPERANDS, ON_FLAGS, ON_ANNOTATIONS, QUERY };

static inline enum operation_family operation_family(enum operation_code code) {
    return (enum operation_family)((code >= OP_ADD) + (code >= OP_MARK_KILLED) +
                                   (code >= OP_ADD_MEMORY) + (code >= OP_COUNT_OPERANDS));
}

// Each of the first kinds is the member of `struct operation` with the same name and position.
enum argument {
    ARG_END,
    ARG_NEW,
    ARG_INSTR,
    ARG_OTHER,
    ARG_THIRD,
    ARG_INDEX,
    ARG_SECOND_INDEX,
    ARG_REG,
    ARG_SECOND_REG,
    ARG_SUBREG,
    ARG_OPCODE,
    ARG_CLASS,
    ARG_BITS,
    ARG_MEMORY,
    ARG_NOTE,
    ARG_MATCH,
    ARG_IDENTITY,
    ARG_OPTION,
    ARG_VALUES,
};

struct operation {
    union {
        struct {
            uint32_t code;                      // enum operation_code
            uint32_t made, instr, other, third; // N in iN
            uint32_t index, second_index;       // of operands
            mir_reg reg, second_reg;
            uint32_t subreg, opcode, reg_class; // ids in the target
            uint32_t bits, memory, note, match, identity;
            uint32_t option; // whether the form's word is there
        };
        uint32_t arguments[ARG_VALUES];
    };
    uint32_t value_count;
    const struct mir_operand *values;
};

enum operation_need {
    NEEDS_BLOCK = 1 << 0,    // its instructions are in the block
    NEEDS_COMPLETE = 1 << 1, // `instr` has all the operands that its opcode declares
    NEEDS_PLAIN = 1 << 2,    // `instr` is no debug value, whose operands have a fixed shape
    NEEDS_REGS = 1 << 3,     // no register argument is $noreg
};

extern const struct operation_form {
    const char *name;
    uint8_t arguments[OPERATION_ARGUMENTS]; // enum argument, ending with ARG_END
    uint8_t needs;                          // enum operation_need
    const char *option;
} operation_forms[OPERATION_CODES];

struct sequence {
    const struct mir_function *scope; // what its operands' names mean
    LIST(struct operation) operations;
};

// The function that every sequence starts from.
struct mir_function *sequence_function_new(struct arena *arena, struct mir_target *target);

// The core keeps some operands as text, and LLVM needs an object for each. These have one.
enum vocabulary {
    WORDS_CONSTANT,
    WORDS_GLOBAL,
    WORDS_SLOT,
    WORDS_SYMBOL,
    WORDS_ASM_TEXT,
    WORDS_NODE,
    WORDS_VARIABLE,
    WORDS_LOCATION,
    WORDS_EXPRESSION,
    WORDS_LIST_EXPRESSION,
    WORDS_MEMORY,
    VOCABULARIES
};

extern const struct words {
    const char *const *texts;
    uint32_t count;
} vocabularies[VOCABULARIES];

// The vocabulary that has the operand, or VOCABULARIES.
enum vocabulary vocabulary_of(const struct mir_operand *operand);
// The vocabulary of a note's values, or VOCABULARIES if they are numbers.
enum vocabulary vocabulary_of_note(uint32_t note);
