// Whole files in and out.
#pragma once

#include "core/support/arena.h"
#include "core/support/error.h"

enum { FILE_SIZE_LIMIT = 256 << 20 };

// A file's contents, followed by a NUL, and the name that messages call it by.
struct source {
    const char *name;
    const char *chars;
    size_t length;
};

// Reads a file's bytes into the arena. The path "-" is standard input.
bool file_read(struct arena *arena, const char *path, struct source *source, struct error *error);

// Turns text as editors save it into plain lines: no byte-order mark, LF line ends and a final
// newline. Line numbers stay. Fails on a NUL byte, which UTF-16 and binary files have.
bool source_clean(struct arena *arena, struct source *source, struct error *error);

// Replaces a file durably: after a crash it holds the old contents or the new, never a part.
bool file_write(const char *path, const void *bytes, size_t length, struct error *error);

// Creates a folder and any missing parents.
bool folder_create(const char *path, struct error *error);
