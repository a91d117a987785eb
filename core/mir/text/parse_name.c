// Reads the names of registers, blocks and entries of the target's tables.
#include "core/mir/text/parser.h"

// Lengthens a list with zeroed items, if it is shorter.
#define EXTEND(arena, list, length)                                                      \
    do {                                                                                 \
        if ((length) > (list)->capacity) {                                               \
            (list)->capacity = 2 * (list)->capacity + (length) + 16;                     \
            void *larger = arena_alloc(arena, (list)->capacity * sizeof *(list)->items); \
            if ((list)->count)                                                           \
                memcpy(larger, (list)->items, (list)->count * sizeof *(list)->items);    \
            (list)->items = larger;                                                      \
        }                                                                                \
        if ((length) > (list)->count)                                                    \
            (list)->count = (length);                                                    \
    } while (0)

const char sparse_numbering_message[] =
    "the file's register and block numbers leave too many gaps; renumber them";

static bool spend_numbers(struct parser *parser, uint32_t had, uint32_t needed) {
    size_t more = needed > had ? needed - had : 0;
    if (more > *parser->numbering_room)
        return false;
    *parser->numbering_room -= more;
    return true;
}

bool parser_reach_vreg(struct parser *parser, uint32_t index) {
    struct mir_function *function = parser->function;
    if (!spend_numbers(parser, function->vregs.count, index + 1))
        return false;
    EXTEND(function->arena, &function->vregs, index + 1);
    EXTEND(parser->scratch, &parser->mentioned, index + 1);
    return true;
}

uint32_t parse_table_name(struct parser *parser, enum mir_table table, struct span name) {
    static const char *const nouns[MIR_TABLES] = {
        [MIR_OPCODES] = "opcode",         [MIR_REGISTERS] = "register",
        [MIR_CLASSES] = "register class", [MIR_SUBREGS] = "sub-register index",
        [MIR_REGMASKS] = "register mask",
    };
    struct cursor *cursor = &parser->cursor;
    if (!name.length) {
        cursor_fail(cursor, name.chars, "the %s is missing", nouns[table]);
        return NAME_ABSENT;
    }
    // A register bank looks like an unknown class, until its register turns out to have no type.
    bool must_know = parser->strict && table != MIR_CLASSES;
    uint32_t id = (must_know ? mir_target_find : mir_target_intern)(parser->target, table,
                                                                    name.chars, name.length);
    if (must_know && !mir_target_knows(parser->target, table, id)) {
        cursor_fail(cursor, name.chars, "unknown %s '%.*s' for %s", nouns[table], SPAN_ARGS(name),
                    parser->target->spec.triple);
        return NAME_ABSENT;
    }
    if (id >= MIR_PHYSICAL_LIMIT && (table == MIR_REGISTERS || table == MIR_SUBREGS)) {
        cursor_fail(cursor, name.chars, "more than %d names of this kind", MIR_PHYSICAL_LIMIT);
        return NAME_ABSENT;
    }
    cursor_skip(cursor, (size_t)(name.chars + name.length - cursor->at));
    return id;
}

bool parse_physical_reg(struct parser *parser, mir_reg *reg) {
    struct cursor *cursor = &parser->cursor;
    if (*cursor->at != '$')
        return cursor_expected(cursor, "a physical register");
    struct span name = name_at(cursor->at + 1);
    if (span_is(name, "noreg")) {
        *reg = 0;
        cursor_skip(cursor, name.length + 1);
        return true;
    }
    *reg = parse_table_name(parser, MIR_REGISTERS, name);
    return *reg != NAME_ABSENT;
}

static bool parse_named_vreg(struct parser *parser, mir_reg *reg, struct mir_vreg **vreg) {
    struct cursor *cursor = &parser->cursor;
    struct span name = name_at(cursor->at);
    if (!name.length)
        return cursor_expected(cursor, "a register's number or name");
    uint32_t index = names_find(&parser->vreg_names, name.chars, name.length);
    if (index == NAME_ABSENT) {
        index = parser->named_vregs.count;
        const char *copy = arena_strndup(parser->function->arena, name.chars, name.length);
        names_set(&parser->vreg_names, parser->scratch, copy, name.length, index);
        LIST_PUSH(parser->scratch, &parser->named_vregs, (struct mir_vreg){.name = copy});
        LIST_PUSH(parser->scratch, &parser->vreg_mentions,
                  (struct mention){index | NAMED_VREG_BIT, name.chars - 1});
    }
    cursor_skip(cursor, name.length);
    *reg = mir_virtual(index | NAMED_VREG_BIT);
    *vreg = &parser->named_vregs.items[index];
    return true;
}

bool parse_virtual_reg(struct parser *parser, mir_reg *reg, struct mir_vreg **vreg) {
    struct cursor *cursor = &parser->cursor;
    const char *place = cursor->at++;
    if (!is_digit(*cursor->at))
        return parse_named_vreg(parser, reg, vreg);
    uint64_t number;
    if (!cursor_number(cursor, "a register number", MIR_NUMBER_LIMIT, &number))
        return false;
    uint32_t index = (uint32_t)number;
    if (index >= parser->mentioned.count && !parser_reach_vreg(parser, index))
        return cursor_fail(cursor, place, "%s", sparse_numbering_message);
    if (!parser->mentioned.items[index])
        LIST_PUSH(parser->scratch, &parser->vreg_mentions, (struct mention){index, place});
    parser->mentioned.items[index] = true;
    *reg = mir_virtual(index);
    *vreg = mir_vreg(parser->function, *reg);
    return true;
}

struct block_slot *parse_block_number(struct parser *parser, struct span *name) {
    struct cursor *cursor = &parser->cursor;
    const char *place = cursor->at;
    uint64_t number;
    if (!cursor_number(cursor, "a block number", MIR_NUMBER_LIMIT, &number))
        return NULL;
    *name = (struct span){0};
    if (*cursor->at == '.') {
        *name = word_at(cursor->at + 1);
        cursor_skip(cursor, name->length + 1);
    }
    uint32_t limit = (uint32_t)number + 1;
    if (!spend_numbers(parser, parser->blocks.count, limit)) {
        cursor_fail(cursor, place, "%s", sparse_numbering_message);
        return NULL;
    }
    EXTEND(parser->scratch, &parser->blocks, limit);
    struct block_slot *slot = &parser->blocks.items[number];
    if (!slot->block) {
        slot->block = ARENA_NEW(parser->function->arena, struct mir_block);
        slot->block->number = (uint32_t)number;
        LIST_PUSH(parser->scratch, &parser->block_mentions,
                  (struct mention){(uint32_t)number, place - strlen("%bb.")});
    }
    return slot;
}

struct mir_block *parse_block_reference(struct parser *parser) {
    if (!cursor_take(&parser->cursor, "%bb.")) {
        cursor_expected(&parser->cursor, "a block, such as %bb.1");
        return NULL;
    }
    struct span name;
    struct block_slot *slot = parse_block_number(parser, &name);
    return slot ? slot->block : NULL;
}
