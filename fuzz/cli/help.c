// Prints the tables in syntax.c as --help, a man page and bash completion.
#include "fuzz/cli/syntax.h"

static const char tagline[] = "find crashes and wrong code in LLVM's machine passes";
static const char any_pass[] = "any machine pass, judged by the verifier and by execution";
static const char files_and_status[] =
    "FILE is .mir, .ops or .dag, or .ll or .bc to compile first; - is standard input.\n"
    "Exit status: 0 clean, 1 findings, 2 wrong call or unusable input.\n";

static void spell_option(struct text *out, const struct option *option) {
    text_puts(out, option->name);
    if (option->value_name)
        text_printf(out, "%c%s", option->name[1] == '-' || !option->name[2] ? ' ' : '=',
                    option->value_name);
}

static void print_command_help(struct text *out, const struct command *command) {
    text_printf(out, "usage: mirfuzz %s %s [OPTION...]\n\n  %s\n\noptions:\n", command->name,
                command->arguments, command->summary);
    for (const struct option *option = options; option->name; option++) {
        if (!command_takes(command, option))
            continue;
        struct text spelling = {0};
        spell_option(&spelling, option);
        text_printf(out, "  %-20s %s\n", spelling.chars, option->help);
        text_free(&spelling);
    }
}

void print_help(struct text *out, const struct command *command) {
    if (command) {
        print_command_help(out, command);
        return;
    }
    text_printf(out, "mirfuzz: %s\n\nusage: mirfuzz COMMAND [OPTION...]\n\ncommands:\n", tagline);
    for (command = commands; command->name; command++)
        text_printf(out, "  %-6s %-22s %s\n", command->name, command->arguments, command->summary);
    text_puts(out, "\nsubjects:\n");
    for (const struct subject *const *subject = subjects; *subject; subject++)
        text_printf(out, "  %-17s %s\n", (*subject)->name, (*subject)->summary);
    text_printf(out, "  %-17s %s\n\n%s", "pass:NAME[,NAME]", any_pass, files_and_status);
    text_puts(out, "`mirfuzz COMMAND --help` lists a command's options.\n");
}

void print_man_page(struct text *out) {
    text_printf(out, ".TH MIRFUZZ 1 \"\" \"mirfuzz %s\"\n.SH NAME\nmirfuzz \\- %s\n.SH COMMANDS\n",
                MIRFUZZ_VERSION, tagline);
    for (const struct command *command = commands; command->name; command++)
        text_printf(out, ".TP\n\\fBmirfuzz %s\\fR %s\n%s\n", command->name, command->arguments,
                    command->summary);
    text_printf(out, ".PP\n%s.SH SUBJECTS\n", files_and_status);
    for (const struct subject *const *subject = subjects; *subject; subject++)
        text_printf(out, ".TP\n.B %s\n%s\n", (*subject)->name, (*subject)->summary);
    text_printf(out, ".TP\n.B pass:NAME[,NAME]\n%s\n.SH OPTIONS\n", any_pass);
    for (const struct option *option = options; option->name; option++) {
        text_puts(out, ".TP\n.B ");
        spell_option(out, option);
        text_printf(out, "\n%s\n.br\nFor: %s\n", option->help, option->commands);
    }
}

void print_completion(struct text *out) {
    text_puts(out, "_mirfuzz() {\n    local words\n    case $COMP_CWORD:${COMP_WORDS[1]}:$2 in\n"
                   "    1:*) words='--help --version");
    for (const struct command *command = commands; command->name; command++)
        text_printf(out, " %s", command->name);
    for (const struct command *command = commands; command->name; command++) {
        text_printf(out, "' ;;\n    *:%s:-*) words='--help", command->name);
        for (const struct option *option = options; option->name; option++)
            if (command_takes(command, option))
                text_printf(out, " %s", option->name);
    }
    text_puts(out, "' ;;\n    *) words='");
    for (const struct subject *const *subject = subjects; *subject; subject++)
        text_printf(out, "%s ", (*subject)->name);
    text_puts(out, "' ;;\n    esac\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n"
                   "}\ncomplete -o default -F _mirfuzz mirfuzz\n");
}
