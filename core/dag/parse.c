#include "core/dag/parse.h"

#include "core/dag/build.h"
#include "core/dag/validate.h"
#include "core/mir/text/cursor.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct parser {
    struct arena *arena;
    const struct dag_target *target;
    struct cursor cursor;
    dag_function_list *functions;
    struct dag_function *function; // the one being read, or NULL

    struct dag dag;
    const char *dag_start; // NULL outside a DAG
    struct dag_builder builder;
    struct names nodes_by_name;
    LIST(const char *) places; // of each node of the builder, for messages about the finished DAG
    uint32_t root;
    // The node being read.
    LIST(struct dag_operand) operands;
    LIST(struct span) operand_words;
};

static bool expected(struct parser *parser, struct span found, const char *wanted) {
    if (!found.length)
        return cursor_fail(&parser->cursor, found.chars, "expected %s", wanted);
    for (const char *c = found.chars; c < found.chars + found.length; c++)
        if (!isascii(*c))
            return cursor_fail(&parser->cursor, c, "expected %s, found a non-ASCII character",
                               wanted);
    return cursor_fail(&parser->cursor, found.chars, "expected %s, found '%.*s'", wanted,
                       SPAN_ARGS(found));
}

// Commas count as spaces, and "=" is a word of its own. The word is empty at the end of the line.
static struct span read_word(struct parser *parser) {
    const char *start = parser->cursor.at + strspn(parser->cursor.at, " \t,");
    size_t length = *start == '=' ? 1 : strcspn(start, " \t,=#\n");
    parser->cursor.at = start + length;
    return (struct span){start, length};
}

static struct span peek_word(struct parser *parser) {
    struct span word = read_word(parser);
    parser->cursor.at = word.chars;
    return word;
}

static bool skip_word(struct parser *parser, const char *text) {
    return span_is(peek_word(parser), text) && read_word(parser).length;
}

static struct span drop_first(struct span word, size_t count) {
    return (struct span){word.chars + count, word.length - count};
}

static bool parse_number(struct parser *parser, struct span word, int64_t least, int64_t most,
                         int64_t *number) {
    char *end = NULL;
    errno = 0;
    *number = word.length ? strtoll(word.chars, &end, 10) : 0;
    if (end == word.chars + word.length && !errno && *number >= least && *number <= most)
        return true;
    return expected(
        parser, word,
        arena_printf(parser->arena, "a number from %" PRId64 " to %" PRId64, least, most));
}

static bool read_byte(struct parser *parser, uint8_t least, uint8_t most, uint8_t *byte) {
    int64_t number;
    bool read = parse_number(parser, read_word(parser), least, most, &number);
    *byte = (uint8_t)number;
    return read;
}

static bool find_in_target(struct parser *parser, struct span word, enum mir_table table,
                           const char *wanted, uint32_t *id) {
    *id = mir_target_find(parser->target->mir, table, word.chars, word.length);
    return mir_target_knows(parser->target->mir, table, *id) || expected(parser, word, wanted);
}

static bool parse_type(struct parser *parser, struct span word, uint16_t *type) {
    uint32_t found = dag_type_named(parser->target, word.chars, word.length);
    *type = (uint16_t)found;
    return found != DAG_NONE || expected(parser, word, "a type, such as i32, ch or glue");
}

static bool parse_immediate(struct parser *parser, struct span head, struct span suffix,
                            struct dag_operand *operand) {
    unsigned bits = parser->target->types[operand->type].integer_bits;
    if (!bits)
        return expected(parser, suffix, "an integer type of at most 64 bits");
    int64_t most = bits == 64 ? INT64_MAX : (int64_t)(UINT64_MAX >> (64 - bits));
    if (!parse_number(parser, head, bits == 64 ? INT64_MIN : -(most / 2) - 1, most,
                      &operand->value))
        return false;
    if (bits < 64 && operand->value > most / 2)
        operand->value -= most + 1;
    operand->kind = DAG_IMMEDIATE;
    return true;
}

// An untyped virtual register has a class in place of a type.
static bool parse_virtual(struct parser *parser, struct span number, struct span suffix,
                          struct dag_operand *operand) {
    uint32_t type = dag_type_named(parser->target, suffix.chars, suffix.length);
    *operand = (struct dag_operand){.type = type == DAG_NONE ? DAG_UNTYPED : type, DAG_REGISTER};
    if (!parse_number(parser, number, 0, DAG_MAX_VIRTUAL - 1, &operand->value))
        return false;
    operand->value = mir_virtual((uint32_t)operand->value);
    return operand->type != DAG_UNTYPED ||
           find_in_target(parser, suffix, MIR_CLASSES, "a type or a class", &operand->detail);
}

static bool parse_leaf(struct parser *parser, struct span head, struct span suffix,
                       struct dag_operand *operand) {
    if (!suffix.length)
        suffix = (struct span){"i32", 3};
    struct span rest = drop_first(head, 1);
    if (*head.chars == '%')
        return parse_virtual(parser, rest, suffix, operand);
    if (!parse_type(parser, suffix, &operand->type))
        return false;
    if (*head.chars == '@') {
        operand->kind = DAG_SYMBOL;
        return parse_number(parser, rest, 0, INT32_MAX, &operand->value);
    }
    if (*head.chars != '$')
        return parse_immediate(parser, head, suffix, operand);
    uint32_t reg = 0;
    bool known = span_is(rest, "noreg") ||
                 find_in_target(parser, rest, MIR_REGISTERS, "a register of the target", &reg);
    *operand = (struct dag_operand){reg, 0, operand->type, DAG_REGISTER};
    return known;
}

static bool parse_result(struct parser *parser, struct span head, struct span suffix,
                         struct dag_operand *operand) {
    uint32_t node = names_find(&parser->nodes_by_name, head.chars, head.length);
    if (node == NAME_ABSENT)
        return expected(parser, head, "the name of an earlier node");
    const struct dag_node *nodes = parser->builder.nodes.items;
    int64_t result = 0;
    if (suffix.length && !parse_number(parser, suffix, 0, nodes[node].result_count - 1, &result))
        return false;
    *operand = dag_result(nodes, node, (uint32_t)result);
    return true;
}

static bool parse_operand(struct parser *parser, struct span word, struct dag_operand *operand) {
    const char *colon = memchr(word.chars, ':', word.length);
    struct span head = {word.chars, colon ? (size_t)(colon - word.chars) : word.length};
    struct span suffix = drop_first(word, head.length + (colon != NULL));
    if (span_is(word, "entry")) {
        *operand = (struct dag_operand){.type = DAG_CHAIN, DAG_ENTRY};
        return true;
    }
    if (span_is(head, "regmask")) {
        uint32_t mask;
        bool known = find_in_target(parser, suffix, MIR_REGMASKS, "a register mask", &mask);
        *operand = (struct dag_operand){mask, 0, DAG_UNTYPED, DAG_REGMASK};
        return known;
    }
    if (isdigit((unsigned char)*head.chars) || strchr("-%$@", *head.chars))
        return parse_leaf(parser, head, suffix, operand);
    return parse_result(parser, head, suffix, operand);
}

static bool read_operands(struct parser *parser, struct dag_node *node) {
    parser->operands.count = parser->operand_words.count = 0;
    while (!skip_word(parser, "->")) {
        struct span word = read_word(parser);
        struct dag_operand operand = {0};
        if (!word.length)
            return expected(parser, word, "'->' and the types of the results");
        if (parser->operands.count == DAG_MAX_OPERANDS)
            return cursor_fail(&parser->cursor, word.chars, "a node has at most %d operands",
                               DAG_MAX_OPERANDS);
        if (!parse_operand(parser, word, &operand))
            return false;
        LIST_PUSH(parser->arena, &parser->operands, operand);
        LIST_PUSH(parser->arena, &parser->operand_words, word);
    }
    node->operands = parser->operands.items;
    node->operand_count = (uint16_t)parser->operands.count;
    return true;
}

static bool read_attribute(struct parser *parser, struct span name, struct dag_node *node) {
    enum { ORDER, LATENCY, PIPE, ILP, ATTRIBUTES };
    static const char *const names[ATTRIBUTES] = {"order", "latency", "pipe", "ilp"};
    const int64_t largest[ATTRIBUTES] = {INT32_MAX, UINT8_MAX - 1,
                                         parser->dag.tuning.hazards.pipe_count - 1, 1};
    int attribute = span_find(name, names, ATTRIBUTES);
    int64_t value;
    if (attribute < 0)
        return expected(parser, name, "order, latency, pipe or ilp");
    if (largest[attribute] < 0)
        return cursor_fail(&parser->cursor, name.chars,
                           "no 'hazards' line above gives this DAG a pipe");
    if (!parse_number(parser, read_word(parser), 0, largest[attribute], &value))
        return false;
    if (attribute == ORDER)
        node->order = (uint32_t)value;
    else if (attribute == ILP)
        node->prefers_ilp = value;
    else
        *(attribute == PIPE ? &node->pipe : &node->latency) = (uint8_t)(value + 1);
    return true;
}

static bool read_results_and_attributes(struct parser *parser, struct dag_node *node,
                                        uint16_t *types) {
    for (struct span word; (word = read_word(parser)).length || !node->result_count;) {
        if (node->result_count && skip_word(parser, "=")) {
            if (!read_attribute(parser, word, node))
                return false;
        } else if (node->result_count == DAG_MAX_RESULTS) {
            return cursor_fail(&parser->cursor, word.chars, "a node has at most %d results",
                               DAG_MAX_RESULTS);
        } else if (!parse_type(parser, word, &types[node->result_count++])) {
            return false;
        }
    }
    return true;
}

static bool read_opcode(struct parser *parser, struct span word, struct dag_node *node) {
    int kind = span_find(word, dag_kind_names, DAG_KINDS);
    node->kind = kind < 0 ? DAG_INSTRUCTION : kind;
    uint32_t id;
    if (node->kind != DAG_INSTRUCTION)
        return true;
    if (!find_in_target(parser, word, MIR_OPCODES, "an opcode of the target", &id))
        return false;
    node->opcode = mir_opcode(parser->target->mir, id);
    return true;
}

static bool check_name(struct parser *parser, struct span name) {
    bool plain = !isdigit((unsigned char)*name.chars);
    for (size_t i = 0; i < name.length; i++)
        plain &= isalnum((unsigned char)name.chars[i]) || strchr("_.", name.chars[i]);
    if (!plain || span_is(name, "entry") || span_is(name, "regmask"))
        return expected(parser, name, "a name for the node, such as t0");
    if (names_find(&parser->nodes_by_name, name.chars, name.length) != NAME_ABSENT)
        return cursor_fail(&parser->cursor, name.chars, "another node has this name");
    return parser->builder.nodes.count < DAG_MAX_NODES ||
           cursor_fail(&parser->cursor, name.chars, "a DAG has at most %d nodes", DAG_MAX_NODES);
}

static bool read_node(struct parser *parser, struct span name) {
    uint16_t types[DAG_MAX_RESULTS];
    struct dag_node node = {.types = types,
                            .name = arena_strndup(parser->arena, name.chars, name.length)};
    struct span opcode = read_word(parser);
    if (!check_name(parser, name) || !read_opcode(parser, opcode, &node) ||
        !read_operands(parser, &node) || !read_results_and_attributes(parser, &node, types))
        return false;
    struct dag_problem problem;
    if (!dag_validate_node(parser->arena, parser->target, parser->builder.nodes.items, &node,
                           &problem)) {
        bool blames_operand = problem.operand < node.operand_count;
        struct span place = blames_operand ? parser->operand_words.items[problem.operand] : opcode;
        return cursor_fail(&parser->cursor, place.chars, "%s", problem.message);
    }
    parser->root = dag_add(&parser->builder, &node);
    names_set(&parser->nodes_by_name, parser->arena, name.chars, name.length, parser->root);
    if (parser->root == parser->places.count)
        LIST_PUSH(parser->arena, &parser->places, name.chars);
    return true;
}

static const char *place_of(const struct parser *parser, const struct dag_node *node) {
    return parser->places.items[names_find(&parser->nodes_by_name, node->name, strlen(node->name))];
}

static bool finish_dag(struct parser *parser) {
    if (!parser->dag_start)
        return true;
    if (!parser->builder.nodes.count)
        return cursor_fail(&parser->cursor, parser->dag_start, "this DAG has no nodes");
    dag_finish(&parser->builder, parser->root, &parser->dag);
    struct dag_problem problem;
    if (!dag_validate_shape(parser->arena, &parser->dag, &problem))
        return cursor_fail(&parser->cursor, place_of(parser, &parser->dag.nodes[problem.node]),
                           "%s", problem.message);
    LIST_PUSH(parser->arena, &parser->function->dags, parser->dag);
    parser->dag_start = NULL;
    return true;
}

static bool read_function(struct parser *parser) {
    struct span name = read_word(parser);
    if (!finish_dag(parser))
        return false;
    LIST_PUSH(parser->arena, parser->functions,
              (struct dag_function){arena_strndup(parser->arena, name.chars, name.length),
                                    parser->target});
    parser->function = &parser->functions->items[parser->functions->count - 1];
    return name.length || expected(parser, name, "the function's name");
}

static bool read_dag(struct parser *parser) {
    struct span exit = read_word(parser);
    if (!finish_dag(parser))
        return false;
    int kind = exit.length ? span_find(exit, dag_exit_names, DAG_EXITS) : DAG_RETURNS;
    if (kind < 0)
        return expected(parser, exit, "returns, branches or loops");
    parser->dag = (struct dag){parser->target, .exit = kind, .tuning = dag_default_tuning()};
    parser->dag_start = exit.chars;
    parser->nodes_by_name = (struct names){0};
    parser->places.count = 0;
    return true;
}

static bool read_scheduler(struct parser *parser) {
    struct span name = read_word(parser);
    int scheduler = span_find(name, dag_scheduler_names, DAG_SCHEDULERS);
    if (scheduler < 0)
        return expected(parser, name, "list-burr, source, list-hybrid or list-ilp");
    parser->dag.tuning.schedulers |= 1U << scheduler;
    return true;
}

static bool read_option(struct parser *parser) {
    struct span name = read_word(parser);
    for (unsigned option = 0; option < DAG_OPTIONS; option++)
        if (span_is(name, dag_options[option].name))
            return read_byte(parser, 0, dag_options[option].largest,
                             &parser->dag.tuning.options[option]);
    return expected(parser, name, "an option of the scheduler, such as disable-2addr-hack");
}

static bool read_limit(struct parser *parser) {
    uint32_t reg_class;
    int64_t limit;
    if (!find_in_target(parser, read_word(parser), MIR_CLASSES, "a register class", &reg_class) ||
        !parse_number(parser, read_word(parser), 0, UINT32_MAX, &limit))
        return false;
    LIST_PUSH(parser->arena, &parser->dag.tuning.limits,
              (struct dag_limit){reg_class, (uint32_t)limit});
    return true;
}

static bool read_hazards(struct parser *parser) {
    struct dag_hazards *hazards = &parser->dag.tuning.hazards;
    if (hazards->width)
        return cursor_fail(&parser->cursor, parser->cursor.at,
                           "this DAG has a hazard table already");
    bool read = read_byte(parser, 1, UINT8_MAX, &hazards->width);
    while (read && peek_word(parser).length && hazards->pipe_count < DAG_MAX_PIPES)
        read = read_byte(parser, 0, UINT8_MAX, &hazards->busy_cycles[hazards->pipe_count++]);
    return read;
}

enum scope { ANYWHERE, IN_FUNCTION, IN_DAG };

static bool check_scope(struct parser *parser, struct span first, enum scope scope) {
    if (scope >= IN_FUNCTION && !parser->function)
        return expected(parser, first, "'function NAME'");
    return scope < IN_DAG || parser->dag_start || expected(parser, first, "'dag'");
}

static bool read_line(struct parser *parser) {
    static const struct {
        const char *keyword;
        enum scope scope;
        bool (*read)(struct parser *parser);
    } lines[] = {
        {"function", ANYWHERE, read_function}, {"dag", IN_FUNCTION, read_dag},
        {"scheduler", IN_DAG, read_scheduler}, {"option", IN_DAG, read_option},
        {"limit", IN_DAG, read_limit},         {"hazards", IN_DAG, read_hazards},
    };
    struct span first = read_word(parser);
    if (!first.length)
        return true;
    if (skip_word(parser, "="))
        return check_scope(parser, first, IN_DAG) && read_node(parser, first);
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        if (span_is(first, lines[i].keyword))
            return check_scope(parser, first, lines[i].scope) && lines[i].read(parser);
    return expected(parser, first, "'NAME =', function, dag, scheduler, option, limit or hazards");
}

bool dag_parse(struct arena *arena, const struct dag_target *target, const struct source *source,
               dag_function_list *functions, struct error *error) {
    struct cursor start = {source->chars, source->chars, 1, 1, source, arena, error};
    struct parser parser = {arena, target, start, functions, .builder = {arena}};
    for (; *parser.cursor.at; parser.cursor.at = strchr(parser.cursor.at, '\n') + 1) {
        if (!read_line(&parser))
            return false;
        if (peek_word(&parser).length)
            return expected(&parser, peek_word(&parser), "the end of the line");
    }
    return finish_dag(&parser);
}
