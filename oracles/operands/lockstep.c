#include "oracles/operands/lockstep.h"

#include "core/mir/operands/annotations.h"
#include "core/mir/print.h"
#include "oracles/guard.h"
#include "oracles/llvm/operands.h"
#include "oracles/operands/defects.h"
#include "oracles/operands/text.h"

#include <inttypes.h>

struct reply {
    int64_t answer;
    struct text printed;
};

struct run {
    struct lockstep *lockstep;
    struct arena *arena;
    const struct sequence *sequence;
    struct model model;
    struct llvm_mirror *mirror;
    const struct operation *operation; // the current one
    struct reply ours, theirs;
    enum blame running; // whose code that is
    struct text detail;
    struct outcome outcome;
};

static bool replies_agree(const struct run *run) {
    return run->ours.answer == run->theirs.answer &&
           !strcmp(text_string(&run->ours.printed), text_string(&run->theirs.printed));
}

static void show_instr(struct run *run, const char *side, uint32_t number) {
    text_printf(&run->detail, "  %-5s i%u: ", side, number);
    mir_print_instr(&run->detail, run->model.function, run->model.instrs[number]);
    text_putc(&run->detail, '\n');
}

static void show_reply(struct run *run, const char *side, const struct reply *reply) {
    if (reply->printed.length)
        text_printf(&run->detail, "  %-5s prints %s\n", side, reply->printed.chars);
    else
        text_printf(&run->detail, "  %-5s answers %" PRId64 "\n", side, reply->answer);
}

// Shows the operation's instructions as they now are in the core, then the two replies.
static void show_replies(struct run *run) {
    const struct operation *op = run->operation;
    for (const uint8_t *argument = operation_forms[op->code].arguments; *argument; argument++)
        if (*argument >= ARG_INSTR && *argument <= ARG_THIRD)
            show_instr(run, "with", op->arguments[*argument]);
    show_reply(run, "core", &run->ours);
    show_reply(run, "LLVM", &run->theirs);
}

static void show_states(struct run *run, uint32_t number) {
    struct operation print = {.code = OP_PRINT, .instr = number};
    if (number == SEQUENCE_INSTRS || !run->model.instrs[number])
        return;
    show_instr(run, "core", number);
    // LLVM would print the symbol that has overwritten a metadata node as if it were one.
    bool is_corrupt =
        run->outcome.defect && mir_note(run->model.instrs[number], MIR_DEACTIVATION_SYMBOL).length;
    if (is_corrupt || !model_allows(&run->model, &print))
        return;
    text_printf(&run->detail, "  LLVM  i%u: ", number);
    llvm_mirror_apply(run->mirror, &print, &run->detail);
    text_putc(&run->detail, '\n');
}

static void start_detail(struct run *run, const char *what) {
    const struct sequence *sequence = run->sequence;
    text_truncate(&run->detail, 0);
    text_printf(&run->detail, "%s at operation %td: ", what,
                run->operation - sequence->operations.items + 1);
    operation_print(&run->detail, sequence->scope, run->operation);
    text_putc(&run->detail, '\n');
}

// `what` is NULL if the replies differ. Otherwise it is a part of instruction `number`.
static void record_difference(struct run *run, const char *defect, const char *what,
                              uint32_t number) {
    struct outcome *outcome = &run->outcome;
    const char *difference = arena_printf(run->arena, "the %s differ", what ? what : "answers");
    outcome->verdict = VERDICT_DIVERGE;
    outcome->defect = defect;
    outcome->blame = defect ? BLAME_LLVM : BLAME_CORE;
    outcome->symptom =
        arena_printf(run->arena, "%s: %s", operation_forms[run->operation->code].name, difference);
    if (!run->lockstep->explains)
        return;
    start_detail(run, difference);
    if (what)
        show_states(run, number);
    else
        show_replies(run);
}

static void drop_fragile_notes(struct run *run) {
    for (size_t i = 0; i < COUNT_OF(fragile_notes); i++) {
        struct operation drop = {
            .code = OP_NOTE, .instr = run->operation->instr, .note = fragile_notes[i]};
        model_apply(&run->model, &drop, NULL);
        llvm_mirror_apply(run->mirror, &drop, NULL);
    }
}

// Returns whether the sequence can go on.
static bool handle_difference(struct run *run, const char *what, uint32_t number) {
    const struct operation *op = run->operation;
    const char *defect = what ? find_defect_in_state(&run->model, op)
                              : find_defect_in_answer(&run->model, op, run->theirs.answer);
    if (!defect || !run->outcome.defect)
        record_difference(run, defect, what, number);
    if (!defect || !what)
        return defect;
    drop_fragile_notes(run);
    what = llvm_mirror_compare(run->mirror, &run->model, &number);
    if (what)
        record_difference(run, NULL, what, number);
    return !what;
}

static bool take_step(struct run *run) {
    const struct operation *op = run->operation;
    text_truncate(&run->ours.printed, 0);
    text_truncate(&run->theirs.printed, 0);
    run->ours.answer = run->lockstep->apply(&run->model, op, &run->ours.printed);
    run->running = BLAME_LLVM;
    run->theirs.answer = llvm_mirror_apply(run->mirror, op, &run->theirs.printed);
    if (!replies_agree(run))
        return handle_difference(run, NULL, 0);
    if (operation_family(op->code) == QUERY)
        return true;
    run->outcome.changed = true;
    uint32_t number;
    const char *what = llvm_mirror_compare(run->mirror, &run->model, &number);
    return !what || handle_difference(run, what, number);
}

static void run_sequence(void *argument) {
    struct run *run = argument;
    run->mirror = llvm_mirror_open(&run->model);
    LIST_EACH (operation, &run->sequence->operations) {
        run->operation = operation;
        run->running = BLAME_CORE;
        if (!model_allows(&run->model, operation)) {
            run->lockstep->skipped++;
            continue;
        }
        run->lockstep->applied++;
        run->outcome.executed = true;
        if (!take_step(run))
            break;
    }
    run->running = BLAME_LLVM;
    llvm_mirror_close(run->mirror);
}

static void record_failure(struct run *run, const struct guard_failure *failure) {
    run->outcome.verdict = failure->verdict;
    run->outcome.blame = run->running;
    run->outcome.defect = NULL;
    run->outcome.symptom = arena_strdup(run->arena, failure->symptom);
    if (run->lockstep->explains && run->operation)
        start_detail(run, failure->symptom);
}

struct outcome lockstep_judge(struct lockstep *lockstep, struct arena *arena,
                              const struct sequence *sequence) {
    struct run run = {
        .lockstep = lockstep,
        .arena = arena,
        .sequence = sequence,
        .model = {sequence_function_new(arena, sequence->scope->target)},
        .running = BLAME_LLVM,
        .outcome = {.verdict = VERDICT_OK, .instructions = sequence->operations.count},
    };
    struct guard_failure failure;
    if (!guard_run(run_sequence, &run, &failure))
        record_failure(&run, &failure);
    if (!run.outcome.executed && run.outcome.verdict == VERDICT_OK) {
        run.outcome.verdict = VERDICT_INVALID_INPUT;
        run.outcome.symptom = run.outcome.not_executed = "no operation meets its preconditions";
        text_printf(&run.detail, "%s\n", run.outcome.symptom);
    }
    if (lockstep->explains && run.detail.length)
        run.outcome.detail = arena_strdup(arena, run.detail.chars);
    text_free(&run.detail);
    text_free(&run.ours.printed);
    text_free(&run.theirs.printed);
    return run.outcome;
}
