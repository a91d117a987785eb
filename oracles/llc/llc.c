#include "oracles/llc/llc.h"

#include "core/support/strings.h"
#include "oracles/failure_log.h"
#include "oracles/guard.h"
#include "oracles/process.h"
#include "oracles/symptom.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

// What an llc run may take beyond the time limit of one case.
enum { BYTES_PER_SECOND = 100000, COMPILE_SECONDS = 600 };

struct command {
    struct arena *arena;
    LIST(const char *) words;
};

static void add_word(struct command *command, const char *word) {
    LIST_PUSH(command->arena, &command->words, word);
}

static void add_option(struct command *command, const char *option, const char *value) {
    if (value && *value)
        add_word(command, arena_printf(command->arena, "%s=%s", option, value));
}

// Reads standard input and writes standard output.
static struct command start_command(const struct llc *llc, struct arena *arena,
                                    const struct mir_target *target) {
    struct command command = {arena};
    add_word(&command, llc->path);
    add_option(&command, "-load", llc->plugin);
    add_option(&command, "-mtriple", target->spec.triple);
    add_option(&command, "-mcpu", target->spec.cpu);
    add_option(&command, "-mattr", target->spec.features);
    add_word(&command, "-o=-");
    add_word(&command, "-disable-symbolication"); // it takes ten times as long as the crash
    return command;
}

static bool run_command(struct command *command, const char *input, size_t length, unsigned seconds,
                        struct process *process, struct error *error) {
    add_word(command, NULL);
    *process = (struct process){.arguments = command->words.items,
                                .input = input,
                                .input_length = length,
                                .cpu_seconds = seconds};
    return process_run(process, error);
}

static bool run_passes(const struct llc *llc, struct arena *arena, const struct mir_target *target,
                       const char *passes, const struct text *file, struct process *process,
                       struct error *error) {
    struct command command = start_command(llc, arena, target);
    add_word(&command, "-x=mir");
    add_word(&command, "-verify-machineinstrs");
    add_option(&command, "-run-pass", *passes ? passes : "none");
    unsigned seconds = (unsigned)guard_time_limit() + 1 + file->length / BYTES_PER_SECOND;
    return run_command(&command, file->chars, file->length, seconds, process, error);
}

bool llc_open(struct arena *arena, const char *path, const char *plugin, struct llc *llc,
              struct error *error) {
    *llc = (struct llc){path ? path : LINKED_LLC, plugin};
    const char *load = plugin ? arena_printf(arena, "-load=%s", plugin) : NULL;
    struct process process = {
        (const char *[]){llc->path, load ? load : "--version", load ? "--version" : NULL, NULL},
        .cpu_seconds = 10};
    if (!process_run(&process, error))
        return false;
    const char *version = strstr(text_string(&process.output), "LLVM version ");
    if (version) {
        version += strlen("LLVM version ");
        llc->version = arena_strndup(arena, version, strcspn(version, " \r\n"));
        llc->release = (unsigned)strtoul(version, NULL, 10);
    }
    const char *log = text_string(&process.errors);
    bool ok =
        version || fail(error, "%s is not an llc: --version names no LLVM release", llc->path);
    if (ok && strstr(log, "load request ignored"))
        ok = fail(error, "%s cannot load the plugin: %s", llc->path,
                  failure_log_complaint(arena, log));
    process_free(&process);
    return ok;
}

bool llc_can_run(const struct llc *llc, const struct mir_target *target, const char *passes,
                 struct error *error) {
    struct arena arena = {0};
    struct text empty_module = {0};
    text_puts(&empty_module, "--- |\n  ; no functions\n...\n");
    struct process process;
    bool ok = run_passes(llc, &arena, target, passes, &empty_module, &process, error);
    const char *log = text_string(&process.errors);
    if (ok && (process.status != 0 || strstr(log, "not a recognized processor")))
        ok =
            fail(error, "%s (LLVM %s) cannot run %s for %s %s: %s", llc->path, llc->version, passes,
                 target->spec.triple, target->spec.cpu, failure_log_complaint(&arena, log));
    process_free(&process);
    text_free(&empty_module);
    arena_free(&arena);
    return ok;
}

static size_t find_culprit(struct arena *arena, const struct batch *batch, const char *log) {
    const char *name = failure_log_function(arena, log);
    size_t index = 0;
    while (index < batch->count && !same_text(batch->functions[index]->name, name))
        index++;
    return index;
}

// A failure before any pass has started is the input's.
static struct trial explain_failure(struct arena *arena, const struct process *process) {
    const char *log = arena_strdup(arena, text_string(&process->errors));
    if (process->timed_out)
        return (struct trial){VERDICT_HANG, "no progress"};
    bool in_pass = strstr(log, "Running pass '") || strstr(log, "# After ");
    const char *complaint = symptom_of_verifier_log(arena, log);
    // The verifier aborts once it has reported everything. Any other end is a crash on the way.
    if (complaint && (!process->signal || process->signal == SIGABRT))
        return (struct trial){in_pass ? VERDICT_INVALID_OUTPUT : VERDICT_INVALID_INPUT, complaint,
                              log};
    const char *crash = symptom_of_crash_log(arena, log, process->signal);
    // A stack overflow or a ruined heap can kill llc before it says where it was.
    if (crash && (in_pass || !strstr(log, "Stack dump")))
        return (struct trial){VERDICT_CRASH, crash};
    return (struct trial){VERDICT_INVALID_INPUT, crash ? crash : failure_log_complaint(arena, log)};
}

static bool run_stage(const struct llc *llc, struct arena *arena, struct batch *batch,
                      const char *passes, struct text *output, struct error *error) {
    struct process process;
    if (!run_passes(llc, arena, batch->functions[0]->target, passes, batch->file, &process, error))
        return false;
    if (process.status == 0) {
        *output = process.output;
        process.output = (struct text){0};
    } else {
        batch->aborted = true;
        batch->failure = explain_failure(arena, &process);
        batch->culprit = find_culprit(arena, batch, text_string(&process.errors));
    }
    process_free(&process);
    return true;
}

bool llc_run_batch(const struct llc *llc, struct arena *arena, struct batch *batch,
                   struct error *error) {
    if (!run_stage(llc, arena, batch, batch->request.passes, &batch->after, error))
        return false;
    return batch->aborted || !batch->wants_input ||
           run_stage(llc, arena, batch, "", &batch->before, error);
}

static bool compile(const struct llc *llc, struct arena *arena, const struct mir_target *target,
                    const char *pass, struct source *source, struct error *error) {
    struct command command = start_command(llc, arena, target);
    add_option(&command, "-stop-before", pass);
    struct process process;
    if (!run_command(&command, source->chars, source->length, COMPILE_SECONDS, &process, error))
        return false;

    bool ok = process.status == 0;
    if (ok) {
        source->length = process.output.length;
        source->chars = text_keep(arena, &process.output);
    } else {
        const char *log = text_string(&process.errors);
        const char *crash = symptom_of_crash_log(arena, log, process.signal);
        fail(error, "%s",
             crash ? arena_printf(arena, "%s: llc fails before %s: %s", source->name, pass, crash)
                   : complaint_about_file(arena, source->name, failure_log_complaint(arena, log)));
    }
    process_free(&process);
    return ok;
}

static bool name_values(struct arena *arena, struct source *ir, struct error *error) {
    struct command command = {arena};
    add_word(&command, MIRFUZZ_LLVM_TOOLS "/opt");
    add_word(&command, "-passes=instnamer");
    add_word(&command, "-S");
    struct process process;
    if (!run_command(&command, ir->chars, ir->length, COMPILE_SECONDS, &process, error))
        return false;
    bool ok = process.status == 0 || fail(error, "%s: opt cannot name its values", ir->name);
    ir->length = process.output.length;
    ir->chars = text_keep(arena, &process.output);
    process_free(&process);
    return ok;
}

// In MIR, a stack object finds its alloca by name. Clang gives none, and a pass may then crash as
// it never would in llc's pipeline.
bool llc_compile(const struct llc *llc, struct arena *arena, const struct mir_target *target,
                 const char *pass, struct source *source, struct error *error) {
    struct source ir = *source;
    if (!compile(llc, arena, target, pass, source, error))
        return false;
    if (strcmp(llc->path, LINKED_LLC) != 0 || !strstr(source->chars, "name: '', type: default"))
        return true;
    *source = ir;
    return name_values(arena, source, error) && compile(llc, arena, target, pass, source, error);
}
