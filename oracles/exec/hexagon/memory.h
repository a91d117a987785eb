// Memory for a run: what its input says, under what each lane has stored.
#pragma once

#include "oracles/exec/hexagon/inputs.h"
#include "oracles/exec/hexagon/program.h"

enum { CELL_SIZE = 8 };

// Eight aligned bytes that a lane has stored to.
struct cell {
    uint32_t key;      // the address, plus one more than the lane; 0 for a free cell
    uint8_t undefined; // a bit for each byte
    uint64_t bytes;
};

// Start with only `arena` and `inputs` set.
struct memory {
    struct arena *arena;
    struct input inputs[LANES];
    struct cell *cells; // a hash table
    uint32_t count, capacity;
    // These leave out the frame. Two memories of one input are alike if their digests are.
    uint64_t digests[LANES];
    uint8_t written, holds_undefined; // a bit for each lane
};

static inline uint32_t cell_address(const struct cell *cell) {
    return cell->key & -(uint32_t)CELL_SIZE;
}

static inline uint32_t cell_lane(const struct cell *cell) {
    return cell->key % CELL_SIZE - 1;
}

// The cell around an address, whether or not it was stored to.
struct cell memory_cell(const struct memory *memory, uint32_t lane, uint32_t address);

// An access has up to eight bytes, and any alignment. `undefined` has a bit for each of them.
uint64_t memory_load(const struct memory *memory, uint32_t lane, uint32_t address, uint32_t size,
                     uint32_t *undefined);
void memory_store(struct memory *memory, uint32_t lane, uint32_t address, uint32_t size,
                  uint64_t value, uint32_t undefined);
