// Registers of several words, in either bank, and their parts.
#pragma once

#include "fuzz/generate/shader/builder.h"

struct shape {
    uint8_t words;
    bool is_scalar;
};

// Of the virtual register, or the part of one, that an operand names.
struct shape shape_of(const struct builder *builder, struct mir_operand operand);
struct mir_operand builder_new_shaped(struct builder *builder, struct shape shape);

// Reads `words` words of a whole register, from word `first` on.
struct mir_operand tuple_part(const struct builder *builder, mir_reg tuple, uint32_t first,
                              uint32_t words);
// The same at any place where the hardware allows such a part.
struct mir_operand tuple_any_part(struct builder *builder, mir_reg tuple, uint32_t words);

// Reads a value of that shape: a register, a part of a wider one, or one that is assembled for it.
struct mir_operand builder_pick_shaped(struct builder *builder, struct shape shape, bool certain);
// Joins words that are in reach in a new register, and offers it.
struct mir_operand builder_assemble(struct builder *builder, struct shape shape, bool certain);

// Gives a register no value, in one of the two ways that LLVM has.
void builder_undefine(struct builder *builder, mir_reg reg);

// Offers a result in the pool that its class belongs to, and some words of a tuple.
void builder_offer_result(struct builder *builder, struct mir_operand result);
