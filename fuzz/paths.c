#include "fuzz/paths.h"

#include "oracles/process.h"

#include <libgen.h>
#include <unistd.h>

const char *data_path(struct arena *arena, const char *relative) {
    // build/mirfuzz has build/share beside it, and PREFIX/bin/mirfuzz has PREFIX/share.
    char *folder = dirname(arena_strdup(arena, process_self()));
    if (access(arena_printf(arena, "%s/share/mirfuzz", folder), F_OK) != 0)
        folder = dirname(folder);
    return arena_printf(arena, "%s/share/mirfuzz/%s", folder, relative);
}
