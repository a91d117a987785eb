// Reads MIR text.
#pragma once

#include "core/mir/function.h"
#include "core/support/file.h"

// Input past one of these is refused.
enum {
    MIR_FUNCTION_LIMIT = 250000,       // in a file
    MIR_INSTR_LIMIT = 1000000,         // in a function
    MIR_NUMBER_LIMIT = 1000000,        // the largest N in %N and %bb.N
    MIR_WRITTEN_OPERAND_LIMIT = 30000, // of an instruction; passes may add more
    MIR_NESTING_LIMIT = 64,            // of YAML collections
};

// The functions of one file.
struct mir_module {
    LIST(struct mir_function *) functions;
};

struct mir_parse_options {
    struct mir_target *target;
    // Optional. Gives the target of a function whose IR has "target-cpu" or "target-features";
    // the one that it lacks is NULL. Returning NULL fails the parse.
    struct mir_target *(*retarget)(struct mir_target *target, const char *cpu, const char *features,
                                   struct error *error);
    // Refuse names that the target's tables lack, in place of interning them.
    bool strict;
    // Take operands as they stand. LLVM narrows an implicit VCC in a wave32 function that it reads,
    // but what it has just printed is what its pass made.
    bool verbatim;
};

// Parses a cleaned source into `arena`. An error gives file:line:column.
bool mir_parse(struct arena *arena, const struct source *source,
               const struct mir_parse_options *options, struct mir_module *module,
               struct error *error);

// Strictly parses one operand, which may name the function's registers and blocks by number. It may
// not give a class, type or tie, and belongs to no instruction.
struct cursor;
bool mir_parse_operand(struct cursor *cursor, struct mir_function *function,
                       struct mir_operand *operand);
