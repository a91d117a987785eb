// Interpreters that run an AMDGPU function on a whole wave, lane by lane.
//
// What they prove: on each input on which the function is defined, the pass's result has the same
// effects (stores, atomics, exports, calls, messages, returns), performed by the same lanes, with
// the same value in every operand and lane that the function defines. Their order counts only
// through what is later loaded, and what memory holds at the end; see memory.h.
//
// Before si-wqm, a function means this:
// - If it uses WQM anywhere, every quad with a live lane starts with helper lanes in the rest.
// - Helpers compute whatever a derivative, a WQM value or a WQM output reads. While any of that is
//   still ahead, they also follow branches and write their private memory.
// - What a STRICT_WWM reads is computed in all lanes, and what a STRICT_WQM or a dual-source export
//   reads in all quads with an active lane. That overwrites the inactive lanes of those registers.
// - Helpers never run an instruction that LLVM marks DisableWQM. They may run any other.
// - V_SET_INACTIVE counts helpers as active. A kill or demote removes only active lanes. A wave
//   with no live lane ends. An EXEC initializer acts on entry, wherever it stands in the block.
// After si-wqm, and around any other pass, a function runs literally under EXEC.
//
// Undefined, and so never compared:
// - a lane that was never written, or that an instruction may or may not have written;
// - whatever depends on whether such a lane ran: its bit of a ballot, the first active lane, a
//   shuffle from it; and a read of an inactive lane;
// - around another pass, a plain copy into a scalar of a vector whose lanes differ;
// - SI_PS_LIVE in a demoted lane, and any live query in an inactive lane;
// - the inactive lanes of a definition that a strict use reaches only through another part of its
//   register, and what a strict region computes, or MODE becomes, where only helpers may enter;
// - an effect when no live lane is active.
// An input is set aside if a branch or a live lane's EXEC bit is undefined, if a killed lane is
// switched on again, if a function with helpers writes a mask to EXEC that does not come from EXEC,
// or if its effects change when the helpers are kept on throughout.
//
// An opcode with no semantics here is a fixed, scrambling function of its operands, lane by lane.
// A load also depends on what its lane has stored to private memory. If the pass makes or removes
// such an instruction, a difference proves nothing, and none is reported; see opaque.h.
#pragma once

#include "oracles/exec/interpreter.h"

// Judges si-wqm: the input runs by its meaning, and the result literally.
extern const struct interpreter wqm_interpreter;
// Judges any other pass that runs out of SSA: both sides run literally.
extern const struct interpreter wave_interpreter;

// Another interpreter is three one-line functions that pass their own rules to those below. To add
// an opcode, of any release, add a row to the table in opcodes.c.

struct wave_program;
struct wave_observer;

struct wave_rules {
    bool lowers_modes; // the pass is si-wqm
    // Optional. Makes an observer, in the arena, that is called after each step of the result and
    // may change the wave; see machine.h. A clobber rule calls wave_forget from there.
    const struct wave_observer *(*observe_result)(struct arena *arena,
                                                  const struct wave_program *result);
};

const struct behaviour *wave_observe(const struct wave_rules *rules, struct arena *arena,
                                     const struct mir_function *input, enum effort effort,
                                     struct exec_report *report);
// Uses the rules that `expected` was observed under.
enum exec_match wave_compare(struct arena *arena, const struct behaviour *expected,
                             const struct mir_function *result, struct exec_report *report);
bool wave_show(const struct wave_rules *rules, struct arena *arena,
               const struct mir_function *function, const struct exec_options *options,
               struct text *out, struct error *error);
