#include "core/amdgpu/dead_lanes.h"

#include "core/analysis/liveness.h"
#include "core/mir/instr.h"

void amdgpu_add_reader(struct mir_operand *def, uint32_t subreg) {
    struct mir_block *block = def->instr->block;
    def->flags &= ~MIR_DEAD;
    MIR_BUILD(block, def->instr->next, mir_opcode_named(block->function->target, "S_NOP"),
              mir_imm(0), mir_reg_operand(def->reg, subreg, MIR_IMPLICIT));
}

// Unread parts.

static bool has_parts(const struct mir_function *function, mir_reg reg) {
    MIR_EACH_REFERENCE (operand, function, reg)
        if (operand->subreg)
            return true;
    return false;
}

static bool is_unread(struct liveness *liveness, const struct mir_operand *def) {
    struct mir_target *target = def->instr->block->function->target;
    mir_lanes written = def->subreg ? mir_subreg(target, def->subreg)->lanes : MIR_ALL_LANES;
    return !(live_after(liveness, def->reg, def->instr) & written);
}

bool amdgpu_read_unread_parts(struct mir_function *function) {
    struct liveness *liveness = liveness_new(function->arena, function, LIVENESS_BY_LANE);
    LIST(struct mir_operand *) unread = {0};
    for (uint32_t index = 0; index < function->vregs.count; index++) {
        if (!has_parts(function, mir_virtual(index)))
            continue;
        MIR_EACH_REFERENCE (operand, function, mir_virtual(index))
            if (mir_is_def(operand) && !mir_has(operand->instr, MIR_OP_TERMINATOR) &&
                !mir_is(operand->instr, MIR_IMPLICIT_DEF) && is_unread(liveness, operand))
                LIST_PUSH(function->arena, &unread, operand);
    }
    LIST_EACH (def, &unread)
        amdgpu_add_reader(*def, (*def)->subreg);
    return unread.count;
}

// Undefined reads. A set of parts has a bit for every 16 bits of a register.

struct definitions {
    struct mir_function *function;
    struct liveness *liveness;
    uint64_t *parts; // by live point: those that some path has given a value, once it has passed
    LIST(mir_reg) unsettled;
};

struct span {
    uint32_t first;
    uint64_t parts; // counted from the first
};

static struct span span_of(const struct mir_function *function, const struct mir_operand *operand) {
    if (!operand->subreg)
        return (struct span){0, UINT64_MAX};
    const struct mir_subreg *part = mir_subreg(function->target, operand->subreg);
    return (struct span){part->offset / 16 % 64, UINT64_MAX >> (64 - part->bits / 16) % 64};
}

static uint64_t parts_after(const struct definitions *known, const struct live_point *point) {
    return point ? known->parts[point->id] : 0;
}

static uint64_t parts_read(const struct definitions *known, const struct mir_operand *use) {
    if (use->flags & MIR_UNDEF)
        return 0;
    if (!mir_is_virtual(use->reg))
        return UINT64_MAX;
    struct span span = span_of(known->function, use);
    return parts_after(known, live_source_before(known->liveness, use->reg, use->instr)) >>
               span.first &
           span.parts;
}

static uint64_t pass_point(const struct definitions *known, mir_reg reg,
                           const struct live_point *point) {
    const struct mir_instr *instr = point->instr;
    uint64_t parts = parts_after(known, point->source);
    if (!instr) {
        LIST_EACH (before, &point->block->predecessors)
            parts |= parts_after(known, live_source_at_end(known->liveness, reg, *before));
        return parts;
    }
    uint64_t result = mir_is(instr, MIR_IMPLICIT_DEF) ? 0
                      : mir_is(instr, MIR_COPY)       ? parts_read(known, &instr->operands[1])
                                                      : UINT64_MAX;
    MIR_EACH_OPERAND (def, instr)
        if (def->reg == reg && mir_is_def(def)) {
            struct span span = span_of(known->function, def);
            parts &= def->flags & MIR_UNDEF ? 0 : ~(span.parts << span.first);
            parts |= (result & span.parts) << span.first;
        }
    return parts;
}

static void settle(struct definitions *known, mir_reg reg) {
    const struct live_range *range = liveness_range(known->liveness, reg);
    bool has_grown = false;
    for (uint32_t i = 0; i < range->count; i++) {
        const struct live_point *point = &range->points[i];
        uint64_t added = pass_point(known, reg, point) & ~known->parts[point->id];
        known->parts[point->id] |= added;
        has_grown |= added != 0;
    }
    if (!has_grown)
        return;
    MIR_EACH_REFERENCE (use, known->function, reg)
        if (mir_is_use(use) && mir_is(use->instr, MIR_COPY) &&
            mir_is_virtual(use->instr->operands[0].reg))
            LIST_PUSH(known->function->arena, &known->unsettled, use->instr->operands[0].reg);
    LIST_PUSH(known->function->arena, &known->unsettled, reg);
}

static struct definitions find_definitions(struct mir_function *function) {
    struct definitions known = {function,
                                liveness_new(function->arena, function, LIVENESS_BY_LANE)};
    uint32_t points = 0;
    for (uint32_t index = function->vregs.count; index--;) {
        points += liveness_range(known.liveness, mir_virtual(index))->count;
        LIST_PUSH(function->arena, &known.unsettled, mir_virtual(index));
    }
    known.parts = ARENA_ARRAY(function->arena, uint64_t, points);
    while (known.unsettled.count)
        settle(&known, LIST_POP(&known.unsettled));
    return known;
}

// A copy into a part of a register leaves that part as it was.
static void drop_copy(struct mir_instr *copy) {
    const struct mir_operand *def = copy->operands;
    if (!mir_reads_reg(def))
        MIR_BUILD(copy->block, copy,
                  mir_generic_opcode(copy->block->function->target, MIR_IMPLICIT_DEF),
                  mir_def(def->reg));
    mir_remove(copy);
}

static bool is_virtual_copy(const struct mir_instr *instr) {
    return mir_is(instr, MIR_COPY) && mir_is_virtual(instr->operands[0].reg);
}

bool amdgpu_mark_undefined_reads(struct mir_function *function) {
    struct definitions known = find_definitions(function);
    LIST(struct mir_operand *) undefined = {0};
    MIR_EACH_BLOCK (block, function)
        MIR_EACH_INSTR (instr, block)
            MIR_EACH_OPERAND (use, instr)
                if (mir_is_use(use) && (mir_reads_reg(use) || is_virtual_copy(instr)) &&
                    !mir_has(instr, MIR_OP_DEBUG) && !parts_read(&known, use))
                    LIST_PUSH(function->arena, &undefined, use);
    LIST_EACH (use, &undefined) {
        if (is_virtual_copy((*use)->instr) && mir_operand_index(*use) == 1)
            drop_copy((*use)->instr);
        else
            (*use)->flags = ((*use)->flags & ~MIR_KILLED) | MIR_UNDEF;
    }
    return undefined.count;
}
