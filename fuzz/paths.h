// Where the product's own files are, in a build tree or an installation.
#pragma once

#include "core/support/arena.h"

// The path of a shipped file or folder, such as "corpus/known".
const char *data_path(struct arena *arena, const char *relative);
