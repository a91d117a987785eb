// LLVM's pipeline removes what nothing reads before it leaves SSA form, lane by lane. The passes
// after that are seldom handed an unread definition of a tuple, and several mishandle one.
#pragma once

#include "core/mir/function.h"

// Puts a reader, with no other effect, after each such definition. Returns whether there was one.
bool amdgpu_read_every_part(struct mir_function *function);
