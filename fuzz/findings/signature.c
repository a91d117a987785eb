// The shape of a reduced case is what the pass did to it: the opcodes that it removed (-) and
// added (+), or else those whose operands it changed (~). The rest
// of the case only feeds the fault and shows it, in whatever way the original happened to.
#include "fuzz/findings/signature.h"
#include "core/support/strings.h"

#include "core/mir/instr.h"
#include "core/support/rng.h"
#include "fuzz/subjects/mir_format.h"

#include <stdlib.h>
#include <string.h>

// More than this means that the reduction was cut short, and the shape would be an accident.
enum { SHAPE_LIMIT = 12 };

// Sums over the instructions of one opcode in one function.
struct digest {
    uint64_t count, operands;
};

struct tally {
    const char *opcode;
    struct digest before, after;
};

struct tallies {
    LIST(struct tally) all;
    struct names by_opcode;
};

static bool is_plumbing(const struct mir_instr *instr) {
    return mir_is(instr, MIR_COPY) || mir_is(instr, MIR_IMPLICIT_DEF) ||
           mir_has(instr, MIR_OP_DEBUG | MIR_OP_BARRIER);
}

// One rule of a pass usually covers both wave sizes and both encodings.
static const char *name_family(struct arena *arena, const char *opcode) {
    char *name = arena_strdup(arena, opcode);
    for (char *c = name; (c = strchr(c, '_')); c++)
        if (c[1] && strchr("Be", c[1]) && (!strncmp(c + 2, "32", 2) || !strncmp(c + 2, "64", 2)))
            memmove(c + 2, c + 4, strlen(c + 4) + 1);
    return name;
}

static struct tally *find_tally(struct arena *arena, struct tallies *tallies, const char *opcode) {
    uint32_t index = names_find(&tallies->by_opcode, opcode, strlen(opcode));
    if (index == NAME_ABSENT) {
        index = tallies->all.count;
        names_set(&tallies->by_opcode, arena, opcode, strlen(opcode), index);
        LIST_PUSH(arena, &tallies->all, (struct tally){opcode});
    }
    return &tallies->all.items[index];
}

// A value goes by the opcode that defines it, because its number is an accident.
static uint64_t hash_operands(const struct mir_instr *instr) {
    uint64_t hash = 0;
    MIR_EACH_OPERAND (operand, instr) {
        uint64_t word = operand->kind == MIR_IMMEDIATE ? (uint64_t)operand->imm : operand->reg;
        if (mir_is_virtual(operand->reg)) {
            const struct mir_instr *def = mir_unique_def(instr->block->function, operand->reg);
            word = def ? def->opcode->id : 0;
        }
        hash = rng_mix(hash + word + ((uint64_t)operand->subreg << 32) + operand->kind);
    }
    return hash;
}

static void add_function(struct arena *arena, struct tallies *tallies,
                         const struct mir_function *function, bool is_after) {
    MIR_EACH_BLOCK (block, function) {
        MIR_EACH_INSTR (instr, block) {
            if (is_plumbing(instr))
                continue;
            struct tally *tally =
                find_tally(arena, tallies, name_family(arena, instr->opcode->name));
            struct digest *digest = is_after ? &tally->after : &tally->before;
            digest->count++;
            digest->operands += hash_operands(instr);
        }
    }
}

static int compare_tallies(const void *a, const void *b) {
    return strcmp(((const struct tally *)a)->opcode, ((const struct tally *)b)->opcode);
}

static void sort_tallies(struct tallies *tallies) {
    if (tallies->all.count)
        qsort(tallies->all.items, tallies->all.count, sizeof(struct tally), compare_tallies);
}

static bool has_mark(const struct tally *tally, char mark) {
    const struct digest *before = &tally->before, *after = &tally->after;
    if (mark == '~')
        return before->operands != after->operands;
    return mark == '-' ? before->count > after->count : before->count < after->count;
}

// NULL if there is none, as when a scheduler only moved instructions.
static const char *find_shape(struct arena *arena, const struct outcome *outcome) {
    struct tallies tallies = {0};
    add_function(arena, &tallies, outcome->expected, false);
    add_function(arena, &tallies, outcome->actual, true);
    sort_tallies(&tallies);
    struct text shape = {0};
    uint32_t count = 0;
    for (const char *mark = "-+~"; *mark && (!count || *mark == '+'); mark++)
        LIST_EACH (tally, &tallies.all)
            if (has_mark(tally, *mark))
                text_printf(&shape, "%s%c%s", count++ ? " " : "", *mark, tally->opcode);
    const char *kept = text_keep(arena, &shape);
    return count && count <= SHAPE_LIMIT ? kept : NULL;
}

// What is left to tell such faults apart: the kinds of instruction whose order matters.
static const char *list_ordered_kinds(struct arena *arena, const struct mir_function *function) {
    struct tallies kinds = {0};
    MIR_EACH_BLOCK (block, function)
        MIR_EACH_INSTR (instr, block)
            if (mir_has(instr, MIR_OP_LOADS | MIR_OP_STORES | MIR_OP_SIDE_EFFECTS) &&
                !is_plumbing(instr))
                find_tally(
                    arena, &kinds,
                    arena_strndup(arena, instr->opcode->name, strcspn(instr->opcode->name, "_")));
    sort_tallies(&kinds);
    struct text list = {0};
    LIST_EACH (kind, &kinds.all)
        text_printf(&list, "%s%s", list.length ? " " : ", among ", kind->opcode);
    return text_keep(arena, &list);
}

const char *signature_of_reduced(struct arena *arena, const struct subject *subject,
                                 const struct outcome *outcome) {
    bool has_results = !outcome->defect && outcome->expected && subject->format == &mir_format;
    const char *shape = has_results ? find_shape(arena, outcome) : NULL;
    struct outcome shaped = *outcome;
    // Of the symptom, only "after PASS: " stays. One wrong value can show in many ways.
    if (shape) {
        bool names_pass = starts_with(outcome->symptom, "after ");
        int length = names_pass ? (int)strcspn(outcome->symptom, ":") + 2 : 0;
        shaped.symptom = arena_printf(arena, "%.*s%s", length, outcome->symptom, shape);
    } else if (has_results) {
        shaped.symptom = arena_printf(arena, "%s%s", outcome->symptom,
                                      list_ordered_kinds(arena, outcome->expected));
    }
    return outcome_signature(arena, subject, &shaped);
}
