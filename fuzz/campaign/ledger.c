#include "fuzz/campaign/ledger.h"

#include <string.h>
#include <unistd.h>

enum { MORE_EXAMPLES = 3 };

struct ledger_entry {
    uint64_t uncommitted;
    bool stale; // its finding.json is out of date
};

bool ledger_open(struct ledger *ledger, struct store *store, const char *out, const char *baseline,
                 struct error *error) {
    *ledger = (struct ledger){.store = store};
    struct arena *arena = &ledger->arena;
    ledger->folder = findings_folder(arena, out);
    if (!baseline_load(arena, baseline, &ledger->baseline, error) ||
        !folder_create(ledger->folder, error) ||
        !findings_load(arena, ledger->folder, &ledger->list, error))
        return false;
    LIST_EACH (finding, &ledger->list.findings) {
        const struct finding *entry = baseline_match(&ledger->baseline, finding);
        LIST_PUSH(arena, &ledger->entries,
                  (struct ledger_entry){.stale = !entry == finding->known});
        finding->known = entry != NULL;
        if (entry) {
            finding->cause = entry->cause;
            finding->releases = entry->releases;
        }
        if (!store_count(store, finding->id))
            store_adopt(store, finding);
    }
    ledger_recount(ledger);
    return true;
}

void ledger_close(struct ledger *ledger) {
    arena_free(&ledger->arena);
}

uint32_t ledger_find(const struct ledger *ledger, const char *signature) {
    const struct finding *entry = baseline_find(&ledger->baseline, signature);
    for (uint32_t i = 0; i < ledger->list.findings.count; i++) {
        const struct finding *finding = &ledger->list.findings.items[i];
        if (!strcmp(finding->signature, signature) || (entry && !strcmp(finding->id, entry->id)))
            return i;
    }
    return NAME_ABSENT;
}

static bool file_holds(struct arena *arena, const char *path, const char *text) {
    struct source file;
    struct error absent;
    return file_read(arena, path, &file, &absent) && strcmp(file.chars, text) == 0;
}

static bool keep_example(const struct ledger *ledger, const struct finding *first,
                         const struct finding *another, struct error *error) {
    const char *text = another->reduced;
    if (!text || !another->extension || (first->reduced && strcmp(first->reduced, text) == 0))
        return true;
    struct arena arena = {0};
    bool ok = true;
    for (int number = 1; number <= MORE_EXAMPLES; number++) {
        const char *path = arena_printf(&arena, "%s/%s/example-%d%s", ledger->folder, first->id,
                                        number, another->extension);
        if (access(path, F_OK) != 0)
            ok = file_write(path, text, strlen(text), error);
        if (!ok || file_holds(&arena, path, text))
            break;
    }
    arena_free(&arena);
    return ok;
}

// The count is committed first: a count with no folder does no harm.
static bool add_finding(struct ledger *ledger, struct finding finding, struct error *error) {
    baseline_apply(&ledger->baseline, &finding);
    if (finding.count)
        store_add_count(ledger->store, finding.id, finding.count);
    finding.count = store_count(ledger->store, finding.id);
    struct finding saved;
    const char *path = arena_printf(&ledger->arena, "%s/%s", ledger->folder, finding.id);
    if (!store_commit(ledger->store, error) || !finding_save(ledger->folder, &finding, error) ||
        !finding_load(&ledger->arena, path, &saved, error))
        return false;
    LIST_PUSH(&ledger->arena, &ledger->list.findings, saved);
    LIST_PUSH(&ledger->arena, &ledger->entries, (struct ledger_entry){0});
    return true;
}

bool ledger_record(struct ledger *ledger, const struct finding *finding, uint32_t *index,
                   struct error *error) {
    *index = ledger_find(ledger, finding->signature);
    if (*index == NAME_ABSENT) {
        *index = ledger->list.findings.count;
        return add_finding(ledger, *finding, error);
    }
    ledger_credit(ledger, *index, finding->count);
    return keep_example(ledger, &ledger->list.findings.items[*index], finding, error);
}

void ledger_credit(struct ledger *ledger, uint32_t index, uint64_t count) {
    ledger->list.findings.items[index].count += count;
    ledger->entries.items[index].uncommitted += count;
    ledger->entries.items[index].stale |= count != 0;
}

void ledger_recount(struct ledger *ledger) {
    for (uint32_t i = 0; i < ledger->entries.count; i++) {
        struct finding *finding = &ledger->list.findings.items[i];
        uint64_t count = store_count(ledger->store, finding->id);
        ledger->entries.items[i].stale |= count != finding->count;
        finding->count = count;
    }
}

bool ledger_flush(struct ledger *ledger, struct error *error) {
    const struct finding *findings = ledger->list.findings.items;
    struct ledger_entry *entries = ledger->entries.items;
    for (uint32_t i = 0; i < ledger->entries.count; i++) {
        if (entries[i].uncommitted)
            store_add_count(ledger->store, findings[i].id, entries[i].uncommitted);
        entries[i].uncommitted = 0;
    }
    bool ok = store_commit(ledger->store, error);
    for (uint32_t i = 0; ok && i < ledger->entries.count; i++) {
        ok = !entries[i].stale || finding_save_json(ledger->folder, &findings[i], error);
        entries[i].stale = !ok;
    }
    return ok;
}
