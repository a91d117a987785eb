// The subject `operands`: the core's operand logic against llvm::MachineInstr.
#include "fuzz/generate/operands.h"
#include "fuzz/subjects/table.h"

#include "core/mir/print.h"
#include "fuzz/subjects/run_line.h"
#include "fuzz/subjects/subject.h"
#include "oracles/operands/lockstep.h"
#include "oracles/operands/text.h"

enum { COUNTER_APPLIED, COUNTER_SKIPPED };

static bool open_operands(struct session *session, struct error *error) {
    return (!session->settings.llc && !session->settings.plugin) ||
           fail(error, "subject operands calls the linked LLVM, so it cannot use --llc or -load");
}

static bool read_sequences(struct session *session, struct arena *arena, struct source source,
                           struct case_list *list, struct error *error) {
    struct mir_target *target = session_target_of(session, &source, error);
    struct sequence_file file = {0};
    if (!target || !sequences_parse(arena, target, &source, &file, error))
        return false;
    LIST_EACH (named, &file.sequences)
        LIST_PUSH(arena, &list->cases, (struct test_case){named->name, target, named->sequence});
    return true;
}

static void print_run_line(struct text *out, const struct mir_target *target) {
    text_puts(out, "# RUN: mirfuzz check operands");
    run_line_print_target(out, &target->spec);
    text_puts(out, " %s\n");
}

static void print_sequences(struct session *session, const struct test_case *cases, size_t count,
                            struct text *out) {
    (void)session;
    print_run_line(out, cases[0].target);
    for (size_t i = 0; i < count; i++) {
        const struct sequence *sequence = cases[i].body;
        text_printf(out, "sequence %s\n", cases[i].name);
        LIST_EACH (operation, &sequence->operations) {
            text_puts(out, "  ");
            operation_print(out, sequence->scope, operation);
            text_putc(out, '\n');
        }
    }
}

static bool check_sequences(struct session *session, struct arena *arena,
                            const struct test_case *cases, size_t count, unsigned check_flags,
                            struct outcome *outcomes, struct error *error) {
    (void)error;
    struct lockstep lockstep = {model_apply, .explains = check_flags & CHECK_EXPLAIN};
    for (size_t i = 0; i < count; i++)
        outcomes[i] = lockstep_judge(&lockstep, arena, cases[i].body);
    session->counters[COUNTER_APPLIED] += lockstep.applied;
    session->counters[COUNTER_SKIPPED] += lockstep.skipped;
    return true;
}

// Applies the operation, and appends what came of it as a comment.
static void trace_operation(struct text *out, struct model *model, const struct operation *op) {
    if (!model_allows(model, op)) {
        text_puts(out, " # skipped");
        return;
    }
    bool has_answer = operation_family(op->code) == QUERY || op->code == OP_MARK_KILLED ||
                      op->code == OP_MARK_DEAD;
    text_puts(out, has_answer ? " # " : "");
    int64_t answer = model_apply(model, op, out);
    if (has_answer && op->code != OP_PRINT)
        text_int(out, answer);
}

static void trace_sequence(struct text *out, struct arena *arena, const struct sequence *sequence) {
    struct model model = {sequence_function_new(arena, sequence->scope->target)};
    LIST_EACH (operation, &sequence->operations) {
        text_puts(out, "  ");
        operation_print(out, sequence->scope, operation);
        trace_operation(out, &model, operation);
        text_putc(out, '\n');
    }
    for (uint32_t number = 0; number < SEQUENCE_INSTRS; number++) {
        if (!model.instrs[number])
            continue;
        text_printf(out, "  # i%u: ", number);
        mir_print_instr(out, model.function, model.instrs[number]);
        text_putc(out, '\n');
    }
}

static bool trace_sequences(struct session *session, struct arena *arena, struct test_case *cases,
                            size_t count, struct text *out, struct error *error) {
    (void)session;
    (void)error;
    print_run_line(out, cases[0].target);
    for (size_t i = 0; i < count; i++) {
        text_printf(out, "sequence %s\n", cases[i].name);
        trace_sequence(out, arena, cases[i].body);
    }
    return true;
}

static void *generate(struct session *session, struct arena *arena, struct mir_target *target,
                      const char *name, struct genome *genome) {
    (void)session;
    (void)name;
    return generate_sequence(arena, target, genome);
}

static const struct case_format sequence_format = {
    .extension = ".ops",
    .open = open_operands,
    .read = read_sequences,
    .print = print_sequences,
    .check = check_sequences,
    .transform = trace_sequences,
};

const struct subject operands_subject = {
    .name = "operands",
    .summary = "the operand logic of MachineInstr, on AMDGPU and Hexagon instructions",
    .format = &sequence_format,
    .targets =
        (const struct mir_target_spec[]){
            {"amdgcn", "gfx1030"}, {"amdgcn", "gfx90a"}, {"hexagon", "hexagonv66"}, {0}},
    .generate = generate,
    .base_size = 10,
    .gene_size = 1.8F,
    .shuns_csmith = true,
    .counter_names = (const char *const[]){"operations applied", "operations skipped", NULL},
};
