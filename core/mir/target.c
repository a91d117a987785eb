#include "core/mir/target.h"

#include <ctype.h>
#include <string.h>

struct mir_derived {
    const void *(*build)(struct mir_target *target);
    const void *result;
};

static const struct {
    const char *name;
    uint32_t flags;
} generic_opcodes[MIR_GENERIC_COUNT] = {
    [MIR_PHI] = {"PHI"},
    [MIR_COPY] = {"COPY"},
    [MIR_IMPLICIT_DEF] = {"IMPLICIT_DEF"},
    [MIR_KILL] = {"KILL"},
    [MIR_REG_SEQUENCE] = {"REG_SEQUENCE"},
    [MIR_INSERT_SUBREG] = {"INSERT_SUBREG"},
    [MIR_EXTRACT_SUBREG] = {"EXTRACT_SUBREG"},
    [MIR_SUBREG_TO_REG] = {"SUBREG_TO_REG"},
    [MIR_BUNDLE] = {"BUNDLE"},
    [MIR_INLINEASM] = {"INLINEASM"},
    [MIR_INLINEASM_BR] = {"INLINEASM_BR"},
    [MIR_DBG_VALUE] = {"DBG_VALUE", MIR_OP_DEBUG},
    [MIR_DBG_VALUE_LIST] = {"DBG_VALUE_LIST", MIR_OP_DEBUG},
    [MIR_DBG_INSTR_REF] = {"DBG_INSTR_REF", MIR_OP_DEBUG},
    [MIR_DBG_PHI] = {"DBG_PHI", MIR_OP_DEBUG},
    [MIR_DBG_LABEL] = {"DBG_LABEL", MIR_OP_DEBUG},
};

static const char *keep_string(struct arena *arena, const char *string) {
    return arena_strdup(arena, string ? string : "");
}

struct mir_target *mir_target_new(struct mir_target_spec spec, const struct mir_tables *tables) {
    struct arena arena = {0};
    struct mir_target *target = ARENA_NEW(&arena, struct mir_target);
    target->spec =
        (struct mir_target_spec){keep_string(&arena, spec.triple), keep_string(&arena, spec.cpu),
                                 keep_string(&arena, spec.features)};
    if (tables)
        target->tables = *tables;
    for (enum mir_table table = 0; table < MIR_TABLES; table++) {
        struct mir_table_index *index = &target->index[table];
        index->entries.count = index->entries.capacity = target->tables.counts[table];
        index->entries.items = ARENA_ARRAY(&arena, void *, index->entries.count);
    }
    target->arena = arena;
    if (!tables) {
        mir_register_named(target, "noreg");
        mir_subreg_named(target, "");
    }
    return target;
}

void mir_target_free(struct mir_target *target) {
    struct arena arena = target->arena;
    arena_free(&arena);
}

// The name of an entry of the tables, as MIR spells it.
static const char *spell(struct mir_target *target, enum mir_table table, uint32_t id) {
    const char *name = target->tables.name(target->tables.context, table, id);
    if (table == MIR_OPCODES || table == MIR_SUBREGS)
        return name;
    char *lower = arena_strdup(&target->arena, name);
    for (char *c = lower; *c; c++)
        *c = (char)(isupper((unsigned char)*c) ? *c - 'A' + 'a' : *c);
    return lower;
}

static void classify_opcode(struct mir_opcode *opcode) {
    for (enum mir_generic generic = MIR_PHI; generic < MIR_GENERIC_COUNT; generic++)
        if (strcmp(opcode->name, generic_opcodes[generic].name) == 0) {
            opcode->generic = generic;
            opcode->flags |= generic_opcodes[generic].flags;
        }
}

// An entry that has only its name and number.
static void *new_entry(struct arena *arena, enum mir_table table, uint32_t id, const char *name) {
#define KEEP(type, ...) arena_copy(arena, &(type){__VA_ARGS__}, sizeof(type))
    switch (table) {
    case MIR_OPCODES: {
        struct mir_opcode *opcode = KEEP(struct mir_opcode, name, id);
        classify_opcode(opcode);
        return opcode;
    }
    case MIR_REGISTERS:
        return KEEP(struct mir_register, name, id);
    case MIR_CLASSES:
        return KEEP(struct mir_class, name, id, .lanes = MIR_ALL_LANES);
    case MIR_SUBREGS:
        return KEEP(struct mir_subreg, name, id, .lanes = MIR_ALL_LANES);
    default:
        return KEEP(struct mir_regmask, name);
    }
#undef KEEP
}

__attribute__((noinline)) static void *describe(struct mir_target *target, enum mir_table table,
                                                uint32_t id) {
    void *entry = new_entry(&target->arena, table, id, spell(target, table, id));
    target->index[table].entries.items[id] = entry;
    target->tables.describe(target->tables.context, target, table, id, entry);
    return entry;
}

static const void *find_entry(struct mir_target *target, enum mir_table table, uint32_t id) {
    const void *entry = target->index[table].entries.items[id];
    return entry ? entry : describe(target, table, id);
}

static void index_names(struct mir_target *target, enum mir_table table) {
    struct names *ids = &target->index[table].ids;
    names_reserve(ids, &target->arena, target->tables.counts[table]);
    for (uint32_t id = 0; id < target->tables.counts[table]; id++) {
        const char *name = spell(target, table, id);
        names_set(ids, &target->arena, name, strlen(name), id);
    }
}

uint32_t mir_target_find(struct mir_target *target, enum mir_table table, const char *name,
                         size_t length) {
    struct mir_target *indexer = target->tables.namesake ? target->tables.namesake : target;
    if (!indexer->index[table].ids.count)
        index_names(indexer, table);
    uint32_t id = names_find(&indexer->index[table].ids, name, length);
    return id != NAME_ABSENT ? id : names_find(&target->index[table].interned, name, length);
}

uint32_t mir_target_intern(struct mir_target *target, enum mir_table table, const char *name,
                           size_t length) {
    uint32_t id = mir_target_find(target, table, name, length);
    if (id != NAME_ABSENT)
        return id;
    struct mir_table_index *index = &target->index[table];
    id = index->entries.count;
    name = arena_strndup(&target->arena, name, length);
    LIST_PUSH(&target->arena, &index->entries, new_entry(&target->arena, table, id, name));
    names_set(&index->interned, &target->arena, name, length, id);
    return id;
}

const struct mir_opcode *mir_opcode(struct mir_target *target, uint32_t id) {
    return find_entry(target, MIR_OPCODES, id);
}

const struct mir_register *mir_register(struct mir_target *target, mir_reg reg) {
    return find_entry(target, MIR_REGISTERS, reg);
}

const struct mir_class *mir_class(struct mir_target *target, uint32_t id) {
    return find_entry(target, MIR_CLASSES, id);
}

const struct mir_subreg *mir_subreg(struct mir_target *target, uint32_t id) {
    return find_entry(target, MIR_SUBREGS, id);
}

const struct mir_regmask *mir_regmask(struct mir_target *target, uint32_t id) {
    return find_entry(target, MIR_REGMASKS, id);
}

const struct mir_opcode *mir_opcode_named(struct mir_target *target, const char *name) {
    return mir_opcode(target, mir_target_intern(target, MIR_OPCODES, name, strlen(name)));
}

const struct mir_class *mir_class_named(struct mir_target *target, const char *name) {
    return mir_class(target, mir_target_intern(target, MIR_CLASSES, name, strlen(name)));
}

mir_reg mir_register_named(struct mir_target *target, const char *name) {
    return mir_target_intern(target, MIR_REGISTERS, name, strlen(name));
}

uint32_t mir_subreg_named(struct mir_target *target, const char *name) {
    return mir_target_intern(target, MIR_SUBREGS, name, strlen(name));
}

const struct mir_opcode *mir_generic_opcode(struct mir_target *target, enum mir_generic generic) {
    if (!target->generics[generic])
        target->generics[generic] = mir_opcode_named(target, generic_opcodes[generic].name);
    return target->generics[generic];
}

uint32_t mir_compose_subregs(struct mir_target *target, uint32_t outer, uint32_t inner) {
    if (!outer || !inner)
        return outer | inner;
    if (!mir_target_knows(target, MIR_SUBREGS, outer) ||
        !mir_target_knows(target, MIR_SUBREGS, inner))
        return 0;
    return target->tables.compose_subregs(target->tables.context, outer, inner);
}

bool mir_target_has_feature(struct mir_target *target, const char *feature) {
    return target->tables.has_feature &&
           target->tables.has_feature(target->tables.context, feature);
}

const void *mir_target_derive(struct mir_target *target,
                              const void *(*build)(struct mir_target *target)) {
    LIST_EACH (derived, &target->derived)
        if (derived->build == build)
            return derived->result;
    const void *result = build(target);
    LIST_PUSH(&target->arena, &target->derived, (struct mir_derived){build, result});
    return result;
}

void mir_opcode_map_set(struct mir_opcode_map *map, struct mir_target *target, const char *name,
                        uint16_t value) {
    uint32_t id = mir_target_intern(target, MIR_OPCODES, name, strlen(name));
    if (id >= map->size) {
        struct mir_opcode_map old = *map;
        map->size = 2 * id + 1;
        map->values = ARENA_ARRAY(&target->arena, uint16_t, map->size);
        if (old.size)
            memcpy(map->values, old.values, old.size * sizeof *old.values);
    }
    map->values[id] = value;
}
