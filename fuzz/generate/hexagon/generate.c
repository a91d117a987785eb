#include "fuzz/generate/hexagon/generate.h"

#include "fuzz/generate/hexagon/builder.h"
#include "fuzz/generate/locations.h"

enum profile { PREDICATES, WIDE, PROFILES };

// A conditional assignment, whose two sides may well be the same.
static void add_short_if(struct builder *builder) {
    uint32_t depth = builder->depth;
    (chance(builder, 50) ? open_if : open_if_else)(builder);
    while (builder->depth > depth) {
        if (chance(builder, 25))
            add_repeat(builder);
        else
            add_from_family(builder, below(builder, HEXAGON_SYMBOLIC));
        close_scope(builder);
    }
}

// What a gene may do: call `add`, or else draw from a family. A case scales each weight by a
// random factor, which may be zero.
static const struct action {
    uint8_t weights[PROFILES];
    void (*add)(struct builder *builder);
    enum hexagon_family family;
} actions[] = {
    {{2, 10}, .family = HEXAGON_CONSTANT},
    {{3, 10}, .family = HEXAGON_ARITHMETIC},
    {{1, 4}, .family = HEXAGON_MULTIPLY},
    {{0, 4}, .family = HEXAGON_HALVES},
    {{18, 10}, .family = HEXAGON_LOGIC},
    {{18, 4}, .family = HEXAGON_LOGIC},
    {{1, 12}, .family = HEXAGON_SHIFT},
    {{1, 10}, .family = HEXAGON_BITS},
    {{2, 12}, .family = HEXAGON_PACK},
    {{1, 3}, .family = HEXAGON_VECTOR},
    {{14, 10}, .family = HEXAGON_COMPARE},
    {{8, 2}, .family = HEXAGON_VECTOR_COMPARE},
    {{12, 4}, .family = HEXAGON_PREDICATE},
    {{10, 2}, .family = HEXAGON_TRANSFER},
    {{4, 6}, .family = HEXAGON_SELECT},
    {{2, 9}, .family = HEXAGON_LOAD},
    {{2, 7}, .family = HEXAGON_STORE},
    {{6, 5}, add_copy},
    {{16, 1}, add_export},
    {{12, 3}, add_zero_test},
    {{0, 2}, add_boolean},
    {{1, 4}, add_negation},
    {{1, 6}, add_pair},
    {{1, 6}, add_half},
    {{0, 8}, add_round_trip},
    {{0, 2}, add_truncation},
    {{0, 5}, add_field_insertion},
    {{0, 4}, add_field_extraction},
    {{1, 0}, add_predicate_pair},
    {{1, 10}, add_repeat},
    {{1, 1}, add_implicit_def},
    {{1, 1}, add_debug_value},
    {{0, 2}, add_call},
    {{2, 5}, open_if},
    {{1, 4}, open_if_else},
    {{0, 12}, add_short_if},
    {{0, 1}, open_ladder},
    {{0, 2}, add_table},
    {{2, 12}, open_loop},
    {{1, 3}, add_escape},
    {{0, 1}, add_return},
    {{12, 40}, close_scope},
};

static const void *build_palette(struct mir_target *target) {
#define AS_STRING(name) #name,
    static const char *const opcodes[] = {NAMED_OPCODES(AS_STRING)};
    static const char *const classes[REGISTER_KINDS] = {"intregs", "doubleregs", "predregs"};
    struct arena *arena = &target->arena;
    struct palette *palette = ARENA_NEW(arena, struct palette);
    for (size_t i = 0; i < COUNT_OF(opcodes); i++)
        palette->opcodes[i] = mir_opcode_named(target, opcodes[i]);
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        palette->classes[i] = mir_class_named(target, classes[i]);
    const struct hexagon_table *table = hexagon_table(target);
    for (const struct hexagon_opcode *row = table->rows; row < table->rows + table->count; row++)
        LIST_PUSH(arena, &palette->families[row->family], row);
    for (unsigned i = 0; i < ARGUMENT_WORDS; i++) {
        palette->words[i] = mir_register_named(target, arena_printf(arena, "r%u", i));
        palette->pairs[i / 2] = mir_register_named(target, arena_printf(arena, "d%u", i / 2));
    }
    palette->link = mir_register_named(target, "r31");
    palette->halves[0] = mir_subreg_named(target, "isub_lo");
    palette->halves[1] = mir_subreg_named(target, "isub_hi");
    static const char preserved[] = "hexagoncsr";
    palette->preserved = mir_regmask(
        target, mir_target_intern(target, MIR_REGMASKS, preserved, sizeof preserved - 1));
    return palette;
}

static struct habits pick_habits(struct rng *mix, enum profile profile) {
    static const uint8_t images[PROFILES][4] = {{60, 80, 90, 100}, {0, 0, 0, 30}};
    static const uint8_t subregs[] = {0, 0, 5, 20}, unobserved[] = {0, 0, 5, 30};
    // No pass before the end of SSA form is given a virtual register that is flagged `undef` or
    // `dead`. Only predicate generation is tried with them, since its C pass says what is right.
    static const uint8_t undefined[PROFILES][16] = {[PREDICATES] = {2}};
    static const uint8_t kills[PROFILES][16] = {{2, 15}, {2, 15, 50, 50, 100, 100, 100, 100}};
    static const uint8_t constants[PROFILES][8] = {[WIDE] = {0, 0, 0, 0, 10, 10, 40, 80}};
    static const uint8_t pairs[] = {0, 0, 30, 100}, described[] = {0, 90, 100, 100};
    static const uint8_t odd_flow[] = {0, 0, 15, 50}, neighbours[] = {0, 0, 10, 40};
    static const uint8_t reaches[] = {3, 4, 6, 12};
    struct habits habits = {.favourites = (uint32_t)rng_next(mix)};
    habits.images = RNG_PICK(mix, images[profile]);
    habits.constants = RNG_PICK(mix, constants[profile]);
    habits.subregs = RNG_PICK(mix, subregs);
    habits.undefined = RNG_PICK(mix, undefined[profile]);
    habits.kills = RNG_PICK(mix, kills[profile]);
    habits.unobserved = RNG_PICK(mix, unobserved);
    habits.reach = RNG_PICK(mix, reaches);
    if (profile == WIDE) {
        habits.neighbours = RNG_PICK(mix, neighbours);
        habits.pairs = RNG_PICK(mix, pairs);
        habits.described = RNG_PICK(mix, described);
        habits.odd_flow = RNG_PICK(mix, odd_flow);
    }
    return habits;
}

// The running totals of one case's weights.
struct menu {
    uint16_t totals[COUNT_OF(actions)];
};

static struct menu pick_menu(struct rng *mix, enum profile profile) {
    static const uint8_t rare[] = {0, 0, 0, 0, 0, 1, 2, 5}, common[] = {0, 1, 1, 1, 1, 1, 1, 2};
    struct menu menu;
    uint16_t total = 0;
    for (size_t i = 0; i < COUNT_OF(actions); i++) {
        uint32_t weight = actions[i].weights[profile];
        if (weight)
            total += weight * (weight > 3 ? common : rare)[rng_below(mix, COUNT_OF(rare))];
        menu.totals[i] = total;
    }
    return menu;
}

static const struct action *pick_action(const struct menu *menu, struct rng *rng) {
    uint16_t ticket = (uint16_t)rng_below(rng, menu->totals[COUNT_OF(actions) - 1]), index = 0;
    for (size_t i = 0; i + 1 < COUNT_OF(actions); i++)
        index += menu->totals[i] <= ticket;
    return &actions[index];
}

// Instruction selection flags only a register that never leaves its block. Merging blocks can also
// leave a kill in one that returns.
static void flag_end_of_life(struct mir_function *function, mir_reg reg, enum profile profile) {
    struct mir_operand *def = mir_first_reference(function, reg), *last = def;
    if (!def || !mir_is_def(def))
        return;
    bool is_local = true;
    MIR_EACH_REFERENCE (use, function, reg) {
        if (use == def || use->flags & MIR_DEBUG_USE)
            continue;
        if (mir_is(use->instr, MIR_PHI))
            return;
        is_local &= use->instr->block == def->instr->block;
        last = use;
    }
    if (last == def)
        def->flags |= profile == PREDICATES ? MIR_DEAD : 0;
    else if (is_local || !last->instr->block->successors.count)
        last->flags |= MIR_KILLED;
}

static struct mir_function *generate(struct arena *arena, struct mir_target *target,
                                     const char *name, struct genome *genome,
                                     enum profile profile) {
    struct builder builder = {
        .function = mir_function_new(arena, target, name),
        .palette = mir_target_derive(target, build_palette),
        .habits = pick_habits(&genome->mix, profile),
    };
    struct menu menu = pick_menu(&genome->mix, profile);
    builder.rng = genome->mix;
    open_function(&builder);
    for (struct gene gene; genome_next(genome, &gene);) {
        const struct action *action = pick_action(&menu, &gene.kind);
        builder.rng = gene.details;
        if (action->add)
            action->add(&builder);
        else
            add_from_family(&builder, action->family);
    }
    builder.rng = genome->mix;
    close_function(&builder);
    if (builder.habits.odd_flow)
        vary_layout(&builder);
    scatter_debug_locations(builder.function, &builder.rng);
    if (profile == WIDE && chance(&builder, 10))
        builder.function->attributes = "optsize";
    for (uint32_t index = 0; builder.habits.kills && index < builder.function->vregs.count; index++)
        if (chance(&builder, builder.habits.kills))
            flag_end_of_life(builder.function, mir_virtual(index), profile);
    return builder.function;
}

void *hexagon_generate_predicates(struct session *session, struct arena *arena,
                                  struct mir_target *target, const char *name,
                                  struct genome *genome) {
    (void)session;
    return generate(arena, target, name, genome, PREDICATES);
}

void *hexagon_generate_wide(struct session *session, struct arena *arena, struct mir_target *target,
                            const char *name, struct genome *genome) {
    (void)session;
    return generate(arena, target, name, genome, WIDE);
}
