// What an instruction carries beside its operands: notes, such as labels, and memory operands.
// Texts are borrowed, and must last as long as the function.
#pragma once

#include "core/mir/instr.h"
#include "core/mir/text/spelling.h"

// Each note's value, such as "<mcsymbol a>". It is empty if the instruction lacks that note.
void mir_read_notes(const struct mir_instr *instr, struct span notes[MIR_NOTES]);
struct span mir_note(const struct mir_instr *instr, enum mir_note note);
// An empty value removes the note.
void mir_set_note(struct mir_function *function, struct mir_instr *instr, enum mir_note note,
                  struct span value);
// Takes over the labels and the metadata notes of another instruction.
void mir_copy_labels(struct mir_function *function, struct mir_instr *instr,
                     const struct mir_instr *from);

const char *mir_debug_location(const struct mir_instr *instr);
void mir_set_debug_location(struct mir_function *function, struct mir_instr *instr,
                            const char *location);

uint32_t mir_memory_count(const struct mir_instr *instr);
void mir_add_memory(struct mir_function *function, struct mir_instr *instr, const char *memory);
// Gives `instr` the memory operands that cover all of `sources`. No operands means "anything", so
// if a source has none, or there is no source, it gets none.
void mir_merge_memory(struct mir_function *function, struct mir_instr *instr,
                      const struct mir_instr *const *sources, uint32_t count);

// A second instruction that does the same, in no block and no bundle, and with no debug number.
struct mir_instr *mir_duplicate(struct mir_function *function, const struct mir_instr *instr);
