#include "fuzz/support/scratch.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *scratch_create(struct arena *arena, struct error *error) {
    const char *parent = getenv("TMPDIR");
    char *path = arena_printf(arena, "%s/mirfuzz-XXXXXX", parent && *parent ? parent : "/tmp");
    if (mkdtemp(path))
        return path;
    fail(error, "%s: cannot create the folder: %s", path, strerror(errno));
    return NULL;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    remove(path);
    return 0;
}

void scratch_remove(const char *folder) {
    enum { OPEN_FOLDERS = 8 };
    nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

bool scratch_write(const char *path, const char *text, struct error *error) {
    FILE *stream = fopen(path, "we");
    bool ok = stream && fputs(text, stream) >= 0;
    ok = stream && fclose(stream) == 0 && ok;
    return ok || fail(error, "%s: cannot write: %s", path, strerror(errno));
}
