#include "core/passes/wqm/split.h"

#include "core/mir/operands/registers.h"

// Live physical registers. With each one it holds all of its parts, so that they can outlive it.
struct live_set {
    const struct amdgpu *gpu;
    struct mir_function *function;
    LIST(mir_reg) regs;
};

static void add_one(struct live_set *live, mir_reg reg) {
    LIST_EACH (known, &live->regs)
        if (*known == reg)
            return;
    LIST_PUSH(live->function->arena, &live->regs, reg);
}

static void add_with_parts(struct live_set *live, mir_reg reg, mir_lanes lanes) {
    if (amdgpu_is_reserved(live->gpu, live->function, reg))
        return;
    struct mir_target *target = live->function->target;
    const struct mir_register *described = mir_register(target, reg);
    if (lanes == MIR_ALL_LANES || !described->part_count)
        add_one(live, reg);
    for (uint32_t i = 0; i < described->part_count; i++)
        if (mir_subreg(target, described->parts[i].subreg)->lanes & lanes)
            add_one(live, described->parts[i].reg);
}

static bool clobbers(struct mir_target *target, const struct mir_operand *operand, mir_reg reg) {
    return operand->kind == MIR_REGMASK ? mir_regmask_clobbers(target, operand->regmask, reg)
                                        : mir_regs_overlap(target, reg, operand->reg);
}

static void step_back(struct live_set *live, const struct mir_instr *instr) {
    if (mir_has(instr, MIR_OP_DEBUG))
        return;
    MIR_EACH_OPERAND (operand, instr) {
        if (operand->kind != MIR_REGMASK && !(mir_is_physical(operand->reg) && mir_is_def(operand)))
            continue;
        for (uint32_t i = live->regs.count; i-- > 0;)
            if (clobbers(live->function->target, operand, live->regs.items[i]))
                live->regs.items[i] = LIST_POP(&live->regs);
    }
    MIR_EACH_OPERAND (operand, instr)
        if (mir_is_physical(operand->reg) && mir_reads_reg(operand))
            add_with_parts(live, operand->reg, MIR_ALL_LANES);
}

static bool is_part_of_another(const struct live_set *live, mir_reg reg) {
    LIST_EACH (other, &live->regs)
        if (mir_reg_contains(live->function->target, *other, reg))
            return true;
    return false;
}

static void find_live_ins(const struct amdgpu *gpu, struct mir_block *block) {
    struct live_set live = {gpu, block->function};
    LIST_EACH (edge, &block->successors)
        LIST_EACH (live_in, &edge->block->live_ins)
            add_with_parts(&live, live_in->reg, live_in->lanes);
    MIR_EACH_INSTR_REVERSE (instr, block)
        step_back(&live, instr);
    LIST_EACH (reg, &live.regs)
        if (!is_part_of_another(&live, *reg))
            mir_add_live_in(block, *reg);
}

static void move_edges(struct mir_block *from, struct mir_block *to) {
    while (from->successors.count) {
        struct mir_edge edge = from->successors.items[0];
        mir_append_edge(to, edge.block, edge.probability);
        mir_remove_edge(from, edge.block);
        for (struct mir_instr *phi = edge.block->first; phi && mir_is(phi, MIR_PHI);
             phi = phi->next)
            MIR_EACH_OPERAND (operand, phi)
                if (operand->kind == MIR_BLOCK && operand->block == from)
                    operand->block = to;
    }
}

void split_after(const struct amdgpu *gpu, struct mir_instr *last) {
    if (!last->next)
        return;
    struct mir_block *head = last->block;
    struct mir_block *tail = mir_block_new(head->function, head);
    tail->name = head->name;

    // The instructions stay on their reference lists and in their bundles.
    tail->first = last->next;
    tail->last = head->last;
    tail->first->previous = last->next = NULL;
    head->last = last;
    MIR_EACH_INSTR (instr, tail)
        instr->block = tail;

    move_edges(head, tail);
    mir_add_edge(head, tail);
    find_live_ins(gpu, tail);
}
