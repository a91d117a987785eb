// Turns instructions into ops.
#include "core/support/strings.h"
#include "oracles/exec/wave/lanes.h"
#include "oracles/exec/wave/memory.h"

#include <string.h>

// An operand adds at most itself and three forgotten parts; an instruction, a few places more.
enum { PLACES_AN_OPERAND = 4, EXTRA_PLACES = 4, PLACES_A_BATCH = 256 };

struct decoder {
    struct arena *arena;
    struct wave_program *program;
    const struct semantics_cache *semantics;
    unsigned reading;
    struct place *next, *end; // room for the places of ops
    const char *refusal;      // why the function cannot be run, or NULL
};

static void refuse(struct decoder *decoder, const struct mir_instr *instr, const char *problem) {
    if (!decoder->refusal)
        decoder->refusal = arena_printf(decoder->arena, "%s %s", instr->opcode->name, problem);
}

static void reserve_places(struct decoder *decoder, const struct mir_instr *instr) {
    size_t needed = (size_t)PLACES_AN_OPERAND * instr->operand_count + EXTRA_PLACES;
    if (decoder->next && (size_t)(decoder->end - decoder->next) >= needed)
        return;
    decoder->next = ARENA_ARRAY(decoder->arena, struct place, needed + PLACES_A_BATCH);
    decoder->end = decoder->next + needed + PLACES_A_BATCH;
}

static struct op *start_op(struct decoder *decoder, const struct mir_instr *instr,
                           struct semantics semantics) {
    reserve_places(decoder, instr);
    struct op *op = &decoder->program->ops[decoder->program->op_count++];
    *op = (struct op){.is = semantics, .uses = decoder->next, .instr = instr};
    return op;
}

static struct place place_of(struct decoder *decoder, const struct mir_operand *operand) {
    struct place place = layout_place(&decoder->program->layout, operand);
    if (!place.words)
        refuse(decoder, operand->instr, "has a register of a kind that is not modelled");
    return place;
}

static bool is_exec(struct place place) {
    return !place.is_vector && place.slot < SLOT_VCC;
}

// Uses, then definitions, then forgotten places are added in that order.
static void add_use(struct decoder *decoder, struct op *op, struct place place) {
    op->is.traits |= is_exec(place) ? TRAIT_READS_EXEC : 0;
    *decoder->next++ = place;
    op->use_count++;
}

static void add_implicit_uses(struct decoder *decoder, struct op *op, uint32_t first) {
    for (uint32_t i = first; i < op->instr->operand_count; i++) {
        const struct mir_operand *operand = &op->instr->operands[i];
        if (mir_is_use(operand) && !is_lane_control(decoder->program->gpu, operand))
            add_use(decoder, op, place_of(decoder, operand));
    }
}

static void forget(struct decoder *decoder, struct op *op, struct place place) {
    if (!place.words || !place.halves)
        return;
    place.ends_value = true;
    *decoder->next++ = place;
    op->forgotten_count++;
}

static void forget_other_parts(struct decoder *decoder, struct op *op,
                               const struct mir_operand *def) {
    struct place part = place_of(decoder, def);
    if (!part.words)
        return;
    struct place below = decoder->program->layout.virtuals[mir_virtual_index(def->reg)];
    struct place above = below, other_half = part;
    above.slot = part.slot + part.words;
    above.words = (uint8_t)(below.slot + below.words - above.slot);
    below.words = (uint8_t)(part.slot - below.slot);
    other_half.halves ^= BOTH_HALVES;
    forget(decoder, op, below);
    forget(decoder, op, above);
    forget(decoder, op, other_half);
}

static void add_defs(struct decoder *decoder, struct op *op) {
    bool has_undef_flag = false;
    op->defs = decoder->next;
    MIR_EACH_OPERAND (operand, op->instr) {
        if (!mir_is_def(operand))
            continue;
        if (op_is_opaque(op) && amdgpu_is_exec(decoder->program->gpu, operand->reg))
            refuse(decoder, op->instr, "writes EXEC in a way that is not modelled");
        if (is_lane_control(decoder->program->gpu, operand))
            continue;
        struct place place = place_of(decoder, operand);
        op->is.traits |= is_exec(place) ? TRAIT_WRITES_EXEC : 0;
        *decoder->next++ = place;
        op->def_count++;
        has_undef_flag |= operand->flags & MIR_UNDEF;
    }
    op->forgotten = decoder->next;
    if (op->is.kind == OP_UNDEFINE) {
        op->forgotten = op->defs;
        op->forgotten_count = op->def_count;
        op->def_count = 0;
    }
    if (!has_undef_flag)
        return;
    MIR_EACH_OPERAND (operand, op->instr)
        if (mir_is_def(operand) && operand->flags & MIR_UNDEF && mir_is_virtual(operand->reg))
            forget_other_parts(decoder, op, operand);
}

// Opaque instructions.

static bool names_vector(const struct op *op) {
    for (uint32_t i = 0; i < (uint32_t)op->use_count + op->def_count; i++)
        if (op->uses[i].is_vector)
            return true;
    return false;
}

static bool asm_has_effects(const struct mir_instr *instr) {
    enum { FLAGS_OPERAND = 1, HAS_SIDE_EFFECTS = 1, MAY_STORE = 16 };
    return mir_is(instr, MIR_INLINEASM) && instr->operand_count > FLAGS_OPERAND &&
           constant_value(&instr->operands[FLAGS_OPERAND]) & (HAS_SIDE_EFFECTS | MAY_STORE);
}

// Only accesses that keep their order may share the digest of memory.
static bool may_be_reordered(const struct mir_instr *instr) {
    if (instr->annotations && instr->annotations->memory_count)
        return !starts_with(instr->annotations->memory[0], "(volatile ");
    return !amdgpu_is(instr, AMDGPU_SCRATCH);
}

// Operands before `first_use` have been dealt with.
static void finish_opaque(struct decoder *decoder, struct op *op, uint32_t first_use) {
    const struct mir_instr *instr = op->instr;
    op->key = op->is.hash;
    for (uint32_t i = first_use; i < instr->operand_count; i++) {
        const struct mir_operand *operand = &instr->operands[i];
        if (!operand->reg) {
            uint64_t value = (uint64_t)constant_value(operand);
            uint32_t salted = op->key + (uint32_t)value + (uint32_t)(value >> 32) * 3;
            op->key = SCRAMBLED(salted);
        } else if (!mir_is_def(operand) && !is_lane_control(decoder->program->gpu, operand)) {
            add_use(decoder, op, place_of(decoder, operand));
        }
    }
    add_defs(decoder, op);
    if (op->is.kind == OP_SCALAR_OPAQUE && names_vector(op))
        op->is.kind = OP_VECTOR_OPAQUE;
    if (asm_has_effects(instr))
        op->is.traits |= TRAIT_EFFECT;
    if (decoder->reading & READ_FOR_ANY_PASS && may_be_reordered(instr)) {
        op->is.traits &= ~(TRAIT_READS_MEMORY | TRAIT_WRITES_MEMORY);
        decode_access(decoder->arena, op);
    }
}

static void decode_opaque(struct decoder *decoder, const struct mir_instr *instr,
                          struct semantics semantics) {
    if (semantics.kind == OP_UNSUPPORTED ||
        (builds_tuple(instr->opcode) && decoder->reading & READ_FOR_ANY_PASS))
        refuse(decoder, instr, "cannot be executed");
    else
        finish_opaque(decoder, start_op(decoder, instr, semantics), 0);
}

// Instructions with semantics.

// The explicit uses are the values, each after its modifiers if it has any; then any mask; then
// more modifiers.
struct operand_shape {
    const struct mir_operand *first;
    uint32_t count, stride, used;
};

static struct operand_shape find_shape(const struct mir_instr *instr, struct semantics semantics) {
    uint32_t end = count_explicit(instr), start = 0;
    while (start < end && mir_is_def(&instr->operands[start]))
        start++;
    struct operand_shape shape = {instr->operands + start, end - start};
    shape.stride = shape.count > 2U * semantics.arity ? 2 : 1;
    shape.used = shape.stride * semantics.arity;
    return shape;
}

static bool has_modifiers(const struct operand_shape *shape, bool has_mask) {
    for (uint32_t i = 0; i < shape->count; i++) {
        bool is_value =
            i < shape->used ? (i + 1) % shape->stride == 0 : has_mask && i == shape->used;
        if (!is_value && (shape->first[i].kind != MIR_IMMEDIATE || shape->first[i].imm))
            return true;
    }
    return false;
}

// Whether the operands are what the op's executor takes for granted.
static bool is_well_formed(const struct op *op) {
    switch (op->is.kind) {
    case OP_KILL:
    case OP_INITIALIZE_EXEC:
        return op->is.variant != AMDGPU_INIT_WHOLE_WAVE || op->def_count;
    case OP_VECTOR_ARITHMETIC:
    case OP_VECTOR_SELECT:
    case OP_COUNT_LOWER_LANES:
    case OP_WRITE_LANE:
        return op->def_count == 1 && op->defs[0].is_vector && op->defs[0].words == 1 &&
               op->use_count >= op->is.arity + op_has(op, TRAIT_READS_MASK);
    case OP_SCALAR_SELECT:
        return op->def_count && !op->defs[0].is_vector && op->use_count > 2;
    case OP_SET_INACTIVE:
        return op->def_count && op->defs[0].is_vector;
    case OP_COPY:
        return op->def_count;
    case OP_SCALAR_ARITHMETIC:
        return op->def_count && op->defs[0].words == 1 && !names_vector(op);
    default:
        return op->def_count && !op->defs[0].is_vector;
    }
}

// When si-wqm gives V_SET_INACTIVE its mask, the operand stays marked undef.
static void add_mask_use(struct decoder *decoder, struct op *op, struct mir_operand mask) {
    if (op->is.kind == OP_SET_INACTIVE && mir_is_virtual(mask.reg) &&
        mir_is_def(mir_first_reference(op->instr->block->function, mask.reg)))
        mask.flags &= ~MIR_UNDEF;
    add_use(decoder, op, place_of(decoder, &mask));
}

static bool decode_modelled(struct decoder *decoder, const struct mir_instr *instr,
                            struct semantics semantics) {
    struct operand_shape shape = find_shape(instr, semantics);
    bool has_mask = semantics.traits & TRAIT_READS_MASK && shape.count > shape.used;
    if (shape.count < shape.used ||
        (shape.count > semantics.arity && has_modifiers(&shape, has_mask)))
        return false;
    struct op *op = start_op(decoder, instr, semantics);
    for (uint32_t i = shape.stride - 1; i < shape.used; i += shape.stride)
        add_use(decoder, op, place_of(decoder, &shape.first[i]));
    if (has_mask)
        add_mask_use(decoder, op, shape.first[shape.used]);
    if (op_has(op, TRAIT_KEEPS_DESTINATION))
        add_use(decoder, op, place_of(decoder, &instr->operands[0]));
    if (op_has(op, TRAIT_SAVES_EXEC))
        op->is.traits |= TRAIT_READS_EXEC | TRAIT_WRITES_EXEC;
    add_implicit_uses(decoder, op, (uint32_t)(shape.first - instr->operands) + shape.count);
    add_defs(decoder, op);
    if (!is_well_formed(op)) {
        decoder->program->op_count--;
        return false;
    }
    if (op->is.kind == OP_COPY)
        op->is.kind = op->defs[0].is_vector   ? OP_VECTOR_COPY
                      : op->uses[0].is_vector ? OP_READ_FIRST_LANE
                                              : OP_SCALAR_COPY;
    return true;
}

// The index of the next vector that an instruction reads, or 0.
static uint32_t find_vector_use(const struct decoder *decoder, const struct mir_instr *instr,
                                uint32_t from) {
    for (uint32_t i = from; i < instr->operand_count; i++)
        if (mir_is_use(&instr->operands[i]) &&
            amdgpu_bank(decoder->program->gpu, instr->block->function, instr->operands[i].reg) !=
                AMDGPU_SGPR)
            return i;
    return 0;
}

// A shuffle's uses are the value for lanes that it skips, and the source. A DPP instruction that is
// more than a move becomes a shuffle and an opaque op.
static bool decode_shuffle(struct decoder *decoder, const struct mir_instr *instr,
                           struct semantics semantics) {
    bool has_old = semantics.variant != SHUFFLE_SWIZZLE;
    uint32_t old = find_vector_use(decoder, instr, 1);
    uint32_t source = has_old && old ? find_vector_use(decoder, instr, old + 1) : old;
    const struct shuffle *shuffle = shuffle_decode(decoder->arena, instr, semantics.variant);
    if (!shuffle || !source || !mir_is_def(&instr->operands[0]))
        return false;
    struct place result = place_of(decoder, &instr->operands[0]);
    if (!result.is_vector || result.words != 1 ||
        place_of(decoder, &instr->operands[source]).words != 1)
        return false;
    struct op *op = start_op(decoder, instr, semantics);
    op->shuffle = shuffle;
    add_use(decoder, op, place_of(decoder, &instr->operands[old]));
    add_use(decoder, op, place_of(decoder, &instr->operands[source]));
    if (!has_old || starts_with(instr->opcode->name, "V_MOV_B32")) {
        add_defs(decoder, op);
        return true;
    }
    struct place shuffled = {SLOT_SHUFFLED, 1, BOTH_HALVES, true, true};
    op->defs = decoder->next;
    op->def_count = 1;
    *decoder->next++ = shuffled;
    op = start_op(decoder, instr, opaque_semantics(instr->opcode));
    add_use(decoder, op, shuffled);
    finish_opaque(decoder, op, source + 1);
    return true;
}

static bool decode_branch(struct decoder *decoder, const struct mir_instr *instr,
                          struct semantics semantics) {
    if (!instr->operand_count || instr->operands[0].kind != MIR_BLOCK)
        return false;
    struct op *op = start_op(decoder, instr, semantics);
    op->target = decoder->program->block_indices[instr->operands[0].block->number];
    add_implicit_uses(decoder, op, 1);
    return true;
}

// An initializer acts on entry, so it reads the input that its operand was copied from.
static void note_initializer(struct decoder *decoder, struct op *op) {
    const struct mir_instr *instr = op->instr;
    const struct mir_function *function = instr->block->function;
    if (decoder->program->initializer || instr->block != function->first)
        refuse(decoder, instr, "is repeated, or lies outside the entry block");
    decoder->program->initializer = op;
    if (op->is.variant != AMDGPU_INIT_EXEC_FROM_INPUT || !mir_is_virtual(instr->operands[0].reg))
        return;
    const struct mir_instr *copy = mir_unique_def(function, instr->operands[0].reg);
    if (copy && mir_is(copy, MIR_COPY) && mir_is_physical(copy->operands[1].reg))
        *(struct place *)op->uses = place_of(decoder, &copy->operands[1]);
    else
        refuse(decoder, instr, "reads something other than an input");
}

static bool decode_known(struct decoder *decoder, const struct mir_instr *instr,
                         struct semantics semantics) {
    switch (semantics.kind) {
    case OP_NOTHING:
        return true;
    case OP_UNDEFINE:
        if (!(decoder->reading & READ_WITHOUT_IMPLICIT_DEFS))
            add_defs(decoder, start_op(decoder, instr, semantics));
        return true;
    case OP_EARLY_TERMINATE:
        start_op(decoder, instr, semantics);
        return true;
    case OP_UNSUPPORTED:
    case OP_SCALAR_OPAQUE:
    case OP_VECTOR_OPAQUE:
    case OP_RETURN:
        decode_opaque(decoder, instr, semantics);
        return true;
    case OP_SHUFFLE:
        return decode_shuffle(decoder, instr, semantics);
    case OP_BRANCH:
        return decode_branch(decoder, instr, semantics);
    default:
        return decode_modelled(decoder, instr, semantics);
    }
}

static void decode_instr(struct decoder *decoder, const struct mir_instr *instr) {
    struct wave_program *program = decoder->program;
    struct semantics semantics = semantics_of(decoder->semantics, instr->opcode);
    if (decode_known(decoder, instr, semantics)) {
        program->has_kills |= semantics.kind == OP_KILL;
        if (semantics.kind == OP_INITIALIZE_EXEC)
            note_initializer(decoder, &program->ops[program->op_count - 1]);
    } else if (semantics.kind == OP_SET_INACTIVE ||
               (semantics.kind == OP_COPY && !mir_is(instr, MIR_KILL))) {
        refuse(decoder, instr, "has operands that are not modelled");
    } else {
        decode_opaque(decoder, instr, opaque_semantics(instr->opcode));
    }
}

static bool can_fall_through(const struct mir_block *block) {
    LIST_EACH (edge, &block->successors)
        if (edge->block == block->next)
            return true;
    return false;
}

static void allocate(struct wave_program *program, struct arena *arena,
                     const struct mir_function *function) {
    uint32_t most_ops = 0;
    program->block_indices = ARENA_ARRAY(arena, uint32_t, function->block_limit);
    MIR_EACH_BLOCK (block, function) {
        program->block_indices[block->number] = program->block_count++;
        MIR_EACH_INSTR (instr, block)
            most_ops += 1 + amdgpu_is(instr, AMDGPU_DPP);
    }
    program->ops = ARENA_ARRAY(arena, struct op, most_ops);
    program->blocks = ARENA_ARRAY(arena, struct op_block, program->block_count);
}

struct wave_program *program_decode(struct arena *arena, const struct mir_function *function,
                                    unsigned reading, const char **reason) {
    struct wave_program *program = ARENA_NEW(arena, struct wave_program);
    program->gpu = amdgpu_of(function->target);
    layout_start(&program->layout, arena, function);
    allocate(program, arena, function);
    struct decoder decoder = {arena, program, semantics_cache_of(function->target), reading};
    struct op_block *decoded = program->blocks;
    MIR_EACH_BLOCK (block, function) {
        uint32_t first = program->op_count;
        MIR_EACH_INSTR (instr, block)
            decode_instr(&decoder, instr);
        *decoded++ = (struct op_block){first, program->op_count, can_fall_through(block), block};
    }
    *reason = function->first ? decoder.refusal : "the function is empty";
    return *reason ? NULL : program;
}
