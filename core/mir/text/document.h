// One function's YAML document. Its fields come in any order, and nothing in them can be resolved
// until its name has chosen the target, so they are read first and interpreted later.
#pragma once

#include "core/mir/function.h"
#include "core/mir/text/yaml_reader.h"

// An entry of `registers:`.
struct declaration {
    uint32_t index;
    const char *class_name;
    const char *details; // or NULL
    yaml_mark_t mark;
};

struct document {
    struct mir_function *function; // with its name, line, `tracks_liveness` and `fields`
    yaml_mark_t name_mark;
    LIST(struct declaration) declarations;
    const char *body; // or NULL
    uint32_t body_line;
};

// Reads from a mapping's first event to its last. The function lives in `arena`, and has no target.
bool read_document(struct yaml_reader *reader, struct arena *arena, struct arena *scratch,
                   struct document *document);
