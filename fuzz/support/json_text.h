// Strings into and out of JSON.
#pragma once

#include "core/support/arena.h"

#include <jansson.h>

// A JSON string of any bytes: those that are not UTF-8 become U+FFFD. NULL gives JSON's null.
json_t *json_text(const char *string);

// Sets a member to json_text(string), unless the string is NULL.
void json_set_text(json_t *object, const char *key, const char *string);

// A copy of a member, or NULL unless it is a string.
const char *json_get_text(struct arena *arena, const json_t *object, const char *key);
