#include "oracles/exec/hexagon/memory.h"

#include "oracles/exec/hexagon/arithmetic.h"

enum { FIRST_CAPACITY = 64 };

static uint32_t key_of(uint32_t lane, uint32_t address) {
    return (address & -(uint32_t)CELL_SIZE) + lane + 1;
}

static uint64_t hash_of(uint32_t key) {
    return key * 0x9e3779b97f4a7c15U;
}

// The key's cell, or the free one where it belongs.
static struct cell *find(const struct memory *memory, uint32_t key) {
    for (uint64_t index = hash_of(key) >> 32;; index++) {
        struct cell *cell = &memory->cells[index & (memory->capacity - 1)];
        if (cell->key == key || !cell->key)
            return cell;
    }
}

static void grow(struct memory *memory) {
    const struct cell *old = memory->cells;
    uint32_t old_capacity = memory->capacity;
    memory->capacity = old_capacity ? 4 * old_capacity : FIRST_CAPACITY;
    memory->cells = ARENA_ARRAY(memory->arena, struct cell, memory->capacity);
    for (uint32_t i = 0; i < old_capacity; i++)
        if (old[i].key)
            *find(memory, old[i].key) = old[i];
}

static struct cell untouched_cell(const struct memory *memory, uint32_t key) {
    struct cell cell = {key};
    const struct input *input = &memory->inputs[cell_lane(&cell)];
    uint32_t address = cell_address(&cell);
    cell.bytes = join(input_value(input, address + 4), input_value(input, address), 32);
    return cell;
}

struct cell memory_cell(const struct memory *memory, uint32_t lane, uint32_t address) {
    uint32_t key = key_of(lane, address);
    const struct cell *cell = memory->count ? find(memory, key) : NULL;
    return cell && cell->key ? *cell : untouched_cell(memory, key);
}

uint64_t memory_load(const struct memory *memory, uint32_t lane, uint32_t address, uint32_t size,
                     uint32_t *undefined) {
    uint32_t skipped = address % CELL_SIZE, available = CELL_SIZE - skipped;
    struct cell cell = memory_cell(memory, lane, address);
    uint64_t value = cell.bytes >> 8 * skipped;
    uint32_t unknown = cell.undefined >> skipped;
    if (size > available) {
        cell = memory_cell(memory, lane, address + available);
        value |= cell.bytes << 8 * available;
        unknown |= (uint32_t)cell.undefined << available;
    }
    *undefined = (uint32_t)zx(unknown, size);
    return zx(value, 8 * size);
}

static void store_in_cell(struct memory *memory, uint32_t lane, uint32_t address, uint32_t size,
                          uint64_t value, uint32_t undefined) {
    if (4 * memory->count >= 3 * memory->capacity)
        grow(memory);
    uint32_t key = key_of(lane, address), skipped = address % CELL_SIZE;
    struct cell *cell = find(memory, key);
    if (!cell->key) {
        *cell = untouched_cell(memory, key);
        memory->count++;
    }
    uint64_t old = cell->bytes;
    cell->bytes = insert(old, value, 8 * size, 8 * skipped);
    cell->undefined = (uint8_t)insert(cell->undefined, undefined, size, skipped);
    if (region_of(address) == REGION_FRAME)
        return;
    memory->digests[lane] += rng_mix(cell->bytes + hash_of(key)) - rng_mix(old + hash_of(key));
    memory->written |= 1 << lane;
    memory->holds_undefined |= (undefined != 0) << lane;
}

void memory_store(struct memory *memory, uint32_t lane, uint32_t address, uint32_t size,
                  uint64_t value, uint32_t undefined) {
    uint32_t room = CELL_SIZE - address % CELL_SIZE;
    store_in_cell(memory, lane, address, size < room ? size : room, value, undefined);
    if (size > room)
        store_in_cell(memory, lane, address + room, size - room, value >> 8 * room,
                      undefined >> room);
}
