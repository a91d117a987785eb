#include "oracles/exec/hexagon/symbols.h"

#include "core/support/rng.h"

#include <stdlib.h>
#include <string.h>

enum { SYMBOL_SPACING = (1 << REGION_SHIFT) / SYMBOLS_PER_REGION };

// The part that identifies an object: %stack.0.buffer and %stack.0 are the same one.
static size_t name_length(const char *text) {
    if (text[0] == '%') {
        size_t kind = strcspn(text, "0123456789");
        return kind + strspn(text + kind, "0123456789");
    }
    return text[1] == '"' ? (size_t)(strrchr(text, '"') + 1 - text) : strcspn(text, " ");
}

static uint32_t offset_in(const char *rest) {
    const char *sign = strrchr(rest, ' ');
    if (!sign || sign == rest)
        return 0;
    uint32_t offset = (uint32_t)strtoull(sign, NULL, 10);
    return sign[-1] == '-' ? -offset : offset;
}

static uint32_t allocate(struct symbols *symbols, const char *name, size_t length) {
    const struct symbols *inherited = symbols->inherited;
    uint32_t address = inherited ? names_find(&inherited->addresses, name, length) : NAME_ABSENT;
    if (address != NAME_ABSENT)
        return address;
    bool in_frame = name[0] == '%';
    uint32_t index = in_frame ? symbols->frame_count++ : symbols->global_count++;
    if (index >= SYMBOLS_PER_REGION)
        return NAME_ABSENT;
    uint32_t region = in_frame ? REGION_FRAME : REGION_GLOBAL;
    return (region << REGION_SHIFT) + index * SYMBOL_SPACING + SYMBOL_SPACING / 4;
}

bool symbols_resolve(struct symbols *symbols, struct arena *arena, const char *text,
                     uint32_t *address) {
    if (!*text || !strchr("@&%", *text))
        return false;
    size_t length = name_length(text);
    uint32_t start = names_find(&symbols->addresses, text, length);
    if (start == NAME_ABSENT) {
        start = allocate(symbols, text, length);
        if (start == NAME_ABSENT)
            return false;
        names_set(&symbols->addresses, arena, text, length, start);
        if (region_of(start) == REGION_FRAME)
            symbols->frame_digest += rng_mix(start);
    }
    *address = start + offset_in(text + length);
    return true;
}

// `text` starts just after the "id:" of one table. Returns the next "id:", or NULL.
static const char *read_table(struct symbols *symbols, struct arena *arena, const char *text) {
    const char *next = strstr(text, "id:");
    const char *name = arena_printf(arena, "%%jump-table.%lu", strtoul(text, NULL, 10));
    uint32_t address;
    if (!symbols_resolve(symbols, arena, name, &address))
        return NULL;
    while ((text = strstr(text, "%bb.")) && (!next || text < next)) {
        text += strlen("%bb.");
        uint32_t target = block_address((uint32_t)strtoul(text, NULL, 10));
        LIST_PUSH(arena, &symbols->entries, (struct table_entry){address, target});
        address += sizeof target;
    }
    return next;
}

void symbols_read_jump_tables(struct symbols *symbols, struct arena *arena,
                              const struct mir_function *function) {
    LIST_EACH (field, &function->fields)
        if (!strcmp(field->key, "jumpTable"))
            for (const char *table = strstr(field->text, "id:"); table;)
                table = read_table(symbols, arena, table + strlen("id:"));
}
