// Control flow is a stack of scopes. Any open scope may be left by a jump to its end, where PHIs
// merge a value from each such jump. The only backward jumps are those of counted loops.
#include "fuzz/generate/hexagon/builder.h"

enum { MERGE_LIMIT = 3, LOOP_DEPTH_LIMIT = 2, TRIP_LIMIT = 3, RUNG_LIMIT = 8 };

// A way to the end of a scope.
struct exit {
    struct mir_block *from;
    struct mir_instr *jump; // NULL if it falls through
    struct mir_operand values[MERGE_LIMIT];
};

struct scope {
    enum scope_kind { SCOPE_PLAIN, SCOPE_THEN, SCOPE_LOOP } kind;
    struct mark mark;
    uint32_t merge_count;
    enum hexagon_kind merges[MERGE_LIMIT];
    LIST(struct exit) exits;
    bool is_table; // it merges only constants, of this sign
    enum sign sign;
    struct scope *entered; // the loop that it is a second way into; its first merge is the counter
    // For a loop, whose merges are at its header and not at its end.
    struct mir_block *header;
    mir_reg counter; // a word or a pair
};

static void start_block(struct builder *builder) {
    builder->block = mir_block_new(builder->function, NULL);
}

// Ends the block by going on to a new one, which instruction selection may or may not spell out.
static void continue_in_new_block(struct builder *builder) {
    struct mir_block *next = mir_block_new(builder->function, NULL);
    if (chance(builder, 50))
        EMIT(builder, J2_jump, mir_block_operand(next));
    mir_add_edge(builder->block, next);
    builder->block = next;
}

static struct scope *push_scope(struct builder *builder, enum scope_kind kind, uint32_t merges) {
    struct scope *scope = ARENA_NEW(builder->function->arena, struct scope);
    static const enum hexagon_kind kinds[] = {HEXAGON_WORD, HEXAGON_WORD, HEXAGON_PAIR,
                                              HEXAGON_PRED};
    *scope = (struct scope){kind, mark_pools(builder), merges};
    for (uint32_t i = 0; i < merges; i++)
        scope->merges[i] = RNG_PICK(&builder->rng, kinds);
    return builder->scopes[builder->depth++] = scope;
}

static struct exit pick_merged_values(struct builder *builder, const struct scope *scope,
                                      enum definedness definedness) {
    struct exit exit = {builder->block};
    if (scope->entered)
        exit.values[0] = mir_use(scope->entered->counter);
    for (uint32_t i = scope->entered != NULL; i < scope->merge_count; i++)
        exit.values[i] = scope->is_table
                             ? mir_use(make_constant(builder, scope->merges[i], scope->sign))
                             : pick_operand(builder, scope->merges[i], definedness);
    return exit;
}

static void observe_scope(struct builder *builder, const struct scope *scope) {
    mir_reg sum = observe_since(builder, scope->mark);
    if (sum)
        store_observed(builder, sum);
}

static void branch_to_end(struct builder *builder, struct scope *scope) {
    struct exit exit = {builder->block};
    if (scope->kind != SCOPE_LOOP)
        exit = pick_merged_values(builder, scope, MAYBE_UNDEFINED);
    struct mir_operand condition = mir_use(pick_value(builder, HEXAGON_PRED, DEFINED));
    if (chance(builder, 25))
        condition.reg = DEFINE(builder, C2_not, HEXAGON_PRED, condition);
    exit.jump = chance(builder, 70) ? EMIT(builder, J2_jumpt, condition, mir_block_operand(NULL))
                                    : EMIT(builder, J2_jumpf, condition, mir_block_operand(NULL));
    LIST_PUSH(builder->function->arena, &scope->exits, exit);
    continue_in_new_block(builder);
}

void open_if(struct builder *builder) {
    if (builder->depth < SCOPE_LIMIT)
        branch_to_end(builder, push_scope(builder, SCOPE_PLAIN, below(builder, MERGE_LIMIT + 1)));
}

// The end of the inner scope is the start of the `else`.
void open_if_else(struct builder *builder) {
    if (builder->depth + 1 >= SCOPE_LIMIT)
        return;
    push_scope(builder, SCOPE_PLAIN, below(builder, MERGE_LIMIT + 1));
    branch_to_end(builder, push_scope(builder, SCOPE_THEN, 0));
}

static void add_rungs(struct builder *builder, struct scope *scope) {
    for (uint32_t rungs = 2 + below(builder, RUNG_LIMIT - 1); rungs; rungs--)
        branch_to_end(builder, scope);
}

void open_ladder(struct builder *builder) {
    if (builder->depth < SCOPE_LIMIT)
        add_rungs(builder, push_scope(builder, SCOPE_PLAIN, 1 + below(builder, MERGE_LIMIT)));
}

void add_table(struct builder *builder) {
    if (builder->depth == SCOPE_LIMIT)
        return;
    struct scope *scope = push_scope(builder, SCOPE_PLAIN, 1);
    scope->merges[0] = chance(builder, 30) ? HEXAGON_PAIR : HEXAGON_WORD;
    scope->is_table = true;
    scope->sign = below(builder, SIGNS);
    add_rungs(builder, scope);
    close_scope(builder);
    if (chance(builder, 50))
        add_from_family(builder, HEXAGON_COMPARE);
}

static mir_reg add_phi(struct builder *builder, enum hexagon_kind kind) {
    mir_reg result = new_register(builder, kind);
    EMIT(builder, PHI, mir_def(result));
    return result;
}

static void add_incoming(struct builder *builder, struct mir_instr *phi, struct mir_operand value,
                         struct mir_block *from) {
    mir_add_operand(builder->function, phi, value);
    mir_add_operand(builder->function, phi, mir_block_operand(from));
    *flags_of(builder, phi->operands[0].reg) |= *flags_of(builder, value.reg) & VALUE_UNDEFINED;
}

static mir_reg pick_trip_count(struct builder *builder) {
    if (chance(builder, 50))
        return DEFINE(builder, A2_tfrsi, HEXAGON_WORD, mir_imm(1 + below(builder, TRIP_LIMIT)));
    struct mir_operand word = pick_operand(builder, HEXAGON_WORD, DEFINED);
    return DEFINE(builder, A2_andir, HEXAGON_WORD, word, mir_imm(TRIP_LIMIT));
}

// A branch past the header, to the end of a scope inside the loop, makes the loop irreducible.
static struct scope *push_side_entrance(struct builder *builder, struct scope *loop) {
    struct scope *side = push_scope(builder, SCOPE_PLAIN, 1 + below(builder, MERGE_LIMIT));
    side->merges[0] = kind_of_value(builder, loop->counter);
    side->entered = loop;
    return side;
}

static void start_header(struct builder *builder, struct scope *loop, struct exit entry) {
    mir_reg trips = loop->counter;
    loop->header = builder->block;
    loop->counter = add_phi(builder, kind_of_value(builder, trips));
    add_incoming(builder, builder->block->last, mir_use(trips), entry.from);
    *flags_of(builder, offer(builder, loop->counter)) |= VALUE_USED;
    for (uint32_t i = 0; i < loop->merge_count; i++) {
        offer(builder, add_phi(builder, loop->merges[i]));
        add_incoming(builder, builder->block->last, entry.values[i], entry.from);
    }
}

// An odd loop has no preheader: the branch to it may instead skip it, or go into its middle.
void open_loop(struct builder *builder) {
    uint32_t loops = 0;
    for (uint32_t i = 0; i < builder->depth; i++)
        loops += builder->scopes[i]->kind == SCOPE_LOOP;
    bool is_odd = chance(builder, builder->habits.odd_flow);
    if (builder->depth + is_odd >= SCOPE_LIMIT || loops == LOOP_DEPTH_LIMIT)
        return;
    struct scope *other_way = NULL;
    if (is_odd && chance(builder, 65))
        other_way = push_scope(builder, SCOPE_PLAIN, below(builder, 2));
    struct scope *loop = push_scope(builder, SCOPE_LOOP, below(builder, MERGE_LIMIT + 1));
    struct exit entry = pick_merged_values(builder, loop, MAYBE_UNDEFINED);
    loop->counter = pick_trip_count(builder);
    if (chance(builder, builder->habits.pairs / 2))
        loop->counter = DEFINE(builder, A2_sxtw, HEXAGON_PAIR, mir_use(loop->counter));
    if (is_odd && !other_way)
        other_way = push_side_entrance(builder, loop);
    if (other_way)
        branch_to_end(builder, other_way);
    else
        continue_in_new_block(builder);
    start_header(builder, loop, entry);
    loop->mark = other_way && other_way->entered ? other_way->mark : mark_pools(builder);
}

// Returns the predicate that says whether any trips are left.
static mir_reg count_down(struct builder *builder, mir_reg counter, mir_reg *left) {
    if (kind_of_value(builder, counter) == HEXAGON_WORD) {
        *left = DEFINE(builder, A2_addi, HEXAGON_WORD, mir_use(counter), mir_imm(-1));
        return DEFINE(builder, C2_cmpgti, HEXAGON_PRED, mir_use(*left), mir_imm(0));
    }
    mir_reg step = DEFINE(builder, A2_tfrpi, HEXAGON_PAIR, mir_imm(-1));
    mir_reg zero = DEFINE(builder, A2_tfrpi, HEXAGON_PAIR, mir_imm(0));
    *left = DEFINE(builder, A2_addp, HEXAGON_PAIR, mir_use(counter), mir_use(step));
    return DEFINE(builder, C2_cmpgtp, HEXAGON_PRED, mir_use(*left), mir_use(zero));
}

// Takes another trip if one is left, and if `condition` holds or is 0.
static void branch_to_header(struct builder *builder, struct scope *loop, struct exit latch,
                             mir_reg condition) {
    mir_reg left, again = count_down(builder, loop->counter, &left);
    if (condition)
        again = DEFINE(builder, C2_and, HEXAGON_PRED, mir_use(again), mir_use(condition));
    if (chance(builder, builder->habits.odd_flow)) {
        mir_reg done = DEFINE(builder, C2_not, HEXAGON_PRED, mir_use(again));
        EMIT(builder, J2_jumpf, mir_use(done), mir_block_operand(loop->header));
    } else {
        EMIT(builder, J2_jumpt, mir_use(again), mir_block_operand(loop->header));
    }
    mir_add_edge(latch.from, loop->header);

    struct mir_instr *phi = loop->header->first;
    add_incoming(builder, phi, mir_use(left), latch.from);
    for (uint32_t i = 0; i < loop->merge_count; i++)
        add_incoming(builder, phi = phi->next, latch.values[i], latch.from);
    continue_in_new_block(builder);
}

void add_escape(struct builder *builder) {
    struct scope *scope =
        builder->scopes[builder->depth - 1 - below(builder, below(builder, builder->depth) + 1)];
    if (scope->kind == SCOPE_LOOP && chance(builder, builder->habits.odd_flow)) {
        struct exit latch = pick_merged_values(builder, scope, DEFINED);
        branch_to_header(builder, scope, latch, pick_value(builder, HEXAGON_PRED, DEFINED));
    } else {
        branch_to_end(builder, scope);
    }
}

static void join_exits(struct builder *builder, const struct scope *scope) {
    LIST_EACH (exit, &scope->exits) {
        if (exit->jump)
            exit->jump->operands[exit->jump->opcode->slot_count - 1].block = builder->block;
        mir_add_edge(exit->from, builder->block);
    }
}

static void close_loop(struct builder *builder, struct scope *loop) {
    struct exit latch = pick_merged_values(builder, loop, DEFINED);
    if (loop->exits.count)
        observe_scope(builder, loop);
    branch_to_header(builder, loop, latch, 0);
    join_exits(builder, loop);
    if (loop->exits.count)
        forget_since(builder, loop->mark);
}

// Starts the block at the end of a scope that is not a loop.
static void merge_exits(struct builder *builder, const struct scope *scope) {
    start_block(builder);
    join_exits(builder, scope);
    forget_since(builder, scope->mark);
    for (uint32_t i = 0; i < scope->merge_count; i++) {
        offer(builder, add_phi(builder, scope->merges[i]));
        LIST_EACH (way, &scope->exits)
            add_incoming(builder, builder->block->last, way->values[i], way->from);
    }
    if (scope->entered)
        scope->entered->counter = builder->block->first->operands[0].reg;
}

static void pop_scope(struct builder *builder) {
    struct scope *scope = builder->scopes[--builder->depth];
    if (scope->kind == SCOPE_LOOP) {
        close_loop(builder, scope);
        return;
    }
    struct scope *target = scope->kind == SCOPE_THEN ? builder->scopes[builder->depth - 1] : scope;
    struct exit exit = pick_merged_values(builder, target, MAYBE_UNDEFINED);
    observe_scope(builder, scope);
    if (target != scope || chance(builder, 50))
        exit.jump = EMIT(builder, J2_jump, mir_block_operand(NULL));
    LIST_PUSH(builder->function->arena, &target->exits, exit);
    merge_exits(builder, scope);
}

void close_scope(struct builder *builder) {
    if (builder->depth > 1)
        pop_scope(builder);
}

static mir_reg take_argument(struct builder *builder, mir_reg reg, enum hexagon_kind kind) {
    mir_add_live_in(builder->block, reg);
    mir_reg argument = DEFINE(builder, COPY, kind, mir_use(reg));
    *flags_of(builder, argument) |= VALUE_USED;
    return argument;
}

void open_function(struct builder *builder) {
    const struct palette *palette = builder->palette;
    start_block(builder);
    mir_reg pointer = take_argument(builder, palette->words[0], HEXAGON_WORD);
    offer(builder, take_argument(builder, palette->words[1], HEXAGON_WORD));
    for (uint32_t word = 2; word < ARGUMENT_WORDS; word += 2)
        offer(builder, chance(builder, 50)
                           ? take_argument(builder, palette->words[word], HEXAGON_WORD)
                           : take_argument(builder, palette->pairs[word / 2], HEXAGON_PAIR));
    builder->base = DEFINE(builder, A2_andir, HEXAGON_WORD, mir_use(pointer), mir_imm(-8));
    push_scope(builder, SCOPE_PLAIN, 1);
}

static void return_sum_since(struct builder *builder, struct mark mark) {
    mir_reg result = observe_since(builder, mark);
    if (!result)
        result = pick_value(builder, HEXAGON_WORD, DEFINED);
    mir_reg r0 = builder->palette->words[0];
    EMIT(builder, COPY, mir_def(r0), mir_use(result));
    EMIT(builder, PS_jmpret, mir_use(builder->palette->link), mir_reg_operand(r0, 0, MIR_IMPLICIT));
}

void add_return(struct builder *builder) {
    if (builder->depth == SCOPE_LIMIT)
        return;
    struct scope *scope = push_scope(builder, SCOPE_PLAIN, 0);
    branch_to_end(builder, scope);
    return_sum_since(builder, scope->mark);
    builder->depth--;
    merge_exits(builder, scope);
}

void close_function(struct builder *builder) {
    while (builder->depth > 1 || (builder->depth && builder->scopes[0]->exits.count))
        pop_scope(builder);
    return_sum_since(builder, (struct mark){0});
}
