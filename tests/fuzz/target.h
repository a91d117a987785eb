// What the fuzz targets of the parsers share.
#pragma once

#include "core/support/file.h"
#include "core/support/strings.h"
#include "fuzz/subjects/subject.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static inline struct source source_of(struct arena *arena, const char *name, const void *bytes,
                                      size_t size) {
    return (struct source){name, arena_strndup(arena, bytes, size), size};
}

// Reads a file as a command does. It is refused by name, or its cases print as a text that reads
// and prints as itself. Returns those cases.
static inline struct case_list read_and_reprint(struct session *session, struct arena *arena,
                                                struct source source) {
    const struct case_format *format = session->subject->format;
    struct case_list list = {0}, again = {0};
    struct error error;
    if (!session_read(session, arena, source, &list, &error)) {
        assert(starts_with(error.message, source.name));
        return (struct case_list){0};
    }
    struct text first = {0}, second = {0};
    format->print(session, list.cases.items, list.cases.count, &first);
    source = source_of(arena, source.name, first.chars, first.length);
    assert(session_read(session, arena, source, &again, &error));
    format->print(session, again.cases.items, again.cases.count, &second);
    assert(same_text(first.chars, second.chars));
    text_free(&first);
    text_free(&second);
    return list;
}
