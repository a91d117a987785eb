#include "fuzz/campaign/corpus.h"

#include "core/support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

struct dated_path {
    const char *path;
    int64_t nanoseconds;
};

static int compare_ages(const void *left, const void *right) {
    const struct dated_path *a = left, *b = right;
    if (a->nanoseconds == b->nanoseconds)
        return strcmp(a->path, b->path);
    return a->nanoseconds > b->nanoseconds ? -1 : 1;
}

void corpus_list(struct arena *arena, const char *folder, struct listing *list) {
    struct listing listing = {0};
    struct error unreadable;
    list_folder(arena, folder, &listing, &unreadable);
    LIST(struct dated_path) found = {0};
    struct stat status;
    LIST_EACH (path, &listing.paths)
        if (stat(*path, &status) == 0)
            LIST_PUSH(
                arena, &found,
                (struct dated_path){*path, status.st_mtime * 1000000000 + status.st_mtim.tv_nsec});
    if (found.count)
        qsort(found.items, found.count, sizeof *found.items, compare_ages);
    LIST_EACH (entry, &found)
        LIST_PUSH(arena, &list->paths, entry->path);
}

size_t corpus_read(const char *path, uint8_t *genome, size_t capacity) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return 0;
    ssize_t size = read(file, genome, capacity);
    close(file);
    return size > 0 ? (size_t)size : 0;
}

bool corpus_add(const char *folder, const uint8_t *genome, size_t size, struct error *error) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%016" PRIx64, folder, XXH3_64bits(genome, size));
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0)
        return errno == EEXIST || fail(error, "%s: cannot write: %s", path, strerror(errno));
    errno = ENOSPC; // a short write sets none
    bool ok = write(file, genome, size) == (ssize_t)size ||
              fail(error, "%s: cannot write: %s", path, strerror(errno));
    close(file);
    if (!ok)
        unlink(path);
    return ok;
}

bool corpus_copy(const struct listing *files, const char *folder, struct error *error) {
    struct arena arena = {0};
    bool ok = folder_create(folder, error);
    LIST_EACH (path, &files->paths) {
        struct source file;
        struct error gone;
        if (ok && file_read(&arena, *path, &file, &gone) && file.length)
            ok = corpus_add(folder, (const uint8_t *)file.chars, file.length, error);
        arena_reset(&arena);
    }
    arena_free(&arena);
    return ok;
}
