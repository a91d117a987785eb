// The supervisor of one run of a campaign. Its caller drives it:
//
//     campaign_open; campaign_step until campaign_is_over; campaign_end; campaign_close
#pragma once

#include "fuzz/campaign/status.h"

struct campaign;

// Starts a campaign in the plan's folder, or resumes the one there. Borrows the plan.
struct campaign *campaign_open(const struct plan *plan, struct error *error);
void campaign_close(struct campaign *campaign);

// Waits a tenth of a second at most, or until a signal, and does what is due.
bool campaign_step(struct campaign *campaign, struct error *error);
// Whether the search has ended, and every failure that it found has been investigated.
bool campaign_is_over(const struct campaign *campaign);
// Ends every child process within about a second, and saves the counts. Call it in any case.
bool campaign_end(struct campaign *campaign, struct error *error);

const struct status *campaign_status(const struct campaign *campaign);
