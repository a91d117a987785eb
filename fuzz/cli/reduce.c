// mirfuzz reduce: shrink a failing file.
#include "fuzz/reduce/reduce.h"
#include "core/support/clock.h"
#include "fuzz/cli/output.h"
#include "fuzz/findings/confirm.h"
#include "fuzz/report/figures.h"
#include "fuzz/subjects/table.h"
#include "fuzz/support/json_text.h"

#include <inttypes.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile sig_atomic_t interrupted, first_attempt;

static void interrupt(int signal) {
    interrupted = true;
    if (first_attempt > 0)
        kill(first_attempt, signal);
}

struct job {
    const struct invocation *invocation;
    const char *path;
    struct source source; // as text
    struct arena arena;
    struct reduction reduction;
    struct finding finding; // with no signature under --test
    bool is_terminal;
    double started, next_report;
    uint64_t gains_saved;
};

// The output is kept up to date, so that even a kill leaves a good result.
static bool watch(const struct reduction *reduction) {
    struct job *job = reduction->context;
    const char *output = job->invocation->output;
    if (clock_seconds() < job->next_report)
        return !interrupted;
    job->next_report = clock_seconds() + (job->is_terminal ? 0.25 : 2);
    if (reduction->edit)
        fprintf(stderr, "%s%u instructions left after %" PRIu64 " test%s; trying %s%s",
                job->is_terminal ? "\r\033[K" : "", reduction->size, reduction->tests,
                plural(reduction->tests), reduction->edit, job->is_terminal ? "" : "\n");
    struct error ignored;
    if (reduction->gains > job->gains_saved && is_replaceable(output))
        file_write(output, reduction->best.chars, reduction->best.length, &ignored);
    job->gains_saved = reduction->gains;
    return !interrupted;
}

struct choice {
    struct job *job;
    struct error *error; // why there is nothing to reduce
    const struct test_case *test_case;
    struct outcome cause; // without its detail
};

// Takes the file's first failing case, but prefers one whose cause is not a known defect.
static void consider_case(void *context, struct arena *scratch, const struct test_case *test_case,
                          const struct outcome *outcome) {
    (void)scratch;
    struct choice *choice = context;
    struct arena *arena = &choice->job->arena;
    if (outcome->verdict == VERDICT_INVALID_INPUT)
        fail(choice->error, "%s: %s is invalid, so there is nothing to reduce: %s",
             choice->job->path, test_case->name, outcome->symptom);
    if (!outcome_is_finding(outcome) ||
        (choice->test_case && (!choice->cause.defect || outcome->defect)))
        return;
    choice->test_case = test_case;
    choice->cause =
        (struct outcome){outcome->verdict, outcome->blame, outcome->instructions,
                         .defect = outcome->defect ? arena_strdup(arena, outcome->defect) : NULL,
                         .symptom = arena_strdup(arena, outcome->symptom)};
}

static bool find_failure(struct job *job, struct session *session, struct choice *choice) {
    struct case_list list = {0};
    if (!session_read(session, &job->arena, job->source, &list, choice->error))
        return false;
    fail(choice->error, "%s: does not fail under %s, so there is nothing to reduce", job->path,
         session->subject->name);
    return session_check_each(session, &list, CHECK_THOROUGH, consider_case, choice,
                              choice->error) &&
           choice->test_case;
}

// Makes the result a lit test, once a new process has seen it fail.
static void finish_finding(struct job *job) {
    job->finding.reduced = arena_strdup(&job->arena, job->reduction.best.chars);
    if (interrupted)
        return;
    confirm(&job->arena, &(struct rerun){.case_seconds = job->invocation->case_seconds},
            &job->finding);
    choose_reproducer(&job->arena, &job->finding);
    text_truncate(&job->reduction.best, 0);
    text_puts(&job->reduction.best, job->finding.reduced);
}

// Leaves `reduction.best` empty if there was nothing to reduce.
static bool reduce_as(struct job *job, const struct subject *subject, struct error *error) {
    struct session *session = session_open_for_files(subject, &job->invocation->settings, error);
    struct choice choice = {job, error};
    bool ok = session && find_failure(job, session, &choice) &&
              reduce_case(&job->reduction, session, choice.test_case, &choice.cause, error);
    if (ok) {
        job->finding = finding_of_outcome(&job->arena, session, &choice.cause);
        finish_finding(job);
    }
    session_close(session);
    return ok;
}

static bool reduce_file(struct job *job, struct error *error) {
    const struct invocation *invocation = job->invocation;
    if (invocation->test)
        return reduce_with_script(&job->reduction, invocation->test, job->source,
                                  &invocation->settings, error);
    const struct subject *subject = subject_find(invocation->arguments.items[0], error);
    if (!subject || reduce_as(job, subject, error))
        return subject;
    struct error second;
    return !job->reduction.best.length && source_is_ir(&job->source) &&
           reduce_as(job, &llc_subject, &second);
}

static void print_summary(const struct job *job) {
    const struct reduction *reduction = &job->reduction;
    const struct finding *finding = &job->finding;
    if (job->invocation->json) {
        print_json_line(
            json_pack("{so so si si sI sb so so}", "file", json_text(job->path), "output",
                      json_text(job->invocation->output), "original_size",
                      (int)reduction->original_size, "reduced_size", (int)reduction->size, "tests",
                      (json_int_t)reduction->tests, "interrupted", (int)interrupted, "signature",
                      json_text(finding->signature), "certainty",
                      json_text(finding->signature ? certainty_name(finding->certainty) : NULL)));
        return;
    }
    fprintf(stderr, "%s from %u instructions to %u, in %" PRIu64 " tests and %.2f s\n",
            interrupted ? "interrupted; so far reduced" : "reduced", reduction->original_size,
            reduction->size, reduction->tests, clock_seconds() - job->started);
    if (finding->signature)
        fprintf(stderr, "%s, %s: %s\n", verdict_name(finding->verdict),
                certainty_name(finding->certainty), finding->signature);
}

static enum exit_status run_job(struct job *job) {
    struct error error;
    bool ok = reduce_file(job, &error);
    fputs(job->is_terminal ? "\r\033[K" : "", stderr);
    if (!job->reduction.isolates && job->finding.certainty == CERTAINTY_UNREPRODUCED)
        raise(SIGKILL);
    enum exit_status status = ok ? deliver(job->invocation, &job->reduction.best)
                                 : complain("%s", interrupted ? "interrupted" : error.message);
    if (status == EXIT_CLEAN)
        print_summary(job);
    text_free(&job->reduction.best);
    arena_free(&job->arena);
    return status;
}

// A faulty pass can damage the heap, and then the reduction dies or goes astray. So the first
// attempt is a child's, and if that is killed, a slower one follows that survives anything.
static enum exit_status run_attempts(struct job *job) {
    int status = 0;
    first_attempt = fork();
    if (!first_attempt) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        return run_job(job);
    }
    bool ended = first_attempt > 0 && waitpid(first_attempt, &status, 0) > 0 && WIFEXITED(status);
    first_attempt = 0;
    if (ended) {
        arena_free(&job->arena);
        return WEXITSTATUS(status);
    }
    fputs("the pass damages memory; starting again, with a process for each test\n", stderr);
    job->reduction.isolates = true;
    return run_job(job);
}

enum exit_status command_reduce(const struct invocation *invocation) {
    const struct string_list *arguments = &invocation->arguments;
    if (arguments->count != (invocation->test ? 1 : 2) || !invocation->output)
        return complain(
            "the call is `reduce SUBJECT FILE -o OUT` or `reduce --test SCRIPT FILE -o OUT`");
    struct job job = {invocation, arguments->items[arguments->count - 1],
                      .is_terminal = isatty(STDERR_FILENO), .started = clock_seconds()};
    if (is_same_file(job.path, invocation->output))
        return complain("%s: -o names the input, which reduce never changes", job.path);
    struct error error;
    if (!check_writable(invocation->output, &error) ||
        !file_read(&job.arena, job.path, &job.source, &error) ||
        !source_to_text(&job.arena, &job.source, &error)) {
        arena_free(&job.arena);
        return complain("%s", error.message);
    }
    job.reduction = (struct reduction){(uint32_t)invocation->jobs, false, watch, &job};
    job.next_report = job.started + 0.25;
    struct sigaction action = {.sa_handler = interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGHUP, &action, NULL);
    return invocation->test ? run_job(&job) : run_attempts(&job);
}
