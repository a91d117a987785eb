// The core's side of a sequence: its instructions, and what each operation does to them.
#pragma once

#include "core/support/text.h"
#include "oracles/operands/sequence.h"

struct model {
    struct mir_function *function;
    struct mir_instr *instrs[SEQUENCE_INSTRS]; // NULL where the name is free
};

// An answer that is an operand's index, an instruction's number or a class's id can also be "none".
#define ANSWER_NONE (-1)

// The answer to `hash`. Hashes may collide, so those of different instructions prove nothing.
enum { HASH_OF_DIFFERENT, HASH_AGREES, HASH_DISAGREES };

// Whether LLVM allows the operation here: it meets each assertion of MachineInstr, which a release
// build does not check. One that is not allowed is applied to neither side.
bool model_allows(const struct model *model, const struct operation *operation);

// Applies an allowed operation and returns its answer, or 0. `print` appends to `printed`.
int64_t model_apply(struct model *model, const struct operation *operation, struct text *printed);
