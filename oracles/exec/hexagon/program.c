#include "oracles/exec/hexagon/program.h"

#include "core/support/rng.h"
#include "oracles/exec/hexagon/decoder.h"

#include <string.h>
#include <xxhash.h>

static HEXAGON_OPERATION(flip) {
    return a ^ b;
}

// A post-increment happens only if its access does.
static HEXAGON_OPERATION(advance) {
    return (uint32_t)(c & 1 ? a + b : a);
}

static HEXAGON_OPERATION(low_byte) {
    return (uint8_t)a;
}

static HEXAGON_OPERATION(has_trips_left) {
    return a > 1;
}

static HEXAGON_OPERATION(count_down) {
    return a - (a > 1);
}

static HEXAGON_OPERATION(absorb) {
    return rng_mix(a + rng_mix(b));
}

// A result of kind `b` from a hash. A pass may know that it is an extended byte, or a scalar
// compare's predicate, so it is always both.
static HEXAGON_OPERATION(invent) {
    if (b == HEXAGON_PRED)
        return a & 1 ? 0xff : 0;
    return a & INT8_MAX;
}

static struct step compute(hexagon_operation *operation, uint32_t a, uint32_t b) {
    return (struct step){STEP_COMPUTE, .in = {a, b}, .operation = operation};
}

static struct step move(uint32_t from) {
    return (struct step){STEP_MOVE, .in = {from}};
}

static void observe(struct decoder *decoder, const struct mir_instr *instr, enum event_kind kind,
                    uint32_t slot, mir_reg reg) {
    emit(decoder, (struct step){STEP_OBSERVE, kind, .in = {slot}, .number = reg, .instr = instr});
}

// Any flag but the mark of a constant extender selects a part or a relocation of the symbol.
static bool resolve_symbol(struct decoder *decoder, const struct mir_operand *operand,
                           uint32_t *address) {
    const struct mir_function *function = decoder->program->function;
    return operand->kind == MIR_OPAQUE &&
           (!operand->target_flags ||
            !strcmp(function->target_flags.items[operand->target_flags - 1],
                    "target-flags(hexagon-ext)")) &&
           symbols_resolve(&decoder->program->symbols, decoder->arena, operand->text, address);
}

static bool read_immediate(struct decoder *decoder, int64_t value,
                           const struct hexagon_operand *type, uint32_t *slot) {
    uint64_t width = type->bits == 64 ? UINT64_MAX : UINT32_MAX;
    uint64_t encoded = (uint64_t)hexagon_immediate(type, (uint64_t)value >> type->scale) & width;
    *slot = constant_slot(decoder, encoded);
    if (encoded == ((uint64_t)value & width))
        return true;
    decoder->program->has_wide_immediates = true;
    return decoder->program->cuts_immediates;
}

// False if the operand is not what the table expects there.
static bool read_input(struct decoder *decoder, const struct mir_operand *operand,
                       const struct hexagon_operand *type, uint32_t *slot) {
    uint32_t address;
    if (operand->reg && type->kind != HEXAGON_IMMEDIATE)
        *slot = read_register(decoder, operand);
    else if (operand->kind == MIR_IMMEDIATE && type->kind == HEXAGON_IMMEDIATE)
        return read_immediate(decoder, operand->imm, type, slot);
    else if ((type->bits == 32 || type->kind == HEXAGON_WORD) &&
             resolve_symbol(decoder, operand, &address))
        *slot = constant_slot(decoder, address);
    else
        return false;
    return true;
}

// "(load (s32))" says nothing about what the access may meet. One that goes on to name an object,
// or calls the memory invariant, does.
static bool makes_promise(const struct mir_instr *instr) {
    for (uint32_t i = 0; instr->annotations && i < instr->annotations->memory_count; i++) {
        const char *text = instr->annotations->memory[i], *type_end = strchr(text, ')');
        if (!type_end || strcmp(type_end, "))") != 0 || strstr(text, "invariant"))
            return true;
    }
    return false;
}

static void decode_access(struct decoder *decoder, const struct mir_instr *instr,
                          const struct hexagon_opcode *row, const uint32_t *slots) {
    struct step step = {STEP_LOAD, row->access_size, SLOT_ONE, .operation = row->operation};
    const struct mir_operand *new_base = NULL;
    uint32_t increment = SLOT_ZERO;
    for (uint32_t i = 0; i < row->operand_count; i++) {
        switch (row->operands[i].role) {
        case HEXAGON_BASE:
            step.in[0] = slots[i];
            break;
        case HEXAGON_OFFSET:
            step.in[1] = slots[i];
            break;
        case HEXAGON_SHIFT_BY:
            step.in[2] = slots[i];
            break;
        case HEXAGON_VALUE:
            step.in[3] = slots[i];
            break;
        case HEXAGON_IF_TRUE:
            step.out = slots[i];
            break;
        case HEXAGON_IF_FALSE:
            step.out = emit_temporary(decoder, compute(flip, slots[i], SLOT_ONE));
            break;
        case HEXAGON_NEW_BASE:
            new_base = &instr->operands[i];
            break;
        default:
            increment = slots[i];
        }
    }
    if (row->stores) {
        step.kind = row->modifies ? STEP_MODIFY : STEP_STORE;
        emit(decoder, step);
        decoder->program->describes_stores |= makes_promise(instr);
    } else {
        decoder->program->loads = true;
        decoder->program->describes_loads |= makes_promise(instr);
        write_register(decoder, &instr->operands[0], step);
    }
    if (new_base)
        write_register(decoder, new_base,
                       (struct step){STEP_COMPUTE, .in = {step.in[0], increment, step.out},
                                     .operation = advance});
}

static bool decode_row(struct decoder *decoder, const struct mir_instr *instr,
                       const struct hexagon_opcode *row) {
    if (instr->operand_count < row->operand_count)
        return false;
    uint32_t slots[HEXAGON_OPERAND_LIMIT] = {0};
    for (uint32_t i = row->opcode->def_count; i < row->operand_count; i++)
        if (!read_input(decoder, &instr->operands[i], &row->operands[i], &slots[i]))
            return false;
    if (row->access_size)
        decode_access(decoder, instr, row, slots);
    else
        write_register(decoder, &instr->operands[0],
                       (struct step){STEP_COMPUTE, .in = {slots[1], slots[2], slots[3], slots[4]},
                                     .operation = row->operation});
    return true;
}

static uint64_t hash_text(const char *text) {
    return XXH3_64bits(text, strlen(text));
}

static uint32_t read_anything(struct decoder *decoder, const struct mir_operand *operand) {
    uint32_t address;
    if (operand->reg)
        return read_register(decoder, operand);
    if (resolve_symbol(decoder, operand, &address))
        return constant_slot(decoder, address);
    if (operand->kind == MIR_IMMEDIATE)
        return constant_slot(decoder, (uint64_t)operand->imm);
    return operand->kind == MIR_OPAQUE ? constant_slot(decoder, hash_text(operand->text))
                                       : SLOT_ZERO;
}

static enum physical_kind role_of(struct decoder *decoder, const struct mir_operand *operand) {
    return mir_is_physical(operand->reg) ? physical_part(decoder, operand->reg, 0).kind
                                         : PHYSICAL_OTHER;
}

// The stack and frame pointers stay as they are, so that they still point to the stack.
static void decode_opaque(struct decoder *decoder, const struct mir_instr *instr) {
    uint32_t hash = constant_slot(decoder, hash_text(instr->opcode->name));
    MIR_EACH_OPERAND (operand, instr)
        if (!mir_is_def(operand))
            hash = emit_temporary(decoder, compute(absorb, hash, read_anything(decoder, operand)));
    hash = emit_temporary(decoder, (struct step){STEP_OPAQUE, .in = {hash}, .instr = instr});
    MIR_EACH_OPERAND (operand, instr) {
        if (!mir_is_def(operand) || !operand->reg || role_of(decoder, operand) == PHYSICAL_STACK)
            continue;
        hash = emit_temporary(decoder, compute(absorb, hash, SLOT_ONE));
        uint32_t kind = constant_slot(decoder, kind_of(decoder, operand));
        write_register(decoder, operand, compute(invent, hash, kind));
    }
}

// A copy to a wider register adds zeros. Passes take it that one between virtual registers loses
// nothing, but a callee's boolean result is copied to a predicate whatever its upper bits.
static void decode_copy(struct decoder *decoder, const struct mir_operand *to,
                        const struct mir_operand *from) {
    enum hexagon_kind to_kind = kind_of(decoder, to), from_kind = kind_of(decoder, from);
    struct step step = move(read_register(decoder, from));
    if (to_kind != from_kind && to_kind != HEXAGON_PAIR)
        step.kind = to_kind == HEXAGON_PRED ? STEP_NARROW : STEP_HALF;
    if (step.kind == STEP_NARROW && mir_is_physical(from->reg))
        step = compute(low_byte, step.in[0], SLOT_ZERO);
    write_register(decoder, to, step);
}

// REG_SEQUENCE and INSERT_SUBREG: from operand `first` on, each word is followed by its place.
static bool decode_pair(struct decoder *decoder, const struct mir_instr *instr, uint32_t first) {
    if (kind_of(decoder, &instr->operands[0]) != HEXAGON_PAIR)
        return false;
    struct step pack = {STEP_PACK, .in = {SLOT_UNDEFINED, SLOT_UNDEFINED}};
    for (uint32_t word = 0; word < 2 && first > 1; word++)
        pack.in[word] = emit_temporary(
            decoder, (struct step){STEP_HALF, .in = {read_register(decoder, &instr->operands[1])},
                                   .number = word});
    for (uint32_t i = first; i + 1 < instr->operand_count; i += 2) {
        uint32_t subreg = (uint32_t)instr->operands[i + 1].imm;
        if (!mir_target_knows(decoder->target, MIR_SUBREGS, subreg))
            return false;
        pack.in[word_selected_by(decoder, subreg)] = read_anything(decoder, &instr->operands[i]);
    }
    write_register(decoder, &instr->operands[0], pack);
    return true;
}

static bool decode_generic(struct decoder *decoder, const struct mir_instr *instr) {
    const struct mir_operand *operands = instr->operands;
    switch (instr->opcode->generic) {
    case MIR_COPY:
        if (operands[1].reg)
            decode_copy(decoder, &operands[0], &operands[1]);
        return operands[1].reg;
    case MIR_IMPLICIT_DEF:
        write_register(decoder, &operands[0],
                       move(SLOT_UNDEFINED + kind_of(decoder, &operands[0])));
        return true;
    case MIR_KILL:
        return !instr->operand_count || !mir_is_virtual(operands[0].reg);
    case MIR_REG_SEQUENCE:
        return decode_pair(decoder, instr, 1);
    case MIR_INSERT_SUBREG:
        return decode_pair(decoder, instr, 2);
    default:
        return mir_has(instr, MIR_OP_META);
    }
}

// Records each word of the physical registers that a call or a return passes on.
static void observe_registers(struct decoder *decoder, const struct mir_instr *instr,
                              enum event_kind kind) {
    MIR_EACH_OPERAND (use, instr) {
        if (!mir_is_use(use) || !(use->flags & MIR_IMPLICIT) || !use->reg)
            continue;
        if (mir_is_virtual(use->reg)) {
            observe(decoder, instr, kind, read_register(decoder, use), 0);
            continue;
        }
        for (uint32_t word = 0; word <= (kind_of(decoder, use) == HEXAGON_PAIR); word++) {
            struct physical part = physical_part(decoder, use->reg, word);
            if (part.kind != PHYSICAL_STACK)
                observe(decoder, instr, kind, use->flags & MIR_UNDEF ? SLOT_UNDEFINED : part.slot,
                        part.reg);
        }
    }
}

static bool is_first_argument(struct decoder *decoder, const struct mir_operand *operand) {
    return mir_is_use(operand) && mir_is_implicit(operand) &&
           role_of(decoder, operand) == PHYSICAL_WORD &&
           kind_of(decoder, operand) == HEXAGON_WORD &&
           !physical_part(decoder, operand->reg, 0).number;
}

static void decode_call(struct decoder *decoder, const struct mir_instr *instr) {
    observe(decoder, instr, EVENT_CALL, read_anything(decoder, &instr->operands[0]), 0);
    observe_registers(decoder, instr, EVENT_ARGUMENT);
    observe(decoder, instr, EVENT_MEMORY, SLOT_ZERO, 0);
    struct step call = {STEP_CALL, .in = {SLOT_UNDEFINED}};
    MIR_EACH_OPERAND (operand, instr) {
        if (operand->kind == MIR_REGMASK)
            call.regmask = operand->regmask;
        else if (is_first_argument(decoder, operand))
            call.in[0] = read_register(decoder, operand);
    }
    emit(decoder, call);
    MIR_EACH_OPERAND (def, instr) {
        if (!mir_is_def(def) || !mir_is_physical(def->reg))
            continue;
        for (uint32_t word = 0; word <= (kind_of(decoder, def) == HEXAGON_PAIR); word++) {
            struct physical part = physical_part(decoder, def->reg, word);
            if (part.kind == PHYSICAL_WORD)
                emit(decoder, (struct step){STEP_RECEIVE, .out = part.slot, .number = part.reg});
        }
    }
}

static bool is_guarded(const struct decoder *decoder, const struct mir_instr *instr) {
    MIR_EACH_OPERAND (operand, instr)
        if (operand->reg && !(operand->flags & MIR_IMPLICIT) &&
            kind_of(decoder, operand) == HEXAGON_PRED)
            return true;
    return false;
}

// A call, a return, or a tail call, which is both.
static bool decode_exit(struct decoder *decoder, const struct mir_instr *instr) {
    if (is_guarded(decoder, instr))
        return false;
    if (mir_has(instr, MIR_OP_CALL)) {
        decode_call(decoder, instr);
    } else {
        observe(decoder, instr, EVENT_RETURN, SLOT_ZERO, 0);
        observe_registers(decoder, instr, EVENT_RESULT);
    }
    if (mir_has(instr, MIR_OP_RETURN) || !mir_has(instr, MIR_OP_CALL))
        emit(decoder, (struct step){STEP_FINISH});
    return true;
}

static struct step jump(const struct mir_block *from, const struct mir_block *to) {
    return (struct step){STEP_BRANCH, .out = from->number, .in = {SLOT_ONE}, .number = to->number};
}

// The count register is the first that a hardware loop's opcodes define, after a branch's PC.
static uint32_t loop_counter(struct decoder *decoder, const struct mir_opcode *opcode) {
    return physical_part(decoder, opcode->implicit_defs[(opcode->flags & MIR_OP_BRANCH) != 0], 0)
        .slot;
}

static void decode_loop_end(struct decoder *decoder, const struct mir_instr *instr) {
    uint32_t counter = loop_counter(decoder, instr->opcode);
    struct step repeat = jump(instr->block, instr->operands[0].block);
    repeat.in[0] = emit_temporary(decoder, compute(has_trips_left, counter, SLOT_ZERO));
    emit(decoder,
         (struct step){STEP_COMPUTE, .out = counter, .in = {counter}, .operation = count_down});
    emit(decoder, repeat);
}

static bool decode_jump(struct decoder *decoder, const struct mir_instr *instr,
                        enum control control) {
    const struct mir_operand *target = &instr->operands[control != CONTROL_JUMP];
    if (target->kind != MIR_BLOCK)
        return false;
    struct step step = jump(instr->block, target->block);
    step.size = control == CONTROL_JUMP_IF_FALSE;
    if (control != CONTROL_JUMP)
        step.in[0] = read_anything(decoder, &instr->operands[0]);
    emit(decoder, step);
    return true;
}

static bool decode_control(struct decoder *decoder, const struct mir_instr *instr) {
    enum control control = mir_opcode_map_get(&decoder->dialect->controls, instr->opcode);
    switch (control) {
    case CONTROL_NONE:
        return mir_has(instr, MIR_OP_CALL | MIR_OP_RETURN) && decode_exit(decoder, instr);
    case CONTROL_NOTHING:
        return true;
    case CONTROL_JUMP_TO_REGISTER:
        if (role_of(decoder, &instr->operands[0]) == PHYSICAL_LINK)
            return decode_exit(decoder, instr);
        emit(decoder, (struct step){STEP_DISPATCH, .out = instr->block->number,
                                    .in = {read_anything(decoder, &instr->operands[0])}});
        return true;
    case CONTROL_START_LOOP: {
        struct step start = move(read_anything(decoder, &instr->operands[1]));
        start.out = loop_counter(decoder, instr->opcode);
        emit(decoder, start);
        return true;
    }
    case CONTROL_END_LOOP:
        decode_loop_end(decoder, instr);
        return true;
    default:
        return decode_jump(decoder, instr, control);
    }
}

static bool has_usable_registers(const struct decoder *decoder, const struct mir_instr *instr) {
    MIR_EACH_OPERAND (operand, instr)
        if ((mir_is_physical(operand->reg) | (operand->subreg != 0)) && !can_hold(decoder, operand))
            return false;
    return true;
}

static void emit_trace(struct decoder *decoder, const struct mir_instr *instr) {
    const struct mir_operand *first = instr->operands;
    bool defines = instr->operand_count && mir_is_def(first) && !(first->flags & MIR_IMPLICIT);
    struct mir_operand result =
        defines ? mir_reg_operand(first->reg, first->subreg, 0) : mir_use(0);
    observe(decoder, instr, EVENT_TRACE, read_anything(decoder, &result), result.reg);
}

static bool decode_instr(struct decoder *decoder, const struct mir_instr *instr) {
    if (instr->flags & (MIR_BUNDLED_PRED | MIR_BUNDLED_SUCC) ||
        !has_usable_registers(decoder, instr))
        return false;
    bool transfers =
        mir_has(instr, MIR_OP_TERMINATOR | MIR_OP_BRANCH | MIR_OP_CALL | MIR_OP_RETURN);
    if (decoder->trace && transfers)
        emit_trace(decoder, instr);
    const struct hexagon_opcode *row = hexagon_find(decoder->dialect->table, instr->opcode);
    bool decoded = row ? decode_row(decoder, instr, row)
                       : decode_generic(decoder, instr) || decode_control(decoder, instr);
    if (transfers)
        return decoded;
    if (!decoded)
        decode_opaque(decoder, instr);
    if (decoder->trace)
        emit_trace(decoder, instr);
    return true;
}

static bool reads_own_phi(const struct mir_function *function, const struct mir_instr *phi) {
    for (uint32_t i = 1; i < phi->operand_count; i += 2) {
        const struct mir_instr *def = mir_unique_def(function, phi->operands[i].reg);
        if (def && def->block == phi->block && mir_is(def, MIR_PHI))
            return true;
    }
    return false;
}

// PHIs take their values at once, so if one reads another they all go through spare slots.
// Returns the first instruction that is left.
static const struct mir_instr *decode_phis(struct decoder *decoder, const struct mir_block *block) {
    const struct mir_instr *end = block->first;
    uint32_t count = 0;
    bool entangled = false;
    for (; end && mir_is(end, MIR_PHI) && has_usable_registers(decoder, end);
         end = end->next, count++)
        entangled = entangled || reads_own_phi(block->function, end);
    uint32_t first_spare = decoder->program->slots.count;
    for (uint32_t i = 0; entangled && i < count; i++)
        constant_slot(decoder, 0);

    uint32_t spare = first_spare;
    for (const struct mir_instr *phi = block->first; phi != end; phi = phi->next, spare++)
        for (uint32_t i = 1; i + 1 < phi->operand_count; i += 2)
            emit(decoder,
                 (struct step){STEP_MOVE_FROM,
                               .out = entangled ? spare : virtual_slot(phi->operands[0].reg),
                               .in = {read_register(decoder, &phi->operands[i])},
                               .number = phi->operands[i + 1].block->number});
    spare = first_spare;
    for (const struct mir_instr *phi = block->first; phi != end; phi = phi->next, spare++) {
        if (entangled)
            write_register(decoder, &phi->operands[0], move(spare));
        if (decoder->trace)
            emit_trace(decoder, phi);
    }
    return end;
}

// A block with nowhere to go ends in a call that does not return, or is a test that just stops.
// An empty one stands for `unreachable`.
static struct step fall_through(const struct mir_block *block) {
    LIST_EACH (edge, &block->successors)
        if (edge->block == block->next)
            return jump(block, block->next);
    return (struct step){block->first ? STEP_FINISH : STEP_UNREACHABLE};
}

static void decode_block(struct decoder *decoder, const struct mir_block *block) {
    decoder->program->block_starts[block->number] = decoder->program->steps.count;
    if (!decoder->has_classes) {
        emit(decoder, (struct step){STEP_UNSUPPORTED});
        return;
    }
    for (const struct mir_instr *instr = decode_phis(decoder, block); instr; instr = instr->next)
        if (!mir_has(instr, MIR_OP_DEBUG) && !decode_instr(decoder, instr))
            emit(decoder, (struct step){STEP_UNSUPPORTED, .instr = instr});
    emit(decoder, fall_through(block));
}

struct program *hexagon_decode(struct arena *arena, const struct mir_function *function,
                               const struct program *original, bool trace) {
    struct program *program = ARENA_NEW(arena, struct program);
    program->function = function;
    program->block_starts = ARENA_ARRAY(arena, uint32_t, function->block_limit);
    read_extensions((original ? original->function : function)->parameters, program->extensions);
    program->cuts_immediates = original && !original->has_wide_immediates;
    if (original)
        program->symbols = (struct symbols){.inherited = &original->symbols,
                                            .global_count = original->symbols.global_count,
                                            .frame_count = original->symbols.frame_count};
    symbols_read_jump_tables(&program->symbols, arena, function);
    struct decoder decoder = decoder_open(arena, program, trace);
    MIR_EACH_BLOCK (block, function)
        decode_block(&decoder, block);
    emit(&decoder, (struct step){STEP_UNREACHABLE});
    program->callees_store =
        original ? original->callees_store
                 : program->loads && !program->describes_loads && !program->describes_stores;
    return program;
}
