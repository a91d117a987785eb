// Names for the code of the running program.
#pragma once

// The demangled function that holds `address`, or NULL if that is not in the program itself.
// The name lasts until the process ends.
const char *llvm_function_at(const void *address);
