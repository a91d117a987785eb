// The instructions that shaders are made of, grouped by what they are for. Adding one is adding a
// row to the table in forms.c.
#pragma once

#include "fuzz/generate/shader/tuples.h"

enum form_group {
    FORM_ARITHMETIC,
    FORM_SCALAR_ARITHMETIC,
    FORM_WIDE_ARITHMETIC,
    FORM_RECOMPUTABLE,
    FORM_COMPARE,
    FORM_SELECT,
    FORM_HALF_ARITHMETIC,
    FORM_HALF_WIDEN,
    FORM_QUAD_SHUFFLE,
    FORM_WAVE_SHUFFLE,
    FORM_READ_LANE,
    FORM_WRITE_LANE,
    FORM_SET_INACTIVE,
    FORM_INTERPOLATE,
    FORM_QUAD_LOAD,
    FORM_QUAD_INTERPOLATE,
    FORM_SAMPLE,
    FORM_LOAD,
    FORM_SCALAR_LOAD,
    FORM_LDS_ACCESS,
    FORM_FLAT_ACCESS,
    FORM_BUFFER_ACCESS,
    FORM_EXACT_STORE,
    FORM_PLAIN_STORE,
    FORM_ATOMIC,
    FORM_EXPORT,
    FORM_LAST_EXPORT,
    FORM_FIRST_BLEND_SOURCE,
    FORM_SECOND_BLEND_SOURCE,
    FORM_WAVE_EFFECT,
    FORM_SCHEDULING_HINT,
    FORM_INIT_WHOLE_WAVE,
    FORM_GROUPS
};

// The forms of one target, and what one function has set up for them.
struct forms {
    struct builder *builder;
    const struct catalog *catalog;
    uint64_t rejected[2];   // a bit for each row that the reference cannot read
    mir_reg descriptors[2]; // of a buffer and of an image, once one is needed
    struct mir_block *m0_is_set_in;
    bool defines_undef_masks; // with IMPLICIT_DEF, as unoptimized code does
};

struct forms forms_start(struct builder *builder);

// Leaves out the forms that releases disagree on and that `accepts` turns down. It gets a
// function that holds the form and little else.
void forms_probe(struct forms *forms,
                 bool (*accepts)(void *context, const char *name, struct mir_function *example),
                 void *context);
bool forms_offer(const struct forms *forms, enum form_group group);

// Operands that the caller chooses. Those that name no register are picked or made.
struct form_operands {
    struct mir_operand result; // a definition
    struct mir_operand source; // for the first operand that takes a vector of one word or less
};

// Emits one of a group's forms, which must be on offer. Returns an operand that reads its result,
// which names no register if it has none.
struct mir_operand forms_emit(struct forms *forms, enum form_group group,
                              struct form_operands given);
// The same with every operand picked, and the result offered to later steps. Does nothing if the
// target has no such form.
void forms_emit_any(struct forms *forms, enum form_group group);
