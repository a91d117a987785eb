#include "fuzz/generate/shader/flow.h"

#include "fuzz/generate/shader/branches.h"
#include "fuzz/generate/shader/conditions.h"
#include "fuzz/generate/shader/phis.h"

enum { DEEPEST_REGION = 6, DEEPEST_LOOP = 2, UNDEFINED_PERCENT = 12 };

enum region_kind { DIVERGENT_IF, UNIFORM_IF, DIVERGENT_LOOP, UNIFORM_LOOP };

struct region {
    enum region_kind kind;
    struct scope scope;
    struct mir_block *header; // of a loop
    struct mir_block *after;  // where control goes when the current arm or the loop ends
    bool else_follows;
    bool has_early_exit;         // so its body does not dominate what follows
    struct phis phis;            // at a loop's header, or at the end of an `if`
    bool doubtful;               // whether `result` is
    struct mir_operand result;   // the VGPR that carries a value out of it, or no register
    struct mir_operand resting;  // the lanes that wait for its end
    struct mir_operand counter;  // of a loop
    struct mir_operand breaking; // the lanes that leave a divergent loop after this trip, or none
};

void flow_continue_in_new_block(struct flow *flow) {
    struct builder *builder = flow->builder;
    go_to(builder, add_block_after(builder->block));
    if (builder->scc_is_live)
        mir_add_live_in(builder->block, builder->gpu->scc);
}

static void accumulate(struct builder *builder, struct mir_operand total,
                       struct mir_operand lanes) {
    EMIT(builder, builder->gpu->mask_ops[AMDGPU_MASK_OR], operand_writing(total), lanes, total);
}

static void rejoin(struct flow *flow, struct mir_operand resting) {
    struct builder *builder = flow->builder;
    if (builder_chance(builder, 85)) {
        update_exec(builder, builder->gpu->mask_ops[AMDGPU_MASK_OR], resting);
        return;
    }
    // LLVM splits the block where the mask is the copy of a phi.
    if (builder_chance(builder, 8))
        resting = EMIT_INTO(builder, builder_new_mask(builder), builder->basics->copy, resting);
    update_exec(builder, builder->gpu->mask_terminators[AMDGPU_MASK_OR], resting);
    flow_continue_in_new_block(flow);
}

// Regions.

static bool is_loop(const struct region *region) {
    return region->kind == DIVERGENT_LOOP || region->kind == UNIFORM_LOOP;
}

static bool is_divergent(const struct region *region) {
    return region->kind == DIVERGENT_IF || region->kind == DIVERGENT_LOOP;
}

static bool has_room_for_loop(const struct flow *flow) {
    uint32_t loops = 0;
    LIST_EACH (region, &flow->regions)
        loops += is_loop(region);
    return loops < DEEPEST_LOOP && flow->regions.count < DEEPEST_REGION;
}

static void push_region(struct flow *flow, struct region *region) {
    region->scope = builder_scope(flow->builder);
    region->doubtful = flow->builder->doubtful;
    flow->builder->divergence += is_divergent(region);
    LIST_PUSH(flow->builder->function->arena, &flow->regions, *region);
}

static struct mir_operand copy_some_vector(struct builder *builder) {
    return EMIT_INTO(builder, builder_new(builder, builder->basics->vectors[1]),
                     builder->basics->copy, builder_pick(builder, VALUE_VECTOR));
}

static void choose_phis(struct flow *flow, struct region *region) {
    enum { TUPLE_PERCENT = 45, WIDEST_PHI = 4 };
    if (!flow->has_phis)
        return;
    region->phis = region->kind == DIVERGENT_IF
                       ? phis_new(flow->builder, TUPLE_PERCENT, WIDEST_PHI)
                       : phis_new_uniform(flow->builder, TUPLE_PERCENT, WIDEST_PHI);
}

// Gives an `if` the registers of its phis, with their values for the paths that pass no arm.
static void start_phis(struct flow *flow, struct region *region) {
    struct builder *builder = flow->builder;
    choose_phis(flow, region);
    if (!region->else_follows) {
        phis_assign(builder, &region->phis, UNDEFINED_PERCENT);
    } else if (region->kind == DIVERGENT_IF) {
        // Every lane passes one arm or the other, so this raises no doubt.
        struct phis unreached = region->phis;
        phis_assign(builder, &unreached, 100);
    }
    if (builder_chance(builder, flow->has_phis ? 80 : 30))
        return;
    if (!region->else_follows) {
        region->result = copy_some_vector(builder);
        return;
    }
    region->result = operand_reading(builder_new(builder, builder->basics->vectors[1]));
    if (region->kind == DIVERGENT_IF)
        EMIT(builder, builder->basics->implicit_def, operand_writing(region->result));
}

static void enter_arm(struct builder *builder, struct region *region,
                      const struct mir_opcode *skip) {
    region->after = add_block_after(builder->block);
    struct mir_block *arm = add_arm(builder);
    branch_if(builder, skip, region->after);
    go_to(builder, arm);
}

static void open_divergent_if(struct flow *flow, struct mir_operand condition, bool has_else) {
    struct builder *builder = flow->builder;
    struct region region = {.kind = DIVERGENT_IF, .else_follows = has_else};
    builder_settle_scc(builder);
    start_phis(flow, &region);
    region.resting = narrow_exec(builder, condition, has_else || flow->loses_lanes);
    enter_arm(builder, &region, builder->basics->if_exec[0]);
    push_region(flow, &region);
}

void flow_open_divergent_if(struct flow *flow) {
    if (flow->regions.count >= DEEPEST_REGION)
        return;
    struct mir_operand condition = choose_lanes(flow->builder);
    open_divergent_if(flow, condition, builder_chance(flow->builder, 35));
}

void flow_open_uniform_if(struct flow *flow) {
    struct builder *builder = flow->builder;
    if (flow->regions.count >= DEEPEST_REGION)
        return;
    struct region region = {.kind = UNIFORM_IF, .else_follows = builder_chance(builder, 35)};
    const struct mir_opcode *skip = test_uniform_value(builder);
    start_phis(flow, &region);
    enter_arm(builder, &region, skip);
    push_region(flow, &region);
}

static void enter_divergent_else(struct builder *builder, struct region *region) {
    const struct amdgpu *gpu = builder->gpu;
    go_to(builder, region->after);
    struct mir_operand finished =
        EMIT_INTO(builder, builder_new_mask(builder), gpu->mask_ops[AMDGPU_MASK_OR_SAVEEXEC],
                  region->resting);
    region->phis = phis_pass_on(builder, &region->phis);
    // The lanes of both arms run what the scheduler leaves between the two halves of an else.
    if (builder_chance(builder, 25))
        builder_offer(builder, VALUE_VECTOR, copy_some_vector(builder));
    region->resting = combine(builder, AMDGPU_MASK_AND, read_exec(builder), finished);
    update_exec(builder, gpu->mask_terminators[AMDGPU_MASK_XOR], region->resting);
    enter_arm(builder, region, builder->basics->if_exec[0]);
}

static void enter_uniform_else(struct builder *builder, struct region *region) {
    struct mir_block *arm = region->after;
    region->after = add_block_after(arm);
    go_to(builder, region->after);
    builder->block = arm;
}

static void end_arm(struct builder *builder, struct region *region) {
    phis_assign(builder, &region->phis, UNDEFINED_PERCENT);
    if (!region->result.reg)
        return;
    EMIT(builder, builder->basics->copy, operand_writing(region->result),
         builder_pick(builder, VALUE_VECTOR));
    region->doubtful |= builder->doubtful;
}

// Loops.

static void enter_loop(struct flow *flow, struct region *region) {
    struct builder *builder = flow->builder;
    choose_phis(flow, region);
    phis_assign_certain(builder, &region->phis);
    region->result = copy_some_vector(builder);
    region->header = add_block_after(builder->block);
    region->after = add_block_after(region->header);
    go_to(builder, region->header);
    push_region(flow, region);
    phis_read(builder, &region->phis, false);
    // What a trip adds to it is not known yet, and may be undefined.
    struct value *carried = builder_offer(builder, VALUE_VECTOR, region->result);
    carried->doubtful = carried->read_only = true;
}

static struct mir_operand choose_last_trip(struct builder *builder) {
    return mir_imm(builder_chance(builder, 70) ? 1 : 2);
}

static void offer_counter(struct builder *builder, enum value_kind kind,
                          struct mir_operand counter) {
    struct value *value = builder_offer(builder, kind, counter);
    value->read_only = true;
    value->doubtful = false;
}

static struct mir_operand new_empty_mask(struct builder *builder) {
    return EMIT_INTO(builder, builder_new_mask(builder), builder->gpu->mask_ops[AMDGPU_MASK_MOV],
                     mir_imm(0));
}

void flow_open_divergent_loop(struct flow *flow) {
    struct builder *builder = flow->builder;
    if (!has_room_for_loop(flow))
        return;
    builder_settle_scc(builder);
    struct region region = {.kind = DIVERGENT_LOOP};
    struct mir_operand source = builder_pick_certain(builder, VALUE_VECTOR);
    region.counter = EMIT_INTO(builder, builder_new(builder, builder->basics->vectors[1]),
                               builder->basics->bit_and, choose_last_trip(builder), source);
    region.resting = new_empty_mask(builder);
    enter_loop(flow, &region);
    offer_counter(builder, VALUE_VECTOR, region.counter);
}

void flow_open_uniform_loop(struct flow *flow) {
    struct builder *builder = flow->builder;
    const struct basics *basics = builder->basics;
    if (!has_room_for_loop(flow))
        return;
    builder_settle_scc(builder);
    struct region region = {.kind = UNIFORM_LOOP};
    bool scalar = builder_chance(builder, 60);
    struct mir_operand counter = builder_new(builder, scalar ? basics->scalar : basics->vectors[1]);
    region.counter = EMIT_INTO(builder, counter, scalar ? basics->scalar_move : basics->move,
                               choose_last_trip(builder));
    enter_loop(flow, &region);
    offer_counter(builder, scalar ? VALUE_SCALAR : VALUE_VECTOR, region.counter);
}

static void count_down(struct builder *builder, const struct mir_opcode *add,
                       struct mir_operand counter) {
    EMIT(builder, add, operand_writing(counter), mir_imm(-1), counter);
}

static const struct mir_opcode *end_divergent_trip(struct builder *builder,
                                                   const struct region *loop) {
    count_down(builder, builder->basics->add, loop->counter);
    struct mir_operand leaving = EMIT_INTO(builder, builder_new_mask(builder),
                                           builder->basics->is_greater, mir_imm(0), loop->counter);
    if (loop->breaking.reg)
        leaving = combine(builder, AMDGPU_MASK_AND, read_exec(builder),
                          combine(builder, AMDGPU_MASK_OR, leaving, loop->breaking));
    accumulate(builder, loop->resting, leaving);
    update_exec(builder, builder->gpu->mask_terminators[AMDGPU_MASK_ANDN2], loop->resting);
    return builder->basics->if_exec[1];
}

static const struct mir_opcode *end_uniform_trip(struct builder *builder,
                                                 const struct region *loop) {
    const struct basics *basics = builder->basics;
    if (mir_vreg(builder->function, loop->counter.reg)->reg_class == basics->scalar) {
        count_down(builder, basics->scalar_add, loop->counter);
        builder_set_scc(builder, basics->scalar_is_greater, loop->counter, mir_imm(-1));
        builder->scc_is_live = false;
        return basics->if_scc[1];
    }
    count_down(builder, basics->add, loop->counter);
    struct mir_operand staying = EMIT_INTO(builder, builder_new_mask(builder), basics->is_greater,
                                           loop->counter, mir_imm(-1));
    EMIT(builder, builder->gpu->mask_ops[AMDGPU_MASK_AND], mir_def(builder->gpu->vcc),
         read_exec(builder), staying);
    return basics->if_vcc[1];
}

static void end_trip(struct builder *builder, struct region *loop) {
    EMIT(builder, builder->basics->add, operand_writing(loop->result),
         builder_pick(builder, VALUE_VECTOR), loop->result);
    loop->doubtful |= builder->doubtful;
    phis_assign_certain(builder, &loop->phis);
    const struct mir_opcode *repeat =
        is_divergent(loop) ? end_divergent_trip(builder, loop) : end_uniform_trip(builder, loop);
    branch_if(builder, repeat, loop->header);
}

// The lanes that break skip what follows, and leave at the loop's end.
static void break_some_lanes(struct flow *flow, struct region *loop) {
    struct builder *builder = flow->builder;
    if (!loop->breaking.reg) {
        loop->breaking = operand_reading(builder_new_mask(builder));
        MIR_BUILD(loop->header, loop->header->first, builder->gpu->mask_ops[AMDGPU_MASK_MOV],
                  operand_writing(loop->breaking), mir_imm(0));
    }
    struct mir_operand staying = choose_lanes(builder);
    accumulate(builder, loop->breaking,
               combine(builder, AMDGPU_MASK_ANDN2, read_exec(builder), staying));
    if (flow->regions.count < DEEPEST_REGION)
        open_divergent_if(flow, staying, false);
}

void flow_break(struct flow *flow) {
    struct builder *builder = flow->builder;
    bool all_lanes_are_here = true;
    for (uint32_t depth = flow->regions.count; depth--;) {
        struct region *region = &flow->regions.items[depth];
        if (region->kind == DIVERGENT_LOOP) {
            break_some_lanes(flow, region);
        } else if (region->kind == UNIFORM_LOOP && all_lanes_are_here) {
            region->has_early_exit = true;
            branch_if(builder, test_uniform_value(builder), region->after);
            flow_continue_in_new_block(flow);
        }
        if (is_loop(region))
            return;
        all_lanes_are_here &= !is_divergent(region);
    }
}

static void offer_result(struct builder *builder, const struct region *region) {
    if (!region->result.reg)
        return;
    builder->doubtful = region->doubtful;
    builder_offer(builder, VALUE_VECTOR, region->result);
    if (is_loop(region))
        return;
    // A phi that nothing read would leave the register's definitions unconnected.
    struct mir_operand other = builder_pick(builder, VALUE_VECTOR);
    builder_offer(builder, VALUE_VECTOR,
                  EMIT_INTO(builder, builder_new_vector(builder), builder->basics->add, other,
                            region->result));
}

// After the loop, each lane has the vectors of its own last trip, and the scalars of the wave's.
static void keep_values(const struct flow *flow, struct region *loop) {
    struct scope now = builder_scope(flow->builder);
    loop->scope.counts[VALUE_VECTOR] = now.counts[VALUE_VECTOR];
    loop->scope.counts[VALUE_TUPLE] = now.counts[VALUE_TUPLE];
    if (!is_divergent(loop) || flow->keeps_divergent_scalars)
        loop->scope.counts[VALUE_SCALAR] = now.counts[VALUE_SCALAR];
}

bool flow_close(struct flow *flow) {
    struct builder *builder = flow->builder;
    if (!flow->regions.count)
        return false;
    struct region *region = &flow->regions.items[flow->regions.count - 1];
    builder_settle_scc(builder);
    if (is_loop(region) && !region->has_early_exit && builder_chance(builder, 50))
        keep_values(flow, region);
    if (flow->drains)
        builder_drain(builder, &region->scope);
    if (is_loop(region))
        end_trip(builder, region);
    else
        end_arm(builder, region);
    builder_leave_scope(builder, &region->scope);

    if (region->else_follows) {
        region->else_follows = false;
        if (is_divergent(region))
            enter_divergent_else(builder, region);
        else
            enter_uniform_else(builder, region);
        return true;
    }
    go_to(builder, region->after);
    if (is_divergent(region))
        rejoin(flow, region->resting);
    builder->divergence -= is_divergent(region);
    if (!is_loop(region))
        phis_read(builder, &region->phis, false);
    offer_result(builder, region);
    flow->regions.count--;
    return true;
}

struct mir_block *flow_branch_to_exit(struct flow *flow) {
    struct region region = {0};
    enter_arm(flow->builder, &region, test_uniform_value(flow->builder));
    return region.after;
}

struct waterfall flow_open_waterfall(struct flow *flow) {
    struct builder *builder = flow->builder;
    const struct basics *basics = builder->basics;
    const struct amdgpu *gpu = builder->gpu;
    struct waterfall waterfall;
    builder_settle_scc(builder);
    struct mir_operand source = builder_pick_certain(builder, VALUE_VECTOR);
    struct mir_operand varying = EMIT_INTO(builder, builder_new(builder, basics->vectors[1]),
                                           basics->bit_and, mir_imm(1), source);
    waterfall.entry_exec = EMIT_INTO(builder, builder_new_mask(builder),
                                     gpu->mask_ops[AMDGPU_MASK_MOV], read_exec(builder));
    flow_continue_in_new_block(flow);
    waterfall.header = builder->block;
    waterfall.uniform =
        EMIT_INTO(builder, builder_new(builder, basics->scalar), basics->read_first_lane, varying);
    struct mir_operand served =
        EMIT_INTO(builder, builder_new_mask(builder), basics->is_equal, waterfall.uniform, varying);
    waterfall.waiting = EMIT_INTO(builder, builder_new_mask(builder),
                                  gpu->mask_ops[AMDGPU_MASK_AND_SAVEEXEC], served);
    flow_continue_in_new_block(flow);
    return waterfall;
}

void flow_close_waterfall(struct flow *flow, const struct waterfall *waterfall) {
    struct builder *builder = flow->builder;
    const struct amdgpu *gpu = builder->gpu;
    update_exec(builder, gpu->mask_terminators[AMDGPU_MASK_XOR], waterfall->waiting);
    branch_if(builder, builder->basics->if_exec[1], waterfall->header);
    flow_continue_in_new_block(flow);
    // Where SCC was live across the loop, it is restored first.
    if (builder_chance(builder, 25))
        builder_set_scc(builder, builder->basics->scalar_is_greater,
                        builder_pick_certain(builder, VALUE_SCALAR), mir_imm(0));
    EMIT(builder, gpu->mask_ops[AMDGPU_MASK_MOV], mir_def(gpu->exec), waterfall->entry_exec);
}
