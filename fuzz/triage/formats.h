// The results of a triage, for people and for CI systems. Each appends one whole document.
#pragma once

#include "fuzz/triage/triage.h"

// `folder` is where the findings were saved.
void format_table(struct text *out, const struct triage *triage, const char *folder);
void format_markdown(struct text *out, const struct triage *triage);
// A test for each input. A new finding fails it, a known one skips it, and an unreadable file is an
// error.
void format_junit(struct text *out, const struct triage *triage);
// SARIF 2.1.0: a rule for each bucket, and a result for each sighting.
void format_sarif(struct text *out, const struct triage *triage);

// The line of --json for an input, which the caller releases.
json_t *format_json(const struct triage *triage, const struct input *input);
