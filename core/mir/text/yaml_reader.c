#include "core/mir/text/yaml_reader.h"

#include "core/mir/parse.h"

#include <stdarg.h>
#include <stdlib.h>

// LLVM reads YAML 1.2 and libyaml 1.1. In 1.2 a file may begin with "...", or go on after it with
// no "---"; a "---" in its place at worst adds an empty document. And a tab may indent a line that
// is empty or a comment. No character moves.
static void adapt_line(char *line) {
    if (!strncmp(line, "...", 3) && strchr(" \t\n", line[3]))
        memset(line, '-', 3);
    if (*line != '\t')
        return;
    size_t indent = strspn(line, " \t");
    if (line[indent] == '\n')
        memset(line, ' ', indent);
    else if (line[indent] == '#')
        *line = '#';
}

void yaml_open(struct yaml_reader *reader, const struct source *source, struct error *error) {
    *reader = (struct yaml_reader){.source = source, .error = error, .line_start = source->chars};
    reader->adapted = strndup(source->chars, source->length);
    if (!reader->adapted || !yaml_parser_initialize(&reader->parser))
        abort();
    char *line = reader->adapted;
    for (; *line; line += *line == '\n') {
        adapt_line(line);
        line = strchrnul(line, '\n');
    }
    yaml_parser_set_encoding(&reader->parser, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&reader->parser, (const unsigned char *)reader->adapted,
                                 (size_t)(line - reader->adapted));
}

void yaml_close(struct yaml_reader *reader) {
    yaml_event_delete(&reader->event);
    yaml_parser_delete(&reader->parser);
    free(reader->adapted);
}

// libyaml gives only an offset for a byte that it cannot decode.
static yaml_mark_t mark_of_offset(const struct source *source, size_t offset) {
    yaml_mark_t mark = {0};
    for (size_t i = 0; i < offset && i < source->length; i++) {
        mark.line += source->chars[i] == '\n';
        mark.column = source->chars[i] == '\n' ? 0 : mark.column + 1;
    }
    return mark;
}

bool yaml_next(struct yaml_reader *reader) {
    yaml_parser_t *parser = &reader->parser;
    yaml_event_delete(&reader->event);
    if (yaml_parser_parse(parser, &reader->event))
        return true;
    if (parser->error == YAML_MEMORY_ERROR)
        abort();
    yaml_mark_t mark = parser->error == YAML_READER_ERROR
                           ? mark_of_offset(reader->source, parser->problem_offset)
                           : parser->problem_mark;
    const char *line = yaml_line_start(reader, mark.line);
    if (strspn(line, " ") == mark.column && line[mark.column] == '\t')
        return yaml_fail_at(reader, mark, "YAML is indented with spaces, and this is a tab");
    return yaml_fail_at(reader, mark, "bad YAML: %s%s%s", parser->problem,
                        parser->context ? " " : "", parser->context ? parser->context : "");
}

bool yaml_skip_node(struct yaml_reader *reader) {
    for (int depth = 0;;) {
        depth +=
            yaml_is(reader, YAML_SEQUENCE_START_EVENT) || yaml_is(reader, YAML_MAPPING_START_EVENT);
        depth -=
            yaml_is(reader, YAML_SEQUENCE_END_EVENT) || yaml_is(reader, YAML_MAPPING_END_EVENT);
        if (depth <= 0)
            return true;
        if (depth > MIR_NESTING_LIMIT)
            return yaml_fail(reader, "a field may nest %d levels deep", MIR_NESTING_LIMIT);
        if (!yaml_next(reader))
            return false;
    }
}

struct span yaml_scalar(const struct yaml_reader *reader) {
    if (!yaml_is(reader, YAML_SCALAR_EVENT))
        return (struct span){"", 0};
    return (struct span){(const char *)reader->event.data.scalar.value,
                         strlen((const char *)reader->event.data.scalar.value)};
}

const char *yaml_line_start(struct yaml_reader *reader, size_t line) {
    for (; reader->line < line && *reader->line_start; reader->line++) {
        reader->line_start = strchrnul(reader->line_start, '\n');
        reader->line_start += *reader->line_start == '\n';
    }
    return reader->line_start;
}

bool yaml_fail_at(const struct yaml_reader *reader, yaml_mark_t mark, const char *format, ...) {
    char message[sizeof reader->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return fail_at(reader->error, reader->source->name, (unsigned)mark.line + 1,
                   (unsigned)mark.column + 1, "%s", message);
}
