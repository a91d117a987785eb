// AFL++. A supervisor's worker becomes afl-fuzz, which starts mirfuzz again as its target.
#include "fuzz/engines/afl_target.h"
#include "fuzz/generate/breeder.h"
#include "fuzz/paths.h"
#include "fuzz/support/scratch.h"
#include "oracles/process.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const switches[] = {
    "AFL_CUSTOM_MUTATOR_ONLY", "AFL_FAST_CAL",
    "AFL_NO_AFFINITY",         "AFL_NO_UI",
    "AFL_SKIP_CPUFREQ",        "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES",
};

// afl-fuzz cannot start from nothing, so it gets a random genome too.
static bool write_seeds(struct worker *worker, const char *folder, struct error *error) {
    struct listing seeds = worker_list_seeds(worker);
    uint8_t *genome = arena_alloc(&worker->arena, worker->capacity);
    struct rng rng = {worker->job->engine_seed};
    size_t size = genome_random(&rng, worker->mean_genes, genome, worker->capacity);
    return corpus_copy(&seeds, folder, error) && corpus_add(folder, genome, size, error);
}

static void set_environment(struct worker *worker) {
    struct arena *arena = &worker->arena;
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        setenv(switches[i], "1", true);
    setenv("AFL_CUSTOM_MUTATOR_LIBRARY", data_path(arena, "../../lib/mirfuzz/afl-mutator.so"),
           true);
    setenv(GENES_VARIABLE, arena_printf(arena, "%u", worker->mean_genes), true);
    // It refuses sanitizer options that differ from its own.
    unsetenv("ASAN_OPTIONS");
    unsetenv("LSAN_OPTIONS");
}

// Returns only if it fails.
static void become_afl_fuzz(struct worker *worker, const char *place, struct error *error) {
    struct arena *arena = &worker->arena;
    const char *folder = worker->scratch;
    const char *seeds = arena_printf(arena, "%s/seeds", folder);
    scratch_remove(folder);
    if (!write_seeds(worker, seeds, error))
        return;
    set_environment(worker);
    const char *seed = arena_printf(arena, "%u", (unsigned)(worker->job->engine_seed % INT32_MAX));
    const char *never = "100000000"; // the guard and the supervisor see to time
    const char *arguments[] = {
        "afl-fuzz", "-i",  seeds, "-o",           folder,   "-s",  seed,
        "-t",       never, "--",  process_self(), "worker", "afl", worker->session->subject->name,
        "--place",  place, NULL};
    execvp(arguments[0], (char *const *)arguments);
    fail(error, "cannot run afl-fuzz: %s (it is in Debian's package afl++)", strerror(errno));
}

static void serve(struct worker *worker, const char *place) {
    if (afl_is_watching()) {
        afl_target_run(worker, (struct engine_arguments){0});
        return;
    }
    worker_begin(worker);
    worker_minimize_corpus(worker);
    struct error error;
    if (!worker_may_go_on(worker)) {
        worker_finish(worker);
        return;
    }
    // The guard's timer would outlive exec, and its handler would not.
    signal(SIGPROF, SIG_IGN);
    become_afl_fuzz(worker, place, &error);
    worker_fail(worker, &error);
}

static int run_alone(struct worker *worker, struct engine_arguments files) {
    afl_target_run(worker, files);
    return 0;
}

const struct engine afl_engine = {"afl", serve, run_alone, abort, .for_users = true};
