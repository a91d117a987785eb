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
        .reference = session->reference,
        .llc = make_absolute(arena, session->settings.llc),
        .plugin = make_absolute(arena, session->settings.plugin),
        .extension = session->subject->format->extension,
    };
}

struct outcome outcome_of_finding(const struct finding *finding) {
    return (struct outcome){finding->verdict, finding->blame, finding->reduced_size,
                            .defect = finding->defect, .symptom = finding->symptom};
}

// Runs a step on the reduced case, and takes its last reply.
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
    struct finding reply;
    if (!run_step(arena, "check", rerun, finding, &reply, error))
        return false;
    finding->id = reply.id;
    finding->signature = reply.signature;
    finding->verdict = reply.verdict;
    finding->blame = reply.blame;
    finding->reduced_size = reply.reduced_size;
    finding->symptom = reply.symptom;
    finding->detail = reply.detail;
    finding->defect = reply.defect;
    finding->reference = reply.reference;
    return true;
}

bool rerun_reduce(struct arena *arena, const struct rerun *rerun, struct finding *finding) {
    struct finding reply;
    struct error trouble;
    if (run_step(arena, "reduce", rerun, finding, &reply, &trouble))
        finding->reduced = reply.reduced;
    return !trouble.message[0];
}

// In the child.

struct hearing {
    struct finding finding;
    struct session *session;
    struct test_case test_case;
    uint64_t gains_sent;
    double deadline;
};

// Reads the case of a request. The caller closes the session, if there is one.
static bool hear(struct arena *arena, const json_t *request, struct hearing *hearing,
                 struct error *error) {
    const struct finding *finding = &hearing->finding;
    if (!errand_unpack(arena, request, &hearing->finding) || !finding->reduced)
        return fail(error, "the request holds no case");
    struct settings settings = {.llc = finding->llc,
                                .plugin = finding->plugin,
                                .reparse = json_is_true(json_object_get(request, "reparse"))};
    const struct subject *subject = subject_find(finding->subject, error);
    struct source source = {"case", finding->reduced, strlen(finding->reduced)};
    struct case_list list = {0};
    if (!subject || !(hearing->session = session_open_for_files(subject, &settings, error)) ||
        !subject->format->read(hearing->session, arena, source, &list, error))
        return false;
    if (list.cases.count != 1)
        return fail(error, "the request holds %u cases", list.cases.count);
    hearing->test_case = list.cases.items[0];
    return true;
}

bool rerun_serve_check(struct arena *arena, const json_t *request, struct error *error) {
    struct hearing hearing = {0};
    struct outcome outcome;
    bool ok =
        hear(arena, request, &hearing, error) &&
        hearing.session->subject->format->check(hearing.session, arena, &hearing.test_case, 1,
                                                CHECK_THOROUGH | CHECK_EXPLAIN, &outcome, error);
    if (ok) {
        struct finding reply = finding_of_outcome(arena, hearing.session, &outcome);
        if (outcome_is_finding(&outcome))
            reply.signature = signature_of_reduced(arena, hearing.session->subject, &outcome);
        reply.id = finding_id(arena, reply.signature);
        errand_reply(errand_pack(&reply));
    }
    session_close(hearing.session);
    return ok;
}

static bool send_gains(const struct reduction *reduction) {
    struct hearing *hearing = reduction->context;
    if (reduction->gains > hearing->gains_sent) {
        hearing->finding.reduced = reduction->best.chars;
        hearing->gains_sent = reduction->gains;
        errand_reply(errand_pack(&hearing->finding));
    }
    return reduction->tests < TEST_LIMIT && clock_seconds() < hearing->deadline;
}

bool rerun_serve_reduce(struct arena *arena, const json_t *request, struct error *error) {
    struct hearing hearing = {.deadline = clock_seconds() + SECONDS_LIMIT};
    struct reduction reduction = {1, send_gains, &hearing};
    bool ok = hear(arena, request, &hearing, error);
    struct outcome cause = outcome_of_finding(&hearing.finding);
    ok = ok && reduce_case(&reduction, hearing.session, &hearing.test_case, &cause, error);
    send_gains(&reduction);
    text_free(&reduction.best);
    session_close(hearing.session);
    return ok;
}
