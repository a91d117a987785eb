#include "fuzz/campaign/merge.h"
#include "fuzz/cli/output.h"
#include "fuzz/report/page.h"

#include <stdio.h>

static bool read_history(struct arena *arena, const char *folder, struct history *history,
                         struct error *error) {
    if (!store_exists(folder))
        return true;
    struct store *store = store_open_for_reading(folder, error);
    bool ok = store && store_read_history(store, arena, history, error);
    store_close(store);
    return ok;
}

// Without --baseline, a finding is as new as it was to the run that saved it.
static bool apply_baseline(struct arena *arena, const char *path, struct finding_list *list,
                           struct error *error) {
    struct baseline baseline = {0};
    if (!path || !baseline_load(arena, path, &baseline, error))
        return !path;
    LIST_EACH (finding, &list->findings)
        finding->known = baseline_match(&baseline, finding) != NULL;
    return true;
}

enum exit_status command_report(const struct invocation *invocation) {
    const char *folder = invocation->arguments.items[0];
    struct arena arena = {0};
    struct history history = {0};
    struct finding_list list = {0};
    struct text page = {0};
    struct error error;
    const char *path = arena_printf(&arena, "%s/report.html", folder);
    bool ok = check_campaign_folder(folder, &error) &&
              read_history(&arena, folder, &history, &error) &&
              findings_load(&arena, findings_folder(&arena, folder), &list, &error) &&
              apply_baseline(&arena, invocation->baseline, &list, &error);
    if (ok) {
        page_print(&page, folder, &history, &list);
        ok = file_write(path, page.chars, page.length, &error);
    }
    uint32_t fresh = count_new_findings(&list), known = list.findings.count - fresh;
    if (ok && invocation->json)
        print_json_line(
            json_pack("{so si si}", "report", json_text(path), "new", fresh, "known", known));
    else if (ok)
        printf("wrote %s (findings: %u new, %u known)\n", path, fresh, known);
    text_free(&page);
    arena_free(&arena);
    return ok ? EXIT_CLEAN : complain("%s", error.message);
}
