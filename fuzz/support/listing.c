#include "fuzz/support/listing.h"

#include <dirent.h>
#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

bool list_folder(struct arena *arena, const char *folder, struct listing *listing,
                 struct error *error) {
    struct dirent **entries;
    int count = scandir(folder, &entries, is_visible, alphasort);
    if (count < 0)
        return fail(error, "%s: cannot read: %s", folder, strerror(errno));
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    for (int i = 0; i < count; i++) {
        LIST_PUSH(arena, &listing->paths,
                  arena_printf(arena, "%s%s%s", folder, slash, entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return true;
}

const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *extension_of(const char *path) {
    const char *dot = strrchr(base_name(path), '.');
    return dot ? dot : "";
}

bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool is_replaceable(const char *path) {
    struct stat status;
    return strcmp(path, "-") != 0 && (lstat(path, &status) != 0 || S_ISREG(status.st_mode));
}

bool is_same_file(const char *path, const char *other) {
    struct stat first, second;
    return stat(path, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool check_writable(const char *path, struct error *error) {
    if (is_folder(path))
        return fail(error, "%s: cannot write: %s", path, strerror(EISDIR));
    if (!is_replaceable(path))
        return true;
    struct arena arena = {0};
    bool ok = access(dirname(arena_strdup(&arena, path)), W_OK) == 0 ||
              fail(error, "%s: cannot write: %s", path, strerror(errno));
    arena_free(&arena);
    return ok;
}
