// The contents of a folder.
#pragma once

#include "core/support/error.h"
#include "core/support/list.h"

struct listing {
    LIST(const char *) paths;
};

// Appends FOLDER/NAME for each name that does not start with a dot, in the order of strcmp.
bool list_folder(struct arena *arena, const char *folder, struct listing *listing,
                 struct error *error);

bool is_folder(const char *path);
