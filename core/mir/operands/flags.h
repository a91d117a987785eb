// Keeps an instruction's killed, dead and undef flags, and its implicit operands, up to date.
// Calls that take a function may add or remove operands.
#pragma once

#include "core/mir/instr.h"

// Marks `reg` killed or dead, unless a register that contains it already is. Parts of it lose the
// flag, or their whole operand if that is implicit. If no operand names `reg`, `add_if_absent` adds
// an implicit one. Returns false if there was nothing to mark.
//
// Only the first use is killed, and never a tied use of a physical register, which lives on.
bool mir_mark_killed(struct mir_function *function, struct mir_instr *instr, mir_reg reg,
                     bool add_if_absent);
bool mir_mark_dead(struct mir_function *function, struct mir_instr *instr, mir_reg reg,
                   bool add_if_absent);

void mir_clear_all_kills(struct mir_instr *instr);
// Clears the flag on each register that overlaps `reg`.
void mir_clear_kills(struct mir_target *target, struct mir_instr *instr, mir_reg reg);
// Clears the flag on exactly `reg`.
void mir_clear_deads(struct mir_instr *instr, mir_reg reg);

// Says of each def of a part of `reg` whether the other parts are undefined before it.
void mir_set_read_undef(struct mir_instr *instr, mir_reg reg, bool is_undef);

// Adds an implicit def, unless the instruction defines all of `reg` already.
void mir_ensure_def(struct mir_function *function, struct mir_instr *instr, mir_reg reg);

// Marks dead each physical def that overlaps none of `used`. With a register mask, which leaves
// nothing alive, each of `used` also gets a def.
void mir_mark_dead_except(struct mir_function *function, struct mir_instr *instr,
                          const mir_reg *used, uint32_t count);

// Adds the implicit registers and the masks that follow another instruction's declared operands.
void mir_copy_implicit_operands(struct mir_function *function, struct mir_instr *instr,
                                const struct mir_instr *from);
