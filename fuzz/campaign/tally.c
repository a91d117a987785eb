#include "fuzz/campaign/tally.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void count_reason(struct tally *tally, const char *text, bool invalid, uint64_t count) {
    for (struct waste_reason *reason = tally->reasons; reason < tally->reasons + TALLY_REASONS;
         reason++) {
        if (!reason->count) {
            reason->invalid = invalid;
            snprintf(reason->text, sizeof reason->text, "%s", text);
            atomic_thread_fence(memory_order_release);
        }
        if (reason->invalid == invalid && !strncmp(reason->text, text, sizeof reason->text - 1)) {
            reason->count += count;
            return;
        }
    }
}

void tally_count(struct tally *tally, const struct outcome *outcome, uint64_t nanoseconds) {
    bool invalid = outcome->verdict == VERDICT_INVALID_INPUT;
    const char *reason = invalid ? outcome->symptom : outcome->not_executed;
    if (reason && !outcome->executed)
        count_reason(tally, reason, invalid, 1);
    if (outcome_is_finding(outcome)) {
        tally->failed++;
        tally->failed_nanoseconds += nanoseconds;
    }
    tally->instructions += outcome->instructions;
    tally->executed += outcome->executed;
    tally->changed += outcome->changed;
    tally->invalid += invalid;
    tally->excused += outcome->excused;
    tally->nanoseconds += nanoseconds;
    atomic_thread_fence(memory_order_release);
    tally->cases++;
}

void tally_add(struct tally *sum, const struct tally *part) {
    sum->cases += part->cases;
    sum->instructions += part->instructions;
    sum->executed += part->executed;
    sum->changed += part->changed;
    sum->invalid += part->invalid;
    sum->excused += part->excused;
    sum->failed += part->failed;
    sum->nanoseconds += part->nanoseconds;
    sum->failed_nanoseconds += part->failed_nanoseconds;
    for (int i = 0; i < SESSION_COUNTERS; i++)
        sum->counters[i] += part->counters[i];
    for (int i = 0; i < TALLY_REASONS && part->reasons[i].count; i++)
        count_reason(sum, part->reasons[i].text, part->reasons[i].invalid, part->reasons[i].count);
}

static int compare_reasons(const void *left, const void *right) {
    const struct waste_reason *a = left, *b = right;
    return a->count == b->count ? strcmp(a->text, b->text) : a->count < b->count ? 1 : -1;
}

void tally_sort_reasons(struct tally *tally) {
    qsort(tally->reasons, TALLY_REASONS, sizeof *tally->reasons, compare_reasons);
}
