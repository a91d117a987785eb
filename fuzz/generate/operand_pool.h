// The registers, classes and operands that one operation sequence draws from.
//
// The operand logic is about registers that are equal, nested or overlapping, and among tens of
// thousands those hardly ever meet by chance. So a sequence keeps to a few related ones.
#pragma once

#include "core/support/rng.h"
#include "oracles/operands/sequence.h"

enum { POOL_REGS = 10, POOL_SUBREGS = 4, POOL_CLASSES = 4 };

struct operand_pool {
    const struct mir_function *scope;
    mir_reg regs[POOL_REGS];
    uint32_t subregs[POOL_SUBREGS], classes[POOL_CLASSES];
    uint32_t vreg_count, virtual_percent, flag_percent;
};

struct operand_pool pool_new(const struct mir_function *scope, struct rng *rng);

// `near` may be NULL. Otherwise its registers, and their parts, are favoured.
mir_reg pool_reg(const struct operand_pool *pool, struct rng *rng, const struct mir_instr *near);
// `flags` says whether it is a def and whether it is implicit; the other flags are drawn.
struct mir_operand pool_register(const struct operand_pool *pool, struct rng *rng,
                                 const struct mir_instr *near, uint32_t flags);
struct mir_operand pool_non_register(const struct operand_pool *pool, struct rng *rng);
struct mir_operand pool_word(struct rng *rng, enum vocabulary vocabulary);

// Any opcode of the target, with more weight on the few that are tied, variadic or calls.
const struct mir_opcode *pool_opcode(const struct operand_pool *pool, struct rng *rng);
