#include "fuzz/campaign/inquiry.h"

#include "fuzz/campaign/corpus.h"
#include "fuzz/campaign/sample.h"
#include "fuzz/findings/investigation.h"

#include <string.h>
#include <unistd.h>

enum { FREE_SAMPLES = 3, MOST_TRIES = 3 };
static const double sampling_share = 0.04;

// The failures of one subject that share a provisional signature.
struct bucket {
    uint32_t subject;
    const char *path; // of its sample
    struct sighting *sighting;
    bool queued;
    struct investigation *investigation;
    double started;
    uint32_t tries; // at this sample, that ended with no verdict

    uint32_t finding;   // that its last confirmed sample gave, or NAME_ABSENT
    uint64_t credited;  // how much of the sighting's count has gone to findings
    bool named;         // by a known defect, so it has one cause
    uint32_t fruitless; // samples in a row that gave no new finding
};

uint32_t inquiry_capacity(const struct plan *plan) {
    return 2 + plan->jobs / 4;
}

static struct bucket *bucket_for(struct inquiry *inquiry, uint32_t subject, const char *path) {
    LIST_EACH (bucket, &inquiry->buckets)
        if (strcmp((*bucket)->path, path) == 0)
            return *bucket;
    struct bucket *bucket = ARENA_NEW(inquiry->arena, struct bucket);
    *bucket = (struct bucket){subject, arena_strdup(inquiry->arena, path), .finding = NAME_ABSENT};
    LIST_PUSH(inquiry->arena, &inquiry->buckets, bucket);
    return bucket;
}

static void read_queue(struct inquiry *inquiry, uint32_t subject, bool remove_drafts) {
    const struct plan *plan = inquiry->status->plan;
    struct arena arena = {0};
    struct listing files = {0};
    corpus_list(&arena, queue_folder(&arena, plan->out, plan->subjects.items[subject]->name),
                &files);
    while (files.paths.count) {
        const char *path = LIST_POP(&files.paths);
        if (sample_is_whole(path))
            bucket_for(inquiry, subject, path)->queued = true;
        else if (remove_drafts)
            unlink(path);
    }
    arena_free(&arena);
}

bool inquiry_open(struct inquiry *inquiry, struct arena *arena, struct status *status,
                  struct ledger *ledger, const struct shared *shared, struct error *error) {
    const struct plan *plan = status->plan;
    *inquiry = (struct inquiry){arena, status, ledger, shared,
                                .samples = ARENA_ARRAY(arena, uint32_t, plan->subjects.count)};
    for (uint32_t i = 0; i < plan->subjects.count; i++) {
        if (!folder_create(queue_folder(arena, plan->out, plan->subjects.items[i]->name), error))
            return false;
        read_queue(inquiry, i, true);
    }
    return true;
}

static uint64_t take_count(struct bucket *bucket) {
    uint64_t count = bucket->sighting->count - bucket->credited;
    bucket->credited += count;
    return count;
}

static void credit(struct inquiry *inquiry, struct bucket *bucket) {
    if (bucket->finding != NAME_ABSENT)
        ledger_credit(inquiry->ledger, bucket->finding, take_count(bucket));
}

static void discard_sample(struct bucket *bucket) {
    unlink(bucket->path);
    bucket->queued = false;
}

static void open_bucket(struct inquiry *inquiry, struct bucket *bucket, const char *signature,
                        uint64_t key) {
    bucket->sighting = sighting_for(shared_subject(inquiry->shared, bucket->subject), key);
    if (bucket->sighting->count)
        LIST_PUSH(
            inquiry->arena, &inquiry->status->subjects[bucket->subject].debuts,
            (struct debut){arena_strdup(inquiry->arena, signature), bucket->sighting->first_case});
}

static bool take_sample(struct inquiry *inquiry, struct bucket *bucket, struct arena *arena,
                        struct error *error) {
    const struct plan *plan = inquiry->status->plan;
    const struct subject *subject = plan->subjects.items[bucket->subject];
    struct sample sample;
    struct error damaged;
    if (!sample_read(arena, bucket->path, &sample, &damaged)) {
        inquiry->status->unconfirmed++;
        discard_sample(bucket);
        return true;
    }
    const char *signature = outcome_signature(arena, subject, &sample.outcome);
    if (!bucket->sighting)
        open_bucket(inquiry, bucket, signature, sample_key(&sample.outcome));
    bucket->named = sample.outcome.defect != NULL;
    if (bucket->named && bucket->finding == NAME_ABSENT)
        bucket->finding = ledger_find(inquiry->ledger, signature);
    if (bucket->named && bucket->finding != NAME_ABSENT) {
        discard_sample(bucket);
        return true;
    }
    struct suspect suspect = {subject, plan->settings, plan->case_seconds, sample.text,
                              sample.outcome};
    bucket->investigation = investigation_start(&suspect, error);
    bucket->started = inquiry->status->seconds;
    inquiry->active += bucket->investigation != NULL;
    return bucket->investigation != NULL;
}

static struct finding end_investigation(struct inquiry *inquiry, struct bucket *bucket,
                                        struct arena *arena) {
    struct finding finding = investigation_finish(bucket->investigation, arena);
    bucket->investigation = NULL;
    inquiry->active--;
    inquiry->status->investigation_seconds += inquiry->status->seconds - bucket->started;
    return finding;
}

// One such failure is noise, but one that keeps coming may be a fault in how it is reproduced.
static void note_unconfirmed(struct inquiry *inquiry, const struct bucket *bucket,
                             const char *signature) {
    inquiry->status->unconfirmed++;
    if (bucket->fruitless == FREE_SAMPLES && bucket->finding == NAME_ABSENT)
        LIST_PUSH(inquiry->arena, &inquiry->status->notices,
                  arena_printf(inquiry->arena, "no new process confirms \"%s\"", signature));
}

static bool record(struct inquiry *inquiry, struct bucket *bucket, struct finding finding,
                   struct error *error) {
    finding.has_seed = true;
    finding.seed = inquiry->status->plan->seed;
    finding.count = take_count(bucket);
    if (ledger_find(inquiry->ledger, finding.signature) == NAME_ABSENT) {
        bucket->fruitless = 0;
        finding.count += !finding.count; // the sample is from an earlier run
    }
    uint32_t index;
    if (!ledger_record(inquiry->ledger, &finding, &index, error))
        return false;
    bucket->finding = index;
    return true;
}

// A failure that cannot be run again at all is saved as unchecked, so that it is not lost.
static bool conclude(struct inquiry *inquiry, struct bucket *bucket, struct arena *arena,
                     struct error *error) {
    struct finding finding = end_investigation(inquiry, bucket, arena);
    bool unchecked = finding.certainty == CERTAINTY_UNCHECKED;
    if (unchecked && ++bucket->tries < MOST_TRIES)
        return true; // the investigation may have been killed, so it starts again
    bucket->tries = 0;
    bucket->fruitless++;
    if (finding.certainty == CERTAINTY_UNREPRODUCED ||
        (unchecked && bucket->finding != NAME_ABSENT))
        note_unconfirmed(inquiry, bucket, finding.signature);
    else if (!record(inquiry, bucket, finding, error))
        return false;
    discard_sample(bucket);
    return true;
}

static bool may_sample_again(const struct inquiry *inquiry, const struct bucket *bucket) {
    const struct status *status = inquiry->status;
    return bucket->fruitless < FREE_SAMPLES ||
           (!inquiry->active &&
            status->investigation_seconds < sampling_share * status->seconds * status->plan->jobs);
}

static bool advance(struct inquiry *inquiry, struct bucket *bucket, struct arena *arena,
                    struct error *error) {
    if (bucket->investigation)
        return !investigation_done(bucket->investigation) ||
               conclude(inquiry, bucket, arena, error);
    if (bucket->queued)
        return inquiry->active == inquiry_capacity(inquiry->status->plan) ||
               take_sample(inquiry, bucket, arena, error);
    if (bucket->named && bucket->finding != NAME_ABSENT)
        credit(inquiry, bucket);
    else if (bucket->sighting && may_sample_again(inquiry, bucket))
        bucket->sighting->sampled = false;
    return true;
}

bool inquiry_step(struct inquiry *inquiry, struct error *error) {
    struct status *status = inquiry->status;
    for (uint32_t i = 0; i < status->plan->subjects.count; i++) {
        uint32_t samples = shared_subject(inquiry->shared, i)->samples;
        if (samples != inquiry->samples[i])
            read_queue(inquiry, i, false);
        inquiry->samples[i] = samples;
    }
    struct arena arena = {0};
    bool ok = true;
    status->waiting = 0;
    LIST_EACH (bucket, &inquiry->buckets) {
        ok = ok && advance(inquiry, *bucket, &arena, error);
        status->waiting += (*bucket)->queued;
    }
    arena_free(&arena);
    return ok;
}

void inquiry_close(struct inquiry *inquiry) {
    struct arena arena = {0};
    LIST_EACH (bucket, &inquiry->buckets) {
        if ((*bucket)->investigation)
            end_investigation(inquiry, *bucket, &arena);
        credit(inquiry, *bucket);
    }
    arena_free(&arena);
}

uint32_t inquiry_descriptors(const struct inquiry *inquiry, int *descriptors) {
    uint32_t count = 0;
    LIST_EACH (bucket, &inquiry->buckets)
        if ((*bucket)->investigation)
            descriptors[count++] = investigation_descriptor((*bucket)->investigation);
    return count;
}
