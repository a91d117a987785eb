#include "fuzz/subjects/faulty_pass.h"

#include "core/support/strings.h"
#include "fuzz/subjects/mir_format.h"
#include "oracles/known/known.h"

#include <string.h>

static const struct mir_pass *find_c_version(const char *pass) {
    for (const struct subject *const *subject = subjects; *subject; subject++) {
        const struct mir_rules *rules = (*subject)->rules;
        if ((*subject)->format == &mir_format && same_text(rules->llvm_passes, pass))
            return rules->core_pass;
    }
    return NULL;
}

// The judge has one pass, and `earlier` those before it. A C version of that pass knows its
// defects.
static bool name_defect(struct judge judge, struct arena *arena, const char *earlier,
                        const struct mir_function *function, struct outcome *outcome,
                        struct error *error) {
    struct trial before = {.result = function};
    if (*earlier && !reference_run(judge.reference, arena, (struct trial_request){earlier, true},
                                   &function, 1, &before, error))
        return false;
    if (!before.result)
        return true;
    struct outcome alone = *outcome;
    judge.explains = false;
    if ((*earlier || judge.rules->core_pass) &&
        !judge_functions(&judge, arena, &before.result, 1, &alone, error))
        return false;
    if (alone.verdict != outcome->verdict)
        return true;
    outcome->defect = alone.defect;
    return judge.rules->core_pass ||
           find_known_defect(judge, arena, before.result, &alone, &outcome->defect, error);
}

static void name_pass(struct arena *arena, const char *pass, struct outcome *outcome) {
    outcome->symptom = arena_printf(arena, "after %s: %s", pass, outcome->symptom);
    if (outcome->detail)
        outcome->detail =
            arena_printf(arena, "The first pass to break it is %s.\n%s", pass, outcome->detail);
}

bool find_faulty_pass(struct judge judge, struct arena *arena, const struct mir_function *function,
                      struct outcome *outcome, struct error *error) {
    struct mir_rules rules = *judge.rules;
    const char *passes = rules.llvm_passes, *name = passes, *earlier = "";
    judge.rules = &rules;
    for (const char *comma; (comma = strchr(name, ',')); name = comma + 1) {
        struct outcome shorter;
        rules.llvm_passes = arena_strndup(arena, passes, (size_t)(comma - passes));
        if (!judge_functions(&judge, arena, &function, 1, &shorter, error))
            return false;
        if (outcome_is_finding(&shorter)) {
            *outcome = shorter;
            break;
        }
        earlier = rules.llvm_passes;
    }
    rules.llvm_passes = arena_strndup(arena, name, strcspn(name, ","));
    rules.core_pass = find_c_version(rules.llvm_passes);
    if (!name_defect(judge, arena, earlier, function, outcome, error))
        return false;
    if (strchr(passes, ','))
        name_pass(arena, rules.llvm_passes, outcome);
    return true;
}
