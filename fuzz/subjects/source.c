#include "fuzz/subjects/source.h"

#include "core/support/strings.h"
#include "oracles/failure_log.h"
#include "oracles/llvm/target.h"
#include "oracles/process.h"

#include <ctype.h>

// What follows `start` on the first line that begins with it, after any indent; or NULL.
static const char *after_line_start(const char *text, const char *start) {
    for (const char *found = text; (found = strstr(found, start)); found++) {
        const char *indent = found;
        while (indent > text && (indent[-1] == ' ' || indent[-1] == '\t'))
            indent--;
        if (indent == text || indent[-1] == '\n')
            return found + strlen(start);
    }
    return NULL;
}

// Only the first line that is no comment tells: further on, `body:` may be a label in IR.
bool is_mir_text(const char *text) {
    while (*(text += strspn(text, " \t\n")) == '#')
        text = strchrnul(text, '\n');
    return starts_with(text, "---") || starts_with(text, "...") ||
           (isalpha((unsigned char)*text) && text[strcspn(text, " \t\n:")] == ':');
}

bool source_is_ir(const struct source *source) {
    if (llvm_is_bitcode(source) || ends_with(source->name, ".ll") || ends_with(source->name, ".bc"))
        return true;
    return !ends_with(source->name, ".mir") && !is_mir_text(source->chars) &&
           after_line_start(source->chars, "define ");
}

const char *source_triple(struct arena *arena, const struct source *source) {
    if (llvm_is_bitcode(source))
        return llvm_bitcode_triple(arena, source);
    const char *triple = after_line_start(source->chars, "target triple");
    if (!triple)
        return NULL;
    triple += strspn(triple, " \t=");
    size_t length = *triple == '"' ? strcspn(++triple, "\"\n") : 0;
    return length ? arena_strndup(arena, triple, length) : NULL;
}

bool source_prepare(struct arena *arena, struct source *source, struct error *error) {
    if (llvm_is_bitcode(source))
        return true;
    return source_clean(arena, source, error) &&
           (source->chars[strspn(source->chars, " \t\n")] ||
            fail_at(error, source->name, 1, 1, "the file is empty"));
}

bool source_to_text(struct arena *arena, struct source *source, struct error *error) {
    if (!llvm_is_bitcode(source))
        return source_prepare(arena, source, error);
    struct process process = {(const char *[]){MIRFUZZ_LLVM_TOOLS "/llvm-dis", NULL}, source->chars,
                              source->length};
    bool ok = process_run(&process, error) &&
              (!process.status || fail(error, "%s: %s", source->name,
                                       failure_log_complaint(arena, text_string(&process.errors))));
    if (ok) {
        source->length = process.output.length;
        source->chars = text_keep(arena, &process.output);
    }
    process_free(&process);
    return ok;
}

uint32_t count_indented_lines(const char *text) {
    const char *body = is_mir_text(text) ? strstr(text, "\nbody:") : NULL;
    uint32_t count = 0;
    for (const char *at = body ? body : text; (at = strstr(at, body ? "\n    " : "\n  ")); at++)
        count++;
    return count;
}
