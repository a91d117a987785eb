// The generator keeps a model of its own, so that it can aim each operation at what is there.
#include "fuzz/generate/operands.h"

#include "core/mir/operands/inline_asm.h"
#include "core/mir/text/spelling.h"
#include "fuzz/generate/operand_pool.h"
#include "oracles/operands/model.h"

struct generator {
    struct arena *arena;
    struct sequence *sequence;
    struct model model;
    struct operand_pool pool;
    struct rng *rng;        // the current gene's
    uint32_t focus, twin;   // the instruction last made or used, and what it was cloned from
    uint32_t favourites[4]; // operations that this sequence has more of
};

static bool emit(struct generator *generator, struct operation op) {
    if (!model_allows(&generator->model, &op))
        return false;
    op.values = arena_copy(generator->arena, op.values, op.value_count * sizeof *op.values);
    if (operation_family(op.code) != QUERY)
        model_apply(&generator->model, &op, NULL);
    LIST_PUSH(generator->arena, &generator->sequence->operations, op);
    return true;
}

static bool emit_add(struct generator *generator, struct mir_operand value) {
    return emit(generator,
                (struct operation){
                    .code = OP_ADD, .instr = generator->focus, .values = &value, .value_count = 1});
}

static struct mir_instr *focused(const struct generator *generator) {
    return generator->model.instrs[generator->focus];
}

// Frees a name if none is free, sparing the instruction in focus.
static uint32_t claim_name(struct generator *generator) {
    for (uint32_t number = 0; number < SEQUENCE_INSTRS; number++)
        if (!generator->model.instrs[number])
            return number;
    uint32_t victim =
        (generator->focus + 1 + rng_below(generator->rng, SEQUENCE_INSTRS - 1)) % SEQUENCE_INSTRS;
    emit(generator, (struct operation){.code = OP_ERASE, .instr = victim});
    return victim;
}

static bool emit_create(struct generator *generator, const struct mir_opcode *opcode) {
    struct operation op = {.code = OP_CREATE,
                           .made = claim_name(generator),
                           .opcode = opcode->id,
                           .option = rng_percent(generator->rng, 10)};
    generator->focus = op.made;
    return emit(generator, op);
}

static struct mir_operand draw_register(struct generator *generator, uint32_t flags) {
    return pool_register(&generator->pool, generator->rng, focused(generator), flags);
}

static struct mir_operand draw_operand(struct generator *generator) {
    static const uint32_t roles[] = {0, MIR_DEF, MIR_IMPLICIT, MIR_IMPLICIT | MIR_DEF};
    if (rng_percent(generator->rng, 30))
        return pool_non_register(&generator->pool, generator->rng);
    return draw_register(generator, RNG_PICK(generator->rng, roles));
}

static void build_instr(struct generator *generator) {
    struct rng *rng = generator->rng;
    const struct mir_opcode *opcode = pool_opcode(&generator->pool, rng);
    if (!emit_create(generator, opcode))
        return;
    for (uint32_t i = 0; i < opcode->slot_count; i++) {
        const struct mir_slot *slot = &opcode->slots[i];
        if (i < opcode->def_count || slot->tied_to >= 0 ||
            rng_percent(rng, slot->reg_class ? 90 : 25))
            emit_add(generator, draw_register(generator, i < opcode->def_count ? MIR_DEF : 0));
        else
            emit_add(generator, pool_non_register(&generator->pool, rng));
    }
    bool is_long = opcode->flags & MIR_OP_VARIADIC && rng_percent(rng, 15);
    for (uint32_t extra = is_long ? 14 + rng_below(rng, 6) : rng_below(rng, 4); extra; extra--)
        emit_add(generator, draw_operand(generator));
}

static struct mir_asm_group draw_asm_group(struct generator *generator) {
    static const enum mir_asm_kind kinds[] = {
        MIR_ASM_USE,     MIR_ASM_DEF,       MIR_ASM_DEF,    MIR_ASM_EARLY_DEF,
        MIR_ASM_CLOBBER, MIR_ASM_IMMEDIATE, MIR_ASM_MEMORY, MIR_ASM_FUNCTION,
    };
    struct rng *rng = generator->rng;
    struct mir_asm_group group = {RNG_PICK(rng, kinds), 1 + rng_below(rng, 5) / 2};
    if (group.kind == MIR_ASM_MEMORY)
        group.data = 1 + rng_below(rng, MIR_ASM_MEMORY_CONSTRAINTS);
    if (group.kind <= MIR_ASM_EARLY_DEF && rng_percent(rng, 70)) {
        group.data = 1 + RNG_PICK(rng, generator->pool.classes);
        group.is_foldable = rng_percent(rng, 20);
    }
    return group;
}

static struct mir_asm_group add_asm_group(struct generator *generator, struct mir_asm_group group) {
    static const uint32_t roles[] = {
        [MIR_ASM_DEF] = MIR_DEF,
        [MIR_ASM_EARLY_DEF] = MIR_DEF | MIR_EARLY_CLOBBER,
        [MIR_ASM_CLOBBER] = MIR_DEF | MIR_EARLY_CLOBBER | MIR_IMPLICIT,
        [MIR_ASM_FUNCTION] = 0,
    };
    group.start = focused(generator)->operand_count;
    emit_add(generator, mir_imm(mir_asm_encode(group)));
    for (uint32_t i = 0; i < group.size; i++) {
        uint32_t flags = roles[group.kind] | (rng_percent(generator->rng, 20) ? MIR_IMPLICIT : 0);
        emit_add(generator,
                 group.kind == MIR_ASM_IMMEDIATE ? mir_imm(i) : draw_register(generator, flags));
    }
    return group;
}

static void add_tied_asm_group(struct generator *generator, struct mir_asm_group defs,
                               uint32_t number) {
    struct mir_asm_group uses = add_asm_group(
        generator, (struct mir_asm_group){MIR_ASM_USE, defs.size, .is_tied = true, .data = number});
    for (uint32_t i = 1; i <= defs.size; i++)
        emit(generator, (struct operation){.code = OP_TIE,
                                           .instr = generator->focus,
                                           .index = defs.start + i,
                                           .second_index = uses.start + i});
}

static void build_inline_asm(struct generator *generator) {
    enum { MOST_GROUPS = 9 };
    struct rng *rng = generator->rng;
    enum mir_generic generic = rng_percent(rng, 85) ? MIR_INLINEASM : MIR_INLINEASM_BR;
    emit_create(generator, mir_generic_opcode(generator->sequence->scope->target, generic));
    emit_add(generator, pool_word(rng, WORDS_ASM_TEXT));
    emit_add(generator, mir_imm(rng_below(rng, 256)));
    struct mir_asm_group groups[MOST_GROUPS];
    uint32_t count = 1 + rng_below(rng, MOST_GROUPS);
    for (uint32_t i = 0; i < count; i++)
        groups[i] = add_asm_group(generator, draw_asm_group(generator));
    for (uint32_t i = count; i--;)
        if ((groups[i].kind == MIR_ASM_DEF || groups[i].kind == MIR_ASM_EARLY_DEF) &&
            rng_percent(rng, 50))
            add_tied_asm_group(generator, groups[i], i);
}

static uint32_t draw_instr(struct generator *generator, uint32_t favourite) {
    uint32_t number =
        rng_percent(generator->rng, 65) ? favourite : rng_below(generator->rng, SEQUENCE_INSTRS);
    for (uint32_t left = SEQUENCE_INSTRS; left && !generator->model.instrs[number]; left--)
        number = (number + 1) % SEQUENCE_INSTRS;
    return number;
}

static uint32_t draw_class(struct generator *generator, const struct mir_instr *instr) {
    struct rng *rng = generator->rng;
    const struct mir_opcode *opcode = instr ? instr->opcode : NULL;
    if (opcode && opcode->slot_count && rng_percent(rng, 50)) {
        const struct mir_class *asked = opcode->slots[rng_below(rng, opcode->slot_count)].reg_class;
        if (asked)
            return asked->id;
    }
    return RNG_PICK(rng, generator->pool.classes);
}

static uint32_t draw_argument(struct generator *generator, enum argument argument) {
    static const uint32_t limits[ARG_VALUES] = {
        [ARG_NOTE] = MIR_NOTES, [ARG_MATCH] = 3, [ARG_IDENTITY] = 4, [ARG_OPTION] = 2};
    struct rng *rng = generator->rng;
    const struct mir_instr *instr = focused(generator);
    switch (argument) {
    case ARG_NEW:
        return claim_name(generator);
    case ARG_INSTR:
        return generator->focus;
    case ARG_OTHER:
    case ARG_THIRD:
        return draw_instr(generator, generator->twin);
    case ARG_INDEX:
    case ARG_SECOND_INDEX:
        return rng_below(rng, instr->operand_count);
    case ARG_REG:
    case ARG_SECOND_REG:
        return pool_reg(&generator->pool, rng, argument == ARG_REG ? instr : NULL);
    case ARG_SUBREG:
        return rng_percent(rng, 50) ? RNG_PICK(rng, generator->pool.subregs) : 0;
    case ARG_CLASS:
        return draw_class(generator, instr);
    case ARG_BITS: {
        uint32_t first = 1U << rng_below(rng, INSTR_FLAG_BITS);
        return first | 1U << rng_below(rng, INSTR_FLAG_BITS);
    }
    case ARG_MEMORY:
        return rng_below(rng, vocabularies[WORDS_MEMORY].count);
    default:
        return rng_below(rng, limits[argument]);
    }
}

static uint32_t draw_debug_value(struct generator *generator, bool is_list,
                                 struct mir_operand *values) {
    struct rng *rng = generator->rng;
    uint32_t places = is_list ? 1 + rng_below(rng, OPERATION_VALUES - 3) : 1;
    const struct mir_instr *def = focused(generator);
    values[0] = pool_word(rng, WORDS_VARIABLE);
    values[1] = pool_word(rng, places > 1 ? WORDS_LIST_EXPRESSION : WORDS_EXPRESSION);
    values[2] = pool_word(rng, WORDS_LOCATION);
    for (uint32_t i = 0; i < places; i++) {
        if (def->operand_count && rng_percent(rng, 50))
            values[3 + i] = mir_use(def->operands[0].reg);
        else
            values[3 + i] = rng_percent(rng, 80) ? draw_register(generator, 0) : mir_imm(i);
    }
    return 3 + places;
}

static uint32_t draw_values(struct generator *generator, const struct operation *op,
                            struct mir_operand *values) {
    struct rng *rng = generator->rng;
    if (op->code == OP_DEBUG_VALUE || op->code == OP_DEBUG_LIST)
        return draw_debug_value(generator, op->code == OP_DEBUG_LIST, values);
    if (op->code == OP_NOTE) {
        enum vocabulary words = vocabulary_of_note(op->note);
        values[0] = words == VOCABULARIES ? mir_imm(1 + rng_below(rng, 2)) : pool_word(rng, words);
        return rng_percent(rng, 85);
    }
    if (op->code != OP_DEAD_EXCEPT) {
        values[0] = draw_operand(generator);
        return 1;
    }
    uint32_t count = rng_below(rng, 4);
    for (uint32_t i = 0; i < count; i++)
        values[i] = mir_use(pool_reg(&generator->pool, rng, focused(generator)));
    return count;
}

static bool try_operation(struct generator *generator, enum operation_code code) {
    struct mir_operand values[OPERATION_VALUES];
    struct operation op = {.code = code, .values = values};
    for (const uint8_t *argument = operation_forms[code].arguments; *argument; argument++) {
        if (*argument == ARG_VALUES)
            op.value_count = draw_values(generator, &op, values);
        else
            op.arguments[*argument] = draw_argument(generator, *argument);
    }
    if (!emit(generator, op))
        return false;
    if (code == OP_CLONE) {
        generator->twin = op.instr;
        generator->focus = op.made;
    }
    return true;
}

static bool add_operation(struct generator *generator, enum operation_code code) {
    for (int tries = 0; tries < 6; tries++) {
        if (tries % 2 == 0)
            generator->focus = draw_instr(generator, generator->focus);
        if (focused(generator) && try_operation(generator, code))
            return true;
    }
    return false;
}

// Instructions are identical, or nearly so, only when one is a copy of the other.
static void compare_with_copy(struct generator *generator) {
    static const enum operation_code edits[] = {
        OP_SET_OPERAND, OP_SET_OPERAND, OP_SET_REG, OP_SUBSTITUTE,
        OP_MARK_KILLED, OP_MARK_DEAD,   OP_NOTE,    OP_BUNDLE,
    };
    if (!add_operation(generator, OP_CLONE))
        return;
    try_operation(generator, RNG_PICK(generator->rng, edits));
    try_operation(generator, OP_IDENTICAL);
    try_operation(generator, rng_percent(generator->rng, 50) ? OP_IDENTICAL : OP_HASH);
}

// Two bundles with the same contents, or nearly.
static void build_twin_bundles(struct generator *generator) {
    const struct mir_opcode *bundle =
        mir_generic_opcode(generator->sequence->scope->target, MIR_BUNDLE);
    uint32_t member = draw_instr(generator, generator->focus), heads[2];
    for (int i = 0; i < 2; i++) {
        generator->focus = member;
        emit_create(generator, bundle);
        heads[i] = generator->focus;
        for (uint32_t count = 1 + rng_percent(generator->rng, 20); count; count--) {
            struct operation clone = {
                .code = OP_CLONE, .made = claim_name(generator), .instr = member};
            emit(generator, clone);
            emit(generator, (struct operation){.code = OP_BUNDLE, .instr = clone.made});
        }
    }
    generator->twin = heads[0];
    generator->focus = heads[1];
    add_operation(generator, OP_IDENTICAL);
}

static bool has_instr(const struct generator *generator) {
    for (uint32_t number = 0; number < SEQUENCE_INSTRS; number++)
        if (generator->model.instrs[number])
            return true;
    return false;
}

static void take_step(struct generator *generator, struct rng *kind) {
    uint32_t roll = rng_below(kind, has_instr(generator) ? 200 : 12);
    uint32_t code = rng_percent(kind, 40) ? RNG_PICK(kind, generator->favourites)
                                          : rng_below(kind, OPERATION_CODES);
    if (roll < 2)
        build_inline_asm(generator);
    else if (roll < 12 || code == OP_CREATE)
        build_instr(generator);
    else if (roll < 22)
        compare_with_copy(generator);
    else if (roll < 23)
        build_twin_bundles(generator);
    else
        add_operation(generator, code);
}

struct sequence *generate_sequence(struct arena *arena, struct mir_target *target,
                                   struct genome *genome) {
    struct generator generator = {.arena = arena,
                                  .sequence = ARENA_NEW(arena, struct sequence),
                                  .model = {sequence_function_new(arena, target)},
                                  .rng = &genome->mix};
    generator.sequence->scope = generator.model.function;
    generator.pool = pool_new(generator.model.function, &genome->mix);
    for (size_t i = 0; i < COUNT_OF(generator.favourites); i++)
        generator.favourites[i] = rng_below(&genome->mix, OPERATION_CODES);
    for (struct gene gene; genome_next(genome, &gene);) {
        generator.rng = &gene.details;
        take_step(&generator, &gene.kind);
    }
    generator.rng = &genome->mix;
    while (!generator.sequence->operations.count)
        build_instr(&generator);
    return generator.sequence;
}
