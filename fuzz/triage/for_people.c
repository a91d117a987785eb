// The terminal's table and the Markdown summary.
#include "core/support/strings.h"
#include "fuzz/report/figures.h"
#include "fuzz/support/escape.h"
#include "fuzz/triage/formats.h"

#include <inttypes.h>

// A CI system limits the size of a summary, and a reader's patience is shorter still.
enum { FILES_SHOWN = 3, CASES_SHOWN = 20, CASE_LENGTH_SHOWN = 4000, NOTES_SHOWN = 200 };

static const struct input *input_of(const struct triage *triage, uint32_t sighting) {
    return &triage->inputs.items[triage->sightings.items[sighting].input];
}

static void append_files(struct text *out, enum escape_style style, const struct triage *triage,
                         const struct bucket *bucket) {
    const struct input *last = NULL;
    uint32_t count = 0;
    LIST_EACH (sighting, &bucket->sightings) {
        const struct input *input = input_of(triage, *sighting);
        if (input != last && count++ < FILES_SHOWN) {
            text_puts(out, last ? ", " : "");
            escape(out, style, input->path);
        }
        last = input;
    }
    if (count > FILES_SHOWN)
        text_printf(out, " and %u more", count - FILES_SHOWN);
}

static void append_releases(struct text *out, enum escape_style style,
                            const struct bucket *bucket) {
    LIST_EACH (release, &bucket->releases) {
        text_puts(out, release == bucket->releases.items ? "" : ", ");
        escape(out, style, release->name);
        text_printf(out, ": %s",
                    release->verdict == VERDICT_INVALID_INPUT ? "cannot run it"
                                                              : verdict_name(release->verdict));
    }
}

// What is worth saying of an input beyond its bucket, or NULL.
static const char *remark_on(const struct triage *triage, const struct input *input) {
    static const char *const doubts[] = {
        [CERTAINTY_FLAKY] = "flaky",
        [CERTAINTY_UNREPRODUCED] = "did not fail again",
        [CERTAINTY_UNCHECKED] = NULL,
    };
    const struct sighting *sighting = triage_main_sighting(triage, input);
    if (input->reason)
        return sighting ? "partly unreadable" : "unreadable";
    return sighting ? doubts[sighting->finding.certainty] : "no longer fails";
}

static bool names_its_file(const struct input *input) {
    return input->reason && starts_with(input->reason, input->path) &&
           input->reason[strlen(input->path)] == ':';
}

static void append_remarks(struct text *out, enum escape_style style, const char *bullet,
                           const struct triage *triage) {
    uint32_t count = 0;
    LIST_EACH (input, &triage->inputs) {
        const char *remark = remark_on(triage, input);
        if (!remark || (style == ESCAPE_MARKDOWN && count++ >= NOTES_SHOWN))
            continue;
        text_printf(out, "%s%s: ", bullet, remark);
        if (!names_its_file(input)) {
            escape(out, style, input->path);
            text_puts(out, input->reason ? ": " : "");
        }
        escape(out, style, input->reason ? input->reason : "");
        text_putc(out, '\n');
    }
    if (count > NOTES_SHOWN)
        text_printf(out, "%sand %u more\n", bullet, count - NOTES_SHOWN);
}

static void append_totals(struct text *out, const struct triage *triage) {
    uint32_t failing = 0, unreadable = 0, inputs = triage->inputs.count;
    LIST_EACH (input, &triage->inputs) {
        failing += input->sighting_count > 0;
        unreadable += !input->sighting_count && input->reason;
    }
    text_printf(out, "%u input%s: %u failing, %u passing, %u unreadable. %u cause%s, %u new.\n",
                inputs, plural(inputs), failing, inputs - failing - unreadable, unreadable,
                triage->buckets.count, plural(triage->buckets.count), triage_count_new(triage));
}

static const char *standing_of(const struct finding *finding) {
    return finding->reduced || !finding->original ? certainty_name(finding->certainty) : "log only";
}

static void append_note(struct text *out, const char *text) {
    text_puts(out, "\n       ");
    escape(out, ESCAPE_TERMINAL, text);
}

static void append_row(struct text *out, const struct triage *triage, const struct bucket *bucket) {
    const struct finding *finding = &bucket->finding;
    text_printf(out, "%-5s  %5" PRIu64 "  %-14s  %-12s  %4u  %s", finding->known ? "known" : "NEW",
                finding->count, verdict_name(finding->verdict), standing_of(finding),
                finding->reduced_size, finding->id);
    if (finding->cause || !finding->defect)
        append_note(out, finding->cause ? finding->cause : finding->signature);
    if (bucket->releases.count) {
        append_note(out, "");
        append_releases(out, ESCAPE_TERMINAL, bucket);
    }
    append_note(out, "in ");
    append_files(out, ESCAPE_TERMINAL, triage, bucket);
    text_putc(out, '\n');
}

void format_table(struct text *out, const struct triage *triage, const char *folder) {
    if (triage->buckets.count)
        text_puts(out, "       cases  verdict         certainty     size  finding\n");
    LIST_EACH (bucket, &triage->buckets)
        append_row(out, triage, bucket);
    text_puts(out, triage->buckets.count ? "\n" : "");
    append_remarks(out, ESCAPE_TERMINAL, "", triage);
    append_totals(out, triage);
    if (triage->buckets.count) {
        text_puts(out, "Reduced tests and draft reports are in ");
        escape(out, ESCAPE_TERMINAL, folder);
        text_putc(out, '\n');
    }
}

static void append_markdown_row(struct text *out, const struct triage *triage,
                                const struct bucket *bucket) {
    const struct finding *finding = &bucket->finding;
    text_printf(out, "| %s | %" PRIu64 " | %s | %s | `%s`<br>",
                finding->known ? "known" : "**new**", finding->count,
                verdict_name(finding->verdict), standing_of(finding), finding->id);
    escape(out, ESCAPE_MARKDOWN, finding->cause ? finding->cause : finding->signature);
    text_puts(out, bucket->releases.count ? "<br>" : "");
    append_releases(out, ESCAPE_MARKDOWN, bucket);
    text_puts(out, " | ");
    append_files(out, ESCAPE_MARKDOWN, triage, bucket);
    text_puts(out, " |\n");
}

static void append_example(struct text *out, const struct finding *finding) {
    struct text example = {0};
    text_printf(&example, "%.*s", CASE_LENGTH_SHOWN,
                finding->reduced ? finding->reduced : finding->detail);
    text_printf(out, "\n<details><summary>%s</summary>\n\n", finding->id);
    escape_code_block(out, "", example.chars);
    text_puts(out, "\n</details>\n");
    text_free(&example);
}

void format_markdown(struct text *out, const struct triage *triage) {
    text_puts(out, "## mirfuzz triage\n\n");
    append_totals(out, triage);
    if (triage->buckets.count)
        text_puts(out, "\n| | cases | verdict | certainty | finding | files |\n"
                       "| --- | ---: | --- | --- | --- | --- |\n");
    LIST_EACH (bucket, &triage->buckets)
        append_markdown_row(out, triage, bucket);
    text_putc(out, '\n');
    append_remarks(out, ESCAPE_MARKDOWN, "- ", triage);
    for (uint32_t i = 0; i < triage_count_new(triage) && i < CASES_SHOWN; i++)
        append_example(out, &triage->buckets.items[i].finding);
}
