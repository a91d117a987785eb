#include "fuzz/generate/wwm/nest.h"

#include "fuzz/generate/shader/branches.h"
#include "fuzz/generate/shader/phis.h"

enum { DEEPEST_REGION = 6, DEEPEST_LOOP = 3, PAIR_PERCENT = 12 };

// A scalar phi of a loop's header.
struct carried {
    mir_reg phi;              // 0 if the loop has no use for it
    struct mir_operand value; // for the next trip
};

struct nested_region {
    bool is_divergent, else_follows;
    struct scope outside;       // what was in reach when it was opened
    struct scope survivors;     // what is in reach after it, once `has_side_exit`
    bool has_side_exit;         // an `if` always has
    struct mir_block *after;    // where control goes when the current arm or the loop ends
    struct phis results;        // of `after`
    struct mir_operand resting; // the lanes that wait for the end of a divergent `if`

    struct mir_block *header; // NULL for an `if`
    struct phis variables;    // of the header
    struct carried trips;     // counts down, and is negative in the last trip
    struct carried finished;  // the lanes that have left a divergent loop
    struct carried waiting;   // the lanes that have gone ahead to the header
    struct carried paused;    // the lanes that have left an inner loop with the same header
    bool inner_latch_follows;
};

// Conditions and masks.

static struct mir_operand copy_mask(struct builder *builder, struct mir_operand mask) {
    return EMIT_INTO(builder, builder_new_mask(builder), builder->basics->copy, mask);
}

// Returns the branch that is taken when some uniform condition holds.
static const struct mir_opcode *test_scalar(struct builder *builder, struct mir_operand value,
                                            struct mir_operand limit) {
    builder_set_scc(builder, builder->basics->scalar_is_greater, value, limit);
    builder->scc_is_live = false;
    return builder->basics->if_scc[1];
}

static void branch_uniformly(struct builder *builder, struct mir_block *target) {
    struct mir_operand value = builder_pick_certain(builder, VALUE_SCALAR);
    test_scalar(builder, value, builder_constant(builder));
    branch_if(builder, builder->basics->if_scc[builder_below(builder, 2)], target);
}

// Zero or one in each lane.
static struct mir_operand pick_bit(struct builder *builder) {
    struct mir_operand source = builder_pick_certain(builder, VALUE_VECTOR);
    return EMIT_INTO(builder, builder_new(builder, builder->basics->vectors[1]),
                     builder->basics->bit_and, mir_imm(1), source);
}

static void go_on_in_new_block(struct builder *builder) {
    go_to(builder, add_block_after(builder->block));
}

// Ifs.

static void push_region(struct nest *nest, struct nested_region *region) {
    LIST_PUSH(nest->builder->function->arena, &nest->regions, *region);
}

static struct nested_region start_if(struct builder *builder, bool is_divergent) {
    struct nested_region region = {is_divergent, builder_chance(builder, 30), .has_side_exit = true,
                                   .after = add_block_after(builder->block)};
    region.results = phis_new(builder, PAIR_PERCENT, 2);
    if (is_divergent || !region.else_follows)
        phis_assign(builder, &region.results, region.else_follows ? 50 : 6);
    return region;
}

// Goes on in a new block, or in `skip` if no lane is active.
static void enter_masked_arm(const struct nest *nest, struct mir_block *skip) {
    struct builder *builder = nest->builder;
    EMIT(builder, nest->mask_branch, mir_block_operand(skip),
         mir_reg_operand(builder->gpu->exec, 0, MIR_IMPLICIT));
    mir_add_edge(builder->block, skip);
    struct mir_block *arm = add_arm(builder);
    branch_if(builder, builder->basics->branch, arm);
    builder->block = arm;
}

void nest_open_divergent_if(struct nest *nest) {
    struct builder *builder = nest->builder;
    if (nest->regions.count >= DEEPEST_REGION)
        return;
    struct mir_operand condition = builder_compare(builder);
    struct nested_region region = start_if(builder, true);
    region.resting = narrow_exec(builder, condition, region.else_follows);
    region.outside = region.survivors = builder_scope(builder);
    enter_masked_arm(nest, region.after);
    push_region(nest, &region);
}

void nest_open_uniform_if(struct nest *nest) {
    struct builder *builder = nest->builder;
    if (nest->regions.count >= DEEPEST_REGION)
        return;
    struct nested_region region = start_if(builder, false);
    branch_uniformly(builder, region.after);
    region.outside = region.survivors = builder_scope(builder);
    go_to(builder, add_arm(builder));
    push_region(nest, &region);
}

// The structurizer makes a divergent else a second `if`, whose phis start from those of the first.
static void enter_else(const struct nest *nest, struct nested_region *region) {
    struct builder *builder = nest->builder;
    const struct amdgpu *gpu = builder->gpu;
    struct mir_block *next = region->after;
    region->after = add_block_after(next);
    region->else_follows = false;
    go_to(builder, region->is_divergent ? next : region->after);
    builder->block = next;
    if (!region->is_divergent)
        return;
    struct mir_operand others = copy_mask(builder, region->resting);
    struct mir_operand finished = EMIT_INTO(builder, builder_new_mask(builder),
                                            gpu->mask_ops[AMDGPU_MASK_OR_SAVEEXEC], others);
    region->results = phis_pass_on(builder, &region->results);
    region->resting = combine(builder, AMDGPU_MASK_AND, read_exec(builder), finished);
    update_exec(builder, gpu->mask_terminators[AMDGPU_MASK_XOR], region->resting);
    enter_masked_arm(nest, region->after);
}

// Loops.

static struct carried start_carrying(struct builder *builder, struct mir_operand phi,
                                     const struct mir_opcode *move, int64_t value) {
    struct mir_operand first =
        builder_new(builder, mir_vreg(builder->function, phi.reg)->reg_class);
    return (struct carried){phi.reg, EMIT_INTO(builder, first, move, mir_imm(value))};
}

static struct carried start_carrying_lanes(struct builder *builder) {
    return start_carrying(builder, builder_new_mask(builder),
                          builder->gpu->mask_ops[AMDGPU_MASK_MOV], 0);
}

// Ends a predecessor of the header.
static void assign_variables(struct builder *builder, const struct nested_region *loop) {
    const struct carried all[] = {loop->trips, loop->finished, loop->waiting, loop->paused};
    phis_assign_certain(builder, &loop->variables);
    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (all[i].phi)
            EMIT(builder, builder->basics->copy, mir_def(all[i].phi), all[i].value);
}

static void note_side_exit(struct nested_region *region, struct scope survivors) {
    if (!region->has_side_exit)
        region->survivors = survivors;
    region->has_side_exit = true;
}

static void leave_preheader(struct builder *builder, const struct nested_region *loop) {
    struct scope scope = builder_scope(builder);
    assign_variables(builder, loop);
    go_to(builder, loop->header);
    builder_leave_scope(builder, &scope);
}

// The second of two preheaders either follows the first, or is its sibling.
static void add_another_preheader(struct builder *builder, const struct nested_region *loop) {
    struct mir_block *second = add_block_after(builder->block);
    if (builder_chance(builder, 50)) {
        assign_variables(builder, loop);
        branch_uniformly(builder, loop->header);
        go_to(builder, second);
        return;
    }
    branch_uniformly(builder, second);
    go_on_in_new_block(builder);
    leave_preheader(builder, loop);
    builder->block = second;
}

// The preheader itself decides whether the loop runs at all.
static void enter_past_guard(struct builder *builder, struct nested_region *loop) {
    phis_assign(builder, &loop->results, 6);
    assign_variables(builder, loop);
    branch_uniformly(builder, loop->after);
    note_side_exit(loop, builder_scope(builder));
    go_to(builder, loop->header);
}

static void enter_loop(struct nest *nest, struct nested_region *loop) {
    struct builder *builder = nest->builder;
    bool is_guarded = !loop->is_divergent && builder_chance(builder, 20);
    bool has_two_preheaders = !is_guarded && !loop->waiting.phi && builder_chance(builder, 20);
    nest->has_irregular_loop |= is_guarded || has_two_preheaders;
    if (has_two_preheaders)
        add_another_preheader(builder, loop);
    if (is_guarded)
        enter_past_guard(builder, loop);
    else
        leave_preheader(builder, loop);
}

static void start_trip(const struct nest *nest, struct nested_region *loop) {
    struct builder *builder = nest->builder;
    const struct basics *basics = builder->basics;
    if (loop->waiting.phi)
        update_exec(builder, builder->gpu->mask_ops[AMDGPU_MASK_OR],
                    copy_mask(builder, mir_use(loop->waiting.phi)));
    if (loop->finished.phi)
        loop->finished.value = copy_mask(builder, mir_use(loop->finished.phi));
    if (loop->paused.phi)
        loop->paused.value = copy_mask(builder, mir_use(loop->paused.phi));
    struct mir_operand trips = EMIT_INTO(builder, builder_new(builder, basics->scalar),
                                         basics->copy, mir_use(loop->trips.phi));
    phis_read(builder, &loop->variables, nest->shares_phis && !loop->waiting.phi);
    loop->trips.value = EMIT_INTO(builder, builder_new(builder, basics->scalar), basics->scalar_add,
                                  mir_imm(-1), trips);
    builder_offer(builder, VALUE_SCALAR, loop->trips.value);
}

static void open_loop(struct nest *nest, bool is_divergent) {
    struct builder *builder = nest->builder;
    uint32_t depth = 0;
    LIST_EACH (region, &nest->regions)
        depth += region->header != NULL;
    if (depth >= DEEPEST_LOOP || nest->regions.count >= DEEPEST_REGION)
        return;

    struct nested_region loop = {is_divergent, .outside = builder_scope(builder)};
    loop.header = add_block_after(builder->block);
    loop.after = add_block_after(loop.header);
    loop.variables = phis_new(builder, PAIR_PERCENT, 2);
    loop.results = phis_new(builder, PAIR_PERCENT, 2);
    loop.trips = start_carrying(builder, builder_new(builder, builder->basics->scalar),
                                builder->basics->scalar_move, builder_chance(builder, 60) ? 2 : 1);
    if (is_divergent)
        loop.finished = start_carrying_lanes(builder);
    loop.inner_latch_follows = is_divergent && nest->shares_headers && builder_chance(builder, 60);
    if (loop.inner_latch_follows)
        loop.paused = start_carrying_lanes(builder);
    else if (is_divergent && builder_chance(builder, 25))
        loop.waiting = start_carrying_lanes(builder);
    enter_loop(nest, &loop);
    start_trip(nest, &loop);
    push_region(nest, &loop);
    if (loop.waiting.phi)
        nest_continue(nest);
}

void nest_open_divergent_loop(struct nest *nest) {
    open_loop(nest, true);
}

void nest_open_uniform_loop(struct nest *nest) {
    open_loop(nest, false);
}

// Some lanes go ahead to the header, and wait there with their variables while the rest go on.
static void send_lanes_ahead(const struct nest *nest, struct nested_region *loop) {
    struct builder *builder = nest->builder;
    struct mir_operand bit = pick_bit(builder);
    struct mir_operand ahead = EMIT_INTO(builder, builder_new_mask(builder),
                                         builder->basics->is_greater, loop->trips.value, bit);
    loop->waiting.value = combine(builder, AMDGPU_MASK_OR, ahead, loop->waiting.value);
    assign_variables(builder, loop);
    update_exec(builder, builder->gpu->mask_terminators[AMDGPU_MASK_ANDN2], ahead);
    enter_masked_arm(nest, loop->header);
}

void nest_continue(struct nest *nest) {
    struct builder *builder = nest->builder;
    if (!nest->regions.count || !nest->regions.items[nest->regions.count - 1].header)
        return;
    struct nested_region *loop = &nest->regions.items[nest->regions.count - 1];
    nest->has_irregular_loop = true;
    if (loop->waiting.phi) {
        send_lanes_ahead(nest, loop);
        return;
    }
    assign_variables(builder, loop);
    branch_if(builder, test_scalar(builder, loop->trips.value, mir_imm(0)), loop->header);
    go_on_in_new_block(builder);
}

// Returns the lanes that make no further trip, and adds them to `left`.
static struct mir_operand choose_leavers(struct builder *builder, struct nested_region *loop,
                                         struct carried *left) {
    struct mir_operand bit = pick_bit(builder);
    struct mir_operand leaving = EMIT_INTO(builder, builder_new_mask(builder),
                                           builder->basics->is_greater, bit, loop->trips.value);
    loop->resting = left->value = combine(builder, AMDGPU_MASK_OR, leaving, left->value);
    assign_variables(builder, loop);
    return leaving;
}

static void end_trip(struct builder *builder, struct nested_region *loop) {
    const struct amdgpu *gpu = builder->gpu;
    if (!loop->is_divergent) {
        assign_variables(builder, loop);
        branch_if(builder, test_scalar(builder, loop->trips.value, mir_imm(-1)), loop->header);
        return;
    }
    struct mir_operand leaving =
        choose_leavers(builder, loop, loop->inner_latch_follows ? &loop->paused : &loop->finished);
    if (loop->waiting.phi) {
        struct mir_operand next = combine(builder, AMDGPU_MASK_ANDN2, read_exec(builder), leaving);
        next = combine(builder, AMDGPU_MASK_OR, next, loop->waiting.value);
        EMIT(builder, gpu->mask_terminators[AMDGPU_MASK_MOV], mir_def(gpu->exec), next);
    } else {
        update_exec(builder, gpu->mask_terminators[AMDGPU_MASK_ANDN2], loop->resting);
    }
    branch_if(builder, builder->basics->if_exec[1], loop->header);
}

// Ends the inner of two loops that have one header.
static void pass_inner_latch(struct builder *builder, struct nested_region *loop) {
    end_trip(builder, loop);
    loop->inner_latch_follows = false;
    go_on_in_new_block(builder);
    update_exec(builder, builder->gpu->mask_ops[AMDGPU_MASK_OR], loop->resting);
    loop->paused.value = EMIT_INTO(builder, builder_new_mask(builder),
                                   builder->gpu->mask_ops[AMDGPU_MASK_MOV], mir_imm(0));
}

// Leaving a region.

// A uniform branch takes every active lane along, so it cannot pass a point where others rejoin.
void nest_break(struct nest *nest) {
    struct builder *builder = nest->builder;
    if (!nest->regions.count)
        return;
    struct nested_region *region = &nest->regions.items[nest->regions.count - 1];
    struct scope survivors = builder_scope(builder);
    bool leaves_loop = region->header;
    while (region > nest->regions.items && !region->is_divergent && builder_chance(builder, 40)) {
        survivors = region->outside;
        leaves_loop |= (--region)->header != NULL;
    }
    bool is_possible =
        region->is_divergent ? !region->header && nest->joins_three_ways : !region->else_follows;
    if (!is_possible)
        return;
    nest->has_irregular_loop |= leaves_loop;
    note_side_exit(region, survivors);
    phis_assign(builder, &region->results, 3);
    branch_uniformly(builder, region->after);
    go_on_in_new_block(builder);
}

bool nest_close(struct nest *nest) {
    struct builder *builder = nest->builder;
    if (!nest->regions.count)
        return false;
    struct nested_region *region = &nest->regions.items[nest->regions.count - 1];
    if (region->inner_latch_follows) {
        pass_inner_latch(builder, region);
        return true;
    }
    phis_assign(builder, &region->results, 3);
    if (region->header)
        end_trip(builder, region);
    if (region->has_side_exit)
        builder_leave_scope(builder, &region->survivors);
    if (region->else_follows) {
        enter_else(nest, region);
        return true;
    }
    go_to(builder, region->after);
    if (region->is_divergent)
        update_exec(builder, builder->gpu->mask_ops[AMDGPU_MASK_OR], region->resting);
    phis_read(builder, &region->results, nest->shares_phis);
    nest->regions.count--;
    return true;
}
