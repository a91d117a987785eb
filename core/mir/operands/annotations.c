#include "core/mir/operands/annotations.h"

#include "core/support/text.h"

static const struct mir_annotations *annotations_of(const struct mir_instr *instr) {
    static const struct mir_annotations none;
    return instr->annotations ? instr->annotations : &none;
}

// Annotations are shared, so an edit works on a copy.
static struct mir_annotations *edit_annotations(struct mir_function *function,
                                                struct mir_instr *instr) {
    struct mir_annotations *copy = arena_copy(function->arena, annotations_of(instr), sizeof *copy);
    instr->annotations = copy;
    return copy;
}

static const char *end_of_note(const char *at) {
    for (bool quoted = false; *at && (quoted || *at != ','); at++)
        quoted ^= *at == '"';
    return at;
}

void mir_read_notes(const struct mir_instr *instr, struct span notes[MIR_NOTES]) {
    for (int note = 0; note < MIR_NOTES; note++)
        notes[note] = span_of("");
    for (const char *at = annotations_of(instr)->attributes; at && *at; at += strspn(at, ", ")) {
        struct span keyword = word_at(at);
        const char *value = at + keyword.length + (at[keyword.length] == ' ');
        at = end_of_note(value);
        int note = span_find(keyword, mir_note_names, MIR_NOTES);
        if (note >= 0)
            notes[note] = (struct span){value, (size_t)(at - value)};
    }
}

struct span mir_note(const struct mir_instr *instr, enum mir_note note) {
    struct span notes[MIR_NOTES];
    mir_read_notes(instr, notes);
    return notes[note];
}

void mir_set_note(struct mir_function *function, struct mir_instr *instr, enum mir_note note,
                  struct span value) {
    struct span notes[MIR_NOTES];
    mir_read_notes(instr, notes);
    if (spans_equal(notes[note], value))
        return;
    notes[note] = value;
    struct text all = {0};
    for (int each = 0; each < MIR_NOTES; each++) {
        if (!notes[each].length)
            continue;
        text_puts(&all, all.length ? ", " : "");
        text_puts(&all, mir_note_names[each]);
        text_putc(&all, ' ');
        text_append(&all, notes[each].chars, notes[each].length);
    }
    edit_annotations(function, instr)->attributes =
        all.length ? arena_strdup(function->arena, all.chars) : NULL;
    text_free(&all);
}

void mir_copy_labels(struct mir_function *function, struct mir_instr *instr,
                     const struct mir_instr *from) {
    for (enum mir_note note = MIR_PRE_SYMBOL; note <= MIR_MEMORY_MODEL; note++)
        mir_set_note(function, instr, note, mir_note(from, note));
}

const char *mir_debug_location(const struct mir_instr *instr) {
    return annotations_of(instr)->debug_location;
}

void mir_set_debug_location(struct mir_function *function, struct mir_instr *instr,
                            const char *location) {
    edit_annotations(function, instr)->debug_location = location;
}

uint32_t mir_memory_count(const struct mir_instr *instr) {
    return annotations_of(instr)->memory_count;
}

struct memory_list {
    LIST(const char *) texts;
};

static void gather_memory(struct arena *arena, struct memory_list *list,
                          const struct mir_instr *instr) {
    for (uint32_t i = 0; i < mir_memory_count(instr); i++)
        LIST_PUSH(arena, &list->texts, instr->annotations->memory[i]);
}

static void set_memory(struct mir_function *function, struct mir_instr *instr,
                       struct memory_list list) {
    struct mir_annotations *annotations = edit_annotations(function, instr);
    annotations->memory = list.texts.items;
    annotations->memory_count = list.texts.count;
}

void mir_add_memory(struct mir_function *function, struct mir_instr *instr, const char *memory) {
    struct memory_list list = {0};
    gather_memory(function->arena, &list, instr);
    LIST_PUSH(function->arena, &list.texts, memory);
    set_memory(function, instr, list);
}

static bool have_same_memory(const struct mir_instr *a, const struct mir_instr *b) {
    if (mir_memory_count(a) != mir_memory_count(b))
        return false;
    for (uint32_t i = 0; i < mir_memory_count(a); i++)
        if (strcmp(a->annotations->memory[i], b->annotations->memory[i]) != 0)
            return false;
    return true;
}

void mir_merge_memory(struct mir_function *function, struct mir_instr *instr,
                      const struct mir_instr *const *sources, uint32_t count) {
    struct memory_list list = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (!mir_memory_count(sources[i])) {
            list.texts.count = 0;
            break;
        }
        if (!i || !have_same_memory(sources[0], sources[i]))
            gather_memory(function->arena, &list, sources[i]);
    }
    set_memory(function, instr, list);
}

struct mir_instr *mir_duplicate(struct mir_function *function, const struct mir_instr *instr) {
    struct mir_instr *copy = mir_instr_clone(function, instr);
    copy->flags &= ~MIR_BUNDLED;
    mir_set_note(function, copy, MIR_DEBUG_NUMBER, (struct span){"", 0});
    return copy;
}
