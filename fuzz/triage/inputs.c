// Finds the files to triage.
#include "core/support/strings.h"
#include "fuzz/campaign/store.h"
#include "fuzz/triage/triage.h"

#include <sys/stat.h>
#include <unistd.h>

// A finding's folder holds one case several times over. NULL for any other folder.
static const char *find_case_of_finding(struct arena *arena, const char *folder) {
    if (access(arena_printf(arena, "%s/finding.json", folder), F_OK) != 0)
        return NULL;
    const char *reduced = finding_case_path(arena, folder, "reduced");
    return reduced ? reduced : finding_case_path(arena, folder, "original");
}

// The rest of an --out folder is a corpus, and reports that quote the findings.
static const char *narrow_to_findings(struct triage *triage, const char *path) {
    struct arena *arena = &triage->arena;
    const char *findings =
        arena_printf(arena, "%s%sfindings", path, ends_with(path, "/") ? "" : "/");
    const char *parent = arena_printf(arena, "%s/..", path);
    bool is_out =
        is_folder(findings) &&
        (store_exists(path) || access(arena_printf(arena, "%s/report.html", path), F_OK) == 0);
    triage->has_results |=
        is_out || (store_exists(parent) && is_same_file(path, findings_folder(arena, parent)));
    return is_out ? findings : path;
}

static bool is_output(const struct triage_options *options, const char *path) {
    LIST_EACH (output, &options->outputs)
        if (is_same_file(path, *output))
            return true;
    return false;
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
        const char *sole = input.reason ? NULL : find_case_of_finding(arena, input.path);
        input.path = sole ? sole : input.path;
        if (input.reason || !is_folder(input.path)) {
            LIST_PUSH(arena, &triage->inputs, input);
        } else if (!list_folder(arena, narrow_to_findings(triage, input.path), &listing, &error)) {
            LIST_PUSH(arena, &triage->inputs,
                      (struct input){input.path, arena_strdup(arena, error.message)});
        }
        while (listing.paths.count) {
            const char *member = LIST_POP(&listing.paths);
            if (!is_output(options, member))
                LIST_PUSH(arena, &pending, (struct input){member, find_objection(member)});
        }
    }
}
