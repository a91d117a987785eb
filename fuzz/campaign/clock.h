// Elapsed time. Reading it takes no system call.
#pragma once

#include <stdint.h>
#include <time.h>

static inline uint64_t clock_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

static inline double clock_seconds(void) {
    return (double)clock_nanoseconds() / 1e9;
}
