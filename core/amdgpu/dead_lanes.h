// Before LLVM's pipeline leaves SSA form, it removes the parts of tuples that nothing reads, and
// marks the reads of parts that nothing defines. The passes after that are seldom handed either,
// and several mishandle them. These give a function the same shape, and keep its behaviour.
#pragma once

#include "core/mir/function.h"

// Puts an instruction with no effect after a definition, which reads that part of its register.
void amdgpu_add_reader(struct mir_operand *def, uint32_t subreg);

// Gives a reader to each definition of a tuple, or of a part of one, that has none. Returns whether
// there was one.
bool amdgpu_read_unread_parts(struct mir_function *function);

// Marks as `undef` each read of a virtual register that no path gives a value, even through copies,
// and leaves no copy of such a one. Returns whether there was one.
bool amdgpu_mark_undefined_reads(struct mir_function *function);
