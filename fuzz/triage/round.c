#include "fuzz/triage/round.h"

#include <poll.h>

enum { POLL_MILLISECONDS = 100 };

struct slot {
    struct errand errand;
    uint32_t index;
    bool is_busy;
};

static bool collect(const struct round *round, void *context, struct slot *slot) {
    if (!slot->is_busy || !process_has_ended(&slot->errand.process))
        return false;
    struct errand_result result;
    result.replies = errand_finish(&slot->errand, &result.trouble);
    result.died = slot->errand.process.signal;
    round->accept(context, slot->index, &result);
    json_decref(result.replies);
    slot->is_busy = false;
    return true;
}

bool round_run(const struct round *round, void *context, uint32_t count,
               const struct triage_options *options, struct error *error) {
    struct arena arena = {0};
    struct slot *slots = ARENA_ARRAY(&arena, struct slot, options->jobs);
    struct pollfd *endings = ARENA_ARRAY(&arena, struct pollfd, options->jobs);
    uint32_t started = 0, busy = 0;
    bool ok = true;
    while (busy || (ok && started < count)) {
        for (struct slot *slot = slots; slot < slots + options->jobs; slot++) {
            busy -= collect(round, context, slot);
            for (; ok && !slot->is_busy && started < count; started++) {
                json_t *request = round->request(context, started);
                ok = !request || errand_start(&slot->errand, round->step, request, error);
                slot->index = started;
                slot->is_busy = request && ok;
                busy += slot->is_busy;
            }
            endings[slot - slots] =
                (struct pollfd){slot->is_busy ? slot->errand.process.descriptor : -1, POLLIN};
        }
        if (options->show_progress)
            options->show_progress(round->stage, started - busy, count);
        if (busy)
            poll(endings, options->jobs, POLL_MILLISECONDS);
    }
    arena_free(&arena);
    return ok;
}
