// Reads a function's blocks, then settles what needs all of them: registers' numbers and edges.
#include "core/mir/instr.h"
#include "core/mir/text/parser.h"
#include "core/mir/text/spelling.h"

static bool parse_block_attributes(struct cursor *cursor, struct mir_block *block) {
    const char *group = cursor_verbatim(cursor, VERBATIM_GROUP);
    if (group)
        block->attributes = arena_strndup(cursor->arena, group + 1, strlen(group) - 2);
    return group;
}

static struct mir_block *parse_label(struct parser *parser) {
    struct cursor *cursor = &parser->cursor;
    const char *place = cursor->at;
    struct span name;
    if (!cursor_take(cursor, "bb.")) {
        cursor_expected(cursor, "a block label, such as 'bb.0:'");
        return NULL;
    }
    struct block_slot *slot = parse_block_number(parser, &name);
    if (!slot)
        return NULL;
    struct mir_block *block = slot->block;
    if (slot->defined) {
        cursor_fail(cursor, place, "bb.%u is defined twice", block->number);
        return NULL;
    }
    slot->defined = true;
    block->name = name.length ? arena_strndup(cursor->arena, name.chars, name.length) : NULL;
    block->implies_successors = true;
    mir_block_place(parser->function, block, parser->function->last);
    if (*cursor->at == '(' && !parse_block_attributes(cursor, block))
        return NULL;
    return cursor_take(cursor, ":") || cursor_expected(cursor, "':'") ? block : NULL;
}

static bool parse_successor(struct parser *parser, struct mir_block *block) {
    struct cursor *cursor = &parser->cursor;
    struct mir_block *successor = parse_block_reference(parser);
    if (!successor)
        return false;
    uint64_t weight = MIR_UNKNOWN_PROBABILITY;
    if (cursor_take(cursor, "(")) {
        if (!cursor_number(cursor, "a probability", UINT32_MAX, &weight))
            return false;
        if (!cursor_take(cursor, ")"))
            return cursor_expected(cursor, "')'");
    }
    LIST_PUSH(cursor->arena, &block->successors, (struct mir_edge){successor, (uint32_t)weight});
    return true;
}

static bool parse_live_in(struct parser *parser, struct mir_block *block) {
    struct cursor *cursor = &parser->cursor;
    struct mir_live_in live_in = {.lanes = MIR_ALL_LANES};
    if (!parse_physical_reg(parser, &live_in.reg))
        return false;
    if (cursor_take(cursor, ":") &&
        !cursor_number(cursor, "a lane mask", UINT64_MAX, &live_in.lanes))
        return false;
    LIST_PUSH(cursor->arena, &block->live_ins, live_in);
    return true;
}

static bool parse_list(struct parser *parser, struct mir_block *block,
                       bool (*parse_item)(struct parser *, struct mir_block *)) {
    struct cursor *cursor = &parser->cursor;
    if (!cursor_take(cursor, ":"))
        return cursor_expected(cursor, "':'");
    if (cursor_at_line_end(cursor))
        return true;
    do
        if (!parse_item(parser, block))
            return false;
    while (cursor_take(cursor, ","));
    return cursor_at_line_end(cursor) || cursor_expected(cursor, "','");
}

static bool parse_lists(struct parser *parser, struct mir_block *block) {
    struct cursor *cursor = &parser->cursor;
    for (;;) {
        cursor_skip_empty_lines(cursor);
        bool lists_successors = cursor_take(cursor, "successors");
        if (!lists_successors && !cursor_take(cursor, "liveins"))
            return true;
        block->implies_successors &= !lists_successors;
        if (!parse_list(parser, block, lists_successors ? parse_successor : parse_live_in))
            return false;
    }
}

static bool parse_instrs(struct parser *parser, struct mir_block *block) {
    struct cursor *cursor = &parser->cursor;
    const char *open_bundle = NULL;
    struct mir_instr *previous = NULL;
    for (; *cursor->at && !cursor_sees(cursor, "bb."); cursor_skip_empty_lines(cursor)) {
        const char *place = cursor->at;
        if (cursor_take(cursor, "}")) {
            if (!open_bundle)
                return cursor_fail(cursor, place, "'}' closes no bundle");
            open_bundle = NULL;
            continue;
        }
        if (parser->instrs.count == MIR_INSTR_LIMIT)
            return cursor_fail(cursor, place, "a function may have %d instructions",
                               MIR_INSTR_LIMIT);
        struct mir_instr *instr = parse_instr(parser);
        if (!instr)
            return false;
        LIST_PUSH(parser->scratch, &parser->instrs, (struct placed_instr){instr, block});
        if (open_bundle) {
            previous->flags |= MIR_BUNDLED_SUCC;
            instr->flags |= MIR_BUNDLED_PRED;
        }
        previous = instr;
        place = cursor->at;
        if (cursor_take(cursor, "{")) {
            if (open_bundle)
                return cursor_fail(cursor, place, "a bundle cannot hold another");
            open_bundle = place;
        } else if (!cursor_at_line_end(cursor) && *cursor->at != '}') {
            return cursor_expected(cursor, "the end of the instruction");
        }
    }
    return !open_bundle || cursor_fail(cursor, open_bundle, "this bundle is not closed");
}

static bool check_blocks_defined(const struct parser *parser) {
    LIST_EACH (mention, &parser->block_mentions)
        if (!parser->blocks.items[mention->id].defined)
            return cursor_fail(&parser->cursor, mention->place, "%%bb.%u is not defined",
                               mention->id);
    return true;
}

static bool check_vreg(const struct parser *parser, struct mention mention) {
    const struct mir_vreg *vreg = mention.id & NAMED_VREG_BIT
                                      ? &parser->named_vregs.items[mention.id & ~NAMED_VREG_BIT]
                                      : &parser->function->vregs.items[mention.id];
    const struct mir_class *reg_class = vreg->reg_class;
    if (reg_class && reg_class->described ? reg_class->allocatable : vreg->type != NULL)
        return true;
    const struct cursor *cursor = &parser->cursor;
    struct span name = name_at(mention.place + 1);
    if (!reg_class)
        return cursor_fail(cursor, mention.place, "%%%.*s has no register class and no type",
                           SPAN_ARGS(name));
    return cursor_fail(cursor, mention.place, "%%%.*s has the %s register class '%s'",
                       SPAN_ARGS(name), reg_class->described ? "unallocatable" : "unknown",
                       reg_class->name);
}

static bool check_vregs(const struct parser *parser) {
    LIST_EACH (mention, &parser->vreg_mentions)
        if (!check_vreg(parser, *mention))
            return false;
    return true;
}

static void insert_instrs(struct parser *parser) {
    struct mir_function *function = parser->function;
    uint32_t first_named = function->vregs.count;
    LIST_EACH (vreg, &parser->named_vregs)
        LIST_PUSH(function->arena, &function->vregs, *vreg);
    struct narrowing narrowing = *implicit_narrowing(parser->target);
    LIST_EACH (placed, &parser->instrs) {
        MIR_EACH_OPERAND (operand, placed->instr) {
            if (operand->reg & NAMED_VREG_BIT)
                operand->reg = (operand->reg & ~NAMED_VREG_BIT) + first_named;
            else if (operand->reg == narrowing.written && mir_is_implicit(operand) &&
                     !parser->verbatim && !mir_is_inline_asm(placed->instr))
                operand->reg = narrowing.meant;
        }
        mir_insert(placed->block, NULL, placed->instr);
    }
}

struct edge_source {
    struct parser *parser;
    struct mir_block *block;
};

static void add_implied_edge(void *context, struct mir_block *successor) {
    struct edge_source *source = context;
    struct block_slot *slot = &source->parser->blocks.items[successor->number];
    if (slot->last_predecessor != source->block)
        mir_append_edge(source->block, successor, MIR_UNKNOWN_PROBABILITY);
    slot->last_predecessor = source->block;
}

static void connect_blocks(struct parser *parser) {
    MIR_EACH_BLOCK (block, parser->function) {
        LIST_EACH (edge, &block->successors)
            LIST_PUSH(parser->function->arena, &edge->block->predecessors, block);
        if (block->implies_successors)
            visit_implied_successors(block, add_implied_edge, &(struct edge_source){parser, block});
    }
}

bool parse_body(struct parser *parser) {
    for (cursor_skip_empty_lines(&parser->cursor); *parser->cursor.at;) {
        struct mir_block *block = parse_label(parser);
        if (!block || !parse_lists(parser, block) || !parse_instrs(parser, block))
            return false;
    }
    if (!check_blocks_defined(parser) || (parser->strict && !check_vregs(parser)))
        return false;
    parser->function->block_limit = parser->blocks.count;
    insert_instrs(parser);
    connect_blocks(parser);
    return true;
}
