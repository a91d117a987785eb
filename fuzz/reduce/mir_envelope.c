// Edits of what surrounds the instructions: other functions, YAML fields and attributes.
#include "fuzz/reduce/mir_edits.h"

#include <string.h>

bool remove_functions(void *draft, struct sites *sites) {
    struct mir_module *module = draft;
    uint32_t kept = 0;
    LIST_EACH (function, &module->functions)
        if (module->functions.count == 1 || !sites_take(sites))
            module->functions.items[kept++] = *function;
    module->functions.count = kept;
    return kept;
}

bool remove_fields(struct mir_function *function, struct sites *sites) {
    uint32_t kept = 0;
    LIST_EACH (field, &function->fields)
        if (!sites_take(sites))
            function->fields.items[kept++] = *field;
    function->fields.count = kept;
    return true;
}

// An entry is a line just below the field's key, with the lines that are indented under it.
static void remove_entries(struct arena *arena, struct mir_field *field, struct sites *sites) {
    const char *entry = next_line(field->text);
    size_t indent = strspn(entry, " ");
    struct text kept = {0};
    text_append(&kept, field->text, (size_t)(entry - field->text));
    for (const char *end; *entry; entry = end) {
        for (end = next_line(entry); strspn(end, " ") > indent;)
            end = next_line(end);
        if (!sites_take(sites))
            text_append(&kept, entry, (size_t)(end - entry));
    }
    field->text = text_keep(arena, &kept);
}

bool remove_field_entries(struct mir_function *function, struct sites *sites) {
    LIST_EACH (field, &function->fields)
        remove_entries(function->arena, field, sites);
    return true;
}

static const char *end_of_word(const char *word) {
    bool quoted = false;
    for (int depth = 0; *word && (quoted || depth || *word != ' '); word++) {
        quoted ^= *word == '"';
        depth += quoted ? 0 : (*word == '(') - (*word == ')');
    }
    return word;
}

bool remove_attributes(struct mir_function *function, struct sites *sites) {
    if (function->ir || !function->attributes)
        return true;
    struct text kept = {0};
    for (const char *word = function->attributes, *end; *word; word = end + strspn(end, " ")) {
        end = end_of_word(word);
        if (!sites_take(sites))
            text_printf(&kept, "%s%.*s", kept.length ? " " : "", (int)(end - word), word);
    }
    function->attributes = kept.length ? arena_strdup(function->arena, kept.chars) : NULL;
    text_free(&kept);
    return true;
}
