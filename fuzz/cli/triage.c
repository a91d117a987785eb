// mirfuzz triage: reproduce, reduce and group failing inputs.
#include "core/support/strings.h"
#include "fuzz/campaign/store.h"
#include "fuzz/cli/output.h"
#include "fuzz/subjects/table.h"
#include "fuzz/triage/formats.h"

#include <libgen.h>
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

struct document {
    const char *path; // NULL unless it was asked for
    void (*format)(struct text *out, const struct triage *triage);
};

// An hour's work should not end at a folder that is missing.
static bool prepare_document(struct arena *arena, const char *path, struct error *error) {
    return folder_create(dirname(arena_strdup(arena, path)), error) && check_writable(path, error);
}

static bool write_document(const struct triage *triage, struct document document,
                           struct error *error) {
    struct text text = {0};
    document.format(&text, triage);
    bool ok = true;
    if (same_text(document.path, "-"))
        fputs(text.chars, stdout);
    else
        ok = file_write(document.path, text.chars, text.length, error);
    text_free(&text);
    return ok;
}

static void print_results(const struct invocation *invocation, const struct triage *triage,
                          const char *folder) {
    LIST_EACH (notice, &triage->notices)
        fprintf(stderr, "note: %s\n", *notice);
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

static bool check_llc(const char *llc, const char *plugin, struct error *error) {
    struct session *session = session_open_for_files(
        &llc_subject, &(struct settings){.llc = llc, .plugin = plugin}, error);
    bool ok = session;
    session_close(session);
    return ok;
}

static bool check_llcs(const struct invocation *invocation, struct error *error) {
    const char *plugin = invocation->settings.plugin;
    bool ok = invocation->llcs.count || check_llc(NULL, plugin, error);
    LIST_EACH (llc, &invocation->llcs)
        ok = ok && check_llc(*llc, plugin, error);
    return ok;
}

static bool is_inside(const char *path, const char *folder) {
    char inner[PATH_MAX], outer[PATH_MAX];
    return realpath(path, inner) && realpath(folder, outer) && starts_with(inner, outer) &&
           strchr("/", inner[strlen(outer)]);
}

// Saving must not overwrite what is being triaged, nor a campaign's own findings.
static bool check_out(const struct invocation *invocation, const char *out, const char *folder,
                      struct error *error) {
    if (store_exists(out))
        return fail(error, "%s holds a campaign; give triage another --out", out);
    LIST_EACH (path, &invocation->arguments)
        if (is_same_file(*path, out) || is_inside(*path, folder))
            return fail(error, "%s is where the results would go; choose another --out", *path);
    return true;
}

static struct triage_options choose_options(const struct invocation *invocation) {
    return (struct triage_options){
        .settings = invocation->settings,
        .llcs = invocation->llcs.items,
        .llc_count = invocation->llcs.count,
        .jobs = (uint32_t)invocation->jobs,
        .case_seconds = invocation->case_seconds,
        .show_progress = isatty(STDERR_FILENO) ? show_progress : NULL,
    };
}

static bool run_triage(const struct invocation *invocation, struct triage *triage,
                       struct error *error) {
    const struct document documents[] = {{invocation->junit, format_junit},
                                         {invocation->sarif, format_sarif},
                                         {invocation->markdown, format_markdown}};
    struct arena *arena = &triage->arena;
    struct triage_options options = choose_options(invocation);
    const char *out = invocation->out ? invocation->out : DEFAULT_OUT;
    const char *folder = findings_folder(arena, out);
    struct baseline baseline;
    bool ok = check_out(invocation, out, folder, error) && check_llcs(invocation, error) &&
              (!invocation->update_baseline || folder_create(invocation->baseline, error)) &&
              baseline_load(arena, invocation->baseline, &baseline, error) &&
              (!invocation->out || folder_create(folder, error));
    LIST_PUSH(arena, &options.outputs, out);
    for (size_t i = 0; ok && i < COUNT_OF(documents); i++)
        if (documents[i].path) {
            ok = prepare_document(arena, documents[i].path, error);
            LIST_PUSH(arena, &options.outputs, documents[i].path);
        }
    if (!ok)
        return false;

    LIST_EACH (path, &invocation->arguments)
        triage_add_path(triage, &options, *path);
    if (!triage_run(triage, &options, &baseline, error))
        return false;

    print_results(invocation, triage, folder);
    for (size_t i = 0; ok && i < COUNT_OF(documents); i++)
        ok = !documents[i].path || write_document(triage, documents[i], error);
    return ok && save_findings(triage, folder, error) &&
           (!invocation->update_baseline || accept_findings(triage, &baseline, error));
}

static const char *find_missing_path(const struct invocation *invocation) {
    LIST_EACH (path, &invocation->arguments)
        if (!same_text(*path, "-") && access(*path, F_OK) != 0)
            return *path;
    return NULL;
}

// A run that checked nothing is no success, unless a campaign did the checking.
static enum exit_status conclude(const struct invocation *invocation, const struct triage *triage) {
    if (!triage->inputs.count && !triage->has_results)
        return complain("there is no file to triage");
    if (is_all_unreadable(triage))
        return complain("none of the inputs could be used");
    if (triage_count_new(triage) && !invocation->update_baseline)
        return EXIT_FINDINGS;
    const char *missing = find_missing_path(invocation);
    return missing ? complain("%s: there is no such file or folder", missing) : EXIT_CLEAN;
}

enum exit_status command_triage(const struct invocation *invocation) {
    if (invocation->update_baseline && !invocation->baseline)
        return complain("--update-baseline needs --baseline DIR, the folder to add to");
    struct triage triage = {0};
    struct error error;
    enum exit_status status = run_triage(invocation, &triage, &error)
                                  ? conclude(invocation, &triage)
                                  : complain("%s", error.message);
    arena_free(&triage.arena);
    return status;
}
