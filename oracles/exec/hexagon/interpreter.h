// The Hexagon interpreter.
//
// It proves that a result differs from its input: for some values of the registers and memory, the
// input has defined behaviour, and the result returns another value, leaves other bytes in memory,
// makes other calls, or does not end. Finding no difference proves nothing about other values.
//
// It assumes:
// - Opcodes do what opcodes.def says. Predicates have eight bits, and conditions read the lowest.
//   A COPY from a predicate adds zeros; one from a virtual register to a predicate is undefined if
//   it loses bits. Status flags are not modelled.
// - An immediate that a pass makes too large for its field loses its upper bits.
// - IMPLICIT_DEF, an `undef` operand and a register that a call destroys are undefined, as is
//   whatever is computed from them. The halves of a pair and the bytes of memory are tracked apart.
//   Such values are not compared, and an input that branches on one, or uses one as an address, is
//   dropped. In a result they are arbitrary bits.
// - Arguments are extended as the IR function's `zeroext` and `signext` promise.
// - Every address is valid at any alignment, and each symbol has its own. The function's own stack
//   objects are not compared. Where the memory operands of stores make promises about aliasing,
//   which an input might break, large values are all distinct and an input that stores near 0 is
//   dropped.
// - A callee sees its register arguments and memory, and returns arbitrary values. In a function
//   that loads, and whose memory operands promise nothing, it also stores eight bytes where its
//   first argument points.
// - Any other opcode is some function of its operands, with small results. A difference
//   counts only if both functions ran the same such instructions on the same values, and name the
//   same stack objects. Otherwise the answer is EXEC_UNKNOWN, as it is for a bundle or a branch
//   that has no semantics.
// - A result that takes sixteen times the steps allowed to its input does not end.
#pragma once

#include "oracles/exec/interpreter.h"

extern const struct interpreter hexagon_interpreter;
