#include "core/dag/print.h"

#include <string.h>

void dag_print_name(struct text *out, const struct dag_node *nodes, uint32_t index) {
    if (nodes[index].name)
        text_puts(out, nodes[index].name);
    else
        text_printf(out, "t%u", index);
}

static void print_register(struct text *out, const struct dag_target *target, mir_reg reg) {
    if (mir_is_virtual(reg))
        text_printf(out, "%%%u", mir_virtual_index(reg));
    else
        text_printf(out, "$%s", reg ? mir_register(target->mir, reg)->name : "noreg");
}

static void print_leaf(struct text *out, const struct dag_target *target,
                       const struct dag_operand *operand) {
    bool is_register = operand->kind == DAG_REGISTER;
    if (is_register) {
        print_register(out, target, (mir_reg)operand->value);
    } else {
        text_puts(out, operand->kind == DAG_SYMBOL ? "@" : "");
        text_int(out, operand->value);
    }
    const char *type = target->types[operand->type].name;
    if (is_register && operand->type == DAG_UNTYPED && mir_is_virtual((mir_reg)operand->value))
        type = mir_class(target->mir, operand->detail)->name;
    if (strcmp(type, "i32") != 0)
        text_printf(out, ":%s", type);
}

static void print_operand(struct text *out, const struct dag_target *target,
                          const struct dag_node *nodes, const struct dag_operand *operand) {
    if (operand->kind == DAG_RESULT) {
        dag_print_name(out, nodes, dag_producer(operand));
        if (operand->detail)
            text_printf(out, ":%u", operand->detail);
    } else if (operand->kind == DAG_ENTRY) {
        text_puts(out, "entry");
    } else if (operand->kind == DAG_REGMASK) {
        text_printf(out, "regmask:%s", mir_regmask(target->mir, (uint32_t)operand->value)->name);
    } else {
        print_leaf(out, target, operand);
    }
}

void dag_print_node(struct text *out, const struct dag_target *target, const struct dag_node *nodes,
                    uint32_t index) {
    const struct dag_node *node = &nodes[index];
    dag_print_name(out, nodes, index);
    text_printf(out, " = %s", node->opcode ? node->opcode->name : dag_kind_names[node->kind]);
    for (uint32_t i = 0; i < node->operand_count; i++) {
        text_puts(out, i ? ", " : " ");
        print_operand(out, target, nodes, &node->operands[i]);
    }
    for (uint32_t i = 0; i < node->result_count; i++)
        text_printf(out, "%s %s", i ? "," : " ->", target->types[node->types[i]].name);
}

static void print_attributes(struct text *out, const struct dag *dag, const struct dag_node *node) {
    if (node->order)
        text_printf(out, " order=%u", node->order);
    if (node->latency)
        text_printf(out, " latency=%u", node->latency - 1U);
    if (node->pipe && dag->tuning.hazards.width)
        text_printf(out, " pipe=%u", node->pipe - 1U);
    if (node->prefers_ilp)
        text_puts(out, " ilp=1");
}

static void print_tuning(struct text *out, const struct dag *dag) {
    const struct dag_tuning *tuning = &dag->tuning;
    for (unsigned scheduler = 0; scheduler < DAG_SCHEDULERS; scheduler++)
        if (tuning->schedulers >> scheduler & 1)
            text_printf(out, "  scheduler %s\n", dag_scheduler_names[scheduler]);
    for (unsigned option = 0; option < DAG_OPTIONS; option++)
        if (tuning->options[option] != dag_options[option].initial)
            text_printf(out, "  option %s %u\n", dag_options[option].name, tuning->options[option]);
    LIST_EACH (limit, &tuning->limits)
        text_printf(out, "  limit %s %u\n", mir_class(dag->target->mir, limit->reg_class)->name,
                    limit->limit);
    if (!tuning->hazards.width)
        return;
    text_printf(out, "  hazards %u", tuning->hazards.width);
    for (unsigned pipe = 0; pipe < tuning->hazards.pipe_count; pipe++)
        text_printf(out, " %u", tuning->hazards.busy_cycles[pipe]);
    text_putc(out, '\n');
}

void dag_print_function(struct text *out, const struct dag_function *function) {
    text_puts(out, "function ");
    for (const char *c = function->name; *c; c++)
        text_putc(out, (unsigned char)*c <= ' ' || strchr("#,=", *c) ? '_' : *c);
    text_putc(out, '\n');
    LIST_EACH (dag, &function->dags) {
        text_printf(out, "dag %s\n", dag_exit_names[dag->exit]);
        print_tuning(out, dag);
        for (uint32_t index = 0; index < dag->node_count; index++) {
            text_puts(out, "  ");
            dag_print_node(out, dag->target, dag->nodes, index);
            print_attributes(out, dag, &dag->nodes[index]);
            text_putc(out, '\n');
        }
    }
}
