// An instruction as LLVM's debug output shows it. Unlike MIR this needs no context: every class and
// tie is written out, and so is what masks and inline assembly's immediates mean.
#pragma once

#include "core/mir/instr.h"
#include "core/support/text.h"

// Appends one line, with no newline and no debug location.
void mir_dump_instr(struct text *out, const struct mir_function *function,
                    const struct mir_instr *instr);
