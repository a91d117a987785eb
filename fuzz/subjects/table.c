// The table of subjects.
#include "fuzz/subjects/any_pass.h"
#include "fuzz/subjects/mir_format.h"

#include <string.h>

__attribute__((weak)) extern const struct subject gen_pred_subject, operands_subject, sched_subject,
    wqm_subject, wwm_liveness_subject, llc_subject;

static const struct subject *const all[] = {&gen_pred_subject, &wqm_subject, &operands_subject,
                                            &sched_subject, &wwm_liveness_subject};
const struct subject *subjects[6];

__attribute__((constructor)) static void list_subjects(void) {
    for (size_t i = 0, count = 0; i < COUNT_OF(all); i++)
        if (all[i])
            subjects[count++] = all[i];
}

static const struct subject none_subject = {
    .name = "none",
    .summary = "no pass: only read, verify and print",
    .format = &mir_format,
    .rules = &(const struct mir_rules){.stop_before = "finalize-isel"},
    .targets = any_target,
};

const struct subject *subject_find(const char *name, struct error *error) {
    if (strcmp(name, none_subject.name) == 0)
        return &none_subject;
    if (strcmp(name, "llc") == 0 && &llc_subject)
        return &llc_subject;
    if (strncmp(name, ANY_PASS_PREFIX, strlen(ANY_PASS_PREFIX)) == 0)
        return any_pass_subject(name, error);
    struct text known = {0};
    for (const struct subject *const *subject = subjects; *subject; subject++) {
        if (strcmp(name, (*subject)->name) == 0) {
            text_free(&known);
            return *subject;
        }
        text_printf(&known, "%s, ", (*subject)->name);
    }
    fail(error, "unknown subject '%s'; the subjects are %sand pass:NAME", name,
         text_string(&known));
    text_free(&known);
    return NULL;
}
