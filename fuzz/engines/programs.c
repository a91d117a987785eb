// Real programs as cases: the user's seed files, Csmith's programs, and mutants of both.
#include "core/support/strings.h"
#include "fuzz/engines/c_programs.h"
#include "fuzz/engines/engine.h"
#include "fuzz/generate/mir_mutator.h"
#include "fuzz/subjects/mir_format.h"

enum {
    MUTANTS = 32,       // of each function, each time that its file is read
    MOST_FAILURES = 3,  // in a row, before a source of programs is given up
    MOST_ATTEMPTS = 2,  // at a file whose reading kills the worker
    DEEPEST_FOLDER = 16 // which also ends a cycle of links
};

static bool is_seed_file(const struct worker *worker, const char *path) {
    return ends_with(path, ".c") || ends_with(path, ".ll") || ends_with(path, ".bc") ||
           ends_with(path, worker->session->subject->format->extension);
}

static struct listing list_seed_files(struct worker *worker) {
    struct listing files = {0}, level = {0};
    struct error error;
    LIST_EACH (folder, &worker->plan.seed_folders)
        LIST_PUSH(&worker->arena, &level.paths, *folder);
    for (int depth = 0; depth < DEEPEST_FOLDER; depth++) {
        struct listing next = {0};
        LIST_EACH (path, &level.paths) {
            if (!is_folder(*path) && is_seed_file(worker, *path))
                LIST_PUSH(&worker->arena, &files.paths, *path);
            else if (is_folder(*path) && !list_folder(&worker->arena, *path, &next, &error))
                worker_notify(worker, error.message);
        }
        level = next;
    }
    return files;
}

static const char *choose_triple(const struct worker *worker, struct rng *rng) {
    const struct session *session = worker->session;
    return session->targets.items[rng_below(rng, session->targets.count)]->spec.triple;
}

static bool read_ir(struct worker *worker, struct arena *arena, struct source ir,
                    struct case_list *list, struct error *error) {
    return worker->session->subject->format->read(worker->session, arena, ir, list, error);
}

static bool read_seed_file(struct worker *worker, struct arena *arena, const char *path,
                           struct rng *rng, struct case_list *list, struct error *error) {
    struct source ir;
    worker->job->heartbeat = ++worker->checked;
    if (!ends_with(path, ".c"))
        return session_read_file(worker->session, arena, path, list, error);
    return compile_c_file(arena, path, choose_triple(worker, rng), &ir, error) &&
           read_ir(worker, arena, ir, list, error);
}

static bool offer(struct worker *worker, const struct test_case *test_case) {
    uint64_t number;
    if (!worker_claim(worker, &number))
        return false;
    worker_take_case(worker, test_case);
    return true;
}

// Returns false if the worker had to stop before the file's end.
static bool import_cases(struct worker *worker, const struct case_list *list) {
    struct import_cursor *cursor = &worker->subject->import;
    while (cursor->function < list->cases.count)
        if (!offer(worker, &list->cases.items[cursor->function++])) {
            cursor->function--;
            return false;
        }
    return true;
}

static void report_import(struct worker *worker, uint32_t files, uint32_t skipped,
                          const struct error *first) {
    const char *name = worker->session->subject->name;
    if (!files)
        worker_notify(worker, arena_printf(&worker->arena, "--seeds has no file for %s", name));
    else if (skipped)
        worker_notify(worker,
                      arena_printf(&worker->arena, "%s skipped %u of %u seed files; the first: %s",
                                   name, skipped, files, first->message));
}

static void serve_import(struct worker *worker, const char *place) {
    (void)place;
    worker->check_flags = CHECK_THOROUGH; // each is checked only once
    worker_begin(worker);
    struct listing files = list_seed_files(worker);
    struct import_cursor *cursor = &worker->subject->import;
    struct arena arena = {0};
    struct error first, later;
    uint32_t skipped = 0;
    while (cursor->file < files.paths.count && worker_may_go_on(worker)) {
        const char *path = files.paths.items[cursor->file];
        struct error *error = skipped ? &later : &first;
        struct case_list list = {0};
        arena_reset(&arena);
        bool read =
            cursor->attempts++ < MOST_ATTEMPTS
                ? read_seed_file(worker, &arena, path, &(struct rng){cursor->file}, &list, error)
                : fail(error, "%s: reading it kills the worker", path);
        cursor->attempts = 0;
        skipped += !read;
        if (read && !import_cases(worker, &list))
            break;
        *cursor = (struct import_cursor){cursor->file + 1};
    }
    arena_free(&arena);
    report_import(worker, files.paths.count, skipped, &first);
    if (cursor->file == files.paths.count)
        worker_retire(worker);
    worker_finish(worker);
}

static void offer_mutants(struct worker *worker, const struct test_case *parent, struct rng *rng) {
    struct arena arena = {0};
    for (int i = 0; i < MUTANTS; i++) {
        arena_reset(&arena);
        struct test_case mutant = *parent;
        mutant.body = mir_function_clone(&arena, parent->body);
        if (!mir_mutate(mutant.body, rng) || !offer(worker, &mutant))
            break;
    }
    arena_free(&arena);
}

// Where programs come from. Each is dropped once it fails.
struct sources {
    struct rng rng;
    struct listing files;
    uint32_t csmith_chances;
};

static bool mutates(const struct worker *worker) {
    return worker->session->subject->format == &mir_format;
}

static void use_csmith(struct worker *worker, struct sources *sources, struct arena *arena,
                       struct case_list *list) {
    struct source ir;
    struct error error;
    if (compile_csmith_program(arena, worker->scratch, (uint32_t)rng_next(&sources->rng),
                               choose_triple(worker, &sources->rng), &ir, &error) &&
        read_ir(worker, arena, ir, list, &error)) {
        sources->csmith_chances = MOST_FAILURES;
        LIST_EACH (function, &list->cases)
            offer(worker, function);
    } else if (!--sources->csmith_chances) {
        worker_notify(worker, arena_printf(arena, "%s goes without Csmith's programs: %s",
                                           worker->session->subject->name, error.message));
    }
}

static void use_seed_file(struct worker *worker, struct sources *sources, struct arena *arena,
                          struct case_list *list) {
    const char **path =
        &sources->files.paths.items[rng_below(&sources->rng, sources->files.paths.count)];
    struct error reported_by_import;
    read_seed_file(worker, arena, *path, &sources->rng, list, &reported_by_import);
    *path = LIST_POP(&sources->files.paths);
}

static void serve_programs(struct worker *worker, const char *place) {
    (void)place;
    worker_begin(worker);
    bool uses_csmith = !worker->plan.no_seeds && !worker->session->subject->shuns_csmith;
    struct sources sources = {{worker->job->engine_seed},
                              mutates(worker) ? list_seed_files(worker) : (struct listing){0},
                              uses_csmith ? MOST_FAILURES : 0};
    struct arena arena = {0};
    while (worker_may_go_on(worker) && (sources.files.paths.count || sources.csmith_chances)) {
        struct case_list list = {0};
        arena_reset(&arena);
        if (sources.files.paths.count && (!sources.csmith_chances || rng_percent(&sources.rng, 75)))
            use_seed_file(worker, &sources, &arena, &list);
        else
            use_csmith(worker, &sources, &arena, &list);
        LIST_EACH (function, &list.cases)
            if (mutates(worker))
                offer_mutants(worker, function, &sources.rng);
    }
    arena_free(&arena);
    if (!worker->job->tally.cases && !worker->job->stop)
        worker_retire(worker);
    worker_finish(worker);
}

const struct engine import_engine = {"import", serve_import};
const struct engine programs_engine = {"programs", serve_programs};
