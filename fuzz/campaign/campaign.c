#include "fuzz/campaign/campaign.h"

#include "core/support/clock.h"
#include "fuzz/campaign/crew.h"
#include "fuzz/campaign/inquiry.h"
#include "fuzz/support/scratch.h"

#include <math.h>
#include <poll.h>
#include <sys/resource.h>

static const double step_seconds = 0.1;
// How long workers get to check the cases that they hold: at the time limit, and at a signal.
static const double closing_seconds = 5, hurried_seconds = 0.7;

struct campaign {
    struct arena arena;
    struct status status;
    struct store *store;
    struct ledger ledger;
    struct crew crew;
    struct inquiry inquiry;
    double start, cpu_start, next_checkpoint;
    bool stepped;
    int *descriptors;
    struct pollfd *polled;
};

static bool open_crew(struct campaign *campaign, struct error *error) {
    struct arena *arena = &campaign->arena;
    struct status *status = &campaign->status;
    const struct plan *plan = status->plan;
    uint64_t *first_numbers = ARENA_ARRAY(arena, uint64_t, plan->subjects.count);
    status->subjects = ARENA_ARRAY(arena, struct subject_status, plan->subjects.count);
    status->earlier_cases = store_cases(campaign->store);
    for (uint32_t i = 0; i < plan->subjects.count; i++) {
        const struct subject *subject = status->subjects[i].subject = plan->subjects.items[i];
        first_numbers[i] = store_cases_with_seed(campaign->store, subject->name, plan->seed);
        if (!folder_create(corpus_folder(arena, plan->out, subject->name), error))
            return false;
    }
    return crew_open(&campaign->crew, arena, status, first_numbers, error);
}

static bool open_parts(struct campaign *campaign, struct error *error) {
    struct status *status = &campaign->status;
    const struct plan *plan = status->plan;
    campaign->store = store_open_for_writing(plan->out, error);
    if (!campaign->store ||
        !ledger_open(&campaign->ledger, campaign->store, plan->out, plan->baseline, error))
        return false;
    status->findings = &campaign->ledger.list;
    status->earlier_findings = status->findings->findings.count;
    store_begin_run(campaign->store, plan);
    return open_crew(campaign, error) && ledger_flush(&campaign->ledger, error) &&
           inquiry_open(&campaign->inquiry, &campaign->arena, status, &campaign->ledger,
                        &campaign->crew.shared, error);
}

static double cpu_seconds_of(int who) {
    struct rusage usage;
    getrusage(who, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

// This survives exec, so it includes whatever a wrapper script ran first.
static double cpu_seconds_so_far(void) {
    return cpu_seconds_of(RUSAGE_SELF) + cpu_seconds_of(RUSAGE_CHILDREN);
}

struct campaign *campaign_open(const struct plan *plan, struct error *error) {
    struct arena arena = {0};
    struct campaign *campaign = ARENA_NEW(&arena, struct campaign);
    uint32_t children = plan->jobs + inquiry_capacity(plan);
    campaign->descriptors = ARENA_ARRAY(&arena, int, children);
    campaign->polled = ARENA_ARRAY(&arena, struct pollfd, children);
    campaign->arena = arena;
    campaign->status.plan = plan;
    campaign->start = clock_seconds();
    campaign->cpu_start = cpu_seconds_so_far();
    campaign->next_checkpoint = 1;
    if (open_parts(campaign, error))
        return campaign;
    campaign_close(campaign);
    return NULL;
}

void campaign_close(struct campaign *campaign) {
    crew_close(&campaign->crew);
    ledger_close(&campaign->ledger);
    store_close(campaign->store);
    struct arena arena = campaign->arena;
    arena_free(&arena);
}

const struct status *campaign_status(const struct campaign *campaign) {
    return &campaign->status;
}

static bool has_workers(const struct campaign *campaign) {
    return crew_descriptors(&campaign->crew, campaign->descriptors) != 0;
}

static void await_children(struct campaign *campaign, bool investigations_too, double seconds) {
    uint32_t count = crew_descriptors(&campaign->crew, campaign->descriptors);
    if (investigations_too)
        count += inquiry_descriptors(&campaign->inquiry, campaign->descriptors + count);
    for (uint32_t i = 0; i < count; i++)
        campaign->polled[i] = (struct pollfd){campaign->descriptors[i], POLLIN};
    if (count)
        poll(campaign->polled, count, (int)ceil(seconds * 1000));
    campaign->status.seconds = clock_seconds() - campaign->start;
}

// Checkpoints are close at first, to give a short run a curve.
static bool checkpoint(struct campaign *campaign, struct error *error) {
    double seconds = campaign->status.seconds;
    campaign->next_checkpoint = seconds + fmin(10, 1 + seconds / 10);
    store_note_progress(campaign->store, &campaign->status);
    return ledger_flush(&campaign->ledger, error);
}

bool campaign_step(struct campaign *campaign, struct error *error) {
    const struct status *status = &campaign->status;
    double limit = status->plan->seconds ? status->plan->seconds : INFINITY;
    double left = limit - status->seconds;
    await_children(campaign, true, left > 0 ? fmin(left, step_seconds) : step_seconds);
    campaign->stepped = true;

    if (status->seconds >= limit)
        crew_stop(&campaign->crew);
    if (status->seconds >= limit + closing_seconds)
        crew_kill(&campaign->crew);
    return crew_step(&campaign->crew, error) && inquiry_step(&campaign->inquiry, error) &&
           (status->seconds < campaign->next_checkpoint || checkpoint(campaign, error));
}

bool campaign_is_over(const struct campaign *campaign) {
    return campaign->stepped && !has_workers(campaign) && !campaign->status.waiting;
}

bool campaign_end(struct campaign *campaign, struct error *error) {
    double deadline = campaign->status.seconds + hurried_seconds;
    struct error too_late;
    crew_stop(&campaign->crew);
    while (has_workers(campaign) && campaign->status.seconds < deadline) {
        await_children(campaign, false, step_seconds);
        crew_step(&campaign->crew, &too_late);
    }
    crew_kill(&campaign->crew);
    inquiry_close(&campaign->inquiry);
    campaign->status.cpu_seconds = cpu_seconds_so_far() - campaign->cpu_start;
    scratch_remove(scratch_folder(&campaign->arena, campaign->status.plan->out));
    return checkpoint(campaign, error);
}
