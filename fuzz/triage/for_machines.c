// JSON Lines, JUnit and SARIF.
#include "fuzz/support/escape.h"
#include "fuzz/support/json_text.h"
#include "fuzz/triage/formats.h"

#include <stdlib.h>

static json_t *describe_releases(const struct bucket *bucket) {
    json_t *releases = json_array();
    LIST_EACH (release, &bucket->releases)
        json_array_append_new(releases, json_pack("{so ss}", "release", json_text(release->name),
                                                  "verdict", verdict_name(release->verdict)));
    return releases;
}

static json_t *describe_sighting(const struct triage *triage, const struct sighting *sighting) {
    const struct finding *finding = &sighting->finding;
    return json_pack("{ss ss sb so ss so si so}", "verdict", verdict_name(finding->verdict),
                     "finding", finding->id, "known", finding->known, "signature",
                     json_text(finding->signature), "certainty", certainty_name(finding->certainty),
                     "function", json_text(sighting->function), "line", (int)sighting->line,
                     "releases", describe_releases(&triage->buckets.items[sighting->bucket]));
}

json_t *format_json(const struct triage *triage, const struct input *input) {
    const struct sighting *main = triage_main_sighting(triage, input);
    json_t *line = json_pack("{so ss sn sb}", "file", json_text(input->path), "verdict",
                             verdict_name(input->reason ? VERDICT_INVALID_INPUT : VERDICT_OK),
                             "finding", "known", false);
    if (main)
        json_object_update_new(line, describe_sighting(triage, main));
    json_set_text(line, "reason", input->reason);
    json_t *all = json_array();
    for (uint32_t i = 0; i < input->sighting_count; i++)
        json_array_append_new(
            all, describe_sighting(triage, &triage->sightings.items[input->first_sighting + i]));
    json_object_set_new(line, "failures", all);
    return line;
}

enum test_result { TEST_PASSED, TEST_FAILED, TEST_SKIPPED, TEST_ERROR, TEST_RESULTS };

static const char *const result_elements[TEST_RESULTS] = {NULL, "failure", "skipped", "error"};

static enum test_result result_of(const struct input *input, const struct sighting *sighting) {
    if (sighting)
        return sighting->finding.known ? TEST_SKIPPED : TEST_FAILED;
    return input->reason ? TEST_ERROR : TEST_PASSED;
}

static void append_attribute(struct text *out, const char *name, const char *value) {
    text_printf(out, " %s=\"", name);
    escape(out, ESCAPE_XML, value);
    text_putc(out, '"');
}

static void append_test(struct text *out, const struct triage *triage, const struct input *input) {
    const struct sighting *sighting = triage_main_sighting(triage, input);
    const struct finding *finding =
        sighting ? &triage->buckets.items[sighting->bucket].finding : NULL;
    enum test_result result = result_of(input, sighting);
    text_puts(out, "    <testcase");
    append_attribute(out, "classname", finding ? finding->id : "mirfuzz");
    append_attribute(out, "name", input->path);
    if (result == TEST_PASSED) {
        text_puts(out, "/>\n");
        return;
    }
    text_printf(out, ">\n      <%s", result_elements[result]);
    append_attribute(out, "message", finding ? finding->signature : input->reason);
    if (result == TEST_FAILED)
        append_attribute(out, "type", verdict_name(finding->verdict));
    text_putc(out, '>');
    if (result == TEST_FAILED && finding->detail)
        escape(out, ESCAPE_XML, finding->detail);
    text_printf(out, "</%s>\n    </testcase>\n", result_elements[result]);
}

void format_junit(struct text *out, const struct triage *triage) {
    uint32_t counts[TEST_RESULTS] = {0};
    LIST_EACH (input, &triage->inputs)
        counts[result_of(input, triage_main_sighting(triage, input))]++;
    text_printf(
        out,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite "
        "name=\"mirfuzz triage\" tests=\"%u\" failures=\"%u\" skipped=\"%u\" errors=\"%u\">\n",
        triage->inputs.count, counts[TEST_FAILED], counts[TEST_SKIPPED], counts[TEST_ERROR]);
    LIST_EACH (input, &triage->inputs)
        append_test(out, triage, input);
    text_puts(out, "  </testsuite>\n</testsuites>\n");
}

// In a SARIF message, brackets make a link and braces a placeholder.
static json_t *sarif_message(const char *start, const char *rest) {
    struct text text = {0};
    for (const char *part = start; part; part = part == start ? rest : NULL) {
        text_puts(&text, part == start ? "" : ": ");
        for (const char *c = part; *c; c++) {
            if (*c == '[' || *c == ']' || *c == '\\')
                text_putc(&text, '\\');
            else if (*c == '{' || *c == '}')
                text_putc(&text, *c);
            text_putc(&text, *c);
        }
    }
    json_t *message = json_pack("{so}", "text", json_text(text_string(&text)));
    text_free(&text);
    return message;
}

static json_t *sarif_locations(const char *path, uint32_t line) {
    struct text uri = {0};
    escape_uri_path(&uri, path);
    json_t *locations = json_pack("[{s{s{ss} s{si}}}]", "physicalLocation", "artifactLocation",
                                  "uri", text_string(&uri), "region", "startLine", (int)line);
    text_free(&uri);
    return locations;
}

static json_t *sarif_result(const struct triage *triage, const struct sighting *sighting) {
    const struct finding *finding = &sighting->finding;
    const char *where = sighting->function ? sighting->function : verdict_name(finding->verdict);
    return json_pack("{ss si ss ss so so s{ss} s{ss}}", "ruleId", finding->id, "ruleIndex",
                     (int)sighting->bucket, "level", finding->known ? "note" : "error",
                     "baselineState", finding->known ? "unchanged" : "new", "message",
                     sarif_message(where, finding->signature), "locations",
                     sarif_locations(triage->inputs.items[sighting->input].path, sighting->line),
                     "partialFingerprints", "mirfuzzFinding/v1", finding->id, "properties",
                     "certainty", certainty_name(finding->certainty));
}

void format_sarif(struct text *out, const struct triage *triage) {
    json_t *rules = json_array(), *results = json_array(), *notes = json_array();
    LIST_EACH (bucket, &triage->buckets)
        json_array_append_new(
            rules, json_pack("{ss so}", "id", bucket->finding.id, "shortDescription",
                             sarif_message(bucket->finding.signature, bucket->finding.cause)));
    LIST_EACH (sighting, &triage->sightings)
        json_array_append_new(results, sarif_result(triage, sighting));
    LIST_EACH (input, &triage->inputs)
        if (input->reason)
            json_array_append_new(notes, json_pack("{ss so so}", "level", "warning", "message",
                                                   sarif_message(input->reason, NULL), "locations",
                                                   sarif_locations(input->path, 1)));
    json_t *log = json_pack("{ss ss s[{s{s{ss ss so}} s[{sb so}] so}]}", "$schema",
                            "https://json.schemastore.org/sarif-2.1.0.json", "version", "2.1.0",
                            "runs", "tool", "driver", "name", "mirfuzz", "version", MIRFUZZ_VERSION,
                            "rules", rules, "invocations", "executionSuccessful", true,
                            "toolExecutionNotifications", notes, "results", results);
    char *dump = json_dumps(log, JSON_INDENT(2));
    text_printf(out, "%s\n", dump);
    free(dump);
    json_decref(log);
}
