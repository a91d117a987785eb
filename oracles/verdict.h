// What the oracles conclude about one case.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// In order of precedence: the first that applies wins.
enum verdict {
    VERDICT_INVALID_INPUT,
    VERDICT_CRASH,
    VERDICT_HANG,
    VERDICT_INVALID_OUTPUT,
    VERDICT_MISCOMPILE,
    VERDICT_DIVERGE,
    VERDICT_OK,
    VERDICT_COUNT
};

enum blame { BLAME_NONE, BLAME_LLVM, BLAME_CORE, BLAME_BOTH = BLAME_LLVM | BLAME_CORE };

// Its strings live in the arena that the check was given.
struct outcome {
    enum verdict verdict;
    enum blame blame;
    uint32_t instructions; // the size of the input
    bool changed;          // the pass did something
    bool executed;         // the input ran to its end, with something defined to compare
    // The results differ, neither is wrong, and the reason is known: one of LLVM's defects did no
    // harm here, or the reference is another release. This is counted, and is never a finding.
    bool excused;
    const char *defect;       // the name of the known defect that is the cause, or NULL
    const char *symptom;      // one line, free of register numbers and addresses; NULL when ok
    const char *not_executed; // why `executed` is false, or NULL
    const char *detail;       // lines for a person; filled in only on request
    // Also on request, two case bodies: the input and the faulty result of a miscompile, or the C
    // result and LLVM's of a divergence.
    const void *expected, *actual;
};

// Whether the outcome is worth saving: a failure on valid input.
static inline bool outcome_is_finding(const struct outcome *outcome) {
    return outcome->verdict != VERDICT_OK && outcome->verdict != VERDICT_INVALID_INPUT &&
           !outcome->excused;
}

const char *verdict_name(enum verdict verdict);
const char *blame_name(enum blame blame);
// The inverses. They return false for any other word.
bool verdict_parse(const char *name, enum verdict *verdict);
bool blame_parse(const char *name, enum blame *blame);
