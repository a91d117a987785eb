#include "core/support/names.h"

#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

struct name_slot {
    const char *name;
    uint32_t length, number;
};

// The slot that holds the name, or the empty one where it belongs.
static struct name_slot *find_slot(const struct names *names, const char *name, size_t length) {
    for (uint64_t hash = XXH3_64bits(name, length);; hash++) {
        struct name_slot *slot = &names->slots[hash & (names->capacity - 1)];
        if (!slot->name || (slot->length == length && memcmp(slot->name, name, length) == 0))
            return slot;
    }
}

void names_reserve(struct names *names, struct arena *arena, uint32_t count) {
    struct names old = *names;
    while (names->capacity < 2 * count)
        names->capacity = names->capacity ? 2 * names->capacity : 16;
    if (names->capacity == old.capacity)
        return;
    names->slots = ARENA_ARRAY(arena, struct name_slot, names->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.slots[i].name)
            *find_slot(names, old.slots[i].name, old.slots[i].length) = old.slots[i];
}

void names_set(struct names *names, struct arena *arena, const char *name, size_t length,
               uint32_t number) {
    names_reserve(names, arena, names->count + 1);
    struct name_slot *slot = find_slot(names, name, length);
    names->count += !slot->name;
    *slot = (struct name_slot){name, (uint32_t)length, number};
}

uint32_t names_find(const struct names *names, const char *name, size_t length) {
    if (!names->count)
        return NAME_ABSENT;
    const struct name_slot *slot = find_slot(names, name, length);
    return slot->name ? slot->number : NAME_ABSENT;
}
