// How registers, and register classes, relate to one another.
#pragma once

#include "core/mir/target.h"

// Whether they share a register unit. A virtual register overlaps only itself.
bool mir_regs_overlap(struct mir_target *target, mir_reg a, mir_reg b);
// Whether both are physical, and `part` is a proper sub-register of `whole`.
bool mir_reg_contains(struct mir_target *target, mir_reg whole, mir_reg part);
// A part of a physical register, or 0 if it has no such part. Index 0 gives the register.
mir_reg mir_reg_part(struct mir_target *target, mir_reg reg, uint32_t subreg);

bool mir_regmask_clobbers(const struct mir_target *target, const struct mir_regmask *regmask,
                          mir_reg reg);

// The largest subclass of `outer` whose registers have a part `subreg` that is in `inner`, or NULL
// if there is none. `subreg` may be 0, for the whole register, and `inner` NULL, for any class.
const struct mir_class *mir_narrow_class(struct mir_target *target, const struct mir_class *outer,
                                         uint32_t subreg, const struct mir_class *inner);
