// The known defects of the passes that run on AMDGPU code around coalescing, and how to avoid each.
#include "oracles/known/known.h"

#include "core/amdgpu/dead_lanes.h"
#include "core/amdgpu/isa.h"
#include "core/analysis/loops.h"
#include "oracles/symptom.h"

static const struct mir_opcode *opcode_named(const struct mir_instr *near, const char *name) {
    return mir_opcode_named(near->block->function->target, name);
}

static bool is_opcode(const struct mir_instr *instr, const char *patterns) {
    return symptom_matches(instr->opcode->name, patterns);
}

// si-optimize-exec-masking-pre-ra.

static bool writes_exec(const struct amdgpu *gpu, const struct mir_instr *instr) {
    MIR_EACH_OPERAND (operand, instr)
        if (mir_is_def(operand) && amdgpu_is_exec(gpu, operand->reg))
            return true;
    return false;
}

static bool reads(const struct mir_instr *instr, mir_reg reg) {
    MIR_EACH_OPERAND (operand, instr)
        if (operand->reg == reg && mir_is_use(operand) && !mir_has(instr, MIR_OP_DEBUG))
            return true;
    return false;
}

static bool copies_exec(const struct mir_instr *instr) {
    return mir_is(instr, MIR_COPY) && mir_is_virtual(instr->operands[0].reg) &&
           instr->operands[1].reg == amdgpu_of(instr->block->function->target)->exec;
}

// Only a copy with a single reader is folded, so this and the next give it a second.
static bool read_shared_copy_twice(struct mir_instr *copy) {
    if (!copies_exec(copy) || mir_unique_def(copy->block->function, copy->operands[0].reg))
        return false;
    amdgpu_add_reader(&copy->operands[0], copy->operands[0].subreg);
    return true;
}

static bool read_stale_exec_twice(struct mir_instr *copy) {
    const struct amdgpu *gpu = amdgpu_of(copy->block->function->target);
    if (!copies_exec(copy))
        return false;
    for (struct mir_instr *at = copy->next; at && !reads(at, copy->operands[0].reg); at = at->next)
        if (writes_exec(gpu, at)) {
            amdgpu_add_reader(&copy->operands[0], copy->operands[0].subreg);
            return true;
        }
    return false;
}

static bool read_selected_part(struct mir_instr *instr) {
    if (!is_opcode(instr, "V_CNDMASK_B32_e64") || !instr->operands->subreg)
        return false;
    amdgpu_add_reader(instr->operands, instr->operands->subreg);
    return true;
}

static bool keep_code_before_end(struct mir_instr *instr) {
    return is_opcode(instr, "S_ENDPGM") &&
           MIR_BUILD(instr->block, instr, opcode_named(instr, "S_NOP"), mir_imm(0));
}

// register-coalescer.

static bool remove_copy_onto_itself(struct mir_instr *instr) {
    if (!mir_is(instr, MIR_COPY))
        return false;
    const struct mir_operand *to = instr->operands, *from = to + 1;
    if (to->reg != from->reg || to->subreg != from->subreg || (to->flags | from->flags) & MIR_UNDEF)
        return false;
    mir_remove(instr);
    return true;
}

static bool split_wide_constant(struct mir_instr *instr) {
    if (!is_opcode(instr, "V_MOV_B64_PSEUDO|S_MOV_B64|S_MOV_B64_IMM_PSEUDO") ||
        instr->operands[1].kind != MIR_IMMEDIATE || !mir_is_virtual(instr->operands[0].reg) ||
        instr->operands[0].subreg)
        return false;
    struct mir_target *target = instr->block->function->target;
    const struct mir_opcode *move =
        opcode_named(instr, amdgpu_is(instr, AMDGPU_SALU) ? "S_MOV_B32" : "V_MOV_B32_e32");
    for (int word = 0; word < 2; word++)
        MIR_BUILD(instr->block, instr, move,
                  mir_reg_operand(instr->operands[0].reg,
                                  mir_subreg_named(target, word ? "sub1" : "sub0"),
                                  word ? MIR_DEF : MIR_DEF | MIR_UNDEF),
                  mir_imm((int32_t)(instr->operands[1].imm >> 32 * word)));
    mir_remove(instr);
    return true;
}

static void define_somehow(struct mir_instr *before, mir_reg reg, uint32_t subreg, uint32_t flags) {
    MIR_BUILD(before->block, before, opcode_named(before, "S_NOP"), mir_imm(0),
              mir_reg_operand(reg, subreg, flags | MIR_DEF | MIR_IMPLICIT));
}

static bool replace_implicit_def(struct mir_instr *instr) {
    if (!mir_is(instr, MIR_IMPLICIT_DEF))
        return false;
    define_somehow(instr, instr->operands->reg, instr->operands->subreg, instr->operands->flags);
    mir_remove(instr);
    return true;
}

// LLVM's pipeline marks the first definition of a part `undef` instead.
static bool replace_edited_implicit_def(struct mir_instr *instr) {
    if (!mir_is(instr, MIR_IMPLICIT_DEF))
        return false;
    MIR_EACH_REFERENCE (other, instr->block->function, instr->operands->reg)
        if (mir_is_def(other) && mir_reads_reg(other))
            return replace_implicit_def(instr);
    return false;
}

static bool copies_whole_tuple(const struct mir_instr *instr) {
    const struct mir_operand *operands = instr->operands;
    return mir_is(instr, MIR_COPY) && mir_is_virtual(operands[0].reg) &&
           mir_is_virtual(operands[1].reg) && !operands[0].subreg && !operands[1].subreg &&
           amdgpu_operand_bits(instr->block->function, operands) > 32;
}

// The coalescer does not see through SOFT_WQM, which is a plain copy until si-wqm.
static bool hide_second_copy(struct mir_instr *copy) {
    struct mir_function *function = copy->block->function;
    if (!copies_whole_tuple(copy) || mir_unique_def(function, copy->operands[0].reg))
        return false;
    MIR_EACH_REFERENCE (other, function, copy->operands[1].reg)
        if (other->instr != copy && mir_is_use(other) && copies_whole_tuple(other->instr)) {
            MIR_BUILD(copy->block, copy, opcode_named(copy, "SOFT_WQM"), copy->operands[0],
                      copy->operands[1]);
            mir_remove(copy);
            return true;
        }
    return false;
}

static bool defines_part(const struct mir_instr *instr) {
    return instr->operand_count && mir_is_def(instr->operands) && instr->operands->subreg &&
           !mir_has(instr, MIR_OP_TERMINATOR);
}

static bool define_tuple_first(struct mir_instr *instr) {
    if (!defines_part(instr) || !(instr->operands->flags & MIR_UNDEF))
        return false;
    define_somehow(instr, instr->operands->reg, 0, 0);
    instr->operands->flags &= ~MIR_UNDEF;
    return true;
}

// Every part is then defined from the start, and stays live up to the last definition of another.
static bool keep_tuple_whole(struct mir_instr *instr) {
    if (!defines_part(instr))
        return replace_implicit_def(instr);
    define_tuple_first(instr);
    amdgpu_add_reader(instr->operands, 0);
    return true;
}

// machine-scheduler.

// Its operand is then not the one that an access by offset has.
static bool move_buffer_index(struct mir_instr *instr) {
    if (!is_opcode(instr, "BUFFER_LOAD_*_IDXEN*|BUFFER_STORE_*_IDXEN*"))
        return false;
    struct mir_function *function = instr->block->function;
    struct mir_operand *index = &instr->operands[1];
    mir_reg moved = mir_vreg_new(function, mir_class_named(function->target, "vgpr_32"));
    MIR_BUILD(instr->block, instr, opcode_named(instr, "V_MOV_B32_e32"), mir_def(moved),
              mir_reg_operand(index->reg, index->subreg, index->flags & MIR_UNDEF));
    mir_set_operand(index, mir_use(moved));
    return true;
}

static bool is_access(const struct mir_instr *instr) {
    return mir_has(instr, MIR_OP_LOADS | MIR_OP_STORES) && !amdgpu_is(instr, AMDGPU_EXPORT);
}

// Ends the scheduler's region before an access that two exports part from an earlier one.
static bool fence_after_exports(struct mir_instr *instr) {
    if (!is_access(instr))
        return false;
    uint32_t exports = 0;
    const struct mir_instr *earlier = instr->previous;
    for (; earlier && !is_access(earlier); earlier = earlier->previous)
        exports += amdgpu_is(earlier, AMDGPU_EXPORT);
    return earlier && exports >= 2 &&
           MIR_BUILD(instr->block, instr, opcode_named(instr, "SCHED_BARRIER"), mir_imm(0));
}

static bool reads_scalar(const struct mir_instr *instr) {
    const struct mir_function *function = instr->block->function;
    MIR_EACH_OPERAND (use, instr)
        if (mir_is_use(use) && mir_is_virtual(use->reg) &&
            amdgpu_bank(amdgpu_of(function->target), function, use->reg) == AMDGPU_SGPR)
            return true;
    return false;
}

static bool is_read_only_after_loop(const struct loops *loops, const struct mir_operand *def) {
    const struct loop *loop = loop_of(loops, def->instr->block);
    if (!loop)
        return false;
    MIR_EACH_REFERENCE (use, def->instr->block->function, def->reg)
        if (mir_is_use(use) && !mir_has(use->instr, MIR_OP_DEBUG) &&
            loop_contains(loops, loop, use->instr->block))
            return false;
    return true;
}

// Only an instruction with a single reader is moved to it.
static bool read_in_loop(struct mir_function *function) {
    struct dominators dominators = find_dominators(function->arena, function);
    struct loops loops = find_loops(function->arena, function, &dominators);
    bool changed = false;
    MIR_EACH_BLOCK (block, function)
        MIR_EACH_INSTR (instr, block) {
            struct mir_operand *def = instr->operands;
            if (amdgpu_is(instr, AMDGPU_VALU) && instr->opcode->def_count &&
                mir_is_virtual(def->reg) && reads_scalar(instr) &&
                is_read_only_after_loop(&loops, def)) {
                amdgpu_add_reader(def, def->subreg);
                changed = true;
            }
        }
    return changed;
}

static bool need_no_undef_flag(struct mir_instr *instr) {
    const char *attributes = instr->block->function->attributes;
    return attributes && strstr(attributes, "\"iterative-") && define_tuple_first(instr);
}

static bool remove_debug_value(struct mir_instr *instr) {
    bool is_debug = mir_has(instr, MIR_OP_DEBUG);
    if (is_debug)
        mir_remove(instr);
    return is_debug;
}

#define EXEC_MASKING "si-optimize-exec-masking-pre-ra"
#define COALESCER "register-coalescer"
#define SCHEDULER "machine-scheduler"
#define WRONG_CODE "miscompile: *"
#define IN_PIECES "invalid-output: Multiple connected components*"

const struct known_defect amdgpu_known_defects[] = {
    {"exec-masking-folds-stale-exec", EXEC_MASKING, WRONG_CODE, .avoid_in = read_stale_exec_twice},
    {"exec-masking-folds-other-defs", EXEC_MASKING, WRONG_CODE, .avoid_in = read_shared_copy_twice},
    {"exec-masking-end-leaves-components", EXEC_MASKING, IN_PIECES,
     .avoid_in = keep_code_before_end},
    {"exec-masking-end-keeps-live-in", EXEC_MASKING, "invalid-output: Live in register not found*",
     .avoid_in = keep_code_before_end},
    {"exec-masking-end-leaves-stale-interval", EXEC_MASKING, "crash: *shrinkToUses*",
     .avoid_in = keep_code_before_end},
    {"exec-masking-erases-first-part", EXEC_MASKING,
     "invalid-output: No live *|invalid-output: *defs don't dominate*",
     .avoid_in = read_selected_part},

    {"coalescer-self-copy-drops-value", COALESCER, "*", .avoid_in = remove_copy_onto_itself},
    {"coalescer-remat-widens-def", COALESCER, "invalid-output: *doesn't read the register",
     .avoid_in = split_wide_constant},
    {"coalescer-early-clobber-loses-dead", COALESCER, "invalid-output: *has no dead flag",
     .avoid = amdgpu_read_unread_parts},
    {"coalescer-debug-use-makes-subrange", COALESCER, "invalid-output: Subrange *",
     .avoid_in = remove_debug_value},
    {"coalescer-remat-keeps-debug-subreg", COALESCER, "invalid-output: Invalid*subregister index*",
     .avoid_in = remove_debug_value},
    {"coalescer-leaves-components", COALESCER, IN_PIECES, .avoid_in = keep_tuple_whole},
    {"coalescer-erases-read-implicit-def", COALESCER, "crash: *",
     .avoid = amdgpu_mark_undefined_reads},
    {"coalescer-undef-copy-erased-before-join", COALESCER, "invalid-output: *defs don't dominate*",
     .avoid = amdgpu_mark_undefined_reads},
    {"coalescer-hole-read-without-undef", COALESCER, "invalid-output: *",
     .avoid = amdgpu_mark_undefined_reads},
    {"coalescer-erases-read-implicit-def", COALESCER, "crash: *|invalid-output: *",
     .avoid_in = replace_edited_implicit_def},
    // The coalescer makes such an IMPLICIT_DEF of its own, from a copy of something undefined.
    {"coalescer-implicit-def-hides-rest", COALESCER, WRONG_CODE,
     .avoid = amdgpu_mark_undefined_reads},
    {"coalescer-implicit-def-hides-rest", COALESCER, WRONG_CODE, .avoid_in = replace_implicit_def},
    {"coalescer-erases-restoring-copy", COALESCER, WRONG_CODE, .avoid_in = hide_second_copy},

    {"scheduler-index-taken-for-offset", SCHEDULER, WRONG_CODE, .avoid_in = move_buffer_index},
    {"scheduler-exports-drop-order", SCHEDULER, WRONG_CODE, .avoid_in = fence_after_exports},
    {"scheduler-remat-leaves-divergent-loop", SCHEDULER, WRONG_CODE, .avoid = read_in_loop},
    {"scheduler-iterative-reads-debug-index", SCHEDULER, "crash: SIG* in LiveRange::find < *",
     .avoid_in = remove_debug_value},
    {"scheduler-iterative-drops-undef", SCHEDULER,
     "invalid-output: No live segment at use|invalid-output: *defs don't dominate*",
     .avoid_in = need_no_undef_flag},
    {"scheduler-sinks-unread-part", SCHEDULER, "invalid-output: *",
     .avoid = amdgpu_read_unread_parts},
    {0},
};
