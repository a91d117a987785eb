#include "fuzz/campaign/merge.h"

#include "fuzz/campaign/corpus.h"
#include "fuzz/campaign/sample.h"

#include <string.h>

bool check_campaign_folder(const char *folder, struct error *error) {
    struct arena arena = {0};
    bool ok = store_exists(folder) || is_folder(findings_folder(&arena, folder));
    arena_free(&arena);
    return ok || fail(error, "%s: %s", folder,
                      is_folder(folder) ? "this is not the --out folder of `fuzz` or `triage`"
                                        : "there is no such folder");
}

static bool merge_history(struct store *store, const char *source, struct error *error) {
    struct store *other = store_open_for_reading(source, error);
    if (!other)
        return false;
    store_merge(store, other);
    store_close(other);
    return store_commit(store, error);
}

// The findings are read first, so that each one's count is in the history that follows.
static bool merge_findings(struct ledger *ledger, struct arena *arena, const char *source,
                           struct error *error) {
    struct finding_list list = {0};
    bool has_history = store_exists(source);
    if (!findings_load(arena, findings_folder(arena, source), &list, error) ||
        (has_history && !merge_history(ledger->store, source, error)))
        return false;
    LIST_EACH (finding, &list.findings) {
        uint32_t index;
        if (!has_history || !store_count(ledger->store, finding->id))
            store_adopt(ledger->store, finding);
        finding->count = 0;
        if (!ledger_record(ledger, finding, &index, error))
            return false;
    }
    ledger_recount(ledger);
    return ledger_flush(ledger, error);
}

static bool copy_samples(struct arena *arena, const char *from, const char *to,
                         struct error *error) {
    struct listing files = {0};
    corpus_list(arena, from, &files);
    LIST_EACH (path, &files.paths) {
        struct sample sample;
        struct error gone;
        if (sample_is_whole(*path) && sample_read(arena, *path, &sample, &gone) &&
            !(folder_create(to, error) && sample_write(to, &sample, error)))
            return false;
    }
    return true;
}

static bool merge_subject(struct arena *arena, const char *out, const char *source,
                          const char *subject, struct error *error) {
    struct listing genomes = {0};
    corpus_list(arena, corpus_folder(arena, source, subject), &genomes);
    return corpus_copy(&genomes, corpus_folder(arena, out, subject), error) &&
           copy_samples(arena, queue_folder(arena, source, subject),
                        queue_folder(arena, out, subject), error);
}

bool merge_campaign(struct ledger *ledger, const char *out, const char *source,
                    struct error *error) {
    struct arena arena = {0};
    struct listing corpora = {0};
    corpus_list(&arena, corpus_folder(&arena, source, ""), &corpora);
    bool ok = merge_findings(ledger, &arena, source, error);
    LIST_EACH (folder, &corpora.paths)
        ok = ok && merge_subject(&arena, out, source, strrchr(*folder, '/') + 1, error);
    arena_free(&arena);
    return ok;
}
