// A Hexagon function under construction. Instructions are only ever added at its end.
#pragma once

#include "core/mir/instr.h"
#include "core/support/rng.h"
#include "oracles/exec/hexagon/opcodes.h"

// The opcodes that the generator names itself. It draws all others from the table.
// clang-format off
#define NAMED_OPCODES(X) \
    X(COPY) X(PHI) X(REG_SEQUENCE) X(INSERT_SUBREG) X(IMPLICIT_DEF) X(DBG_VALUE) X(CONST64) \
    X(A2_tfrsi) X(A2_tfrpi) X(A2_addi) X(A2_add) X(A2_addp) X(M2_acci) X(A2_andir) X(A2_andp) \
    X(A2_or) X(A2_orp) X(A2_xor) X(A2_xorp) X(A2_combinew) X(A2_sxtw) X(A4_combineir) \
    X(S2_asl_i_r) X(S2_asl_i_p) X(S2_lsr_i_r) X(S2_lsr_i_p) X(S2_asr_i_r) X(S2_asr_i_p) \
    X(S2_asl_i_r_or) X(S2_asl_i_p_or) X(S2_extractu) X(S2_extractup) X(C2_cmpeqi) X(C4_cmpneqi) \
    X(C2_cmpgt) X(C2_cmpgti) X(C2_cmpgtp) X(C2_not) X(C2_and) X(C2_tfrpr) X(C2_muxii) \
    X(A2_sxtb) X(A2_zxtb) X(A2_sxth) X(A2_zxth) X(A4_rcmpeqi) X(A4_rcmpneqi) \
    X(S2_storeri_io) X(S2_storerd_io) X(J2_jump) X(J2_jumpt) X(J2_jumpf) X(J2_callr) X(PS_jmpret)
// clang-format on

#define AS_ENUMERATOR(name) OP_##name,
enum named_opcode { NAMED_OPCODES(AS_ENUMERATOR) NAMED_OPCODE_COUNT };

enum { REGISTER_KINDS = HEXAGON_IMMEDIATE, ARGUMENT_WORDS = 6 };

// What the generator looks up once for a target.
struct palette {
    const struct mir_opcode *opcodes[NAMED_OPCODE_COUNT];
    const struct mir_class *classes[REGISTER_KINDS];
    LIST(const struct hexagon_opcode *) families[HEXAGON_FAMILIES];
    mir_reg words[ARGUMENT_WORDS], pairs[ARGUMENT_WORDS / 2], link;
    uint32_t halves[2];
    const struct mir_regmask *preserved;
};

// How often, in percent, a case does each optional thing.
struct habits {
    uint8_t images;      // does logic and compares on words that came from predicates
    uint8_t constants;   // reads a new constant
    uint8_t neighbours;  // takes an immediate near `favourites`
    uint8_t subregs;     // reads a word straight from a pair
    uint8_t undefined;   // reads an `undef` operand
    uint8_t kills;       // marks the end of a register's life
    uint8_t unobserved;  // leaves an unused value dead
    uint8_t pairs;       // looks again for an opcode that makes a pair
    uint8_t described;   // gives a load or a store a memory operand
    uint8_t odd_flow;    // makes a loop, a branch's odds or a block's place other than the plainest
    uint8_t reach;       // not a percentage: how far back it looks for an operand
    uint32_t favourites; // seeds the few opcodes of each family that it keeps coming back to
};

// There is a pool for each kind of register, one for the words that came from predicates, and one
// for pointers a little past `base`.
enum { POOL_IMAGES = REGISTER_KINDS, POOL_POINTERS, POOLS };

enum value_flag {
    VALUE_USED = 1 << 0,
    VALUE_UNDEFINED = 1 << 1,
    VALUE_IMAGE = 1 << 2,
    VALUE_OUT_OF_SCOPE = 1 << 3,
};

// How many values each pool held at some point. They all dominate whatever that point does.
struct mark {
    uint32_t counts[POOLS], registers;
};

enum { SCOPE_LIMIT = 6 };

struct builder {
    struct mir_function *function;
    const struct palette *palette;
    struct habits habits;
    struct rng rng; // the current gene's details
    struct mir_block *block;
    LIST(mir_reg) pools[POOLS]; // the values that dominate the end of `block`, oldest first
    LIST(uint8_t) flags;        // by virtual register: a set of value_flag
    mir_reg base;               // the pointer argument
    uint32_t observed_bytes;    // how much memory `observe_since` has filled
    struct scope *scopes[SCOPE_LIMIT];
    uint32_t depth;
};

// Offsets from `base`. Loads and stores stay within SCRATCH_BYTES of it or of a pointer, some bytes
// are only ever read, and observed values go above those.
enum {
    SCRATCH_BYTES = 64,
    POINTER_LIMIT = 32,
    READ_ONLY_START = SCRATCH_BYTES + POINTER_LIMIT,
    READ_ONLY_BYTES = 16,
    OBSERVED_START = READ_ONLY_START + READ_ONLY_BYTES,
};

static inline bool chance(struct builder *builder, uint32_t percent) {
    return percent && rng_percent(&builder->rng, percent);
}

static inline uint32_t below(struct builder *builder, uint32_t limit) {
    return rng_below(&builder->rng, limit);
}

// What a reader asks of a value.
enum definedness { MAYBE_UNDEFINED, DEFINED };
enum sign { ANY_SIGN, NOT_NEGATIVE, NEGATIVE, SIGNS };

#define EMIT(builder, name, ...) \
    MIR_BUILD((builder)->block, NULL, (builder)->palette->opcodes[OP_##name], __VA_ARGS__)

// Emits an instruction that defines a new register from these inputs, and returns the register.
#define DEFINE(builder, name, kind, ...) DEFINE_AS(builder, OP_##name, kind, __VA_ARGS__)
#define DEFINE_AS(builder, named_opcode, kind, ...)                  \
    define(builder, (builder)->palette->opcodes[named_opcode], kind, \
           (struct mir_operand[]){{0}, __VA_ARGS__},                 \
           COUNT_OF(((struct mir_operand[]){{0}, __VA_ARGS__})))

// values.c

mir_reg new_register(struct builder *builder, enum hexagon_kind kind);
// Fills in `operands[0]`. The result is in no pool yet.
mir_reg define(struct builder *builder, const struct mir_opcode *opcode, enum hexagon_kind kind,
               struct mir_operand *operands, uint32_t count);
// Makes a register available to later instructions.
mir_reg offer(struct builder *builder, mir_reg reg);
enum hexagon_kind kind_of_value(const struct builder *builder, mir_reg reg);

static inline uint8_t *flags_of(const struct builder *builder, mir_reg reg) {
    return &builder->flags.items[mir_virtual_index(reg)];
}

// A value from a pool, which is made first if need be. Recent and unused ones are favoured.
mir_reg pick_value(struct builder *builder, uint32_t pool, enum definedness definedness);
// The same, or at times a constant, a half of a pair or an `undef` operand.
struct mir_operand pick_operand(struct builder *builder, uint32_t pool,
                                enum definedness definedness);
mir_reg make_constant(struct builder *builder, enum hexagon_kind kind, enum sign sign);
int64_t pick_immediate(struct builder *builder, const struct hexagon_operand *type);

struct mark mark_pools(const struct builder *builder);
void forget_since(struct builder *builder, struct mark mark);
// Stores the values that were offered since the mark and never used. The defined words and
// predicates among them are instead summed, and the sum returned; it is 0 if there are none.
mir_reg observe_since(struct builder *builder, struct mark mark);

// memory.c

void add_access(struct builder *builder, const struct hexagon_opcode *row);
void store_observed(struct builder *builder, mir_reg reg);
void add_call(struct builder *builder);

// fields.c

// Replaces some bits of a value with a field of another, by masks and shifts.
void add_field_insertion(struct builder *builder);
// Takes out one field, or the two on either side of some bit.
void add_field_extraction(struct builder *builder);

// instructions.c. Each adds one step to the function.

void add_from_family(struct builder *builder, enum hexagon_family family);
void add_copy(struct builder *builder);
void add_export(struct builder *builder);
void add_zero_test(struct builder *builder);
void add_boolean(struct builder *builder);
void add_negation(struct builder *builder);
void add_pair(struct builder *builder);
void add_round_trip(struct builder *builder);
void add_half(struct builder *builder);
void add_truncation(struct builder *builder);
void add_predicate_pair(struct builder *builder);
void add_repeat(struct builder *builder);
void add_implicit_def(struct builder *builder);
void add_debug_value(struct builder *builder);

// control.c

void open_function(struct builder *builder);
void open_if(struct builder *builder);
void open_if_else(struct builder *builder);
// A chain of tests that all lead to one place, as a switch does.
void open_ladder(struct builder *builder);
// A whole ladder that only chooses among constants.
void add_table(struct builder *builder);
void open_loop(struct builder *builder);
void add_return(struct builder *builder);
// A conditional jump to the end of some open scope: a break, a short circuit or an early return.
// In a loop it may instead start the next trip.
void add_escape(struct builder *builder);
void close_scope(struct builder *builder);
void close_function(struct builder *builder);

// layout.c

// Moves some blocks of a finished function, and gives some branches odds.
void vary_layout(struct builder *builder);
