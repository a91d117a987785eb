#include "fuzz/findings/confirm.h"

#include "fuzz/findings/errand.h"
#include "fuzz/findings/write_up.h"
#include "fuzz/reduce/reduce.h"
#include "fuzz/subjects/pipeline.h"

#include <string.h>

// How often a case runs when a memory error may be behind it.
enum { DOUBTFUL_RUNS = 3 };

static bool have_same_cause(const struct finding *a, const struct finding *b) {
    struct outcome first = outcome_of_finding(a), second = outcome_of_finding(b);
    return same_cause(&first, &second);
}

static void name_by_outcome(struct arena *arena, struct finding *finding) {
    struct outcome outcome = outcome_of_finding(finding);
    finding->signature = outcome_signature(arena, &(struct subject){finding->subject}, &outcome);
    finding->id = finding_id(arena, finding->signature);
}

// A process that dies outside the guard has still crashed on this case.
static bool run_once(struct arena *arena, const struct rerun *rerun, struct finding *finding) {
    struct error trouble;
    if (rerun_check(arena, rerun, finding, &trouble))
        return true;
    if (strncmp(trouble.message, "SIG", 3) != 0 || strcmp(trouble.message, "SIGKILL") == 0) {
        finding->detail = arena_printf(arena, "It could not be run again: %s\n", trouble.message);
        return false;
    }
    if (finding->verdict != VERDICT_CRASH) {
        finding->verdict = VERDICT_CRASH;
        finding->defect = NULL;
        finding->symptom = arena_printf(arena, "%s outside any pass", trouble.message);
        name_by_outcome(arena, finding);
    }
    return true;
}

// One run settles a failure that is as expected and is not a crash.
static enum certainty run_repeatedly(struct arena *arena, const struct rerun *rerun,
                                     struct finding *finding) {
    const struct finding expected = *finding;
    unsigned failures = 0;
    bool varies = false;
    for (unsigned run = 0; run < DOUBTFUL_RUNS; run++) {
        struct finding result = expected;
        if (!run_once(arena, rerun, &result)) {
            finding->detail = result.detail;
            return CERTAINTY_UNCHECKED;
        }
        bool is_expected = have_same_cause(&result, &expected);
        bool fails = result.verdict != VERDICT_OK && result.verdict != VERDICT_INVALID_INPUT;
        varies |= !fails || (failures && !have_same_cause(&result, finding));
        if (fails && (!failures++ || is_expected))
            *finding = result;
        if (!run && is_expected && result.verdict != VERDICT_CRASH)
            break;
    }
    return !failures ? CERTAINTY_UNREPRODUCED : varies ? CERTAINTY_FLAKY : CERTAINTY_CONFIRMED;
}

void confirm(struct arena *arena, struct rerun *rerun, struct finding *finding) {
    rerun->reparse = true;
    enum certainty certainty = run_repeatedly(arena, rerun, finding);
    if (certainty == CERTAINTY_UNREPRODUCED) {
        // A stale pointer may do harm only with the heap as a directly built function leaves it.
        rerun->reparse = false;
        if (run_repeatedly(arena, rerun, finding) < CERTAINTY_UNREPRODUCED)
            certainty = CERTAINTY_FLAKY;
    }
    finding->certainty = certainty;
}

void choose_reproducer(struct arena *arena, struct finding *finding) {
    struct outcome outcome = outcome_of_finding(finding);
    finding->llc_alone = llc_shows(arena, finding->llc, finding->reduced, &outcome);
    finding->reduced = write_up_lit_test(arena, finding);
}

static bool try_reduction(struct arena *arena, struct rerun rerun, struct finding *finding) {
    struct finding smaller = *finding;
    if (!rerun_reduce(arena, &rerun, &smaller) && !rerun.reparse)
        return false;
    confirm(arena, &rerun, &smaller);
    if (smaller.certainty >= CERTAINTY_UNREPRODUCED || !have_same_cause(&smaller, finding))
        return false;
    if (finding->certainty == CERTAINTY_FLAKY)
        smaller.certainty = CERTAINTY_FLAKY;
    *finding = smaller;
    return true;
}

// A shape is taken only from a reduced case.
static void confirm_original(struct arena *arena, struct rerun rerun, struct finding *finding) {
    if (finding->verdict == VERDICT_HANG && finding->reduced_size)
        rerun.case_seconds = hang_seconds(finding->reduced_size);
    confirm(arena, &rerun, finding);
    name_by_outcome(arena, finding);
    finding->original_size = finding->reduced_size;
}

json_t *investigation_request(const struct finding *finding, double case_seconds, bool reduce) {
    json_t *request = errand_pack(finding);
    json_object_set_new(request, "seconds", json_real(case_seconds));
    json_object_set_new(request, "reduce", json_boolean(reduce));
    return request;
}

bool investigation_serve(struct arena *arena, const json_t *request, struct error *error) {
    struct finding finding;
    if (!errand_unpack_case(arena, request, &finding, error))
        return false;
    // This process is new too. It is enough for a known defect that harms no memory.
    struct rerun rerun = {.here = finding.defect && finding.verdict > VERDICT_HANG,
                          .case_seconds = json_number_value(json_object_get(request, "seconds"))};
    confirm_original(arena, rerun, &finding);
    errand_reply(errand_pack(&finding));
    if (!json_is_true(json_object_get(request, "reduce")))
        return true;

    // The fast way can die of a damaged heap, or reach a case that does not fail as text.
    if (finding.certainty < CERTAINTY_UNREPRODUCED && !try_reduction(arena, rerun, &finding)) {
        rerun = (struct rerun){true, .case_seconds = rerun.case_seconds};
        try_reduction(arena, rerun, &finding);
    }
    choose_reproducer(arena, &finding);
    errand_reply(errand_pack(&finding));
    return true;
}
