#include "oracles/exec/wave/provenance.h"

struct guard {
    struct wave_observer observer;
    bool *is_bounded; // for each scalar slot: it holds a subset of some earlier EXEC
};

static bool is_bounded(const struct guard *guard, const struct wave *wave, struct place place) {
    if (place.is_vector)
        return false;
    if (place.slot >= wave->program->layout.first_constant)
        return !wave_read_mask(wave, place).bits;
    return place.slot < SLOT_VCC || guard->is_bounded[place.slot];
}

static bool result_is_bounded(const struct guard *guard, const struct wave *wave,
                              const struct op *op) {
    if (op->is.kind == OP_SCALAR_COPY)
        return is_bounded(guard, wave, op->uses[0]);
    if (op->is.kind != OP_SCALAR_LOGIC)
        return op->is.kind == OP_INITIALIZE_EXEC ||
               (op->is.kind == OP_VECTOR_COMPARE && !op->permitted);
    bool first = is_bounded(guard, wave, op->uses[0]) && !op_has(op, TRAIT_INVERTS_FIRST);
    bool second =
        (op_has(op, TRAIT_SAVES_EXEC) || is_bounded(guard, wave, op->uses[op->is.arity - 1])) &&
        !op_has(op, TRAIT_INVERTS_SECOND);
    return !op_has(op, TRAIT_INVERTS_RESULT) &&
           (op->is.variant == WORD_AND ? first || second : first && second);
}

static void follow_step(const struct wave_observer *observer, struct wave *wave,
                        const struct op *op, struct lanes lanes) {
    (void)lanes;
    const struct guard *guard = (const struct guard *)observer;
    if (!op->def_count || op->defs[0].is_vector)
        return;
    bool bounded = result_is_bounded(guard, wave, op);
    if (op_has(op, TRAIT_WRITES_EXEC) && !bounded)
        wave_give_up(wave, "it writes a mask to EXEC that does not come from EXEC");
    for (uint32_t word = 0; word < op->defs[0].words; word++)
        guard->is_bounded[op->defs[0].slot + word] = bounded || op_has(op, TRAIT_SAVES_EXEC);
}

const struct wave_observer *provenance_guard(const struct wave_program *program) {
    struct arena *arena = program->layout.arena;
    struct guard *guard = ARENA_NEW(arena, struct guard);
    *guard =
        (struct guard){{follow_step}, ARENA_ARRAY(arena, bool, program->layout.first_constant)};
    return &guard->observer;
}
