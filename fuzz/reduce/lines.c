#include "fuzz/reduce/lines.h"

#include "core/support/list.h"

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
    return !strchr("#", line[strspn(line, " ")]);
}

static bool remove_lines(void *draft, struct sites *sites) {
    struct lines *lines = draft;
    uint32_t kept = 0;
    LIST_EACH (line, &lines->all)
        if (!is_step(*line) || !sites_take(sites))
            lines->all.items[kept++] = *line;
    lines->all.count = kept;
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
    {STAGE_SHRINK, "lines", remove_lines},
    {0},
};

const struct reducer line_reducer = {edits, copy_lines, weigh_lines, count_steps};
