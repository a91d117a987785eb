#include "oracles/exec/hexagon/opcodes.h"

#include "oracles/exec/hexagon/arithmetic.h"

#include <stdlib.h>
#include <string.h>

enum direction { NO_ACCESS, READS, WRITES, MODIFIES };

#define OPERATION(name, bits, value) \
    static HEXAGON_OPERATION(name) { \
        return zx(value, bits);      \
    }
#define RESULT_BITS(operands) ((operands)[0] == 'p' ? 8 : (operands)[0] == 'r' ? 32 : 64)

#define COMPUTE(name, family, operands, result) OPERATION(name, RESULT_BITS(operands), result)
#define ACCESS(name, family, operands, roles, size, direction, value) \
    OPERATION(name, (direction) == READS ? RESULT_BITS(operands) : 64, value)
#include "oracles/exec/hexagon/opcodes.def"
#undef COMPUTE
#undef ACCESS

static const struct row {
    const char *name, *operands;
    hexagon_operation *operation;
    enum hexagon_family family;
    const char *roles;
    uint8_t size;
    enum direction direction;
} rows[] = {
#define COMPUTE(name, family, operands, result) {#name, operands, name, HEXAGON_##family},
#define ACCESS(name, family, operands, roles, size, direction, value) \
    {#name, operands, name, HEXAGON_##family, roles, size, direction},
#include "oracles/exec/hexagon/opcodes.def" // NOLINT(readability-duplicate-include)
};

static struct hexagon_operand parse_operand(const char *word) {
    static const char registers[] = "rdp";
    const char *kind = strchr(registers, *word);
    if (kind)
        return (struct hexagon_operand){.kind = (uint8_t)(kind - registers)};
    struct hexagon_operand operand = {.kind = HEXAGON_IMMEDIATE, .is_signed = *word != 'u'};
    char *end;
    long bits = strtol(word + 1, &end, 10);
    operand.bits = (uint8_t)(*word == 'x' ? 32 : *word == 'q' ? 64 : bits);
    operand.scale = (uint8_t)(*end == ':' ? end[1] - '0' : 0);
    return operand;
}

static struct hexagon_opcode parse_row(struct mir_target *target, const struct row *row) {
    struct hexagon_opcode opcode = {
        .opcode = mir_opcode_named(target, row->name),
        .family = row->family,
        .operation = row->operation,
        .access_size = row->size,
        .stores = row->direction >= WRITES,
        .modifies = row->direction == MODIFIES,
    };
    for (const char *word = row->operands; *word; word += strspn(word, " ")) {
        struct hexagon_operand *operand = &opcode.operands[opcode.operand_count];
        *operand = parse_operand(word);
        if (row->roles)
            operand->role = row->roles[opcode.operand_count];
        opcode.operand_count++;
        word += strcspn(word, " ");
    }
    return opcode;
}

static const void *build_table(struct mir_target *target) {
    struct hexagon_table *table = ARENA_NEW(&target->arena, struct hexagon_table);
    struct hexagon_opcode *opcodes =
        ARENA_ARRAY(&target->arena, struct hexagon_opcode, COUNT_OF(rows));
    for (uint32_t i = 0; i < COUNT_OF(rows); i++) {
        opcodes[i] = parse_row(target, &rows[i]);
        mir_opcode_map_set(&table->positions, target, rows[i].name, (uint16_t)(i + 1));
    }
    table->rows = opcodes;
    table->count = COUNT_OF(rows);
    return table;
}

const struct hexagon_table *hexagon_table(struct mir_target *target) {
    return mir_target_derive(target, build_table);
}
