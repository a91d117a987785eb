// A hash table from names to numbers. It lives in an arena and borrows its keys.
// A zeroed `struct names` is empty.
#pragma once

#include "core/support/arena.h"

#include <stdint.h>

struct names {
    struct name_slot *slots;
    uint32_t count, capacity;
};

#define NAME_ABSENT UINT32_MAX

// Makes room for `count` names in all, to save growing step by step.
void names_reserve(struct names *names, struct arena *arena, uint32_t count);
// Adds the name, or changes its number.
void names_set(struct names *names, struct arena *arena, const char *name, size_t length,
               uint32_t number);
// The name's number, or NAME_ABSENT.
uint32_t names_find(const struct names *names, const char *name, size_t length);
