#include "fuzz/findings/signature.h"

#include "core/mir/instr.h"
#include "fuzz/subjects/mir_format.h"

#include <stdlib.h>
#include <string.h>

// How often an opcode occurs in the two functions.
struct tally {
    const char *opcode;
    uint32_t counts[2];
};

struct tallies {
    LIST(struct tally) all;
    struct names by_opcode;
};

// These carry values and control to the fault, in whatever way the case happened to.
static bool is_plumbing(const struct mir_instr *instr) {
    return mir_is(instr, MIR_COPY) || mir_is(instr, MIR_IMPLICIT_DEF) ||
           mir_has(instr, MIR_OP_DEBUG | MIR_OP_BARRIER);
}

static void count_opcodes(struct arena *arena, struct tallies *tallies,
                          const struct mir_function *function, int side) {
    MIR_EACH_BLOCK (block, function) {
        MIR_EACH_INSTR (instr, block) {
            const char *name = instr->opcode->name;
            if (is_plumbing(instr))
                continue;
            uint32_t index = names_find(&tallies->by_opcode, name, strlen(name));
            if (index == NAME_ABSENT) {
                index = tallies->all.count;
                names_set(&tallies->by_opcode, arena, name, strlen(name), index);
                LIST_PUSH(arena, &tallies->all, (struct tally){name});
            }
            tallies->all.items[index].counts[side]++;
        }
    }
}

static int compare_tallies(const void *a, const void *b) {
    return strcmp(((const struct tally *)a)->opcode, ((const struct tally *)b)->opcode);
}

static void append_shape(struct text *out, struct arena *arena, const struct outcome *outcome) {
    struct tallies tallies = {0};
    count_opcodes(arena, &tallies, outcome->expected, 0);
    count_opcodes(arena, &tallies, outcome->actual, 1);
    if (tallies.all.count)
        qsort(tallies.all.items, tallies.all.count, sizeof(struct tally), compare_tallies);
    for (int side = 0; side < 2; side++)
        LIST_EACH (tally, &tallies.all)
            if (tally->counts[side] > tally->counts[!side])
                text_printf(out, " %c%s", "-+"[side], tally->opcode);
}

const char *signature_of_reduced(struct arena *arena, const struct subject *subject,
                                 const struct outcome *outcome) {
    if (outcome->defect || !outcome->expected || subject->format != &mir_format)
        return outcome_signature(arena, subject, outcome);
    struct text shape = {0};
    append_shape(&shape, arena, outcome);
    struct outcome shaped = *outcome;
    shaped.symptom = text_keep(arena, &shape);
    shaped.symptom += *shaped.symptom == ' ';
    return outcome_signature(arena, subject, &shaped);
}
