// A finding: one cause of failure, with an example, as a folder FOLDER/ID that holds
//
//     original.EXT   the case as it was found
//     reduced.EXT    the smallest case with the same cause; a lit test
//     finding.json   everything else in `struct finding`
//     repro.sh       shows the failure, with llc alone where that is enough
//     report.md      a draft for LLVM's tracker
#pragma once

#include "fuzz/subjects/subject.h"
#include "fuzz/support/listing.h"

#include <jansson.h>

enum { FINDING_FORMAT = 1 };

// What happened when the case ran again, alone, in new processes.
enum certainty {
    CERTAINTY_CONFIRMED,    // it failed in the same way each time
    CERTAINTY_FLAKY,        // it failed only at times, or in different ways
    CERTAINTY_UNREPRODUCED, // it never failed again; an earlier case may have damaged the heap
    CERTAINTY_UNCHECKED,    // it did not run again: the run was stopped, or there is only a log
};

// Its strings live in the arena that made it. Those from `symptom` on may be NULL.
struct finding {
    const char *id;        // finding_id(signature)
    const char *signature; // names the cause
    const char *subject;
    enum verdict verdict;
    enum blame blame;
    enum certainty certainty;
    bool known;     // the baseline has it
    bool llc_alone; // the llc command of the RUN line shows the failure
    uint64_t count; // how many cases had this cause
    bool has_seed;
    uint64_t seed;
    uint32_t original_size, reduced_size; // in instructions

    const char *symptom, *detail;   // of the reduced case
    const char *defect;             // as in `struct outcome`
    const char *alias;              // with a `defect`: the signature that it would have without
    const char *cause;              // one sentence, where the baseline gives one
    const char *reference;          // "LLVM 22.1.8"
    const char *llc, *plugin;       // as in `struct settings`
    const char *releases;           // those that are known to fail
    const char *extension;          // ".mir"
    const char *original, *reduced; // the text of the two cases
    const char *ir;                 // that led to the case, saved as input.ll
};

const char *certainty_name(enum certainty certainty);

// A folder name for a signature: a known defect's own name, or else a few words and a hash.
const char *finding_id(struct arena *arena, const char *signature);

// The object in finding.json, which the caller releases.
json_t *finding_to_json(const struct finding *finding);
// The inverse. `name` is for messages. A newer format is an error.
bool finding_from_json(struct arena *arena, const char *name, const json_t *object,
                       struct finding *finding, struct error *error);

// Creates FOLDER/ID whole or not at all, or replaces its files, each one whole. It deletes nothing.
// Names in FOLDER that start with a dot are drafts.
bool finding_save(const char *folder, const struct finding *finding, struct error *error);
// Rewrites only the finding.json of a saved finding, as when `count` has changed.
bool finding_save_json(const char *folder, const struct finding *finding, struct error *error);

// Reads the finding whose own folder is `path`, without its cases. The caller releases the object.
json_t *finding_read_json(struct arena *arena, const char *path, struct finding *finding,
                          struct error *error);
// The same, with its cases.
bool finding_load(struct arena *arena, const char *path, struct finding *finding,
                  struct error *error);

// The case with this stem, such as "reduced", in the finding's folder `path`; or NULL.
const char *finding_case_path(struct arena *arena, const char *path, const char *stem);

// Appends the path of each finding in a folder.
bool findings_list(struct arena *arena, const char *folder, struct listing *found,
                   struct error *error);

struct finding_list {
    LIST(struct finding) findings;
};

// Appends every finding in a folder, in order of id. A folder that does not exist has none.
bool findings_load(struct arena *arena, const char *folder, struct finding_list *list,
                   struct error *error);
