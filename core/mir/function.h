// Machine functions: blocks of instructions, and the registers that they name.
//
// Everything in a function lives in its arena. Nothing is freed singly: an erased instruction
// stays readable until the arena is reset. Strings are borrowed, and must last as long.
#pragma once

#include "core/mir/target.h"

enum { MIR_PHYSICAL_LIMIT = 1 << 16, MIR_OPERAND_LIMIT = UINT16_MAX };

enum mir_operand_kind {
    MIR_REGISTER,
    MIR_IMMEDIATE,
    MIR_BLOCK,
    MIR_SUBREG_INDEX, // %subreg.sub0; an immediate to LLVM, with the index in `imm`
    MIR_REGMASK,
    MIR_METADATA, // !4 or !DIExpression(), in `text`
    MIR_OPAQUE,   // anything else, in `text`: globals, stack slots, symbols, ...
};

enum mir_operand_flag {
    MIR_DEF = 1 << 0,
    MIR_IMPLICIT = 1 << 1,
    MIR_KILLED = 1 << 2,
    MIR_DEAD = 1 << 3,
    MIR_UNDEF = 1 << 4,
    MIR_EARLY_CLOBBER = 1 << 5,
    MIR_INTERNAL = 1 << 6,
    MIR_DEBUG_USE = 1 << 7,
    MIR_RENAMABLE = 1 << 8,
};

struct mir_operand {
    uint8_t kind;         // enum mir_operand_kind
    uint8_t target_flags; // 0, or one more than an index into the function's `target_flags`
    uint16_t flags;       // enum mir_operand_flag; 0 unless it is a register
    uint16_t subreg;      // 0 unless it is a register
    uint16_t tie;         // one more than the index of the operand that it is tied to, or 0
    mir_reg reg;          // 0 unless it is a register; change it with mir_set_reg
    struct mir_instr *instr;
    union {
        int64_t imm;
        struct mir_block *block;
        const struct mir_regmask *regmask;
        const char *text;
        // The other operands that name `reg`. The first one's `previous` is the last one.
        struct {
            struct mir_operand *next, *previous;
        } references;
    };
};

// Bit numbers match LLVM's MachineInstr::MIFlag. The printer's table names the rest.
enum mir_instr_flag {
    MIR_FRAME_SETUP = 1 << 0,
    MIR_FRAME_DESTROY = 1 << 1,
    MIR_BUNDLED_PRED = 1 << 2,
    MIR_BUNDLED_SUCC = 1 << 3,
    MIR_BUNDLED = MIR_BUNDLED_PRED | MIR_BUNDLED_SUCC,
};

// The rarer parts of an instruction, as text. Instructions share one, so it is never modified.
struct mir_annotations {
    const char *attributes;     // "pre-instr-symbol <mcsymbol a>, debug-instr-number 1", or NULL
    const char *debug_location; // "!5", or NULL
    const char *const *memory;  // memory operands, each with its parentheses
    uint32_t memory_count;
};

struct mir_instr {
    const struct mir_opcode *opcode;
    struct mir_operand *operands; // defs, then explicit uses, then implicit operands
    uint16_t operand_count, operand_capacity;
    uint32_t flags;          // enum mir_instr_flag
    uint32_t id;             // unique in its function and below `instr_limit`, for side tables
    uint32_t line;           // in the file that it came from, or 0
    struct mir_block *block; // NULL until inserted, and once removed
    struct mir_instr *next, *previous;
    const struct mir_annotations *annotations; // or NULL
};

#define MIR_UNKNOWN_PROBABILITY UINT32_MAX

struct mir_edge {
    struct mir_block *block;
    uint32_t probability; // out of 1 << 31
};

struct mir_live_in {
    mir_reg reg;
    mir_lanes lanes;
};

struct mir_block {
    uint32_t number;        // N in %bb.N: unique, below `block_limit`, in no particular order
    const char *name;       // of its IR block, or NULL
    const char *attributes; // what its label has in parentheses, or NULL
    struct mir_function *function;
    struct mir_block *next, *previous; // in layout order
    struct mir_instr *first, *last;
    bool implies_successors; // its text listed none, and the printer lists none while that is right
    LIST(struct mir_edge) successors;
    LIST(struct mir_block *) predecessors;
    LIST(struct mir_live_in) live_ins;
};

struct mir_vreg {
    const struct mir_class *reg_class; // a register bank is an undescribed class; NULL is `_`
    const char *name;                  // for %name, or NULL
    const char *type;                  // a generic type such as "s32", or NULL
    struct mir_operand *references;    // defs first, then uses, in LLVM's order
    uint32_t declared;                 // its place in the file's `registers:` list, from 1, or 0
    const char *details; // the rest of that entry, as ", preferred-register: '$r0'", or NULL
};

// A YAML field that the core does not interpret.
struct mir_field {
    const char *key;
    const char *text; // all of its lines, key included
};

struct mir_function {
    struct arena *arena;
    struct mir_target *target;
    const char *name;
    uint32_t line; // where it starts in its file, or 0

    // The IR module of its file. NULL means that there is nothing in it but empty functions with
    // the two facts below and the stock debug metadata, and the printer writes such a module.
    const char *ir;
    uint32_t ir_sharers;            // how many machine functions the file had
    const char *calling_convention; // "amdgpu_ps", or NULL for the default
    const char *attributes;         // of the IR function, as IR spells them, or NULL
    const char *parameters;         // its parameter list, after the "(", or NULL

    bool tracks_liveness;
    LIST(struct mir_field) fields;
    LIST(const char *) target_flags; // each "target-flags(...)" that an operand has

    struct mir_block *first, *last;
    LIST(struct mir_vreg) vregs; // by index; an index that nothing names is all zero
    uint32_t block_limit, instr_limit;
    struct mir_operand ***physical_references; // private: list heads, in pages made on demand
};

// The stock debug metadata that a function with no `ir` may name.
#define MIR_STOCK_VARIABLE "!4"
#define MIR_STOCK_LOCATION "!5"
#define MIR_EMPTY_EXPRESSION "!DIExpression()"

#define MIR_EACH_BLOCK(b, function) \
    for (struct mir_block * (b) = (function)->first; (b); (b) = (b)->next)
#define MIR_EACH_INSTR(i, block) for (struct mir_instr * (i) = (block)->first; (i); (i) = (i)->next)
#define MIR_EACH_INSTR_REVERSE(i, block) \
    for (struct mir_instr * (i) = (block)->last; (i); (i) = (i)->previous)
// The body may remove `i`.
#define MIR_EACH_INSTR_SAFE(i, block)                                                             \
    for (struct mir_instr * (i) = (block)->first, *i##_next; (i) && (i##_next = (i)->next, true); \
         (i) = i##_next)
#define MIR_EACH_OPERAND(o, instr)                                                              \
    for (struct mir_operand * (o) = (instr)->operands, *o##_end = (o) + (instr)->operand_count; \
         (o) != o##_end; (o)++)
// Every operand of an inserted instruction that names `reg`.
#define MIR_EACH_REFERENCE(o, function, reg)                                 \
    for (struct mir_operand * (o) = mir_first_reference(function, reg); (o); \
         (o) = (o)->references.next)

// Functions.

// An empty function that tracks liveness.
struct mir_function *mir_function_new(struct arena *arena, struct mir_target *target,
                                      const char *name);
// A deep copy with the same register and block numbers and instruction ids. Strings are shared.
// Its reference and predecessor lists are in the order that parsing its text would give.
struct mir_function *mir_function_clone(struct arena *arena, const struct mir_function *function);
uint32_t mir_count_instrs(const struct mir_function *function);
// Whether the IR function has an attribute: `optnone`, or "amdgpu-ps-wqm-outputs" without quotes.
bool mir_has_attribute(const struct mir_function *function, const char *attribute);
// The text of a YAML field, or NULL.
const char *mir_find_field(const struct mir_function *function, const char *key);
// Replaces a field, or removes it when `text` is NULL. A copy that shares the list is not changed.
void mir_set_field(struct mir_function *function, const char *key, const char *text);

// Registers.

mir_reg mir_vreg_new(struct mir_function *function, const struct mir_class *reg_class);

static inline struct mir_vreg *mir_vreg(const struct mir_function *function, mir_reg reg) {
    return &function->vregs.items[mir_virtual_index(reg)];
}

struct mir_operand *mir_first_reference(const struct mir_function *function, mir_reg reg);
// The one instruction that defines `reg`; NULL if none or several do.
struct mir_instr *mir_unique_def(const struct mir_function *function, mir_reg reg);
// Makes every operand that names `from` name `to`.
void mir_replace_reg(struct mir_function *function, mir_reg from, mir_reg to);

// Blocks.

// A new block, placed after `after`, or last when that is NULL.
struct mir_block *mir_block_new(struct mir_function *function, struct mir_block *after);
// Puts a block that is in no function after `after`, which is NULL only for the first block.
void mir_block_place(struct mir_function *function, struct mir_block *block,
                     struct mir_block *after);
// Removes a block with its instructions and its edges. Operands that name it are left alone.
void mir_block_erase(struct mir_block *block);
// Adds an edge of unknown probability, unless it is there.
void mir_add_edge(struct mir_block *from, struct mir_block *to);
// Adds an edge, even if it is there.
void mir_append_edge(struct mir_block *from, struct mir_block *to, uint32_t probability);
void mir_remove_edge(struct mir_block *from, struct mir_block *to);
void mir_add_live_in(struct mir_block *block, mir_reg reg);
// NULL when the block has no terminator.
struct mir_instr *mir_first_terminator(const struct mir_block *block);
