#include "core/dag/validate.h"

enum { SLOT_IMMEDIATE = 1, SLOT_MEMORY = 3 }; // of MCOI::OperandType; a target's own come later

struct validation {
    struct arena *arena;
    const struct dag_target *target;
    const struct dag_node *nodes, *node;
    struct dag_problem *problem;
    uint32_t operand_count, result_count; // without glue
};

static bool refuse(const struct validation *check, uint32_t operand, const char *message) {
    check->problem->message = message;
    check->problem->operand = operand;
    return false;
}

static bool is_chain(const struct dag_operand *operand) {
    return operand->type == DAG_CHAIN && operand->kind <= DAG_ENTRY;
}

static bool has_operand(const struct validation *check, uint32_t index,
                        enum dag_operand_kind kind) {
    return index < check->operand_count && check->node->operands[index].kind == kind;
}

static bool check_results(const struct validation *check) {
    for (uint32_t i = 0; i < check->result_count; i++) {
        if (check->node->types[i] == DAG_GLUE)
            return refuse(check, DAG_NONE, "glue must be the last result");
        if (check->node->types[i] == DAG_CHAIN && i + 1 != check->result_count)
            return refuse(check, DAG_NONE, "only glue may follow a chain result");
    }
    return true;
}

static bool check_operands(const struct validation *check) {
    for (uint32_t i = 0; i < check->node->operand_count; i++) {
        const struct dag_operand *operand = &check->node->operands[i];
        if (operand->type == DAG_GLUE && (i < check->operand_count || operand->kind != DAG_RESULT))
            return refuse(check, i, "glue must be the last operand, and the result of a node");
        if (operand->kind == DAG_REGISTER && operand->type == DAG_CHAIN)
            return refuse(check, i, "a register cannot hold a chain");
    }
    return true;
}

static bool check_instruction_results(const struct validation *check) {
    const struct dag_node *node = check->node;
    const struct mir_opcode *opcode = node->opcode;
    uint32_t values = check->result_count -
                      (check->result_count && node->types[check->result_count - 1] == DAG_CHAIN);
    if (opcode->flags & MIR_OP_VARIADIC)
        return true;
    uint32_t most = opcode->def_count + opcode->implicit_def_count;
    if (values > most || (values < opcode->def_count && values < node->result_count))
        return refuse(check, DAG_NONE,
                      arena_printf(check->arena, "%s has %u explicit and %u implicit results",
                                   opcode->name, opcode->def_count, opcode->implicit_def_count));
    return true;
}

static bool check_instruction(const struct validation *check) {
    const struct dag_node *node = check->node;
    const struct mir_opcode *opcode = node->opcode;
    uint32_t wanted = opcode->slot_count - opcode->def_count;
    for (uint32_t i = 0; i < wanted; i++) {
        if (i >= check->operand_count || is_chain(&node->operands[i]))
            return refuse(check, i < node->operand_count ? i : DAG_NONE,
                          arena_printf(check->arena,
                                       "%s takes %u operands before its chain or glue",
                                       opcode->name, wanted));
        const struct mir_slot *slot = &opcode->slots[opcode->def_count + i];
        if (slot->type == SLOT_IMMEDIATE && node->operands[i].kind == DAG_RESULT)
            return refuse(check, i, "this operand must be an immediate");
        if (slot->type <= SLOT_MEMORY && slot->reg_class && node->operands[i].kind == DAG_IMMEDIATE)
            return refuse(check, i, "this operand must be a value or a register");
    }
    if (opcode->generic == MIR_REG_SEQUENCE &&
        (!has_operand(check, 0, DAG_IMMEDIATE) ||
         (uint64_t)node->operands[0].value >= check->target->class_count))
        return refuse(check, 0, "REG_SEQUENCE starts with the number of a register class");
    bool marks_call =
        opcode->id == check->target->call_setup || opcode->id == check->target->call_destroy;
    bool gives_chain = check->result_count && node->types[check->result_count - 1] == DAG_CHAIN;
    if ((marks_call || gives_chain) && !dag_chains_of(node).count)
        return refuse(check, DAG_NONE, "this instruction needs a chain operand");
    return check_instruction_results(check);
}

static bool gives_only_chain(const struct validation *check) {
    return check->result_count == 1 && check->node->types[0] == DAG_CHAIN;
}

static bool follows_chain(const struct validation *check) {
    return check->operand_count && is_chain(&check->node->operands[0]);
}

static bool check_token_factor(const struct validation *check) {
    for (uint32_t i = 0; i < check->node->operand_count; i++)
        if (!is_chain(&check->node->operands[i]))
            return refuse(check, i, "a TokenFactor joins only chains");
    return (check->node->result_count == 1 && gives_only_chain(check)) ||
           refuse(check, DAG_NONE, "a TokenFactor gives one chain");
}

// Whether a CopyToReg passes on a value that is in that physical register already.
static bool copies_in_place(const struct dag_node *nodes, const struct dag_node *copy) {
    if (copy->kind != DAG_COPY_TO_REG || copy->operands[2].kind != DAG_RESULT ||
        !mir_is_physical(dag_copied_register(copy)))
        return false;
    const struct dag_node *source = &nodes[copy->operands[2].value];
    if (source->kind == DAG_COPY_FROM_REG)
        return dag_copied_register(source) == dag_copied_register(copy);
    return source->opcode && copy->operands[2].detail >= source->opcode->def_count;
}

static bool check_copy_to_reg(const struct validation *check) {
    const struct dag_node *node = check->node;
    if (check->operand_count != 3 || !follows_chain(check) || !gives_only_chain(check) ||
        !has_operand(check, 1, DAG_REGISTER) || node->operands[2].type == DAG_CHAIN)
        return refuse(check, DAG_NONE,
                      "CopyToReg takes a chain, a register and a value, and gives a chain");
    if (copies_in_place(check->nodes, node) &&
        !check->target->register_holds(check->target, dag_copied_register(node),
                                       node->operands[2].type))
        return refuse(check, 1, "the register cannot hold a value of this type");
    return true;
}

static bool check_copy_from_reg(const struct validation *check) {
    const struct dag_node *node = check->node;
    if (check->operand_count != 2 || !follows_chain(check) ||
        !has_operand(check, 1, DAG_REGISTER) || check->result_count != 2 ||
        node->types[1] != DAG_CHAIN)
        return refuse(check, DAG_NONE,
                      "CopyFromReg takes a chain and a register, and gives a value and a chain");
    if (node->operands[1].type != node->types[0])
        return refuse(check, 1, "the register's type is not the result's");
    return node->types[0] != DAG_UNTYPED || mir_is_virtual(dag_copied_register(node)) ||
           refuse(check, 1, "only a virtual register can be untyped");
}

static bool check_inline_asm(const struct validation *check) {
    if (check->operand_count < DAG_ASM_FIRST_GROUP || !follows_chain(check) ||
        !gives_only_chain(check))
        return refuse(check, DAG_NONE,
                      "InlineAsm takes a chain, three leaves and its groups, and gives a chain");
    for (uint32_t i = DAG_ASM_FIRST_GROUP; i < check->operand_count;) {
        int64_t flags = check->node->operands[i].value;
        uint32_t end = i + 1 + dag_asm_group_size(flags);
        if (!has_operand(check, i, DAG_IMMEDIATE) || end > check->operand_count)
            return refuse(check, i, "a group is a flag word and as many operands as that counts");
        for (i++; i < end; i++)
            if (dag_asm_group_writes(flags) && !has_operand(check, i, DAG_REGISTER))
                return refuse(check, i, "an output or a clobber must be a register");
    }
    return true;
}

static bool check_marker(const struct validation *check) {
    return (follows_chain(check) && gives_only_chain(check)) ||
           refuse(check, DAG_NONE, "a Marker takes a chain first, and gives a chain");
}

static bool (*const kind_rules[DAG_KINDS])(const struct validation *check) = {
    [DAG_INSTRUCTION] = check_instruction, [DAG_TOKEN_FACTOR] = check_token_factor,
    [DAG_COPY_TO_REG] = check_copy_to_reg, [DAG_COPY_FROM_REG] = check_copy_from_reg,
    [DAG_INLINE_ASM] = check_inline_asm,   [DAG_MARKER] = check_marker,
};

bool dag_validate_node(struct arena *arena, const struct dag_target *target,
                       const struct dag_node *nodes, const struct dag_node *node,
                       struct dag_problem *problem) {
    struct validation check = {arena, target, nodes, node, problem};
    check.operand_count = node->operand_count - (dag_glued_to(node) != DAG_NONE);
    check.result_count = node->result_count - (node->types[node->result_count - 1] == DAG_GLUE);
    return check_results(&check) && check_operands(&check) && kind_rules[node->kind](&check);
}

static bool refuse_node(struct dag_problem *problem, uint32_t node, const char *message) {
    *problem = (struct dag_problem){message, node, DAG_NONE};
    return false;
}

static bool reads_register_twice(const struct dag_node *nodes, const struct dag_node *copy) {
    if (!copies_in_place(nodes, copy))
        return false;
    for (uint32_t above = dag_glued_to(copy); above != DAG_NONE;
         above = dag_glued_to(&nodes[above]))
        if (copies_in_place(nodes, &nodes[above]) &&
            dag_copied_register(&nodes[above]) == dag_copied_register(copy))
            return true;
    return false;
}

// A run of glued nodes goes by the index of its first.
struct run {
    uint32_t first, last, length, users_left;
};

static bool find_runs(const struct dag *dag, struct run *runs, struct dag_problem *problem) {
    for (uint32_t index = 0; index < dag->node_count; index++) {
        uint32_t above = dag_glued_to(&dag->nodes[index]);
        runs[index].first = above == DAG_NONE ? index : runs[above].first;
        struct run *run = &runs[runs[index].first];
        if (above != DAG_NONE && run->last != above)
            return refuse_node(problem, index, "this glue has another user");
        if (++run->length > DAG_MAX_GLUED)
            return refuse_node(problem, index, "at most 4096 nodes can be glued together");
        if (reads_register_twice(dag->nodes, &dag->nodes[index]))
            return refuse_node(problem, index, "glued nodes need two values of one register");
        run->last = index;
    }
    return true;
}

// The run that an operand comes from, unless that is its user's own.
static struct run *input_run(struct run *runs, uint32_t user, const struct dag_operand *operand) {
    if (operand->kind != DAG_RESULT || runs[operand->value].first == runs[user].first)
        return NULL;
    return &runs[runs[operand->value].first];
}

static bool check_runs_acyclic(struct arena *arena, const struct dag *dag, struct run *runs,
                               struct dag_problem *problem) {
    for (uint32_t index = 0; index < dag->node_count; index++)
        for (uint32_t i = 0; i < dag->nodes[index].operand_count; i++) {
            struct run *input = input_run(runs, index, &dag->nodes[index].operands[i]);
            if (input)
                input->users_left++;
        }
    LIST(struct run *) free_runs = {0};
    struct run *root = &runs[runs[dag->node_count - 1].first];
    if (!root->users_left)
        LIST_PUSH(arena, &free_runs, root);
    while (free_runs.count)
        for (uint32_t index = LIST_POP(&free_runs)->last; index != DAG_NONE;
             index = dag_glued_to(&dag->nodes[index]))
            for (uint32_t i = 0; i < dag->nodes[index].operand_count; i++) {
                struct run *input = input_run(runs, index, &dag->nodes[index].operands[i]);
                if (input && !--input->users_left)
                    LIST_PUSH(arena, &free_runs, input);
            }
    for (uint32_t index = dag->node_count; index--;)
        if (runs[index].users_left && runs[index].length > 1)
            return refuse_node(problem, runs[index].last,
                               "another node would have to come between glued nodes");
    return true;
}

bool dag_validate_shape(struct arena *arena, const struct dag *dag, struct dag_problem *problem) {
    for (uint32_t index = 0; index < dag->node_count; index++) {
        const struct dag_node *node = &dag->nodes[index];
        if (node->partner == DAG_NONE && dag_has_opcode(node, dag->target->call_setup))
            return refuse_node(problem, index, "this call sequence does not end");
        if (node->partner == DAG_NONE && dag_has_opcode(node, dag->target->call_destroy))
            return refuse_node(problem, index, "no call sequence is open on this chain");
    }
    struct run *runs = ARENA_ARRAY(arena, struct run, dag->node_count);
    return find_runs(dag, runs, problem) && check_runs_acyclic(arena, dag, runs, problem);
}

bool dag_validate(struct arena *arena, const struct dag *dag, struct dag_problem *problem) {
    for (problem->node = 0; problem->node < dag->node_count; problem->node++)
        if (!dag_validate_node(arena, dag->target, dag->nodes, &dag->nodes[problem->node], problem))
            return false;
    return dag_validate_shape(arena, dag, problem);
}
