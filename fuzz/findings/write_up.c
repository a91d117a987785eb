#include "fuzz/findings/write_up.h"

#include "fuzz/subjects/pipeline.h"
#include "fuzz/subjects/run_line.h"
#include "fuzz/support/escape.h"

#include <string.h>

static const char *const verdict_titles[VERDICT_COUNT] = {
    [VERDICT_INVALID_INPUT] = "rejects its input",
    [VERDICT_CRASH] = "crashes",
    [VERDICT_HANG] = "does not finish",
    [VERDICT_INVALID_OUTPUT] = "produces invalid machine code",
    [VERDICT_MISCOMPILE] = "miscompiles a function",
    [VERDICT_DIVERGE] = "differs from mirfuzz's implementation",
    [VERDICT_OK] = "works",
};

static const char *const certainty_notes[] = {
    [CERTAINTY_CONFIRMED] = "It failed in the same way in each new process.",
    [CERTAINTY_FLAKY] = "**It is flaky:** it failed only at times, or in different ways. That "
                        "points to a memory error; try a build with AddressSanitizer.",
    [CERTAINTY_UNREPRODUCED] = "**It did not fail again** in a new process. An earlier case may "
                               "have damaged the heap.",
    [CERTAINTY_UNCHECKED] = "**It has not been run again** in a new process.",
};

static struct run_line read_run_line(struct arena *arena, const struct finding *finding) {
    const char *text = finding->reduced ? finding->reduced : "";
    return run_line_read(arena, &(struct source){"reduced", text, strlen(text)});
}

static void append_word(struct text *out, const char *word) {
    text_putc(out, ' ');
    escape_shell_word(out, word);
}

static void append_option(struct text *out, const char *option, const char *value) {
    if (value) {
        append_word(out, option);
        append_word(out, value);
    }
}

// For llc, these are the words of the RUN line, which mirfuzz wrote, not the author of an input.
// `folder` is shell text that goes before the file's name.
static void append_arguments(struct arena *arena, struct text *out, const char *folder,
                             const struct finding *finding) {
    if (finding->llc_alone) {
        struct run_line line = read_run_line(arena, finding);
        for (uint32_t i = 1; i < line.words.count; i++)
            if (strcmp(line.words.items[i], "%s") != 0)
                append_word(out, line.words.items[i]);
    } else {
        append_option(out, "check", finding->subject);
        append_option(out, "--llc", finding->llc);
        append_option(out, "-load", finding->plugin);
    }
    text_printf(out, " %sreduced%s\n", folder, finding->extension);
}

const char *write_up_script(struct arena *arena, const struct finding *finding) {
    if (!finding->reduced)
        return NULL;
    const char *variable = finding->llc_alone ? "LLC" : "MIRFUZZ";
    struct text out = {0};
    text_printf(&out,
                "#!/bin/sh\n# Fails for as long as this does: %s. Set %s to choose the program.\n"
                "program=",
                finding->id, variable);
    escape_shell_word(&out, finding->llc_alone ? choose_llc(finding->llc) : process_self());
    text_printf(&out,
                "\ncommand -v \"$program\" >/dev/null || program=%s\nexec \"${%s:-$program}\"",
                finding->llc_alone ? "llc" : "mirfuzz", variable);
    append_arguments(arena, &out, "\"$(dirname \"$0\")\"/", finding);
    return text_keep(arena, &out);
}

// Without its plugin, llc would go on failing once the pass is fixed.
static void append_llc_line(struct text *out, const char *line, const char *end,
                            const char *plugin) {
    static const char command[] = "RUN: llc";
    const char *flags = memmem(line, (size_t)(end - line), command, strlen(command));
    flags = flags ? flags + strlen(command) : line;
    text_append(out, line, (size_t)(flags - line));
    append_option(out, "-load", flags > line ? plugin : NULL);
    text_append(out, flags, (size_t)(end - flags));
}

const char *write_up_lit_test(struct arena *arena, const struct finding *finding) {
    const char *text = finding->reduced;
    if (finding->llc_alone || strstr(text, "RUN: mirfuzz check"))
        return text;
    // Readers take the target from the first RUN line, so that one stays first.
    const char *first = strstr(text, "RUN:");
    const char *rest = first ? strchrnul(first, '\n') : text;
    rest += first && *rest;
    struct text out = {0};
    append_llc_line(&out, text, rest, finding->plugin);
    text_printf(&out, "%c RUN: mirfuzz", *text == ';' ? ';' : '#');
    append_option(&out, "check", finding->subject);
    append_option(&out, "--llc", finding->llc ? "llc" : NULL); // whichever lit has on its PATH
    append_option(&out, "-load", finding->plugin);
    text_printf(&out, " %%s\n%s", rest);
    return text_keep(arena, &out);
}

static void append_prose(struct text *out, const char *before, const char *users_text,
                         const char *after) {
    if (!users_text)
        return;
    text_puts(out, before);
    escape(out, ESCAPE_MARKDOWN, users_text);
    text_puts(out, after);
}

static void append_section(struct text *out, const char *title, const char *language,
                           const char *contents) {
    if (!contents || !*contents)
        return;
    text_printf(out, "\n## %s\n\n", title);
    escape_code_block(out, language, contents);
}

static void append_summary(struct arena *arena, struct text *out, const struct finding *finding) {
    struct run_line line = read_run_line(arena, finding);
    text_puts(out, "# ");
    append_prose(out, "\\[", line.target.triple, "\\] ");
    append_prose(out, "", line.passes ? line.passes : finding->subject, " ");
    text_printf(out, "%s\n\nThis was found by a fuzzing and triage tool, mirfuzz " MIRFUZZ_VERSION,
                verdict_titles[finding->verdict]);
    append_prose(out, ", with ", finding->reference, "");
    text_printf(out, ".\n%s\n", certainty_notes[finding->certainty]);
    if (finding->reduced_size < finding->original_size)
        text_printf(out, "The case was reduced from %u instructions to %u.\n",
                    finding->original_size, finding->reduced_size);
    if (finding->verdict == VERDICT_MISCOMPILE)
        text_puts(out, "The input was executed, and defines the behaviour that differs.\n");
    if (finding->blame != BLAME_LLVM)
        text_printf(out,
                    "\n**Do not file this as it is:** the blame is `%s`, so the fault may be "
                    "in mirfuzz's own implementation.\n",
                    blame_name(finding->blame));
    text_putc(out, '\n');
    append_prose(out, "- Symptom: ", finding->symptom, "\n");
    append_prose(out, "- Cause: ", finding->cause, "\n");
    append_prose(out, "- Releases that fail: ", finding->releases, "\n");
    append_prose(out, "- Signature: ", finding->signature, "\n");
}

static void append_checklist(struct text *out, const struct finding *finding) {
    text_puts(out, "\n## Before a person files this\n\n"
                   "- [ ] Search LLVM's tracker; file one report for each cause.\n"
                   "- [ ] Check that it still fails on main, with assertions.\n"
                   "- [ ] Name the release that it began in: "
                   "`mirfuzz triage --llc OLD --llc NEW FILE`.\n");
    if (!finding->ir && (!finding->extension || strcmp(finding->extension, ".ll") != 0))
        text_puts(out,
                  "- [ ] Add IR that reaches this through the normal pipeline, if any does.\n");
}

const char *write_up_report(struct arena *arena, const struct finding *finding) {
    struct text out = {0};
    append_summary(arena, &out, finding);
    if (finding->reduced) {
        struct text command = {0};
        text_puts(&command, finding->llc_alone ? "llc" : "mirfuzz");
        append_arguments(arena, &command, "", finding);
        append_section(&out, "Command", "sh", text_keep(arena, &command));
        append_section(&out, arena_printf(arena, "reduced%s", finding->extension), "",
                       finding->reduced);
    }
    append_section(&out, "What goes wrong", "", finding->detail);
    if (finding->ir)
        text_puts(&out, "\ninput.ll, beside this file, reaches it through the normal pipeline.\n");
    append_checklist(&out, finding);
    return text_keep(arena, &out);
}
