#include "fuzz/subjects/any_pass.h"

#include "fuzz/subjects/machines.h"
#include "fuzz/subjects/mir_format.h"
#include "fuzz/subjects/table.h"
#include "oracles/llvm/run.h"
#include "oracles/llvm/target.h"

#include <string.h>

const struct mir_target_spec any_target[] = {{"hexagon", "hexagonv66"}, {"amdgcn", "gfx1030"}, {0}};

// A stretch of one target's pipeline, and what generates the functions that it is handed.
static const struct place {
    const struct subject *model;
    const char *after, *before;
    bool live_intervals;
} places[] = {
    {&hexagon_ssa_place, ",hexagon-isel,", ",livevars,", false},
    {&amdgpu_lowered_place, ",si-wqm,", ",greedy,", true},
    {&amdgpu_late_place, ",twoaddressinstruction,", ",greedy,", true},
};

// The passes of a place, each between commas.
static const char *list_passes(struct arena *arena, const struct place *place) {
    struct error ignored;
    const char *order = llvm_pass_order(arena, llvm_target(place->model->targets[0], &ignored));
    const char *first = strstr(order, place->after) + strlen(place->after) - 1;
    return arena_strndup(arena, first, (size_t)(strstr(first, place->before) + 1 - first));
}

static bool lists(struct arena *arena, const char *list, const char *pass) {
    return strstr(list, arena_printf(arena, ",%s,", pass));
}

// A pass that the linked LLVM lacks, from a plugin or a fork, is taken to fit anywhere.
static bool fits(struct arena *arena, const struct place *place, const char *passes) {
    const char *list = list_passes(arena, place);
    char *rest = arena_strdup(arena, passes);
    for (const char *pass; (pass = strsep(&rest, ","));)
        if (llvm_has_pass(pass) && !lists(arena, list, pass))
            return false;
    return true;
}

static void *generate_for_target(struct session *session, struct arena *arena,
                                 struct mir_target *target, const char *name,
                                 struct genome *genome) {
    const struct place *place = places;
    while (strncmp(target->spec.triple, place->model->targets->triple,
                   strlen(place->model->targets->triple)) != 0)
        place++;
    return place->model->generate(session, arena, target, name, genome);
}

static bool has_linked_pass(struct arena *arena, const char *passes) {
    char *rest = arena_strdup(arena, passes);
    for (const char *pass; (pass = strsep(&rest, ","));)
        if (llvm_has_pass(pass))
            return true;
    return false;
}

// A pass with a subject of its own may give its input a special meaning, as si-wqm does.
static const struct subject *find_own_subject(struct arena *arena, const char *passes) {
    for (const struct subject *const *subject = subjects; *subject; subject++) {
        const struct mir_rules *rules = (*subject)->rules;
        if ((*subject)->format == &mir_format && rules->live_intervals && !rules->release &&
            lists(arena, arena_printf(arena, ",%s,", passes), rules->llvm_passes))
            return *subject;
    }
    return NULL;
}

static void choose_generator(struct arena *arena, struct subject *subject,
                             struct mir_rules *rules) {
    const struct subject *own = find_own_subject(arena, rules->llvm_passes);
    if (own) {
        *subject = *own;
        rules->interpreter = ((const struct mir_rules *)own->rules)->interpreter;
        rules->live_intervals = true;
    } else if (!has_linked_pass(arena, rules->llvm_passes)) {
        *subject = *places->model;
        subject->targets = any_target;
        subject->generate = generate_for_target;
    } else {
        for (const struct place *place = places; place < places + COUNT_OF(places); place++)
            if (fits(arena, place, rules->llvm_passes)) {
                *subject = *place->model;
                rules->live_intervals = place->live_intervals;
                break;
            }
    }
}

static bool is_pass_list(const char *passes) {
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.,";
    size_t length = strlen(passes);
    return length && strspn(passes, allowed) == length && passes[0] != ',' &&
           passes[length - 1] != ',' && !strstr(passes, ",,");
}

const struct subject *any_pass_subject(const char *name, struct error *error) {
    static struct arena arena;
    static LIST(const struct subject *) made;
    LIST_EACH (subject, &made)
        if (strcmp((*subject)->name, name) == 0)
            return *subject;
    if (!is_pass_list(name + strlen(ANY_PASS_PREFIX))) {
        fail(error, "'%s' is not of the form pass:NAME[,NAME]", name);
        return NULL;
    }

    name = arena_strdup(&arena, name);
    struct mir_rules *rules = ARENA_NEW(&arena, struct mir_rules);
    *rules = (struct mir_rules){name + strlen(ANY_PASS_PREFIX), .interpreter = &any_interpreter};
    struct subject *subject = ARENA_NEW(&arena, struct subject);
    subject->targets = any_target;
    choose_generator(&arena, subject, rules);
    subject->name = name;
    subject->format = &mir_format;
    subject->rules = rules;
    LIST_PUSH(&arena, &made, subject);
    return subject;
}
