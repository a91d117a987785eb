#include "core/passes/live_flags.h"

#include "core/mir/instr.h"

static bool has_several_defs(const struct mir_function *function, mir_reg reg) {
    const struct mir_operand *first = mir_vreg(function, reg)->references;
    return first && first->references.next && mir_is_def(first->references.next);
}

static bool has_reader(const struct mir_function *function, mir_reg reg) {
    MIR_EACH_REFERENCE (operand, function, reg)
        if (mir_reads_reg(operand) && !mir_has(operand->instr, MIR_OP_DEBUG))
            return true;
    return false;
}

void mark_dead_defs(struct mir_function *function, struct liveness **liveness, mir_reg reg) {
    bool several = has_several_defs(function, reg);
    if (several && !*liveness)
        *liveness = liveness_new(function->arena, function, LIVENESS_BY_REGISTER);
    MIR_EACH_REFERENCE (def, function, reg) {
        if (!mir_is_def(def))
            break;
        if (several ? !live_after(*liveness, reg, def->instr) : !has_reader(function, reg))
            def->flags |= MIR_DEAD;
    }
}

// A union-find forest over the points of one live range.
struct groups {
    const struct live_range *range;
    uint32_t *leader;
    uint32_t count;
};

static uint32_t group_of(const struct groups *groups, const struct live_point *point) {
    uint32_t *leader = groups->leader;
    uint32_t at = (uint32_t)(point - groups->range->points);
    while (leader[at] != at)
        at = leader[at] = leader[leader[at]];
    return at;
}

static void join(struct groups *groups, const struct live_point *point,
                 const struct live_point *other) {
    if (!other || group_of(groups, point) == group_of(groups, other))
        return;
    groups->leader[group_of(groups, point)] = group_of(groups, other);
    groups->count--;
}

static struct groups find_groups(struct arena *arena, struct liveness *liveness, mir_reg reg) {
    const struct live_range *range = liveness_range(liveness, reg);
    struct groups groups = {range, ARENA_ARRAY(arena, uint32_t, range->count), range->count};
    for (uint32_t i = 0; i < range->count; i++)
        groups.leader[i] = i;
    for (uint32_t i = 0; i < range->count; i++) {
        const struct live_point *point = &range->points[i];
        if (point->reads)
            join(&groups, point, point->source);
        if (!point->instr)
            LIST_EACH (predecessor, &point->block->predecessors)
                join(&groups, point, live_source_at_end(liveness, reg, *predecessor));
    }
    return groups;
}

bool has_separate_groups(struct arena *arena, struct liveness *liveness, mir_reg reg) {
    return find_groups(arena, liveness, reg).count > 1;
}

// The value that an operand names, or NULL for an `undef` or debug use that has none.
static const struct live_point *value_of(struct liveness *liveness,
                                         const struct mir_operand *operand) {
    const struct mir_instr *instr = operand->instr;
    mir_reg reg = operand->reg;
    if (mir_is(instr, MIR_PHI) && !mir_is_def(operand))
        return live_source_at_end(liveness, reg, operand[1].block);
    if (mir_reads_reg(operand))
        return live_before(liveness, reg, instr) ? live_source_before(liveness, reg, instr) : NULL;
    return live_def_at(liveness, reg, instr);
}

// The group of the first def in the reference list keeps the register.
static bool split_groups(struct mir_function *function, struct liveness *liveness, mir_reg reg) {
    struct groups groups = find_groups(function->arena, liveness, reg);
    if (groups.count < 2)
        return false;
    mir_reg *names = ARENA_ARRAY(function->arena, mir_reg, groups.range->count);
    struct mir_operand *operand = mir_first_reference(function, reg);
    names[group_of(&groups, value_of(liveness, operand))] = reg;
    for (struct mir_operand *next; operand; operand = next) {
        next = operand->references.next;
        const struct live_point *value = value_of(liveness, operand);
        if (!value)
            continue;
        mir_reg *name = &names[group_of(&groups, value)];
        if (!*name)
            *name = mir_vreg_new(function, mir_vreg(function, reg)->reg_class);
        if (*name != reg)
            mir_set_reg(operand, *name);
    }
    return true;
}

struct liveness *settle_live_flags(struct mir_function *function) {
    struct liveness *liveness = liveness_new(function->arena, function, LIVENESS_BY_REGISTER);
    bool renamed = false;
    for (uint32_t index = 0, count = function->vregs.count; index < count; index++) {
        mir_reg reg = mir_virtual(index);
        mark_dead_defs(function, &liveness, reg);
        bool has_dead_def = false;
        MIR_EACH_REFERENCE (operand, function, reg) {
            operand->flags &= ~MIR_KILLED;
            has_dead_def |= (operand->flags & MIR_DEAD) != 0;
        }
        if (has_dead_def && has_several_defs(function, reg))
            renamed |= split_groups(function, liveness, reg);
    }
    return renamed ? liveness_new(function->arena, function, LIVENESS_BY_REGISTER) : liveness;
}
