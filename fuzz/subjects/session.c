// Sessions: a subject with the user's settings, its targets, and its cases.
#include "fuzz/subjects/run_line.h"
#include "fuzz/subjects/subject.h"
#include "oracles/llvm/target.h"

#include <math.h>
#include <string.h>

// The subject's first target of this architecture, or its very first when `triple` is NULL.
static const struct mir_target_spec *find_default(const struct subject *subject,
                                                  const char *triple) {
    for (const struct mir_target_spec *spec = subject->targets; spec->triple; spec++)
        if (!triple || llvm_same_architecture(triple, spec->triple))
            return spec;
    return NULL;
}

static void fill_gaps(struct mir_target_spec *spec, struct mir_target_spec from) {
    spec->triple = spec->triple ? spec->triple : from.triple;
    spec->cpu = spec->cpu ? spec->cpu : from.cpu;
    spec->features = spec->features ? spec->features : from.features;
}

// -mcpu alone names its architecture too.
static const char *find_triple_of_cpu(const struct subject *subject, const char *cpu) {
    struct error ignored;
    for (const struct mir_target_spec *spec = subject->targets; spec->triple; spec++)
        if (llvm_target((struct mir_target_spec){spec->triple, cpu}, &ignored))
            return spec->triple;
    return NULL;
}

// Completes a spec from the subject's default. Its features belong to its CPU.
static struct mir_target *complete_target(const struct subject *subject,
                                          struct mir_target_spec spec, struct error *error) {
    if (!spec.triple && spec.cpu)
        spec.triple = find_triple_of_cpu(subject, spec.cpu);
    const struct mir_target_spec *fallback = find_default(subject, spec.triple);
    if (!fallback) {
        fail(error, "subject %s does not cover the target '%s'; its default is %s", subject->name,
             spec.triple, subject->targets->triple);
        return NULL;
    }
    fill_gaps(&spec, spec.cpu ? (struct mir_target_spec){fallback->triple} : *fallback);
    return llvm_target(spec, error);
}

struct mir_target_spec session_stated_target(const struct session *session, struct arena *arena,
                                             const struct source *source) {
    struct mir_target_spec spec = session->settings.target;
    struct mir_target_spec run = run_line_read(arena, source).target;
    if (!spec.triple || !run.triple || llvm_same_architecture(spec.triple, run.triple)) {
        // A RUN line with no -mcpu asks for llc's default, not for the subject's.
        if (run.triple && !run.cpu)
            run.cpu = "";
        fill_gaps(&spec, run);
    }
    if (!spec.triple)
        spec.triple = source_triple(arena, source);
    return spec;
}

struct mir_target *session_target_of(struct session *session, const struct source *source,
                                     struct error *error) {
    struct arena arena = {0};
    struct mir_target *target =
        complete_target(session->subject, session_stated_target(session, &arena, source), error);
    if (!target)
        fail(error, "%s: %s", source->name, error->message);
    arena_free(&arena);
    return target;
}

// A CPU or features pin one target; a triple alone keeps all of the subject's of that kind.
static bool choose_targets(struct session *session, struct error *error) {
    const struct subject *subject = session->subject;
    struct mir_target_spec asked = session->settings.target;
    bool pinned = asked.cpu || asked.features || !find_default(subject, asked.triple);
    for (const struct mir_target_spec *spec = subject->targets; spec->triple; spec++) {
        if (!pinned && find_default(subject, asked.triple ? asked.triple : spec->triple) !=
                           find_default(subject, spec->triple))
            continue;
        struct mir_target_spec chosen = asked;
        if (!pinned)
            fill_gaps(&chosen, *spec);
        struct mir_target *target = complete_target(subject, chosen, error);
        if (!target)
            return false;
        if (!subject->format->can_check || subject->format->can_check(session, target, error))
            LIST_PUSH(&session->arena, &session->targets, target);
        if (pinned)
            break;
    }
    return session->targets.count > 0;
}

struct session *session_open_for_files(const struct subject *subject,
                                       const struct settings *settings, struct error *error) {
    struct arena arena = {0};
    struct session *session = ARENA_NEW(&arena, struct session);
    *session = (struct session){.subject = subject, .settings = *settings, .batch_size = 1};
    session->reference = arena_printf(&arena, "LLVM %s", llvm_version());
    session->arena = arena;
    if (!subject->format->open || subject->format->open(session, error))
        return session;
    arena = session->arena;
    arena_free(&arena);
    return NULL;
}

struct session *session_open(const struct subject *subject, const struct settings *settings,
                             struct error *error) {
    struct session *session = session_open_for_files(subject, settings, error);
    if (!session || !subject->targets || choose_targets(session, error))
        return session;
    session_close(session);
    return NULL;
}

void session_close(struct session *session) {
    if (!session)
        return;
    if (session->subject->format->close)
        session->subject->format->close(session);
    struct arena arena = session->arena;
    arena_free(&arena);
}

void session_add_notice(struct session *session, const char *notice) {
    if (!session->notice)
        session->notice = arena_strdup(&session->arena, notice);
    else if (!strstr(session->notice, notice))
        session->notice = arena_printf(&session->arena, "%s\n%s", session->notice, notice);
}

struct test_case session_generate(struct session *session, struct arena *arena, const char *name,
                                  const uint8_t *genome, size_t size) {
    struct genome genes = genome_open(genome, size);
    struct mir_target *target =
        session->targets.items[rng_below(&genes.mix, session->targets.count)];
    return (struct test_case){name, target,
                              session->subject->generate(session, arena, target, name, &genes)};
}

bool session_read(struct session *session, struct arena *arena, struct source source,
                  struct case_list *list, struct error *error) {
    uint32_t earlier = list->cases.count;
    return source_prepare(arena, &source, error) &&
           session->subject->format->read(session, arena, source, list, error) &&
           (list->cases.count > earlier ||
            fail_at(error, source.name, 1, 1, "the file holds nothing to check"));
}

bool session_read_file(struct session *session, struct arena *arena, const char *path,
                       struct case_list *list, struct error *error) {
    struct source source;
    return file_read(arena, path, &source, error) &&
           session_read(session, arena, source, list, error);
}

// LLVM reads a file's whole IR module for each batch, so their number is bounded too.
enum { LEAST_BATCH = 512, MOST_BATCHES = 8 };

bool session_check_each(struct session *session, const struct case_list *list, unsigned check_flags,
                        outcome_visitor *visit, void *context, struct error *error) {
    size_t count = list->cases.count, batch = LEAST_BATCH + count / MOST_BATCHES;
    struct arena scratch = {0};
    bool ok = true;
    for (size_t first = 0; ok && first < count; first += batch) {
        const struct test_case *cases = list->cases.items + first;
        size_t size = count - first < batch ? count - first : batch;
        arena_reset(&scratch);
        struct outcome *outcomes = ARENA_ARRAY(&scratch, struct outcome, size);
        ok = session->subject->format->check(session, &scratch, cases, size, check_flags, outcomes,
                                             error);
        for (size_t i = 0; ok && i < size; i++)
            visit(context, &scratch, &cases[i], &outcomes[i]);
    }
    arena_free(&scratch);
    return ok;
}

uint32_t subject_genes_for_size(const struct subject *subject, uint32_t instructions) {
    float genes = ((float)instructions - subject->base_size) / subject->gene_size;
    return genes < 1 ? 1 : (uint32_t)lroundf(genes);
}

const char *outcome_signature(struct arena *arena, const struct subject *subject,
                              const struct outcome *outcome) {
    if (outcome->defect || outcome->verdict == VERDICT_OK)
        return outcome->defect;
    bool is_ours = outcome->blame & BLAME_CORE && outcome->verdict != VERDICT_DIVERGE;
    return arena_printf(arena, "%s: %s%s%s: %s", subject->name, verdict_name(outcome->verdict),
                        is_ours ? ", blame " : "", is_ours ? blame_name(outcome->blame) : "",
                        outcome->symptom ? outcome->symptom : "");
}

// A format that keeps its source has put the place in the detail.
const char *describe_rejection(struct arena *arena, const char *file,
                               const struct test_case *test_case, const struct outcome *outcome) {
    const char *cause = outcome->detail ? outcome->detail : outcome->symptom;
    int length = (int)strcspn(cause, "\n");
    if (test_case->source && outcome->detail)
        return arena_strndup(arena, cause, (size_t)length);
    return arena_printf(arena, "%s: %s is invalid: %.*s", file, test_case->name, length, cause);
}
