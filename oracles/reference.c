#include "oracles/reference.h"

#include "core/mir/instr.h"
#include "core/mir/parse.h"
#include "core/mir/print.h"
#include "oracles/llvm/run.h"

#include <ctype.h>
#include <string.h>

enum { FIRST_WITH_SSA_FIELD = 20 };

// The common kinds share one test, since a branch on the kind is hard to predict.
static bool is_plain_operand(const struct mir_target *target, const struct mir_operand *operand) {
    int32_t physical = (int32_t)operand->reg; // negative if virtual
    if (operand->kind <= MIR_SUBREG_INDEX)
        return !operand->target_flags && mir_target_knows(target, MIR_SUBREGS, operand->subreg) &&
               physical < (int32_t)target->tables.counts[MIR_REGISTERS];
    if (operand->kind == MIR_REGMASK)
        return operand->regmask->preserved;
    return operand->kind == MIR_METADATA && mir_has(operand->instr, MIR_OP_DEBUG) &&
           (strcmp(operand->text, MIR_STOCK_VARIABLE) == 0 ||
            strcmp(operand->text, MIR_EMPTY_EXPRESSION) == 0);
}

static bool are_plain_annotations(const struct mir_annotations *annotations) {
    for (uint32_t i = 0; i < annotations->memory_count; i++)
        if (!llvm_builds_memory_operand(annotations->memory[i]))
            return false;
    const char *location = annotations->debug_location;
    return !annotations->attributes && (!location || strcmp(location, MIR_STOCK_LOCATION) == 0);
}

static bool is_plain_instr(const struct mir_target *target, const struct mir_instr *instr) {
    if (!mir_has(instr, MIR_OP_DESCRIBED) || instr->flags & (MIR_BUNDLED_PRED | MIR_BUNDLED_SUCC))
        return false;
    if (instr->annotations && !are_plain_annotations(instr->annotations))
        return false;
    MIR_EACH_OPERAND (operand, instr)
        if (!is_plain_operand(target, operand))
            return false;
    return true;
}

bool mir_is_plain(const struct mir_function *function) {
    if (function->ir || function->fields.count || !function->first)
        return false;
    LIST_EACH (vreg, &function->vregs)
        if (vreg->references &&
            (vreg->type || vreg->details || !vreg->reg_class || !vreg->reg_class->allocatable))
            return false;
    MIR_EACH_BLOCK (block, function) {
        if (block->name || block->attributes)
            return false;
        LIST_EACH (live_in, &block->live_ins)
            if (!mir_target_knows(function->target, MIR_REGISTERS, live_in->reg))
                return false;
        MIR_EACH_INSTR (instr, block)
            if (!is_plain_instr(function->target, instr))
                return false;
    }
    return true;
}

// A generator writes functions out in full; a person may leave things for LLVM to fill in.
static bool wants_input(struct trial_request request, const struct mir_function *function) {
    return request.wants_result && function->line;
}

struct runner {
    const struct reference *reference;
    struct arena *arena;
    struct trial_request request;
    struct error *error;
};

// LLVM renumbers metadata as it prints, and a function with no IR has only the stock nodes.
static void restore_stock_metadata(struct mir_function *function) {
    MIR_EACH_BLOCK (block, function)
        MIR_EACH_INSTR (instr, block) {
            if (instr->annotations && instr->annotations->debug_location) {
                struct mir_annotations annotations = *instr->annotations;
                annotations.debug_location = MIR_STOCK_LOCATION;
                instr->annotations = arena_copy(function->arena, &annotations, sizeof annotations);
            }
            MIR_EACH_OPERAND (operand, instr)
                if (operand->kind == MIR_METADATA && isdigit((unsigned char)operand->text[1]))
                    operand->text = MIR_STOCK_VARIABLE;
        }
}

// Finds each function of the batch in a file that LLVM printed. Those it lacks are NULL.
static struct mir_function **read_output(const struct runner *runner, const struct batch *batch,
                                         const struct text *output) {
    struct arena *arena = runner->arena;
    struct source source = {"LLVM's output", arena_strndup(arena, output->chars, output->length),
                            output->length};
    struct mir_parse_options options = {.target = batch->functions[0]->target, .verbatim = true};
    struct mir_module module = {0};
    if (source.length && !mir_parse(arena, &source, &options, &module, runner->error))
        return NULL;

    struct names positions = {0};
    for (uint32_t i = 0; i < batch->count; i++)
        names_set(&positions, arena, batch->functions[i]->name, strlen(batch->functions[i]->name),
                  i);
    struct mir_function **found = ARENA_ARRAY(arena, struct mir_function *, batch->count);
    LIST_EACH (printed, &module.functions) {
        uint32_t i = names_find(&positions, (*printed)->name, strlen((*printed)->name));
        if (i == NAME_ABSENT)
            continue;
        (*printed)->calling_convention = batch->functions[i]->calling_convention;
        (*printed)->attributes = batch->functions[i]->attributes;
        if (!batch->wants_input && !batch->functions[i]->ir)
            restore_stock_metadata(*printed);
        found[i] = *printed;
    }
    return found;
}

static bool collect_results(const struct runner *runner, const struct batch *batch) {
    if (!batch->request.wants_result)
        return true;
    struct mir_function **inputs = read_output(runner, batch, &batch->before);
    struct mir_function **results = inputs ? read_output(runner, batch, &batch->after) : NULL;
    if (!results)
        return false;
    for (size_t i = 0; i < batch->count; i++) {
        struct trial *trial = &batch->trials[i];
        if (inputs[i])
            trial->input = inputs[i];
        trial->result = results[i];
        if (trial->verdict == VERDICT_OK && !trial->result)
            return fail(runner->error, "LLVM printed no function '%s'", batch->functions[i]->name);
    }
    return true;
}

static bool run_batch(const struct runner *runner, struct batch *batch) {
    struct text file = {0};
    mir_print_module(&file, batch->functions, batch->count);
    batch->file = &file;
    bool ok = true;
    if (runner->reference->llc)
        ok = llc_run_batch(runner->reference->llc, runner->arena, batch, runner->error);
    else
        llvm_run_batch(runner->arena, batch);
    ok = ok && (batch->aborted || collect_results(runner, batch));
    batch->file = NULL;
    text_free(&file);
    text_free(&batch->before);
    text_free(&batch->after);
    return ok;
}

// A batch that dies is split around the function that LLVM names, or else in half.
static bool run_isolating(const struct runner *runner, struct mir_function *const *functions,
                          size_t count, struct trial *trials) {
    struct range {
        size_t first, end;
    };
    LIST(struct range) pending = {0};
    LIST_PUSH(runner->arena, &pending, (struct range){0, count});
    while (pending.count) {
        struct range range = LIST_POP(&pending);
        size_t size = range.end - range.first;
        if (!size)
            continue;
        struct batch batch = {runner->request,
                              functions + range.first,
                              trials + range.first,
                              size,
                              .wants_input = wants_input(runner->request, functions[range.first]),
                              .culprit = size};
        if (!run_batch(runner, &batch))
            return false;
        if (!batch.aborted)
            continue;
        bool named = batch.culprit < size || size == 1;
        size_t cut = range.first + (batch.culprit < size ? batch.culprit : size / 2);
        // A parser may stop at one function for a fault of the next, so that one runs alone.
        if (size == 1 || (named && batch.failure.verdict != VERDICT_INVALID_INPUT)) {
            batch.failure.input = trials[cut].input;
            trials[cut] = batch.failure;
        } else if (named) {
            LIST_PUSH(runner->arena, &pending, (struct range){cut, cut + 1});
        }
        LIST_PUSH(runner->arena, &pending, (struct range){cut + named, range.end});
        LIST_PUSH(runner->arena, &pending, (struct range){range.first, cut});
    }
    return true;
}

static bool goes_directly(const struct reference *reference, const struct mir_function *function) {
    return !reference->llc && !reference->reparse && mir_is_plain(function);
}

// Runs the first function as text, with every later one that can share its file.
static bool run_as_text(const struct runner *runner, const struct mir_function *const *functions,
                        size_t count, struct trial *trials, bool *done) {
    struct arena *arena = runner->arena;
    LIST(struct mir_function *) members = {0};
    LIST(size_t) positions = {0};
    struct names taken = {0};
    for (size_t i = 0; i < count; i++) {
        if (done[i] || functions[i]->target != functions[0]->target ||
            functions[i]->ir != functions[0]->ir)
            continue;
        struct mir_function *member = arena_copy(arena, functions[i], sizeof *member);
        member->arena = arena;
        if (runner->request.out_of_ssa && runner->reference->release >= FIRST_WITH_SSA_FIELD)
            mir_set_field(member, "isSSA", "isSSA: false\n");
        if (!member->ir) // then it can take any name
            member->name = arena_printf(arena, "f%zu", i);
        if (names_find(&taken, member->name, strlen(member->name)) != NAME_ABSENT)
            continue;
        names_set(&taken, arena, member->name, strlen(member->name), 0);
        LIST_PUSH(arena, &members, member);
        LIST_PUSH(arena, &positions, i);
        done[i] = true;
    }

    struct trial *gathered = ARENA_ARRAY(arena, struct trial, members.count);
    for (size_t i = 0; i < members.count; i++)
        gathered[i] = trials[positions.items[i]];
    if (!run_isolating(runner, members.items, members.count, gathered))
        return false;
    for (size_t i = 0; i < members.count; i++)
        trials[positions.items[i]] = gathered[i];
    return true;
}

bool reference_run(const struct reference *reference, struct arena *arena,
                   struct trial_request request, const struct mir_function *const *functions,
                   size_t count, struct trial *trials, struct error *error) {
    bool *done = ARENA_ARRAY(arena, bool, count);
    for (size_t i = 0; i < count; i++) {
        trials[i] = (struct trial){VERDICT_OK, .input = functions[i]};
        done[i] = goes_directly(reference, functions[i]);
        if (done[i])
            llvm_run_plain(arena, request, functions[i], wants_input(request, functions[i]),
                           &trials[i]);
    }
    struct runner runner = {reference, arena, request, error};
    for (size_t i = 0; i < count; i++)
        if (!done[i] && !run_as_text(&runner, functions + i, count - i, trials + i, done + i))
            return false;
    return true;
}
