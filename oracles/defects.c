#include "oracles/defects.h"

#include "oracles/compare.h"
#include "oracles/guard.h"
#include "oracles/symptom.h"

#include <string.h>

struct core_call {
    const struct mir_pass *pass;
    struct pass_run run;
    struct core_trial trial;
};

static void call_core_pass(void *argument) {
    struct core_call *call = argument;
    call->trial.changed = call->pass->run(call->trial.result, &call->run);
}

// A file may claim properties that a pass can end. LLVM works out those that are not claimed.
static void withdraw_claims(struct mir_function *function) {
    static const char *const properties[] = {"isSSA", "noPhis", "noVRegs"};
    for (size_t i = 0; i < COUNT_OF(properties); i++) {
        const char *claim = mir_find_field(function, properties[i]);
        if (claim && strstr(claim, "true"))
            mir_set_field(function, properties[i], NULL);
    }
}

struct core_trial run_core_pass(struct arena *arena, const struct mir_pass *pass,
                                const struct mir_function *input, defect_set imitate) {
    struct core_call call = {pass, {imitate}, {VERDICT_OK}};
    call.trial.result = mir_function_clone(arena, input);
    struct guard_failure failure;
    if (!guard_run(call_core_pass, &call, &failure))
        return (struct core_trial){failure.verdict, arena_strdup(arena, failure.symptom)};
    if (call.trial.changed)
        withdraw_claims(call.trial.result);
    call.trial.reached = call.run.reached;
    return call.trial;
}

static defect_set defects_of_release(const struct evidence *evidence) {
    defect_set present = 0;
    for (unsigned i = 0; i < evidence->pass->defect_count; i++) {
        unsigned fixed_in = evidence->pass->defects[i].fixed_in;
        present |= (defect_set)(!fixed_in || evidence->release < fixed_in) << i;
    }
    return present;
}

static defect_set lowest(defect_set set) {
    return set & -set;
}

static const struct llvm_defect *first_of(const struct evidence *evidence, defect_set set) {
    return &evidence->pass->defects[__builtin_ctzll(set)];
}

const char *explain_symptom(struct arena *arena, const struct evidence *evidence,
                            const char *symptom) {
    // LLVM has all of its defects at once, and one may lead it to another.
    defect_set present = defects_of_release(evidence);
    defect_set reached = run_core_pass(arena, evidence->pass, evidence->input, present).reached;
    for (defect_set left = (reached ? reached : evidence->reached) & present; left;
         left &= left - 1)
        if (symptom_matches(symptom, first_of(evidence, left)->symptoms))
            return first_of(evidence, left)->name;
    return NULL;
}

// The defects that took part if imitating these gives `result`, and otherwise none.
static defect_set try_imitating(struct arena *arena, const struct evidence *evidence,
                                defect_set imitate, const struct mir_function *result) {
    struct core_trial trial = run_core_pass(arena, evidence->pass, evidence->input, imitate);
    bool same = trial.result && !mir_compare(arena, trial.result, result, 0).found;
    return same ? trial.reached & imitate : 0;
}

const char *explain_result(struct arena *arena, const struct evidence *evidence,
                           const struct mir_function *result, const struct interpreter *interpreter,
                           const struct behaviour *expected) {
    defect_set present = defects_of_release(evidence), suspects = evidence->reached & present;
    if (!suspects)
        return NULL;
    defect_set causes = try_imitating(arena, evidence, present, result);
    // A fork may have mended some of them.
    for (defect_set left = suspects; left && !causes; left &= left - 1)
        causes = try_imitating(arena, evidence, lowest(left), result);
    // Only a defect that can show in any way at all matches an empty symptom.
    if (!causes)
        return explain_symptom(arena, evidence, "");

    bool several = causes != lowest(causes);
    for (defect_set left = causes; left && several && expected; left &= left - 1) {
        struct core_trial alone =
            run_core_pass(arena, evidence->pass, evidence->input, lowest(left));
        if (alone.result && interpreter->compare(arena, expected, alone.result,
                                                 &(struct exec_report){0}) == EXEC_DIFFERENT)
            return first_of(evidence, left)->name;
    }
    return first_of(evidence, causes)->name;
}
