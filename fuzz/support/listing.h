// Looking at files and folders.
#pragma once

#include "core/support/error.h"
#include "core/support/list.h"

struct listing {
    LIST(const char *) paths;
};

// Appends FOLDER/NAME for each name that does not start with a dot, in the order of strcmp.
bool list_folder(struct arena *arena, const char *folder, struct listing *listing,
                 struct error *error);

// Both point into the path. An extension has its dot, or is empty.
const char *base_name(const char *path);
const char *extension_of(const char *path);

bool is_folder(const char *path);
// Whether a path is a regular file or is free, as opposed to a stream such as "-" or /dev/stdout.
bool is_replaceable(const char *path);
bool is_same_file(const char *path, const char *other);

// Fails as file_write would, where that can be told before the work is done. "-" passes.
bool check_writable(const char *path, struct error *error);
