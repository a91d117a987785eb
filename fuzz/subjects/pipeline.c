#include "fuzz/subjects/pipeline.h"

#include "core/support/strings.h"
#include "fuzz/subjects/run_line.h"
#include "oracles/failure_log.h"
#include "oracles/guard.h"
#include "oracles/llc/llc.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

static const char *const kept_flags[] = {
    "O[0-3]",         "O=[0-3]",      "march=*",     "filetype=*",
    "global-isel*",   "fast-isel*",   "*-model=*",   "frame-pointer=*",
    "float-abi=*",    "target-abi=*", "*regalloc=*", "stress-regalloc=*",
    "pre-RA-sched=*", "*misched*",    "enable-*",    "disable-*",
    "verify-*",       "amdgpu-*",     "hexagon-*",   "x86-*",
    "aarch64-*",      "arm-*",        "riscv-*",
};

static const char *const dropped_flags[] = {
    "verify-machineinstrs*", "*print*", "*dump*", "*file=*", "*path=*", "*view*"};

static bool matches_any(const char *name, const char *const *patterns, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (fnmatch(patterns[i], name, 0) == 0)
            return true;
    return false;
}

static bool is_harmless(const char *word) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+,-.:=_";
    return !word[strspn(word, plain)];
}

static bool is_kept(const char *word) {
    const char *name = word + strspn(word, "-");
    return name > word && is_harmless(name) &&
           matches_any(name, kept_flags, COUNT_OF(kept_flags)) &&
           !matches_any(name, dropped_flags, COUNT_OF(dropped_flags));
}

static void add_flag(struct arena *arena, struct pipeline *pipeline, const char *name,
                     const char *value) {
    if (value && *value && is_harmless(value))
        LIST_PUSH(arena, &pipeline->flags, arena_printf(arena, "-%s=%s", name, value));
}

// Without such a flag llc would run other passes, and be blamed for what they make of the file.
static void add_passes(struct arena *arena, struct pipeline *pipeline, const char *name,
                       const char *value) {
    if (value && !is_harmless(value))
        pipeline->refused = value;
    add_flag(arena, pipeline, name, value);
}

// With no triple llc compiles for its host, and would be blamed for failing on a shader.
static void infer_target(struct arena *arena, const char *text, struct mir_target_spec *target) {
    static const struct {
        const char *sign, *triple, *cpu;
    } signs[] = {
        {"@llvm.amdgcn.", "amdgcn", "gfx1030"},
        {" amdgpu_", "amdgcn", "gfx1030"},
        {"@llvm.hexagon.", "hexagon", "hexagonv66"},
    };
    if (target->triple || source_triple(arena, &(struct source){"case", text, strlen(text)}))
        return;
    for (size_t i = 0; i < COUNT_OF(signs) && !target->triple; i++)
        if (strstr(text, signs[i].sign)) {
            target->triple = signs[i].triple;
            target->cpu = target->cpu ? target->cpu : signs[i].cpu;
        }
}

static void choose_flags(struct arena *arena, struct pipeline *pipeline,
                         const struct run_line *line, struct mir_target_spec chosen) {
    struct mir_target_spec *target = &pipeline->target;
    target->triple = chosen.triple ? chosen.triple : line->target.triple;
    target->cpu = chosen.cpu ? chosen.cpu : line->target.cpu;
    target->features = chosen.features ? chosen.features : line->target.features;
    infer_target(arena, pipeline->text, target);
    add_flag(arena, pipeline, "mtriple", target->triple);
    add_flag(arena, pipeline, "mcpu", target->cpu);
    add_flag(arena, pipeline, "mattr", target->features);
    // The -passes of a line of opt's are not llc's.
    add_passes(arena, pipeline, "run-pass", is_mir_text(pipeline->text) ? line->passes : NULL);
    for (uint32_t i = 0; i < line->words.count; i++) {
        const char *word = line->words.items[i], *name = word + strspn(word, "-");
        const char *equals = strchrnul(name, '=');
        const char *next = i + 1 < line->words.count ? line->words.items[i + 1] : NULL;
        if (name > word && fnmatch("@(start|stop)-@(before|after)?(=*)", name, FNM_EXTMATCH) == 0) {
            add_passes(arena, pipeline, arena_strndup(arena, name, (size_t)(equals - name)),
                       *equals ? equals + 1 : next);
        } else if (is_kept(word)) {
            LIST_PUSH(arena, &pipeline->flags, word);
            pipeline->is_tuned = true;
        }
    }
}

static const char *replace_run_lines(struct arena *arena, const struct pipeline *pipeline) {
    struct text text = {0};
    text_printf(&text, "%c RUN: llc", is_mir_text(pipeline->text) ? '#' : ';');
    LIST_EACH (flag, &pipeline->flags)
        text_printf(&text, " %s", *flag);
    text_puts(&text, " -verify-machineinstrs -o /dev/null %s\n");
    for (const char *line = pipeline->text, *end; (end = strchr(line, '\n')); line = end + 1)
        if (!strchr("#;", line[strspn(line, " \t")]) ||
            !memmem(line, (size_t)(end - line), "RUN:", 4))
            text_append(&text, line, (size_t)(end + 1 - line));
    return text_keep(arena, &text);
}

struct pipeline *pipeline_read(struct arena *arena, const char *text,
                               struct mir_target_spec chosen) {
    struct run_line line = run_line_read(arena, &(struct source){"case", text, strlen(text)});
    struct pipeline *pipeline = ARENA_NEW(arena, struct pipeline);
    pipeline->text = text;
    choose_flags(arena, pipeline, &line, chosen);
    pipeline->lit_test = replace_run_lines(arena, pipeline);
    return pipeline;
}

const char *choose_llc(const char *llc) {
    return llc ? llc : LINKED_LLC;
}

bool pipeline_run(struct arena *arena, const char *llc, const struct pipeline *pipeline,
                  const char *const *more_flags, struct process *process, struct error *error) {
    LIST(const char *) arguments = {0};
    LIST_PUSH(arena, &arguments, choose_llc(llc));
    LIST_PUSH(arena, &arguments, is_mir_text(pipeline->text) ? "-x=mir" : "-x=ir");
    LIST_EACH (flag, &pipeline->flags)
        LIST_PUSH(arena, &arguments, *flag);
    do
        LIST_PUSH(arena, &arguments, *more_flags);
    while (*more_flags++);
    *process = (struct process){arguments.items, pipeline->text, strlen(pipeline->text),
                                (unsigned)ceil(guard_time_limit())};
    return process_run(process, error);
}

// llc goes on without a CPU or feature that it does not know. That matters if a flag asked for it,
// but not if it is among the attributes that another release of clang wrote.
static const char *find_ignored_flag(struct arena *arena, const struct pipeline *pipeline,
                                     const char *log) {
    const struct mir_target_spec *target = &pipeline->target;
    char *rest = arena_printf(arena, "%s,%s", target->cpu ? target->cpu : "",
                              target->features ? target->features : "");
    for (const char *name; (name = strsep(&rest, ","));) {
        const char *warning = strstr(log, arena_printf(arena, "'%s' is not a recognized ", name));
        if (warning)
            return arena_strndup(arena, warning, strcspn(warning, "(\n") - 1);
    }
    return NULL;
}

static struct outcome outcome_of_run(struct arena *arena, const struct pipeline *pipeline,
                                     const struct process *process) {
    const char *log = text_string(&process->errors);
    const char *ignored = find_ignored_flag(arena, pipeline, log);
    if (ignored)
        return (struct outcome){VERDICT_INVALID_INPUT, .symptom = ignored};
    if (process->timed_out)
        return (struct outcome){VERDICT_HANG, BLAME_LLVM, .symptom = "no progress"};
    if (!process->status)
        return (struct outcome){VERDICT_OK};
    // Old releases exit with 1 after a fatal error, as all do after a complaint about their input.
    struct outcome outcome = failure_log_outcome(arena, log);
    if (outcome.verdict != VERDICT_OK &&
        (process->signal || outcome.verdict != VERDICT_CRASH || strstr(log, "Cannot select")))
        return outcome;
    if (process->signal)
        return (struct outcome){VERDICT_CRASH, BLAME_LLVM,
                                .symptom =
                                    arena_printf(arena, "SIG%s", sigabbrev_np(process->signal))};
    return (struct outcome){VERDICT_INVALID_INPUT, .symptom = failure_log_complaint(arena, log)};
}

static bool run_and_judge(struct arena *arena, const char *llc, const struct pipeline *pipeline,
                          bool symbolize, struct outcome *outcome, struct error *error) {
    const char *const flags[] = {"-verify-machineinstrs", "-o=/dev/null",
                                 symbolize ? NULL : "-disable-symbolication", NULL};
    struct process process;
    if (!pipeline_run(arena, llc, pipeline, flags, &process, error))
        return false;
    *outcome = outcome_of_run(arena, pipeline, &process);
    process_free(&process);
    return true;
}

// The symbolizer takes longer than llc does, so it runs only when frames are all there is to go by.
bool pipeline_judge(struct arena *arena, const char *llc, const struct pipeline *pipeline,
                    struct outcome *outcome, struct error *error) {
    if (!run_and_judge(arena, llc, pipeline, false, outcome, error))
        return false;
    bool has_message = outcome->verdict != VERDICT_CRASH ||
                       strstr(outcome->symptom, "fatal error") ||
                       strstr(outcome->symptom, "Assertion");
    return has_message || run_and_judge(arena, llc, pipeline, true, outcome, error);
}

bool llc_shows(struct arena *arena, const char *llc, const char *text,
               const struct outcome *failure) {
    struct run_line line = run_line_read(arena, &(struct source){"case", text, strlen(text)});
    if (failure->verdict > VERDICT_INVALID_OUTPUT || failure->blame == BLAME_CORE ||
        !line.words.count || strcmp(line.words.items[0], "llc") != 0)
        return false;
    const struct pipeline *pipeline = pipeline_read(arena, text, (struct mir_target_spec){0});
    struct outcome outcome;
    struct error ignored;
    return run_and_judge(arena, llc, pipeline, false, &outcome, &ignored) &&
           outcome.verdict == failure->verdict;
}
