// What a campaign shows while it runs: notices and findings as they come, and under them a table
// that a terminal redraws in place. Anything else gets a plain line now and then.
#pragma once

#include "fuzz/campaign/status.h"

struct progress_view {
    unsigned columns; // of the terminal; 0 for plain lines

    bool started;
    uint32_t notices_shown, findings_shown, live_lines;
    double last_seconds, rate;
    uint64_t last_cases;
};

// Appends what is due, which may be nothing.
void progress_update(struct progress_view *view, const struct status *status, struct text *out);
// Appends the last notices and findings, and takes the table away.
void progress_finish(struct progress_view *view, const struct status *status, struct text *out);
