// Temporary files, for programs that take a path.
#pragma once

#include "core/support/arena.h"
#include "core/support/error.h"

// Makes a private folder under $TMPDIR or /tmp, and returns its path.
const char *scratch_create(struct arena *arena, struct error *error);

// Removes a folder and all that is in it, if it exists. Links are not followed.
void scratch_remove(const char *folder);

// Unlike file_write, this does not wait for the disk.
bool scratch_write(const char *path, const char *text, struct error *error);
