// Hexagon predicate generation, as LLVM's hexagon-gen-pred-pass does it.
//
// A general register that holds a copy of a predicate is an *image* of it. Logic on images becomes
// logic on the predicates, whose result is copied out as a new image; a comparison of an image
// with zero becomes the predicate or its negation; and copies between predicates are folded away.
// Only registers with one definition take part.
#pragma once

#include "core/passes/pass.h"

extern const struct mir_pass gen_pred_pass;
