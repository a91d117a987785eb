#include "fuzz/cli/syntax.h"
#include "oracles/guard.h"
#include "oracles/llvm/target.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static bool is(const char *word, const char *name) {
    return strcmp(word, name) == 0;
}

static bool asks_for_help(int count, char **words) {
    for (int i = 0; i < count && !is(words[i], "--"); i++)
        if (is(words[i], "--help") || is(words[i], "-h"))
            return true;
    return false;
}

static const struct command *find_command(const char *name) {
    for (const struct command *command = commands; command->name; command++)
        if (is(command->name, name))
            return command;
    return NULL;
}

static enum exit_status run_command(const struct command *command, int count, char **words) {
    struct arena arena = {0};
    struct invocation invocation;
    struct error error;
    enum exit_status status = EXIT_UNUSABLE;
    if (parse_invocation(&arena, command, count, words, &invocation, &error)) {
        guard_set_time_limit(invocation.case_seconds);
        status = command->run(&invocation);
    } else {
        complain("%s", error.message);
    }
    arena_free(&arena);
    return status;
}

static enum exit_status dispatch(const char *name, int count, char **words) {
    if (is(name, "worker"))
        return command_worker(count, words);
    if (is(name, "investigate"))
        return command_investigate(count, words);
    const struct command *command = find_command(name);
    if (command && !asks_for_help(count, words))
        return run_command(command, count, words);

    struct text out = {0};
    if (command || is(name, "--help") || is(name, "-h"))
        print_help(&out, command);
    else if (is(name, "help"))
        print_help(&out, count ? find_command(words[0]) : NULL);
    else if (is(name, "--version"))
        text_printf(&out, "mirfuzz %s (LLVM %s)\n", MIRFUZZ_VERSION, llvm_version());
    else if (is(name, "--man-page"))
        print_man_page(&out);
    else if (is(name, "--completion"))
        print_completion(&out);
    else
        return complain("unknown command '%s'; see `mirfuzz --help`", name);
    fputs(out.chars, stdout);
    text_free(&out);
    return EXIT_CLEAN;
}

int main(int argc, char **argv) {
    if (argc < 2)
        return complain("no command; try `mirfuzz fuzz --time 60s`, or see `mirfuzz --help`");
    enum exit_status status = dispatch(argv[1], argc - 2, argv + 2);
    if (fflush(stdout) != 0 || ferror(stdout))
        return complain("cannot write the output: %s", strerror(errno));
    return status;
}
