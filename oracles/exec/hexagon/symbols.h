// Addresses for what a function names: globals, stack objects, constant pools and jump tables.
#pragma once

#include "core/mir/function.h"

// Each region is a sixteenth of the address space. No input points into one.
enum region { REGION_GLOBAL = 0x4, REGION_FRAME = 0x5, REGION_CODE = 0x6 };

enum { SYMBOLS_PER_REGION = 1024, REGION_SHIFT = 28 };

static inline enum region region_of(uint32_t address) {
    return (enum region)(address >> REGION_SHIFT);
}

static inline uint32_t block_address(uint32_t number) {
    return ((uint32_t)REGION_CODE << REGION_SHIFT) + number;
}

// A word that memory holds from the start.
struct table_entry {
    uint32_t address, value;
};

// Zeroed, it is empty.
struct symbols {
    const struct symbols *inherited; // addresses to keep, or NULL
    struct names addresses;
    uint32_t global_count, frame_count;
    uint64_t frame_digest; // of the set of objects in REGION_FRAME that were asked for
    LIST(struct table_entry) entries;
};

// The address that an operand such as `@g + 4` or `%stack.0` stands for. False if it is something
// else, or if its region is full.
bool symbols_resolve(struct symbols *symbols, struct arena *arena, const char *text,
                     uint32_t *address);

// Fills in `entries` from the function's jump tables.
void symbols_read_jump_tables(struct symbols *symbols, struct arena *arena,
                              const struct mir_function *function);
