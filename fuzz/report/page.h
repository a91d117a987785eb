// A campaign's report: one HTML page that needs no other file, and runs no script.
#pragma once

#include "fuzz/campaign/store.h"

void page_print(struct text *out, const char *folder, const struct history *history,
                const struct finding_list *findings);
