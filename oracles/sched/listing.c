#include "oracles/sched/listing.h"

#include "core/dag/print.h"

void sched_print_step(struct text *out, const struct sched_graph *graph,
                      const struct sched_step *step) {
    static const char *const prefixes[] = {"", "clone ", "save ", "restore "};
    const struct dag *dag = graph->dag;
    text_puts(out, prefixes[step->kind]);
    if (step->node == DAG_NONE)
        text_printf(out, "$%s", mir_register(dag->target->mir, step->reg)->name);
    else if (step->node < dag->node_count)
        dag_print_node(out, dag->target, dag->nodes, step->node);
    else
        text_printf(out, "unfolded %s", step->opcode->name);
}

struct pressure {
    uint32_t now, peak;
};

static void add_pressure(struct pressure *pressure, int change) {
    pressure->now += change;
    if (pressure->now > pressure->peak)
        pressure->peak = pressure->now;
}

struct pressure_walk {
    const struct dag_target *target;
    const struct dag_node *nodes;
    uint32_t *live; // a bit for each result of each node
    struct pressure total, *by_class;
};

static void set_live(struct pressure_walk *walk, uint32_t index, uint32_t result, bool live) {
    const struct dag_node *node = &walk->nodes[index];
    bool is_physical = node->opcode && result >= node->opcode->def_count;
    if (is_physical || (walk->live[index] >> result & 1) == live)
        return;
    uint16_t reg_class = sched_result_class(walk->target, node, result);
    if (reg_class == DAG_NO_CLASS)
        return;
    walk->live[index] ^= 1U << result;
    add_pressure(&walk->total, live ? 1 : -1);
    add_pressure(&walk->by_class[reg_class], live ? 1 : -1);
}

static void print_pressure(struct text *out, struct arena *arena, const struct dag_target *target,
                           const struct sched_result *result) {
    struct pressure_walk walk = {
        target, result->nodes, ARENA_ARRAY(arena, uint32_t, result->order.node_count),
        .by_class = ARENA_ARRAY(arena, struct pressure, target->class_count)};
    for (uint32_t position = result->order.steps.count; position--;) {
        uint32_t index = result->order.steps.items[position].node;
        if (index == DAG_NONE)
            continue;
        const struct dag_node *node = &result->nodes[index];
        for (uint32_t i = 0; i < node->result_count; i++)
            set_live(&walk, index, i, false);
        for (uint32_t i = 0; i < node->operand_count; i++)
            if (node->operands[i].kind == DAG_RESULT)
                set_live(&walk, dag_producer(&node->operands[i]), node->operands[i].detail, true);
    }
    text_printf(out, "  peak pressure %u", walk.total.peak);
    for (uint32_t id = 0; id < target->class_count; id++)
        if (walk.by_class[id].peak)
            text_printf(out, ", %s %u", mir_class(target->mir, id)->name, walk.by_class[id].peak);
    text_putc(out, '\n');
}

void sched_print_order(struct text *out, struct arena *arena, const struct sched_graph *graph,
                       const struct sched_result *result) {
    LIST_EACH (step, &result->order.steps) {
        text_puts(out, "  ");
        sched_print_step(out, graph, step);
        LIST_EACH (split, &result->order.splits) {
            if (step->node != split->load && step->node != split->operation)
                continue;
            text_puts(out, "  # half of ");
            dag_print_name(out, graph->dag->nodes, split->folded);
        }
        text_putc(out, '\n');
    }
    print_pressure(out, arena, graph->dag->target, result);
}

static void print_dot_unit(struct text *out, struct arena *arena, const struct sched_graph *graph,
                           uint32_t unit, uint32_t place) {
    text_printf(out, place ? "  u%u [label=\"#%u\\l" : "  u%u [label=\"unfolded\\l", unit, place);
    LIST(uint32_t) nodes = {0};
    for (uint32_t node = graph->units[unit].node; node != DAG_NONE;
         node = graph->members[node].glued_to)
        LIST_PUSH(arena, &nodes, node);
    while (nodes.count) {
        dag_print_node(out, graph->dag->target, graph->dag->nodes, LIST_POP(&nodes));
        text_puts(out, "\\l");
    }
    text_puts(out, "\"];\n");
}

static void print_dot_edge(struct text *out, const struct sched_graph *graph, uint32_t unit,
                           const struct sched_link *link) {
    text_printf(out, "  u%u -> u%u", link->unit, unit);
    if (link->reg)
        text_printf(out, " [color=red, label=\"$%s\"]",
                    mir_register(graph->dag->target->mir, link->reg)->name);
    else if (link->kind == SCHED_CHAIN)
        text_puts(out, " [color=blue, style=dashed]");
    text_puts(out, ";\n");
}

void sched_print_dot(struct text *out, struct arena *arena, const char *title,
                     const struct sched_graph *graph, const struct sched_order *order) {
    uint32_t *places = ARENA_ARRAY(arena, uint32_t, order->unit_count), placed = 0;
    LIST_EACH (step, &order->steps) {
        if (!places[step->unit])
            places[step->unit] = ++placed;
    }
    text_puts(out, "digraph {\n  label=\"");
    for (const char *c = title; *c; c++)
        text_printf(out, *c == '"' || *c == '\\' ? "\\%c" : "%c", *c);
    text_puts(out, "\";\n  node [shape=box, fontname=monospace];\n");
    for (uint32_t unit = 0; unit < graph->unit_count; unit++) {
        print_dot_unit(out, arena, graph, unit, places[unit]);
        for (uint32_t i = 0; i < graph->units[unit].pred_count; i++)
            print_dot_edge(out, graph, unit, &graph->units[unit].preds[i]);
    }
    text_puts(out, "}\n");
}
