#include "fuzz/findings/investigation.h"

#include "fuzz/findings/confirm.h"
#include "fuzz/findings/errand.h"

#include <stdlib.h>

struct investigation {
    struct errand errand;
    json_t *request; // holds the finding as it stands if the child says nothing
};

struct investigation *investigation_start(const struct suspect *suspect, struct error *error) {
    struct investigation *investigation = calloc(1, sizeof *investigation);
    if (!investigation)
        abort();
    struct arena arena = {0};
    struct session unopened = {suspect->subject, suspect->settings};
    struct finding finding = finding_of_outcome(&arena, &unopened, &suspect->outcome);
    finding.original = finding.reduced = suspect->text;
    investigation->request = investigation_request(&finding, suspect->case_seconds, true);
    investigation->errand.process.apart = true;
    arena_free(&arena);
    if (errand_start(&investigation->errand, "case", json_incref(investigation->request), error))
        return investigation;
    json_decref(investigation->request);
    free(investigation);
    return NULL;
}

int investigation_descriptor(const struct investigation *investigation) {
    return investigation->errand.process.descriptor;
}

bool investigation_done(struct investigation *investigation) {
    return process_has_ended(&investigation->errand.process);
}

struct finding investigation_finish(struct investigation *investigation, struct arena *arena) {
    struct error ignored;
    process_kill(&investigation->errand.process);
    json_t *replies = errand_finish(&investigation->errand, &ignored);
    struct finding finding = {0};
    if (!errand_unpack_last(arena, replies, &finding))
        errand_unpack(arena, investigation->request, &finding);
    json_decref(replies);
    json_decref(investigation->request);
    free(investigation);
    return finding;
}
