// What an investigation does: it decides how far to trust a failure, and reduces it.
#pragma once

#include "fuzz/findings/rerun.h"

// Runs `finding->reduced` in new processes, and sets `certainty`. A failure that shows there
// replaces the one in the finding. Leaves in `rerun` the way of running that showed it.
void confirm(struct arena *arena, struct rerun *rerun, struct finding *finding);

// Says whether llc alone shows the failure, and makes the reduced case a lit test accordingly.
void choose_reproducer(struct arena *arena, struct finding *finding);

// A request for the errand "case", which confirms `finding->reduced`, and may reduce it.
json_t *investigation_request(const struct finding *finding, double case_seconds, bool reduce);
// The child's side. It replies with the finding at each stage.
bool investigation_serve(struct arena *arena, const json_t *request, struct error *error);
