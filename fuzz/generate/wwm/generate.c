#include "fuzz/generate/wwm/generate.h"

#include "core/amdgpu/llvm8.h"
#include "core/analysis/liveness.h"
#include "fuzz/generate/shader/phis.h"
#include "fuzz/generate/wwm/nest.h"

const struct mir_target_spec wwm_targets[] = {
    {"amdgcn--", "gfx900"},
    {"amdgcn--amdpal", "gfx906"},
    {0},
};

// In how many cases of a thousand the shapes are allowed that LLVM gets wrong. A failure of its
// verifier ends a whole batch, so those are the rarest.
enum { SHARED_PHIS = 30, SHARED_HEADERS = 30, THREE_WAY_JOINS = 80, KILLS_IN_IRREGULAR_LOOPS = 15 };

struct vocabulary {
    const struct mir_opcode *exit_wwm, *mask_branch, *set_inactive, *shuffle, *read_lane;
    const struct mir_opcode *export, *end, *give_back;
    mir_reg vgprs[2], sgpr;
};

struct writer {
    struct builder builder;
    struct nest nest;
    const struct vocabulary *names;
    uint32_t wwm_count;
};

static const void *find_vocabulary(struct mir_target *target) {
    struct vocabulary *names = ARENA_NEW(&target->arena, struct vocabulary);
    *names = (struct vocabulary){
        .exit_wwm = mir_opcode_named(target, "EXIT_WWM"),
        .mask_branch = mir_opcode_named(target, "SI_MASK_BRANCH"),
        .set_inactive = mir_opcode_named(target, "V_SET_INACTIVE_B32"),
        .shuffle = mir_opcode_named(target, "V_MOV_B32_dpp"),
        .read_lane = mir_opcode_named(target, "V_READLANE_B32"),
        .export = mir_opcode_named(target, "EXP"),
        .end = mir_opcode_named(target, "S_ENDPGM"),
        .give_back = mir_opcode_named(target, "SI_RETURN_TO_EPILOG"),
        .vgprs = {mir_register_named(target, "vgpr0"), mir_register_named(target, "vgpr1")},
        .sgpr = mir_register_named(target, "sgpr0"),
    };
    return names;
}

static struct mir_operand new_vgpr(struct builder *builder) {
    return builder_new(builder, builder->basics->vectors[1]);
}

static struct mir_operand new_sgpr(struct builder *builder) {
    return builder_new(builder, builder->basics->scalar);
}

static struct mir_operand implicit_exec(const struct builder *builder) {
    return mir_reg_operand(builder->gpu->exec, 0, MIR_IMPLICIT);
}

// Appends an instruction with just these operands, where LLVM 8's differ from the linked tables'.
static struct mir_operand emit_exactly(struct builder *builder, const struct mir_opcode *opcode,
                                       const struct mir_operand *operands, uint32_t count) {
    mir_insert(builder->block, NULL, mir_instr_make(builder->function, opcode, operands, count));
    return count ? operand_reading(operands[0]) : (struct mir_operand){0};
}

// Ordinary steps.

static struct mir_operand emit_add(struct builder *builder, struct mir_operand left,
                                   struct mir_operand right) {
    return EMIT_INTO(builder, new_vgpr(builder), builder->basics->add, left, right);
}

static void step_vector(struct writer *writer) {
    struct builder *builder = &writer->builder;
    struct mir_operand right = builder_pick(builder, VALUE_VECTOR);
    struct mir_operand left = builder_chance(builder, 20)   ? builder_constant(builder)
                              : builder_chance(builder, 25) ? builder_pick(builder, VALUE_SCALAR)
                                                            : builder_pick(builder, VALUE_VECTOR);
    builder_offer(builder, VALUE_VECTOR, emit_add(builder, left, right));
}

static void step_scalar(struct writer *writer) {
    struct builder *builder = &writer->builder;
    struct mir_operand source = builder_pick(builder, VALUE_SCALAR);
    struct mir_operand constant = builder_constant(builder);
    builder_offer(
        builder, VALUE_SCALAR,
        EMIT_INTO(builder, new_sgpr(builder), builder->basics->scalar_add, source, constant));
}

static void step_pair(struct writer *writer) {
    builder_offer_result(&writer->builder,
                         builder_assemble(&writer->builder, (struct shape){2}, true));
}

static void step_undefined(struct writer *writer) {
    struct builder *builder = &writer->builder;
    struct mir_instr *instr = EMIT(builder, builder->basics->implicit_def, new_vgpr(builder));
    builder_offer(builder, VALUE_VECTOR, instr->operands[0])->doubtful = true;
}

static void step_export(struct writer *writer) {
    enum { FIRST_PARAMETER = 32, EVERY_CHANNEL = 15 };
    struct builder *builder = &writer->builder;
    const struct value *values = builder->pools[VALUE_VECTOR].items;
    uint32_t count = builder->pools[VALUE_VECTOR].count;
    struct mir_operand third = builder_pick(builder, VALUE_VECTOR);
    struct mir_operand fourth = builder_pick(builder, VALUE_VECTOR);
    EMIT(builder, writer->names->export, mir_imm(FIRST_PARAMETER + builder_below(builder, 4)),
         builder_read(builder, &values[count - 1]), builder_read(builder, &values[count - 2]),
         third, fourth, mir_imm(0), mir_imm(0), mir_imm(EVERY_CHANNEL));
}

// As an argument is passed to a call, or to inline assembly that names its register.
static void step_physical(struct writer *writer) {
    struct builder *builder = &writer->builder;
    const struct mir_opcode *copy = builder->basics->copy;
    mir_reg reg = RNG_PICK(builder->rng, writer->names->vgprs);
    EMIT(builder, copy, mir_def(reg), builder_pick(builder, VALUE_VECTOR));
    builder_offer(builder, VALUE_VECTOR, EMIT_INTO(builder, new_vgpr(builder), copy, mir_use(reg)));
}

static void step_inline_asm(struct writer *writer) {
    enum { ONE_USE = 9, ONE_DEF = 10 };
    struct builder *builder = &writer->builder;
    struct mir_operand source = builder_pick(builder, VALUE_VECTOR), result = new_vgpr(builder);
    EMIT(builder, mir_generic_opcode(builder->gpu->target, MIR_INLINEASM),
         mir_text_operand("&\"v_mov_b32 $0, $1\""), mir_imm(0), mir_imm(ONE_DEF), result,
         mir_imm(ONE_USE), source);
    builder_offer(builder, VALUE_VECTOR, result);
}

// It has no variable: the pass looks only at the register, and llc renumbers metadata.
static void step_debug_value(struct writer *writer) {
    struct builder *builder = &writer->builder;
    EMIT(builder, mir_generic_opcode(builder->gpu->target, MIR_DBG_VALUE),
         builder_pick(builder, VALUE_VECTOR), mir_use(0));
}

// WWM code.

// One round of a scan or a reduction. Every lane of `value` is defined.
static struct mir_operand read_other_lanes(struct writer *writer, struct mir_operand value) {
    enum { ROW_SHIFT_RIGHT = 0x110, EVERY_ROW = 15, EVERY_BANK = 15 };
    struct builder *builder = &writer->builder;
    if (builder_chance(builder, 35))
        return EMIT_INTO(builder, new_sgpr(builder), writer->names->read_lane, value,
                         mir_imm(builder_below(builder, builder->gpu->wave_size)));
    struct mir_operand old =
        EMIT_INTO(builder, new_vgpr(builder), builder->basics->move, mir_imm(0));
    return EMIT_INTO(builder, new_vgpr(builder), writer->names->shuffle, old, value,
                     mir_imm(ROW_SHIFT_RIGHT + (1 << builder_below(builder, 4))),
                     mir_imm(EVERY_ROW), mir_imm(EVERY_BANK), mir_imm(0));
}

static void step_wwm(struct writer *writer) {
    struct builder *builder = &writer->builder;
    const struct amdgpu *gpu = builder->gpu;
    struct mir_operand value = builder_pick(builder, VALUE_VECTOR);
    bool crosses_lanes = builder_chance(builder, 40);
    if (crosses_lanes) {
        struct mir_operand filler = builder_constant(builder);
        struct mir_operand operands[] = {new_vgpr(builder), value, filler, implicit_exec(builder)};
        value = emit_exactly(builder, writer->names->set_inactive, operands, COUNT_OF(operands));
    }
    struct mir_operand saved = EMIT_INTO(builder, builder_new_mask(builder),
                                         gpu->mask_ops[AMDGPU_MASK_OR_SAVEEXEC], mir_imm(-1));
    do {
        struct mir_operand other =
            crosses_lanes ? read_other_lanes(writer, value) : builder_constant(builder);
        value = emit_add(builder, other, value);
    } while (builder_chance(builder, 20));
    EMIT(builder, writer->names->exit_wwm, mir_def(gpu->exec), saved);

    struct mir_operand result = new_vgpr(builder);
    result.flags |= MIR_EARLY_CLOBBER;
    EMIT(builder, builder->basics->copy, result, value, implicit_exec(builder));
    builder_offer(builder, VALUE_VECTOR, result);
    writer->wwm_count++;
}

// The whole function.

// An effect soon after a region shows what became of the lanes that waited for it.
static void step_close(struct writer *writer) {
    if (nest_close(&writer->nest) && builder_chance(&writer->builder, 60))
        step_export(writer);
}

static const struct step {
    uint16_t permille; // of cases that have it
    uint8_t weight;
    void (*add)(struct writer *writer);
    void (*shape)(struct nest *nest);
} steps[] = {
    {1000, 12, step_wwm},
    {1000, 10, step_close},
    {900, 10, step_vector},
    {400, 3, step_scalar},
    {300, 4, step_pair},
    {100, 3, step_undefined},
    {600, 3, step_export},
    {3, 6, step_physical},
    {40, 6, step_inline_asm},
    {40, 8, step_debug_value},
    {750, 8, .shape = nest_open_divergent_if},
    {350, 5, .shape = nest_open_uniform_if},
    {750, 7, .shape = nest_open_divergent_loop},
    {400, 5, .shape = nest_open_uniform_loop},
    {500, 6, .shape = nest_break},
    {300, 4, .shape = nest_continue},
};

static bool chance_in_thousand(struct builder *builder, uint32_t permille) {
    return builder_below(builder, 1000) < permille;
}

static void take_step(struct writer *writer, const struct step *step) {
    writer->builder.doubtful = false;
    if (step->add)
        step->add(writer);
    else
        step->shape(&writer->nest);
}

static void take_steps(struct writer *writer, struct genome *genome) {
    struct builder *builder = &writer->builder;
    uint32_t totals[COUNT_OF(steps)], total = 0;
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        totals[i] = total += chance_in_thousand(builder, steps[i].permille) ? steps[i].weight : 0;

    // The pass has nothing to do outside every region, so most cases start inside one.
    if (builder_chance(builder, 85))
        (builder_chance(builder, 50) ? nest_open_divergent_if
                                     : nest_open_divergent_loop)(&writer->nest);
    for (struct gene gene; genome_next(genome, &gene);) {
        uint32_t drawn = rng_below(&gene.kind, total), index = 0;
        while (totals[index] <= drawn)
            index++;
        builder->rng = &gene.details;
        take_step(writer, &steps[index]);
    }
    builder->rng = &genome->mix;
    builder->doubtful = false;
}

static void take_argument(struct builder *builder, enum value_kind kind, mir_reg reg) {
    mir_add_live_in(builder->block, reg);
    struct mir_operand own = kind == VALUE_VECTOR ? new_vgpr(builder) : new_sgpr(builder);
    builder_offer(builder, kind, EMIT_INTO(builder, own, builder->basics->copy, mir_use(reg)));
}

static void end_function(struct writer *writer) {
    struct builder *builder = &writer->builder;
    const struct vocabulary *names = writer->names;
    if (!writer->wwm_count && builder_chance(builder, 90))
        step_wwm(writer);
    while (writer->nest.regions.count)
        step_close(writer);
    step_export(writer);
    if (builder_chance(builder, 50)) {
        emit_exactly(builder, names->end, NULL, 0);
        return;
    }
    EMIT(builder, builder->basics->copy, mir_def(names->vgprs[0]),
         builder_pick(builder, VALUE_VECTOR));
    EMIT(builder, names->give_back, mir_use(names->vgprs[0]));
}

// Sets the flags that LLVM's LiveVariables has set by then.
static void mark_last_uses(struct builder *builder, bool kills_vgprs) {
    struct mir_function *function = builder->function;
    struct liveness *liveness = liveness_new(function->arena, function, LIVENESS_BY_REGISTER);
    for (uint32_t index = 0; index < function->vregs.count; index++) {
        mir_reg reg = mir_virtual(index);
        bool may_kill = kills_vgprs || amdgpu_bank(builder->gpu, function, reg) != AMDGPU_VGPR;
        const struct mir_instr *killer = NULL;
        MIR_EACH_REFERENCE (operand, function, reg) {
            if (mir_has(operand->instr, MIR_OP_DEBUG) || operand->instr == killer ||
                live_after(liveness, reg, operand->instr))
                continue;
            killer = operand->instr;
            operand->flags |= mir_is_def(operand) ? MIR_DEAD : may_kill ? MIR_KILLED : 0;
        }
    }
}

void *wwm_generate(struct session *session, struct arena *arena, struct mir_target *target,
                   const char *name, struct genome *genome) {
    (void)session;
    struct writer writer = {builder_start(mir_function_new(arena, target, name), &genome->mix),
                            .names = mir_target_derive(target, find_vocabulary)};
    struct builder *builder = &writer.builder;
    builder->has_sequences = true;
    writer.nest = (struct nest){builder, writer.names->mask_branch};
    writer.nest.shares_phis = chance_in_thousand(builder, SHARED_PHIS);
    writer.nest.shares_headers = chance_in_thousand(builder, SHARED_HEADERS);
    writer.nest.joins_three_ways = chance_in_thousand(builder, THREE_WAY_JOINS);
    bool always_kills = chance_in_thousand(builder, KILLS_IN_IRREGULAR_LOOPS);

    take_argument(builder, VALUE_SCALAR, writer.names->sgpr);
    for (size_t i = 0; i < COUNT_OF(writer.names->vgprs); i++)
        take_argument(builder, VALUE_VECTOR, writer.names->vgprs[i]);
    take_steps(&writer, genome);
    end_function(&writer);
    mark_last_uses(builder, always_kills || !writer.nest.has_irregular_loop);
    llvm8_hide_ties(builder->function);
    return builder->function;
}
