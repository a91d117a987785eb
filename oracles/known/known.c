#include "oracles/known/known.h"

#include "core/mir/instr.h"
#include "core/support/strings.h"
#include "oracles/llvm/target.h"
#include "oracles/symptom.h"

static const struct {
    const char *triple;
    const struct known_defect *defects;
} tables[] = {
    {"amdgcn", amdgpu_known_defects},
    {"hexagon", hexagon_known_defects},
};

static const struct known_defect *defects_of(const struct mir_target *target) {
    for (size_t i = 0; target->tables.context && i < COUNT_OF(tables); i++)
        if (llvm_same_architecture(target->spec.triple, tables[i].triple))
            return tables[i].defects;
    return NULL;
}

static bool rewrite_uses(struct mir_function *function, bool (*rewrite)(struct mir_operand *use)) {
    LIST(struct mir_operand *) uses = {0};
    MIR_EACH_BLOCK (block, function)
        MIR_EACH_INSTR (instr, block)
            MIR_EACH_OPERAND (use, instr)
                if (mir_is_use(use) && !mir_is_implicit(use) && mir_is_virtual(use->reg) &&
                    !mir_has(instr, MIR_OP_DEBUG))
                    LIST_PUSH(function->arena, &uses, use);
    bool changed = false;
    LIST_EACH (use, &uses)
        changed |= rewrite(*use);
    return changed;
}

static bool rewrite_instrs(struct mir_function *function,
                           bool (*rewrite)(struct mir_instr *instr)) {
    bool changed = false;
    MIR_EACH_BLOCK (block, function)
        for (struct mir_instr *instr = block->first, *next; instr; instr = next) {
            next = instr->next;
            changed |= rewrite(instr);
        }
    return changed;
}

bool avoid_known_defect(const struct known_defect *defect, struct mir_function *function) {
    return defect->avoid      ? defect->avoid(function)
           : defect->avoid_in ? rewrite_instrs(function, defect->avoid_in)
                              : rewrite_uses(function, defect->avoid_at);
}

// One wrong value can show in many ways, and only execution can say that it is gone.
static bool is_cured(const struct outcome *before, const struct outcome *after) {
    if (after->verdict == VERDICT_INVALID_INPUT)
        return false;
    if (before->verdict == VERDICT_MISCOMPILE)
        return after->verdict != VERDICT_MISCOMPILE && after->executed;
    return after->verdict != before->verdict || !same_text(after->symptom, before->symptom);
}

bool find_known_defect(struct judge judge, struct arena *arena, const struct mir_function *input,
                       const struct outcome *outcome, const char **name, struct error *error) {
    const char *failure =
        arena_printf(arena, "%s: %s", verdict_name(outcome->verdict), outcome->symptom);
    struct mir_function *avoiding = NULL;
    judge.explains = false;
    for (const struct known_defect *defect = defects_of(input->target); defect && defect->name;
         defect++) {
        if (!symptom_matches(judge.rules->llvm_passes, defect->passes) ||
            !symptom_matches(failure, defect->failures))
            continue;
        avoiding = avoiding ? avoiding : mir_function_clone(arena, input);
        if (!avoid_known_defect(defect, avoiding))
            continue;
        struct outcome after;
        if (!judge_functions(&judge, arena, (const struct mir_function *[]){avoiding}, 1, &after,
                             error))
            return false;
        if (is_cured(outcome, &after)) {
            *name = defect->name;
            break;
        }
    }
    return true;
}
