// Facts about AMDGPU's opcodes and registers, shared by its passes, interpreter and generators.
#pragma once

#include "core/mir/instr.h"

// Bits of an opcode's `target_flags`.
#define AMDGPU_SALU (UINT64_C(1) << 0)
#define AMDGPU_VALU (UINT64_C(1) << 1)
#define AMDGPU_SDWA (UINT64_C(1) << 14)
#define AMDGPU_DPP (UINT64_C(1) << 15)
#define AMDGPU_SMEM (UINT64_C(1) << 19)
#define AMDGPU_IMAGE (UINT64_C(7) << 20) // MIMG, VIMAGE and VSAMPLE
#define AMDGPU_EXPORT (UINT64_C(1) << 23)
#define AMDGPU_VINTERP (UINT64_C(1) << 29)
#define AMDGPU_VECTOR_MEMORY (UINT64_C(1) << 32) // counted by vmcnt
#define AMDGPU_DERIVATIVES (UINT64_C(1) << 35)   // reads its inputs in the whole quad
#define AMDGPU_EXACT_ONLY (UINT64_C(1) << 36)    // helper lanes must not run it
#define AMDGPU_SCRATCH (UINT64_C(1) << 56)

// The opcodes that ask for a set of lanes, or change it.
enum amdgpu_role {
    AMDGPU_ORDINARY,
    AMDGPU_WQM,
    AMDGPU_SOFT_WQM,
    AMDGPU_STRICT_WWM,
    AMDGPU_STRICT_WQM,
    AMDGPU_SET_INACTIVE,
    AMDGPU_QUAD_LOAD, // the LDS parameter and direct loads, which fill whole quads
    AMDGPU_LIVE_QUERY,
    AMDGPU_KILL_MASK,
    AMDGPU_KILL_COMPARE,
    AMDGPU_DEMOTE,
    AMDGPU_INIT_EXEC,
    AMDGPU_INIT_EXEC_FROM_INPUT,
    AMDGPU_INIT_WHOLE_WAVE,
    AMDGPU_ENTER_STRICT_WWM,
    AMDGPU_EXIT_STRICT_WWM,
    AMDGPU_ENTER_STRICT_WQM,
    AMDGPU_EXIT_STRICT_WQM,
    AMDGPU_EARLY_TERMINATE,
    AMDGPU_NEEDS_A_LANE, // see amdgpu_misbehaves_without_lanes
    AMDGPU_ROLE_COUNT
};

// Operand positions.
enum {
    AMDGPU_SET_INACTIVE_ACTIVE = 2,
    AMDGPU_SET_INACTIVE_MODIFIERS = 3,
    AMDGPU_SET_INACTIVE_VALUE = 4,
    AMDGPU_SET_INACTIVE_MASK = 5,
};
// A mask kill or demote removes the lanes whose bit of SOURCE equals OPERAND. A comparing kill
// keeps the lanes in which SOURCE and OPERAND satisfy CONDITION.
enum { AMDGPU_KILL_SOURCE, AMDGPU_KILL_OPERAND, AMDGPU_KILL_CONDITION };

// A comparing kill's condition is LLVM's ISD::CondCode: the set of outcomes that satisfy it.
enum amdgpu_condition {
    AMDGPU_IF_EQUAL = 1,
    AMDGPU_IF_GREATER = 2,
    AMDGPU_IF_LESS = 4,
    AMDGPU_IF_UNORDERED = 8,
    AMDGPU_NAN_IS_UNDEFINED = 16,
};

// What the name of a comparison calls each set of outcomes: "LT" in V_CMP_LT_F32.
enum { AMDGPU_CONDITIONS = 16 };
extern const char *const amdgpu_condition_names[AMDGPU_CONDITIONS];

// Scalar operations on a lane mask. Each has one opcode for wave32 and one for wave64.
enum amdgpu_mask_op {
    AMDGPU_MASK_MOV,
    AMDGPU_MASK_AND,
    AMDGPU_MASK_ANDN2,
    AMDGPU_MASK_OR,
    AMDGPU_MASK_XOR,
    AMDGPU_MASK_AND_SAVEEXEC,
    AMDGPU_MASK_OR_SAVEEXEC,
    AMDGPU_MASK_WQM,
    AMDGPU_MASK_BFM,
    AMDGPU_MASK_CMOV,
    AMDGPU_MASK_OP_COUNT
};

enum amdgpu_bank {
    AMDGPU_SGPR, // with the special registers: EXEC, VCC, SCC, M0, ...
    AMDGPU_VGPR,
    AMDGPU_AGPR,
    AMDGPU_MIXED_BANKS, // a class such as av_32 or vs_32
};

struct amdgpu {
    struct mir_target *target;
    uint32_t wave_size;
    bool has_derivatives; // its image instructions can compute a level of detail
    mir_reg exec, vcc;    // as wide as the wave
    mir_reg exec_pair, exec_lo, exec_hi, vcc_pair, scc, mode;
    const struct mir_class *mask_class;        // sreg_32 or sreg_64
    const struct mir_class *mask_source_class; // the same without EXEC and M0
    const struct mir_opcode *mask_ops[AMDGPU_MASK_OP_COUNT];
    const struct mir_opcode *mask_terminators[AMDGPU_MASK_OP_COUNT]; // the _term forms, or NULL
    const struct mir_opcode *role_opcodes[AMDGPU_ROLE_COUNT];        // the first of each role
    struct mir_opcode_map roles;
    const uint8_t *class_banks; // private
};

// The facts for an amdgcn target. They last as long as it does.
const struct amdgpu *amdgpu_of(struct mir_target *target);

static inline enum amdgpu_role amdgpu_role(const struct amdgpu *gpu,
                                           const struct mir_instr *instr) {
    return (enum amdgpu_role)mir_opcode_map_get(&gpu->roles, instr->opcode);
}

// Whether the opcode has any of these `target_flags`.
static inline bool amdgpu_is(const struct mir_instr *instr, uint64_t target_flags) {
    return instr->opcode->target_flags & target_flags;
}

// Whether `reg` is EXEC or one of its halves.
static inline bool amdgpu_is_exec(const struct amdgpu *gpu, mir_reg reg) {
    return reg == gpu->exec_pair || reg == gpu->exec_lo || reg == gpu->exec_hi;
}

enum amdgpu_bank amdgpu_class_bank(const struct amdgpu *gpu, const struct mir_class *reg_class);
enum amdgpu_bank amdgpu_bank(const struct amdgpu *gpu, const struct mir_function *function,
                             mir_reg reg);
// Whether a physical register is withheld from the register allocator. Its liveness is not tracked.
bool amdgpu_is_reserved(const struct amdgpu *gpu, const struct mir_function *function, mir_reg reg);
// The width of the register, or the part of one, that an operand names.
uint32_t amdgpu_operand_bits(const struct mir_function *function,
                             const struct mir_operand *operand);

bool amdgpu_is_pixel_shader(const struct mir_function *function);
// An export to a dual-source blend target. Its inputs are read in whole quads.
bool amdgpu_is_dual_source_export(const struct mir_instr *instr);
// Whether what an inserted instruction does may depend on EXEC.
bool amdgpu_depends_on_exec(const struct amdgpu *gpu, const struct mir_instr *instr);
// Whether running it with EXEC = 0 does harm, or reads a lane that holds nothing.
bool amdgpu_misbehaves_without_lanes(const struct amdgpu *gpu, const struct mir_instr *instr);
