#include "fuzz/engines/engine.h"

#include <string.h>

static const struct engine *const engines[] = {
    &libfuzzer_engine, &afl_engine, &random_engine, &import_engine, &programs_engine,
};

const struct engine *engine_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(engines); i++)
        if (strcmp(engines[i]->name, name) == 0)
            return engines[i];
    return NULL;
}
