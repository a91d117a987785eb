// libFuzzer, linked without its main(), with our mutator and crossover.
#include "fuzz/campaign/coverage.h"
#include "fuzz/engines/engine.h"
#include "fuzz/generate/breeder.h"
#include "oracles/process.h"

#include <stdlib.h>
#include <unistd.h>

int LLVMFuzzerRunDriver(int *count, char ***arguments, int (*test)(const uint8_t *, size_t));
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *child, size_t capacity,
                                 unsigned seed);

enum { KEEP_IF_NEW = 0, REJECT = -1 };

// libFuzzer's callbacks take no context.
static struct {
    struct worker *worker;
    struct breeder breeder;
    struct listing seeds; // not yet offered
    uint8_t *shown;       // the coverage of the cases that libFuzzer was let see
    bool last_failed;
} fuzzer;

// Under a supervisor, libFuzzer has no folder of its own, and gets its seeds as mutations.
static size_t next_genome(struct parent first, struct parent second, uint8_t *child,
                          size_t capacity, unsigned seed) {
    while (fuzzer.seeds.paths.count) {
        size_t size = corpus_read(LIST_POP(&fuzzer.seeds.paths), child, capacity);
        if (size)
            return size;
    }
    if (fuzzer.last_failed) {
        first.size = 0; // libFuzzer goes on mutating even an input that it was told to reject
        breeder_leave_mix(&fuzzer.breeder);
    }
    fuzzer.breeder.rng.state += (uint64_t)seed << 32;
    return breed(&fuzzer.breeder, first, second, child, capacity);
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed) {
    return next_genome((struct parent){bytes, size}, (struct parent){0}, bytes, capacity, seed);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *child, size_t capacity,
                                 unsigned seed) {
    return next_genome((struct parent){first, first_size}, (struct parent){second, second_size},
                       child, capacity, seed);
}

static int test(const uint8_t *genome, size_t size) {
    fuzzer.last_failed = !worker_take_genome(fuzzer.worker, genome, size);
    return fuzzer.last_failed ? REJECT : KEEP_IF_NEW;
}

static int test_for_supervisor(const uint8_t *genome, size_t size) {
    uint64_t number;
    if (size < GENOME_HEADER_SIZE) // libFuzzer starts with inputs of its own
        return REJECT;
    if (!worker_claim(fuzzer.worker, &number)) {
        worker_finish(fuzzer.worker);
        _exit(0); // libFuzzer's loop has no way out, and it reports exit() as a crash
    }
    // Asking libFuzzer whether a case is new takes ten times as long as finding that it is not.
    return test(genome, size) == KEEP_IF_NEW && coverage_raise(fuzzer.shown) ? KEEP_IF_NEW : REJECT;
}

// Later flags override earlier ones.
static int run_driver(struct worker *worker, const char *program, struct engine_arguments flags,
                      int (*callback)(const uint8_t *, size_t)) {
    fuzzer.worker = worker;
    fuzzer.breeder.mean_genes = worker->mean_genes;
    LIST(const char *) words = {0};
    LIST_PUSH(&worker->arena, &words, program);
    LIST_PUSH(&worker->arena, &words,
              arena_printf(&worker->arena, "-max_len=%zu", worker->capacity));
    LIST_PUSH(&worker->arena, &words, "-reduce_inputs=0");
    LIST_PUSH(&worker->arena, &words, "-detect_leaks=0");
    for (int i = 0; i < flags.count; i++)
        LIST_PUSH(&worker->arena, &words, flags.words[i]);
    int count = (int)words.count;
    LIST_PUSH(&worker->arena, &words, NULL);
    char **arguments = (char **)words.items;
    return LLVMFuzzerRunDriver(&count, &arguments, callback);
}

static void serve(struct worker *worker, const char *place) {
    (void)place;
    worker_begin(worker);
    worker_minimize_corpus(worker);
    fuzzer.seeds = worker_list_seeds(worker);
    fuzzer.shown = arena_alloc(&worker->arena, coverage_size());
    unsigned seed = (unsigned)(worker->job->engine_seed % INT32_MAX) + 1;
    // The guard and the supervisor see to signals, time and memory.
    char *flags[] = {
        arena_printf(&worker->arena, "-seed=%u", seed),
        "-entropic=0", // its bookkeeping grows with the corpus, to a fifth of a short turn
        "-verbosity=0",
        "-print_funcs=0",
        "-report_slow_units=1000000",
        "-timeout=0",
        "-rss_limit_mb=0",
        "-handle_segv=0",
        "-handle_bus=0",
        "-handle_abrt=0",
        "-handle_ill=0",
        "-handle_fpe=0",
        "-handle_trap=0",
        "-handle_int=0",
        "-handle_term=0",
        "-handle_xfsz=0",
    };
    run_driver(worker, "mirfuzz", (struct engine_arguments){COUNT_OF(flags), flags},
               test_for_supervisor);
}

// -fork, -merge and -minimize_crash hand the program's name to a shell, so it can be a command.
static int run_alone(struct worker *worker, struct engine_arguments arguments) {
    setenv("MIRFUZZ_PROGRAM", process_self(), true);
    setenv("MIRFUZZ_SUBJECT", worker->session->subject->name, true);
    worker_begin(worker);
    return run_driver(worker, "\"$MIRFUZZ_PROGRAM\" worker libfuzzer \"$MIRFUZZ_SUBJECT\"",
                      arguments, test);
}

// libFuzzer leaves signals to the guard, whose handlers came first, but it does catch exit().
static void crash(void) {
    exit(EXIT_FAILURE);
}

const struct engine libfuzzer_engine = {"libfuzzer", serve, run_alone, crash, .for_users = true};
