// The few facts that MIR needs from its IR module. LLVM checks the module; this only skims it.
#pragma once

#include "core/mir/text/cursor.h"
#include "core/support/list.h"
#include "core/support/names.h"

struct ir_function {
    const char *name;
    const char *calling_convention, *attributes; // or NULL; groups are spelled out
    const char *parameters;                      // up to and with the ")"
    const char *cpu, *features;                  // or NULL
    struct span linkage;                         // or the empty place where one would go
    bool needs_its_body;                         // it is in a comdat, or is a declaration
};

struct ir_module {
    LIST(struct ir_function) functions; // in the order of the text
    struct names by_name;
    bool has_aliases;
};

// The result lives in `arena`, and its spans point into `text`.
struct ir_module ir_skim(struct arena *arena, const char *text);

// NULL if the module has no such function.
const struct ir_function *ir_find(const struct ir_module *module, const char *name);

// Whether two modules differ only in spacing and comments.
bool ir_same_tokens(const char *a, const char *b);
