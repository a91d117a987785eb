#include "core/dag/build.h"

#include <string.h>

// A node's operands, opcode and types lie side by side, and those bytes are its key.
static size_t store_contents(struct arena *arena, struct dag_node *node) {
    uint32_t heading[] = {node->opcode ? DAG_KINDS + node->opcode->id : node->kind,
                          node->operand_count};
    size_t operands_size = node->operand_count * sizeof *node->operands;
    size_t types_size = node->result_count * sizeof *node->types;
    size_t size = operands_size + types_size + sizeof heading;
    char *bytes = arena_alloc(arena, size);
    if (operands_size)
        memcpy(bytes, node->operands, operands_size);
    node->operands = (struct dag_operand *)bytes;
    node->types = memcpy(bytes + operands_size, node->types, types_size);
    memcpy(bytes + operands_size + types_size, heading, sizeof heading);
    return size;
}

uint32_t dag_add(struct dag_builder *builder, const struct dag_node *node) {
    struct dag_node added = *node;
    size_t key_size = store_contents(builder->arena, &added);
    const char *key = (const char *)added.operands;
    if (added.types[added.result_count - 1] != DAG_GLUE) {
        uint32_t twin = names_find(&builder->known, key, key_size);
        if (twin != NAME_ABSENT) {
            if (added.order < builder->nodes.items[twin].order)
                builder->nodes.items[twin].order = added.order;
            return twin;
        }
        names_set(&builder->known, builder->arena, key, key_size, builder->nodes.count);
    }
    added.used = 0;
    added.writes_physical = dag_next_write(&added, &(struct dag_write_cursor){0});
    for (uint32_t i = 0; i < added.operand_count; i++)
        added.writes_physical |= added.operands[i].kind == DAG_REGMASK;
    added.partner = DAG_NONE;
    LIST_PUSH(builder->arena, &builder->nodes, added);
    return builder->nodes.count - 1;
}

static void mark_uses(struct dag_node *nodes, uint32_t root) {
    for (uint32_t index = root + 1; index--;) {
        const struct dag_node *node = &nodes[index];
        for (uint32_t i = 0; (node->used || index == root) && i < node->operand_count; i++)
            if (node->operands[i].kind == DAG_RESULT)
                nodes[node->operands[i].value].used |= 1U << node->operands[i].detail;
    }
}

static uint32_t drop_unused(struct arena *arena, struct dag_node *nodes, uint32_t root) {
    uint32_t *moved_to = ARENA_ARRAY(arena, uint32_t, root + 1);
    uint32_t count = 0;
    for (uint32_t index = 0; index <= root; index++) {
        struct dag_node *node = &nodes[index];
        if (!node->used && index != root)
            continue;
        for (uint32_t i = 0; i < node->operand_count; i++)
            if (node->operands[i].kind == DAG_RESULT)
                node->operands[i].value = moved_to[node->operands[i].value];
        moved_to[index] = count;
        nodes[count++] = *node;
    }
    return count;
}

// The innermost call sequence that is open on a chain.
struct nesting {
    uint32_t depth, start;
};

static struct nesting nesting_before(const struct dag_node *node, const struct nesting *after) {
    struct nesting deepest = {0};
    struct dag_chains chains = dag_chains_of(node);
    LIST_EACH (chain, &chains) {
        if (chain->kind == DAG_RESULT && after[chain->value].depth > deepest.depth)
            deepest = after[chain->value];
    }
    return deepest;
}

static void pair_calls(struct arena *arena, struct dag *dag) {
    struct nesting *after = ARENA_ARRAY(arena, struct nesting, dag->node_count);
    for (uint32_t index = 0; index < dag->node_count; index++) {
        struct dag_node *node = &dag->nodes[index];
        struct nesting open = after[index] = nesting_before(node, after);
        if (dag_has_opcode(node, dag->target->call_setup)) {
            after[index] = (struct nesting){open.depth + 1, index};
        } else if (dag_has_opcode(node, dag->target->call_destroy) && open.depth &&
                   dag->nodes[open.start].partner == DAG_NONE) {
            node->partner = open.start;
            dag->nodes[open.start].partner = index;
            after[index] = nesting_before(&dag->nodes[open.start], after);
        }
    }
}

void dag_finish(struct dag_builder *builder, uint32_t root, struct dag *dag) {
    dag->nodes = builder->nodes.items;
    mark_uses(dag->nodes, root);
    dag->node_count = drop_unused(builder->arena, dag->nodes, root);
    pair_calls(builder->arena, dag);
    *builder = (struct dag_builder){builder->arena};
}
