#include "core/support/list.h"

#include <string.h>

void *list_grow(struct arena *arena, const void *items, uint32_t *capacity, size_t item_size) {
    size_t used = *capacity * item_size;
    *capacity = *capacity ? *capacity * 2 : 4;
    void *larger = arena_alloc(arena, *capacity * item_size);
    return used ? memcpy(larger, items, used) : larger;
}
