// Where a function's registers and constants are kept while it runs: in numbered 32-bit slots, in
// one file of scalars and one of vectors.
#pragma once

#include "core/amdgpu/isa.h"

enum { WIDEST_REGISTER = 32, SGPR_COUNT = 128, VGPR_COUNT = 1024, AGPR_COUNT = 256 };

enum scalar_slot {
    SLOT_EXEC = 0,
    SLOT_VCC = 2,
    SLOT_SCC = 4,
    SLOT_M0,
    SLOT_MODE,
    SLOT_SGPRS,
    SLOT_UNDEFINED = SLOT_SGPRS + SGPR_COUNT, // what an undef operand reads
    SLOT_DISCARD = SLOT_UNDEFINED + WIDEST_REGISTER,
    SLOT_VIRTUAL_SCALARS = SLOT_DISCARD + WIDEST_REGISTER,
};

enum vector_slot {
    SLOT_MEMORY,   // a digest of what each lane has stored privately
    SLOT_SHUFFLED, // a DPP instruction's first source, once it has moved
    SLOT_VIRTUAL_VECTORS,
};

enum half { LOW_HALF = 1, HIGH_HALF = 2, BOTH_HALVES = 3 };

// A run of slots, or half of one vector slot.
struct place {
    uint32_t slot;
    uint8_t words; // 0 if it is no place at all
    uint8_t halves;
    bool is_vector;
    bool ends_value; // as a destination: nothing of its register's earlier value is left
};

struct layout {
    struct arena *arena;
    const struct mir_function *function;
    const struct register_cache *cache;
    struct place *virtuals; // by index

    // Scalar slots from `first_constant` on hold `constants`. Vector slots from `first_vgpr` on are
    // the physical VGPRs, and then the AGPRs.
    uint32_t first_constant, first_vgpr, vector_count;
    LIST(uint32_t) constants;
    // The physical registers that something reads, which are the function's inputs.
    uint64_t read_scalars[(SLOT_UNDEFINED + 63) / 64];
    uint64_t read_vectors[(VGPR_COUNT + AGPR_COUNT) / 64];
};

void layout_start(struct layout *layout, struct arena *arena, const struct mir_function *function);

// The place that an operand reads or writes. One that is not a register reads as a constant.
// It has no words if the interpreter cannot hold it.
struct place layout_place(struct layout *layout, const struct mir_operand *operand);
// The place of a physical register. It has no words unless something reads the register.
struct place layout_input(const struct layout *layout, mir_reg reg);
struct place layout_constant(struct layout *layout, int64_t value);

// A number that stands for an operand that is not a register, the same in every process.
int64_t constant_value(const struct mir_operand *operand);

static inline struct place scalar_place(uint32_t slot, uint32_t words) {
    return (struct place){slot, (uint8_t)words, BOTH_HALVES, false, true};
}
