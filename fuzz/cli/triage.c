// mirfuzz triage: reproduce, reduce and group failing inputs.
#include "core/support/strings.h"
#include "fuzz/cli/output.h"
#include "fuzz/triage/formats.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#define DEFAULT_OUT "mirfuzz-triage"

static void show_progress(const char *stage, uint32_t done, uint32_t total) {
    if (done < total)
        fprintf(stderr, "\r\033[K%s: %u of %u", stage, done, total);
    else
        fputs("\r\033[K", stderr);
}

static bool save_findings(const struct triage *triage, const char *folder, struct error *error) {
    bool ok = true;
    LIST_EACH (bucket, &triage->buckets)
        ok = ok && finding_save(folder, &bucket->finding, error);
    return ok;
}

static bool accept_findings(const struct triage *triage, const struct baseline *baseline,
                            struct error *error) {
    LIST_EACH (bucket, &triage->buckets) {
        struct finding entry = bucket->finding;
        entry.known = true;
        entry.original = entry.reduced ? NULL : entry.original;
        if (!bucket->finding.known && !finding_save(baseline->folder, &entry, error))
            return false;
    }
    fprintf(stderr, "added %u to the baseline in %s\n", triage_count_new(triage), baseline->folder);
    return true;
}

static bool write_document(const struct triage *triage, const char *path,
                           void (*format)(struct text *out, const struct triage *triage),
                           struct error *error) {
    if (!path)
        return true;
    struct text document = {0};
    format(&document, triage);
    bool ok = file_write(path, document.chars, document.length, error);
    text_free(&document);
    return ok;
}

static void print_results(const struct invocation *invocation, const struct triage *triage,
                          const char *folder) {
    if (invocation->json) {
        LIST_EACH (input, &triage->inputs)
            print_json_line(format_json(triage, input));
        return;
    }
    struct text table = {0};
    format_table(&table, triage, folder);
    fputs(table.chars, stdout);
    text_free(&table);
}

static bool is_all_unreadable(const struct triage *triage) {
    LIST_EACH (input, &triage->inputs)
        if (!input->reason || input->sighting_count)
            return false;
    return triage->inputs.count;
}

static bool check_llcs(const struct invocation *invocation, struct error *error) {
    LIST_EACH (llc, &invocation->llcs) {
        struct error ignored;
        struct session *session = session_open_for_files(subject_find("none", &ignored),
                                                         &(struct settings){.llc = *llc}, error);
        if (!session)
            return false;
        session_close(session);
    }
    return true;
}

static bool is_inside(const char *path, const char *folder) {
    char inner[PATH_MAX], outer[PATH_MAX];
    return realpath(path, inner) && realpath(folder, outer) && starts_with(inner, outer) &&
           strchr("/", inner[strlen(outer)]);
}

// Saving must not overwrite what is being triaged, nor a campaign's own findings.
static bool check_out(const struct invocation *invocation, struct arena *arena, const char *out,
                      const char *folder, struct error *error) {
    if (access(arena_printf(arena, "%s/campaign.db", out), F_OK) == 0)
        return fail(error, "%s holds a campaign; give triage another --out", out);
    LIST_EACH (path, &invocation->arguments)
        if (is_same_file(*path, out) || is_inside(*path, folder))
            return fail(error, "%s is where the results would go; choose another --out", *path);
    return true;
}

static bool run_triage(const struct invocation *invocation, struct triage *triage,
                       struct error *error) {
    struct triage_options options = {
        .settings = invocation->settings,
        .llcs = invocation->llcs.items,
        .llc_count = invocation->llcs.count,
        .jobs = (uint32_t)invocation->jobs,
        .case_seconds = invocation->case_seconds,
        .out = invocation->out ? invocation->out : DEFAULT_OUT,
        .show_progress = isatty(STDERR_FILENO) ? show_progress : NULL,
    };
    const char *folder = arena_printf(&triage->arena, "%s/findings", options.out);
    struct baseline baseline;
    if (!check_out(invocation, &triage->arena, options.out, folder, error) ||
        !check_llcs(invocation, error) ||
        (invocation->update_baseline && !folder_create(invocation->baseline, error)) ||
        !baseline_load(&triage->arena, invocation->baseline, &baseline, error) ||
        (invocation->out && !folder_create(folder, error)))
        return false;
    LIST_EACH (path, &invocation->arguments)
        triage_add_path(triage, &options, *path);
    if (!triage_run(triage, &options, &baseline, error))
        return false;

    print_results(invocation, triage, folder);
    return write_document(triage, invocation->junit, format_junit, error) &&
           write_document(triage, invocation->sarif, format_sarif, error) &&
           write_document(triage, invocation->markdown, format_markdown, error) &&
           save_findings(triage, folder, error) &&
           (!invocation->update_baseline || accept_findings(triage, &baseline, error));
}

enum exit_status command_triage(const struct invocation *invocation) {
    if (invocation->update_baseline && !invocation->baseline)
        return complain("--update-baseline needs --baseline DIR, the folder to add to");
    struct triage triage = {0};
    struct error error;
    enum exit_status status = EXIT_CLEAN;
    if (!run_triage(invocation, &triage, &error))
        status = complain("%s", error.message);
    else if (is_all_unreadable(&triage))
        status = complain("none of the inputs could be used");
    else if (triage_count_new(&triage) && !invocation->update_baseline)
        status = EXIT_FINDINGS;
    arena_free(&triage.arena);
    return status;
}
