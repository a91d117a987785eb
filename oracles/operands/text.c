#include "oracles/operands/text.h"

#include "core/mir/parse.h"
#include "core/mir/print.h"
#include "core/mir/text/spelling.h"

static struct words choices_of(enum argument argument) {
    static const char *const matches[] = {"exact", "cover", "overlap"};
    static const char *const identities[] = {"check-defs", "check-kill-dead", "ignore-defs",
                                             "ignore-vreg-defs"};
    switch (argument) {
    case ARG_MEMORY:
        return vocabularies[WORDS_MEMORY];
    case ARG_NOTE:
        return (struct words){mir_note_names, MIR_NOTES};
    case ARG_MATCH:
        return (struct words){matches, COUNT_OF(matches)};
    default:
        return (struct words){identities, COUNT_OF(identities)};
    }
}

static void print_argument(struct text *out, const struct mir_function *scope,
                           enum argument argument, uint32_t value) {
    if (argument <= ARG_THIRD)
        text_printf(out, "i%u", value);
    else if (argument <= ARG_SECOND_INDEX)
        text_int(out, value);
    else if (argument <= ARG_SECOND_REG)
        mir_print_reg(out, scope, value);
    else if (argument == ARG_SUBREG)
        text_puts(out, value ? mir_subreg(scope->target, value)->name : "whole");
    else if (argument == ARG_OPCODE)
        text_puts(out, mir_opcode(scope->target, value)->name);
    else if (argument == ARG_CLASS)
        text_puts(out, mir_class(scope->target, value)->name);
    else if (argument == ARG_BITS)
        text_printf(out, "0x%x", value);
    else
        text_puts(out, choices_of(argument).texts[value]);
}

static void separate(struct text *out, bool *is_first) {
    text_puts(out, *is_first ? " " : ", ");
    *is_first = false;
}

void operation_print(struct text *out, const struct mir_function *scope,
                     const struct operation *op) {
    const struct operation_form *form = &operation_forms[op->code];
    bool is_first = true;
    text_puts(out, form->name);
    for (const uint8_t *argument = form->arguments; *argument && *argument != ARG_VALUES;
         argument++) {
        if (*argument == ARG_OPTION && !op->option)
            continue;
        separate(out, &is_first);
        if (*argument == ARG_OPTION)
            text_puts(out, form->option);
        else
            print_argument(out, scope, *argument, op->arguments[*argument]);
    }
    for (uint32_t i = 0; i < op->value_count; i++) {
        separate(out, &is_first);
        mir_print_operand(out, scope, &op->values[i]);
    }
}

struct reader {
    struct cursor cursor;
    struct mir_function *scope;
};

static bool read_number(struct cursor *cursor, const char *what, uint32_t limit, uint32_t *value) {
    uint64_t number;
    if (!cursor_number(cursor, what, limit, &number))
        return false;
    *value = (uint32_t)number;
    return true;
}

static bool read_table_name(struct reader *reader, enum mir_table table, const char *what,
                            uint32_t *id) {
    struct span name = word_at(reader->cursor.at);
    *id = mir_target_find(reader->scope->target, table, name.chars, name.length);
    if (!name.length || !mir_target_knows(reader->scope->target, table, *id))
        return cursor_expected(&reader->cursor, what);
    cursor_skip(&reader->cursor, name.length);
    return true;
}

static bool read_choice(struct cursor *cursor, struct words choices, uint32_t *index) {
    for (*index = 0; *index < choices.count; ++*index)
        if (cursor_take(cursor, choices.texts[*index]))
            return true;
    struct text all = {0};
    for (uint32_t i = 0; i < choices.count; i++)
        text_printf(&all, "%s'%s'", i ? " or " : "", choices.texts[i]);
    cursor_expected(cursor, text_string(&all));
    text_free(&all);
    return false;
}

// Whether LLVM can make such an operand.
static bool is_possible(const struct mir_operand *value) {
    if (value->target_flags && (value->kind == MIR_METADATA || value->kind == MIR_REGMASK))
        return false;
    if (value->flags & MIR_DEBUG_USE && value->flags & (MIR_DEF | MIR_KILLED))
        return false;
    return (value->kind != MIR_OPAQUE && value->kind != MIR_METADATA) ||
           vocabulary_of(value) != VOCABULARIES;
}

static bool read_value(struct reader *reader, struct mir_operand *value) {
    const char *place = reader->cursor.at;
    return mir_parse_operand(&reader->cursor, reader->scope, value) &&
           (is_possible(value) ||
            cursor_fail(&reader->cursor, place,
                        "a sequence cannot use this operand; see docs/operands.md"));
}

static bool read_reg(struct reader *reader, mir_reg *reg) {
    struct cursor start = reader->cursor;
    struct mir_operand value;
    if (!read_value(reader, &value))
        return false;
    *reg = value.reg;
    return (value.kind == MIR_REGISTER && !value.flags && !value.subreg) ||
           cursor_expected(&start, "a register with no flag and no index");
}

static bool read_argument(struct reader *reader, enum argument argument, uint32_t *value) {
    struct cursor *cursor = &reader->cursor;
    if (argument <= ARG_THIRD)
        return cursor_take(cursor, "i")
                   ? read_number(cursor, "an instruction's number", SEQUENCE_INSTRS - 1, value)
                   : cursor_expected(cursor, "an instruction, such as i0");
    if (argument <= ARG_SECOND_INDEX)
        return read_number(cursor, "an operand's index", MIR_OPERAND_LIMIT, value);
    if (argument <= ARG_SECOND_REG)
        return read_reg(reader, value);
    if (argument == ARG_SUBREG)
        return cursor_take(cursor, "whole") ||
               read_table_name(reader, MIR_SUBREGS, "a sub-register index or 'whole'", value);
    if (argument == ARG_OPCODE)
        return read_table_name(reader, MIR_OPCODES, "one of the target's opcodes", value);
    if (argument == ARG_CLASS)
        return read_table_name(reader, MIR_CLASSES, "one of the target's register classes", value);
    if (argument == ARG_BITS)
        return read_number(cursor, "a set of flags", (1U << INSTR_FLAG_BITS) - 1, value);
    return read_choice(cursor, choices_of(argument), value);
}

static bool read_values(struct reader *reader, struct operation *op) {
    struct mir_operand values[OPERATION_VALUES];
    for (; cursor_take(&reader->cursor, ","); op->value_count++) {
        if (op->value_count == OPERATION_VALUES)
            return cursor_fail(&reader->cursor, reader->cursor.at,
                               "an operation may have %d operands", OPERATION_VALUES);
        if (!read_value(reader, &values[op->value_count]))
            return false;
    }
    op->values = arena_copy(reader->cursor.arena, values, op->value_count * sizeof *values);
    return true;
}

static bool take_option(struct cursor *cursor, const char *option) {
    struct cursor after = *cursor;
    bool is_there = cursor_take(&after, ",") && cursor_take(&after, option);
    if (is_there)
        *cursor = after;
    return is_there;
}

static bool read_operation(struct reader *reader, struct operation *op) {
    struct cursor *cursor = &reader->cursor;
    struct span name = word_at(cursor->at);
    while (op->code < OPERATION_CODES && !span_is(name, operation_forms[op->code].name))
        op->code++;
    if (op->code == OPERATION_CODES)
        return cursor_expected(cursor, "an operation");
    cursor_skip(cursor, name.length);
    const struct operation_form *form = &operation_forms[op->code];
    for (const uint8_t *argument = form->arguments; *argument; argument++) {
        if (*argument == ARG_VALUES)
            return read_values(reader, op);
        if (*argument == ARG_OPTION)
            op->option = take_option(cursor, form->option);
        else if (argument != form->arguments && !cursor_take(cursor, ","))
            return cursor_expected(cursor, "','");
        else if (!read_argument(reader, *argument, &op->arguments[*argument]))
            return false;
    }
    return true;
}

static bool start_sequence(struct reader *reader, struct sequence_file *file) {
    struct cursor *cursor = &reader->cursor;
    struct span name = {cursor->at, strcspn(cursor->at, " \t\n;")};
    if (!name.length)
        return cursor_expected(cursor, "the sequence's name");
    if (file->sequences.count == SEQUENCE_LIMIT)
        return cursor_fail(cursor, name.chars, "a file may have %d sequences", SEQUENCE_LIMIT);
    struct sequence *sequence = ARENA_NEW(cursor->arena, struct sequence);
    sequence->scope = reader->scope;
    LIST_PUSH(
        cursor->arena, &file->sequences,
        (struct named_sequence){arena_strndup(cursor->arena, name.chars, name.length), sequence});
    cursor_skip(cursor, name.length);
    return true;
}

static bool read_line(struct reader *reader, struct sequence_file *file) {
    struct cursor *cursor = &reader->cursor;
    if (span_is(word_at(cursor->at), "sequence"))
        return cursor_take(cursor, "sequence") && start_sequence(reader, file);
    if (!file->sequences.count)
        return cursor_expected(cursor, "'sequence NAME'");
    struct sequence *sequence = file->sequences.items[file->sequences.count - 1].sequence;
    if (sequence->operations.count == SEQUENCE_OPERATION_LIMIT)
        return cursor_fail(cursor, cursor->at, "a sequence may have %d operations",
                           SEQUENCE_OPERATION_LIMIT);
    struct operation operation = {0};
    if (!read_operation(reader, &operation))
        return false;
    LIST_PUSH(cursor->arena, &sequence->operations, operation);
    return true;
}

// A `#` starts a comment, as `;` does in MIR.
static const char *unify_comments(struct arena *arena, const struct source *source) {
    char *text = arena_strndup(arena, source->chars, source->length);
    for (char *at = text; (at = strchr(at, '#'));)
        *at = ';';
    return text;
}

bool sequences_parse(struct arena *arena, struct mir_target *target, const struct source *source,
                     struct sequence_file *file, struct error *error) {
    const char *text = unify_comments(arena, source);
    struct reader reader = {{text, text, 1, 1, source, arena, error},
                            sequence_function_new(arena, target)};
    struct cursor *cursor = &reader.cursor;
    for (cursor_skip_empty_lines(cursor); *cursor->at; cursor_skip_empty_lines(cursor)) {
        if (!read_line(&reader, file))
            return false;
        if (!cursor_at_line_end(cursor))
            return cursor_expected(cursor, "the end of the line");
    }
    return true;
}
