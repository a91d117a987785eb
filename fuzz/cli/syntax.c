#include "fuzz/cli/syntax.h"

#include "core/mir/parse.h"

#include <stddef.h>

#define ANY UINT32_MAX

const struct command commands[] = {
    {"fuzz", "[SUBJECT...]", "generate and check cases, and save what fails", command_fuzz, 0, ANY},
    {"check", "SUBJECT FILE...", "give a verdict for each function", command_check, 2, ANY},
    {"gen", "SUBJECT", "print random cases", command_gen, 1, 1},
    {"opt", "SUBJECT|none FILE", "run the C pass alone, and print the result", command_opt, 2, 2},
    {"exec", "FILE", "run each function, and show what it does", command_exec, 1, 1},
    {"reduce", "[SUBJECT] FILE -o OUT", "shrink a failing file, keeping its cause", command_reduce,
     1, 2},
    {"triage", "PATH...", "reproduce, reduce and group failing files and logs", command_triage, 1,
     ANY},
    {"report", "DIR", "write a campaign's page to DIR/report.html", command_report, 1, 1},
    {"merge", "DIR... --out DIR", "combine the folders of several campaigns", command_merge, 1,
     ANY},
    {0},
};

#define AT(member) offsetof(struct invocation, member)
#define READERS "fuzz check gen opt exec reduce triage"
#define CHECKERS "fuzz check reduce triage"

const struct option options[] = {
    {"--time", VALUE_DURATION, "TIME", AT(seconds), "fuzz",
     "stop after this long: 90s, 10m, 8h (default: at Ctrl-C)"},
    {"--runs", VALUE_NUMBER, "N", AT(runs), "fuzz", "stop after this many cases", 1, INT64_MAX},
    {"--jobs", VALUE_NUMBER, "N", AT(jobs), "fuzz reduce triage",
     "processes to run at once (default: one for each core)", 1, 1024},
    {"--count", VALUE_NUMBER, "N", AT(count), "gen", "how many cases (default: 1)", 1,
     MIR_FUNCTION_LIMIT},
    {"--seed", VALUE_NUMBER, "N", AT(seed), "fuzz gen exec", "the seed of all random choices", 0,
     UINT64_MAX},
    {"--size", VALUE_NUMBER, "N", AT(size), "fuzz gen",
     "the mean number of instructions in a case (default: 50)", 1, 100000},
    {"--engine", VALUE_TEXT, "NAME", AT(engine), "fuzz", "libfuzzer, afl or random"},
    {"--seeds", VALUE_TEXTS, "DIR", AT(seed_folders), "fuzz",
     "also start from the .c, .ll and .mir files in DIR"},
    {"--no-seeds", VALUE_NONE, NULL, AT(no_seeds), "fuzz", "start from nothing"},
    {"--peers", VALUE_TEXT, "DIR", AT(peers), "fuzz",
     "pick up corpus files from the campaigns in DIR"},
    {"--memory-limit", VALUE_NUMBER, "MB", AT(memory_limit_mb), "fuzz",
     "the most memory that a worker may take", 1, 1 << 24},
    {"--baseline", VALUE_TEXT, "DIR", AT(baseline), "fuzz triage merge report",
     "findings that are not news (default: the known defects)"},
    {"--update-baseline", VALUE_NONE, NULL, AT(update_baseline), "triage",
     "add today's findings to the baseline"},
    {"--out", VALUE_TEXT, "DIR", AT(out), "fuzz triage merge", "where findings go"},
    {"-o", VALUE_TEXT, "OUT", AT(output), "gen opt reduce", "the file to write"},
    {"--test", VALUE_TEXT, "SCRIPT", AT(test), "reduce",
     "keep whatever SCRIPT FILE exits 0 on, in place of a subject"},
    {"--junit", VALUE_TEXT, "FILE", AT(junit), "triage", "write JUnit XML"},
    {"--sarif", VALUE_TEXT, "FILE", AT(sarif), "triage", "write SARIF"},
    {"--markdown", VALUE_TEXT, "FILE", AT(markdown), "triage", "write a Markdown job summary"},
    {"--trace", VALUE_NONE, NULL, AT(trace), "exec", "show each step, and its lanes"},
    {"--dot", VALUE_NONE, NULL, AT(settings.dot), "opt", "draw a DAG for Graphviz"},
    {"-mtriple", VALUE_TEXT, "TRIPLE", AT(settings.target.triple), READERS,
     "the target (default: the file's RUN line, its IR, the subject's)"},
    {"-march", VALUE_TEXT, "ARCH", AT(settings.target.triple), READERS, "the same as -mtriple"},
    {"-mcpu", VALUE_TEXT, "CPU", AT(settings.target.cpu), READERS, "the CPU, as llc names it"},
    {"-mattr", VALUE_TEXT, "FEATURES", AT(settings.target.features), READERS,
     "target features, such as +wavefrontsize64"},
    {"-pre-RA-sched", VALUE_TEXT, "NAME", AT(settings.scheduler), CHECKERS " gen opt",
     "list-burr, source, list-hybrid or list-ilp (default: all)"},
    {"--llc", VALUE_TEXTS, "PATH", AT(llcs), CHECKERS " gen",
     "compare with this llc, in place of the linked LLVM"},
    {"-load", VALUE_TEXT, "PLUGIN", AT(settings.plugin), CHECKERS, "load passes from a plugin"},
    {"--reparse", VALUE_NONE, NULL, AT(settings.reparse), CHECKERS,
     "give LLVM every case as text, through its own parser"},
    {"--timeout", VALUE_DURATION, "TIME", AT(case_seconds), CHECKERS,
     "the CPU time after which a pass has hung (default: 10s)"},
    {"--json", VALUE_NONE, NULL, AT(json), READERS " merge report",
     "print JSON Lines, and nothing else"},
    {0},
};
