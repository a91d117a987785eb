#include "oracles/exec/wave/opaque.h"

#include "core/support/rng.h"
#include "core/support/strings.h"

// The opcode, the constants and the shape. An SDWA op reads only a part of each source, so a pass
// may give it another register that agrees in that part.
static uint64_t identify(const struct op *op) {
    uint64_t identity = op->key;
    if (op->access)
        return identity;
    identity =
        rng_mix(identity + ((uint64_t)op->use_count << 48) + ((uint64_t)op->def_count << 32));
    if (amdgpu_is(op->instr, AMDGPU_SDWA))
        MIR_EACH_OPERAND (operand, op->instr)
            identity = rng_mix(identity + operand->reg);
    return identity;
}

static struct names count_opaque_ops(struct arena *arena, const struct wave_program *program) {
    struct names counts = {0};
    for (const struct op *op = program->ops; op < program->ops + program->op_count; op++) {
        if (!op_is_opaque(op))
            continue;
        uint64_t identity = identify(op);
        const char *key = arena_copy(arena, &identity, sizeof identity);
        uint32_t count = names_find(&counts, key, sizeof identity);
        names_set(&counts, arena, key, sizeof identity, count == NAME_ABSENT ? 1 : count + 1);
    }
    return counts;
}

static uint32_t count_of(const struct names *counts, const struct op *op) {
    uint64_t identity = identify(op);
    uint32_t count = names_find(counts, (const char *)&identity, sizeof identity);
    return count == NAME_ABSENT ? 0 : count;
}

static bool only_computes(const struct op *op) {
    return op_is_opaque(op) && op->def_count && !op->access && !op_has(op, TRAIT_EFFECT);
}

// An effect that is lost or repeated is wrong whatever it means.
static const char *find_changed_op(struct arena *arena, const struct wave_program *input,
                                   const struct wave_program *result) {
    struct names before = count_opaque_ops(arena, input), after = count_opaque_ops(arena, result);
    for (const struct op *op = result->ops; op < result->ops + result->op_count; op++)
        if (only_computes(op) ? count_of(&after, op) > count_of(&before, op)
                              : op_is_opaque(op) && !count_of(&before, op))
            return arena_printf(arena, "the pass made a %s, which is opaque",
                                op->instr->opcode->name);
    for (const struct op *op = input->ops; op < input->ops + input->op_count; op++)
        if (only_computes(op) && count_of(&after, op) < count_of(&before, op))
            return arena_printf(arena, "the pass removed a %s, which is opaque",
                                op->instr->opcode->name);
    return NULL;
}

static uint64_t digest_stack_operands(const struct mir_function *function) {
    uint64_t digest = 0;
    MIR_EACH_BLOCK (block, function)
        MIR_EACH_INSTR (instr, block)
            MIR_EACH_OPERAND (operand, instr)
                if (operand->kind == MIR_OPAQUE && (starts_with(operand->text, "%stack.") ||
                                                    starts_with(operand->text, "%fixed-stack.")))
                    digest += (uint64_t)constant_value(operand);
    return digest;
}

static uint64_t digest_inputs(const struct mir_function *function) {
    uint64_t digest = 0;
    LIST_EACH (input, &function->first->live_ins)
        digest += rng_mix(input->reg);
    return digest;
}

const char *find_opaque_change(struct arena *arena, const struct wave_program *input,
                               const struct wave_program *result) {
    const struct mir_function *before = input->layout.function, *after = result->layout.function;
    if (digest_stack_operands(before) != digest_stack_operands(after))
        return "the pass worked out the address of a stack object, which is opaque";
    if (digest_inputs(before) != digest_inputs(after))
        return "the pass changed the registers that the function takes";
    return find_changed_op(arena, input, result);
}
