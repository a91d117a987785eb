// What an IR function's parameter list promises about the argument registers.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { ARGUMENT_REGISTERS = 6 };

// How many of a word's upper bits repeat its sign, or are zero.
struct extension {
    uint8_t bits;
    bool is_signed;
};

// Fills in the registers that hold `zeroext` and `signext` arguments. `parameters` may be NULL.
void read_extensions(const char *parameters, struct extension extensions[ARGUMENT_REGISTERS]);

static inline uint32_t extend(uint32_t word, struct extension extension) {
    uint32_t top = word << extension.bits;
    return extension.is_signed ? (uint32_t)((int32_t)top >> extension.bits) : top >> extension.bits;
}
