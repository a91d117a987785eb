#include "fuzz/subjects/table.h"

#include "core/support/strings.h"
#include "fuzz/subjects/any_pass.h"
#include "fuzz/subjects/mir_format.h"

#include <string.h>

const struct subject *const subjects[] = {
    &gen_pred_subject, &wqm_subject, &operands_subject, &sched_subject, &wwm_liveness_subject, NULL,
};

static const struct subject none_subject = {
    .name = "none",
    .summary = "no pass: only read, verify and print",
    .format = &mir_format,
    .rules = &(const struct mir_rules){.stop_before = "finalize-isel"},
    .targets = any_target,
};

// These have no generator, so they only take files.
static const struct subject *const file_subjects[] = {&none_subject, &llc_subject, NULL};

static const struct subject *find_in(const struct subject *const *table, const char *name) {
    while (*table && strcmp((*table)->name, name) != 0)
        table++;
    return *table;
}

const struct subject *subject_find(const char *name, struct error *error) {
    if (starts_with(name, ANY_PASS_PREFIX))
        return any_pass_subject(name, error);
    const struct subject *found = find_in(subjects, name);
    if (!found)
        found = find_in(file_subjects, name);
    if (found)
        return found;

    fail(error, "unknown subject '%s'; the subjects are", name);
    for (const struct subject *const *subject = subjects; *subject; subject++)
        fail(error, "%s %s,", error->message, (*subject)->name);
    fail(error, "%s and pass:NAME", error->message);
    return NULL;
}
