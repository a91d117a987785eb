// Loads, stores and calls.
#include "fuzz/generate/hexagon/builder.h"

enum access { ACCESS_LOAD, ACCESS_STORE, ACCESS_UPDATE, ACCESS_READ_ONLY, ACCESSES };

// clang-format off
#define ONE(words, bits) {.memory = (const char *const[]){"(" words " (s" #bits "))"}, 1}
#define EACH_SIZE(words) {ONE(words, 8), ONE(words, 16), ONE(words, 32), ONE(words, 64)}
// clang-format on

static const struct mir_annotations annotations[ACCESSES][4] = {
    EACH_SIZE("load"), EACH_SIZE("store"), EACH_SIZE("load store"),
    EACH_SIZE("dereferenceable invariant load")};

// With no memory operand an access counts as volatile, and no pass moves or merges it.
static void describe_last_access(struct builder *builder, enum access access, uint32_t size) {
    if (chance(builder, builder->habits.described))
        builder->block->last->annotations = &annotations[access][__builtin_ctz(size)];
}

// `base`, or at times another way to the same memory, so that a pass cannot tell what overlaps.
static mir_reg pick_pointer(struct builder *builder) {
    uint32_t count = builder->pools[POOL_POINTERS].count;
    if (!chance(builder, builder->habits.described / 4))
        return builder->base;
    if (count && chance(builder, 60))
        return builder->pools[POOL_POINTERS].items[below(builder, count)];
    mir_reg pointer = DEFINE(builder, A2_addi, HEXAGON_WORD, mir_use(builder->base),
                             mir_imm(below(builder, POINTER_LIMIT) & -sizeof(uint64_t)));
    LIST_PUSH(builder->function->arena, &builder->pools[POOL_POINTERS], pointer);
    return pointer;
}

static uint32_t distance_from_base(const struct builder *builder, mir_reg pointer) {
    return pointer == builder->base ? 0
                                    : mir_unique_def(builder->function, pointer)->operands[2].imm;
}

// What one access is to be like.
struct plan {
    enum access access;
    mir_reg pointer;
    uint32_t shift;
};

// An offset that keeps an access aligned and in the scratch area, once it is shifted.
static struct mir_operand pick_offset(struct builder *builder, const struct hexagon_opcode *row,
                                      const struct hexagon_operand *type, struct plan *plan) {
    uint32_t mask = (SCRATCH_BYTES - 1) & -(uint32_t)row->access_size;
    if (type->kind != HEXAGON_IMMEDIATE) {
        struct mir_operand index = pick_operand(builder, HEXAGON_WORD, DEFINED);
        return mir_use(
            DEFINE(builder, A2_andir, HEXAGON_WORD, index, mir_imm(mask >> plan->shift)));
    }
    int64_t offset = below(builder, below(builder, SCRATCH_BYTES) + 1) & mask;
    if (plan->access == ACCESS_LOAD && chance(builder, builder->habits.described / 5)) {
        plan->access = ACCESS_READ_ONLY;
        offset = READ_ONLY_START + offset % READ_ONLY_BYTES;
    }
    return mir_imm(type->is_signed ? offset - distance_from_base(builder, plan->pointer) : offset);
}

void add_access(struct builder *builder, const struct hexagon_opcode *row) {
    struct mir_operand operands[HEXAGON_OPERAND_LIMIT];
    struct plan plan = {row->modifies ? ACCESS_UPDATE
                        : row->stores ? ACCESS_STORE
                                      : ACCESS_LOAD,
                        pick_pointer(builder)};
    plan.shift = below(builder, 4);
    for (uint32_t i = 0; i < row->operand_count; i++) {
        const struct hexagon_operand *type = &row->operands[i];
        if (i < row->opcode->def_count)
            operands[i] = mir_def(new_register(builder, type->kind));
        else if (type->role == HEXAGON_BASE)
            operands[i] = mir_use(plan.pointer);
        else if (type->role == HEXAGON_OFFSET)
            operands[i] = pick_offset(builder, row, type, &plan);
        else if (type->role == HEXAGON_SHIFT_BY)
            operands[i] = mir_imm(plan.shift);
        else if (type->kind == HEXAGON_IMMEDIATE)
            operands[i] = mir_imm(pick_immediate(builder, type));
        else
            operands[i] = pick_operand(builder, type->kind, DEFINED);
    }
    mir_build(builder->block, NULL, row->opcode, operands, row->operand_count);
    describe_last_access(builder, plan.access, row->access_size);
    for (uint32_t i = 0; i < row->opcode->def_count; i++)
        offer(builder, operands[i].reg);
}

void store_observed(struct builder *builder, mir_reg reg) {
    struct mir_operand offset = mir_imm(OBSERVED_START + builder->observed_bytes);
    bool is_pair = kind_of_value(builder, reg) == HEXAGON_PAIR;
    builder->observed_bytes += sizeof(uint64_t);
    if (is_pair)
        EMIT(builder, S2_storerd_io, mir_use(builder->base), offset, mir_use(reg));
    else
        EMIT(builder, S2_storeri_io, mir_use(builder->base), offset, mir_use(reg));
    describe_last_access(builder, ACCESS_STORE, is_pair ? sizeof(uint64_t) : sizeof(uint32_t));
}

// The callee takes a pointer and a word. A boolean result comes back in $r0, like a word.
void add_call(struct builder *builder) {
    const struct palette *palette = builder->palette;
    struct mir_operand callee = pick_operand(builder, HEXAGON_WORD, DEFINED);
    struct mir_operand word = pick_operand(builder, HEXAGON_WORD, MAYBE_UNDEFINED);
    struct mir_operand pointer = mir_use(pick_pointer(builder));
    enum hexagon_kind kind = below(builder, REGISTER_KINDS);
    mir_reg result = kind == HEXAGON_PAIR ? palette->pairs[0] : palette->words[0];
    EMIT(builder, COPY, mir_def(palette->words[0]), pointer);
    EMIT(builder, COPY, mir_def(palette->words[1]), word);
    EMIT(builder, J2_callr, callee, {MIR_REGMASK, .regmask = palette->preserved},
         mir_reg_operand(palette->words[0], 0, MIR_IMPLICIT),
         mir_reg_operand(palette->words[1], 0, MIR_IMPLICIT),
         mir_reg_operand(result, 0, MIR_DEF | MIR_IMPLICIT));
    offer(builder, DEFINE(builder, COPY, kind, mir_use(result)));
}
