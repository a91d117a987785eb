// The edits of the MIR reducer. A draft is a `struct mir_module`.
//
// None of them adds an undefined value: no `undef` use and no IMPLICIT_DEF. They use a target's
// tables where it has them, and work without.
#pragma once

#include "core/mir/instr.h"
#include "core/mir/parse.h"
#include "fuzz/reduce/search.h"

extern const struct reducer mir_reducer;

// An edit of one function. Returns false if the result is not worth a test.
typedef bool function_edit(struct mir_function *function, struct sites *sites);

static inline const char *next_line(const char *line) {
    const char *end = strchrnul(line, '\n');
    return *end ? end + 1 : end;
}

// mir_values.c

// What takes the place of a value whose instruction goes. Failing that, the nearest value does.
enum stand_in { FIRST_OPERAND, LAST_OPERAND, EARLIEST_VALUE, OPERAND_OF_ANY_CLASS };

function_edit remove_instructions; // variant: enum stand_in

// mir_flow.c

enum way { WAY_TO_EXIT, WAY_FROM_EXIT, WAY_OUT_OF_LOOP };

function_edit fold_branches; // variant: enum way
function_edit cut_loops, merge_blocks, bypass_blocks, remove_jumps;

bool is_phi(const struct mir_instr *instr);
bool is_branch(const struct mir_instr *instr);
// The sum of each block's distance from the function's end; vast if a block has no path there.
uint64_t weigh_paths(const struct mir_function *function);

// mir_details.c

enum shrink { SHRINK_TO_ZERO, SHRINK_TO_ONE, SHRINK_BY_HALF };
enum order { ORDER_KEPT, ORDER_OF_TEXT };

function_edit shrink_immediates; // variant: enum shrink
function_edit renumber;          // variant: enum order
function_edit make_arguments, narrow_registers, remove_operands, remove_live_ins, remove_flags,
    remove_annotations, remove_labels;

// mir_envelope.c

function_edit remove_fields, remove_field_entries, remove_attributes;
bool remove_functions(void *draft, struct sites *sites);

// mir_ir.c

// A script may rely on the module's triple and data layout.
enum spare { SPARE_NOTHING, SPARE_TARGET };

bool remove_ir(void *draft, struct sites *sites);
bool remove_ir_bodies(void *draft, struct sites *sites);
bool remove_unused_ir(void *draft, struct sites *sites); // variant: enum spare
