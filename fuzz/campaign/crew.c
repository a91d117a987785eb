#include "fuzz/campaign/crew.h"

#include "fuzz/campaign/coverage.h"

#include <string.h>

enum { LEAST_GROWTH_TO_MINIMIZE = 256 };

// One subject's progress.
struct track {
    struct shared_subject *shared;
    struct tally finished; // by workers that have ended
    uint64_t quota;
    uint32_t running[WORK_KINDS];
    bool exhausted[WORK_KINDS];
    uint32_t minimize_at; // a value of `corpus_growth`
};

// A job, and the turn that it is taking.
struct shift {
    struct job job;
    struct turn turn;
    double start;
    uint32_t growth_at_start, notices_read;
};

// --runs is split evenly, so that it does not matter which subject is faster.
static void share_runs(struct crew *crew) {
    uint64_t runs = crew->plan->runs;
    uint32_t open = 0, count = crew->plan->subjects.count;
    for (uint32_t i = 0; i < count; i++)
        open += !crew->tracks[i].exhausted[WORK_SEARCH];
    for (struct track *track = crew->tracks; track < crew->tracks + count; track++) {
        if (track->exhausted[WORK_SEARCH])
            continue;
        uint64_t quota = crew->plan->runs ? runs / open + (runs % open != 0) : UINT64_MAX;
        track->shared->ticket_limit += quota - track->quota;
        track->quota = quota;
        runs -= quota;
        open--;
    }
}

bool crew_open(struct crew *crew, struct arena *arena, struct status *status,
               const uint64_t *first_numbers, struct error *error) {
    const struct plan *plan = status->plan;
    uint32_t count = plan->subjects.count;
    *crew = (struct crew){
        .arena = arena,
        .plan = plan,
        .status = status,
        .shares = ARENA_ARRAY(arena, struct share, count),
        .tracks = ARENA_ARRAY(arena, struct track, count),
        .shifts = ARENA_ARRAY(arena, struct shift, plan->jobs),
        .rng = {rng_mix(plan->seed) + status->earlier_cases},
    };
    if (!shared_create(&crew->shared, count, plan->jobs, error) ||
        !plan_encode(plan, shared_plan(&crew->shared), PLAN_BYTES, error))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        struct track *track = &crew->tracks[i];
        track->shared = shared_subject(&crew->shared, i);
        track->shared->first_number = first_numbers[i];
        track->exhausted[WORK_IMPORT] = !plan->seed_folders.count;
        // Their share is one of time, so they would make a counted run differ from the last.
        track->exhausted[WORK_PROGRAMS] =
            plan->runs || (plan->no_seeds && !plan->seed_folders.count);
    }
    for (uint32_t i = 0; i < plan->jobs; i++)
        job_init(&crew->shifts[i].job, &crew->shared, i);
    share_runs(crew);
    return true;
}

void crew_close(struct crew *crew) {
    shared_close(&crew->shared);
}

static void add_notice(struct crew *crew, const char *notice) {
    LIST_EACH (earlier, &crew->status->notices)
        if (strcmp(*earlier, notice) == 0)
            return;
    LIST_PUSH(crew->arena, &crew->status->notices, arena_strdup(crew->arena, notice));
}

static void read_messages(struct crew *crew, struct shift *shift) {
    const struct shared_job *shared = shift->job.shared;
    struct subject_status *subject = &crew->status->subjects[shift->turn.subject];
    if (!subject->reference && shared->heartbeat)
        subject->reference = arena_strdup(crew->arena, shared->reference);
    while (shift->notices_read < shared->notice_count)
        add_notice(crew, shared->notices[shift->notices_read++]);
}

static const char *subject_name(const struct crew *crew, const struct shift *shift) {
    return crew->plan->subjects.items[shift->turn.subject]->name;
}

static bool start_worker(struct crew *crew, struct shift *shift, struct error *error) {
    const char *engines[WORK_KINDS] = {
        [WORK_SEARCH] = crew->plan->engine, [WORK_IMPORT] = "import", [WORK_PROGRAMS] = "programs"};
    shift->job.shared->engine_seed = rng_next(&crew->rng);
    return job_start(&shift->job, engines[shift->turn.work], subject_name(crew, shift), error);
}

// A worker can die between taking a ticket and recording its case.
static void replace_lost_tickets(struct track *track) {
    for (int work = 0; work < WORK_KINDS; work++)
        if (track->running[work])
            return;
    if (track->quota != UINT64_MAX)
        track->shared->ticket_limit =
            track->shared->next_ticket + track->quota - track->finished.cases;
}

static void list_possible_work(struct crew *crew) {
    for (uint32_t i = 0; i < crew->plan->subjects.count; i++) {
        struct track *track = &crew->tracks[i];
        bool *can_do = crew->shares[i].can_do;
        replace_lost_tickets(track);
        for (int work = 0; work < WORK_KINDS; work++)
            can_do[work] = !track->exhausted[work] && !track->exhausted[WORK_SEARCH] &&
                           track->shared->next_ticket < track->shared->ticket_limit;
        can_do[WORK_IMPORT] &= !track->running[WORK_IMPORT];
        // The user's own files come first in a counted run.
        can_do[WORK_SEARCH] &= !crew->plan->runs || track->exhausted[WORK_IMPORT];
    }
}

static bool begin_turn(struct crew *crew, struct shift *shift, struct error *error) {
    list_possible_work(crew);
    if (!schedule_turn(crew->plan, crew->shares, crew->status->seconds, &shift->turn))
        return true;
    struct track *track = &crew->tracks[shift->turn.subject];
    struct shared_job *shared = shift->job.shared;
    uint32_t growth = track->shared->corpus_growth;
    shift->start = crew->status->seconds;
    shift->growth_at_start = growth;
    shift->notices_read = 0;
    shared_job_reset(shared);
    shared->subject_index = shift->turn.subject;
    if (shift->turn.work == WORK_SEARCH && growth >= track->minimize_at) {
        shared->minimize = true;
        track->minimize_at = 2 * growth + LEAST_GROWTH_TO_MINIMIZE;
    }
    track->running[shift->turn.work]++;
    return start_worker(crew, shift, error);
}

static void close_books(struct crew *crew, struct shift *shift) {
    struct track *track = &crew->tracks[shift->turn.subject];
    read_messages(crew, shift);
    tally_add(&track->finished, &shift->job.shared->tally);
    track->running[shift->turn.work]--;
    schedule_settle(crew->shares, &shift->turn, crew->status->seconds - shift->start);
    if (shift->turn.work == WORK_SEARCH)
        crew->shares[shift->turn.subject].gaining =
            track->shared->corpus_growth != shift->growth_at_start;
}

static bool end_turn(struct crew *crew, struct shift *shift, struct error *error) {
    const struct shared_job *shared = shift->job.shared;
    const char *name = subject_name(crew, shift);
    close_books(crew, shift);
    bool *exhausted = crew->tracks[shift->turn.subject].exhausted;
    if (shared->state == JOB_EXHAUSTED) {
        exhausted[shift->turn.work] = true;
    } else if (shared->state == JOB_UNAVAILABLE && !crew->plan->subjects_named) {
        add_notice(crew,
                   arena_printf(crew->arena, "%s is left out: %s", name, shared->error.message));
        exhausted[WORK_SEARCH] = true;
        share_runs(crew);
    } else if (shared->state == JOB_UNAVAILABLE || shared->state == JOB_FAILED) {
        return fail(error, "%s: %s", name, shared->error.message);
    }
    return true;
}

static bool tend(struct crew *crew, struct shift *shift, double seconds, struct error *error) {
    struct job *job = &shift->job;
    read_messages(crew, shift);
    if (!process_has_ended(&job->process)) {
        // A turn is not over before it has begun, however slow the start.
        if (crew->status->seconds >= shift->start + shift->turn.seconds && job->shared->tally.cases)
            job->shared->stop = true;
        job_watch(job, crew->plan, seconds);
        return true;
    }
    job_reap(job);
    bool died = job->shared->state == JOB_RUNNING;
    crew->status->deaths += died && !crew->stopping;
    if (died && (!crew->stopping || shared_job_has_leftovers(job->shared)))
        return start_worker(crew, shift, error);
    return end_turn(crew, shift, error);
}

static void update_status(const struct crew *crew) {
    struct status *status = crew->status;
    for (uint32_t i = 0; i < crew->plan->subjects.count; i++) {
        struct shared_subject *shared = crew->tracks[i].shared;
        status->subjects[i].tally = crew->tracks[i].finished;
        status->subjects[i].edges = coverage_edges(corpus_map(shared), extra_map(shared));
    }
    for (const struct shift *s = crew->shifts; s < crew->shifts + crew->plan->jobs; s++)
        if (s->job.running)
            tally_add(&status->subjects[s->turn.subject].tally, &s->job.shared->tally);
    status->total = (struct tally){0};
    for (uint32_t i = 0; i < crew->plan->subjects.count; i++)
        tally_add(&status->total, &status->subjects[i].tally);
}

bool crew_step(struct crew *crew, struct error *error) {
    double seconds = crew->status->seconds - crew->last_step;
    crew->last_step = crew->status->seconds;
    struct shift *end = crew->shifts + crew->plan->jobs;
    bool ok = true;
    for (struct shift *shift = crew->shifts; ok && shift < end; shift++)
        ok = !shift->job.running || tend(crew, shift, seconds, error);
    for (struct shift *shift = crew->shifts; ok && !crew->stopping && shift < end; shift++)
        ok = shift->job.running || begin_turn(crew, shift, error);
    update_status(crew);
    return ok;
}

void crew_stop(struct crew *crew) {
    crew->stopping = true;
    for (uint32_t i = 0; i < crew->plan->jobs; i++)
        crew->shifts[i].job.shared->stop = true;
}

void crew_kill(struct crew *crew) {
    crew->stopping = true;
    for (struct shift *shift = crew->shifts; shift < crew->shifts + crew->plan->jobs; shift++)
        if (shift->job.running) {
            process_kill(&shift->job.process);
            job_reap(&shift->job);
            close_books(crew, shift);
        }
    update_status(crew);
}

uint32_t crew_descriptors(const struct crew *crew, int *descriptors) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < crew->plan->jobs; i++)
        if (crew->shifts[i].job.running)
            descriptors[count++] = crew->shifts[i].job.process.descriptor;
    return count;
}
