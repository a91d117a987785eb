// The findings that are already known, and so do not fail a run.
//
// A baseline is a folder of finding folders, such as corpus/known, or an --out folder. An entry
// matches its "id", its "signature", and each string in its "signatures" if it has that list.
#pragma once

#include "fuzz/findings/finding.h"

struct baseline {
    const char *folder; // that holds the entries
    struct finding_list entries;
    struct names signatures; // to an index into `entries`
};

// Reads a baseline into the arena. NULL means corpus/known. A missing folder is an error.
bool baseline_load(struct arena *arena, const char *path, struct baseline *baseline,
                   struct error *error);

// The entry for a signature, or NULL.
const struct finding *baseline_find(const struct baseline *baseline, const char *signature);

// The entry for a finding, or NULL. Either may have been saved before its defect had a name.
const struct finding *baseline_match(const struct baseline *baseline,
                                     const struct finding *finding);

// Sets `known`. A known finding takes its entry's id, signature, cause and releases, so that all
// the signatures of one entry share a folder.
void baseline_apply(const struct baseline *baseline, struct finding *finding);
