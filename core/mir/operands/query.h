// Questions about one instruction's operands.
#pragma once

#include "core/mir/instr.h"

// Whether the instruction, or any in the bundle that it starts, has any of these opcode flags.
bool mir_bundle_has(const struct mir_instr *instr, uint32_t opcode_flags);

// What the opcode declares, and for a variadic one the explicit operands or defs that follow.
uint32_t mir_explicit_operand_count(const struct mir_instr *instr);
uint32_t mir_explicit_def_count(const struct mir_instr *instr);

// Which operands count as naming a physical register.
enum mir_match {
    MIR_MATCH_EXACT,
    MIR_MATCH_COVER,   // also a register that contains it
    MIR_MATCH_OVERLAP, // also one that overlaps it, and for a def a mask that clobbers it
};

// The first use or def of `reg` that has all of `flags`, or NULL. A mask needs no flags.
struct mir_operand *mir_find_use(struct mir_target *target, const struct mir_instr *instr,
                                 mir_reg reg, enum mir_match match, uint32_t flags);
struct mir_operand *mir_find_def(struct mir_target *target, const struct mir_instr *instr,
                                 mir_reg reg, enum mir_match match, uint32_t flags);

// Whether a use of exactly `reg` follows the explicit operands.
bool mir_has_implicit_use(const struct mir_instr *instr, mir_reg reg);

enum mir_access { MIR_READS = 1, MIR_WRITES = 2 };
// A set of mir_access for a virtual register. Defining a part of it reads the rest.
uint32_t mir_vreg_access(const struct mir_instr *instr, mir_reg reg);

bool mir_all_defs_dead(const struct mir_instr *instr);
bool mir_all_implicit_defs_dead(const struct mir_instr *instr);

// Whether the ties are not just those that the opcode asks for.
bool mir_has_complex_ties(const struct mir_instr *instr);

// Whether the register is marked renamable, and the opcode puts no further demand on it.
bool mir_is_renamable(const struct mir_operand *operand);

// The class that the opcode, or inline assembly's flags, ask of an operand. NULL if there is none.
const struct mir_class *mir_operand_class(struct mir_target *target,
                                          const struct mir_operand *operand);
// What is left of `reg_class` once `reg` meets the demands of each operand that names it, in the
// instruction or in its whole bundle. NULL if nothing is.
const struct mir_class *mir_constrain_class(struct mir_target *target,
                                            const struct mir_instr *instr, mir_reg reg,
                                            const struct mir_class *reg_class, bool whole_bundle);
