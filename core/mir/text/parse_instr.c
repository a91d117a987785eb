// Reads one instruction: defs = flags OPCODE operands, annotations :: memory operands.
#include "core/mir/instr.h"
#include "core/mir/text/parser.h"
#include "core/mir/text/spelling.h"

static bool check_room_for_operand(const struct parser *parser) {
    return parser->operands.count < MIR_WRITTEN_OPERAND_LIMIT ||
           cursor_fail(&parser->cursor, parser->cursor.at, "an instruction may have %d operands",
                       MIR_WRITTEN_OPERAND_LIMIT);
}

static bool parse_defs(struct parser *parser) {
    if (!parser_sees_register(parser))
        return true;
    do
        if (!check_room_for_operand(parser) || !parse_register_operand(parser, MIR_DEF))
            return false;
    while (cursor_take(&parser->cursor, ","));
    return cursor_take(&parser->cursor, "=") || cursor_expected(&parser->cursor, "'='");
}

static const struct mir_opcode *parse_opcode(struct parser *parser, uint32_t *flags) {
    struct cursor *cursor = &parser->cursor;
    struct span word = word_at(cursor->at);
    for (int bit;
         *cursor->at >= 'a' && (bit = span_find(word, instr_flag_names, INSTR_FLAG_BITS)) >= 0;) {
        *flags |= 1U << bit;
        cursor_skip(cursor, word.length);
        word = word_at(cursor->at);
    }
    if (span_is(word, "successors") || span_is(word, "liveins")) {
        cursor_fail(cursor, word.chars, "'%.*s' must come before the block's instructions",
                    SPAN_ARGS(word));
        return NULL;
    }
    if (*cursor->at < 'A' || !word.length || parser_sees_register(parser) ||
        cursor_sees(cursor, "bb.")) {
        cursor_expected(cursor, "an opcode");
        return NULL;
    }
    uint32_t id = parse_table_name(parser, MIR_OPCODES, word);
    return id == NAME_ABSENT ? NULL : mir_opcode(parser->target, id);
}

static bool at_operands_end(const struct cursor *cursor) {
    return cursor_at_line_end(cursor) || *cursor->at == '{' || *cursor->at == '}' ||
           cursor_sees(cursor, "::");
}

static bool sees_annotation(const struct cursor *cursor) {
    return *cursor->at >= 'a' && *cursor->at != 'i' && is_annotation_keyword(word_at(cursor->at));
}

static bool parse_operands(struct parser *parser, const struct mir_opcode *opcode) {
    struct cursor *cursor = &parser->cursor;
    while (!at_operands_end(cursor) && !sees_annotation(cursor)) {
        if (!check_room_for_operand(parser) || !parse_operand(parser, opcode))
            return false;
        if (!cursor_take(cursor, ",") && !at_operands_end(cursor))
            return cursor_expected(cursor, "','");
    }
    return true;
}

// LLVM puts implicit registers last wherever they are written, except in inline assembly.
static void move_implicit_last(struct parser *parser) {
    uint32_t explicit_count = 0;
    parser->implicit_operands.count = 0;
    LIST_EACH (operand, &parser->operands) {
        if (mir_is_implicit(operand))
            LIST_PUSH(parser->scratch, &parser->implicit_operands, *operand);
        else
            parser->operands.items[explicit_count++] = *operand;
    }
    LIST_EACH (operand, &parser->implicit_operands)
        parser->operands.items[explicit_count++] = *operand;
}

static bool apply_ties(struct parser *parser, struct mir_instr *instr) {
    LIST_EACH (tie, &parser->ties) {
        const struct mir_operand *use = &instr->operands[tie->use];
        if (tie->def >= instr->operand_count || !mir_is_def(&instr->operands[tie->def]))
            return cursor_fail(&parser->cursor, tie->place, "operand %u is not a def", tie->def);
        if (!mir_is_use(use))
            return cursor_fail(&parser->cursor, tie->place, "only a use can be tied to a def");
        if (use->tie != tie->def + 1 && (use->tie || instr->operands[tie->def].tie))
            return cursor_fail(&parser->cursor, tie->place, "an operand can have only one tie");
        mir_tie(instr, tie->def, tie->use);
    }
    return true;
}

static bool check_implicit(struct parser *parser, const struct mir_instr *instr,
                           const uint16_t *regs, uint32_t count, bool is_def) {
    for (uint32_t i = 0; i < count; i++)
        if (!find_required_operand(parser->target, instr, regs[i], is_def))
            return cursor_fail(&parser->cursor, parser->cursor.at, "%s lacks its operand '%s $%s'",
                               instr->opcode->name, is_def ? "implicit-def" : "implicit",
                               mir_register(parser->target, regs[i])->name);
    return true;
}

static bool check_implicit_operands(struct parser *parser, const struct mir_instr *instr) {
    const struct mir_opcode *opcode = instr->opcode;
    if (!parser->strict || mir_has(instr, MIR_OP_VARIADIC | MIR_OP_CALL))
        return true;
    return check_implicit(parser, instr, opcode->implicit_defs, opcode->implicit_def_count, true) &&
           check_implicit(parser, instr, opcode->implicit_uses, opcode->implicit_use_count, false);
}

static bool parse_attributes(struct cursor *cursor, struct mir_annotations *annotations) {
    enum { ATTRIBUTE_LIMIT = 16 };
    for (int count = 0; !at_operands_end(cursor); count++) {
        if (!sees_annotation(cursor) || count == ATTRIBUTE_LIMIT)
            return cursor_expected(cursor, "the end of the instruction");
        bool is_location = cursor_take(cursor, "debug-location");
        if (is_location && !sees_metadata(cursor))
            return cursor_expected(cursor, "a metadata node");
        const char *text = cursor_verbatim(cursor, VERBATIM_OPERAND);
        if (!text)
            return false;
        if (is_location)
            annotations->debug_location = text;
        else if (annotations->attributes)
            annotations->attributes =
                arena_printf(cursor->arena, "%s, %s", annotations->attributes, text);
        else
            annotations->attributes = text;
        cursor_take(cursor, ",");
    }
    return true;
}

static bool parse_memory_operands(struct cursor *cursor, struct mir_annotations *annotations) {
    LIST(const char *) memory = {0};
    do {
        if (*cursor->at != '(')
            return cursor_expected(cursor, "a memory operand in parentheses");
        const char *text = cursor_verbatim(cursor, VERBATIM_GROUP);
        if (!text)
            return false;
        LIST_PUSH(cursor->arena, &memory, text);
    } while (cursor_take(cursor, ",") && !cursor_at_line_end(cursor));
    annotations->memory = memory.items;
    annotations->memory_count = memory.count;
    return true;
}

static bool parse_annotations(struct cursor *cursor, struct mir_instr *instr) {
    if (at_operands_end(cursor) && *cursor->at != ':')
        return true;
    struct mir_annotations *annotations = ARENA_NEW(cursor->arena, struct mir_annotations);
    instr->annotations = annotations;
    if (!parse_attributes(cursor, annotations))
        return false;
    return !cursor_take(cursor, "::") || cursor_at_line_end(cursor) ||
           parse_memory_operands(cursor, annotations);
}

struct mir_instr *parse_instr(struct parser *parser) {
    struct cursor *cursor = &parser->cursor;
    parser->operands.count = parser->ties.count = 0;
    uint32_t flags = 0;
    const struct mir_opcode *opcode = parse_defs(parser) ? parse_opcode(parser, &flags) : NULL;
    if (!opcode || !parse_operands(parser, opcode))
        return NULL;
    if (opcode->generic != MIR_INLINEASM && opcode->generic != MIR_INLINEASM_BR)
        move_implicit_last(parser);
    struct mir_instr *instr =
        mir_instr_make(parser->function, opcode, parser->operands.items, parser->operands.count);
    instr->flags = flags;
    instr->line = cursor->line;
    bool valid = apply_ties(parser, instr) && check_implicit_operands(parser, instr) &&
                 parse_annotations(cursor, instr);
    return valid ? instr : NULL;
}
