// The edge counters of all the code in this program that was compiled with inline-8bit-counters:
// the C passes, and LLVM too if it was built that way.
//
// A coverage map has a byte for each edge: the top of the highest range of counts seen there.
#pragma once

#include <stddef.h>
#include <stdint.h>

size_t coverage_size(void);
const uint8_t *coverage_counters(void);
void coverage_clear(void);

// Adds the counters to a map, and returns how many edges ran more often than the map had seen.
uint32_t coverage_raise(uint8_t *map);
void coverage_merge(uint8_t *map, const uint8_t *other);
// How many edges either map has reached.
uint32_t coverage_edges(const uint8_t *map, const uint8_t *other);
