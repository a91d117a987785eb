#include "oracles/sched/legality.h"

// What the checker knows of each node, including those that unfolding made.
struct fact {
    uint32_t first, last; // the steps that hold it, counted from 1
    // The nodes that give its values and its chain: itself, unless it was unfolded.
    uint32_t value_node, chain_node;
    uint32_t original;  // the DAG's node that writes what it writes, or DAG_NONE
    uint32_t enclosing; // the call sequence that its chain lies in, or DAG_NONE
};

// A physical register, and the last node of the unit whose value is in it.
struct holding {
    uint16_t reg;
    uint32_t value;
};

struct checker {
    const struct sched_graph *graph;
    const struct dag *dag;
    const struct sched_order *order;
    struct sched_violation *violation;
    struct arena *arena;
    struct fact *facts;
    LIST(struct holding) registers;
    uint32_t *saved; // by each unit that saves a register, plus 1
};

static bool violate(const struct checker *checker, uint32_t step, uint32_t node, const char *rule) {
    *checker->violation = (struct sched_violation){rule, step, node};
    return false;
}

static bool violate_at(const struct checker *checker, uint32_t node, const char *rule) {
    return violate(checker, checker->facts[node].first - 1, node, rule);
}

static void start_facts(struct checker *checker) {
    checker->facts = ARENA_ARRAY(checker->arena, struct fact, checker->order->node_count);
    for (uint32_t node = 0; node < checker->order->node_count; node++)
        checker->facts[node] = (struct fact){
            0, 0, node, node, node < checker->dag->node_count ? node : DAG_NONE, DAG_NONE};
    LIST_EACH (split, &checker->order->splits) {
        checker->facts[split->folded].value_node = split->operation;
        checker->facts[split->folded].chain_node = split->load;
        if (split->operation >= checker->dag->node_count)
            checker->facts[split->operation].original = split->folded;
    }
}

static bool check_presence(struct checker *checker) {
    uint32_t count = checker->order->steps.count;
    for (uint32_t position = 0; position < count; position++) {
        const struct sched_step *step = &checker->order->steps.items[position];
        if (step->node == DAG_NONE)
            continue;
        struct fact *fact = &checker->facts[step->node];
        if (step->kind == SCHED_CLONE && !fact->first)
            return violate(checker, position, step->node, "a clone comes before its original");
        if (step->kind != SCHED_CLONE && (fact->first || fact->value_node != step->node))
            return violate(checker, position, step->node, "a node is scheduled twice");
        fact->first = fact->first ? fact->first : position + 1;
        fact->last = position + 1;
    }
    for (uint32_t node = 0; node < checker->dag->node_count; node++) {
        const struct fact *fact = &checker->facts[node];
        if (!checker->facts[fact->value_node].first || !checker->facts[fact->chain_node].first)
            return violate(checker, count, node, "a node is never scheduled");
    }
    return true;
}

static bool check_operand(const struct checker *checker, uint32_t user,
                          const struct dag_operand *operand) {
    if (operand->kind != DAG_RESULT)
        return true;
    const struct fact *facts = checker->facts, *producer = &facts[operand->value];
    if (operand->type == DAG_CHAIN)
        return facts[producer->chain_node].last < facts[user].first ||
               violate_at(checker, user, "a node comes before the end of its chain");
    return facts[producer->value_node].first < facts[user].first ||
           violate_at(checker, user, "a value is used before it is computed");
}

static bool check_half(const struct checker *checker, uint32_t folded, uint32_t node,
                       const struct sched_half *half) {
    const struct fact *load = &checker->facts[checker->facts[folded].chain_node];
    for (uint32_t i = 0; i < half->operand_count; i++)
        if (half->sources[i] == SCHED_LOADED_VALUE) {
            if (load->first >= checker->facts[node].first)
                return violate_at(checker, node, "a value is used before it is computed");
        } else if (!check_operand(checker, node,
                                  &checker->dag->nodes[folded].operands[half->sources[i]])) {
            return false;
        }
    return true;
}

static bool check_edges(const struct checker *checker) {
    for (uint32_t index = 0; index < checker->dag->node_count; index++) {
        const struct fact *fact = &checker->facts[index];
        const struct sched_member *member = &checker->graph->members[index];
        if (fact->value_node != index) {
            if (!check_half(checker, index, fact->chain_node, &member->unfolding->load) ||
                !check_half(checker, index, fact->value_node, &member->unfolding->operation))
                return false;
            continue;
        }
        if (member->glued_to != DAG_NONE &&
            checker->facts[member->glued_to].last + 1 != fact->first)
            return violate_at(checker, index, "glued nodes are apart");
        const struct dag_node *node = &checker->dag->nodes[index];
        for (uint32_t i = 0; i < node->operand_count; i++)
            if (!check_operand(checker, index, &node->operands[i]))
                return false;
    }
    return true;
}

// Whether a call sequence that is still open is on the node's chain. Returns its start.
static uint32_t find_enclosing(const struct checker *checker, const struct dag_node *node) {
    uint32_t innermost = DAG_NONE;
    struct dag_chains chains = dag_chains_of(node);
    LIST_EACH (chain, &chains) {
        uint32_t start = dag_producer(chain);
        if (start != DAG_NONE &&
            !dag_has_opcode(&checker->dag->nodes[start], checker->dag->target->call_setup))
            start = checker->facts[start].enclosing;
        if (start != DAG_NONE && (innermost == DAG_NONE || start > innermost))
            innermost = start;
    }
    return innermost;
}

static void find_nesting(const struct checker *checker) {
    for (uint32_t index = 0; index < checker->dag->node_count; index++) {
        const struct dag_node *node = &checker->dag->nodes[index];
        checker->facts[index].enclosing = dag_has_opcode(node, checker->dag->target->call_destroy)
                                              ? checker->facts[node->partner].enclosing
                                              : find_enclosing(checker, node);
    }
}

static bool check_calls(const struct checker *checker) {
    find_nesting(checker);
    uint32_t open = DAG_NONE;
    LIST_EACH (step, &checker->order->steps) {
        if (step->node >= checker->dag->node_count)
            continue;
        uint32_t partner = checker->dag->nodes[step->node].partner;
        if (partner == DAG_NONE)
            continue;
        bool starts = step->node < partner;
        if (open != (starts ? checker->facts[step->node].enclosing : partner))
            return violate_at(checker, step->node, "call sequences interleave");
        open = starts ? step->node : checker->facts[partner].enclosing;
    }
    return true;
}

static struct holding *holding_of(struct checker *checker, uint16_t reg) {
    LIST_EACH (holding, &checker->registers) {
        if (holding->reg == reg)
            return holding;
    }
    LIST_PUSH(checker->arena, &checker->registers, (struct holding){reg, DAG_NONE});
    return &checker->registers.items[checker->registers.count - 1];
}

static uint32_t value_of(const struct checker *checker, uint32_t unit) {
    return checker->facts[checker->graph->units[unit].node].value_node;
}

static bool reads_own_values(struct checker *checker, const struct sched_unit *unit) {
    for (const struct sched_link *link = unit->preds; link < unit->preds + unit->pred_count; link++)
        if (link->reg && holding_of(checker, link->reg)->value != value_of(checker, link->unit))
            return false;
    return true;
}

// A copy of a register to itself leaves it as it was, and a copy from it names what is there.
static void apply_writes(struct checker *checker, const struct dag_node *node, uint32_t unit) {
    bool copies = node->kind == DAG_COPY_TO_REG || node->kind == DAG_COPY_FROM_REG;
    uint32_t source = node->kind == DAG_COPY_TO_REG ? dag_producer(&node->operands[2]) : DAG_NONE;
    LIST_EACH (holding, &checker->registers) {
        bool named = copies && dag_copied_register(node) == holding->reg;
        if (named && source != DAG_NONE &&
            holding->value == value_of(checker, checker->graph->members[source].unit))
            continue;
        if (named || dag_clobbers(checker->dag->target, node, holding->reg))
            holding->value = value_of(checker, unit);
    }
}

static bool check_register_step(struct checker *checker, uint32_t position) {
    const struct sched_step *step = &checker->order->steps.items[position];
    if (step->kind == SCHED_SAVE) {
        checker->saved[step->unit] = holding_of(checker, step->reg)->value + 1;
        return true;
    }
    if (step->kind == SCHED_RESTORE) {
        holding_of(checker, step->reg)->value = checker->saved[step->unit - 1] - 1;
        return checker->saved[step->unit - 1] ||
               violate(checker, position, DAG_NONE, "a register is restored before it is saved");
    }
    uint32_t original = checker->facts[step->node].original;
    if (original == DAG_NONE)
        return true;
    const struct sched_member *member = &checker->graph->members[original];
    if (member->glued_to == DAG_NONE &&
        !reads_own_values(checker, &checker->graph->units[member->unit]))
        return violate(checker, position, step->node,
                       "a physical register is overwritten before its use");
    apply_writes(checker, &checker->dag->nodes[original], member->unit);
    return true;
}

static bool check_registers(struct checker *checker) {
    for (uint32_t unit = 0; unit < checker->graph->unit_count; unit++)
        for (uint32_t i = 0; i < checker->graph->units[unit].pred_count; i++)
            if (checker->graph->units[unit].preds[i].reg)
                holding_of(checker, checker->graph->units[unit].preds[i].reg);
    if (!checker->registers.count)
        return true;
    checker->saved = ARENA_ARRAY(checker->arena, uint32_t, checker->order->unit_count);
    for (uint32_t position = 0; position < checker->order->steps.count; position++)
        if (!check_register_step(checker, position))
            return false;
    return true;
}

bool sched_order_is_legal(struct arena *arena, const struct sched_graph *graph,
                          const struct sched_order *order, struct sched_violation *violation) {
    struct checker checker = {graph, graph->dag, order, violation, arena};
    start_facts(&checker);
    return check_presence(&checker) && check_edges(&checker) && check_calls(&checker) &&
           check_registers(&checker);
}
