// A shader being written: where the next instruction goes, and the values that it may read.
//
// The code is as it stands after coalescing. A register may be defined again or in parts, as long
// as all its values stay connected, which the verifier demands once live intervals exist.
#pragma once

#include "core/amdgpu/isa.h"
#include "core/support/rng.h"

enum value_kind {
    VALUE_VECTOR, // 32 bits in each lane: a VGPR, or one word of a tuple
    VALUE_SCALAR, // 32 bits for the wave
    VALUE_MASK,   // a bit for each lane
    VALUE_TUPLE,  // a wide VGPR with every word defined
    VALUE_SCALAR_TUPLE,
    VALUE_FLAG,       // a VGPR that holds a uniform condition as 0 or 1
    VALUE_WHOLE_WAVE, // a VGPR that waits for the STRICT_WWM that will read its inactive lanes
    VALUE_KINDS
};

struct value {
    mir_reg reg;
    uint16_t subreg;
    uint16_t divergence; // how many divergent regions surround its definition
    bool doubtful;       // it may be undefined in a live lane, so control must not depend on it
    bool read_only;      // a loop's counter
};

// What was in reach at some point.
struct scope {
    uint32_t counts[VALUE_KINDS];
};

enum { WIDEST_TUPLE = 16 };

// The classes and opcodes that every shader uses, for one target.
struct basics {
    // By their words; NULL for unused widths.
    const struct mir_class *vectors[WIDEST_TUPLE + 1], *scalars[WIDEST_TUPLE + 1];
    const struct mir_class *scalar, *half;
    uint16_t parts[WIDEST_TUPLE][WIDEST_TUPLE]; // sub-registers, by their words and their first
    const struct mir_opcode *copy, *implicit_def, *move, *add, *bit_and, *select, *store;
    const struct mir_opcode *is_above, *is_greater, *is_equal, *differs, *differs_in_vcc;
    const struct mir_opcode *read_first_lane, *scalar_move, *scalar_add, *scalar_select;
    const struct mir_opcode *scalar_is_greater;
    const struct mir_opcode *branch, *if_scc[2], *if_vcc[2], *if_exec[2]; // zero, not zero
};

struct builder {
    struct mir_function *function;
    struct mir_block *block; // instructions go at its end
    const struct amdgpu *gpu;
    const struct basics *basics;
    struct rng *rng;    // the current gene's details
    bool has_sequences; // REG_SEQUENCE has not been lowered yet

    LIST(struct value) pools[VALUE_KINDS];
    uint16_t divergence;
    bool doubtful; // whether the current step has read a doubtful value

    // The tuple whose words are being defined, one by one, by unrelated instructions.
    struct {
        mir_reg reg;
        uint32_t words, defined;
        bool doubtful;
    } filling;
    uint32_t tuple_percent; // how many vector results go there

    // A comparison has set SCC, and its reader is still to come.
    bool scc_is_live, scc_is_doubtful;
};

// Starts the entry block of an empty function.
struct builder builder_start(struct mir_function *function, struct rng *rng);
// Marks the definitions that nothing reads as dead, as LLVM's pipeline has by then.
void builder_finish(struct builder *builder);

static inline bool builder_chance(struct builder *builder, uint32_t percent) {
    return rng_percent(builder->rng, percent);
}

static inline uint32_t builder_below(struct builder *builder, uint32_t limit) {
    return rng_below(builder->rng, limit);
}

// Appends an instruction. If it overwrites SCC, a pending reader goes first, and its own SCC is
// marked dead.
struct mir_instr *builder_emit(struct builder *builder, const struct mir_opcode *opcode,
                               const struct mir_operand *operands, uint32_t count);

#define EMIT(builder, opcode, ...)                                           \
    builder_emit(builder, opcode, (const struct mir_operand[]){__VA_ARGS__}, \
                 COUNT_OF(((const struct mir_operand[]){__VA_ARGS__})))

// Appends an instruction with a result, and returns an operand that reads it.
#define EMIT_INTO(builder, result, opcode, ...) \
    operand_reading(EMIT(builder, opcode, result, __VA_ARGS__)->operands[0])

static inline struct mir_operand operand_reading(struct mir_operand operand) {
    return mir_reg_operand(operand.reg, operand.subreg, 0);
}

static inline struct mir_operand operand_writing(struct mir_operand operand) {
    return mir_reg_operand(operand.reg, operand.subreg, MIR_DEF);
}

// Definitions of new registers.
struct mir_operand builder_new(struct builder *builder, const struct mir_class *reg_class);
struct mir_operand builder_new_mask(struct builder *builder);
// Sometimes the next word of a tuple. Define it before asking for another.
struct mir_operand builder_new_vector(struct builder *builder);

// Offers a value to later steps. It is doubtful if the current step has read one that is.
struct value *builder_offer(struct builder *builder, enum value_kind kind,
                            struct mir_operand operand);

// A value in reach, most often a recent one; NULL if there is none. `certain` excludes the
// doubtful.
struct value *builder_find(struct builder *builder, enum value_kind kind, bool certain);
// Operands that read such a value. A vector, scalar or mask is made if there is none.
struct mir_operand builder_read(struct builder *builder, const struct value *value);
struct mir_operand builder_pick(struct builder *builder, enum value_kind kind);
struct mir_operand builder_pick_certain(struct builder *builder, enum value_kind kind);
// An immediate that every encoding takes inline.
struct mir_operand builder_constant(struct builder *builder);

// A scalar that changed in a divergent region would tell which lanes went there.
static inline bool builder_may_change_scalar(const struct builder *builder,
                                             const struct value *value) {
    return !value->read_only && !value->subreg && value->divergence == builder->divergence;
}

// A new, certain mask with no bit for an inactive lane.
struct mir_operand builder_compare(struct builder *builder);
// Leaves the outcome of a scalar comparison in SCC, for a later step to read.
void builder_set_scc(struct builder *builder, const struct mir_opcode *comparison,
                     struct mir_operand left, struct mir_operand right);
// The same for the SCC of the instruction that has just been emitted.
void builder_keep_scc(struct builder *builder);
// Emits the pending reader of SCC, if there is one.
void builder_settle_scc(struct builder *builder);

struct scope builder_scope(const struct builder *builder);
// Stores the words offered since that nothing has read, and some others. A wrong one then shows,
// and each holds its register until here.
void builder_drain(struct builder *builder, const struct scope *scope);
// Forgets the values offered since, whose definitions no longer dominate.
void builder_leave_scope(struct builder *builder, const struct scope *scope);
