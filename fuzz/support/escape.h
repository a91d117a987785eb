// Keeps a user's text as text, wherever it is written.
#pragma once

#include "core/support/text.h"

// Each writes valid UTF-8, with U+FFFD for any other byte.
enum escape_style {
    ESCAPE_UTF8,
    ESCAPE_TERMINAL, // one line, with no control characters
    ESCAPE_XML,      // content or an attribute's value
    ESCAPE_MARKDOWN, // one line of prose, or a table's cell
};

void escape(struct text *out, enum escape_style style, const char *string);

// Appends one word of a POSIX shell command, in quotes if it needs them.
void escape_shell_word(struct text *out, const char *word);

// Appends a path as a URI reference.
void escape_uri_path(struct text *out, const char *path);

// Appends a fenced Markdown block, whose fence is longer than any in the contents.
void escape_code_block(struct text *out, const char *language, const char *contents);
