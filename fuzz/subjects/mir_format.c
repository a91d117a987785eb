#include "fuzz/subjects/mir_format.h"

#include "core/mir/parse.h"
#include "core/mir/print.h"
#include "fuzz/paths.h"
#include "fuzz/subjects/faulty_pass.h"
#include "fuzz/subjects/run_line.h"
#include "oracles/defects.h"
#include "oracles/judge.h"
#include "oracles/llvm/run.h"
#include "oracles/llvm/target.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Starting llc costs as much as a few hundred cases, and a crash has the batch run again.
enum { LLC_BATCH_SIZE = 256 };

struct mir_state {
    struct llc llc;
    struct reference reference;
    struct judge judge;
    LIST(const struct mir_target *) usable_targets; // that the llc is known to take
    LIST(struct mir_target *) foreign_targets;      // ours to free
    struct names forms;                             // whether the reference accepts each
};

static const struct mir_rules *rules_of(const struct session *session) {
    return session->subject->rules;
}

static unsigned linked_release(void) {
    return (unsigned)strtoul(llvm_version(), NULL, 10);
}

// Set-up puts the llc of an old release that a subject needs beside the product's data.
static const char *find_old_llc(struct session *session, unsigned release) {
    const char *relative = arena_printf(&session->arena, "llvm-%u/bin/llc", release);
    const char *path = data_path(&session->arena, relative);
    if (access(path, X_OK) == 0)
        return session->llc = path;
    session->reference = "no reference";
    session_add_notice(
        session, arena_printf(&session->arena,
                              "%s: LLVM %u is not installed, so only execution judges the C pass. "
                              "To add it, put micromamba, mamba or conda on PATH and run "
                              "scripts/build, or pass --llc PATH.",
                              session->subject->name, release));
    return NULL;
}

static bool check_linked_passes(struct arena *arena, const char *passes, struct error *error) {
    char *rest = passes ? arena_strdup(arena, passes) : NULL;
    for (const char *name; (name = strsep(&rest, ","));)
        if (!llvm_has_pass(name))
            return fail(error, "LLVM %s has no pass '%s'", llvm_version(), name);
    return true;
}

static bool open_mir(struct session *session, struct error *error) {
    const struct mir_rules *rules = rules_of(session);
    const struct settings *settings = &session->settings;
    struct mir_state *state = session->state = ARENA_NEW(&session->arena, struct mir_state);
    state->reference = (struct reference){NULL, linked_release(), settings->reparse};
    state->judge = (struct judge){rules, &state->reference};

    const char *llc = settings->llc;
    if (!llc && rules->release)
        llc = find_old_llc(session, rules->release);
    if (!llc && rules->release) {
        state->judge.reference = NULL;
        return true;
    }
    // A plugin is linked against the shared LLVM, so only an llc can load it.
    if (!llc && !settings->plugin)
        return check_linked_passes(&session->arena, rules->llvm_passes, error);
    if (!llc_open(&session->arena, llc, settings->plugin, &state->llc, error))
        return false;
    state->reference = (struct reference){&state->llc, state->llc.release};
    state->judge.other_release =
        state->llc.release != (rules->release ? rules->release : linked_release());
    session->reference = arena_printf(&session->arena, "LLVM %s", state->llc.version);
    session->batch_size = LLC_BATCH_SIZE;
    return true;
}

static void close_mir(struct session *session) {
    struct mir_state *state = session->state;
    LIST_EACH (target, &state->foreign_targets)
        mir_target_free(*target);
}

static bool can_check(struct session *session, const struct mir_target *target,
                      struct error *error) {
    struct mir_state *state = session->state;
    const char *passes = rules_of(session)->llvm_passes;
    if (!state->reference.llc)
        return target->tables.context ||
               fail(error, "target '%s' needs --llc PATH", target->spec.triple);
    LIST_EACH (usable, &state->usable_targets)
        if (*usable == target)
            return true;
    if (!llc_can_run(&state->llc, target, passes ? passes : "none", error)) {
        session_add_notice(session, arena_printf(&session->arena, "left out: %s", error->message));
        return false;
    }
    LIST_PUSH(&session->arena, &state->usable_targets, target);
    return true;
}

bool mir_reference_accepts(struct session *session, const char *form,
                           struct mir_function *example) {
    struct mir_state *state = session->state;
    if (!state->reference.llc)
        return true;
    const struct mir_target_spec *spec = &example->target->spec;
    const char *key = arena_printf(example->arena, "%s %s %s", form, spec->cpu, spec->features);
    uint32_t accepted = names_find(&state->forms, key, strlen(key));
    if (accepted != NAME_ABSENT)
        return accepted;

    struct trial trial;
    struct error ignored;
    accepted = reference_run(&state->reference, example->arena, (struct trial_request){""},
                             (const struct mir_function *[]){example}, 1, &trial, &ignored) &&
               trial.verdict == VERDICT_OK;
    names_set(&state->forms, &session->arena, arena_strdup(&session->arena, key), strlen(key),
              accepted);
    if (!accepted)
        session_add_notice(session, arena_printf(example->arena, "left out: %s rejects %s.",
                                                 session->reference, form));
    return accepted;
}

static bool compile_ir(struct session *session, struct arena *arena,
                       const struct mir_target *target, struct source *source,
                       struct error *error) {
    const struct mir_state *state = session->state;
    const struct mir_rules *rules = rules_of(session);
    if (!state->judge.reference)
        return fail(error, "%s: %s", source->name, session->notice);
    struct llc llc = state->llc;
    if (!llc.path)
        llc.path = LINKED_LLC;
    const char *pass = rules->stop_before ? rules->stop_before : rules->llvm_passes;
    return llc_compile(&llc, arena, target, arena_strndup(arena, pass, strcspn(pass, ",")), source,
                       error);
}

// A file that states no target is for the first of the subject's that knows its first opcodes.
static struct mir_target *guess_target(struct session *session, const struct source *source,
                                       struct mir_target *fallback) {
    const char *tried = "";
    for (const struct mir_target_spec *spec = session->subject->targets; spec->triple; spec++) {
        if (llvm_same_architecture(tried, spec->triple))
            continue;
        tried = spec->triple;
        struct error ignored;
        struct mir_parse_options options = {llvm_target(*spec, &ignored), .strict = true};
        struct arena trial = {0};
        bool parses = mir_parse(&trial, source, &options, &(struct mir_module){0}, &ignored);
        arena_free(&trial);
        if (parses)
            return options.target;
    }
    return fallback;
}

static bool covers_one_architecture(const struct subject *subject) {
    for (const struct mir_target_spec *spec = subject->targets; spec->triple; spec++)
        if (!llvm_same_architecture(spec->triple, subject->targets->triple))
            return false;
    return true;
}

// With no C pass, a file of a target that is not linked in can still be printed or sent to an llc.
static struct mir_target *choose_target(struct session *session, struct arena *arena,
                                        const struct source *source, struct error *error) {
    struct mir_state *state = session->state;
    const struct mir_rules *rules = rules_of(session);
    struct mir_target_spec stated = session_stated_target(session, arena, source);
    struct mir_target *target = session_target_of(session, source, error);
    if (target && !stated.triple && !stated.cpu && !covers_one_architecture(session->subject))
        return guess_target(session, source, target);
    if (target || rules->core_pass || !stated.triple)
        return target;
    // What is only printed does not depend on the CPU, so go on as llc does.
    if (!rules->llvm_passes && !llvm_target(stated, &(struct error){0}) &&
        llvm_has_architecture(stated.triple)) {
        session_add_notice(session, arena_printf(arena, "%s; going on without it", error->message));
        stated = (struct mir_target_spec){stated.triple};
    }
    if (llvm_has_architecture(stated.triple) && !state->reference.llc) {
        target = llvm_target(stated, error);
        if (!target)
            fail(error, "%s: %s", source->name, error->message);
        return target;
    }
    target = mir_target_new(stated, NULL);
    LIST_PUSH(&session->arena, &state->foreign_targets, target);
    return target;
}

// A function that is only printed can do without a CPU that LLVM has dropped.
static struct mir_target *retarget_leniently(struct mir_target *target, const char *cpu,
                                             const char *features, struct error *error) {
    struct mir_target *exact = llvm_retarget(target, cpu, features, error);
    return exact ? exact : target;
}

static bool read_mir(struct session *session, struct arena *arena, struct source source,
                     struct case_list *list, struct error *error) {
    const struct mir_state *state = session->state;
    const struct mir_rules *rules = rules_of(session);
    struct mir_target *target = choose_target(session, arena, &source, error);
    bool compiled = source_is_ir(&source);
    if (!target || (compiled && !compile_ir(session, arena, target, &source, error)))
        return false;

    bool is_linked = target->tables.context;
    struct mir_parse_options options = {
        .target = target,
        .retarget = !is_linked           ? NULL
                    : rules->llvm_passes ? llvm_retarget
                                         : retarget_leniently,
        .strict = is_linked && rules->llvm_passes && !rules->release && !state->reference.llc,
    };
    struct mir_module module = {0};
    if (!mir_parse(arena, &source, &options, &module, error))
        return false;
    if (compiled && rules->mend_compiled)
        LIST_EACH (function, &module.functions)
            rules->mend_compiled(*function);
    const struct source *kept = compiled ? NULL : arena_copy(arena, &source, sizeof source);
    LIST_EACH (function, &module.functions)
        LIST_PUSH(arena, &list->cases,
                  (struct test_case){(*function)->name, (*function)->target, *function, kept});
    return true;
}

static struct mir_function **bodies_of(struct arena *arena, const struct test_case *cases,
                                       size_t count) {
    struct mir_function **functions = ARENA_ARRAY(arena, struct mir_function *, count);
    for (size_t i = 0; i < count; i++)
        functions[i] = cases[i].body;
    return functions;
}

static void print_functions(const struct test_case *cases, size_t count, struct text *out) {
    struct arena arena = {0};
    mir_print_module(out, bodies_of(&arena, cases, count), count);
    arena_free(&arena);
}

static void print_mir(struct session *session, const struct test_case *cases, size_t count,
                      struct text *out) {
    const char *passes = rules_of(session)->llvm_passes;
    text_puts(out, "# RUN: llc");
    run_line_print_target(out, &cases[0].target->spec);
    text_printf(out, " -run-pass=%s -verify-machineinstrs -o - %%s\n", passes ? passes : "none");
    print_functions(cases, count, out);
}

// LLVM sees our print of a function, so its line numbers are not those of the user's file.
static void locate_rejections(const struct mir_state *state, struct arena *arena,
                              const struct test_case *cases, size_t count,
                              struct outcome *outcomes) {
    const struct source *parsed = NULL;
    const char *syntax_error = NULL;
    for (size_t i = 0; i < count; i++) {
        const struct source *source = cases[i].source;
        if (outcomes[i].verdict != VERDICT_INVALID_INPUT || !source)
            continue;
        const char *place = llvm_place_of_syntax_error(outcomes[i].symptom);
        if (place && source != parsed && !state->reference.llc) {
            syntax_error = llvm_find_syntax_error(arena, cases[i].target, source);
            parsed = source;
        }
        const char *cause = place ? place + strspn(place, ":0123456789 ") : outcomes[i].detail;
        const struct mir_function *function = cases[i].body;
        outcomes[i].detail =
            place && syntax_error
                ? syntax_error
                : arena_printf(arena, "%s:%u:1: %s", source->name, function->line, cause);
    }
}

static bool check_mir(struct session *session, struct arena *arena, const struct test_case *cases,
                      size_t count, unsigned check_flags, struct outcome *outcomes,
                      struct error *error) {
    const struct mir_state *state = session->state;
    struct judge judge = state->judge;
    judge.effort = check_flags & CHECK_THOROUGH ? EFFORT_THOROUGH : EFFORT_QUICK;
    judge.explains = check_flags & CHECK_EXPLAIN;
    for (size_t i = 0; i < count; i++)
        if (!can_check(session, cases[i].target, error))
            return false;
    const struct mir_function *const *functions =
        (const struct mir_function *const *)bodies_of(arena, cases, count);
    if (!judge_functions(&judge, arena, functions, count, outcomes, error))
        return false;

    bool is_llvm_alone = judge.rules->llvm_passes && !judge.rules->core_pass;
    for (size_t i = 0; is_llvm_alone && i < count; i++)
        if (outcome_is_finding(&outcomes[i]) &&
            !find_faulty_pass(judge, arena, functions[i], &outcomes[i], error))
            return false;
    if (judge.explains)
        locate_rejections(state, arena, cases, count, outcomes);
    return true;
}

static bool transform_mir(struct session *session, struct arena *arena, struct test_case *cases,
                          size_t count, struct text *out, struct error *error) {
    const struct mir_rules *rules = rules_of(session);
    if (rules->llvm_passes && !rules->core_pass)
        return fail(error, "subject %s has no C pass", session->subject->name);
    for (size_t i = 0; i < count && rules->core_pass; i++) {
        struct core_trial trial = run_core_pass(arena, rules->core_pass, cases[i].body, 0);
        if (!trial.result)
            return fail(error,
                        "the C pass failed on '%s' (%s); `mirfuzz check` says whether the "
                        "function is valid",
                        cases[i].name, trial.symptom);
        cases[i].body = trial.result;
    }
    print_functions(cases, count, out);
    return true;
}

const struct case_format mir_format = {
    .extension = ".mir",
    .open = open_mir,
    .close = close_mir,
    .can_check = can_check,
    .read = read_mir,
    .print = print_mir,
    .check = check_mir,
    .transform = transform_mir,
};
