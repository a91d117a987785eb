#include "oracles/verdict.h"

#include "core/support/list.h"

#include <string.h>

static const char *const verdict_names[VERDICT_COUNT] = {
    "invalid-input", "crash", "hang", "invalid-output", "miscompile", "diverge", "ok",
};

static const char *const blame_names[] = {"none", "llvm", "core", "both"};

const char *verdict_name(enum verdict verdict) {
    return verdict_names[verdict];
}

const char *blame_name(enum blame blame) {
    return blame_names[blame];
}

static unsigned find_name(const char *const *names, unsigned count, const char *name) {
    unsigned index = 0;
    while (index < count && strcmp(names[index], name) != 0)
        index++;
    return index;
}

bool verdict_parse(const char *name, enum verdict *verdict) {
    *verdict = find_name(verdict_names, VERDICT_COUNT, name);
    return *verdict < VERDICT_COUNT;
}

bool blame_parse(const char *name, enum blame *blame) {
    *blame = find_name(blame_names, COUNT_OF(blame_names), name);
    return *blame < COUNT_OF(blame_names);
}
