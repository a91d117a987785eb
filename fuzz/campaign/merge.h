// Combines the folders of several campaigns, such as the shards of a cluster.
#pragma once

#include "fuzz/campaign/ledger.h"

// Adds a folder's findings, counts, history, corpus and unconfirmed failures to those in `out`,
// whose ledger this is. The source is only read, and may be running, or be the output of `triage`.
// Adding the same source again changes nothing.
bool merge_campaign(struct ledger *ledger, const char *out, const char *source,
                    struct error *error);

// Fails unless a campaign or a triage wrote this folder.
bool check_campaign_folder(const char *folder, struct error *error);
