// What the parts of the parser share while they read one function.
#pragma once

#include "core/mir/parse.h"
#include "core/mir/text/cursor.h"

// Named registers get their numbers after all others, so until then they carry this bit.
#define NAMED_VREG_BIT 0x40000000U

// A register or block, and where the body first names it.
struct mention {
    uint32_t id;
    const char *place;
};

struct block_slot {
    struct mir_block *block;
    bool defined;
    struct mir_block *last_predecessor;
};

struct written_tie {
    uint32_t def, use;
    const char *place;
};

struct placed_instr {
    struct mir_instr *instr;
    struct mir_block *block;
};

struct parser {
    struct cursor cursor;
    struct mir_function *function;
    struct mir_target *target;
    bool strict, verbatim;
    struct arena *scratch;  // holds the lists below
    size_t *numbering_room; // how many more register and block numbers the file may span

    LIST(struct block_slot) blocks; // by number
    LIST(struct mention) block_mentions, vreg_mentions;
    LIST(bool) mentioned; // by register number
    LIST(struct mir_vreg) named_vregs;
    struct names vreg_names;
    LIST(struct placed_instr) instrs;

    // Of the current instruction.
    LIST(struct mir_operand) operands, implicit_operands;
    LIST(struct written_tie) ties;
};

// Makes register `index` exist. Returns false if the file's numbering is too sparse.
bool parser_reach_vreg(struct parser *parser, uint32_t index);
extern const char sparse_numbering_message[];

// Each of these starts at the thing's first character, and reports its own errors.

// The id of a name in a target's table, or NAME_ABSENT.
uint32_t parse_table_name(struct parser *parser, enum mir_table table, struct span name);
bool parse_physical_reg(struct parser *parser, mir_reg *reg);
// `vreg` is valid until the next register is read.
bool parse_virtual_reg(struct parser *parser, mir_reg *reg, struct mir_vreg **vreg);
// Reads "N" or "N.name", after "bb.". The slot is valid until the next block is read.
struct block_slot *parse_block_number(struct parser *parser, struct span *name);
struct mir_block *parse_block_reference(struct parser *parser);

// LLVM prints a node that the IR does not hold by its address.
static inline bool sees_metadata(const struct cursor *cursor) {
    return *cursor->at == '!' || cursor_sees(cursor, "<0x");
}

bool parser_sees_register(const struct parser *parser);
// Each appends to `operands`.
bool parse_register_operand(struct parser *parser, uint32_t flags);
bool parse_operand(struct parser *parser, const struct mir_opcode *opcode);

struct mir_instr *parse_instr(struct parser *parser);
// Reads the cursor's whole text into the function.
bool parse_body(struct parser *parser);
