// Any bytes, as a finding.json, are refused by name, or are an entry that matches its own
// signature, survives printing, and can be written up and shown in a report.
#include "fuzz/findings/baseline.h"
#include "fuzz/findings/write_up.h"
#include "fuzz/report/page.h"
#include "fuzz/support/scratch.h"
#include "tests/fuzz/target.h"

static void check_round_trip(struct arena *arena, const struct finding *entry) {
    struct finding again;
    json_t *first = finding_to_json(entry);
    assert(finding_from_json(arena, "again", first, &again, &(struct error){0}));
    json_t *second = finding_to_json(&again);
    assert(json_equal(first, second));
    json_decref(first);
    json_decref(second);
}

static void check_baseline(struct arena *arena, const struct baseline *baseline) {
    const struct finding *entry = baseline->entries.findings.items;
    assert(baseline_find(baseline, entry->signature) == entry);
    assert(!strpbrk(entry->id, "./"));
    check_round_trip(arena, entry);
    assert(starts_with(write_up_report(arena, entry), "# "));
    struct text page = {0};
    page_print(&page, "folder", &(struct history){0}, &baseline->entries);
    assert(!strstr(page.chars, "<script"));
    text_free(&page);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    struct arena arena = {0};
    struct baseline baseline;
    struct error error;
    const char *folder = scratch_create(&arena, &error);
    const char *path = arena_printf(&arena, "%s/entry/finding.json", folder);
    assert(folder_create(arena_printf(&arena, "%s/entry", folder), &error) &&
           scratch_write(path, source_of(&arena, path, bytes, size).chars, &error));
    if (baseline_load(&arena, folder, &baseline, &error))
        check_baseline(&arena, &baseline);
    else
        assert(starts_with(error.message, path));
    scratch_remove(folder);
    arena_free(&arena);
    return 0;
}
