// A subject is one thing under test. Every command and engine works through this interface, and
// none has a branch for a particular subject.
#pragma once

#include "core/mir/target.h"
#include "core/support/file.h"
#include "core/support/text.h"
#include "fuzz/generate/genome.h"
#include "fuzz/subjects/source.h"
#include "oracles/exec/interpreter.h"
#include "oracles/verdict.h"

// What the user chose. NULL or false means "not given".
struct settings {
    struct mir_target_spec target;
    const char *llc;       // the reference, in place of the linked LLVM
    const char *plugin;    // -load
    const char *scheduler; // -pre-RA-sched
    bool reparse;          // give LLVM every case as text, through its own parser
    bool dot;              // `opt` draws a graph
};

// One function, operation sequence or DAG. It lives in the arena that made it.
struct test_case {
    const char *name;
    struct mir_target *target;
    void *body;                  // what it points to depends on the format
    const struct source *source; // the file that it was read from, if the format keeps it
};

struct case_list {
    LIST(struct test_case) cases;
};

enum { SESSION_COUNTERS = 16 };

// A subject made ready for use, with the user's settings.
struct session {
    const struct subject *subject;
    struct settings settings;
    struct arena arena;                  // freed with the session
    LIST(struct mir_target *) targets;   // that the generator draws from
    uint32_t batch_size;                 // how many cases one `check` likes to get
    const char *reference;               // "LLVM 22.1.8", or the llc's version
    const char *llc;                     // the one that the subject chose for itself, or NULL
    const char *notice;                  // something to tell the user once, or NULL
    uint64_t counters[SESSION_COUNTERS]; // totals, named by the subject's `counter_names`
    void *state;                         // the format's own
};

enum check_flag {
    CHECK_THOROUGH = 1 << 0, // execute on many inputs
    CHECK_EXPLAIN = 1 << 1,  // fill in each failing outcome's `detail`
};

// How a kind of case is read, written and judged. Several subjects may share one.
struct case_format {
    const char *extension; // ".mir"

    // Optional: set up and release `state`, and change `batch_size`, `reference` and `notice`.
    bool (*open)(struct session *session, struct error *error);
    void (*close)(struct session *session);
    // Optional: whether the reference can check cases for this target.
    bool (*can_check)(struct session *session, const struct mir_target *target,
                      struct error *error);

    // Appends a file's cases: text of this format, or IR where the subject can compile it.
    bool (*read)(struct session *session, struct arena *arena, struct source source,
                 struct case_list *list, struct error *error);
    // Appends one file that `read` takes back with no settings. The cases share a target, and come
    // from one file or from the generator.
    void (*print)(struct session *session, const struct test_case *cases, size_t count,
                  struct text *out);
    // Judges each case, leaving it unchanged. Fails only if the oracles themselves cannot work.
    bool (*check)(struct session *session, struct arena *arena, const struct test_case *cases,
                  size_t count, unsigned check_flags, struct outcome *outcomes,
                  struct error *error);
    // Runs the C side alone on one file's cases, which it may change, and appends the result.
    bool (*transform)(struct session *session, struct arena *arena, struct test_case *cases,
                      size_t count, struct text *out, struct error *error);
};

struct subject {
    const char *name;
    const char *summary; // one line, for --help
    const struct case_format *format;
    const void *rules; // for the format: a MIR subject's `struct mir_rules`

    // The targets to fuzz, ending with a zeroed one. The first is the default for files.
    const struct mir_target_spec *targets;

    // Builds the body of a valid case. NULL if the subject cannot be fuzzed.
    void *(*generate)(struct session *session, struct arena *arena, struct mir_target *target,
                      const char *name, struct genome *genome);
    // A case of n genes has about `base_size + n * gene_size` instructions.
    float base_size, gene_size;
    bool shuns_csmith; // it cannot read what clang makes

    const char *const *counter_names; // ends with NULL; may be NULL
};

// The subjects that a plain `fuzz` runs, ending with NULL.
extern const struct subject *const subjects[];

// Also understands "none" and "pass:NAME[,NAME]". The result lasts until the process ends.
const struct subject *subject_find(const char *name, struct error *error);

// How many genes give a case of about this many instructions.
uint32_t subject_genes_for_size(const struct subject *subject, uint32_t instructions);

struct session *session_open(const struct subject *subject, const struct settings *settings,
                             struct error *error);
// The same, but it cannot generate, and so does not spend time on making every target.
struct session *session_open_for_files(const struct subject *subject,
                                       const struct settings *settings, struct error *error);
void session_close(struct session *session);

// Adds a line to the session's notice, unless it is there.
void session_add_notice(struct session *session, const char *notice);

// The case that a genome stands for. `name` must last as long as the arena.
struct test_case session_generate(struct session *session, struct arena *arena, const char *name,
                                  const uint8_t *genome, size_t size);

// Appends the cases of a file as it was read. A file with no case is an error.
bool session_read(struct session *session, struct arena *arena, struct source source,
                  struct case_list *list, struct error *error);
// The same for a path, or "-".
bool session_read_file(struct session *session, struct arena *arena, const char *path,
                       struct case_list *list, struct error *error);

// Takes one case's outcome, which lives in `scratch` and may be gone once this returns.
typedef void outcome_visitor(void *context, struct arena *scratch,
                             const struct test_case *test_case, const struct outcome *outcome);
// Checks a file's cases in order, and keeps only some of their results in memory at a time.
bool session_check_each(struct session *session, const struct case_list *list, unsigned check_flags,
                        outcome_visitor *visit, void *context, struct error *error);

// The target of a file: the user's flags decide, then its first RUN line, then its IR, then the
// subject's default. A target of an architecture that the subject does not cover is an error.
struct mir_target *session_target_of(struct session *session, const struct source *source,
                                     struct error *error);

// The same without the default: a member that nothing states is NULL.
struct mir_target_spec session_stated_target(const struct session *session, struct arena *arena,
                                             const struct source *source);

// Names the cause of a failing outcome: the known defect, or else subject, verdict and symptom.
const char *outcome_signature(struct arena *arena, const struct subject *subject,
                              const struct outcome *outcome);
// Why a case of a file is `invalid-input`, in one line that starts with the file's name.
const char *describe_rejection(struct arena *arena, const char *file,
                               const struct test_case *test_case, const struct outcome *outcome);
