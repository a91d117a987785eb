// Steps through a file's YAML events with libyaml, and reports errors by line and column.
#pragma once

#include "core/mir/text/cursor.h"

#include <yaml.h>

struct yaml_reader {
    yaml_parser_t parser;
    yaml_event_t event; // the current one
    const struct source *source;
    struct error *error;
    char *adapted; // the source as libyaml gets it
    size_t line;   // counted from 0, and starting at `line_start`
    const char *line_start;
};

// There is no current event until the first yaml_next.
void yaml_open(struct yaml_reader *reader, const struct source *source, struct error *error);
void yaml_close(struct yaml_reader *reader);

bool yaml_next(struct yaml_reader *reader);
// Moves from a node's first event to its last.
bool yaml_skip_node(struct yaml_reader *reader);

static inline bool yaml_is(const struct yaml_reader *reader, yaml_event_type_t type) {
    return reader->event.type == type;
}

// The current event's text, with a NUL after it, until the next event. Empty unless it is a scalar.
struct span yaml_scalar(const struct yaml_reader *reader);

// Where a line starts in the source. No call may ask for an earlier line than the one before.
const char *yaml_line_start(struct yaml_reader *reader, size_t line);

// Report an error at a mark or at the current event, and return false.
bool yaml_fail_at(const struct yaml_reader *reader, yaml_mark_t mark, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
#define yaml_fail(reader, ...) yaml_fail_at(reader, (reader)->event.start_mark, __VA_ARGS__)
