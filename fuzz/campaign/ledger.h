// A campaign's findings: their folders, and their counts in the store.
#pragma once

#include "fuzz/campaign/store.h"
#include "fuzz/findings/baseline.h"

struct ledger {
    struct arena arena;
    struct store *store;
    const char *folder;
    struct baseline baseline;
    struct finding_list list;
    LIST(struct ledger_entry) entries; // one for each finding
};

// Loads the findings in OUT. `baseline` is as baseline_load takes it.
bool ledger_open(struct ledger *ledger, struct store *store, const char *out, const char *baseline,
                 struct error *error);
void ledger_close(struct ledger *ledger);

// The index of the finding that a signature belongs to, or NAME_ABSENT.
uint32_t ledger_find(const struct ledger *ledger, const char *signature);

// Saves a finding with a new cause, or keeps it as one of a few more examples of an old one. Its
// `count` is credited. Once this returns, it survives any crash.
bool ledger_record(struct ledger *ledger, const struct finding *finding, uint32_t *index,
                   struct error *error);
void ledger_credit(struct ledger *ledger, uint32_t index, uint64_t count);
// Takes each count from the store again, after a merge.
void ledger_recount(struct ledger *ledger);

// Commits the store, and then rewrites each finding.json that has changed.
bool ledger_flush(struct ledger *ledger, struct error *error);
