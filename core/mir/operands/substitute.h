// Puts a part of one register in the place of another.
//
// An operand that names a part of the old register names that part of the new one afterwards: by a
// composed index if it is virtual, and directly if it is physical. `subreg` may be 0.
#pragma once

#include "core/mir/instr.h"

// Whether the part that the operand would name exists. The calls below need it to.
bool mir_can_substitute(struct mir_target *target, const struct mir_operand *operand, mir_reg to,
                        uint32_t subreg);

void mir_substitute_operand(struct mir_target *target, struct mir_operand *operand, mir_reg to,
                            uint32_t subreg);
void mir_substitute_in_instr(struct mir_target *target, struct mir_instr *instr, mir_reg from,
                             mir_reg to, uint32_t subreg);
void mir_substitute_everywhere(struct mir_function *function, mir_reg from, mir_reg to);
