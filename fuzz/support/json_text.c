#include "fuzz/support/json_text.h"

#include "fuzz/support/escape.h"

json_t *json_text(const char *string) {
    if (!string)
        return json_null();
    struct text valid = {0};
    escape(&valid, ESCAPE_UTF8, string);
    json_t *value = json_string(text_string(&valid));
    text_free(&valid);
    return value;
}

void json_set_text(json_t *object, const char *key, const char *string) {
    if (string)
        json_object_set_new(object, key, json_text(string));
}

const char *json_get_text(struct arena *arena, const json_t *object, const char *key) {
    const char *string = json_string_value(json_object_get(object, key));
    return string ? arena_strdup(arena, string) : NULL;
}
