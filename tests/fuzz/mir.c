// Any bytes are refused with a place, or print as a text that parses and prints as itself.
#include "core/mir/parse.h"
#include "core/mir/print.h"
#include "oracles/llvm/target.h"
#include "tests/fuzz/target.h"

static bool reprint(const char *chars, size_t length, const struct mir_parse_options *options,
                    struct text *out) {
    struct arena arena = {0};
    struct source source = source_of(&arena, "input", chars, length);
    struct mir_module module;
    struct error error;
    bool parsed = source_clean(&arena, &source, &error) &&
                  mir_parse(&arena, &source, options, &module, &error);
    if (parsed)
        mir_print_module(out, module.functions.items, module.functions.count);
    assert(parsed || starts_with(error.message, "input:"));
    arena_free(&arena);
    return parsed;
}

static void check(const char *chars, size_t length, struct mir_parse_options options) {
    struct text first = {0}, second = {0};
    if (reprint(chars, length, &options, &first)) {
        assert(reprint(first.chars, first.length, &options, &second));
        assert(!strcmp(first.chars, second.chars));
    }
    text_free(&first);
    text_free(&second);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    struct mir_target *bare = mir_target_new((struct mir_target_spec){0}, NULL);
    check((const char *)bytes, size, (struct mir_parse_options){bare});
    mir_target_free(bare);
    struct mir_target *linked =
        llvm_target((struct mir_target_spec){"amdgcn", "gfx1030"}, &(struct error){0});
    check((const char *)bytes, size, (struct mir_parse_options){linked, .strict = true});
    return 0;
}
