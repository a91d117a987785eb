// DBG_VALUE and DBG_VALUE_LIST, which tell a debugger where a variable is.
//
//     DBG_VALUE place, $noreg or 0, variable, expression    (0: the place holds its address)
//     DBG_VALUE_LIST variable, expression, places...
#pragma once

#include "core/mir/instr.h"

struct mir_debug_value {
    bool is_list, is_indirect;
    const char *variable, *expression, *location; // metadata, as text
    const struct mir_operand *places;             // of a register, only its number is used
    uint32_t place_count;                         // 1, unless it is a list
};

static inline bool mir_is_debug_value(const struct mir_instr *instr) {
    return mir_is(instr, MIR_DBG_VALUE) || mir_is(instr, MIR_DBG_VALUE_LIST);
}

// A new instruction in no block.
struct mir_instr *mir_make_debug_value(struct mir_function *function, struct mir_debug_value value);

// Whether `instr` is a debug value, and `reg` one of its places.
bool mir_debug_value_names(const struct mir_instr *instr, mir_reg reg);

// Says that what `reg` held is now in a stack slot, such as "%stack.0".
void mir_spill_debug_value(struct mir_function *function, struct mir_instr *instr, mir_reg reg,
                           const char *slot);

// The same, on a new debug value in no block.
struct mir_instr *mir_make_spilled_debug_value(struct mir_function *function,
                                               const struct mir_instr *instr, mir_reg reg,
                                               const char *slot);

// The next debug value of the register that is `def`'s first operand, in the run of debug values
// that follows `def`. Start with `after` equal to `def`. NULL when there are no more.
struct mir_instr *mir_next_debug_value(const struct mir_instr *def, const struct mir_instr *after);

// Makes each debug value of the register that is `def`'s first operand name `to`.
void mir_retarget_debug_values(const struct mir_instr *def, mir_reg to);
