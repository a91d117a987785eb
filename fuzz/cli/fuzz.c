#include "fuzz/campaign/campaign.h"
#include "fuzz/cli/output.h"
#include "fuzz/engines/engine.h"
#include "fuzz/report/progress.h"
#include "fuzz/report/summary.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/random.h>
#include <unistd.h>

enum { DEFAULT_MEMORY_LIMIT_MB = 2048, DEFAULT_COLUMNS = 80 };

static volatile sig_atomic_t interrupted;

static void note_interrupt(int signal) {
    (void)signal;
    interrupted = true;
}

static void catch_signals(void) {
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (signal(endings[i], note_interrupt) == SIG_IGN && endings[i] == SIGHUP)
            signal(SIGHUP, SIG_IGN); // nohup
    signal(SIGXFSZ, SIG_IGN);        // so that the write fails, and says why
}

static uint64_t choose_seed(void) {
    uint32_t seed = (uint32_t)getpid();
    getrandom(&seed, sizeof seed, 0);
    return seed;
}

static bool choose_subjects(struct arena *arena, const struct invocation *invocation,
                            struct plan *plan, struct error *error) {
    plan->subjects_named = invocation->arguments.count != 0;
    for (int i = 0; !plan->subjects_named && subjects[i]; i++)
        LIST_PUSH(arena, &plan->subjects, subjects[i]);
    LIST_EACH (name, &invocation->arguments) {
        const struct subject *subject = subject_find(*name, error);
        if (!subject)
            return false;
        if (!subject->generate)
            return fail(error, "subject %s cannot be fuzzed", *name);
        LIST_EACH (earlier, &plan->subjects)
            if (strcmp((*earlier)->name, subject->name) == 0)
                return fail(error, "subject %s is named twice", *name);
        LIST_PUSH(arena, &plan->subjects, subject);
    }
    return true;
}

static bool make_plan(struct arena *arena, const struct invocation *invocation, struct plan *plan,
                      struct error *error) {
    uint64_t megabytes = invocation->memory_limit_mb;
    *plan = (struct plan){
        .out = invocation->out ? invocation->out : "mirfuzz-out",
        .peers = invocation->peers,
        .settings = invocation->settings,
        .no_seeds = invocation->no_seeds,
        .seed = invocation->seed_given ? invocation->seed : choose_seed(),
        .size = (uint32_t)invocation->size,
        .case_seconds = invocation->case_seconds,
        .engine = invocation->engine ? invocation->engine : libfuzzer_engine.name,
        .baseline = invocation->baseline,
        .jobs = (uint32_t)invocation->jobs,
        .runs = invocation->runs,
        .seconds = invocation->seconds,
        .memory_limit = (megabytes ? megabytes : DEFAULT_MEMORY_LIMIT_MB) << 20,
    };
    const struct engine *engine = engine_find(plan->engine);
    if (!engine || !engine->for_users)
        return fail(error, "unknown engine '%s'; it is libfuzzer, afl or random", plan->engine);
    LIST_EACH (folder, &invocation->seed_folders) {
        if (access(*folder, R_OK) != 0)
            return fail(error, "%s: cannot read: %s", *folder, strerror(errno));
        LIST_PUSH(arena, &plan->seed_folders, *folder);
    }
    return choose_subjects(arena, invocation, plan, error);
}

static unsigned terminal_columns(void) {
    const char *kind = getenv("TERM");
    struct winsize size;
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0 || (kind && strcmp(kind, "dumb") == 0))
        return 0;
    return size.ws_col ? size.ws_col : DEFAULT_COLUMNS;
}

static void emit(struct text *text, FILE *stream) {
    fputs(text_string(text), stream);
    fflush(stream);
    text_free(text);
}

// Progress goes to standard error, and only the summary to standard output.
static bool supervise(struct campaign *campaign, struct error *error) {
    struct progress_view view = {0};
    struct text text = {0};
    bool ok = true;
    while (ok && !interrupted && !campaign_is_over(campaign)) {
        view.columns = terminal_columns();
        progress_update(&view, campaign_status(campaign), &text);
        emit(&text, stderr);
        ok = campaign_step(campaign, error);
    }
    struct error later;
    ok &= campaign_end(campaign, ok ? error : &later);
    progress_finish(&view, campaign_status(campaign), &text);
    emit(&text, stderr);
    return ok;
}

static void print_summary(const struct status *status, bool as_json) {
    if (as_json) {
        print_json_line(summary_to_json(status));
        fflush(stdout);
    } else {
        struct text text = {0};
        summary_print(status, &text);
        emit(&text, stdout);
    }
}

static enum exit_status run_campaign(const struct plan *plan, bool as_json) {
    struct error error;
    catch_signals();
    struct campaign *campaign = campaign_open(plan, &error);
    if (!campaign)
        return complain("%s", error.message);
    bool ok = supervise(campaign, &error);
    const struct status *status = campaign_status(campaign);
    if (ok || status->total.cases)
        print_summary(status, as_json);

    enum exit_status result = count_new_findings(status->findings) ? EXIT_FINDINGS : EXIT_CLEAN;
    if (!ok && status->total.cases)
        result = complain("%s\nThe run has stopped. Once that is put right, the same command "
                          "resumes it.",
                          error.message);
    else if (!ok)
        result = complain("%s", error.message);
    else if (status->total.cases == status->total.invalid)
        result = complain("no valid case was checked");
    campaign_close(campaign);
    return result;
}

enum exit_status command_fuzz(const struct invocation *invocation) {
    struct arena arena = {0};
    struct plan plan;
    struct error error;
    enum exit_status result = make_plan(&arena, invocation, &plan, &error)
                                  ? run_campaign(&plan, invocation->json)
                                  : complain("%s", error.message);
    arena_free(&arena);
    return result;
}
