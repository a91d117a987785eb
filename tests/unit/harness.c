#include "tests/unit/harness.h"

#include "core/mir/parse.h"
#include "core/support/text.h"
#include "oracles/llvm/target.h"

#include <string.h>

struct mir_target *test_target(const char *triple, const char *cpu, const char *features) {
    struct error error = {""};
    struct mir_target *target =
        llvm_target((struct mir_target_spec){triple, cpu, features}, &error);
    assert_string_equal(error.message, "");
    return target;
}

struct mir_function *test_parse(struct arena *arena, struct mir_target *target, const char *text) {
    struct source source = {"test.mir", arena_strdup(arena, text), strlen(text)};
    struct mir_parse_options options = {.target = target};
    struct mir_module module = {0};
    struct error error = {""};
    mir_parse(arena, &source, &options, &module, &error);
    assert_string_equal(error.message, "");
    assert_true(module.functions.count > 0);
    return module.functions.items[0];
}

struct mir_function *test_parse_body(struct arena *arena, struct mir_target *target,
                                     const char *body) {
    struct text file = {0};
    text_puts(&file, "---\nname: f\ntracksRegLiveness: true\nbody: |\n  ");
    for (const char *c = body; *c; c++)
        text_append(&file, *c == '\n' ? "\n  " : c, *c == '\n' ? 3 : 1);
    text_puts(&file, "\n...\n");
    struct mir_function *function = test_parse(arena, target, file.chars);
    text_free(&file);
    return function;
}
