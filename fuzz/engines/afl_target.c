#include "fuzz/engines/afl_target.h"

#include "fuzz/campaign/coverage.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ORDERS = 198, REPLIES = 199 }; // the descriptors of the two pipes
enum { LARGEST_MAP = 1 << 16, LARGEST_INPUT = 1 << 20 };

// Bits of the greeting.
static const uint32_t has_options = 0x80000001, has_map_size = 0x40000000,
                      wants_shared_input = 0x01000000;

// afl-fuzz looks for this in the program's file.
__attribute__((used, retain)) static const char persistent_mark[] = "##SIG_AFL_PERSISTENT##";

struct target {
    struct worker *worker;
    struct engine_arguments files;
    uint8_t *map; // entry 0 is always set, because AFL++ takes an empty map for a broken target
    size_t map_size;
    const struct shared_input {
        uint32_t size;
        uint8_t bytes[];
    } *input;
    uint8_t *genome;
    size_t size;              // of the last genome, whose coverage is still in the counters
    atomic_bool *owes_status; // shared with the child
};

bool afl_is_watching(void) {
    return getenv("__AFL_SHM_ID") != NULL;
}

static void *attach(const char *variable, bool supervised) {
    const char *value = getenv(variable);
    if (!value)
        return NULL;
    int id = (int)strtol(value, NULL, 10);
    void *memory = shmat(id, NULL, 0);
    // Then it goes with its last user, even if afl-fuzz is killed.
    if (supervised)
        shmctl(id, IPC_RMID, NULL);
    return (intptr_t)memory == -1 ? NULL : memory;
}

static bool reply(uint32_t word) {
    return write(REPLIES, &word, sizeof word) == sizeof word;
}

static bool await_order(void) {
    uint32_t word;
    return read(ORDERS, &word, sizeof word) == sizeof word;
}

static bool greet(const struct target *target) {
    uint32_t greeting = has_options | has_map_size | (uint32_t)(target->map_size - 1) << 1;
    return target->input ? reply(greeting | wants_shared_input) && await_order() : reply(greeting);
}

static void publish_coverage(const struct target *target) {
    if (!target->map)
        return;
    const uint8_t *counters = coverage_counters();
    size_t room = target->map_size - 1, size = coverage_size();
    target->map[0] = 1;
    for (size_t start = 0; start < size; start += room)
        for (size_t i = 0, end = size - start < room ? size - start : room; i < end; i++)
            target->map[1 + i] |= counters[start + i];
}

static void check_file(struct target *target, const char *path) {
    target->size = corpus_read(path, target->genome, LARGEST_INPUT);
    worker_take_genome(target->worker, target->genome, target->size);
    publish_coverage(target);
}

static const char *first_file(const struct target *target) {
    return target->files.count ? target->files.words[0] : "/dev/stdin";
}

// AFL++ runs a new input several times to see if it is stable. Those are not new cases.
static bool check_next(struct target *target) {
    const struct shared_input *input = target->input;
    uint64_t number;
    if (!input) {
        check_file(target, first_file(target));
        return worker_may_go_on(target->worker);
    }
    if (input->size != target->size || memcmp(input->bytes, target->genome, input->size) != 0) {
        if (!worker_claim(target->worker, &number))
            return false;
        memcpy(target->genome, input->bytes, target->size = input->size);
        worker_take_genome(target->worker, target->genome, target->size);
    }
    publish_coverage(target);
    return true;
}

// The child answers afl-fuzz itself, which spares each case the usual SIGSTOP and SIGCONT.
__attribute__((noreturn)) static void work(struct target *target) {
    uint32_t id = (uint32_t)getpid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    worker_begin(target->worker);
    while (await_order()) {
        *target->owes_status = true;
        if (!reply(id) || !check_next(target) || !reply(0))
            break;
        *target->owes_status = false;
    }
    if (!*target->owes_status) // afl-fuzz is gone, which a supervisor must see as a death
        _exit(0);
    worker_finish(target->worker);
    _exit(0);
}

// Under a supervisor, a child's death ends afl-fuzz too, and the supervisor deals with its case.
static void serve_children(struct target *target) {
    target->owes_status = mmap(NULL, sizeof *target->owes_status, PROT_READ | PROT_WRITE,
                               MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int status = 0;
    for (bool go_on = target->owes_status != MAP_FAILED; go_on;) {
        *target->owes_status = false;
        pid_t child = fork();
        if (child == 0)
            work(target);
        go_on = child > 0 && waitpid(child, &status, 0) == child && status &&
                target->worker->on_failure && (!*target->owes_status || reply((uint32_t)status));
    }
}

void afl_target_run(struct worker *worker, struct engine_arguments files) {
    bool supervised = !worker->on_failure;
    struct target target = {
        .worker = worker,
        .files = files,
        .map = attach("__AFL_SHM_ID", supervised),
        .map_size = coverage_size() < LARGEST_MAP - 2 ? coverage_size() + 2 : LARGEST_MAP,
        .input = attach("__AFL_SHM_FUZZ_ID", supervised),
        .genome = arena_alloc(&worker->arena, LARGEST_INPUT),
    };
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (target.map && greet(&target)) {
        pid_t fuzzer = getppid();
        serve_children(&target);
        if (supervised) // so that it waits for us, and our CPU time is counted
            kill(fuzzer, SIGTERM);
    } else if (!supervised) {
        worker_begin(worker);
        check_file(&target, first_file(&target));
        for (int i = 1; i < files.count; i++)
            check_file(&target, files.words[i]);
    }
}
