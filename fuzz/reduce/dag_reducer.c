// An edit changes nodes in place, and the DAG is then built again, which drops whatever the root no
// longer reaches. The reader refuses a DAG that breaks a rule.
#include "fuzz/reduce/dag_reducer.h"

#include "core/dag/build.h"

#include <string.h>

enum { ALL_SCHEDULERS = (1 << DAG_SCHEDULERS) - 1 };

// The function comes first, so a draft is one.
struct draft {
    struct dag_function function;
    struct arena *arena;
};

static void normalize(struct arena *arena, struct dag *dag, uint32_t root) {
    struct dag_builder builder = {arena};
    uint32_t *moved_to = ARENA_ARRAY(arena, uint32_t, root + 1);
    for (uint32_t index = 0; index <= root; index++) {
        struct dag_node *node = &dag->nodes[index];
        for (uint32_t i = 0; i < node->operand_count; i++)
            if (node->operands[i].kind == DAG_RESULT)
                node->operands[i].value = moved_to[node->operands[i].value];
        moved_to[index] = dag_add(&builder, node);
    }
    dag_finish(&builder, moved_to[root], dag);
}

static void remove_operand(struct dag_node *node, uint32_t index) {
    node->operand_count--;
    memmove(&node->operands[index], &node->operands[index + 1],
            (node->operand_count - index) * sizeof *node->operands);
}

// Replaces a result with a leaf of its type. Glue has none, and goes.
static void cut_edge(struct dag_node *node, uint32_t index) {
    struct dag_operand *operand = &node->operands[index];
    if (operand->type == DAG_GLUE || (node->kind == DAG_TOKEN_FACTOR && node->operand_count > 1))
        remove_operand(node, index);
    else if (operand->type == DAG_CHAIN)
        *operand = (struct dag_operand){.type = DAG_CHAIN, .kind = DAG_ENTRY};
    else if (operand->type != DAG_UNTYPED)
        *operand =
            (struct dag_operand){mir_virtual(0), .type = operand->type, .kind = DAG_REGISTER};
}

static const struct dag_operand *find_input(const struct dag_node *node, uint16_t type) {
    for (uint32_t i = 0; i < node->operand_count; i++)
        if (node->operands[i].kind == DAG_RESULT && node->operands[i].type == type)
            return &node->operands[i];
    return NULL;
}

// Nodes are visited in order, so a doomed node's own inputs already lead to survivors.
static void bypass_doomed(const struct dag *dag, const bool *doomed, struct dag_node *node) {
    for (uint32_t i = node->operand_count; i--;) {
        uint32_t producer = dag_producer(&node->operands[i]);
        if (producer == DAG_NONE || !doomed[producer])
            continue;
        const struct dag_operand *input = find_input(&dag->nodes[producer], node->operands[i].type);
        if (input)
            node->operands[i] = *input;
        else
            cut_edge(node, i);
    }
}

static bool remove_nodes_of(struct arena *arena, struct dag *dag, struct sites *sites) {
    bool *doomed = ARENA_ARRAY(arena, bool, dag->node_count);
    for (uint32_t index = 0; index < dag->node_count; index++) {
        uint32_t partner = dag->nodes[index].partner;
        doomed[index] = partner < index ? doomed[partner] : sites_take(sites);
        bypass_doomed(dag, doomed, &dag->nodes[index]);
    }
    uint32_t root = dag->node_count - 1;
    const struct dag_operand *chain =
        doomed[root] ? find_input(&dag->nodes[root], DAG_CHAIN) : NULL;
    root = chain ? dag_producer(chain) : root;
    while (root && doomed[root])
        root--;
    normalize(arena, dag, root);
    return true;
}

static bool remove_edges_of(struct arena *arena, struct dag *dag, struct sites *sites) {
    for (struct dag_node *node = dag->nodes; node < dag->nodes + dag->node_count; node++) {
        uint32_t needed = node->opcode ? node->opcode->slot_count - node->opcode->def_count
                          : node->kind == DAG_TOKEN_FACTOR ? 1
                                                           : UINT32_MAX;
        for (uint32_t i = node->operand_count; i--;) {
            bool is_result = node->operands[i].kind == DAG_RESULT;
            if ((is_result || i >= needed) && sites_take(sites))
                is_result ? cut_edge(node, i) : remove_operand(node, i);
        }
    }
    normalize(arena, dag, dag->node_count - 1);
    return true;
}

static bool simplify_nodes_of(struct arena *arena, struct dag *dag, struct sites *sites) {
    for (struct dag_node *node = dag->nodes; node < dag->nodes + dag->node_count; node++) {
        if (node->name && sites_take(sites))
            node->name = NULL;
        if (node->order && sites_take(sites))
            node->order = 0;
        if ((node->latency || node->pipe || node->prefers_ilp) && sites_take(sites))
            node->latency = node->pipe = node->prefers_ilp = 0;
        for (uint32_t i = 0; node->opcode && !node->opcode->generic && i < node->operand_count; i++)
            if (node->operands[i].kind == DAG_IMMEDIATE && node->operands[i].value &&
                sites_take(sites))
                node->operands[i].value = 0;
    }
    normalize(arena, dag, dag->node_count - 1);
    return true;
}

static bool simplify_tuning_of(struct arena *arena, struct dag *dag, struct sites *sites) {
    (void)arena;
    struct dag_tuning *tuning = &dag->tuning;
    for (unsigned option = 0; option < DAG_OPTIONS; option++)
        if (tuning->options[option] != dag_options[option].initial && sites_take(sites))
            tuning->options[option] = dag_options[option].initial;
    uint32_t kept = 0;
    LIST_EACH (limit, &tuning->limits)
        if (!sites_take(sites))
            tuning->limits.items[kept++] = *limit;
    tuning->limits.count = kept;
    if (tuning->hazards.width && sites_take(sites))
        tuning->hazards = (struct dag_hazards){0};
    if (dag->exit != DAG_RETURNS && sites_take(sites))
        dag->exit = DAG_RETURNS;
    tuning->schedulers = tuning->schedulers ? tuning->schedulers : ALL_SCHEDULERS;
    for (unsigned scheduler = 0; scheduler < DAG_SCHEDULERS; scheduler++)
        if (tuning->schedulers >> scheduler & 1 && sites_take(sites))
            tuning->schedulers &= ~(1U << scheduler);
    return tuning->schedulers;
}

enum { NODES, EDGES, NODE_DETAILS, TUNING };

static bool edit_each_dag(void *any, struct sites *sites) {
    static bool (*const dag_edits[])(struct arena *arena, struct dag *dag, struct sites *sites) = {
        [NODES] = remove_nodes_of,
        [EDGES] = remove_edges_of,
        [NODE_DETAILS] = simplify_nodes_of,
        [TUNING] = simplify_tuning_of,
    };
    struct draft *draft = any;
    bool ok = true;
    LIST_EACH (dag, &draft->function.dags)
        ok &= dag_edits[sites->variant](draft->arena, dag, sites);
    return ok;
}

static bool remove_dags(void *draft, struct sites *sites) {
    struct dag_function *function = draft;
    uint32_t kept = 0;
    LIST_EACH (dag, &function->dags)
        if (!sites_take(sites))
            function->dags.items[kept++] = *dag;
    function->dags.count = kept;
    return kept;
}

static struct dag copy_dag(struct arena *arena, struct dag dag) {
    dag.nodes = arena_copy(arena, dag.nodes, dag.node_count * sizeof *dag.nodes);
    for (struct dag_node *node = dag.nodes; node < dag.nodes + dag.node_count; node++) {
        node->operands =
            arena_copy(arena, node->operands, node->operand_count * sizeof *node->operands);
        node->types = arena_copy(arena, node->types, node->result_count * sizeof *node->types);
    }
    dag.tuning.limits.capacity = dag.tuning.limits.count;
    dag.tuning.limits.items = arena_copy(arena, dag.tuning.limits.items,
                                         dag.tuning.limits.count * sizeof(struct dag_limit));
    return dag;
}

static void *copy_function(struct arena *arena, const void *any) {
    const struct dag_function *function = any;
    struct draft *copy = ARENA_NEW(arena, struct draft);
    *copy = (struct draft){{function->name, function->target}, arena};
    LIST_EACH (dag, &function->dags)
        LIST_PUSH(arena, &copy->function.dags, copy_dag(arena, *dag));
    return copy;
}

static uint64_t weigh_dag(const struct dag *dag) {
    enum { NODE_WEIGHT = 1 << 20, EDGE_WEIGHT = 4 };
    const struct dag_tuning *tuning = &dag->tuning;
    uint64_t weight = tuning->limits.count + tuning->hazards.width + dag->exit +
                      __builtin_popcount(tuning->schedulers ? tuning->schedulers : ALL_SCHEDULERS);
    for (unsigned option = 0; option < DAG_OPTIONS; option++)
        weight += tuning->options[option] != dag_options[option].initial;
    for (const struct dag_node *node = dag->nodes; node < dag->nodes + dag->node_count; node++) {
        weight += NODE_WEIGHT + (node->name != NULL) + (node->order != 0) + node->latency +
                  node->pipe + node->prefers_ilp;
        for (uint32_t i = 0; i < node->operand_count; i++)
            weight += node->operands[i].kind == DAG_RESULT ? EDGE_WEIGHT
                                                           : 1 + (node->operands[i].value != 0);
    }
    return weight;
}

static uint64_t weigh_function(const void *draft) {
    uint64_t weight = 0;
    LIST_EACH (dag, &((const struct dag_function *)draft)->dags)
        weight += weigh_dag(dag);
    return weight;
}

static uint32_t count_nodes(const void *draft) {
    uint32_t count = 0;
    LIST_EACH (dag, &((const struct dag_function *)draft)->dags)
        count += dag->node_count;
    return count;
}

static const struct edit edits[] = {
    {STAGE_SHRINK, "DAGs", remove_dags},
    {STAGE_SHRINK, "tuning", edit_each_dag, TUNING},
    {STAGE_SHRINK, "nodes", edit_each_dag, NODES},
    {STAGE_SHRINK, "edges", edit_each_dag, EDGES},
    {STAGE_SHRINK, "details", edit_each_dag, NODE_DETAILS},
    {0},
};

const struct reducer dag_reducer = {edits, copy_function, weigh_function, count_nodes};
