// The machines that the product can execute.
#pragma once

#include "oracles/exec/interpreter.h"

// Hands each function to the interpreter of its architecture.
extern const struct interpreter any_interpreter;
