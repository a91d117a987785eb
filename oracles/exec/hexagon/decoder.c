#include "oracles/exec/hexagon/decoder.h"

static const struct {
    enum control control;
    const char *names[6];
} controls[] = {
    {CONTROL_NOTHING, {"A2_nop", "ADJCALLSTACKDOWN", "ADJCALLSTACKUP"}},
    {CONTROL_JUMP, {"J2_jump"}},
    {CONTROL_JUMP_IF_TRUE, {"J2_jumpt", "J2_jumptpt", "J2_jumptnew", "J2_jumptnewpt"}},
    {CONTROL_JUMP_IF_FALSE, {"J2_jumpf", "J2_jumpfpt", "J2_jumpfnew", "J2_jumpfnewpt"}},
    {CONTROL_JUMP_TO_REGISTER, {"J2_jumpr"}},
    {CONTROL_START_LOOP, {"J2_loop0i", "J2_loop0r", "J2_loop1i", "J2_loop1r"}},
    {CONTROL_END_LOOP, {"ENDLOOP0", "ENDLOOP1"}},
};

static const struct {
    char prefix;
    unsigned first, last;
    enum physical_kind kind;
} banks[] = {
    {'r', 0, 28, PHYSICAL_WORD},
    {'r', 29, 30, PHYSICAL_STACK},
    {'r', 31, 31, PHYSICAL_LINK},
    {'p', 0, 3, PHYSICAL_PREDICATE},
};

// A vector register holds one word: the hash that stands for an opaque value.
static const struct {
    const char *name;
    enum hexagon_kind kind;
} class_kinds[] = {
    {"predregs", HEXAGON_PRED},
    {"doubleregs", HEXAGON_PAIR},
    {"generaldoublelow8regs", HEXAGON_PAIR},
    {"ctrregs64", HEXAGON_PAIR},
    {"hvxwr", HEXAGON_PAIR},
};

static const uint64_t garbage = 0xc3a5c85c97cb3165;

static void describe_units(struct dialect *dialect, struct mir_target *target) {
    dialect->units = ARENA_ARRAY(&target->arena, struct physical, target->tables.unit_count);
    for (mir_reg reg = 1; reg < target->tables.counts[MIR_REGISTERS]; reg++) {
        const struct mir_register *description = mir_register(target, reg);
        for (uint32_t i = 0; i < description->unit_count; i++)
            if (description->unit_count == 1 || !dialect->units[description->units[i]].reg)
                dialect->units[description->units[i]].reg = reg;
    }
    for (size_t i = 0; i < COUNT_OF(banks); i++)
        for (unsigned number = banks[i].first; number <= banks[i].last; number++) {
            const char *name = arena_printf(&target->arena, "%c%u", banks[i].prefix, number);
            mir_reg reg = mir_register_named(target, name);
            dialect->units[mir_register(target, reg)->units[0]] =
                (struct physical){.reg = reg, .number = (uint8_t)number, .kind = banks[i].kind};
        }
}

static const void *build_dialect(struct mir_target *target) {
    struct dialect *dialect = ARENA_NEW(&target->arena, struct dialect);
    dialect->table = hexagon_table(target);
    for (size_t i = 0; i < COUNT_OF(controls); i++)
        for (const char *const *name = controls[i].names; *name; name++)
            mir_opcode_map_set(&dialect->controls, target, *name, controls[i].control);
    dialect->class_kinds = ARENA_ARRAY(&target->arena, uint8_t, target->tables.counts[MIR_CLASSES]);
    for (size_t i = 0; i < COUNT_OF(class_kinds); i++)
        dialect->class_kinds[mir_class_named(target, class_kinds[i].name)->id] =
            class_kinds[i].kind;
    describe_units(dialect, target);
    return dialect;
}

struct decoder decoder_open(struct arena *arena, struct program *program, bool trace) {
    const struct mir_function *function = program->function;
    struct mir_target *target = function->target;
    struct decoder decoder = {arena, program, target, mir_target_derive(target, build_dialect),
                              true,  trace};
    LIST_EACH (vreg, &function->vregs)
        decoder.has_classes &= vreg->reg_class ? vreg->reg_class->described : !vreg->references;

    program->steps.capacity = function->instr_limit + function->instr_limit / 2;
    program->steps.items = ARENA_ARRAY(arena, struct step, program->steps.capacity);
    program->slots.capacity = FIXED_SLOTS + function->vregs.count + function->instr_limit;
    program->slots.items = ARENA_ARRAY(arena, struct slot, program->slots.capacity);
    const uint64_t fixed[FIXED_SLOTS] = {
        [SLOT_ONE] = 1,
        [SLOT_UNDEFINED + HEXAGON_WORD] = (uint32_t)garbage,
        [SLOT_UNDEFINED + HEXAGON_PAIR] = garbage,
        [SLOT_UNDEFINED + HEXAGON_PRED] = (uint8_t)garbage,
    };
    for (uint32_t slot = 0; slot < FIXED_SLOTS; slot++) {
        constant_slot(&decoder, fixed[slot]);
        program->slots.items[slot].undefined = slot >= SLOT_UNDEFINED ? ALL_UNDEFINED : 0;
    }
    program->slots.count += function->vregs.count;
    return decoder;
}

uint32_t emit_temporary(struct decoder *decoder, struct step step) {
    step.out = constant_slot(decoder, 0);
    emit(decoder, step);
    return step.out;
}

static enum hexagon_kind kind_of_virtual(const struct decoder *decoder, mir_reg reg) {
    return decoder->dialect->class_kinds[mir_vreg(decoder->program->function, reg)->reg_class->id];
}

bool can_hold(const struct decoder *decoder, const struct mir_operand *operand) {
    if (!mir_is_virtual(operand->reg)) {
        uint32_t units = mir_register(decoder->target, operand->reg)->unit_count;
        return !operand->subreg && (units == 1 || units == 2);
    }
    return kind_of_virtual(decoder, operand->reg) == HEXAGON_PAIR;
}

enum hexagon_kind kind_of(const struct decoder *decoder, const struct mir_operand *operand) {
    if (mir_is_virtual(operand->reg))
        return operand->subreg ? HEXAGON_WORD : kind_of_virtual(decoder, operand->reg);
    const struct mir_register *reg = mir_register(decoder->target, operand->reg);
    // A predicate has a second unit, which it shares with the control register that holds all four.
    if (decoder->dialect->units[reg->units[0]].kind == PHYSICAL_PREDICATE)
        return HEXAGON_PRED;
    return reg->unit_count == 2 ? HEXAGON_PAIR : HEXAGON_WORD;
}

struct physical physical_part(struct decoder *decoder, mir_reg reg, uint32_t word) {
    uint32_t unit = mir_register(decoder->target, reg)->units[word];
    struct physical physical = decoder->dialect->units[unit];
    LIST_EACH (named, &decoder->program->physicals)
        if (named->reg == physical.reg)
            return *named;
    physical.slot = constant_slot(decoder, 0);
    LIST_PUSH(decoder->arena, &decoder->program->physicals, physical);
    return physical;
}

uint32_t word_selected_by(const struct decoder *decoder, uint32_t subreg) {
    return mir_subreg(decoder->target, subreg)->offset != 0;
}

static uint32_t read_half(struct decoder *decoder, uint32_t pair, uint32_t word) {
    return emit_temporary(decoder, (struct step){STEP_HALF, .in = {pair}, .number = word});
}

uint32_t gather_register(struct decoder *decoder, const struct mir_operand *operand) {
    if (operand->flags & MIR_UNDEF)
        return SLOT_UNDEFINED + kind_of(decoder, operand);
    if (operand->subreg)
        return read_half(decoder, virtual_slot(operand->reg),
                         word_selected_by(decoder, operand->subreg));
    uint32_t low = physical_part(decoder, operand->reg, 0).slot;
    if (kind_of(decoder, operand) != HEXAGON_PAIR)
        return low;
    uint32_t high = physical_part(decoder, operand->reg, 1).slot;
    return emit_temporary(decoder, (struct step){STEP_PACK, .in = {low, high}});
}

static void write_half(struct decoder *decoder, const struct mir_operand *operand, uint32_t value) {
    struct step pack = {STEP_PACK, .out = virtual_slot(operand->reg)};
    uint32_t word = word_selected_by(decoder, operand->subreg);
    pack.in[word] = value;
    pack.in[!word] = operand->flags & MIR_UNDEF ? SLOT_UNDEFINED + HEXAGON_WORD
                                                : read_half(decoder, pack.out, !word);
    emit(decoder, pack);
}

void scatter_register(struct decoder *decoder, const struct mir_operand *operand,
                      struct step step) {
    if (operand->subreg) {
        write_half(decoder, operand, emit_temporary(decoder, step));
    } else if (kind_of(decoder, operand) == HEXAGON_PAIR) {
        uint32_t pair = step.kind == STEP_MOVE ? step.in[0] : emit_temporary(decoder, step);
        for (uint32_t word = 0; word < 2; word++)
            emit(decoder, (struct step){STEP_HALF, .in = {pair}, .number = word,
                                        .out = physical_part(decoder, operand->reg, word).slot});
    } else {
        step.out = physical_part(decoder, operand->reg, 0).slot;
        emit(decoder, step);
    }
}
