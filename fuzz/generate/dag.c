#include "fuzz/generate/dag.h"

#include "core/dag/build.h"
#include "fuzz/generate/dag_forms.h"

#include <string.h>

enum { MAX_OPERANDS = 16, GENES_PER_STRETCH = 512 };
enum { WORD, DOUBLE_WORD, FLOAT, PREDICATE, UNTYPED, FLAGS };

enum shape {
    SHAPE_PLAIN,
    SHAPE_FLAG_WRITER,
    SHAPE_FLAG_READER,
    SHAPE_LOAD,
    SHAPE_STORE,
    SHAPE_CALL,
    SHAPE_CARRY,
    SHAPE_LIVE_IN,
    SHAPE_LIVE_OUT,
    SHAPE_INLINE_ASM,
    SHAPE_MARKER,
    SHAPES
};

// What this case favours. Percentages, but for the weights and the reaches.
struct mix {
    uint32_t weights[SHAPES], total_weight;
    uint32_t value_reach, flag_reach; // how far back an operand may lie
    uint32_t fresh_operands, same_addresses, invariant_loads, loose_stores, library_calls,
        nested_calls;
    uint32_t odd_orders, set_latencies, ilp_nodes, longest_latency;
};

struct value {
    struct dag_operand operand;
    bool used;
};

typedef LIST(struct dag_operand) operand_list;

struct generator {
    struct arena *arena;
    const struct dag_forms *forms;
    struct dag dag;
    struct mix mix;
    struct dag_builder builder;
    struct rng *rng; // the current gene's details
    LIST(struct value) pools[DAG_POOLS];
    struct dag_operand start; // of the stretch; at first, the entry
    struct dag_operand chain; // of the last effect
    struct dag_operand base;  // of the last load
    operand_list pending;     // chains that the next effect must follow
    operand_list exports;     // chains that only the end of the block must follow
    uint32_t order, virtual_count;
};

// A node in the making.
struct draft {
    struct dag_node node;
    struct dag_operand operands[MAX_OPERANDS];
    uint16_t types[4];
};

static const struct dag_operand entry = {.type = DAG_CHAIN, .kind = DAG_ENTRY};
static const struct dag_operand no_glue = {0};

static void add_operand(struct draft *draft, struct dag_operand operand) {
    draft->operands[draft->node.operand_count++] = operand;
}

static void add_glue(struct draft *draft, struct dag_operand glue) {
    if (glue.type == DAG_GLUE)
        add_operand(draft, glue);
}

static void add_result(struct draft *draft, uint16_t type) {
    draft->types[draft->node.result_count++] = type;
}

static uint32_t emit(struct generator *gen, struct draft *draft) {
    struct dag_node *node = &draft->node;
    node->operands = draft->operands;
    node->types = draft->types;
    node->order = rng_percent(gen->rng, gen->mix.odd_orders) ? rng_below(gen->rng, gen->order + 1)
                                                             : gen->order;
    if (rng_percent(gen->rng, gen->mix.set_latencies))
        node->latency = 1 + rng_below(gen->rng, gen->mix.longest_latency + 1);
    if (node->opcode) {
        node->pipe = rng_below(gen->rng, gen->dag.tuning.hazards.pipe_count + 1);
        node->prefers_ilp = rng_percent(gen->rng, gen->mix.ilp_nodes);
    }
    return dag_add(&gen->builder, node);
}

// The node's result of this type; there is at most one chain and one glue.
static struct dag_operand result_of(const struct generator *gen, uint32_t node, uint16_t type) {
    const struct dag_node *nodes = gen->builder.nodes.items;
    uint32_t result = 0;
    while (nodes[node].types[result] != type)
        result++;
    return dag_result(nodes, node, result);
}

static void offer(struct generator *gen, unsigned pool, uint32_t node, uint32_t result) {
    LIST_PUSH(gen->arena, &gen->pools[pool],
              (struct value){dag_result(gen->builder.nodes.items, node, result)});
}

static unsigned pool_of(char letter) {
    return (unsigned)(strchr(DAG_VALUE_LETTERS, letter) - DAG_VALUE_LETTERS);
}

static struct dag_operand leaf(enum dag_operand_kind kind, uint16_t type, int64_t value) {
    return (struct dag_operand){value, 0, type, kind};
}

static struct dag_operand immediate(const struct generator *gen, int64_t value) {
    return leaf(DAG_IMMEDIATE, gen->forms->types[WORD], value);
}

static struct dag_operand new_virtual(struct generator *gen, uint16_t type) {
    return leaf(DAG_REGISTER, type, mir_virtual(gen->virtual_count++ % DAG_MAX_VIRTUAL));
}

// With `glue`, the copy is glued below that, and gives glue in turn.
static uint32_t copy_from(struct generator *gen, struct dag_operand chain, struct dag_operand reg,
                          struct dag_operand glue) {
    struct draft draft = {{.kind = DAG_COPY_FROM_REG, .operand_count = 2, .result_count = 2},
                          {chain, reg},
                          {reg.type, DAG_CHAIN}};
    add_glue(&draft, glue);
    if (glue.type == DAG_GLUE)
        add_result(&draft, DAG_GLUE);
    return emit(gen, &draft);
}

// A copy into a physical register gives glue for its reader.
static uint32_t copy_to(struct generator *gen, struct dag_operand chain, mir_reg reg,
                        struct dag_operand value, struct dag_operand glue) {
    struct draft draft = {{.kind = DAG_COPY_TO_REG, .operand_count = 3, .result_count = 1},
                          {chain, leaf(DAG_REGISTER, value.type, reg), value},
                          {DAG_CHAIN}};
    add_glue(&draft, glue);
    if (mir_is_physical(reg))
        add_result(&draft, DAG_GLUE);
    return emit(gen, &draft);
}

static void add_live_in(struct generator *gen, unsigned pool) {
    offer(gen, pool, copy_from(gen, gen->start, new_virtual(gen, gen->forms->types[pool]), no_glue),
          0);
}

// Most operands are recent values that nothing has used yet, as in an expression tree.
static struct dag_operand take(struct generator *gen, unsigned pool) {
    if (!gen->pools[pool].count)
        add_live_in(gen, pool);
    uint32_t count = gen->pools[pool].count;
    uint32_t reach = pool >= FLAGS ? gen->mix.flag_reach : gen->mix.value_reach;
    struct value *last = &gen->pools[pool].items[count - 1];
    reach = reach < count ? reach : count;
    struct value *value = last - rng_below(gen->rng, reach);
    if (rng_percent(gen->rng, gen->mix.fresh_operands))
        for (uint32_t back = 0; back < reach && value->used; back++)
            value = (last - back)->used ? value : last - back;
    value->used = true;
    return value->operand;
}

// Unfolding one of two loads from an address can give the other.
static struct dag_operand take_base(struct generator *gen) {
    if (!rng_percent(gen->rng, gen->mix.same_addresses))
        gen->base = take(gen, DOUBLE_WORD);
    return gen->base;
}

static struct dag_operand make_operand(struct generator *gen, char letter) {
    const struct dag_forms *forms = gen->forms;
    switch (letter) {
    case 'i':
        return immediate(gen, rng_below(gen->rng, 4));
    case 'o':
        return immediate(gen, 4 * rng_below(gen->rng, 3));
    case '0':
    case '1':
        return immediate(gen, letter - '0');
    case 'C':
        return immediate(gen, forms->wide_class);
    case 'L':
    case 'H':
        return immediate(gen, letter == 'L' ? forms->low_half : forms->high_half);
    case 'm':
        return take_base(gen);
    case 'N':
        return leaf(DAG_REGISTER, forms->types[WORD], 0);
    case 'M':
        return leaf(DAG_REGMASK, DAG_UNTYPED, forms->regmask);
    case 'A':
        return leaf(DAG_SYMBOL, forms->types[WORD], rng_below(gen->rng, 16));
    case 'B':
        return leaf(DAG_SYMBOL, DAG_CHAIN, 0);
    default:
        return take(gen, pool_of(letter));
    }
}

// How an instruction is tied to others, beyond its values.
struct ties {
    const struct dag_operand *chain;
    struct dag_operand glue;
    bool gives_glue;
};

static struct dag_operand copy_into_flags(struct generator *gen, unsigned pool) {
    uint32_t copy = copy_to(gen, entry, gen->forms->registers[pool], take(gen, pool), no_glue);
    return result_of(gen, copy, DAG_GLUE);
}

static uint32_t add_instruction(struct generator *gen, const struct dag_form *form,
                                struct ties ties) {
    struct draft draft = {{.opcode = form->opcode}};
    for (const char *letter = form->operands; *letter; letter++)
        add_operand(&draft, make_operand(gen, *letter));
    while (draft.node.operand_count + form->opcode->def_count < form->opcode->slot_count)
        add_operand(&draft, immediate(gen, 0));
    for (const char *letter = form->results; *letter; letter++)
        add_result(&draft, gen->forms->types[pool_of(*letter)]);
    if (ties.chain) {
        add_operand(&draft, *ties.chain);
        add_result(&draft, DAG_CHAIN);
    }
    bool needs_copy = form->reads && ties.glue.type != DAG_GLUE;
    add_glue(&draft, needs_copy ? copy_into_flags(gen, pool_of(form->reads)) : ties.glue);
    if (ties.gives_glue)
        add_result(&draft, DAG_GLUE);
    uint32_t node = emit(gen, &draft);
    for (uint32_t result = 0; form->results[result] && !ties.gives_glue; result++)
        offer(gen, pool_of(form->results[result]), node, result);
    return node;
}

static const struct dag_form *choose_form(const struct generator *gen, struct rng *rng,
                                          enum dag_role role) {
    return &gen->forms->by_role[role].items[rng_below(rng, gen->forms->by_role[role].count)];
}

static struct dag_operand add_chained(struct generator *gen, const struct dag_form *form,
                                      struct dag_operand chain) {
    return result_of(gen, add_instruction(gen, form, (struct ties){&chain}), DAG_CHAIN);
}

// Empties the list, and returns one chain that follows all of it, or else `otherwise`.
static struct dag_operand join(struct generator *gen, operand_list *chains,
                               struct dag_operand otherwise) {
    static const uint16_t chain_type = DAG_CHAIN;
    uint32_t count = chains->count;
    chains->count = 0;
    if (count < 2)
        return count ? chains->items[0] : otherwise;
    struct dag_node factor = {
        NULL, chains->items,   &chain_type, .order = gen->order, .operand_count = count,
        1,    DAG_TOKEN_FACTOR};
    return result_of(gen, dag_add(&gen->builder, &factor), DAG_CHAIN);
}

static struct dag_operand flush_pending(struct generator *gen) {
    return gen->chain = join(gen, &gen->pending, gen->chain);
}

static void add_pending(struct generator *gen, const struct dag_form *form) {
    struct dag_operand chain = add_chained(gen, form, gen->chain);
    LIST_PUSH(gen->arena, &gen->pending, chain);
}

// No later effect waits for it.
static void add_invariant_load(struct generator *gen, const struct dag_form *form) {
    struct dag_operand chain = add_chained(gen, form, gen->chain);
    LIST_PUSH(gen->arena, &gen->exports, chain);
}

static struct dag_operand start_call(struct generator *gen, struct dag_operand chain) {
    struct ties ties = {&chain, .gives_glue = true};
    chain = result_of(gen, add_instruction(gen, &gen->forms->call_setup, ties), DAG_CHAIN);
    operand_list stores = {0};
    while (rng_percent(gen->rng, 25)) {
        struct dag_operand store = add_chained(gen, choose_form(gen, gen->rng, DAG_STORE), chain);
        LIST_PUSH(gen->arena, &stores, store);
    }
    return join(gen, &stores, chain);
}

static struct ties ties_below(const struct generator *gen, uint32_t node,
                              struct dag_operand *chain) {
    *chain = result_of(gen, node, DAG_CHAIN);
    return (struct ties){chain, result_of(gen, node, DAG_GLUE), true};
}

static struct dag_operand finish_call(struct generator *gen, struct dag_operand chain) {
    const struct dag_forms *forms = gen->forms;
    struct ties ties = {&chain, .gives_glue = true};
    for (uint32_t i = rng_below(gen->rng, COUNT_OF(forms->arguments) + 1); i--;)
        ties = ties_below(gen, copy_to(gen, chain, forms->arguments[i], take(gen, WORD), ties.glue),
                          &chain);
    ties = ties_below(gen, add_instruction(gen, forms->by_role[DAG_CALL].items, ties), &chain);
    ties = ties_below(gen, add_instruction(gen, &forms->call_destroy, ties), &chain);
    struct dag_operand reg = leaf(DAG_REGISTER, forms->types[WORD], forms->arguments[0]);
    uint32_t result = copy_from(gen, chain, reg, ties.glue);
    offer(gen, WORD, result, 0);
    return result_of(gen, result, DAG_CHAIN);
}

// A call that legalization made, such as a division, is not on the block's chain.
static void add_call(struct generator *gen) {
    bool is_library_call = rng_percent(gen->rng, gen->mix.library_calls);
    struct dag_operand chain = start_call(gen, is_library_call ? gen->start : flush_pending(gen));
    if (rng_percent(gen->rng, gen->mix.nested_calls))
        chain = finish_call(gen, start_call(gen, chain));
    bool is_bare =
        dag_has_opcode(&gen->builder.nodes.items[chain.value], gen->dag.target->call_setup);
    chain = finish_call(gen, chain);
    if (!is_library_call)
        gen->chain = chain;
    else if (!is_bare) // what is inside may be used when the result is not
        LIST_PUSH(gen->arena, &gen->exports, chain);
}

static void export(struct generator *gen, struct dag_operand value, struct dag_operand glue) {
    uint32_t copy = copy_to(gen, entry, new_virtual(gen, value.type).value, value, glue);
    LIST_PUSH(gen->arena, &gen->exports, result_of(gen, copy, DAG_CHAIN));
}

// The two halves of a wide addition, with the carry passed as glue. At times the lower node is a
// copy out of the block, which makes a unit that ends in a copy and yet has users.
static void add_carry_pair(struct generator *gen, struct rng *kind) {
    const struct dag_form *low = choose_form(gen, kind, DAG_FLAG_WRITER);
    const struct dag_form *high = choose_form(gen, kind, DAG_FLAG_READER);
    uint32_t first = add_instruction(gen, low, (struct ties){.gives_glue = true});
    struct dag_operand glue = result_of(gen, first, DAG_GLUE);
    if (rng_percent(kind, 25))
        export(gen, take(gen, WORD), glue);
    else
        add_instruction(gen, high, (struct ties){.glue = glue});
    if (low->opcode->def_count)
        offer(gen, pool_of(low->results[0]), first, 0);
}

// It reads a word, and may clobber the flags or give them as its output.
static void add_inline_asm(struct generator *gen) {
    enum { INPUT = 1 | 1 << 3, CLOBBER = 4 | 1 << 3 };
    uint16_t flags_type = gen->forms->types[FLAGS];
    mir_reg flags = gen->forms->registers[FLAGS];
    struct dag_operand text = make_operand(gen, 'A');
    struct draft draft = {
        {.kind = DAG_INLINE_ASM, .operand_count = 6, .result_count = 2},
        {flush_pending(gen), text, text, immediate(gen, 1), immediate(gen, INPUT)},
        {DAG_CHAIN, DAG_GLUE}};
    draft.operands[5] = take(gen, WORD);
    bool writes_flags = flags && rng_percent(gen->rng, 70);
    if (writes_flags) {
        add_operand(&draft, immediate(gen, CLOBBER));
        add_operand(&draft, leaf(DAG_REGISTER, flags_type, flags));
    }
    struct ties ties = ties_below(gen, emit(gen, &draft), &gen->chain);
    if (writes_flags && rng_percent(gen->rng, 30)) {
        uint32_t output =
            copy_from(gen, gen->chain, leaf(DAG_REGISTER, flags_type, flags), ties.glue);
        gen->chain = result_of(gen, output, DAG_CHAIN);
        offer(gen, FLAGS, output, 0);
    }
}

static void add_marker(struct generator *gen) {
    struct draft draft = {{.kind = DAG_MARKER, .operand_count = 1, .result_count = 1},
                          {flush_pending(gen)},
                          {DAG_CHAIN}};
    gen->chain = result_of(gen, emit(gen, &draft), DAG_CHAIN);
}

// A reader of flags gets a writer first, if there is none.
static void provide_flags(struct generator *gen, const struct dag_form *form) {
    if (!form->reads || gen->pools[pool_of(form->reads)].count)
        return;
    const struct dag_form *writer = gen->forms->by_role[DAG_FLAG_WRITER].items;
    while (!strchr(writer->results, form->reads))
        writer++;
    add_instruction(gen, writer, (struct ties){0});
}

static void add_form(struct generator *gen, const struct dag_form *form) {
    provide_flags(gen, form);
    if (form->role < DAG_LOAD)
        add_instruction(gen, form, (struct ties){0});
    else if (form->role == DAG_LOAD && rng_percent(gen->rng, gen->mix.invariant_loads))
        add_invariant_load(gen, form);
    else if (form->role == DAG_LOAD || rng_percent(gen->rng, gen->mix.loose_stores))
        add_pending(gen, form);
    else
        gen->chain = add_chained(gen, form, flush_pending(gen));
}

// Returns a chain that follows every effect and every unused value.
static struct dag_operand gather(struct generator *gen) {
    for (unsigned pool = 0; pool < FLAGS; pool++)
        for (uint32_t i = 0; i < gen->pools[pool].count; i++)
            if (!gen->pools[pool].items[i].used)
                export(gen, gen->pools[pool].items[i].operand, no_glue);
    struct dag_operand chain = flush_pending(gen);
    if (chain.kind != DAG_ENTRY)
        LIST_PUSH(gen->arena, &gen->exports, chain);
    return join(gen, &gen->exports, entry);
}

// Each choice scans the ready units, so a large DAG is made deep, as real ones are, and not wide.
static void start_stretch(struct generator *gen) {
    gen->start = gen->chain = gather(gen);
    for (unsigned pool = 0; pool < DAG_POOLS; pool++)
        gen->pools[pool].count = 0;
}

static void add_gene(struct generator *gen, struct gene *gene) {
    gen->rng = &gene->details;
    if (++gen->order % GENES_PER_STRETCH == 0)
        start_stretch(gen);
    enum shape shape = 0;
    for (uint32_t pick = rng_below(&gene->kind, gen->mix.total_weight);
         pick >= gen->mix.weights[shape];)
        pick -= gen->mix.weights[shape++];
    if (shape <= SHAPE_STORE)
        add_form(gen, choose_form(gen, &gene->kind, (enum dag_role)shape));
    else if (shape == SHAPE_CALL)
        add_call(gen);
    else if (shape == SHAPE_CARRY)
        add_carry_pair(gen, &gene->kind);
    else if (shape == SHAPE_LIVE_IN)
        add_live_in(gen, rng_below(&gene->kind, FLOAT + 1));
    else if (shape == SHAPE_LIVE_OUT)
        export(gen, take(gen, rng_below(&gene->kind, FLOAT + 1)), no_glue);
    else if (shape == SHAPE_INLINE_ASM)
        add_inline_asm(gen);
    else
        add_marker(gen);
}

static void end_block(struct generator *gen) {
    const struct dag_form *form =
        choose_form(gen, gen->rng, gen->dag.exit == DAG_RETURNS ? DAG_RETURN : DAG_BRANCH);
    provide_flags(gen, form);
    struct dag_operand chain = add_chained(gen, form, gather(gen));
    dag_finish(&gen->builder, dag_producer(&chain), &gen->dag);
}

static struct mix choose_mix(struct rng *rng) {
    static const uint8_t usual_weights[SHAPES] = {24, 20, 20, 12, 8, 2, 2, 4, 3, 1, 1};
    static const uint8_t scales[] = {0, 1, 1, 1, 2, 4}, reaches[] = {2, 3, 4, 8, 16, 64};
    static const uint8_t rates[] = {0, 0, 10, 50, 100}, rare_rates[] = {0, 0, 0, 0, 0, 0, 0, 20};
    struct mix mix = {0};
    for (enum shape shape = 0; shape < SHAPES; shape++)
        mix.total_weight += mix.weights[shape] =
            usual_weights[shape] * RNG_PICK(rng, scales) + (shape == SHAPE_PLAIN);
    mix.value_reach = RNG_PICK(rng, reaches);
    mix.flag_reach = 1 + rng_below(rng, 4);
    mix.fresh_operands = 50 + rng_below(rng, 51);
    mix.same_addresses = RNG_PICK(rng, rates);
    mix.invariant_loads = RNG_PICK(rng, rates) / 2;
    mix.loose_stores = RNG_PICK(rng, rates);
    mix.library_calls = RNG_PICK(rng, rates);
    mix.nested_calls = RNG_PICK(rng, rare_rates);
    mix.odd_orders = RNG_PICK(rng, rates);
    mix.set_latencies = RNG_PICK(rng, rates);
    mix.ilp_nodes = RNG_PICK(rng, rates);
    mix.longest_latency = RNG_PICK(rng, reaches);
    return mix;
}

static void choose_machine(struct generator *gen, struct rng *rng) {
    struct dag_tuning *tuning = &gen->dag.tuning;
    if (rng_percent(rng, 75))
        for (unsigned pool = 0; pool < UNTYPED; pool++) {
            struct dag_limit limit = {gen->dag.target->types[gen->forms->types[pool]].reg_class,
                                      rng_below(rng, 10)};
            if (limit.reg_class != DAG_NO_CLASS)
                LIST_PUSH(gen->arena, &tuning->limits, limit);
        }
    if (rng_percent(rng, 50)) {
        tuning->hazards = (struct dag_hazards){1 + rng_below(rng, 4), 1 + rng_below(rng, 4)};
        for (unsigned pipe = 0; pipe < tuning->hazards.pipe_count; pipe++)
            tuning->hazards.busy_cycles[pipe] = 1 + rng_below(rng, 4);
    }
}

static void choose_tuning(struct generator *gen, struct rng *rng) {
    enum dag_scheduler scheduler = rng_below(rng, DAG_SCHEDULERS);
    gen->dag.exit = rng_below(rng, DAG_EXITS);
    gen->dag.tuning = dag_default_tuning();
    gen->dag.tuning.schedulers = 1U << scheduler;
    uint32_t odd_options = rng_percent(rng, 50) ? 30 : 0;
    for (unsigned option = 0; option < DAG_OPTIONS; option++)
        if (rng_percent(rng, odd_options))
            gen->dag.tuning.options[option] =
                dag_options[option].largest == 1 ? !dag_options[option].initial : rng_below(rng, 5);
    if (dag_scheduler_weighs_latency(scheduler))
        choose_machine(gen, rng);
}

struct dag dag_generate(struct arena *arena, const struct dag_target *target,
                        struct genome *genome) {
    struct generator gen = {arena,
                            dag_forms_of(target),
                            {target},
                            choose_mix(&genome->mix),
                            .builder = {arena},
                            .rng = &genome->mix,
                            .start = entry,
                            .chain = entry};
    choose_tuning(&gen, &genome->mix);
    // So that even an empty genome gives something to schedule.
    add_live_in(&gen, WORD);
    add_live_in(&gen, DOUBLE_WORD);
    gen.base = gen.pools[DOUBLE_WORD].items[0].operand;
    for (struct gene gene; genome_next(genome, &gene);)
        add_gene(&gen, &gene);
    gen.rng = &genome->mix;
    end_block(&gen);
    return gen.dag;
}
