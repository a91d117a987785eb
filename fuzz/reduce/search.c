#include "fuzz/reduce/search.h"

#include "core/support/list.h"
#include "core/support/names.h"

#include <stdlib.h>
#include <xxhash.h>

struct range {
    uint32_t first, end;
    bool is_later_half; // the range after it in its level is the other half
};

struct level {
    LIST(struct range) ranges; // from the last site to the first, so a gain moves none that follow
};

// A candidate's place in its level, and the hash of its text.
struct ticket {
    uint32_t range;
    XXH128_hash_t hash;
};

struct state {
    struct reduction *reduction;
    const struct reducer *reducer;
    struct judge *judge;
    struct error *error;
    bool stopped, broken;
    void *best;
    struct arena lasting, round, best_arena;
    struct names rejected; // by hash
    struct candidate *candidates;
    struct ticket *tickets;

    const struct edit *edit;
    uint32_t site_count;
};

static void count_sites(struct state *state) {
    struct sites none = {.variant = state->edit->variant};
    void *draft = state->reducer->copy(&state->round, state->best);
    state->edit->apply(draft, &none);
    state->site_count = none.seen;
    arena_reset(&state->round);
}

// Fills a slot with the candidate for a range, unless it is not worth a test.
static bool draft_candidate(struct state *state, struct range range, uint64_t weight,
                            uint32_t slot) {
    const struct reducer *reducer = state->reducer;
    struct candidate *candidate = &state->candidates[slot];
    struct sites sites = {range.first, range.end, .variant = state->edit->variant};
    candidate->draft = reducer->copy(&state->round, state->best);
    if (!state->edit->apply(candidate->draft, &sites) || reducer->weigh(candidate->draft) >= weight)
        return false;
    text_truncate(&candidate->text, 0);
    state->judge->print(state->judge, candidate->draft, &candidate->text);
    XXH128_hash_t *hash = &state->tickets[slot].hash;
    *hash = XXH3_128bits(text_string(&candidate->text), candidate->text.length);
    return names_find(&state->rejected, (const char *)hash, sizeof *hash) == NAME_ABSENT;
}

static void adopt(struct state *state, const struct candidate *candidate) {
    struct reduction *reduction = state->reduction;
    arena_reset(&state->best_arena);
    state->best = state->reducer->copy(&state->best_arena, candidate->draft);
    text_truncate(&reduction->best, 0);
    text_append(&reduction->best, candidate->text.chars, candidate->text.length);
    reduction->size = state->reducer->count_instructions(state->best);
    reduction->gains++;
}

// Judges the first `count` slots, adopts the first that fails, and returns it, or `count`.
static uint32_t judge_candidates(struct state *state, uint32_t count) {
    uint32_t found = count;
    if (count && !state->judge->find(state->judge, &state->round, state->candidates, count, &found,
                                     state->error)) {
        state->stopped = state->broken = true;
        return count;
    }
    for (uint32_t i = 0; i < found; i++) {
        const XXH128_hash_t *hash = &state->tickets[i].hash;
        names_set(&state->rejected, &state->lasting,
                  arena_copy(&state->lasting, hash, sizeof *hash), sizeof *hash, 0);
    }
    state->reduction->tests += found + (found < count);
    if (found < count)
        adopt(state, &state->candidates[found]);
    state->stopped = !state->reduction->watch(state->reduction);
    return found;
}

// Tries some ranges from `*at` on, and moves it past those that failed. True if the next worked.
static bool try_ranges(struct state *state, const struct level *level, uint32_t *at) {
    uint64_t weight = state->reducer->weigh(state->best);
    uint32_t count = 0, end = *at + state->judge->width * 2 - 1;
    for (; *at < level->ranges.count && *at < end && count < state->judge->width; ++*at)
        if (draft_candidate(state, level->ranges.items[*at], weight, count))
            state->tickets[count++].range = *at;
    uint32_t found = judge_candidates(state, count);
    arena_reset(&state->round);
    if (found < count)
        *at = state->tickets[found].range;
    return found < count;
}

// Until its level is complete, a half counts its sites from the last, which later gains leave be.
static void queue_halves(struct state *state, struct level *next, struct range range) {
    uint32_t total = state->site_count, end = range.end < total ? range.end : total;
    if (end <= range.first + 1)
        return;
    uint32_t middle = range.first + (end - range.first) / 2;
    LIST_PUSH(&state->lasting, &next->ranges, (struct range){total - middle, total - end, true});
    LIST_PUSH(&state->lasting, &next->ranges, (struct range){total - range.first, total - middle});
}

static uint32_t count_from_last(uint32_t total, uint32_t distance) {
    return distance < total ? total - distance : 0;
}

// Tries every range of a level, and returns the halves of those that failed.
static struct level try_level(struct state *state, const struct level *level) {
    struct level next = {0};
    for (uint32_t at = 0; at < level->ranges.count && !state->stopped;) {
        uint32_t failed = at;
        bool gained = try_ranges(state, level, &at);
        for (; failed < at; failed++)
            queue_halves(state, &next, level->ranges.items[failed]);
        if (!gained)
            continue;
        count_sites(state);
        // The whole failed and one half worked, so the other half needs no test to be split.
        const struct range *worked = &level->ranges.items[at++];
        if (worked->is_later_half && worked[1].end - worked[1].first > 1)
            queue_halves(state, &next, level->ranges.items[at++]);
    }
    LIST_EACH (range, &next.ranges) {
        range->first = count_from_last(state->site_count, range->first);
        range->end = count_from_last(state->site_count, range->end);
    }
    return next;
}

// Says whether the edit gained anything.
static bool try_edit(struct state *state, const struct edit *edit) {
    uint64_t gains = state->reduction->gains;
    state->edit = edit;
    state->reduction->edit = edit->name;
    count_sites(state);
    struct level level = {0};
    if (state->site_count)
        LIST_PUSH(&state->lasting, &level.ranges, (struct range){0, state->site_count});
    do
        level = try_level(state, &level);
    while (level.ranges.count && edit->stage != STAGE_OPENING);
    return state->reduction->gains > gains;
}

static void run_stages(struct state *state) {
    const struct edit *edit = state->reducer->edits;
    for (; edit->apply && edit->stage == STAGE_OPENING; edit++)
        try_edit(state, edit);

    uint32_t count = 0;
    while (edit[count].apply && edit[count].stage == STAGE_SHRINK)
        count++;
    for (uint32_t turn = 0, idle = 0; idle < count && !state->stopped; turn++)
        idle = try_edit(state, &edit[turn % count]) ? 0 : idle + 1;

    for (edit += count; edit->apply && !state->stopped;)
        edit += !try_edit(state, edit);
}

bool search(struct reduction *reduction, const struct reducer *reducer, struct judge *judge,
            void *draft, struct error *error) {
    struct state state = {reduction, reducer, judge, error, .best = draft};
    state.candidates = ARENA_ARRAY(&state.lasting, struct candidate, judge->width);
    state.tickets = ARENA_ARRAY(&state.lasting, struct ticket, judge->width);
    reduction->original_size = reduction->size = reducer->count_instructions(draft);
    judge->print(judge, draft, &reduction->best);
    run_stages(&state);
    for (uint32_t i = 0; i < judge->width; i++)
        text_free(&state.candidates[i].text);
    arena_free(&state.best_arena);
    arena_free(&state.round);
    arena_free(&state.lasting);
    return !state.broken;
}
