// A finding's name, and its JSON.
#include "fuzz/findings/finding.h"

#include "fuzz/support/json_text.h"

#include <ctype.h>
#include <stddef.h>
#include <string.h>
#include <xxhash.h>

enum { ID_WORDS_LIMIT = 48, PLAIN_ID_LIMIT = 100 };

static const char *const certainty_names[] = {
    [CERTAINTY_CONFIRMED] = "confirmed",
    [CERTAINTY_FLAKY] = "flaky",
    [CERTAINTY_UNREPRODUCED] = "unreproduced",
    [CERTAINTY_UNCHECKED] = "unchecked",
};

#define TEXT_MEMBER(name) {#name, offsetof(struct finding, name)}

static const struct {
    const char *key;
    size_t offset;
} text_members[] = {
    TEXT_MEMBER(id),     TEXT_MEMBER(signature), TEXT_MEMBER(subject),   TEXT_MEMBER(symptom),
    TEXT_MEMBER(cause),  TEXT_MEMBER(releases),  TEXT_MEMBER(reference), TEXT_MEMBER(llc),
    TEXT_MEMBER(plugin), TEXT_MEMBER(extension), TEXT_MEMBER(defect),    TEXT_MEMBER(detail),
    TEXT_MEMBER(alias),
};

const char *certainty_name(enum certainty certainty) {
    return certainty_names[certainty];
}

static bool is_plain_id(const char *name) {
    size_t length =
        strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_");
    return length && length <= PLAIN_ID_LIMIT && !name[length] && *name != '-';
}

const char *finding_id(struct arena *arena, const char *signature) {
    if (is_plain_id(signature))
        return signature;
    char words[ID_WORDS_LIMIT];
    int length = 0, whole_words = 0;
    for (const char *c = signature; length < ID_WORDS_LIMIT; c++) {
        if (isalnum((unsigned char)*c)) {
            words[length++] = (char)tolower(*c);
        } else if (length > whole_words) {
            words[length++] = '-';
            whole_words = length;
        }
        if (!*c)
            break;
    }
    uint32_t hash = (uint32_t)XXH3_64bits(signature, strlen(signature));
    return arena_printf(arena, "%.*s%08x", whole_words, words, hash);
}

json_t *finding_to_json(const struct finding *finding) {
    json_t *object = json_pack(
        "{si ss ss ss sb sI ss sb sI sI}", "format", FINDING_FORMAT, "mirfuzz", MIRFUZZ_VERSION,
        "verdict", verdict_name(finding->verdict), "blame", blame_name(finding->blame), "known",
        finding->known, "count", (json_int_t)finding->count, "certainty",
        certainty_name(finding->certainty), "llc_alone", finding->llc_alone, "original_size",
        (json_int_t)finding->original_size, "reduced_size", (json_int_t)finding->reduced_size);
    // Jansson's integers are signed, so a seed of 2^63 or more is written as its bits.
    json_object_set_new(object, "seed",
                        finding->has_seed ? json_integer((json_int_t)finding->seed) : json_null());
    for (size_t i = 0; i < COUNT_OF(text_members); i++)
        json_set_text(object, text_members[i].key,
                      *(const char *const *)((const char *)finding + text_members[i].offset));
    return object;
}

static uint64_t get_number(const json_t *object, const char *key) {
    return (uint64_t)json_integer_value(json_object_get(object, key));
}

static enum certainty get_certainty(const json_t *object) {
    const char *name = json_string_value(json_object_get(object, "certainty"));
    for (size_t i = 0; name && i < COUNT_OF(certainty_names); i++)
        if (strcmp(name, certainty_names[i]) == 0)
            return (enum certainty)i;
    return name ? CERTAINTY_UNCHECKED : CERTAINTY_CONFIRMED;
}

static bool is_extension(const char *extension) {
    return *extension == '.' && is_plain_id(extension + 1);
}

bool finding_from_json(struct arena *arena, const char *name, const json_t *object,
                       struct finding *finding, struct error *error) {
    if (get_number(object, "format") > FINDING_FORMAT)
        return fail(error, "%s: written by a newer mirfuzz; this one reads up to format %d", name,
                    FINDING_FORMAT);
    *finding = (struct finding){
        .certainty = get_certainty(object),
        .known = json_is_true(json_object_get(object, "known")),
        .llc_alone = json_is_true(json_object_get(object, "llc_alone")),
        .count = get_number(object, "count"),
        .has_seed = json_is_integer(json_object_get(object, "seed")),
        .seed = get_number(object, "seed"),
        .original_size = (uint32_t)get_number(object, "original_size"),
        .reduced_size = (uint32_t)get_number(object, "reduced_size"),
    };
    for (size_t i = 0; i < COUNT_OF(text_members); i++)
        *(const char **)((char *)finding + text_members[i].offset) =
            json_get_text(arena, object, text_members[i].key);

    const char *verdict = json_string_value(json_object_get(object, "verdict"));
    const char *blame = json_string_value(json_object_get(object, "blame"));
    if (!finding->id || !finding->signature || !finding->subject || !verdict || !blame)
        return fail(error, "%s: needs the strings id, signature, subject, verdict and blame", name);
    if (!verdict_parse(verdict, &finding->verdict))
        return fail(error, "%s: '%s' is not a verdict", name, verdict);
    if (!blame_parse(blame, &finding->blame))
        return fail(error, "%s: '%s' is not a blame", name, blame);
    // Both become parts of a path.
    if (!is_plain_id(finding->id) || (finding->extension && !is_extension(finding->extension)))
        return fail(error, "%s: an id or extension may hold only letters, digits, - and _", name);
    return true;
}
