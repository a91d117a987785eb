#include "fuzz/campaign/coverage.h"

#include <stdbool.h>
#include <string.h>

// The linker marks the ends of the section that holds the counters.
extern uint8_t first_counter[] __asm__("__start___sancov_cntrs") __attribute__((weak));
extern uint8_t counters_end[] __asm__("__stop___sancov_cntrs") __attribute__((weak));

size_t coverage_size(void) {
    return (uintptr_t)counters_end - (uintptr_t)first_counter;
}

const uint8_t *coverage_counters(void) {
    return first_counter;
}

void coverage_clear(void) {
    if (coverage_size())
        memset(first_counter, 0, coverage_size());
}

static uint8_t top_of_range(uint8_t count) {
    return count <= 3 ? count : count <= 7 ? 7 : count <= 15 ? 15 : UINT8_MAX;
}

// This runs for every case, and has no branch so that it becomes vector code.
__attribute__((no_sanitize("address", "undefined"))) static bool exceeds(const uint8_t *map) {
    uint8_t excess = 0;
    for (size_t i = 0, size = coverage_size(); i < size; i++)
        excess |= __builtin_elementwise_sub_sat(first_counter[i], map[i]);
    return excess;
}

uint32_t coverage_raise(uint8_t *map) {
    if (!exceeds(map))
        return 0;
    uint32_t raised = 0;
    for (size_t i = 0, size = coverage_size(); i < size; i++)
        if (first_counter[i] > map[i]) {
            map[i] = top_of_range(first_counter[i]);
            raised++;
        }
    return raised;
}

void coverage_merge(uint8_t *map, const uint8_t *other) {
    for (size_t i = 0, size = coverage_size(); i < size; i++)
        if (other[i] > map[i])
            map[i] = other[i];
}

uint32_t coverage_edges(const uint8_t *map, const uint8_t *other) {
    uint32_t edges = 0;
    for (size_t i = 0, size = coverage_size(); i < size; i++)
        edges += (map[i] | other[i]) != 0;
    return edges;
}
