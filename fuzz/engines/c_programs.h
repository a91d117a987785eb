// C programs as input: Csmith writes them, and clang turns them into IR for a subject to read.
#pragma once

#include "core/support/file.h"

#include <stdint.h>

// Compiles a C file with no C library: corpus/include declares the little that Csmith needs.
bool compile_c_file(struct arena *arena, const char *path, const char *triple, struct source *ir,
                    struct error *error);

// The IR of the program that a seed gives. Csmith leaves a file in the scratch folder.
bool compile_csmith_program(struct arena *arena, const char *scratch, uint32_t seed,
                            const char *triple, struct source *ir, struct error *error);
