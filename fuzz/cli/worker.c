// mirfuzz worker ENGINE SUBJECT --place PLACE    works for a supervisor
// mirfuzz worker ENGINE SUBJECT [FLAG...]        is a plain fuzz target, with the engine's flags
#include "fuzz/cli/invocation.h"
#include "fuzz/engines/engine.h"
#include "fuzz/findings/baseline.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct lone_worker {
    struct worker worker;
    const struct engine *engine;
    struct baseline baseline;
};

// An engine knows a failure only as a crash. Known defects would stop it at once, every time.
static void crash_unless_known(struct worker *worker, const struct test_case *failing,
                               const struct outcome *outcome) {
    const struct lone_worker *lone = (struct lone_worker *)worker;
    const struct subject *subject = worker->session->subject;
    const char *signature = outcome_signature(&worker->case_arena, subject, outcome);
    if (baseline_find(&lone->baseline, signature))
        return;
    struct text text = {0};
    subject->format->print(worker->session, failing, 1, &text);
    fprintf(stderr, "%s\nmirfuzz: %s: %s\n", text.chars, verdict_name(outcome->verdict), signature);
    text_free(&text);
    lone->engine->crash();
}

static enum exit_status run_alone(const struct engine *engine, const char *subject,
                                  struct engine_arguments flags) {
    struct lone_worker lone = {{.on_failure = crash_unless_known}, engine};
    struct worker *worker = &lone.worker;
    struct error error;
    enum exit_status result = EXIT_CLEAN;
    if (!worker_open(worker, subject, NULL, &error) ||
        !baseline_load(&worker->arena, getenv("MIRFUZZ_BASELINE"), &lone.baseline, &error))
        result = complain("%s", error.message);
    else if (worker->session)
        result = engine->run_alone(worker, flags) ? EXIT_FINDINGS : EXIT_CLEAN;
    if (worker->job && worker->job->state >= JOB_UNAVAILABLE)
        result = complain("%s", worker->job->error.message);
    worker_close(worker);
    return result;
}

static enum exit_status serve(const struct engine *engine, const char *subject, const char *place) {
    // Ctrl-C is for the supervisor. Unlike SIG_IGN, this holds in children that set handlers.
    sigset_t interrupt;
    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGINT);
    sigprocmask(SIG_BLOCK, &interrupt, NULL);

    struct worker worker = {0};
    struct error error;
    bool opened = worker_open(&worker, subject, place, &error);
    if (opened && worker.session)
        engine->serve(&worker, place);
    worker_close(&worker);
    return opened ? EXIT_CLEAN : complain("%s", error.message);
}

enum exit_status command_worker(int count, char **arguments) {
    const struct engine *engine = count >= 2 ? engine_find(arguments[0]) : NULL;
    if (engine && count == 4 && strcmp(arguments[2], "--place") == 0)
        return serve(engine, arguments[1], arguments[3]);
    if (engine && engine->run_alone)
        return run_alone(engine, arguments[1], (struct engine_arguments){count - 2, arguments + 2});
    return complain("usage: mirfuzz worker libfuzzer|afl SUBJECT [FLAG...] [FILE...]");
}
