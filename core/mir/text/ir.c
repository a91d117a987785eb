#include "core/mir/text/ir.h"

#include "core/support/strings.h"
#include "core/support/text.h"

#include <ctype.h>
#include <stdlib.h>

// Attributes past this many bytes of one function are not looked at.
enum { IR_ATTRIBUTES_LIMIT = 16 << 10 };

// A word or string, with its sigil if it has one, or a single other character. Empty at the end.
static struct span next_token(const char **position) {
    const char *at = *position;
    while (*at == ' ' || *at == '\t' || *at == '\n' || *at == ';')
        at = *at == ';' ? strchrnul(at, '\n') : at + 1;
    const char *end = at + (*at == '@' || *at == '%' || *at == '#' || *at == '!');
    if (*end == '"') {
        end = strchrnul(end + 1, '"');
        end += *end == '"';
    } else {
        end += word_at(end).length;
    }
    *position = end == at && *at ? at + 1 : end;
    return (struct span){at, (size_t)(*position - at)};
}

static struct span peek_token(const char *position) {
    return next_token(&position);
}

// Skips to the end of a group whose opening bracket has been read.
static void skip_group(const char **position, char open, char close) {
    struct span token;
    for (size_t depth = 1; depth && (token = next_token(position)).length;) {
        depth += *token.chars == open;
        depth -= *token.chars == close;
    }
}

static char *unquote(struct arena *arena, struct span token) {
    if (token.length < 2 || *token.chars != '"')
        return arena_strndup(arena, token.chars, token.length);
    char *string = arena_strndup(arena, token.chars + 1, token.length - 2), *out = string;
    for (const char *in = string; *in; in++) {
        if (*in == '\\' && isxdigit((unsigned char)in[1]) && isxdigit((unsigned char)in[2])) {
            *out++ = (char)strtoul((char[]){in[1], in[2], '\0'}, NULL, 16);
            in += 2;
        } else {
            *out++ = *in;
            in += in[0] == '\\' && in[1] == '\\';
        }
    }
    *out = '\0';
    return string;
}

static bool is_calling_convention(struct span word) {
    static const char *const prefixes[] = {"amdgpu_", "spir_", "ptx_", "cc"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (starts_with(word.chars, prefixes[i]))
            return true;
    return isalpha((unsigned char)*word.chars) && word.length > 2 &&
           !strncmp(word.chars + word.length - 2, "cc", 2);
}

static bool is_linkage(struct span word) {
    static const char *const linkages[] = {
        "private", "internal", "available_externally", "linkonce",
        "weak",    "external", "linkonce_odr",         "weak_odr",
    };
    return span_find(word, linkages, COUNT_OF(linkages)) >= 0;
}

// Whether the token comes after a function's attributes.
static bool ends_attributes(struct span token) {
    static const char *const words[] = {
        "{",      "}",        "section",     "partition", "comdat",  "align",      "gc",
        "prefix", "prologue", "personality", "define",    "declare", "attributes",
    };
    return !token.length || *token.chars == '!' || *token.chars == '@' ||
           span_find(token, words, COUNT_OF(words)) >= 0;
}

struct skimmer {
    struct arena *arena;
    struct ir_module module;
    LIST(const char *) attribute_starts; // for each function
    struct names group_numbers;          // "#0" to an index into `groups`
    LIST(struct ir_function) groups;     // only their attributes, cpu and features
};

static void read_function(struct skimmer *skimmer, const char **position, bool is_declaration) {
    struct ir_function function = {.linkage = peek_token(*position),
                                   .needs_its_body = is_declaration};
    if (!is_linkage(function.linkage))
        function.linkage.length = 0;
    struct span token;
    while ((token = next_token(position)).length && *token.chars != '@') {
        if (function.calling_convention || !is_calling_convention(token))
            continue;
        if (span_is(token, "cc")) {
            next_token(position);
            token.length = (size_t)(*position - token.chars);
        }
        function.calling_convention = arena_strndup(skimmer->arena, token.chars, token.length);
    }
    if (!token.length)
        return;
    function.name = unquote(skimmer->arena, (struct span){token.chars + 1, token.length - 1});
    next_token(position);
    const char *parameters = *position;
    skip_group(position, '(', ')');
    function.parameters =
        arena_strndup(skimmer->arena, parameters, (size_t)(*position - parameters));
    LIST_PUSH(skimmer->arena, &skimmer->attribute_starts, *position);
    while (!is_declaration && (token = next_token(position)).length && *token.chars != '{')
        function.needs_its_body |= span_is(token, "comdat");
    struct ir_module *module = &skimmer->module;
    names_set(&module->by_name, skimmer->arena, function.name, strlen(function.name),
              module->functions.count);
    LIST_PUSH(skimmer->arena, &module->functions, function);
}

static void add_attribute(struct text *all, const char *chars, size_t length) {
    if (all->length)
        text_putc(all, ' ');
    text_append(all, chars, length);
}

static void add_group(const struct skimmer *skimmer, struct span number, struct text *all,
                      struct ir_function *function) {
    uint32_t index = names_find(&skimmer->group_numbers, number.chars, number.length);
    const struct ir_function *group = index == NAME_ABSENT ? NULL : &skimmer->groups.items[index];
    if (!group || !group->attributes)
        return;
    add_attribute(all, group->attributes, strlen(group->attributes));
    function->cpu = group->cpu ? group->cpu : function->cpu;
    function->features = group->features ? group->features : function->features;
}

// Reads one attribute whose first token is `key`, with its value or arguments.
static void read_attribute(struct arena *arena, const char **position, struct span key,
                           struct text *all, struct ir_function *function) {
    static const char *const others[] = {"unnamed_addr", "local_unnamed_addr", "addrspace"};
    struct span rest = peek_token(*position);
    if (*rest.chars == '=') {
        next_token(position);
        struct span value = next_token(position);
        if (span_is(key, "\"target-cpu\""))
            function->cpu = unquote(arena, value);
        if (span_is(key, "\"target-features\""))
            function->features = unquote(arena, value);
        add_attribute(all, key.chars, key.length);
        text_putc(all, '=');
        text_append(all, value.chars, value.length);
        return;
    }
    if (*rest.chars == '(') {
        next_token(position);
        skip_group(position, '(', ')');
    }
    if (span_find(key, others, COUNT_OF(others)) < 0)
        add_attribute(all, key.chars, (size_t)(*position - key.chars));
}

static void read_attributes(struct skimmer *skimmer, const char **position, bool is_group,
                            struct ir_function *function) {
    struct text all = {0};
    while (all.length < IR_ATTRIBUTES_LIMIT && !ends_attributes(peek_token(*position))) {
        struct span token = next_token(position);
        if (*token.chars != '#')
            read_attribute(skimmer->arena, position, token, &all, function);
        else if (!is_group)
            add_group(skimmer, token, &all, function);
    }
    function->attributes = all.length ? arena_strdup(skimmer->arena, all.chars) : NULL;
    text_free(&all);
}

static void read_group(struct skimmer *skimmer, const char **position) {
    struct span number = next_token(position);
    if (!span_is(next_token(position), "=") || !span_is(next_token(position), "{"))
        return;
    struct ir_function group = {0};
    read_attributes(skimmer, position, true, &group);
    names_set(&skimmer->group_numbers, skimmer->arena, number.chars, number.length,
              skimmer->groups.count);
    LIST_PUSH(skimmer->arena, &skimmer->groups, group);
}

struct ir_module ir_skim(struct arena *arena, const char *text) {
    struct skimmer skimmer = {.arena = arena};
    for (struct span token; (token = next_token(&text)).length;) {
        if (*text == ':') // a label
            continue;
        if (span_is(token, "define") || span_is(token, "declare"))
            read_function(&skimmer, &text, span_is(token, "declare"));
        else if (span_is(token, "attributes"))
            read_group(&skimmer, &text);
        else if (span_is(token, "alias") || span_is(token, "ifunc"))
            skimmer.module.has_aliases = true;
    }
    for (uint32_t i = 0; i < skimmer.module.functions.count; i++)
        read_attributes(&skimmer, &skimmer.attribute_starts.items[i], false,
                        &skimmer.module.functions.items[i]);
    return skimmer.module;
}

const struct ir_function *ir_find(const struct ir_module *module, const char *name) {
    uint32_t index = names_find(&module->by_name, name, strlen(name));
    return index == NAME_ABSENT ? NULL : &module->functions.items[index];
}

bool ir_same_tokens(const char *a, const char *b) {
    for (;;) {
        struct span left = next_token(&a), right = next_token(&b);
        if (!spans_equal(left, right))
            return false;
        if (!left.length)
            return true;
    }
}
