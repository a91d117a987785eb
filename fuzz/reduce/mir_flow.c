// Edits of control flow. Each changes edges and branches, and then `mend_flow` removes what can no
// longer be reached, and adds a jump wherever a block can no longer fall through.
#include "core/analysis/dominators.h"
#include "fuzz/reduce/mir_edits.h"

#include <string.h>

#define NO_PATH UINT32_MAX

struct surgery {
    struct mir_function *function;
    const struct mir_instr *jump; // one of the function's own, to copy; or NULL
};

bool is_phi(const struct mir_instr *instr) {
    return mir_has(instr, MIR_OP_DESCRIBED) || instr->opcode->generic
               ? mir_is_phi(instr)
               : strcmp(instr->opcode->name, "G_PHI") == 0;
}

// The first operand that names `block`, or any block if that is NULL.
static struct mir_operand *find_block_operand(const struct mir_instr *instr,
                                              const struct mir_block *block) {
    MIR_EACH_OPERAND (operand, instr)
        if (operand->kind == MIR_BLOCK && (!block || operand->block == block))
            return operand;
    return NULL;
}

static bool has_successor(const struct mir_block *block, const struct mir_block *successor) {
    LIST_EACH (edge, &block->successors)
        if (edge->block == successor)
            return true;
    return false;
}

bool is_branch(const struct mir_instr *instr) {
    if (mir_has(instr, MIR_OP_INDIRECT_BRANCH))
        return true;
    const struct mir_operand *target = find_block_operand(instr, NULL);
    if (!target || is_phi(instr))
        return false;
    return mir_has(instr, MIR_OP_DESCRIBED) ? mir_has(instr, MIR_OP_TERMINATOR)
                                            : has_successor(instr->block, target->block);
}

// The one successor that no branch names, or NULL.
static struct mir_block *find_fallthrough(const struct mir_block *block) {
    struct mir_block *unnamed = NULL;
    LIST_EACH (edge, &block->successors) {
        const struct mir_instr *instr = block->last;
        while (instr &&
               (is_phi(instr) || !find_block_operand(instr, edge->block) || !is_branch(instr)))
            instr = instr->previous;
        if (!instr && unnamed)
            return NULL;
        if (!instr)
            unnamed = edge->block;
    }
    return block->last && mir_has(block->last, MIR_OP_BARRIER) ? NULL : unnamed;
}

// The unconditional branch that ends a block, or NULL.
static struct mir_instr *find_jump(const struct mir_block *block) {
    struct mir_instr *last = block->last;
    if (!last || !last->operand_count || last->operands[0].kind != MIR_BLOCK || !is_branch(last))
        return NULL;
    bool is_jump =
        mir_has(last, MIR_OP_DESCRIBED) ? mir_has(last, MIR_OP_BARRIER) : !find_fallthrough(block);
    return is_jump ? last : NULL;
}

static struct surgery begin_surgery(struct mir_function *function) {
    struct surgery surgery = {function};
    for (struct mir_block *block = function->first; block && !surgery.jump; block = block->next)
        surgery.jump = find_jump(block);
    return surgery;
}

// For each block, the length of the shortest path to an exit.
static uint32_t *measure_paths(const struct mir_function *function) {
    uint32_t *lengths = ARENA_ARRAY(function->arena, uint32_t, function->block_limit);
    LIST(const struct mir_block *) queue = {0};
    MIR_EACH_BLOCK (block, function) {
        lengths[block->number] = block->successors.count ? NO_PATH : 0;
        if (!block->successors.count)
            LIST_PUSH(function->arena, &queue, block);
    }
    for (uint32_t done = 0; done < queue.count; done++) {
        const struct mir_block *block = queue.items[done];
        LIST_EACH (predecessor, &block->predecessors) {
            if (lengths[(*predecessor)->number] == NO_PATH) {
                lengths[(*predecessor)->number] = lengths[block->number] + 1;
                LIST_PUSH(function->arena, &queue, *predecessor);
            }
        }
    }
    return lengths;
}

uint64_t weigh_paths(const struct mir_function *function) {
    const uint32_t *to_exit = measure_paths(function);
    uint64_t sum = 0;
    MIR_EACH_BLOCK (block, function)
        sum += to_exit[block->number] == NO_PATH ? 1ULL << 44 : to_exit[block->number];
    return sum;
}

static void remove_stale_inputs(struct mir_instr *phi) {
    for (uint32_t i = phi->operand_count - 1; i >= 2 && i < phi->operand_count; i -= 2) {
        if (phi->operands[i].kind == MIR_BLOCK &&
            !has_successor(phi->operands[i].block, phi->block)) {
            mir_remove_operand(phi, i);
            mir_remove_operand(phi, i - 1);
        }
    }
}

static void remove_unreachable_blocks(struct mir_function *function) {
    struct block_order order = order_blocks(function->arena, function);
    for (struct mir_block *block = function->first, *next; block; block = next) {
        next = block->next;
        if (!order_reaches(&order, block))
            mir_block_erase(block);
    }
    MIR_EACH_BLOCK (block, function) {
        MIR_EACH_INSTR_SAFE (instr, block) {
            if (is_phi(instr))
                remove_stale_inputs(instr);
            MIR_EACH_OPERAND (operand, instr)
                if (operand->kind == MIR_BLOCK && !order_reaches(&order, operand->block) &&
                    instr->block)
                    mir_remove(instr);
        }
    }
}

static bool mend_flow(const struct surgery *surgery) {
    remove_unreachable_blocks(surgery->function);
    MIR_EACH_BLOCK (block, surgery->function) {
        struct mir_block *successor = find_fallthrough(block);
        if (!successor || successor == block->next)
            continue;
        if (!surgery->jump)
            return false;
        struct mir_instr *jump = mir_instr_clone(surgery->function, surgery->jump);
        jump->flags = 0;
        jump->annotations = NULL;
        jump->operands[0].block = successor;
        mir_insert(block, NULL, jump);
    }
    return true;
}

static bool is_value_needed(const struct mir_operand *def) {
    MIR_EACH_REFERENCE (operand, def->instr->block->function, def->reg)
        if (operand->instr != def->instr)
            return true;
    return false;
}

// Some branches, such as SI_IF, also define a value.
static bool can_lose_branches(const struct mir_block *block) {
    MIR_EACH_INSTR (instr, block)
        MIR_EACH_OPERAND (operand, instr)
            if (mir_is_def(operand) && mir_is_virtual(operand->reg) && is_branch(instr) &&
                is_value_needed(operand))
                return false;
    return true;
}

static void remove_branches(struct mir_block *block, const struct mir_instr *kept) {
    MIR_EACH_INSTR_SAFE (instr, block)
        if (instr != kept && is_branch(instr))
            mir_remove(instr);
}

static struct mir_block *choose_successor(const struct mir_block *block, const uint32_t *to_exit,
                                          enum way way) {
    struct mir_block *chosen = block->successors.items[0].block;
    LIST_EACH (edge, &block->successors)
        if ((to_exit[edge->block->number] < to_exit[chosen->number]) == (way != WAY_FROM_EXIT))
            chosen = edge->block;
    return chosen;
}

static void keep_successor(struct mir_block *block, struct mir_block *kept) {
    struct mir_instr *jump = find_jump(block);
    remove_branches(block, jump);
    if (jump)
        jump->operands[0].block = kept;
    while (block->successors.count)
        mir_remove_edge(block, block->successors.items[0].block);
    mir_add_edge(block, kept);
}

static bool has_choice(const struct mir_block *block) {
    const struct mir_instr *jump = find_jump(block);
    const struct mir_instr *other = jump ? jump->previous : block->last;
    return block->successors.count > 1 || (block->successors.count && other && is_branch(other));
}

static bool closes_loop(const struct dominators *dominators, const struct mir_block *block) {
    LIST_EACH (edge, &block->successors)
        if (dominates(dominators, edge->block, block))
            return true;
    return false;
}

bool fold_branches(struct mir_function *function, struct sites *sites) {
    struct surgery surgery = begin_surgery(function);
    const uint32_t *to_exit = measure_paths(function);
    struct dominators dominators = find_dominators(function->arena, function);
    // The entry is a site, so that blocks that were unreachable from the start go too.
    MIR_EACH_BLOCK (block, function) {
        bool folds = has_choice(block) && can_lose_branches(block) &&
                     (sites->variant != WAY_OUT_OF_LOOP || closes_loop(&dominators, block));
        if ((folds || block == function->first) && sites_take(sites) && folds)
            keep_successor(block, choose_successor(block, to_exit, sites->variant));
    }
    return mend_flow(&surgery);
}

// Gives each PHI of `block` an input from `added`, equal to the one from `model`.
static void copy_inputs(struct mir_block *block, const struct mir_block *model,
                        struct mir_block *added) {
    for (struct mir_instr *phi = block->first; phi && is_phi(phi); phi = phi->next) {
        const struct mir_operand *source = find_block_operand(phi, model);
        if (source && source > phi->operands) {
            mir_add_operand(block->function, phi, source[-1]);
            mir_add_operand(block->function, phi, mir_block_operand(added));
        }
    }
}

// Makes `from` go straight to `to`, where it went by way of `via`.
static void skip_block(struct mir_block *from, struct mir_block *via, struct mir_block *to) {
    MIR_EACH_INSTR (instr, from)
        MIR_EACH_OPERAND (operand, instr)
            if (operand->kind == MIR_BLOCK && operand->block == via && is_branch(instr))
                operand->block = to;
    if (!has_successor(from, to))
        copy_inputs(to, via, from);
    mir_remove_edge(from, via);
    mir_add_edge(from, to);
}

// Folding a branch cannot keep the body of a loop that tests at its head. This does.
bool cut_loops(struct mir_function *function, struct sites *sites) {
    struct surgery surgery = begin_surgery(function);
    struct dominators dominators = find_dominators(function->arena, function);
    const uint32_t *to_exit = measure_paths(function);
    MIR_EACH_BLOCK (latch, function) {
        struct mir_block *head =
            latch->successors.count == 1 ? latch->successors.items->block : NULL;
        if (head && head->successors.count > 1 && dominates(&dominators, head, latch) &&
            sites_take(sites))
            skip_block(latch, head, choose_successor(head, to_exit, WAY_TO_EXIT));
    }
    return mend_flow(&surgery);
}

static bool is_empty(const struct mir_block *block) {
    return !block->first || block->first == find_jump(block);
}

bool bypass_blocks(struct mir_function *function, struct sites *sites) {
    struct surgery surgery = begin_surgery(function);
    MIR_EACH_BLOCK (block, function) {
        struct mir_block *next =
            block->successors.count == 1 ? block->successors.items->block : block;
        if (next != block && block->previous && is_empty(block) && sites_take(sites))
            while (block->predecessors.count)
                skip_block(block->predecessors.items[0], block, next);
    }
    return mend_flow(&surgery);
}

// Whether the block's only predecessor can take its instructions.
static bool can_merge(const struct mir_block *block) {
    const struct mir_block *host =
        block->predecessors.count == 1 ? *block->predecessors.items : block;
    if (host == block || !block->previous || host->successors.count != 1 || has_choice(host))
        return false;
    const struct mir_instr *terminator = mir_first_terminator(host);
    return !terminator || terminator == find_jump(host) ||
           block->first == mir_first_terminator(block);
}

static void merge_block(struct mir_block *host, struct mir_block *block) {
    const struct mir_opcode *copy = mir_generic_opcode(host->function->target, MIR_COPY);
    remove_branches(host, NULL);
    mir_remove_edge(host, block);
    for (struct mir_instr *instr; (instr = block->first);) {
        // Without its links, an instruction leaves the rest of its bundle as it is.
        uint32_t flags = instr->flags;
        instr->flags = 0;
        mir_remove(instr);
        instr->flags = flags;
        if (is_phi(instr) && instr->operand_count > 1)
            MIR_BUILD(host, NULL, copy, instr->operands[0], instr->operands[1]);
        else
            mir_insert(host, NULL, instr);
    }
    while (block->successors.count) {
        struct mir_block *successor = block->successors.items[0].block;
        copy_inputs(successor, block, host);
        mir_remove_edge(block, successor);
        mir_add_edge(host, successor);
    }
}

bool merge_blocks(struct mir_function *function, struct sites *sites) {
    struct surgery surgery = begin_surgery(function);
    MIR_EACH_BLOCK (block, function)
        if (can_merge(block) && sites_take(sites))
            merge_block(block->predecessors.items[0], block);
    return mend_flow(&surgery);
}

bool remove_jumps(struct mir_function *function, struct sites *sites) {
    MIR_EACH_BLOCK (block, function) {
        struct mir_instr *jump = find_jump(block);
        if (jump && jump->operands[0].block == block->next && sites_take(sites))
            mir_remove(jump);
    }
    return true;
}
