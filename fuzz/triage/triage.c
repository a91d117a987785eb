// Triage goes in rounds of child processes: examine each input, confirm each failure, and reduce
// as many as it takes to name every cause and give it a small example.
#include "fuzz/triage/triage.h"

#include "core/support/strings.h"
#include "fuzz/findings/confirm.h"
#include "fuzz/support/json_text.h"
#include "fuzz/triage/examine.h"
#include "fuzz/triage/round.h"

#include <stdlib.h>
#include <string.h>

struct run {
    struct triage *triage;
    const struct triage_options *options;
    const struct baseline *baseline;
    json_t **examinations; // by input
};

static json_t *request_examination(void *context, uint32_t index) {
    struct run *run = context;
    const struct input *input = &run->triage->inputs.items[index];
    return input->reason ? NULL : examine_request(run->options, input->path);
}

static void accept_examination(void *context, uint32_t index, const struct errand_result *result) {
    struct run *run = context;
    run->examinations[index] = json_incref(result->replies);
    struct arena *arena = &run->triage->arena;
    if (result->died) {
        const char *signature =
            arena_printf(arena, "triage: crash: %s outside any pass", result->trouble.message);
        struct finding death = {finding_id(arena, signature),
                                signature,
                                "triage",
                                VERDICT_CRASH,
                                BLAME_BOTH,
                                CERTAINTY_UNCHECKED,
                                .detail = "The process that examined the file died.\n"};
        json_array_append_new(result->replies, errand_pack(&death));
    } else if (result->trouble.message[0]) {
        run->triage->inputs.items[index].reason = arena_strdup(arena, result->trouble.message);
    }
}

static void add_notice(struct triage *triage, const char *notice) {
    LIST_EACH (earlier, &triage->notices)
        if (same_text(*earlier, notice))
            return;
    LIST_PUSH(&triage->arena, &triage->notices, arena_strdup(&triage->arena, notice));
}

// In the order of the inputs, whichever child ended first.
static void gather_sightings(struct run *run, uint32_t index) {
    struct triage *triage = run->triage;
    struct input *input = &triage->inputs.items[index];
    input->first_sighting = triage->sightings.count;
    for (size_t i = 0; i < json_array_size(run->examinations[index]); i++) {
        const json_t *reply = json_array_get(run->examinations[index], i);
        const char *notice = json_string_value(json_object_get(reply, "notice"));
        if (notice)
            add_notice(triage, notice);
        json_int_t line = json_integer_value(json_object_get(reply, "line"));
        struct sighting sighting = {index,
                                    .function = json_get_text(&triage->arena, reply, "function"),
                                    .line = line ? (uint32_t)line : 1};
        if (errand_unpack(&triage->arena, reply, &sighting.finding))
            LIST_PUSH(&triage->arena, &triage->sightings, sighting);
    }
    input->sighting_count = triage->sightings.count - input->first_sighting;
    json_decref(run->examinations[index]);
}

static json_t *request_investigation(struct run *run, struct sighting *sighting, bool reduce) {
    if (!sighting->finding.reduced || sighting->is_reduced)
        return NULL;
    sighting->is_reduced = reduce;
    return investigation_request(&sighting->finding, run->options->case_seconds, reduce);
}

// Only the cause of wrong code or a divergence takes a reduced case to name.
static json_t *request_confirmation(void *context, uint32_t index) {
    struct run *run = context;
    struct sighting *sighting = &run->triage->sightings.items[index];
    return request_investigation(run, sighting,
                                 !sighting->finding.defect &&
                                     sighting->finding.verdict >= VERDICT_MISCOMPILE);
}

static void accept_confirmation(void *context, uint32_t index, const struct errand_result *result) {
    struct run *run = context;
    errand_unpack_last(&run->triage->arena, result->replies,
                       &run->triage->sightings.items[index].finding);
}

static bool is_better_example(const struct sighting *first, const struct sighting *second) {
    const struct finding *a = &first->finding, *b = &second->finding;
    if (first->is_reduced != second->is_reduced)
        return first->is_reduced;
    if (!a->reduced != !b->reduced)
        return a->reduced;
    return a->certainty != b->certainty ? a->certainty < b->certainty
                                        : a->reduced_size < b->reduced_size;
}

static uint32_t choose_example(const struct triage *triage, const struct bucket *bucket) {
    uint32_t best = bucket->sightings.items[0];
    LIST_EACH (index, &bucket->sightings)
        if (is_better_example(&triage->sightings.items[*index], &triage->sightings.items[best]))
            best = *index;
    return best;
}

static json_t *request_reduction(void *context, uint32_t index) {
    struct run *run = context;
    uint32_t example = choose_example(run->triage, &run->triage->buckets.items[index]);
    return request_investigation(run, &run->triage->sightings.items[example], true);
}

static void accept_reduction(void *context, uint32_t index, const struct errand_result *result) {
    struct run *run = context;
    accept_confirmation(run, choose_example(run->triage, &run->triage->buckets.items[index]),
                        result);
}

static int compare_buckets(const void *first, const void *second) {
    const struct finding *a = &((const struct bucket *)first)->finding;
    const struct finding *b = &((const struct bucket *)second)->finding;
    if (a->known != b->known)
        return a->known - b->known;
    return a->count != b->count ? (a->count < b->count) - (a->count > b->count)
                                : strcmp(a->id, b->id);
}

static void fill_buckets(struct run *run) {
    struct triage *triage = run->triage;
    struct names by_id = {0};
    triage->buckets.count = 0;
    for (uint32_t i = 0; i < triage->sightings.count; i++) {
        struct finding *finding = &triage->sightings.items[i].finding;
        baseline_apply(run->baseline, finding);
        uint32_t index = names_find(&by_id, finding->id, strlen(finding->id));
        if (index == NAME_ABSENT) {
            index = triage->buckets.count;
            names_set(&by_id, &triage->arena, finding->id, strlen(finding->id), index);
            LIST_PUSH(&triage->arena, &triage->buckets, (struct bucket){0});
        }
        LIST_PUSH(&triage->arena, &triage->buckets.items[index].sightings, i);
    }
    LIST_EACH (bucket, &triage->buckets) {
        bucket->finding = triage->sightings.items[choose_example(triage, bucket)].finding;
        bucket->finding.count = bucket->sightings.count;
    }
    if (triage->buckets.count)
        qsort(triage->buckets.items, triage->buckets.count, sizeof(struct bucket), compare_buckets);
    for (uint32_t i = 0; i < triage->buckets.count; i++)
        LIST_EACH (index, &triage->buckets.items[i].sightings)
            triage->sightings.items[*index].bucket = i;
}

static void compare_releases(struct run *run, struct bucket *bucket) {
    struct arena *arena = &run->triage->arena;
    struct text failing = {0};
    for (uint32_t i = 0; i < run->options->llc_count; i++) {
        struct finding finding = bucket->finding;
        struct error ignored;
        finding.llc = run->options->llcs[i];
        finding.reference = NULL;
        bool ran =
            rerun_check(arena, &(struct rerun){true, .case_seconds = run->options->case_seconds},
                        &finding, &ignored);
        struct release release = {finding.reference ? finding.reference : finding.llc,
                                  ran ? finding.verdict : VERDICT_INVALID_INPUT};
        LIST_PUSH(arena, &bucket->releases, release);
        if (outcome_is_finding(&(struct outcome){release.verdict}))
            text_printf(&failing, "%s%s", failing.length ? ", " : "", release.name);
    }
    bucket->finding.releases = text_keep(arena, &failing);
}

bool triage_run(struct triage *triage, const struct triage_options *options,
                const struct baseline *baseline, struct error *error) {
    static const struct round examine = {"examining", "examine", request_examination,
                                         accept_examination};
    static const struct round confirm = {"confirming", "case", request_confirmation,
                                         accept_confirmation};
    static const struct round reduce = {"reducing", "case", request_reduction, accept_reduction};
    struct run run = {triage, options, baseline,
                      ARENA_ARRAY(&triage->arena, json_t *, triage->inputs.count)};
    bool ok = round_run(&examine, &run, triage->inputs.count, options, error);
    for (uint32_t i = 0; i < triage->inputs.count; i++)
        gather_sightings(&run, i);
    ok = ok && round_run(&confirm, &run, triage->sightings.count, options, error);
    fill_buckets(&run);
    ok = ok && round_run(&reduce, &run, triage->buckets.count, options, error);
    fill_buckets(&run);
    LIST_EACH (bucket, &triage->buckets)
        if (ok && options->llc_count > 1 && bucket->finding.reduced)
            compare_releases(&run, bucket);
    return ok;
}

const struct sighting *triage_main_sighting(const struct triage *triage,
                                            const struct input *input) {
    for (uint32_t i = 0; i < input->sighting_count; i++)
        if (!triage->sightings.items[input->first_sighting + i].finding.known)
            return &triage->sightings.items[input->first_sighting + i];
    return input->sighting_count ? &triage->sightings.items[input->first_sighting] : NULL;
}

uint32_t triage_count_new(const struct triage *triage) {
    uint32_t count = 0;
    LIST_EACH (bucket, &triage->buckets)
        count += !bucket->finding.known;
    return count;
}
