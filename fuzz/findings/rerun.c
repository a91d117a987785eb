#include "fuzz/findings/rerun.h"

#include "core/support/clock.h"
#include "fuzz/findings/errand.h"
#include "fuzz/findings/signature.h"
#include "fuzz/reduce/reduce.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The first bound is met by a case that will not shrink, and the second by slow oracles.
enum { TEST_LIMIT = 20000, SECONDS_LIMIT = 30 };

// A finding's files are used from other folders.
static const char *make_absolute(struct arena *arena, const char *path) {
    if (!path || *path == '/' || !strchr(path, '/'))
        return path;
    char *folder = get_current_dir_name();
    path = folder ? arena_printf(arena, "%s/%s", folder, path) : path;
    free(folder);
    return path;
}

struct finding finding_of_outcome(struct arena *arena, const struct session *session,
                                  const struct outcome *outcome) {
    bool fails = outcome_is_finding(outcome);
    const char *signature = fails ? outcome_signature(arena, session->subject, outcome) : "ok";
    return (struct finding){
        .id = finding_id(arena, signature),
        .signature = signature,
        .subject = session->subject->name,
        .verdict = outcome->excused ? VERDICT_OK : outcome->verdict,
        .blame = outcome->blame,
        .certainty = CERTAINTY_UNCHECKED,
        .count = 1,
        .original_size = outcome->instructions,
        .reduced_size = outcome->instructions,
        .symptom = outcome->symptom,
        .detail = outcome->detail,
        .defect = outcome->defect,
        .reference = session->reference ? arena_strdup(arena, session->reference) : NULL,
        .llc = session->llc ? arena_strdup(arena, session->llc)
                            : make_absolute(arena, session->settings.llc),
        .plugin = make_absolute(arena, session->settings.plugin),
        .extension = session->subject->format->extension,
    };
}

struct outcome outcome_of_finding(const struct finding *finding) {
    return (struct outcome){finding->verdict, finding->blame, finding->reduced_size,
                            .defect = finding->defect, .symptom = finding->symptom};
}

// Reads a finding's reduced case. The caller closes the session that this returns.
static struct session *open_case(struct arena *arena, const struct finding *finding, bool reparse,
                                 struct test_case *test_case, struct error *error) {
    struct settings settings = {.llc = finding->llc, .plugin = finding->plugin, .reparse = reparse};
    const struct subject *subject = subject_find(finding->subject, error);
    struct session *session = subject ? session_open_for_files(subject, &settings, error) : NULL;
    struct source source = {"case", finding->reduced, strlen(finding->reduced)};
    struct case_list list = {0};
    if (session && subject->format->read(session, arena, source, &list, error) &&
        (list.cases.count == 1 || fail(error, "the text holds %u cases", list.cases.count))) {
        *test_case = list.cases.items[0];
        return session;
    }
    session_close(session);
    return NULL;
}

static bool check_here(struct arena *arena, const struct finding *finding, bool reparse,
                       struct finding *result, struct error *error) {
    struct test_case test_case;
    struct outcome outcome;
    struct session *session = open_case(arena, finding, reparse, &test_case, error);
    bool ok =
        session && session->subject->format->check(session, arena, &test_case, 1,
                                                   CHECK_THOROUGH | CHECK_EXPLAIN, &outcome, error);
    if (ok) {
        *result = finding_of_outcome(arena, session, &outcome);
        if (outcome_is_finding(&outcome))
            result->signature = signature_of_reduced(arena, session->subject, &outcome);
        result->id = finding_id(arena, result->signature);
        outcome.defect = NULL;
        if (result->defect)
            result->alias = signature_of_reduced(arena, session->subject, &outcome);
    }
    session_close(session);
    return ok;
}

struct watcher {
    struct finding *finding;
    bool replies; // with each gain, so that a crash loses none
    uint64_t gains_sent;
    double deadline;
};

static bool watch(const struct reduction *reduction) {
    struct watcher *watcher = reduction->context;
    if (watcher->replies && reduction->gains > watcher->gains_sent) {
        struct finding reply = *watcher->finding;
        reply.reduced = reduction->best.chars;
        errand_reply(errand_pack(&reply));
        watcher->gains_sent = reduction->gains;
    }
    return reduction->tests < TEST_LIMIT && clock_seconds() < watcher->deadline;
}

static bool reduce_here(struct arena *arena, struct finding *finding, bool reparse, bool replies,
                        struct error *error) {
    struct watcher watcher = {finding, replies, .deadline = clock_seconds() + SECONDS_LIMIT};
    // A reduction that has to go through LLVM's parser is a second, careful attempt.
    struct reduction reduction = {1, reparse, watch, &watcher};
    struct outcome cause = outcome_of_finding(finding);
    struct test_case test_case;
    struct session *session = open_case(arena, finding, reparse, &test_case, error);
    bool ok = session && reduce_case(&reduction, session, &test_case, &cause, error);
    watch(&reduction);
    if (reduction.gains)
        finding->reduced = text_keep(arena, &reduction.best);
    text_free(&reduction.best);
    session_close(session);
    return ok;
}

// Runs a step in a child, and takes its last reply.
static bool run_step(struct arena *arena, const char *step, const struct rerun *rerun,
                     const struct finding *finding, struct finding *reply, struct error *trouble) {
    struct finding sent = *finding;
    sent.original = sent.ir = NULL;
    json_t *request = errand_pack(&sent);
    json_object_set_new(request, "reparse", json_boolean(rerun->reparse));
    json_object_set_new(request, "seconds", json_real(rerun->case_seconds));
    struct errand errand = {0};
    if (!errand_start(&errand, step, request, trouble))
        return false;
    json_t *replies = errand_finish(&errand, trouble);
    bool replied = errand_unpack_last(arena, replies, reply);
    json_decref(replies);
    return replied;
}

bool rerun_check(struct arena *arena, const struct rerun *rerun, struct finding *finding,
                 struct error *error) {
    struct finding result;
    if (rerun->here ? !check_here(arena, finding, rerun->reparse, &result, error)
                    : !run_step(arena, "check", rerun, finding, &result, error))
        return false;
    finding->id = result.id;
    finding->signature = result.signature;
    finding->verdict = result.verdict;
    finding->blame = result.blame;
    finding->reduced_size = result.reduced_size;
    finding->symptom = result.symptom;
    finding->detail = result.detail;
    finding->defect = result.defect;
    finding->alias = result.alias;
    finding->reference = result.reference;
    finding->llc = result.llc;
    return true;
}

bool rerun_reduce(struct arena *arena, const struct rerun *rerun, struct finding *finding) {
    struct finding reply;
    struct error trouble;
    if (rerun->here)
        return reduce_here(arena, finding, rerun->reparse, false, &trouble);
    if (run_step(arena, "reduce", rerun, finding, &reply, &trouble))
        finding->reduced = reply.reduced;
    return !trouble.message[0];
}

bool rerun_serve_check(struct arena *arena, const json_t *request, struct error *error) {
    struct finding finding, result;
    if (!errand_unpack_case(arena, request, &finding, error) ||
        !check_here(arena, &finding, json_is_true(json_object_get(request, "reparse")), &result,
                    error))
        return false;
    errand_reply(errand_pack(&result));
    return true;
}

bool rerun_serve_reduce(struct arena *arena, const json_t *request, struct error *error) {
    struct finding finding;
    return errand_unpack_case(arena, request, &finding, error) &&
           reduce_here(arena, &finding, json_is_true(json_object_get(request, "reparse")), true,
                       error);
}
