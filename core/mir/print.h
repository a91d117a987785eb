// Writes MIR text that llc reads. Register and block numbers are printed as they are.
#pragma once

#include "core/mir/function.h"
#include "core/support/text.h"

// Appends a whole file. The functions must have distinct names, and the same `ir`.
void mir_print_module(struct text *out, struct mir_function *const *functions, size_t count);

// Whether such a file has an IR module. Without one, llc makes up plain empty functions.
bool mir_needs_ir(struct mir_function *const *functions, size_t count);
// Appends the IR module of such a file, without its YAML envelope.
void mir_print_ir(struct text *out, struct mir_function *const *functions, size_t count);

// Appends a function's blocks, one line for each label, list and instruction.
void mir_print_body(struct text *out, const struct mir_function *function);

// Append one instruction or register, with no indent and no newline.
void mir_print_instr(struct text *out, const struct mir_function *function,
                     const struct mir_instr *instr);
void mir_print_reg(struct text *out, const struct mir_function *function, mir_reg reg);

// The pieces of an instruction. An operand comes with no class, type or tie.
void mir_print_operand(struct text *out, const struct mir_function *function,
                       const struct mir_operand *operand);
void mir_print_instr_flags(struct text *out, uint32_t flags);

// Appends a YAML scalar, in quotes unless it is a plain word.
void mir_print_yaml_string(struct text *out, const char *string);
