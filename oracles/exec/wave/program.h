// A function decoded once, to be run on many inputs.
#pragma once

#include "oracles/exec/wave/opcodes.h"
#include "oracles/exec/wave/places.h"

// The lanes that an instruction may be asked to run in, beyond the live and active ones.
enum demand { DEMAND_WQM = 1, DEMAND_STRICT_WQM = 2, DEMAND_WWM = 4 };

#define DEMAND_STRICT (DEMAND_STRICT_WQM | DEMAND_WWM)

// Which lane each lane reads.
struct shuffle {
    uint8_t sources[64];
    uint64_t sourceless; // the lanes whose source lies outside their row
    uint64_t written;    // the lanes of the enabled rows and banks
    bool zero_fills;     // a lane with no active source gets 0, and not its old value
    bool reads_inactive;
};

struct op {
    struct semantics is;
    uint8_t required;  // the demands that it has to meet
    uint8_t permitted; // the strict demands that a pass may meet too
    bool wqm_is_ahead;
    bool has_fragile_result; // a strict op past the entry block writes the same VGPR
    uint16_t use_count, def_count, forgotten_count;
    // Where its opcode has semantics, its values come first, then any mask; see `arity`.
    const struct place *uses;
    const struct place *defs;
    const struct place *forgotten; // what an undef flag or IMPLICIT_DEF leaves undefined
    union {
        uint32_t key;    // of an opaque op or a return: a hash of its opcode and constants
        uint32_t target; // of a branch: an index into `blocks`
        const struct shuffle *shuffle;
    };
    const struct access *access; // of an opaque op that uses memory by address, or NULL
    const struct mir_instr *instr;
};

struct op_block {
    uint32_t first, end; // its ops
    bool falls_through;
    const struct mir_block *source;
};

struct wave_program {
    const struct amdgpu *gpu;
    struct layout layout;
    struct op *ops; // in layout order
    struct op_block *blocks;
    uint32_t op_count, block_count;
    uint32_t *block_indices; // by block number

    const struct op *initializer; // of EXEC, or NULL
    bool has_kills;

    // These are set with the demands.
    bool uses_wqm, has_wqm_outputs, has_strict_ops, sets_mode;
};

// How a function is read.
enum reading {
    // The pass may lower SSA's tuple builders, and move most accesses to memory.
    READ_FOR_ANY_PASS = 1,
    // IMPLICIT_DEF emits no code, so si-wqm may leave it in any mode.
    READ_WITHOUT_IMPLICIT_DEFS = 2,
};

// Returns NULL, with a reason, if the function cannot be run. Everything lives in the arena.
struct wave_program *program_decode(struct arena *arena, const struct mir_function *function,
                                    unsigned reading, const char **reason);

// Gives a function that has not been through si-wqm its meaning: which ops need which lanes. With
// `helpers_throughout`, every op that can needs WQM.
void program_find_demands(struct wave_program *program, bool helpers_throughout);

// NULL if the instruction's controls are of a kind that has no semantics here.
const struct shuffle *shuffle_decode(struct arena *arena, const struct mir_instr *instr,
                                     enum shuffle_kind kind);

// Every vector instruction reads EXEC, which decides its lanes and is no operand of its work.
static inline bool is_lane_control(const struct amdgpu *gpu, const struct mir_operand *operand) {
    return operand->flags & MIR_IMPLICIT && amdgpu_is_exec(gpu, operand->reg);
}

// Operands from this index on are implicit.
static inline uint32_t count_explicit(const struct mir_instr *instr) {
    uint32_t count = instr->operand_count;
    while (count && instr->operands[count - 1].flags & MIR_IMPLICIT)
        count--;
    return count;
}

static inline bool op_has(const struct op *op, unsigned traits) {
    return op->is.traits & traits;
}

static inline bool op_is_opaque(const struct op *op) {
    return op->is.kind == OP_SCALAR_OPAQUE || op->is.kind == OP_VECTOR_OPAQUE ||
           op->is.kind == OP_RETURN;
}
