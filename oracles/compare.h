// Whether two functions are the same but for the numbers of their registers and blocks.
//
// Everything else counts: opcodes, operands and their flags, ties, register classes, annotations,
// block order, successors and live-ins. Branch probabilities count where both sides have them.
#pragma once

#include "core/mir/function.h"

// Pairs up the two functions' virtual registers, one to one, as instructions are compared.
struct correspondence {
    const struct mir_function *functions[2];
    uint32_t *partners[2];  // by register index: one more than the other side's index, or 0
    uint32_t *positions[2]; // by block number: its place in the layout
    uint16_t ignored_flags; // operand flags that may differ
};

struct correspondence correspondence_new(struct arena *arena, const struct mir_function *first,
                                         const struct mir_function *second);

// Whether they would be the same under some pairing of registers.
bool same_shape(const struct correspondence *pairing, const struct mir_instr *first,
                const struct mir_instr *second);
// For instructions of the same shape: pairs their registers, or says that it cannot.
bool pair_registers(struct correspondence *pairing, const struct mir_instr *first,
                    const struct mir_instr *second);
// Compares successors and live-ins.
bool same_block_header(const struct correspondence *pairing, const struct mir_block *first,
                       const struct mir_block *second);

// Where two functions first part. An instruction is NULL where its block has ended, and both are
// when the blocks themselves differ.
struct difference {
    bool found;
    const struct mir_instr *first, *second;
};

struct difference mir_compare(struct arena *arena, const struct mir_function *first,
                              const struct mir_function *second, uint16_t ignored_flags);
