// Operation sequences as text: a line "sequence NAME", then one operation a line. docs/operands.md
// describes the format.
#pragma once

#include "core/support/file.h"
#include "core/support/text.h"
#include "oracles/operands/sequence.h"

enum { SEQUENCE_OPERATION_LIMIT = 1000000, SEQUENCE_LIMIT = 250000 };

struct named_sequence {
    const char *name;
    struct sequence *sequence;
};

struct sequence_file {
    LIST(struct named_sequence) sequences;
};

// Parses a cleaned source into `arena`. An error gives file:line:column.
bool sequences_parse(struct arena *arena, struct mir_target *target, const struct source *source,
                     struct sequence_file *file, struct error *error);

// Appends one operation, with no newline.
void operation_print(struct text *out, const struct mir_function *scope,
                     const struct operation *operation);
