#include "core/analysis/liveness.h"

#include "core/mir/instr.h"

#include <stdlib.h>

// What one block does to the register that is being analysed.
struct block_flow {
    uint32_t analysis; // the rest is stale unless this is the current one
    mir_lanes written, live_in, live_out;
};

struct block_span {
    uint32_t top, end; // positions; the instructions lie strictly between them
};

struct physical_range {
    mir_reg reg;
    const struct live_range *range;
};

struct liveness {
    struct arena *arena;
    const struct mir_function *function;
    enum liveness_grain grain;
    uint32_t *positions;      // by instruction id
    struct block_span *spans; // by block number
    const struct live_range **virtual_ranges;
    LIST(struct physical_range) physical_ranges;
    LIST(mir_reg) named_physical; // filled in when a physical register is first asked about
    uint32_t point_count;

    // Reused from one register to the next.
    uint32_t analysis;
    struct block_flow *flows;
    LIST(struct live_point) points;
    LIST(struct mir_block *) pending;
};

struct liveness *liveness_new(struct arena *arena, const struct mir_function *function,
                              enum liveness_grain grain) {
    struct liveness *liveness = ARENA_NEW(arena, struct liveness);
    liveness->arena = arena;
    liveness->function = function;
    liveness->grain = grain;
    liveness->positions = ARENA_ARRAY(arena, uint32_t, function->instr_limit);
    liveness->spans = ARENA_ARRAY(arena, struct block_span, function->block_limit);
    liveness->flows = ARENA_ARRAY(arena, struct block_flow, function->block_limit);
    liveness->virtual_ranges = ARENA_ARRAY(arena, const struct live_range *, function->vregs.count);

    uint32_t position = 0;
    MIR_EACH_BLOCK (block, function) {
        liveness->spans[block->number].top = ++position;
        MIR_EACH_INSTR (instr, block) {
            position += !(instr->flags & MIR_BUNDLED_PRED);
            liveness->positions[instr->id] = position;
        }
        liveness->spans[block->number].end = ++position;
    }
    return liveness;
}

// The parts of physical register `reg` that `other` shares with it.
static mir_lanes shared_units(struct mir_target *target, mir_reg reg, mir_reg other) {
    const struct mir_register *ours = mir_register(target, reg);
    const struct mir_register *theirs = mir_register(target, other);
    if (!ours->unit_count)
        return reg == other;
    mir_lanes shared = 0;
    for (uint32_t i = 0, j = 0; i < ours->unit_count && j < theirs->unit_count;) {
        uint32_t our_unit = ours->units[i], their_unit = theirs->units[j];
        shared |= (mir_lanes)(our_unit == their_unit) << i % 64;
        i += our_unit <= their_unit;
        j += their_unit <= our_unit;
    }
    return shared;
}

// Collecting a register's accesses.

static void add_access(struct liveness *liveness, const struct mir_operand *operand,
                       mir_lanes reads, mir_lanes writes) {
    struct mir_instr *instr = operand->instr;
    if (!(reads | writes) || mir_has(instr, MIR_OP_DEBUG))
        return;
    struct live_point point = {.instr = bundle_head(instr),
                               .block = instr->block,
                               .reads = reads,
                               .writes = writes,
                               .position = liveness->positions[instr->id]};
    if (mir_is(instr, MIR_PHI) && !writes) {
        point.block = operand[1].block;
        point.position = liveness->spans[point.block->number].end;
    }
    LIST_PUSH(liveness->arena, &liveness->points, point);
}

static void collect_virtual(struct liveness *liveness, mir_reg reg) {
    const struct mir_function *function = liveness->function;
    const struct mir_class *reg_class = mir_vreg(function, reg)->reg_class;
    mir_lanes whole = reg_class && reg_class->lanes ? reg_class->lanes : MIR_ALL_LANES;
    MIR_EACH_REFERENCE (operand, function, reg) {
        mir_lanes part =
            operand->subreg ? mir_subreg(function->target, operand->subreg)->lanes : whole;
        mir_lanes reads = 0, writes = 0;
        if (mir_reads_reg(operand) && liveness->grain == LIVENESS_BY_REGISTER)
            reads = whole;
        else if (mir_reads_reg(operand) && !mir_is_def(operand))
            reads = part;
        if (mir_is_def(operand))
            writes = mir_reads_reg(operand) ? part : MIR_ALL_LANES;
        add_access(liveness, operand, reads, writes);
    }
}

static void list_named_physical(struct liveness *liveness) {
    MIR_EACH_BLOCK (block, liveness->function)
        MIR_EACH_INSTR (instr, block)
            MIR_EACH_OPERAND (operand, instr)
                if (mir_is_physical(operand->reg) && !operand->references.next)
                    LIST_PUSH(liveness->arena, &liveness->named_physical, operand->reg);
}

static void collect_physical(struct liveness *liveness, mir_reg reg) {
    if (!liveness->physical_ranges.count)
        list_named_physical(liveness);
    LIST_EACH (other, &liveness->named_physical) {
        mir_lanes shared = shared_units(liveness->function->target, reg, *other);
        if (!shared)
            continue;
        MIR_EACH_REFERENCE (operand, liveness->function, *other)
            add_access(liveness, operand, mir_reads_reg(operand) ? shared : 0,
                       mir_is_def(operand) ? shared : 0);
    }
}

static int compare_positions(const void *left, const void *right) {
    uint32_t first = ((const struct live_point *)left)->position;
    uint32_t second = ((const struct live_point *)right)->position;
    return (first > second) - (first < second);
}

// Nearly every register has a handful of points, for which qsort is several times slower.
static void sort_points(struct live_point *points, uint32_t count) {
    enum { FEW = 24 };
    if (count > FEW) {
        qsort(points, count, sizeof *points, compare_positions);
        return;
    }
    for (uint32_t i = 1; i < count; i++) {
        struct live_point point = points[i];
        uint32_t at = i;
        for (; at > 0 && points[at - 1].position > point.position; at--)
            points[at] = points[at - 1];
        points[at] = point;
    }
}

// Leaves one point for each position, in order.
static void merge_accesses(struct liveness *liveness) {
    struct live_point *points = liveness->points.items;
    sort_points(points, liveness->points.count);
    uint32_t kept = 0;
    LIST_EACH (point, &liveness->points) {
        if (kept && points[kept - 1].position == point->position) {
            points[kept - 1].reads |= point->reads;
            points[kept - 1].writes |= point->writes;
        } else {
            points[kept++] = *point;
        }
    }
    liveness->points.count = kept;
}

// Solving for the blocks.

static struct block_flow *flow_of(struct liveness *liveness, const struct mir_block *block) {
    struct block_flow *flow = &liveness->flows[block->number];
    if (flow->analysis != liveness->analysis)
        *flow = (struct block_flow){.analysis = liveness->analysis};
    return flow;
}

static void add_live_in(struct liveness *liveness, struct mir_block *block, mir_lanes lanes) {
    struct block_flow *flow = flow_of(liveness, block);
    lanes &= ~flow->written & ~flow->live_in;
    if (!lanes)
        return;
    if (!flow->live_in) {
        struct live_point top = {.block = block, .position = liveness->spans[block->number].top};
        LIST_PUSH(liveness->arena, &liveness->points, top);
    }
    flow->live_in |= lanes;
    LIST_PUSH(liveness->arena, &liveness->pending, block);
}

// Adds a point at the top of each block where the register is live.
static void spread_to_predecessors(struct liveness *liveness) {
    for (uint32_t i = 0, accesses = liveness->points.count; i < accesses; i++) {
        struct live_point access = liveness->points.items[i];
        add_live_in(liveness, access.block, access.reads);
        flow_of(liveness, access.block)->written |= access.writes;
    }
    while (liveness->pending.count) {
        const struct mir_block *block = LIST_POP(&liveness->pending);
        mir_lanes lanes = flow_of(liveness, block)->live_in;
        LIST_EACH (predecessor, &block->predecessors) {
            flow_of(liveness, *predecessor)->live_out |= lanes;
            add_live_in(liveness, *predecessor, lanes);
        }
    }
}

static const struct live_point *source_after(const struct live_point *point) {
    return point->writes || !point->instr ? point : point->source;
}

static void fill_in_points(struct liveness *liveness, const struct live_range *range) {
    struct live_point *points = range->points;
    for (uint32_t i = range->count; i-- > 0;) {
        struct live_point *point = &points[i];
        bool is_last = i + 1 == range->count || point[1].block != point->block;
        point->id = liveness->point_count + i;
        point->live_after =
            is_last ? flow_of(liveness, point->block)->live_out : point[1].live_before;
        point->live_before = point->reads | (point->live_after & ~point->writes);
    }
    for (uint32_t i = 1; i < range->count; i++)
        if (points[i - 1].block == points[i].block)
            points[i].source = source_after(&points[i - 1]);
}

static const struct live_range *analyse(struct liveness *liveness, mir_reg reg) {
    liveness->analysis++;
    liveness->points.count = 0;
    if (mir_is_virtual(reg))
        collect_virtual(liveness, reg);
    else
        collect_physical(liveness, reg);
    merge_accesses(liveness);
    uint32_t accesses = liveness->points.count;
    spread_to_predecessors(liveness);
    if (liveness->points.count > accesses)
        sort_points(liveness->points.items, liveness->points.count);

    struct live_range *range = ARENA_NEW(liveness->arena, struct live_range);
    range->count = liveness->points.count;
    if (range->count)
        range->points = arena_copy(liveness->arena, liveness->points.items,
                                   range->count * sizeof *range->points);
    fill_in_points(liveness, range);
    liveness->point_count += range->count;
    return range;
}

const struct live_range *liveness_range(struct liveness *liveness, mir_reg reg) {
    if (mir_is_virtual(reg)) {
        const struct live_range **range = &liveness->virtual_ranges[mir_virtual_index(reg)];
        if (!*range)
            *range = analyse(liveness, reg);
        return *range;
    }
    LIST_EACH (known, &liveness->physical_ranges)
        if (known->reg == reg)
            return known->range;
    struct physical_range found = {reg, analyse(liveness, reg)};
    LIST_PUSH(liveness->arena, &liveness->physical_ranges, found);
    return found.range;
}

// Queries.

// The last point of `block` at or before `position`, or NULL.
static const struct live_point *point_up_to(struct liveness *liveness, mir_reg reg,
                                            const struct mir_block *block, uint32_t position) {
    const struct live_range *range = liveness_range(liveness, reg);
    uint32_t low = 0, high = range->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (range->points[middle].position <= position)
            low = middle + 1;
        else
            high = middle;
    }
    return low && range->points[low - 1].block == block ? &range->points[low - 1] : NULL;
}

static mir_lanes live_after_position(struct liveness *liveness, mir_reg reg,
                                     const struct mir_block *block, uint32_t position) {
    const struct live_point *point = point_up_to(liveness, reg, block, position);
    return point ? point->live_after : 0;
}

mir_lanes live_before(struct liveness *liveness, mir_reg reg, const struct mir_instr *instr) {
    return live_after_position(liveness, reg, instr->block, liveness->positions[instr->id] - 1);
}

mir_lanes live_after(struct liveness *liveness, mir_reg reg, const struct mir_instr *instr) {
    return live_after_position(liveness, reg, instr->block, liveness->positions[instr->id]);
}

mir_lanes live_into(struct liveness *liveness, mir_reg reg, const struct mir_block *block) {
    return live_after_position(liveness, reg, block, liveness->spans[block->number].top);
}

mir_lanes live_out_of(struct liveness *liveness, mir_reg reg, const struct mir_block *block) {
    return live_after_position(liveness, reg, block, liveness->spans[block->number].end - 1);
}

const struct live_point *live_source_before(struct liveness *liveness, mir_reg reg,
                                            const struct mir_instr *instr) {
    const struct live_point *point =
        point_up_to(liveness, reg, instr->block, liveness->positions[instr->id] - 1);
    return point ? source_after(point) : NULL;
}

const struct live_point *live_source_at_end(struct liveness *liveness, mir_reg reg,
                                            const struct mir_block *block) {
    const struct live_point *point =
        point_up_to(liveness, reg, block, liveness->spans[block->number].end);
    return point ? source_after(point) : NULL;
}

const struct live_point *live_def_at(struct liveness *liveness, mir_reg reg,
                                     const struct mir_instr *instr) {
    uint32_t position = liveness->positions[instr->id];
    const struct live_point *point = point_up_to(liveness, reg, instr->block, position);
    return point && point->position == position && point->writes ? point : NULL;
}
