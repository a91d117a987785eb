// What a campaign says when it ends.
#pragma once

#include "fuzz/campaign/status.h"

void summary_print(const struct status *status, struct text *out);
// The object of `fuzz --json`, which the caller releases.
json_t *summary_to_json(const struct status *status);

// Parts of the summary: a table with a line for each subject, and the findings, new ones first.
void summary_print_subjects(const struct status *status, struct text *out);
void summary_print_findings(const struct finding_list *list, const char *folder, struct text *out);

// Copies the findings: new before known, then wrong code before the rest, then the commonest.
struct finding_list findings_by_urgency(struct arena *arena, const struct finding_list *list);
// The same as a JSON array.
json_t *findings_to_json(const struct finding_list *list);
