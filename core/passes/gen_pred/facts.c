#include "core/passes/gen_pred/facts.h"

#include "core/support/bits.h"

enum {
    PREDICATE_LOGIC = TRAIT_BITWISE | TRAIT_SEARCHED,
    COMPARE = TRAIT_UNIFORM | TRAIT_PLAIN_COMPARE,
};

static const struct {
    const char *name, *form;
} forms[] = {
    {"A2_and", "C2_and"},         {"A2_andp", "C2_and"},        {"A2_or", "C2_or"},
    {"A2_orp", "C2_or"},          {"A2_xor", "C2_xor"},         {"A2_xorp", "C2_xor"},
    {"A4_andn", "C2_andn"},       {"A4_andnp", "C2_andn"},      {"A4_orn", "C2_orn"},
    {"A4_ornp", "C2_orn"},        {"M4_and_and", "C4_and_and"}, {"M4_and_andn", "C4_and_andn"},
    {"M4_and_or", "C4_and_or"},   {"M4_or_and", "C4_or_and"},   {"M4_or_or", "C4_or_or"},
    {"M4_or_andn", "C4_or_andn"}, {"C2_cmpeqi", "C2_not"},      {"C4_cmpneqi", "COPY"},
    {"C2_tfrrp", "COPY"},
};

static const struct {
    uint16_t traits;
    const char *names[32];
} groups[] = {
    {PREDICATE_LOGIC,
     {"C2_and", "C2_andn", "C2_or", "C2_orn", "C2_xor", "C4_and_and", "C4_and_andn", "C4_and_or",
      "C4_or_and", "C4_or_andn", "C4_or_or", "C4_or_orn"}},
    {PREDICATE_LOGIC | TRAIT_EXPORTS, {"COPY"}},
    {TRAIT_BITWISE | TRAIT_EXPORTS, {"C2_tfrpr"}},
    {TRAIT_BITWISE | TRAIT_READS_BYTE, {"C2_tfrrp", "A2_zxtb"}},
    {TRAIT_BITWISE | TRAIT_SETS_HIGH, {"A4_orn", "A4_ornp"}},
    {TRAIT_BITWISE | TRAIT_MASKS, {"A2_and", "A2_andp"}},
    {TRAIT_BITWISE,
     {"PHI", "C2_not", "C4_and_orn", "A2_or", "A2_orp", "A2_xor", "A2_xorp", "A4_andn", "A4_andnp",
      "M4_and_and", "M4_and_andn", "M4_and_or", "M4_or_and", "M4_or_andn", "M4_or_or"}},
    {TRAIT_READS_BYTE, {"A2_sxtb"}},
    {COMPARE | TRAIT_ZERO_TEST, {"C2_cmpeqi", "C4_cmpneqi"}},
    {COMPARE, {"C2_cmpeq",   "C2_cmpgt",   "C2_cmpgtu",   "C2_cmpeqp",  "C2_cmpgtp",  "C2_cmpgtup",
               "C2_cmpgti",  "C2_cmpgtui", "C2_cmpgei",   "C2_cmpgeui", "C4_cmpneq",  "C4_cmplte",
               "C4_cmpltei", "C4_cmplteu", "C4_cmplteui", "A4_cmpheq",  "A4_cmpheqi", "A4_cmphgt",
               "A4_cmphgti", "A4_cmphgtu", "A4_cmphgtui"}},
    {COMPARE | TRAIT_READS_BYTE,
     {"A4_cmpbeq", "A4_cmpbeqi", "A4_cmpbgt", "A4_cmpbgti", "A4_cmpbgtu", "A4_cmpbgtui"}},
    {TRAIT_UNIFORM, {"PS_true",     "PS_false",    "C2_all8",      "C2_any8",      "C2_bitsclr",
                     "C2_bitsclri", "C2_bitsset",  "C4_nbitsclr",  "C4_nbitsclri", "C4_nbitsset",
                     "S2_tstbit_i", "S2_tstbit_r", "S4_ntstbit_i", "S4_ntstbit_r", "A4_vcmpbeq_any",
                     "F2_sfcmpeq",  "F2_sfcmpge",  "F2_sfcmpgt",   "F2_sfcmpuo",   "F2_sfclass",
                     "F2_dfcmpeq",  "F2_dfcmpge",  "F2_dfcmpgt",   "F2_dfcmpuo",   "F2_dfclass"}},
};

static const void *build_vocabulary(struct mir_target *target) {
    struct vocabulary *vocabulary = ARENA_NEW(&target->arena, struct vocabulary);
    vocabulary->predicates = mir_class_named(target, "predregs");
    vocabulary->copy = mir_generic_opcode(target, MIR_COPY);
    vocabulary->low_half = mir_subreg_named(target, "isub_lo");
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        mir_opcode_map_set(&vocabulary->forms, target, forms[i].name,
                           (uint16_t)mir_opcode_named(target, forms[i].form)->id);
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        for (const char *const *name = groups[i].names; *name; name++)
            mir_opcode_map_set(&vocabulary->traits, target, *name, groups[i].traits);
    return vocabulary;
}

struct facts facts_open(struct mir_function *function) {
    return (struct facts){function, mir_target_derive(function->target, build_vocabulary)};
}

// A set of virtual registers, with the members whose neighbours have yet to be visited.
struct spread {
    struct arena *arena;
    uint64_t *members;
    LIST(mir_reg) frontier;
};

static struct spread spread_open(const struct mir_function *function) {
    return (struct spread){function->arena, bits_new(function->arena, function->vregs.count)};
}

static bool is_member(const uint64_t *members, mir_reg reg) {
    return !mir_is_virtual(reg) || bits_has(members, mir_virtual_index(reg));
}

static void spread_to(struct spread *spread, mir_reg reg) {
    if (is_member(spread->members, reg))
        return;
    bits_add(spread->members, mir_virtual_index(reg));
    LIST_PUSH(spread->arena, &spread->frontier, reg);
}

static bool mixes_bits(const struct facts *facts, const struct mir_instr *instr) {
    if (!has_trait(facts, instr, TRAIT_BITWISE))
        return !has_trait(facts, instr, TRAIT_UNIFORM);
    MIR_EACH_OPERAND (operand, instr)
        if (mir_is_use(operand) &&
            (mir_is_physical(operand->reg) || operand->subreg || operand->flags & MIR_UNDEF))
            return true;
    return false;
}

static uint64_t *find_mixed(const struct facts *facts) {
    const struct mir_function *function = facts->function;
    struct spread mixed = spread_open(function);
    for (uint32_t index = 0; index < function->vregs.count; index++) {
        const struct mir_instr *def = mir_unique_def(function, mir_virtual(index));
        if (!def || mixes_bits(facts, def))
            spread_to(&mixed, mir_virtual(index));
    }
    while (mixed.frontier.count) {
        mir_reg reg = LIST_POP(&mixed.frontier);
        MIR_EACH_REFERENCE (use, function, reg)
            if (has_trait(facts, use->instr, TRAIT_BITWISE))
                spread_to(&mixed, use->instr->operands[0].reg);
    }
    return mixed.members;
}

bool may_be_mixed(struct facts *facts, mir_reg reg) {
    if (!facts->mixed)
        facts->mixed = find_mixed(facts);
    return is_member(facts->mixed, reg);
}

static bool is_masked_by_image(const struct facts *facts, const struct mir_operand *use) {
    if (!has_trait(facts, use->instr, TRAIT_MASKS))
        return false;
    const struct mir_operand *operands = use->instr->operands;
    const struct mir_operand *mask = use == &operands[1] ? &operands[2] : &operands[1];
    const struct mir_instr *def = mir_unique_def(facts->function, mask->reg);
    return def && has_trait(facts, def, TRAIT_EXPORTS) && is_predicate(facts, def->operands[1].reg);
}

static void spread_to_operands(const struct facts *facts, struct spread *read,
                               const struct mir_instr *instr) {
    if (mir_has(instr, MIR_OP_DEBUG) || has_trait(facts, instr, TRAIT_READS_BYTE))
        return;
    MIR_EACH_OPERAND (operand, instr)
        if (mir_is_use(operand) && !is_predicate(facts, operand->reg) &&
            !is_masked_by_image(facts, operand))
            spread_to(read, operand->reg);
}

// The low byte of a pair's upper half is among the pair's high bits, however it is used.
static void spread_to_upper_halves(const struct facts *facts, struct spread *read,
                                   const struct mir_instr *instr) {
    MIR_EACH_OPERAND (operand, instr)
        if (operand->subreg && operand->subreg != facts->vocabulary->low_half &&
            !mir_has(instr, MIR_OP_DEBUG))
            spread_to(read, operand->reg);
}

static uint64_t *find_high_bits_read(const struct facts *facts) {
    const struct mir_function *function = facts->function;
    struct spread read = spread_open(function);
    MIR_EACH_BLOCK (block, function)
        MIR_EACH_INSTR (instr, block) {
            spread_to_upper_halves(facts, &read, instr);
            if (!has_trait(facts, instr, TRAIT_BITWISE) || mir_is_physical(instr->operands[0].reg))
                spread_to_operands(facts, &read, instr);
        }
    while (read.frontier.count) {
        mir_reg reg = LIST_POP(&read.frontier);
        MIR_EACH_REFERENCE (def, function, reg)
            if (mir_is_def(def))
                spread_to_operands(facts, &read, def->instr);
    }
    return read.members;
}

bool are_high_bits_read(struct facts *facts, mir_reg reg) {
    if (!facts->high_bits_read)
        facts->high_bits_read = find_high_bits_read(facts);
    return is_member(facts->high_bits_read, reg);
}

// A register's nearest source. A rewrite only moves sources further away, so this holds until the
// source itself is rewritten.
struct origin {
    struct mir_instr *source;
    uint32_t distance;
    enum { UNVISITED, VISITING, VISITED } state;
};

static struct origin *origin_of(const struct facts *facts, mir_reg reg) {
    struct origin *origin = &facts->origins.items[mir_virtual_index(reg)];
    if (origin->source && !origin->source->block)
        *origin = (struct origin){0};
    return origin;
}

static struct origin nearest_of_operands(const struct facts *facts, const struct mir_instr *logic) {
    struct origin nearest = {.distance = UINT32_MAX, .state = VISITED};
    MIR_EACH_OPERAND (operand, logic) {
        if (!mir_is_use(operand))
            continue;
        struct origin origin = {.state = VISITED};
        if (mir_is_virtual(operand->reg))
            origin = *origin_of(facts, operand->reg);
        if (origin.state == VISITED && origin.distance < nearest.distance - 1) {
            nearest.source = origin.source;
            nearest.distance = origin.distance + 1;
        }
    }
    return nearest;
}

struct mir_instr *nearest_source(struct facts *facts, mir_reg predicate, uint32_t *distance) {
    struct mir_function *function = facts->function;
    while (facts->origins.count < function->vregs.count)
        LIST_PUSH(function->arena, &facts->origins, (struct origin){0});

    LIST(mir_reg) path = {0};
    LIST_PUSH(function->arena, &path, predicate);
    while (path.count) {
        mir_reg reg = path.items[path.count - 1];
        struct origin *origin = origin_of(facts, reg);
        struct mir_instr *def = mir_unique_def(function, reg);
        if (origin->state == VISITED) {
            path.count--;
        } else if (origin->state == VISITING) {
            *origin = nearest_of_operands(facts, def);
        } else if (def && is_predicate(facts, reg) && has_trait(facts, def, TRAIT_SEARCHED)) {
            origin->state = VISITING;
            MIR_EACH_OPERAND (operand, def)
                if (mir_is_virtual(operand->reg) &&
                    origin_of(facts, operand->reg)->state == UNVISITED)
                    LIST_PUSH(function->arena, &path, operand->reg);
        } else {
            *origin = (struct origin){.source = def, .state = VISITED};
        }
    }
    *distance = origin_of(facts, predicate)->distance;
    return origin_of(facts, predicate)->source;
}
