// Growable arrays that live in an arena. A zeroed list is empty.
#pragma once

#include "core/support/arena.h"

#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])

#define LIST(type)                \
    struct {                      \
        __typeof__(type) *items;  \
        uint32_t count, capacity; \
    }

// Appends a value, which must not itself change the list. Pointers into the list may go stale.
#define LIST_PUSH(arena, list, ...)                                              \
    do {                                                                         \
        if ((list)->count == (list)->capacity)                                   \
            (list)->items = (__typeof__((list)->items))list_grow(                \
                arena, (list)->items, &(list)->capacity, sizeof *(list)->items); \
        (list)->items[(list)->count] = __VA_ARGS__;                              \
        (list)->count++;                                                         \
    } while (0)

#define LIST_POP(list) ((list)->items[--(list)->count])

// Declares `item` as a pointer to each element in turn.
#define LIST_EACH(item, list)                                \
    for (__typeof__(*(list)->items) *(item) = (list)->items; \
         (item) && (item) < (list)->items + (list)->count; (item)++)

// Returns a larger copy of a full array, and updates `capacity`.
void *list_grow(struct arena *arena, const void *items, uint32_t *capacity, size_t item_size);
