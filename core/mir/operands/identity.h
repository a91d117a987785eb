// Whether two instructions of one function do the same thing.
#pragma once

#include "core/mir/instr.h"

enum mir_identity {
    MIR_CHECK_DEFS,
    MIR_CHECK_KILL_DEAD,  // the killed and dead flags count too
    MIR_IGNORE_DEFS,      // any def matches any def
    MIR_IGNORE_VREG_DEFS, // any def of a virtual register matches any other
};

// Of a register's flags, only being a def counts.
bool mir_operands_identical(const struct mir_target *target, const struct mir_operand *a,
                            const struct mir_operand *b);

// A BUNDLE is compared with its contents. Instruction flags and memory operands do not count.
bool mir_identical(const struct mir_target *target, const struct mir_instr *a,
                   const struct mir_instr *b, enum mir_identity mode);

// Equal for instructions that are identical under MIR_IGNORE_VREG_DEFS.
uint64_t mir_hash_instr(const struct mir_target *target, const struct mir_instr *instr);
