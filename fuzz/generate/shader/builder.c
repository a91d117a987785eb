#include "fuzz/generate/shader/builder.h"

// Looking no further back keeps a pick's cost fixed, and a mutation's effect local.
enum { REACH = 12 };

static const uint8_t tuple_widths[] = {2, 2, 2, 3, 4, 4, 8, 16};

static void find_classes(struct basics *basics, struct mir_target *target) {
    static const char *const names[WIDEST_TUPLE + 1][2] = {
        [1] = {"vgpr_32", "sreg_32_xm0_xexec"}, [2] = {"vreg_64", "sreg_64_xexec"},
        [3] = {"vreg_96", "sgpr_96"},           [4] = {"vreg_128", "sgpr_128"},
        [8] = {"vreg_256", "sgpr_256"},         [16] = {"vreg_512", "sgpr_512"},
    };
    for (size_t words = 0; words < COUNT_OF(names); words++)
        if (names[words][0]) {
            basics->vectors[words] = mir_class_named(target, names[words][0]);
            basics->scalars[words] = mir_class_named(target, names[words][1]);
        }
    basics->scalar = basics->scalars[1];
    basics->half = mir_class_named(target, "vgpr_16");
}

static void find_parts(struct basics *basics, struct mir_target *target) {
    for (int first = 0; first < WIDEST_TUPLE; first++) {
        const char *name = arena_printf(&target->arena, "sub%d", first);
        for (int words = 1; words < WIDEST_TUPLE && first + words <= WIDEST_TUPLE; words++) {
            if (basics->vectors[words])
                basics->parts[words][first] = (uint16_t)mir_subreg_named(target, name);
            name = arena_printf(&target->arena, "%s_sub%d", name, first + words);
        }
    }
}

static const void *find_basics(struct mir_target *target) {
    struct basics *basics = ARENA_NEW(&target->arena, struct basics);
    const struct {
        const struct mir_opcode **opcode;
        const char *name;
    } opcodes[] = {
        {&basics->copy, "COPY"},
        {&basics->implicit_def, "IMPLICIT_DEF"},
        {&basics->move, "V_MOV_B32_e32"},
        {&basics->add, "V_ADD_U32_e32"},
        {&basics->bit_and, "V_AND_B32_e32"},
        {&basics->select, "V_CNDMASK_B32_e64"},
        {&basics->store, "DS_WRITE_B32_gfx9"},
        {&basics->is_above, "V_CMP_GT_U32_e64"},
        {&basics->is_greater, "V_CMP_GT_I32_e64"},
        {&basics->is_equal, "V_CMP_EQ_U32_e64"},
        {&basics->differs, "V_CMP_NE_U32_e64"},
        {&basics->differs_in_vcc, "V_CMP_NE_U32_e32"},
        {&basics->read_first_lane, "V_READFIRSTLANE_B32"},
        {&basics->scalar_move, "S_MOV_B32"},
        {&basics->scalar_add, "S_ADD_I32"},
        {&basics->scalar_select, "S_CSELECT_B32"},
        {&basics->scalar_is_greater, "S_CMP_GT_I32"},
        {&basics->branch, "S_BRANCH"},
        {&basics->if_scc[0], "S_CBRANCH_SCC0"},
        {&basics->if_scc[1], "S_CBRANCH_SCC1"},
        {&basics->if_vcc[0], "S_CBRANCH_VCCZ"},
        {&basics->if_vcc[1], "S_CBRANCH_VCCNZ"},
        {&basics->if_exec[0], "S_CBRANCH_EXECZ"},
        {&basics->if_exec[1], "S_CBRANCH_EXECNZ"},
    };
    for (size_t i = 0; i < COUNT_OF(opcodes); i++)
        *opcodes[i].opcode = mir_opcode_named(target, opcodes[i].name);
    find_classes(basics, target);
    find_parts(basics, target);
    return basics;
}

struct builder builder_start(struct mir_function *function, struct rng *rng) {
    return (struct builder){.function = function,
                            .block = mir_block_new(function, NULL),
                            .gpu = amdgpu_of(function->target),
                            .basics = mir_target_derive(function->target, find_basics),
                            .rng = rng};
}

void builder_finish(struct builder *builder) {
    LIST_EACH (vreg, &builder->function->vregs) {
        struct mir_operand *only = vreg->references;
        if (only && mir_is_def(only) && !only->references.next)
            only->flags |= MIR_DEAD;
    }
}

static bool overwrites_scc(const struct builder *builder, const struct mir_opcode *opcode) {
    for (uint32_t i = 0; i < opcode->implicit_def_count; i++)
        if (opcode->implicit_defs[i] == builder->gpu->scc)
            return true;
    return false;
}

struct mir_instr *builder_emit(struct builder *builder, const struct mir_opcode *opcode,
                               const struct mir_operand *operands, uint32_t count) {
    if (builder->scc_is_live && overwrites_scc(builder, opcode))
        builder_settle_scc(builder);
    struct mir_instr *instr = mir_build(builder->block, NULL, opcode, operands, count);
    for (uint32_t i = opcode->slot_count; i < instr->operand_count; i++) {
        struct mir_operand *operand = &instr->operands[i];
        if (operand->reg == builder->gpu->vcc_pair)
            mir_set_reg(operand, builder->gpu->vcc);
        else if (operand->reg == builder->gpu->scc && mir_is_def(operand))
            operand->flags |= MIR_DEAD;
    }
    return instr;
}

struct mir_operand builder_new(struct builder *builder, const struct mir_class *reg_class) {
    return mir_def(mir_vreg_new(builder->function, reg_class));
}

struct mir_operand builder_new_mask(struct builder *builder) {
    return builder_new(builder, builder->gpu->mask_source_class);
}

static struct mir_operand next_tuple_word(struct builder *builder) {
    if (!builder->filling.reg) {
        builder->filling.words = RNG_PICK(builder->rng, tuple_widths);
        builder->filling.reg =
            mir_vreg_new(builder->function, builder->basics->vectors[builder->filling.words]);
        builder->filling.defined = 0;
        builder->filling.doubtful = false;
    }
    mir_reg reg = builder->filling.reg;
    uint32_t words = builder->filling.words, order = builder->filling.defined++;
    // Five has no factor in common with any width, so each word comes once.
    uint32_t word = (order * 5 + words - 1) % words;
    builder->filling.doubtful |= builder->doubtful;
    if (builder->filling.defined == words)
        builder_offer(builder, VALUE_TUPLE, mir_use(reg))->doubtful = builder->filling.doubtful;
    if (builder->filling.defined == words || (order >= 3 && builder_chance(builder, 50)))
        builder->filling.reg = 0;
    return mir_reg_operand(reg, builder->basics->parts[1][word],
                           order ? MIR_DEF : MIR_DEF | MIR_UNDEF);
}

struct mir_operand builder_new_vector(struct builder *builder) {
    if (builder->tuple_percent && builder_chance(builder, builder->tuple_percent))
        return next_tuple_word(builder);
    return builder_new(builder, builder->basics->vectors[1]);
}

struct value *builder_offer(struct builder *builder, enum value_kind kind,
                            struct mir_operand operand) {
    LIST_PUSH(builder->function->arena, &builder->pools[kind],
              (struct value){operand.reg, operand.subreg, builder->divergence, builder->doubtful});
    return &builder->pools[kind].items[builder->pools[kind].count - 1];
}

struct value *builder_find(struct builder *builder, enum value_kind kind, bool certain) {
    uint32_t count = builder->pools[kind].count;
    if (!count)
        return NULL;
    struct value *values = builder->pools[kind].items;
    uint64_t choice = rng_next(builder->rng);
    uint32_t back = choice & 3 ? (uint32_t)__builtin_ctzll(choice >> 2 | 1 << 4)
                               : (uint32_t)(choice >> 32) % REACH;
    uint32_t index = back < count ? count - 1 - back : back % count;
    // Undefined values spread, so even a step that can take one mostly passes them over.
    bool avoid = certain || (choice >> 16 & 1);
    for (uint32_t tried = 0; avoid && index && values[index].doubtful; tried++)
        index = tried < REACH ? index - 1 : 0;
    return certain && values[index].doubtful ? NULL : &values[index];
}

struct mir_operand builder_read(struct builder *builder, const struct value *value) {
    builder->doubtful |= value->doubtful;
    return mir_reg_operand(value->reg, value->subreg, 0);
}

struct mir_operand builder_constant(struct builder *builder) {
    return mir_imm((int64_t)builder_below(builder, 14) - 2);
}

static struct mir_operand make_constant(struct builder *builder, enum value_kind kind) {
    const struct basics *basics = builder->basics;
    bool scalar = kind == VALUE_SCALAR;
    return EMIT_INTO(builder, builder_new(builder, scalar ? basics->scalar : basics->vectors[1]),
                     scalar ? basics->scalar_move : basics->move, builder_constant(builder));
}

static struct mir_operand pick_word(struct builder *builder, enum value_kind kind, bool certain) {
    const struct value *value = builder_find(builder, kind, certain);
    return value ? builder_read(builder, value) : make_constant(builder, kind);
}

struct mir_operand builder_compare(struct builder *builder) {
    struct mir_operand right = pick_word(builder, VALUE_VECTOR, true);
    struct mir_operand left = pick_word(builder, VALUE_VECTOR, true);
    const struct mir_opcode *comparison = builder->basics->is_above;
    // Against a small constant, only a signed comparison splits large values too.
    if (left.reg == right.reg || builder_chance(builder, 25)) {
        left = builder_constant(builder);
        comparison = builder->basics->is_greater;
    }
    return EMIT_INTO(builder, builder_new_mask(builder), comparison, left, right);
}

static struct mir_operand pick(struct builder *builder, enum value_kind kind, bool certain) {
    if (kind != VALUE_MASK)
        return pick_word(builder, kind, certain);
    const struct value *value = builder_find(builder, kind, certain);
    return value ? builder_read(builder, value) : builder_compare(builder);
}

struct mir_operand builder_pick(struct builder *builder, enum value_kind kind) {
    return pick(builder, kind, false);
}

struct mir_operand builder_pick_certain(struct builder *builder, enum value_kind kind) {
    return pick(builder, kind, true);
}

void builder_keep_scc(struct builder *builder) {
    MIR_EACH_OPERAND (operand, builder->block->last)
        operand->flags &= ~MIR_DEAD;
    builder->scc_is_live = true;
    builder->scc_is_doubtful = builder->doubtful;
}

void builder_set_scc(struct builder *builder, const struct mir_opcode *comparison,
                     struct mir_operand left, struct mir_operand right) {
    EMIT(builder, comparison, left, right);
    builder_keep_scc(builder);
}

void builder_settle_scc(struct builder *builder) {
    if (!builder->scc_is_live)
        return;
    builder->scc_is_live = false;
    struct mir_operand chosen =
        EMIT_INTO(builder, builder_new(builder, builder->basics->scalar),
                  builder->basics->scalar_select, mir_imm(builder_below(builder, 8)), mir_imm(9));
    builder_offer(builder, VALUE_SCALAR, chosen)->doubtful = builder->scc_is_doubtful;
    // Only a vector value is likely to reach a store.
    struct mir_operand spread = EMIT_INTO(
        builder, builder_new(builder, builder->basics->vectors[1]), builder->basics->copy, chosen);
    builder_offer(builder, VALUE_VECTOR, spread)->doubtful = builder->scc_is_doubtful;
}

struct scope builder_scope(const struct builder *builder) {
    struct scope scope;
    for (size_t kind = 0; kind < VALUE_KINDS; kind++)
        scope.counts[kind] = builder->pools[kind].count;
    return scope;
}

// Uses come last in a register's list, and its first entry leads back to its last.
static bool is_read(const struct builder *builder, const struct value *value) {
    return !mir_is_def(mir_first_reference(builder->function, value->reg)->references.previous);
}

// Certain values are summed. A doubtful one would spoil the sum, so it is stored by itself.
void builder_drain(struct builder *builder, const struct scope *scope) {
    const struct basics *basics = builder->basics;
    struct mir_operand address = mir_use(builder->pools[VALUE_VECTOR].items[0].reg), sum = address;
    for (enum value_kind kind = VALUE_VECTOR; kind <= VALUE_SCALAR; kind++)
        for (uint32_t i = scope->counts[kind]; i < builder->pools[kind].count; i++) {
            const struct value *value = &builder->pools[kind].items[i];
            if (is_read(builder, value) && !builder_chance(builder, value->subreg ? 50 : 10))
                continue;
            struct mir_operand word = mir_reg_operand(value->reg, value->subreg, 0);
            if (!value->doubtful)
                sum = EMIT_INTO(builder, builder_new(builder, basics->vectors[1]), basics->add,
                                word, sum);
            else if (kind == VALUE_VECTOR)
                EMIT(builder, basics->store, address, word, mir_imm(0), mir_imm(0));
        }
    if (sum.reg != address.reg)
        EMIT(builder, basics->store, address, sum, mir_imm(0), mir_imm(0));
}

void builder_leave_scope(struct builder *builder, const struct scope *scope) {
    for (size_t kind = 0; kind < VALUE_KINDS; kind++)
        builder->pools[kind].count = scope->counts[kind];
    builder->filling.reg = 0;
}
