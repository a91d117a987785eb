#include "fuzz/campaign/sample.h"

#include "core/support/strings.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

static const char extension[] = ".sample";

// The file has a line for each of these, and then the case.
enum { VERDICT_LINE, BLAME_LINE, DEFECT_LINE, SYMPTOM_LINE, HEADER_LINES };

static const char *or_empty(const char *string) {
    return string ? string : "";
}

uint64_t sample_key(const struct outcome *outcome) {
    const char *name = outcome->defect ? outcome->defect : or_empty(outcome->symptom);
    uint64_t kind = outcome->defect ? 0 : outcome->verdict << 8 | outcome->blame;
    return XXH3_64bits_withSeed(name, strcspn(name, "\n"), kind) | (uint64_t)1 << 63;
}

bool sample_write(const char *folder, const struct sample *sample, struct error *error) {
    const struct outcome *outcome = &sample->outcome;
    struct text path = {0}, contents = {0};
    text_printf(&path, "%s/%016" PRIx64 "%s", folder, sample_key(outcome), extension);
    const char *lines[HEADER_LINES] = {verdict_name(outcome->verdict), blame_name(outcome->blame),
                                       or_empty(outcome->defect), or_empty(outcome->symptom)};
    for (int i = 0; i < HEADER_LINES; i++)
        text_printf(&contents, "%.*s\n", (int)strcspn(lines[i], "\n"), lines[i]);
    text_puts(&contents, sample->text);
    bool ok = file_write(path.chars, contents.chars, contents.length, error);
    text_free(&path);
    text_free(&contents);
    return ok;
}

bool sample_is_whole(const char *path) {
    return ends_with(path, extension);
}

bool sample_read(struct arena *arena, const char *path, struct sample *sample,
                 struct error *error) {
    struct source file;
    if (!file_read(arena, path, &file, error))
        return false;
    char *rest = arena_strdup(arena, file.chars), *lines[HEADER_LINES];
    for (int i = 0; i < HEADER_LINES; i++)
        lines[i] = strsep(&rest, "\n");
    *sample = (struct sample){.text = rest};
    struct outcome *outcome = &sample->outcome;
    if (!rest || !verdict_parse(lines[VERDICT_LINE], &outcome->verdict) ||
        !blame_parse(lines[BLAME_LINE], &outcome->blame))
        return fail_at(error, path, 1, 1, "this is not a sample of a failing case");
    outcome->defect = *lines[DEFECT_LINE] ? lines[DEFECT_LINE] : NULL;
    outcome->symptom = lines[SYMPTOM_LINE];
    return true;
}
