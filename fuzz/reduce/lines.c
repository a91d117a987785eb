#include "fuzz/reduce/lines.h"

#include "core/support/list.h"
#include "core/support/names.h"

#include <ctype.h>
#include <string.h>

struct lines {
    struct arena *arena;
    LIST(char *) all;
};

void *lines_split(struct arena *arena, const char *text) {
    struct lines *lines = ARENA_NEW(arena, struct lines);
    lines->arena = arena;
    for (const char *end; (end = strchr(text, '\n')); text = end + 1)
        LIST_PUSH(arena, &lines->all, arena_strndup(arena, text, (size_t)(end - text)));
    return lines;
}

void lines_print(const void *draft, struct text *out) {
    LIST_EACH (line, &((const struct lines *)draft)->all) {
        text_puts(out, *line);
        text_putc(out, '\n');
    }
}

static bool is_step(const char *line) {
    return *line == ' ';
}

static const char *const separators = " ,";

static const char *next_word(const char *word) {
    word += strcspn(word, separators);
    return word + strspn(word, separators);
}

// A step's first argument is a name that it makes, unless an earlier step has it. What uses a name
// goes with the step that made it.
static bool remove_steps(void *draft, struct sites *sites) {
    enum { LIVE, GONE };
    struct lines *lines = draft;
    struct names names = {0};
    uint32_t kept = 0;
    LIST_EACH (line, &lines->all) {
        bool goes = is_step(*line) && sites_take(sites);
        for (const char *word = next_word(*line); *word && is_step(*line); word = next_word(word))
            goes |= names_find(&names, word, strcspn(word, separators)) == GONE;
        const char *first = next_word(next_word(*line));
        size_t length = strcspn(first, separators);
        if (isalpha((unsigned char)*first) && names_find(&names, first, length) == NAME_ABSENT)
            names_set(&names, lines->arena, first, length, goes ? GONE : LIVE);
        if (!goes)
            lines->all.items[kept++] = *line;
    }
    lines->all.count = kept;
    return true;
}

// Removes words after a step's first argument, such as the flags of an operand.
static bool remove_words(void *draft, struct sites *sites) {
    struct lines *lines = draft;
    LIST_EACH (line, &lines->all) {
        char *word = (char *)next_word(next_word(next_word(*line)));
        while (is_step(*line) && *word) {
            char *rest = (char *)next_word(word);
            if (!sites_take(sites)) {
                word = rest;
                continue;
            }
            while (!*rest && strchr(separators, word[-1]))
                word--;
            memmove(word, rest, strlen(rest) + 1);
        }
    }
    return true;
}

static void *copy_lines(struct arena *arena, const void *draft) {
    struct lines *copy = lines_split(arena, "");
    LIST_EACH (line, &((const struct lines *)draft)->all)
        LIST_PUSH(arena, &copy->all, arena_strdup(arena, *line));
    return copy;
}

static uint64_t weigh_lines(const void *draft) {
    uint64_t weight = 0;
    LIST_EACH (line, &((const struct lines *)draft)->all)
        weight += strlen(*line);
    return weight;
}

static uint32_t count_steps(const void *draft) {
    uint32_t count = 0;
    LIST_EACH (line, &((const struct lines *)draft)->all)
        count += is_step(*line);
    return count;
}

static const struct edit edits[] = {
    {STAGE_SHRINK, "steps", remove_steps},
    {STAGE_POLISH, "operands", remove_words},
    {0},
};

const struct reducer line_reducer = {edits, copy_lines, weigh_lines, count_steps};
