// Findings on disk.
#include "fuzz/findings/finding.h"
#include "fuzz/findings/write_up.h"
#include "fuzz/support/listing.h"
#include "fuzz/support/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool write_member(struct arena *arena, const char *folder, const char *stem,
                         const char *extension, const char *contents, struct error *error) {
    return !contents || file_write(arena_printf(arena, "%s/%s%s", folder, stem, extension),
                                   contents, strlen(contents), error);
}

static bool write_json(struct arena *arena, const char *folder, const struct finding *finding,
                       struct error *error) {
    json_t *object = finding_to_json(finding);
    char *dump = json_dumps(object, JSON_INDENT(2));
    bool ok =
        write_member(arena, folder, "finding", ".json", arena_printf(arena, "%s\n", dump), error);
    free(dump);
    json_decref(object);
    return ok;
}

static bool write_members(struct arena *arena, const char *folder, const struct finding *finding,
                          struct error *error) {
    const char *extension = finding->extension;
    if (!write_member(arena, folder, "original", extension, finding->original, error) ||
        !write_member(arena, folder, "reduced", extension, finding->reduced, error) ||
        !write_member(arena, folder, "input", ".ll", finding->ir, error) ||
        !write_member(arena, folder, "report", ".md", write_up_report(arena, finding), error) ||
        !write_member(arena, folder, "repro", ".sh", write_up_script(arena, finding), error))
        return false;
    // Some file systems have no modes; `sh repro.sh` still works there.
    chmod(arena_printf(arena, "%s/repro.sh", folder), 0755);
    return write_json(arena, folder, finding, error);
}

static bool sync_folder(const char *path, struct error *error) {
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool ok = (descriptor >= 0 && fsync(descriptor) == 0) ||
              fail(error, "%s: cannot write: %s", path, strerror(errno));
    if (descriptor >= 0)
        close(descriptor);
    return ok;
}

// In a folder that is already there, each file is replaced whole, and any others are left be.
static bool publish(struct arena *arena, const char *draft, const char *path, struct error *error) {
    struct listing listing = {0};
    if (rename(draft, path) == 0)
        return true;
    if (!list_folder(arena, draft, &listing, error))
        return false;
    while (listing.paths.count) {
        const char *member = LIST_POP(&listing.paths);
        if (rename(member, arena_printf(arena, "%s%s", path, strrchr(member, '/'))) != 0)
            return fail(error, "%s: cannot write: %s", path, strerror(errno));
    }
    return sync_folder(path, error);
}

bool finding_save(const char *folder, const struct finding *finding, struct error *error) {
    struct arena arena = {0};
    const char *draft = arena_printf(&arena, "%s/.%s", folder, finding->id);
    const char *path = arena_printf(&arena, "%s/%s", folder, finding->id);
    scratch_remove(draft);
    bool ok = folder_create(draft, error) && write_members(&arena, draft, finding, error) &&
              sync_folder(draft, error) && publish(&arena, draft, path, error) &&
              sync_folder(folder, error);
    scratch_remove(draft);
    arena_free(&arena);
    return ok;
}

bool finding_save_json(const char *folder, const struct finding *finding, struct error *error) {
    struct arena arena = {0};
    bool ok =
        write_json(&arena, arena_printf(&arena, "%s/%s", folder, finding->id), finding, error);
    arena_free(&arena);
    return ok;
}

json_t *finding_read_json(struct arena *arena, const char *path, struct finding *finding,
                          struct error *error) {
    struct source source;
    if (!file_read(arena, arena_printf(arena, "%s/finding.json", path), &source, error) ||
        !source_clean(arena, &source, error))
        return NULL;
    json_error_t problem;
    json_t *object = json_loadb(source.chars, source.length, 0, &problem);
    if (!object) {
        fail_at(error, source.name, (unsigned)problem.line, (unsigned)problem.column, "%s",
                problem.text);
    } else if (!finding_from_json(arena, source.name, object, finding, error)) {
        json_decref(object);
        return NULL;
    }
    return object;
}

const char *finding_case_path(struct arena *arena, const char *path, const char *stem) {
    static const char *const extensions[] = {".mir", ".ll", ".dag", ".ops", ".log"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        const char *file = arena_printf(arena, "%s/%s%s", path, stem, extensions[i]);
        if (access(file, F_OK) == 0)
            return file;
    }
    return NULL;
}

static bool read_case(struct arena *arena, const char *file, const char **text,
                      struct error *error) {
    struct source source = {0};
    bool ok = !file || file_read(arena, file, &source, error);
    *text = source.chars;
    return ok;
}

bool finding_load(struct arena *arena, const char *path, struct finding *finding,
                  struct error *error) {
    json_t *object = finding_read_json(arena, path, finding, error);
    if (!object)
        return false;
    json_decref(object);
    const char *reduced = finding_case_path(arena, path, "reduced");
    if (reduced)
        finding->extension = strrchr(reduced, '.');
    return read_case(arena, reduced, &finding->reduced, error) &&
           read_case(arena, finding_case_path(arena, path, "original"), &finding->original,
                     error) &&
           read_case(arena, finding_case_path(arena, path, "input"), &finding->ir, error);
}

bool findings_list(struct arena *arena, const char *folder, struct listing *found,
                   struct error *error) {
    struct listing listing = {0};
    if (!list_folder(arena, folder, &listing, error))
        return false;
    LIST_EACH (path, &listing.paths)
        if (access(arena_printf(arena, "%s/finding.json", *path), F_OK) == 0)
            LIST_PUSH(arena, &found->paths, *path);
    return true;
}

bool findings_load(struct arena *arena, const char *folder, struct finding_list *list,
                   struct error *error) {
    struct listing listing = {0};
    if (access(folder, F_OK) == 0 && !findings_list(arena, folder, &listing, error))
        return false;
    LIST_EACH (path, &listing.paths) {
        struct finding finding;
        if (!finding_load(arena, *path, &finding, error))
            return false;
        LIST_PUSH(arena, &list->findings, finding);
    }
    return true;
}
