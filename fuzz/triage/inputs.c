// Finds the files to triage.
#include "fuzz/triage/triage.h"

#include <string.h>
#include <sys/stat.h>

static bool has_name(const char *path, const char *start) {
    return strncmp(strrchr(path, '/') + 1, start, strlen(start)) == 0;
}

// A finding's folder holds one case several times over.
static void keep_reduced_case(struct listing *listing) {
    const char *reduced = NULL;
    bool is_finding = false;
    LIST_EACH (path, &listing->paths) {
        is_finding |= has_name(*path, "finding.json");
        reduced = has_name(*path, "reduced.") ? *path : reduced;
    }
    if (is_finding && reduced) {
        listing->paths.items[0] = reduced;
        listing->paths.count = 1;
    }
}

// Why a member of a folder is not to be read, or NULL.
static const char *find_objection(const char *path) {
    struct stat link, target;
    if (lstat(path, &link) != 0 || stat(path, &target) != 0 || S_ISREG(target.st_mode) ||
        S_ISDIR(link.st_mode))
        return NULL;
    return S_ISDIR(target.st_mode) ? "a link to a folder is followed only if it is an argument"
                                   : "not a regular file";
}

void triage_add_path(struct triage *triage, const struct triage_options *options,
                     const char *path) {
    struct arena *arena = &triage->arena;
    LIST(struct input) pending = {0};
    LIST_PUSH(arena, &pending, (struct input){path});
    while (pending.count) {
        struct input input = LIST_POP(&pending);
        struct listing listing = {0};
        struct error error;
        if (input.reason || !is_folder(input.path)) {
            LIST_PUSH(arena, &triage->inputs, input);
        } else if (!list_folder(arena, input.path, &listing, &error)) {
            LIST_PUSH(arena, &triage->inputs,
                      (struct input){input.path, arena_strdup(arena, error.message)});
        }
        keep_reduced_case(&listing);
        while (listing.paths.count) {
            const char *member = LIST_POP(&listing.paths);
            if (!is_same_file(member, options->out))
                LIST_PUSH(arena, &pending, (struct input){member, find_objection(member)});
        }
    }
}
