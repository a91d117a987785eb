#include "core/passes/gen_pred/gen_pred.h"

#include "core/passes/gen_pred/agenda.h"
#include "core/passes/gen_pred/facts.h"
#include "core/passes/gen_pred/kills.h"

enum defect {
    ORN_HIGH_BITS,
    MIXED_AS_SCALAR,
    STALE_PREDICATE,
    KILLED_SOURCE,
    KILLED_COPY,
    LOST_UNDEF,
    EVERY_PATH_WALKED,
};

#define FALSE_KILL "*killed virtual register*|*Virtual register killed in block*|*not live-out*"
#define NO_DEFINITION "*without a def*|*don't dominate all uses*|*not live-out*"

static const struct llvm_defect defects[] = {
    [ORN_HIGH_BITS] = {"gen-pred-orn-drops-high-bits"},
    [MIXED_AS_SCALAR] = {"gen-pred-vector-taken-for-scalar"},
    [STALE_PREDICATE] = {"gen-pred-stale-predicate", NO_DEFINITION},
    [KILLED_SOURCE] = {"gen-pred-reads-killed-predicate", FALSE_KILL},
    [KILLED_COPY] = {"gen-pred-copy-keeps-kill", FALSE_KILL},
    [LOST_UNDEF] = {"gen-pred-drops-undef", NO_DEFINITION},
    [EVERY_PATH_WALKED] = {"gen-pred-scalar-test-exponential", "no progress"},
};

// The most operands that a rewritten instruction has.
enum { OPERAND_LIMIT = 4 };

// LLVM walks every path this long behind a predicate, which is slow with three operands a step.
enum { SLOW_DISTANCE = 12 };

// What the pass has learnt about one of the input's registers.
struct value {
    struct mir_instr *export;         // for an image, the instruction that makes it
    uint32_t first_read;              // for an image, when its predicate was first looked up, or 0
    uint32_t rewritten;               // when its definition was rewritten, or 0
    mir_reg former_name;              // what LLVM called it before that
    LIST(struct mir_instr *) waiting; // zero tests to try again once it is rewritten
};

struct state {
    struct mir_function *function;
    struct pass_run *run;
    struct facts facts;
    struct agenda agenda;
    struct value *values;
    uint32_t value_count;
    uint32_t clock; // one more than the number of rewrites
};

// NULL for a physical register, or one that the pass made.
static struct value *value_of(const struct state *state, mir_reg reg) {
    bool known = mir_is_virtual(reg) && mir_virtual_index(reg) < state->value_count;
    return known ? &state->values[mir_virtual_index(reg)] : NULL;
}

static bool defines_ssa_value(const struct state *state, const struct mir_instr *instr) {
    mir_reg result = instr->operands[0].reg;
    return mir_is_virtual(result) && mir_unique_def(state->function, result);
}

// NULL unless the instruction has a form that works on predicates.
static const struct mir_opcode *predicate_form(const struct state *state,
                                               const struct mir_instr *instr) {
    uint16_t form = mir_opcode_map_get(&state->facts.vocabulary->forms, instr->opcode);
    if (!form || instr->operand_count != instr->opcode->slot_count)
        return NULL;
    if (has_trait(&state->facts, instr, TRAIT_ZERO_TEST) &&
        (instr->operands[2].kind != MIR_IMMEDIATE || instr->operands[2].imm))
        return NULL;
    return mir_opcode(state->function->target, form);
}

// Puts an image's users on the agenda, or erases it if it has none.
static void follow_image(struct state *state, struct mir_instr *export) {
    mir_reg image = export->operands[0].reg;
    value_of(state, image)->export = export;
    bool used = false;
    MIR_EACH_REFERENCE (use, state->function, image) {
        if (mir_is_def(use))
            continue;
        used = true;
        if (predicate_form(state, use->instr))
            agenda_add(&state->agenda, use->instr);
    }
    if (!used)
        mir_remove(export);
}

// Returns whether it erased any.
static bool follow_exports(struct state *state) {
    bool erased = false;
    MIR_EACH_BLOCK (block, state->function)
        MIR_EACH_INSTR_SAFE (instr, block)
            if (has_trait(&state->facts, instr, TRAIT_EXPORTS) &&
                is_predicate(&state->facts, instr->operands[1].reg) &&
                defines_ssa_value(state, instr)) {
                follow_image(state, instr);
                erased |= !instr->block;
            }
    return erased;
}

static bool reads_only_images(const struct state *state, const struct mir_instr *instr) {
    MIR_EACH_OPERAND (use, instr) {
        if (!mir_is_use(use))
            continue;
        const struct value *value = value_of(state, use->reg);
        if (!value || !value->export || value->export->operands[0].subreg != use->subreg ||
            (use->subreg && use->subreg != state->facts.vocabulary->low_half))
            return false;
    }
    return true;
}

// LLVM renames a predicate when it rewrites the definition, but remembers each image's predicate
// by the name that it had at the first look-up.
static mir_reg look_up_predicate(struct state *state, struct value *image) {
    if (!image->first_read)
        image->first_read = state->clock;
    mir_reg predicate = image->export->operands[1].reg;
    struct value *source = value_of(state, predicate);
    if (!source || source->rewritten < image->first_read ||
        !pass_imitates(state->run, STALE_PREDICATE))
        return predicate;
    if (!source->former_name)
        source->former_name = mir_vreg_new(state->function, state->facts.vocabulary->predicates);
    return source->former_name;
}

static struct mir_operand predicate_operand(struct state *state, const struct mir_operand *use) {
    struct value *image = value_of(state, use->reg);
    bool undefined = (use->flags | image->export->operands[1].flags) & MIR_UNDEF &&
                     !pass_imitates(state->run, LOST_UNDEF);
    return mir_reg_operand(look_up_predicate(state, image), 0, undefined ? MIR_UNDEF : 0);
}

// An image is zero exactly when its predicate is false, provided that all eight bits agree. LLVM
// takes the nearest source's word for that, without looking at the others.
static bool may_replace_zero_test(struct state *state, struct mir_instr *test) {
    mir_reg image = test->operands[1].reg;
    uint32_t distance;
    const struct mir_instr *source =
        nearest_source(&state->facts, look_up_predicate(state, value_of(state, image)), &distance);
    if (distance >= SLOW_DISTANCE)
        pass_imitates(state->run, EVERY_PATH_WALKED);
    if (!source)
        return false;
    if (has_trait(&state->facts, source, TRAIT_PLAIN_COMPARE) &&
        (!may_be_mixed(&state->facts, image) || pass_imitates(state->run, MIXED_AS_SCALAR)))
        return true;
    if (predicate_form(state, source) && defines_ssa_value(state, source))
        LIST_PUSH(state->function->arena, &value_of(state, source->operands[0].reg)->waiting, test);
    return false;
}

static bool may_rewrite(struct state *state, struct mir_instr *instr) {
    if (!instr->block || !reads_only_images(state, instr) || !defines_ssa_value(state, instr) ||
        instr->operands[0].subreg)
        return false;
    if (has_trait(&state->facts, instr, TRAIT_ZERO_TEST))
        return may_replace_zero_test(state, instr);
    return !has_trait(&state->facts, instr, TRAIT_SETS_HIGH) ||
           !are_high_bits_read(&state->facts, instr->operands[0].reg) ||
           pass_imitates(state->run, ORN_HIGH_BITS);
}

static const struct mir_annotations *location_of(struct arena *arena,
                                                 const struct mir_instr *instr) {
    if (!instr->annotations || !instr->annotations->debug_location)
        return NULL;
    struct mir_annotations location = {.debug_location = instr->annotations->debug_location};
    return arena_copy(arena, &location, sizeof location);
}

// Replaces an instruction with its predicate form, and a copy of that result. Returns the copy.
static struct mir_instr *rewrite(struct state *state, struct mir_instr *instr) {
    const struct vocabulary *vocabulary = state->facts.vocabulary;
    mir_reg predicate = mir_vreg_new(state->function, vocabulary->predicates);
    struct mir_operand operands[OPERAND_LIMIT] = {mir_def(predicate)};
    uint32_t count = 1;
    MIR_EACH_OPERAND (use, instr)
        if (mir_is_use(use))
            operands[count++] = predicate_operand(state, use);

    struct mir_instr *logic =
        mir_build(instr->block, instr, predicate_form(state, instr), operands, count);
    struct mir_instr *copy = MIR_BUILD(instr->block, instr, vocabulary->copy,
                                       mir_def(instr->operands[0].reg), mir_use(predicate));
    logic->annotations = copy->annotations = location_of(state->function->arena, instr);
    mir_remove(instr);
    return copy;
}

static void follow_result(struct state *state, struct mir_instr *copy) {
    struct value *result = value_of(state, copy->operands[0].reg);
    result->rewritten = state->clock++;
    LIST_EACH (test, &result->waiting)
        agenda_add(&state->agenda, *test);
    if (!is_predicate(&state->facts, copy->operands[0].reg))
        follow_image(state, copy);
}

static void fold_copy(struct state *state, struct mir_instr *copy) {
    mir_reg from = copy->operands[0].reg, to = copy->operands[1].reg;
    mir_remove(copy);
    if (copy->operands[1].flags & MIR_UNDEF && mir_first_reference(state->function, from) &&
        !pass_imitates(state->run, LOST_UNDEF))
        MIR_EACH_REFERENCE (use, state->function, from)
            use->flags |= MIR_UNDEF;
    mir_replace_reg(state->function, from, to);
}

static bool fold_copies(struct state *state) {
    bool changed = false;
    MIR_EACH_BLOCK (block, state->function)
        MIR_EACH_INSTR_SAFE (instr, block)
            if (mir_is(instr, MIR_COPY) && is_predicate(&state->facts, instr->operands[0].reg) &&
                is_predicate(&state->facts, instr->operands[1].reg) &&
                defines_ssa_value(state, instr)) {
                fold_copy(state, instr);
                changed = true;
            }
    return changed;
}

// Both kinds of change lengthen a predicate's life, and LLVM leaves its kill flags as they were.
static void clear_false_kills(struct state *state) {
    struct mir_function *function = state->function;
    struct kill_search search = {function};
    for (uint32_t index = 0; index < function->vregs.count; index++) {
        mir_reg reg = mir_virtual(index);
        if (!is_predicate(&state->facts, reg) || !mir_unique_def(function, reg))
            continue;
        MIR_EACH_REFERENCE (use, function, reg) {
            if (!is_false_kill(&search, use))
                continue;
            const struct value *result = value_of(state, use->instr->operands[0].reg);
            bool bypassed = result && result->first_read;
            if (!pass_imitates(state->run, bypassed ? KILLED_SOURCE : KILLED_COPY))
                use->flags &= (uint16_t)~MIR_KILLED;
        }
    }
}

static bool generate_predicates(struct mir_function *function, struct pass_run *run) {
    if (mir_has_attribute(function, "optnone"))
        return false;
    struct state state = {
        .function = function,
        .run = run,
        .facts = facts_open(function),
        .agenda = agenda_open(function),
        .values = ARENA_ARRAY(function->arena, struct value, function->vregs.count),
        .value_count = function->vregs.count,
        .clock = 1,
    };
    bool erased = follow_exports(&state);
    for (struct mir_instr *instr; (instr = agenda_next(&state.agenda));)
        if (may_rewrite(&state, instr))
            follow_result(&state, rewrite(&state, instr));
    bool lengthened = fold_copies(&state) || state.clock > 1;
    if (lengthened)
        clear_false_kills(&state);
    return erased || lengthened;
}

const struct mir_pass gen_pred_pass = {generate_predicates, defects, COUNT_OF(defects)};
