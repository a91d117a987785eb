// count_opcodes FILE OPCODE: how often each function of a MIR file, of any target, uses an opcode.
#include "core/mir/parse.h"

#include <stdio.h>

static unsigned count_uses(const struct mir_function *function, const struct mir_opcode *opcode) {
    unsigned count = 0;
    MIR_EACH_BLOCK (block, function)
        MIR_EACH_INSTR (instr, block)
            count += instr->opcode == opcode;
    return count;
}

int main(int argc, char **argv) {
    struct arena arena = {0};
    struct mir_parse_options options = {mir_target_new((struct mir_target_spec){0}, NULL)};
    struct mir_module module = {0};
    struct source source;
    struct error error = {"usage: count_opcodes FILE OPCODE"};
    bool ok = argc == 3 && file_read(&arena, argv[1], &source, &error) &&
              source_clean(&arena, &source, &error) &&
              mir_parse(&arena, &source, &options, &module, &error);
    if (ok) {
        const struct mir_opcode *opcode = mir_opcode_named(options.target, argv[2]);
        LIST_EACH (function, &module.functions)
            printf("%s: %u\n", (*function)->name, count_uses(*function, opcode));
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    arena_free(&arena);
    mir_target_free(options.target);
    return !ok;
}
