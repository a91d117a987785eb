#include "core/mir/text/document.h"

#include "core/mir/parse.h"
#include "core/mir/print.h"

#include <stdlib.h>
#include <strings.h>

struct field_reader {
    struct yaml_reader *yaml;
    struct arena *arena, *scratch;
    struct document *document;
};

static const char *copy_scalar(struct arena *arena, const struct yaml_reader *yaml) {
    struct span value = yaml_scalar(yaml);
    return arena_strndup(arena, value.chars, value.length);
}

static bool is_word(const char *text) {
    return *text && !text[word_at(text).length];
}

static bool is_empty_scalar(const struct yaml_reader *yaml) {
    return yaml_is(yaml, YAML_SCALAR_EVENT) && !yaml_scalar(yaml).length;
}

static bool read_name(struct field_reader *reader) {
    if (!yaml_scalar(reader->yaml).length)
        return yaml_fail(reader->yaml, "expected the function's name");
    reader->document->function->name = copy_scalar(reader->arena, reader->yaml);
    reader->document->name_mark = reader->yaml->event.start_mark;
    return true;
}

static bool read_tracks_liveness(struct field_reader *reader) {
    static const char *const spellings[] = {"false", "true", "no", "yes", "off", "on", "n", "y"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (!strcasecmp(yaml_scalar(reader->yaml).chars, spellings[i])) {
            reader->document->function->tracks_liveness = i % 2;
            return true;
        }
    }
    return yaml_fail(reader->yaml, "expected true or false");
}

static bool read_body(struct field_reader *reader) {
    struct yaml_reader *yaml = reader->yaml;
    if (is_empty_scalar(yaml))
        return true;
    if (!yaml_is(yaml, YAML_SCALAR_EVENT) ||
        yaml->event.data.scalar.style != YAML_LITERAL_SCALAR_STYLE)
        return yaml_fail(yaml, "expected '|' after 'body:', and the blocks indented below it");
    reader->document->body = copy_scalar(reader->scratch, yaml);
    reader->document->body_line = (uint32_t)yaml->event.start_mark.line + 2;
    return true;
}

// Appends ", key: value" for a scalar or a list of scalars, unless that is empty.
static bool read_detail(struct yaml_reader *yaml, const char *key, struct text *details) {
    size_t start = details->length;
    text_puts(details, ", ");
    mir_print_yaml_string(details, key);
    text_puts(details, ": ");
    bool is_empty = is_empty_scalar(yaml);
    if (yaml_is(yaml, YAML_SEQUENCE_START_EVENT)) {
        for (is_empty = true;; is_empty = false) {
            if (!yaml_next(yaml))
                return false;
            if (!yaml_is(yaml, YAML_SCALAR_EVENT))
                break;
            text_puts(details, is_empty ? "[ " : ", ");
            mir_print_yaml_string(details, yaml_scalar(yaml).chars);
        }
        text_puts(details, " ]");
    } else {
        mir_print_yaml_string(details, yaml_scalar(yaml).chars);
    }
    if (is_empty)
        text_truncate(details, start);
    return yaml_is(yaml, YAML_SCALAR_EVENT) || yaml_is(yaml, YAML_SEQUENCE_END_EVENT) ||
           yaml_fail(yaml, "expected a name or a list of names");
}

static bool read_register_id(struct yaml_reader *yaml, uint32_t *index) {
    const char *digits = yaml_scalar(yaml).chars;
    char *end;
    unsigned long long number = strtoull(digits, &end, 0);
    if (!is_digit(*digits) || *end || number > MIR_NUMBER_LIMIT)
        return yaml_fail(yaml, "expected a register number of at most %d", MIR_NUMBER_LIMIT);
    *index = (uint32_t)number;
    return true;
}

static bool read_declaration_keys(struct field_reader *reader, struct declaration *declaration,
                                  struct text *details) {
    struct yaml_reader *yaml = reader->yaml;
    while (yaml_next(yaml)) {
        if (yaml_is(yaml, YAML_MAPPING_END_EVENT))
            return true;
        const char *key = copy_scalar(reader->scratch, yaml);
        if (!is_word(key))
            return yaml_fail(yaml, "expected a key in ASCII letters, then ':' and a space");
        if (!yaml_next(yaml))
            return false;
        if (!strcmp(key, "class") && yaml_is(yaml, YAML_SCALAR_EVENT))
            declaration->class_name = copy_scalar(reader->scratch, yaml);
        else if (!strcmp(key, "id") ? !read_register_id(yaml, &declaration->index)
                                    : !read_detail(yaml, key, details))
            return false;
    }
    return false;
}

static bool read_declaration(struct field_reader *reader) {
    struct yaml_reader *yaml = reader->yaml;
    struct declaration declaration = {UINT32_MAX, "", .mark = yaml->event.start_mark};
    struct text details = {0};
    bool is_mapping = yaml_is(yaml, YAML_MAPPING_START_EVENT);
    bool valid = !is_mapping || read_declaration_keys(reader, &declaration, &details);
    declaration.details = details.length ? arena_strdup(reader->arena, details.chars) : NULL;
    text_free(&details);
    if (!valid)
        return false;
    const char *class_name = declaration.class_name;
    if (declaration.index == UINT32_MAX || !is_word(class_name))
        return yaml_fail(yaml, "expected a register, such as { id: 0, class: vgpr_32 }");
    LIST_PUSH(reader->scratch, &reader->document->declarations, declaration);
    return true;
}

static bool read_registers(struct field_reader *reader) {
    struct yaml_reader *yaml = reader->yaml;
    if (!yaml_is(yaml, YAML_SEQUENCE_START_EVENT))
        return is_empty_scalar(yaml) || yaml_fail(yaml, "expected a list of registers");
    while (yaml_next(yaml)) {
        if (yaml_is(yaml, YAML_SEQUENCE_END_EVENT))
            return true;
        if (!read_declaration(reader))
            return false;
    }
    return false;
}

// Copies the lines from the key's up to the current event's, without the key's indent, and without
// empty lines and comment lines.
static void keep_field(struct field_reader *reader, const char *key, yaml_mark_t key_mark) {
    struct yaml_reader *yaml = reader->yaml;
    const char *line = yaml_line_start(yaml, key_mark.line);
    const char *end = yaml_line_start(yaml, yaml->event.start_mark.line);
    char *text = arena_alloc(reader->arena, (size_t)(end - line) + 2), *out = text;
    for (const char *next; line < end; line = next + (*next == '\n')) {
        next = strchrnul(line, '\n');
        size_t indent = strspn(line, " \t");
        if (line + indent == next || line[indent] == '#')
            continue;
        line += indent < key_mark.column ? indent : key_mark.column;
        const char *last = next;
        while (last[-1] == ' ' || last[-1] == '\t')
            last--;
        out = mempcpy(out, line, (size_t)(last - line));
        *out++ = '\n';
    }
    LIST_PUSH(reader->arena, &reader->document->function->fields,
              (struct mir_field){arena_strdup(reader->arena, key), text});
}

// Reads from a key to the event after its value.
static bool read_field(struct field_reader *reader, const char *key) {
    static const struct {
        const char *key;
        bool (*read)(struct field_reader *);
    } interpreted[] = {
        {"name", read_name},
        {"tracksRegLiveness", read_tracks_liveness},
        {"registers", read_registers},
        {"body", read_body},
    };
    struct yaml_reader *yaml = reader->yaml;
    yaml_mark_t key_mark = yaml->event.start_mark;
    if (!yaml_next(yaml))
        return false;
    for (size_t i = 0; i < COUNT_OF(interpreted); i++)
        if (!strcmp(key, interpreted[i].key))
            return interpreted[i].read(reader) && yaml_next(yaml);
    if (!yaml_skip_node(yaml) || !yaml_next(yaml))
        return false;
    keep_field(reader, key, key_mark);
    return true;
}

bool read_document(struct yaml_reader *yaml, struct arena *arena, struct arena *scratch,
                   struct document *document) {
    if (!yaml_is(yaml, YAML_MAPPING_START_EVENT) ||
        yaml->event.data.mapping_start.style != YAML_BLOCK_MAPPING_STYLE)
        return yaml_fail(yaml, "expected a machine function: 'name:' and 'body:' lines");
    *document = (struct document){.function = mir_function_new(arena, NULL, NULL),
                                  .name_mark = yaml->event.start_mark};
    document->function->tracks_liveness = false;
    document->function->line = (uint32_t)yaml->event.start_mark.line + 1;
    struct field_reader reader = {yaml, arena, scratch, document};
    struct names keys = {0};
    if (!yaml_next(yaml))
        return false;
    while (!yaml_is(yaml, YAML_MAPPING_END_EVENT)) {
        const char *key = copy_scalar(scratch, yaml);
        if (!is_word(key))
            return yaml_fail(yaml, "expected a field's name; is the body indented enough?");
        if (names_find(&keys, key, strlen(key)) != NAME_ABSENT)
            return yaml_fail(yaml, "the function has '%s' twice; is a '---' line missing?", key);
        names_set(&keys, scratch, key, strlen(key), 0);
        if (!read_field(&reader, key))
            return false;
    }
    return true;
}
