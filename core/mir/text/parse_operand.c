// Reads one operand.
#include "core/mir/instr.h"
#include "core/mir/text/parser.h"
#include "core/mir/text/spelling.h"

static uint32_t keyword_flags(struct span word) {
    for (size_t i = 0; i < OPERAND_KEYWORDS; i++)
        if (span_is(word, operand_keywords[i].name))
            return operand_keywords[i].flags;
    return 0;
}

// Blocks, stack slots and the like start with % too.
static bool sees_percent_non_register(const struct cursor *cursor) {
    static const char *const prefixes[] = {"bb",    "subreg",     "stack", "fixed-stack",
                                           "const", "jump-table", "ir",    "ir-block"};
    if (is_digit(cursor->at[1]))
        return false;
    struct span name = name_at(cursor->at + 1);
    const char *after = name.chars + name.length;
    if (*after != '.' || span_find(name, prefixes, COUNT_OF(prefixes)) < 0)
        return false;
    bool takes_a_name = *name.chars == 'i' || span_is(name, "subreg");
    return takes_a_name || is_digit(after[1]);
}

bool parser_sees_register(const struct parser *parser) {
    const char *at = parser->cursor.at;
    if (*at == '%')
        return !sees_percent_non_register(&parser->cursor);
    if (*at < '_')
        return *at == '$';
    struct span word = word_at(at);
    return span_is(word, "_") || keyword_flags(word);
}

static bool parse_register_flags(struct cursor *cursor, uint32_t *flags) {
    const char *start = cursor->at;
    while (*cursor->at >= 'a') {
        struct span word = word_at(cursor->at);
        uint32_t more = keyword_flags(word);
        if (!more)
            return cursor_expected(cursor, "a register");
        if (!(more & ~*flags))
            return cursor_fail(cursor, word.chars, "'%.*s' is said twice", SPAN_ARGS(word));
        *flags |= more;
        cursor_skip(cursor, word.length);
    }
    if (*flags & MIR_DEF && *flags & MIR_KILLED)
        return cursor_fail(cursor, start, "a def cannot be 'killed'; an unused def is 'dead'");
    if (!(*flags & MIR_DEF) && *flags & MIR_DEAD)
        return cursor_fail(cursor, start, "a use cannot be 'dead'; a last use is 'killed'");
    return true;
}

static bool parse_class(struct parser *parser, struct mir_vreg *vreg) {
    struct cursor *cursor = &parser->cursor;
    struct span name = word_at(cursor->at);
    if (span_is(name, vreg->reg_class ? vreg->reg_class->name : "_")) {
        cursor_skip(cursor, name.length);
        return true;
    }
    if (vreg->reg_class && name.length)
        return cursor_fail(cursor, name.chars, "the register's class is '%s' elsewhere",
                           vreg->reg_class->name);
    uint32_t id = parse_table_name(parser, MIR_CLASSES, name);
    if (id == NAME_ABSENT)
        return false;
    vreg->reg_class = mir_class(parser->target, id);
    return true;
}

static bool parse_type(struct cursor *cursor, struct mir_vreg *vreg) {
    const char *place = cursor->at;
    if (!vreg)
        return cursor_fail(cursor, place, "only a virtual register can have a type");
    cursor_take(cursor, "(");
    struct span word = word_at(cursor->at);
    const char *type;
    if (word.length) {
        bool same = vreg->type && span_is(word, vreg->type);
        type = same ? vreg->type : arena_strndup(cursor->arena, word.chars, word.length);
        cursor_skip(cursor, word.length);
    } else if (*cursor->at == '<') {
        type = cursor_verbatim(cursor, VERBATIM_GROUP);
    } else {
        return cursor_expected(cursor, "a type or 'tied-def'");
    }
    if (!type)
        return false;
    // A vector type can be spaced in several ways, so only scalar types are compared.
    if (vreg->type && (*type != '<' || *vreg->type != '<') && strcmp(vreg->type, type) != 0)
        return cursor_fail(cursor, place, "the register's type is '%s' elsewhere", vreg->type);
    vreg->type = type;
    return cursor_take(cursor, ")") || cursor_expected(cursor, "')'");
}

static bool parse_tie_or_type(struct parser *parser, struct mir_vreg *vreg) {
    struct cursor *cursor = &parser->cursor;
    const char *place = cursor->at;
    cursor_take(cursor, "(");
    if (!cursor_take(cursor, "tied-def")) {
        cursor->at = place;
        return parse_type(cursor, vreg);
    }
    uint64_t def;
    if (!cursor_number(cursor, "an operand index", MIR_OPERAND_LIMIT, &def))
        return false;
    LIST_PUSH(parser->scratch, &parser->ties,
              (struct written_tie){(uint32_t)def, parser->operands.count, place});
    return cursor_take(cursor, ")") || cursor_expected(cursor, "')'");
}

static bool parse_register(struct parser *parser, mir_reg *reg, struct mir_vreg **vreg) {
    struct cursor *cursor = &parser->cursor;
    if (*cursor->at == '%' && !sees_percent_non_register(cursor))
        return parse_virtual_reg(parser, reg, vreg);
    if (*cursor->at == '$')
        return parse_physical_reg(parser, reg);
    return cursor_take(cursor, "_") || cursor_expected(cursor, "a register");
}

bool parse_register_operand(struct parser *parser, uint32_t flags) {
    struct cursor *cursor = &parser->cursor;
    mir_reg reg = 0;
    struct mir_vreg *vreg = NULL;
    if (!parse_register_flags(cursor, &flags) || !parse_register(parser, &reg, &vreg))
        return false;
    bool has_class = cursor->at[0] == ':' && cursor->at[1] != ':';
    if (!vreg && (*cursor->at == '.' || has_class))
        return cursor_fail(cursor, cursor->at,
                           "only a virtual register can have a sub-register index or a class");
    uint32_t subreg = 0;
    if (cursor_take(cursor, "."))
        subreg = parse_table_name(parser, MIR_SUBREGS, word_at(cursor->at));
    if (subreg == NAME_ABSENT)
        return false;
    if (vreg && !cursor_sees(cursor, "::") && cursor_take(cursor, ":") &&
        !parse_class(parser, vreg))
        return false;
    while (*cursor->at == '(')
        if (!parse_tie_or_type(parser, vreg))
            return false;
    LIST_PUSH(parser->scratch, &parser->operands, mir_reg_operand(reg, subreg, flags));
    return true;
}

static bool parse_immediate(struct cursor *cursor, struct mir_operand *operand) {
    bool negative = *cursor->at == '-';
    cursor->at += negative;
    uint64_t limit = negative ? (uint64_t)INT64_MAX + 1 : UINT64_MAX, magnitude;
    if (!cursor_number(cursor, "an integer", limit, &magnitude))
        return false;
    *operand = mir_imm((int64_t)(negative ? -magnitude : magnitude));
    return true;
}

static bool parse_custom_regmask(struct parser *parser, struct mir_operand *operand) {
    struct cursor *cursor = &parser->cursor;
    struct cursor whole = *cursor;
    cursor_take(cursor, "CustomRegMask");
    if (!cursor_take(cursor, "("))
        return cursor_expected(cursor, "'('");
    uint32_t known = parser->target->tables.counts[MIR_REGISTERS];
    uint32_t words = known / 32 + 1;
    if (words > *parser->numbering_room)
        return cursor_fail(cursor, whole.at, "the file has too many custom register masks");
    *parser->numbering_room -= words / 8;
    uint32_t *preserved = ARENA_ARRAY(cursor->arena, uint32_t, words);
    while (!cursor_take(cursor, ")")) {
        mir_reg reg;
        if (!parse_physical_reg(parser, &reg))
            return false;
        if (reg < known)
            preserved[reg / 32] |= 1U << reg % 32;
        cursor_take(cursor, ",");
    }
    struct mir_regmask *regmask = ARENA_NEW(cursor->arena, struct mir_regmask);
    *regmask = (struct mir_regmask){cursor_verbatim(&whole, VERBATIM_OPERAND), preserved};
    *operand = (struct mir_operand){.kind = MIR_REGMASK, .regmask = regmask};
    return regmask->name;
}

// Whether a word stands alone, which only the name of a register mask does.
static bool sees_regmask(struct cursor next) {
    struct span word = word_at(next.at);
    cursor_skip(&next, word.length);
    return word.length && *word.chars != '.' &&
           (cursor_at_line_end(&next) || strchr(",:{}", *next.at));
}

// Whether LLVM has a kind of operand that starts like this.
static bool sees_known_opaque(const struct cursor *cursor) {
    static const char *const words[] = {
        "blockaddress", "intrinsic",     "target-index", "liveout",   "floatpred", "intpred",
        "shufflemask",  "dbg-instr-ref", "lanemask",     "half",      "bfloat",    "float",
        "double",       "x86_fp80",      "fp128",        "ppc_fp128",
    };
    const char *at = cursor->at;
    bool is_typed_integer = *at && strchr("isp", *at) && is_digit(at[1]);
    return is_typed_integer || (*at && strchr("@&%.", *at)) || sees_metadata(cursor) ||
           cursor_sees(cursor, "<mcsymbol") || span_find(word_at(at), words, COUNT_OF(words)) >= 0;
}

static bool parse_opaque(struct cursor *cursor, enum verbatim_end end,
                         struct mir_operand *operand) {
    operand->kind = sees_metadata(cursor) ? MIR_METADATA : MIR_OPAQUE;
    operand->text = cursor_verbatim(cursor, end);
    return operand->text;
}

static bool parse_value(struct parser *parser, const struct mir_opcode *opcode,
                        struct mir_operand *operand) {
    struct cursor *cursor = &parser->cursor;
    if (is_digit(cursor->at[*cursor->at == '-']))
        return parse_immediate(cursor, operand);
    if (cursor_sees(cursor, "%bb.")) {
        *operand = mir_block_operand(parse_block_reference(parser));
        return operand->block;
    }
    if (cursor_take(cursor, "%subreg.")) {
        operand->kind = MIR_SUBREG_INDEX;
        operand->imm = parse_table_name(parser, MIR_SUBREGS, word_at(cursor->at));
        return operand->imm != NAME_ABSENT;
    }
    if (!strcmp(opcode->name, "CFI_INSTRUCTION"))
        return parse_opaque(cursor, VERBATIM_LIST, operand);
    if (cursor_sees(cursor, "CustomRegMask"))
        return parse_custom_regmask(parser, operand);
    if (sees_regmask(*cursor)) {
        uint32_t id = parse_table_name(parser, MIR_REGMASKS, word_at(cursor->at));
        operand->kind = MIR_REGMASK;
        operand->regmask = id == NAME_ABSENT ? NULL : mir_regmask(parser->target, id);
        return operand->regmask;
    }
    if (!sees_known_opaque(cursor) && (parser->strict || !word_at(cursor->at).length))
        return cursor_expected(cursor, "an operand");
    return parse_opaque(cursor, VERBATIM_OPERAND, operand);
}

static bool parse_target_flags(struct parser *parser, uint8_t *number) {
    struct cursor *cursor = &parser->cursor;
    struct mir_function *function = parser->function;
    const char *place = cursor->at;
    if (!cursor_take(cursor, "target-flags"))
        return true;
    if (*cursor->at != '(')
        return cursor_expected(cursor, "'('");
    const char *group = cursor_verbatim(cursor, VERBATIM_GROUP);
    if (!group)
        return false;
    if (parser_sees_register(parser))
        return cursor_fail(cursor, place, "a register cannot have target flags");
    uint32_t index = 0;
    while (index < function->target_flags.count &&
           strcmp(strchr(function->target_flags.items[index], '('), group) != 0)
        index++;
    if (index == UINT8_MAX)
        return cursor_fail(cursor, place, "a function may have %d sets of target flags", UINT8_MAX);
    if (index == function->target_flags.count)
        LIST_PUSH(function->arena, &function->target_flags,
                  arena_printf(function->arena, "target-flags%s", group));
    *number = (uint8_t)(index + 1);
    return true;
}

bool parse_operand(struct parser *parser, const struct mir_opcode *opcode) {
    if (parser_sees_register(parser))
        return parse_register_operand(parser, 0);
    uint8_t target_flags = 0;
    struct mir_operand operand = {0};
    if (!parse_target_flags(parser, &target_flags) || !parse_value(parser, opcode, &operand))
        return false;
    operand.target_flags = target_flags;
    LIST_PUSH(parser->scratch, &parser->operands, operand);
    return true;
}

static struct mir_block *find_block(const struct mir_function *function, uint32_t number) {
    MIR_EACH_BLOCK (block, function)
        if (block->number == number)
            return block;
    return NULL;
}

// Makes an operand that was read into an empty function name the real one's register or block.
static bool resolve_operand(const struct parser *parser, const struct mir_function *function,
                            struct mir_operand *operand) {
    if (operand->target_flags > function->target_flags.count)
        return false;
    if (operand->kind == MIR_BLOCK)
        return (operand->block = find_block(function, operand->block->number));
    if (!mir_is_virtual(operand->reg))
        return !parser->ties.count;
    if (mir_virtual_index(operand->reg) >= function->vregs.count)
        return false;
    const struct mir_vreg *written = mir_vreg(parser->function, operand->reg);
    return !written->reg_class && !written->type && !parser->ties.count;
}

bool mir_parse_operand(struct cursor *cursor, struct mir_function *function,
                       struct mir_operand *operand) {
    enum { NUMBERING_ROOM = 1 << 16 };
    struct arena scratch = {0};
    struct mir_function empty = {.arena = &scratch, .target_flags = function->target_flags};
    empty.target_flags.capacity = empty.target_flags.count;
    struct parser parser = {.cursor = *cursor,
                            .function = &empty,
                            .target = function->target,
                            .strict = true,
                            .scratch = &scratch,
                            .numbering_room = &(size_t){NUMBERING_ROOM}};
    bool parsed = parse_operand(&parser, mir_generic_opcode(function->target, MIR_COPY));
    if (parsed) {
        *operand = parser.operands.items[0];
        parsed = resolve_operand(&parser, function, operand) ||
                 cursor_fail(cursor, cursor->at,
                             "expected a known register, block or flag, and no class, type or tie");
        *cursor = parser.cursor;
    }
    arena_free(&scratch);
    return parsed;
}
