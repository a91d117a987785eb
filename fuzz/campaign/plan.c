#include "fuzz/campaign/plan.h"

#include <jansson.h>
#include <stdio.h>

#define SETTINGS_FORMAT "[s?s?s?s?s?s?b]"

bool plan_encode(const struct plan *plan, char *text, size_t capacity, struct error *error) {
    const struct settings *s = &plan->settings;
    json_t *folders = json_array();
    bool ok = true;
    LIST_EACH (folder, &plan->seed_folders)
        ok &= json_array_append_new(folders, json_string(*folder)) == 0;
    json_t *all =
        json_pack("[ss?obIif" SETTINGS_FORMAT "]", plan->out, plan->peers, folders, plan->no_seeds,
                  (json_int_t)plan->seed, plan->size, plan->case_seconds, s->target.triple,
                  s->target.cpu, s->target.features, s->llc, s->plugin, s->scheduler, s->reparse);
    size_t length = all ? json_dumpb(all, text, capacity, JSON_COMPACT) : 0;
    json_decref(all);
    if (!ok || !length || length >= capacity)
        return fail(error, "the options must be UTF-8, and under %zu bytes in all", capacity);
    text[length] = '\0';
    return true;
}

static const char *copy_string(struct arena *arena, const json_t *array, size_t index) {
    const char *string = json_string_value(json_array_get(array, index));
    return string ? arena_strdup(arena, string) : NULL;
}

bool plan_decode(struct arena *arena, const char *text, struct plan *plan, struct error *error) {
    json_t *all = json_loads(text, 0, NULL), *skipped, *folders, *s;
    int no_seeds, size;
    json_int_t seed;
    bool ok = json_unpack(all, "[ooobIiFo]", &skipped, &skipped, &folders, &no_seeds, &seed, &size,
                          &plan->case_seconds, &s) == 0;
    if (ok) {
        plan->out = copy_string(arena, all, 0);
        plan->peers = copy_string(arena, all, 1);
        for (size_t i = 0; i < json_array_size(folders); i++)
            LIST_PUSH(arena, &plan->seed_folders, copy_string(arena, folders, i));
        plan->no_seeds = no_seeds;
        plan->seed = (uint64_t)seed;
        plan->size = (uint32_t)size;
        plan->settings = (struct settings){
            {copy_string(arena, s, 0), copy_string(arena, s, 1), copy_string(arena, s, 2)},
            copy_string(arena, s, 3),
            copy_string(arena, s, 4),
            copy_string(arena, s, 5),
            json_is_true(json_array_get(s, 6))};
    }
    json_decref(all);
    return ok || fail(error, "the supervisor's plan cannot be read");
}

const char *findings_folder(struct arena *arena, const char *out) {
    return arena_printf(arena, "%s/findings", out);
}

const char *corpus_folder(struct arena *arena, const char *out, const char *subject) {
    return arena_printf(arena, "%s/corpus/%s", out, subject);
}

const char *queue_folder(struct arena *arena, const char *out, const char *subject) {
    return arena_printf(arena, "%s/queue/%s", out, subject);
}

const char *scratch_folder(struct arena *arena, const char *out) {
    return arena_printf(arena, "%s/scratch", out);
}
