#include "oracles/judge.h"

#include "core/mir/instr.h"
#include "core/support/strings.h"
#include "oracles/compare.h"
#include "oracles/defects.h"
#include "oracles/diff.h"

#include <string.h>

// All that is known of one case.
struct hearing {
    const struct mir_function *input;
    struct trial llvm, core;
    bool core_changed;
    defect_set reached;
    struct difference difference; // from the C result to LLVM's, when there are both
    const struct behaviour *behaviour;
    const char *not_executed;
};

static bool results_agree(const struct hearing *hearing) {
    return hearing->core.result && hearing->llvm.result && !hearing->difference.found;
}

static void run_core(const struct judge *judge, struct arena *arena, struct hearing *hearing) {
    if (!judge->rules->core_pass || hearing->llvm.verdict == VERDICT_INVALID_INPUT)
        return;
    struct core_trial run = run_core_pass(arena, judge->rules->core_pass, hearing->input, 0);
    hearing->core = (struct trial){run.verdict, run.symptom, .result = run.result};
    hearing->core_changed = run.changed;
    hearing->reached = run.reached;
    if (run.result && hearing->llvm.result)
        hearing->difference = mir_compare(arena, run.result, hearing->llvm.result, 0);
}

static bool is_in_doubt(const struct hearing *hearing) {
    return hearing->llvm.verdict != VERDICT_OK || hearing->core.verdict != VERDICT_OK ||
           hearing->difference.found;
}

// Functions that wait for LLVM's verifier, each with the trial that a complaint goes to.
struct verification {
    LIST(const struct mir_function *) functions;
    LIST(struct objection {
        struct trial *trial;
        enum verdict verdict;
    })
    objections;
};

static void await_verifier(struct verification *queue, struct arena *arena,
                           const struct mir_function *function, struct trial *trial,
                           enum verdict verdict) {
    LIST_PUSH(arena, &queue->functions, function);
    LIST_PUSH(arena, &queue->objections, (struct objection){trial, verdict});
}

static bool run_verifier(const struct judge *judge, struct arena *arena,
                         const struct verification *queue, struct error *error) {
    size_t count = queue->functions.count;
    if (!count || !judge->reference)
        return true;
    bool is_late = judge->rules->live_intervals;
    struct trial_request request = {is_late ? "liveintervals" : "", .out_of_ssa = is_late};
    struct trial *trials = ARENA_ARRAY(arena, struct trial, count);
    if (!reference_run(judge->reference, arena, request, queue->functions.items, count, trials,
                       error))
        return false;
    for (size_t i = 0; i < count; i++) {
        struct objection objection = queue->objections.items[i];
        if (trials[i].verdict != VERDICT_OK)
            *objection.trial = (struct trial){objection.verdict, trials[i].symptom, trials[i].log};
    }
    return true;
}

// A C result that equals LLVM's was verified with it.
static bool verify_core_results(const struct judge *judge, struct arena *arena,
                                struct hearing *hearings, size_t count, struct error *error) {
    struct verification queue = {0};
    for (struct hearing *hearing = hearings; hearing < hearings + count; hearing++)
        if (hearing->core.result && !results_agree(hearing))
            await_verifier(&queue, arena, hearing->core.result, &hearing->core,
                           VERDICT_INVALID_OUTPUT);
    return run_verifier(judge, arena, &queue, error);
}

// An input can pass the verifier only because it looks like SSA, or still have no valid live
// intervals. Then no pass is at fault.
static bool verify_failing_inputs(const struct judge *judge, struct arena *arena,
                                  struct hearing *hearings, const struct outcome *outcomes,
                                  size_t count, struct error *error) {
    struct verification queue = {0};
    for (size_t i = 0; i < count; i++)
        if (judge->rules->live_intervals && outcome_is_finding(&outcomes[i]))
            await_verifier(&queue, arena, hearings[i].input, &hearings[i].llvm,
                           VERDICT_INVALID_INPUT);
    return run_verifier(judge, arena, &queue, error);
}

static void execute_result(const struct judge *judge, struct arena *arena, struct hearing *hearing,
                           struct trial *trial) {
    if (trial->verdict != VERDICT_OK || !trial->result)
        return;
    struct text detail = {0};
    struct exec_report report = {.detail = judge->explains ? &detail : NULL};
    switch (judge->rules->interpreter->compare(arena, hearing->behaviour, trial->result, &report)) {
    case EXEC_DIFFERENT:
        trial->verdict = VERDICT_MISCOMPILE;
        trial->symptom = report.reason;
        trial->log = arena_strdup(arena, text_string(&detail));
        break;
    case EXEC_UNKNOWN:
        hearing->not_executed = report.reason;
        break;
    case EXEC_SAME:
        break;
    }
    text_free(&detail);
}

static void execute(const struct judge *judge, struct arena *arena, struct hearing *hearing) {
    struct exec_report report = {"the subject has no interpreter"};
    if (hearing->llvm.verdict == VERDICT_INVALID_INPUT)
        return;
    if (judge->rules->interpreter)
        hearing->behaviour =
            judge->rules->interpreter->observe(arena, hearing->input, judge->effort, &report);
    if (!hearing->behaviour) {
        hearing->not_executed = report.reason;
        return;
    }
    execute_result(judge, arena, hearing, &hearing->llvm);
    if (results_agree(hearing) && hearing->llvm.verdict == VERDICT_MISCOMPILE)
        hearing->core = hearing->llvm;
    else if (!results_agree(hearing))
        execute_result(judge, arena, hearing, &hearing->core);
}

static const char *name_difference(struct arena *arena, struct difference difference) {
    if (!difference.first && !difference.second)
        return "the blocks differ";
    return arena_printf(arena, "%s in the C result, %s in LLVM's",
                        difference.first ? difference.first->opcode->name : "nothing",
                        difference.second ? difference.second->opcode->name : "nothing");
}

static const char *find_defect(const struct judge *judge, struct arena *arena,
                               const struct hearing *hearing) {
    if (!hearing->reached || hearing->core.verdict != VERDICT_OK)
        return NULL;
    struct evidence evidence = {judge->rules->core_pass, judge->reference->release, hearing->input,
                                hearing->reached};
    if (!hearing->llvm.result)
        return explain_symptom(arena, &evidence, hearing->llvm.symptom);
    bool is_wrong = hearing->llvm.verdict == VERDICT_MISCOMPILE;
    return explain_result(arena, &evidence, hearing->llvm.result, judge->rules->interpreter,
                          is_wrong ? hearing->behaviour : NULL);
}

// A verifier's log starts with a dump of the function, and may know it by another name.
static void quote_first_report(struct text *out, const char *log) {
    const char *line = strstr(log, "*** Bad machine code");
    while (line && *line && *line != '\n') {
        size_t length = strcspn(line, "\n");
        if (!starts_with(line, "- function:"))
            text_printf(out, "%.*s\n", (int)length, line);
        line += length + (line[length] == '\n');
    }
}

static void describe_fault(struct text *out, const char *who, const struct trial *trial) {
    if (trial->verdict == VERDICT_OK)
        return;
    text_printf(out, "%s: %s: %s\n", who, verdict_name(trial->verdict), trial->symptom);
    if (trial->verdict == VERDICT_MISCOMPILE)
        text_puts(out, trial->log);
    else if (trial->log)
        quote_first_report(out, trial->log);
}

static void explain(struct arena *arena, const struct hearing *hearing, struct outcome *outcome) {
    const struct trial *llvm = &hearing->llvm, *core = &hearing->core;
    struct text detail = {0};
    describe_fault(&detail, "LLVM", llvm);
    if (outcome->verdict != VERDICT_INVALID_INPUT && !results_agree(hearing))
        describe_fault(&detail, "C pass", core);

    if (outcome->verdict == VERDICT_MISCOMPILE) {
        outcome->expected = hearing->input;
        outcome->actual = llvm->verdict == VERDICT_MISCOMPILE ? llvm->result : core->result;
    } else if (outcome->verdict == VERDICT_DIVERGE) {
        outcome->expected = core->result;
        outcome->actual = llvm->result;
    }
    if (core->result && llvm->result && hearing->difference.found)
        mir_print_diff(&detail, arena, core->result, "C pass", llvm->result, "LLVM");
    else if (outcome->actual)
        mir_print_diff(&detail, arena, hearing->input, "input", outcome->actual, "result");
    outcome->detail = text_keep(arena, &detail);
}

static bool has_changed(struct arena *arena, const struct hearing *hearing) {
    if (hearing->core.result || !hearing->llvm.result)
        return hearing->core_changed;
    return mir_compare(arena, hearing->input, hearing->llvm.result, MIR_KILLED | MIR_DEAD).found;
}

static struct outcome conclude(const struct judge *judge, struct arena *arena,
                               const struct hearing *hearing) {
    const struct trial *llvm = &hearing->llvm, *core = &hearing->core;
    struct outcome outcome = {llvm->verdict, .instructions = mir_count_instrs(hearing->input),
                              .symptom = llvm->symptom};
    if (llvm->verdict == VERDICT_INVALID_INPUT)
        return outcome;
    outcome.changed = has_changed(arena, hearing);
    outcome.not_executed = hearing->not_executed;
    outcome.executed = !hearing->not_executed;
    if (!is_in_doubt(hearing))
        return outcome;

    outcome.blame = (llvm->verdict != VERDICT_OK ? BLAME_LLVM : BLAME_NONE) |
                    (core->verdict != VERDICT_OK ? BLAME_CORE : BLAME_NONE);
    outcome.defect = find_defect(judge, arena, hearing);
    if (core->verdict < llvm->verdict) {
        outcome.verdict = core->verdict;
        outcome.symptom = core->symptom;
    } else if (outcome.blame == BLAME_NONE) {
        outcome.verdict = VERDICT_DIVERGE;
        outcome.symptom = name_difference(arena, hearing->difference);
        outcome.excused = outcome.defect || judge->other_release;
        outcome.blame = outcome.defect ? BLAME_LLVM : outcome.excused ? BLAME_NONE : BLAME_CORE;
    }
    return outcome;
}

bool judge_functions(const struct judge *judge, struct arena *arena,
                     const struct mir_function *const *functions, size_t count,
                     struct outcome *outcomes, struct error *error) {
    struct trial *trials = ARENA_ARRAY(arena, struct trial, count);
    struct trial_request request = {judge->rules->llvm_passes ? judge->rules->llvm_passes : "",
                                    .wants_result = true};
    if (judge->reference &&
        !reference_run(judge->reference, arena, request, functions, count, trials, error))
        return false;

    struct hearing *hearings = ARENA_ARRAY(arena, struct hearing, count);
    for (size_t i = 0; i < count; i++) {
        if (!judge->reference)
            trials[i] = (struct trial){VERDICT_OK, .input = functions[i]};
        hearings[i] = (struct hearing){trials[i].input, trials[i], {VERDICT_OK}};
        run_core(judge, arena, &hearings[i]);
    }
    if (!verify_core_results(judge, arena, hearings, count, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        execute(judge, arena, &hearings[i]);
        outcomes[i] = conclude(judge, arena, &hearings[i]);
    }
    if (!verify_failing_inputs(judge, arena, hearings, outcomes, count, error))
        return false;

    for (size_t i = 0; i < count; i++) {
        if (hearings[i].llvm.verdict == VERDICT_INVALID_INPUT)
            outcomes[i] = conclude(judge, arena, &hearings[i]);
        if (judge->explains && outcomes[i].verdict != VERDICT_OK)
            explain(arena, &hearings[i], &outcomes[i]);
    }
    return true;
}
