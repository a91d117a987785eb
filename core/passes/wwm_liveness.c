#include "core/passes/wwm_liveness.h"

#include "core/amdgpu/isa.h"
#include "core/analysis/liveness.h"
#include "core/analysis/loops.h"

// docs/wwm-liveness.md explains each.
enum defect {
    DEFECT_THREE_WAY_PHI,
    DEFECT_SHARED_PHI,
    DEFECT_SHARED_HEADER,
    DEFECT_INLINE_ASM_DEF,
    DEFECT_DEBUG_USE,
    DEFECT_STALE_KILL,
    DEFECT_PHYSICAL_REGISTER,
    DEFECT_STAYS_SSA,
    DEFECT_COUNT
};

static const struct llvm_defect defects[DEFECT_COUNT] = {
    [DEFECT_THREE_WAY_PHI] = {"wwm-three-way-phi"},
    [DEFECT_SHARED_PHI] = {"wwm-shared-phi"},
    [DEFECT_SHARED_HEADER] = {"wwm-shared-header"},
    [DEFECT_INLINE_ASM_DEF] = {"wwm-inline-asm-def"},
    [DEFECT_DEBUG_USE] = {"wwm-debug-use"},
    [DEFECT_STALE_KILL] = {"wwm-stale-kill", "*killed in block, but needed live out*|"
                                             "*Using a killed virtual register*"},
    [DEFECT_PHYSICAL_REGISTER] = {"wwm-physical-register", "*undefined physical register*"},
    [DEFECT_STAYS_SSA] = {"wwm-stays-ssa", "*register defs in SSA form*"},
};

// In the order in which they are carried out.
enum repair_kind { NO_REPAIR, THEN_PHI, LOOP_EXIT, LOOP_PHI, REPAIR_KINDS };

struct repair {
    enum repair_kind kind;
    mir_reg reg;
    struct mir_instr *first; // the definition that dominates the others
    const struct loop *loop; // the one that a LOOP_EXIT register leaves
    bool is_overlooked;      // by LLVM, through `defect`
    enum defect defect;
};

struct survey {
    struct mir_function *function;
    struct pass_run *run;
    const struct amdgpu *gpu;
    const struct mir_opcode *repeat_branch; // ends a trip of a divergent loop
    struct dominators dominators;
    struct loops loops;
    uint32_t *wwm_dominated; // by block number: how many blocks with WWM code it dominates
    bool *wwm_in_loop;       // by the number of a loop's header
    LIST(struct repair) repairs;
};

// Where the WWM code is.

static bool has_opcode(const struct mir_block *block, const struct mir_opcode *opcode) {
    MIR_EACH_INSTR (instr, block)
        if (instr->opcode == opcode)
            return true;
    return false;
}

static void locate_wwm(struct survey *survey) {
    struct mir_function *function = survey->function;
    const struct mir_opcode *exit_wwm = mir_opcode_named(function->target, "EXIT_WWM");
    uint32_t *dominated = ARENA_ARRAY(function->arena, uint32_t, function->block_limit);
    bool *in_loop = ARENA_ARRAY(function->arena, bool, function->block_limit);
    for (uint32_t i = survey->dominators.order.count; i-- > 0;) {
        const struct mir_block *block = survey->dominators.order.preorder[i];
        const struct mir_block *above = immediate_dominator(&survey->dominators, block);
        const struct loop *loop = loop_of(&survey->loops, block);
        bool has_wwm = has_opcode(block, exit_wwm);
        dominated[block->number] += has_wwm;
        if (above)
            dominated[above->number] += dominated[block->number];
        if (loop)
            in_loop[loop->header->number] |= has_wwm;
    }
    LIST_EACH (loop, &survey->loops.all)
        if ((*loop)->parent)
            in_loop[(*loop)->parent->header->number] |= in_loop[(*loop)->header->number];
    survey->wwm_dominated = dominated;
    survey->wwm_in_loop = in_loop;
}

// Whether `fork` dominates some WWM code that `join` does not.
static bool has_wwm_between(const struct survey *survey, const struct mir_block *fork,
                            const struct mir_block *join) {
    if (dominates(&survey->dominators, join, fork))
        return false;
    uint32_t past_join =
        dominates(&survey->dominators, fork, join) ? survey->wwm_dominated[join->number] : 0;
    return survey->wwm_dominated[fork->number] > past_join;
}

// Blocks.

// The linked tables lack SI_MASK_BRANCH, but only a terminator names a block.
static bool is_terminator(const struct mir_instr *instr) {
    MIR_EACH_OPERAND (operand, instr)
        if (operand->kind == MIR_BLOCK && !mir_has(instr, MIR_OP_DESCRIBED))
            return true;
    return mir_has(instr, MIR_OP_TERMINATOR);
}

static struct mir_instr *find_first_terminator(const struct mir_block *block) {
    struct mir_instr *first = NULL;
    MIR_EACH_INSTR_REVERSE (instr, block) {
        if (is_terminator(instr))
            first = bundle_head(instr);
        else if (!mir_has(instr, MIR_OP_DEBUG))
            break;
    }
    return first;
}

static bool parts_the_lanes(const struct survey *survey, const struct mir_block *block) {
    for (struct mir_instr *instr = find_first_terminator(block); instr; instr = instr->next)
        MIR_EACH_OPERAND (operand, instr)
            if (mir_is_def(operand) && amdgpu_is_exec(survey->gpu, operand->reg))
                return true;
    return false;
}

static bool forks_to(const struct mir_block *fork, const struct mir_block *join) {
    const struct mir_edge *edges = fork->successors.items;
    return fork->successors.count == 2 && (edges[0].block == join || edges[1].block == join);
}

// What a register is.

struct usage {
    mir_reg reg;
    bool counts_debug_uses;
    uint32_t def_count, use_count;
    struct mir_instr *first;  // the definition that dominates the others, or NULL
    struct mir_block *reader; // the block that has every use, or NULL
};

static bool is_counted_use(const struct usage *usage, const struct mir_operand *operand) {
    return !mir_is_def(operand) &&
           (usage->counts_debug_uses || !mir_has(operand->instr, MIR_OP_DEBUG));
}

// Everything dominates a block that nothing reaches.
static bool block_dominates(const struct survey *survey, const struct mir_block *above,
                            const struct mir_block *below) {
    return !order_reaches(&survey->dominators.order, below) ||
           dominates(&survey->dominators, above, below);
}

// The reference list has definitions in the reverse of their order in the text, so the earliest
// of a block is met last.
static struct mir_instr *find_first_def(const struct survey *survey, mir_reg reg) {
    struct mir_instr *first = NULL;
    MIR_EACH_REFERENCE (def, survey->function, reg)
        if (mir_is_def(def) && (!first || block_dominates(survey, def->instr->block, first->block)))
            first = def->instr;
    MIR_EACH_REFERENCE (def, survey->function, reg)
        if (first && mir_is_def(def) && !block_dominates(survey, first->block, def->instr->block))
            return NULL;
    return first;
}

static struct usage find_usage(const struct survey *survey, mir_reg reg, bool counts_debug_uses) {
    struct usage usage = {reg, counts_debug_uses, .first = find_first_def(survey, reg)};
    const struct mir_instr *last_def = NULL;
    MIR_EACH_REFERENCE (operand, survey->function, reg) {
        struct mir_block *block = operand->instr->block;
        if (mir_is_def(operand)) {
            usage.def_count += operand->instr != last_def;
            last_def = operand->instr;
        } else if (is_counted_use(&usage, operand)) {
            usage.reader = !usage.use_count++ || usage.reader == block ? block : NULL;
        }
    }
    return usage;
}

// The outermost loop that has the register's one definition and lacks one of its uses, or NULL.
static const struct loop *find_loop_left(const struct survey *survey, const struct usage *usage) {
    const struct loop *left = NULL, *around = loop_of(&survey->loops, usage->first->block);
    MIR_EACH_REFERENCE (use, survey->function, usage->reg)
        for (; around && is_counted_use(usage, use) &&
               !loop_contains(&survey->loops, around, use->instr->block);
             around = around->parent)
            left = around;
    return left;
}

// Whether a loop's header reads the register, which is set once before the loop and then in it.
static bool is_loop_phi(const struct survey *survey, const struct usage *usage) {
    const struct loop *loop = loop_of(&survey->loops, usage->reader);
    if (!loop || loop->header != usage->reader)
        return false;
    MIR_EACH_REFERENCE (def, survey->function, usage->reg)
        if (mir_is_def(def) &&
            loop_contains(&survey->loops, loop, def->instr->block) == (def->instr == usage->first))
            return false;
    return true;
}

// Planning.

static bool is_leading_def(const struct mir_instr *instr, mir_reg reg) {
    for (uint32_t i = 0; i < instr->operand_count && mir_is_explicit_def(&instr->operands[i]); i++)
        if (instr->operands[i].reg == reg)
            return true;
    return false;
}

static bool repeats_for_some_lanes(const struct survey *survey, const struct mir_block *latch,
                                   const struct mir_block *header) {
    for (struct mir_instr *instr = find_first_terminator(latch); instr; instr = instr->next)
        if (instr->opcode == survey->repeat_branch && instr->operand_count &&
            instr->operands[0].kind == MIR_BLOCK && instr->operands[0].block == header)
            return true;
    return false;
}

// Nested loops with one header are one natural loop, whose inner part ends at an early latch.
static bool leaves_inner_part(const struct survey *survey, const struct usage *usage,
                              const struct loop *loop) {
    const struct dominators *dominators = &survey->dominators;
    LIST_EACH (latch, &loop->header->predecessors) {
        if (!dominates(dominators, usage->first->block, *latch) ||
            !repeats_for_some_lanes(survey, *latch, loop->header))
            continue;
        MIR_EACH_REFERENCE (use, survey->function, usage->reg)
            if (is_counted_use(usage, use) && use->instr->block != *latch &&
                dominates(dominators, *latch, use->instr->block))
                return true;
    }
    return false;
}

static struct repair plan_loop_exit(const struct survey *survey, const struct usage *usage) {
    const struct loop *loop = find_loop_left(survey, usage);
    const struct loop *around = loop ? loop->parent : loop_of(&survey->loops, usage->first->block);
    if (around && survey->wwm_in_loop[around->header->number] && mir_is_virtual(usage->reg) &&
        leaves_inner_part(survey, usage, around) &&
        !pass_imitates(survey->run, DEFECT_SHARED_HEADER))
        loop = around;
    if (!loop || !survey->wwm_in_loop[loop->header->number])
        return (struct repair){NO_REPAIR};
    return (struct repair){LOOP_EXIT, usage->reg, usage->first, loop};
}

// A register with several definitions stands for a phi, which is read in `usage->reader`.
static struct repair plan_phi(const struct survey *survey, const struct usage *usage) {
    const struct mir_block *fork = usage->first->block, *join = usage->reader;
    bool ends_an_if = forks_to(fork, join);
    bool is_simple = ends_an_if && usage->def_count == 2 && usage->use_count == 1;
    if (!is_simple && is_loop_phi(survey, usage)) {
        bool is_needed = usage->use_count == 1 && survey->wwm_in_loop[join->number];
        return (struct repair){is_needed ? LOOP_PHI : NO_REPAIR, usage->reg, usage->first};
    }
    if (!ends_an_if || mir_is(usage->first, MIR_IMPLICIT_DEF) ||
        !has_wwm_between(survey, fork, join) || !(is_simple || parts_the_lanes(survey, fork)))
        return (struct repair){NO_REPAIR};
    return (struct repair){THEN_PHI, usage->reg, usage->first, .is_overlooked = !is_simple,
                           usage->def_count > 2 ? DEFECT_THREE_WAY_PHI : DEFECT_SHARED_PHI};
}

static struct repair plan_repair(const struct survey *survey, mir_reg reg, bool counts_debug_uses) {
    struct usage usage = find_usage(survey, reg, counts_debug_uses);
    if (!usage.first || (usage.def_count > 1 && !usage.reader))
        return (struct repair){NO_REPAIR};
    struct repair repair =
        usage.def_count > 1 ? plan_phi(survey, &usage) : plan_loop_exit(survey, &usage);
    if (repair.kind && !is_leading_def(usage.first, reg)) {
        repair.is_overlooked = true;
        repair.defect = DEFECT_INLINE_ASM_DEF;
    }
    return repair;
}

static bool has_debug_use(const struct mir_function *function, mir_reg reg) {
    MIR_EACH_REFERENCE (operand, function, reg)
        if (mir_has(operand->instr, MIR_OP_DEBUG))
            return true;
    return false;
}

static void consider_register(struct survey *survey, mir_reg reg) {
    struct repair repair = plan_repair(survey, reg, false);
    if (has_debug_use(survey->function, reg)) {
        struct repair swayed = plan_repair(survey, reg, true);
        bool differs = swayed.kind != repair.kind || swayed.loop != repair.loop;
        if (differs && pass_imitates(survey->run, DEFECT_DEBUG_USE))
            repair = swayed;
    }
    if (!repair.kind)
        return;
    bool is_wanted =
        mir_is_virtual(reg)
            ? !(repair.is_overlooked && pass_imitates(survey->run, repair.defect))
            : !repair.is_overlooked && pass_imitates(survey->run, DEFECT_PHYSICAL_REGISTER);
    if (is_wanted)
        LIST_PUSH(survey->function->arena, &survey->repairs, repair);
}

static void plan_repairs(struct survey *survey) {
    const struct mir_function *function = survey->function;
    MIR_EACH_BLOCK (block, function)
        MIR_EACH_INSTR (instr, block)
            MIR_EACH_OPERAND (def, instr)
                if (mir_is_def(def) && def->reg && def == mir_first_reference(function, def->reg) &&
                    amdgpu_bank(survey->gpu, function, def->reg) == AMDGPU_VGPR)
                    consider_register(survey, def->reg);
}

// Repairing.

static void make_def_read(struct mir_function *function, struct mir_instr *instr, mir_reg reg) {
    mir_add_operand(function, instr, mir_reg_operand(reg, 0, MIR_IMPLICIT));
}

static void repair_loop_exit(const struct survey *survey, const struct repair *repair) {
    struct mir_function *function = survey->function;
    const struct mir_opcode *implicit_def = mir_generic_opcode(function->target, MIR_IMPLICIT_DEF);
    LIST_EACH (entry, &repair->loop->header->predecessors)
        if (!loop_contains(&survey->loops, repair->loop, *entry))
            MIR_BUILD(*entry, find_first_terminator(*entry), implicit_def, mir_def(repair->reg));
    make_def_read(function, repair->first, repair->reg);
}

static void repair_phi(struct mir_function *function, const struct repair *repair) {
    LIST(struct mir_instr *) later_defs = {0};
    MIR_EACH_REFERENCE (operand, function, repair->reg) {
        if (mir_is_def(operand) && operand->instr != repair->first)
            LIST_PUSH(function->arena, &later_defs, operand->instr);
        if (repair->kind == LOOP_PHI)
            operand->flags &= ~MIR_KILLED;
    }
    LIST_EACH (def, &later_defs)
        make_def_read(function, *def, repair->reg);
}

static bool is_stale(struct liveness *liveness, const struct mir_operand *operand) {
    if (!(operand->flags & (MIR_KILLED | MIR_DEAD)) || !mir_is_virtual(operand->reg))
        return false;
    return live_after(liveness, operand->reg, operand->instr) &&
           (mir_is_def(operand) || !live_def_at(liveness, operand->reg, operand->instr));
}

static void clear_stale_flags(const struct survey *survey) {
    struct mir_function *function = survey->function;
    struct liveness *liveness = liveness_new(function->arena, function, LIVENESS_BY_REGISTER);
    LIST_EACH (repair, &survey->repairs)
        MIR_EACH_REFERENCE (operand, function, repair->reg)
            if (is_stale(liveness, operand) && !pass_imitates(survey->run, DEFECT_STALE_KILL))
                operand->flags &= ~(MIR_KILLED | MIR_DEAD);
}

static bool is_ssa(const struct mir_function *function) {
    LIST_EACH (vreg, &function->vregs)
        if (vreg->references && vreg->references->references.next &&
            mir_is_def(vreg->references->references.next))
            return false;
    return true;
}

static bool fix_wwm_liveness(struct mir_function *function, struct pass_run *run) {
    if (!function->first)
        return false;
    struct survey survey = {function, run, amdgpu_of(function->target),
                            mir_opcode_named(function->target, "S_CBRANCH_EXECNZ"),
                            find_dominators(function->arena, function)};
    survey.loops = find_loops(function->arena, function, &survey.dominators);
    locate_wwm(&survey);
    plan_repairs(&survey);
    if ((survey.repairs.count || run->reached) && is_ssa(function))
        pass_imitates(run, DEFECT_STAYS_SSA);
    if (!survey.repairs.count)
        return false;

    for (enum repair_kind kind = THEN_PHI; kind < REPAIR_KINDS; kind++)
        LIST_EACH (repair, &survey.repairs) {
            if (repair->kind == kind && kind == LOOP_EXIT)
                repair_loop_exit(&survey, repair);
            else if (repair->kind == kind)
                repair_phi(function, repair);
        }
    clear_stale_flags(&survey);
    return true;
}

const struct mir_pass wwm_liveness_pass = {fix_wwm_liveness, defects, DEFECT_COUNT};
