#include "oracles/exec/wave/machine.h"

#include <string.h>

// How many effects a run may have beyond one for each op. It bounds the memory that a loop takes.
enum { MOST_REPEATED_EFFECTS = 512 };

struct sample take_sample(const struct wave *wave, struct place place, uint32_t word) {
    if (!place.is_vector) {
        struct word scalar = wave_read_word(wave, place, word);
        uint64_t known = ~scalar.known ? 0 : wave->all;
        return (struct sample){NULL, scalar.bits, {known, known}};
    }
    uint32_t spare[MOST_LANES];
    struct row row = wave_read_row(wave, place, word, spare);
    struct sample sample = {
        arena_copy(wave->program->layout.arena, row.values, wave->size * sizeof *row.values),
        0,
        {row.known, row.known}};
    if (place.halves == BOTH_HALVES)
        memcpy(sample.known, wave->defined_halves[place.slot + word], sizeof sample.known);
    return sample;
}

static void take_samples(const struct wave *wave, struct effect *effect) {
    const struct op *op = effect->op;
    for (uint32_t i = 0; i < op->use_count; i++)
        effect->sample_count += op->uses[i].words;
    struct sample *samples =
        ARENA_ARRAY(wave->program->layout.arena, struct sample, effect->sample_count);
    effect->samples = samples;
    for (uint32_t i = 0; i < op->use_count; i++)
        for (uint32_t word = 0; word < op->uses[i].words; word++)
            *samples++ = take_sample(wave, op->uses[i], word);
}

static struct effect find_lanes(const struct wave *wave, const struct op *op, struct lanes lanes) {
    struct effect effect = {op, .compared = wave->all};
    if (!effect_has_lanes(&effect))
        return effect;
    uint64_t live_here = wave->exec & ~wave->helpers;
    effect.must = effect.compared = op->required & DEMAND_STRICT ? lanes.sure : live_here;
    effect.may = op_has(op, TRAIT_EXACT) ? live_here : lanes.maybe;
    if (op->is.kind == OP_RETURN && wave->program->has_wqm_outputs)
        effect.compared = touched_quads(live_here);
    return effect;
}

void effects_record(struct wave *wave, const struct op *op, struct lanes lanes) {
    struct effects *effects = wave->effects;
    struct effect effect = find_lanes(wave, op, lanes);
    if (wave->manner == RUN_CAUTIOUSLY && op->is.kind == OP_RETURN && !op->use_count) {
        // Other passes than si-wqm need not restore EXEC for a bare S_ENDPGM.
        effect = (struct effect){op, .may = wave->all};
    } else if (wave->manner != RUN_LITERALLY && !(wave->exec & ~wave->helpers)) {
        effects->may_idle = true;
        return;
    }
    take_samples(wave, &effect);
    LIST_PUSH(wave->program->layout.arena, &effects->list, effect);
    uint32_t repeats = MOST_REPEATED_EFFECTS * (wave->manner == RUN_LITERALLY ? RESULT_SLACK : 1);
    if (effects->list.count > wave->program->op_count + repeats)
        wave_give_up(wave, "it does not end");
}

// The lanes in which `actual` lacks a value that `expected` defines.
static uint64_t find_wrong_lanes(const struct sample *expected, const struct sample *actual,
                                 uint64_t compared, uint32_t size) {
    uint64_t low = expected->known[0] & compared, high = expected->known[1] & compared;
    uint64_t wrong = (low & ~actual->known[0]) | (high & ~actual->known[1]);
    if (!expected->lanes && !actual->lanes)
        return wrong | (expected->bits == actual->bits ? 0 : low);
    uint64_t suspects = low | high;
    if (expected->lanes && actual->lanes)
        suspects &=
            lanes_compare(NUMBER_UNSIGNED, ~AMDGPU_IF_EQUAL, expected->lanes, actual->lanes, size);
    for (; suspects; suspects &= suspects - 1) {
        uint32_t lane = (uint32_t)__builtin_ctzll(suspects);
        uint32_t changed = sample_value(expected, lane) ^ sample_value(actual, lane);
        if ((changed & 0xffff && low >> lane & 1) || (changed >> 16 && high >> lane & 1))
            wrong |= UINT64_C(1) << lane;
    }
    return wrong;
}

static bool is_same_operation(const struct effect *a, const struct effect *b) {
    return a->op->key == b->op->key && a->sample_count == b->sample_count;
}

static struct difference compare_effect(const struct effect *expected, const struct effect *actual,
                                        uint32_t size) {
    struct difference difference = {NULL, expected, actual};
    if (!lanes_are_allowed(expected, actual->must)) {
        difference.reason = actual->must & ~expected->may
                                ? "a lane has an effect that it must not have"
                                : "a lane's effect is lost";
        return difference;
    }
    for (uint32_t i = 0; i < expected->sample_count; i++) {
        const struct sample *sample = &actual->samples[i];
        uint64_t wrong = find_wrong_lanes(&expected->samples[i], sample, expected->compared, size);
        if (wrong) {
            difference.sample = i;
            difference.lane = (uint32_t)__builtin_ctzll(wrong);
            difference.reason = "an effect has a wrong or undefined value";
            break;
        }
    }
    return difference;
}

// An effect that helpers alone have, or that happens with no lane at all.
static bool is_harmless_extra(const struct effects *expected, const struct effect *extra) {
    if (!effect_has_lanes(extra))
        return expected->may_idle;
    return !(extra->must & ~(op_has(extra->op, TRAIT_EXACT) ? 0 : expected->bystanders));
}

struct matcher {
    const struct effects *actual;
    const struct effect **partners; // for each actual effect, the expected one that it stands for
    uint32_t next; // where the search starts, so that effects in the same order are found at once
    uint32_t size;
};

static struct difference match_effect(struct matcher *matcher, const struct effect *expected) {
    struct difference nearest = {"a lane's effect is lost", expected};
    uint32_t count = matcher->actual->list.count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = matcher->next + i - (matcher->next + i < count ? 0 : count);
        const struct effect *actual = &matcher->actual->list.items[index];
        if (matcher->partners[index] || !is_same_operation(expected, actual))
            continue;
        struct difference difference = compare_effect(expected, actual, matcher->size);
        if (!difference.reason) {
            matcher->partners[index] = expected;
            matcher->next = index + 1;
            return difference;
        }
        if (!nearest.actual || (!nearest.actual->must && actual->must))
            nearest = difference;
    }
    return nearest;
}

static bool fits(const struct matcher *matcher, const struct effect *expected, uint32_t index) {
    const struct effect *actual = &matcher->actual->list.items[index];
    return is_same_operation(expected, actual) &&
           !compare_effect(expected, actual, matcher->size).reason;
}

// One step of a chain in which each expected effect gives up its partner for another.
struct exchange {
    const struct effect *expected;
    uint32_t index;    // of the partner that it gives up
    uint32_t previous; // the step whose effect takes that one
};

// An effect with undefined operands fits several, and may have taken the only one that fits this.
// The search is breadth first, for a chain that ends at an effect with no partner.
static bool match_by_exchange(struct matcher *matcher, struct arena *arena,
                              const struct effect *expected) {
    uint32_t count = matcher->actual->list.count, step_count = 1;
    bool *is_reached = ARENA_ARRAY(arena, bool, count);
    struct exchange *steps = ARENA_ARRAY(arena, struct exchange, count + 1);
    steps[0].expected = expected;
    for (uint32_t step = 0; step < step_count; step++)
        for (uint32_t index = 0; index < count; index++) {
            if (is_reached[index] || !fits(matcher, steps[step].expected, index))
                continue;
            is_reached[index] = true;
            steps[step_count++] = (struct exchange){matcher->partners[index], index, step};
            if (matcher->partners[index])
                continue;
            for (uint32_t at = step_count - 1; at; at = steps[at].previous)
                matcher->partners[steps[at].index] = steps[steps[at].previous].expected;
            return true;
        }
    return false;
}

struct difference effects_compare(const struct wave *wave, const struct effects *expected,
                                  const struct effects *actual) {
    struct arena *arena = wave->program->layout.arena;
    struct matcher matcher = {actual, ARENA_ARRAY(arena, const struct effect *, actual->list.count),
                              0, wave->size};
    LIST_EACH (effect, &expected->list) {
        struct difference difference = match_effect(&matcher, effect);
        if (difference.reason && !match_by_exchange(&matcher, arena, effect))
            return difference;
    }
    for (uint32_t i = 0; i < actual->list.count; i++)
        if (!matcher.partners[i] && !is_harmless_extra(expected, &actual->list.items[i]))
            return (struct difference){"a lane has an effect that it must not have", NULL,
                                       &actual->list.items[i]};
    if (!memory_agrees(&expected->memory, &actual->memory))
        return (struct difference){"stores to one address are in another order"};
    return (struct difference){0};
}
