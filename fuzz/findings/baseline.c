#include "fuzz/findings/baseline.h"

#include "fuzz/paths.h"

#include <string.h>

static void add_signature(struct arena *arena, struct baseline *baseline, const char *signature) {
    names_set(&baseline->signatures, arena, arena_strdup(arena, signature), strlen(signature),
              baseline->entries.findings.count);
}

static bool add_entry(struct arena *arena, const char *path, struct baseline *baseline,
                      struct error *error) {
    struct finding entry;
    json_t *object = finding_read_json(arena, path, &entry, error);
    if (!object)
        return false;
    add_signature(arena, baseline, entry.signature);
    add_signature(arena, baseline, entry.id);
    size_t index;
    json_t *other;
    json_array_foreach(json_object_get(object, "signatures"), index, other) {
        if (json_is_string(other))
            add_signature(arena, baseline, json_string_value(other));
    }
    LIST_PUSH(arena, &baseline->entries.findings, entry);
    json_decref(object);
    return true;
}

bool baseline_load(struct arena *arena, const char *path, struct baseline *baseline,
                   struct error *error) {
    path = path ? path : data_path(arena, "corpus/known");
    const char *inner = arena_printf(arena, "%s/findings", path);
    *baseline = (struct baseline){.folder = is_folder(inner) ? inner : path};
    struct listing listing = {0};
    bool ok = findings_list(arena, baseline->folder, &listing, error);
    LIST_EACH (entry, &listing.paths)
        ok = ok && add_entry(arena, *entry, baseline, error);
    return ok;
}

const struct finding *baseline_find(const struct baseline *baseline, const char *signature) {
    uint32_t index = names_find(&baseline->signatures, signature, strlen(signature));
    return index == NAME_ABSENT ? NULL : &baseline->entries.findings.items[index];
}

const struct finding *baseline_match(const struct baseline *baseline,
                                     const struct finding *finding) {
    const char *const names[] = {finding->signature, finding->id, finding->alias};
    const struct finding *entry = NULL;
    for (size_t i = 0; !entry && i < COUNT_OF(names); i++)
        entry = names[i] ? baseline_find(baseline, names[i]) : NULL;
    return entry;
}

void baseline_apply(const struct baseline *baseline, struct finding *finding) {
    const struct finding *entry = baseline_match(baseline, finding);
    finding->known = entry;
    if (!entry)
        return;
    finding->id = entry->id;
    finding->signature = entry->signature;
    finding->cause = entry->cause;
    if (!finding->releases)
        finding->releases = entry->releases;
}
