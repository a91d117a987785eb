// MIR's keywords, and what its text leaves unsaid. The parser and the printer share them.
#pragma once

#include "core/mir/function.h"
#include "core/mir/text/cursor.h"

enum { INSTR_FLAG_BITS = 24, OPERAND_KEYWORDS = 10 };

// By bit number. The bundle flags have no name.
extern const char *const instr_flag_names[INSTR_FLAG_BITS];

// In the order that they are printed.
extern const struct operand_keyword {
    const char *name;
    uint16_t flags;
} operand_keywords[OPERAND_KEYWORDS];

// What may stand between the operands and the debug location, in the order that llc demands.
enum mir_note {
    MIR_PRE_SYMBOL,
    MIR_POST_SYMBOL,
    MIR_HEAP_MARKER,
    MIR_PC_SECTIONS,
    MIR_MEMORY_MODEL,
    MIR_CFI_TYPE,
    MIR_DEACTIVATION_SYMBOL,
    MIR_DEBUG_NUMBER,
    MIR_NOTES
};

extern const char *const mir_note_names[MIR_NOTES];

// Whether the word starts something that follows the operands, such as `debug-location`.
bool is_annotation_keyword(struct span word);

// Calls `visit` on the successors that a block has when its text lists none: the blocks that its
// instructions name, then the next one if control can reach it. A block may come more than once.
void visit_implied_successors(const struct mir_block *block,
                              void (*visit)(void *context, struct mir_block *successor),
                              void *context);

// AMDGPU's opcodes imply $vcc and llc insists on reading that, but in wave32 code it means $vcc_lo.
// On other targets both members are 0.
struct narrowing {
    mir_reg written, meant;
};

const struct narrowing *implicit_narrowing(struct mir_target *target);

// The operand that stands for one of the opcode's implicit registers, or NULL.
const struct mir_operand *find_required_operand(struct mir_target *target,
                                                const struct mir_instr *instr, mir_reg reg,
                                                bool is_def);
