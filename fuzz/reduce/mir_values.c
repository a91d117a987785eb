// Removes instructions and leaves every other one with defined inputs.
//
// The chosen instructions are first only doomed. A survivor that reads a value which is no longer
// defined on every path gets a stand-in that is. Where there is none, the value's definitions are
// spared, and their own inputs are mended in turn. So any set of instructions, of any size, gives
// a candidate that is worth a test, in SSA form or not.
#include "core/support/bits.h"
#include "fuzz/reduce/mir_edits.h"

#include <string.h>

// How far to look for a stand-in, which keeps the work linear.
enum { CHAIN_LIMIT = 256 };
// Each round spares one more link of a chain. Past this many, smaller ranges are the quicker way.
enum { ROUND_LIMIT = 32 };

struct value {
    uint32_t kind;              // values of one kind have the same class and type
    bool lost_def, has_changed; // the second makes its kill and dead flags doubtful
    mir_lanes missing;          // the parts that only doomed instructions define
    struct mir_operand forward; // an input of its doomed definition, or zeroed
    mir_reg earlier;            // the value of its kind that the walk met before it
    uint32_t walk;              // the last walk that met it
};

struct kind {
    const struct mir_vreg *example;
    mir_reg earliest, latest;
};

// A physical register, as the walk through one block has seen it.
struct physical {
    const struct mir_block *block;
    struct mir_instr *doomed_def;
    bool has_value, had_value; // with the doomed instructions gone, and with them
    bool is_reserved;          // something reads it with no definition, as with $exec
};

struct removal {
    struct mir_function *function;
    enum stand_in stand_in;
    bool *doomed;                // by instruction id
    bool spared_any, is_settled; // the second, once nothing more will be spared
    uint32_t walk;
    struct value *values;
    LIST(struct kind) kinds;
    struct physical *physicals;
    size_t words;
    uint64_t *at_end; // for each block, the values that every path has defined by its end
    uint64_t *defined;
};

static struct value *value_of(const struct removal *removal, mir_reg reg) {
    return &removal->values[mir_virtual_index(reg)];
}

static bool is_virtual_def(const struct mir_operand *operand) {
    return mir_is_def(operand) && mir_is_virtual(operand->reg);
}

static bool is_same_kind(const struct mir_vreg *a, const struct mir_vreg *b) {
    return a->reg_class == b->reg_class &&
           (a->type && b->type ? strcmp(a->type, b->type) == 0 : a->type == b->type);
}

static void sort_into_kinds(struct removal *removal) {
    struct mir_function *function = removal->function;
    LIST_EACH (vreg, &function->vregs) {
        uint32_t kind = 0;
        while (kind < removal->kinds.count &&
               !is_same_kind(removal->kinds.items[kind].example, vreg))
            kind++;
        if (kind == removal->kinds.count)
            LIST_PUSH(function->arena, &removal->kinds, (struct kind){vreg});
        removal->values[vreg - function->vregs.items].kind = kind;
    }
}

static void choose_forward(struct removal *removal, const struct mir_operand *def) {
    struct value *value = value_of(removal, def->reg);
    bool any_class = removal->stand_in == OPERAND_OF_ANY_CLASS;
    MIR_EACH_OPERAND (use, def->instr) {
        bool fits =
            mir_is_use(use) && mir_reads_reg(use) && mir_is_virtual(use->reg) &&
            use->reg != def->reg &&
            (any_class || (!use->subreg && value_of(removal, use->reg)->kind == value->kind));
        if (fits && (!value->forward.reg || removal->stand_in == LAST_OPERAND))
            value->forward = *use;
    }
}

static void doom(struct removal *removal, struct mir_instr *instr) {
    removal->doomed[instr->id] = true;
    MIR_EACH_OPERAND (operand, instr) {
        if (!is_virtual_def(operand))
            continue;
        value_of(removal, operand->reg)->lost_def = true;
        value_of(removal, operand->reg)->has_changed = true;
        if (removal->stand_in != EARLIEST_VALUE && !operand->subreg)
            choose_forward(removal, operand);
    }
}

static void spare(struct removal *removal, const struct mir_instr *instr) {
    removal->spared_any |= removal->doomed[instr->id];
    removal->doomed[instr->id] = false;
}

// Virtual registers.

static uint64_t *defined_at_end(const struct removal *removal, const struct mir_block *block) {
    return removal->at_end + block->number * removal->words;
}

static void enter_block(struct removal *removal, const struct mir_block *block) {
    memset(removal->defined, block->previous ? 0xff : 0, removal->words * sizeof(uint64_t));
    LIST_EACH (predecessor, &block->predecessors)
        for (size_t i = 0; i < removal->words; i++)
            removal->defined[i] &= defined_at_end(removal, *predecessor)[i];
}

static void add_defs(struct removal *removal, const struct mir_instr *instr) {
    MIR_EACH_OPERAND (operand, instr)
        if (is_virtual_def(operand))
            bits_add(removal->defined, mir_virtual_index(operand->reg));
}

static void compute_defined_values(struct removal *removal) {
    size_t size = removal->words * sizeof(uint64_t);
    memset(removal->at_end, 0xff, removal->function->block_limit * size);
    for (bool changed = true; changed;) {
        changed = false;
        MIR_EACH_BLOCK (block, removal->function) {
            enter_block(removal, block);
            MIR_EACH_INSTR (instr, block)
                if (!removal->doomed[instr->id])
                    add_defs(removal, instr);
            changed |= memcmp(defined_at_end(removal, block), removal->defined, size) != 0;
            memcpy(defined_at_end(removal, block), removal->defined, size);
        }
    }
}

// Without a target's tables, no two sub-registers are known to overlap.
static mir_lanes lanes_of(const struct removal *removal, uint32_t subreg) {
    mir_lanes lanes = subreg ? mir_subreg(removal->function->target, subreg)->lanes : MIR_ALL_LANES;
    return lanes && (!subreg || lanes != MIR_ALL_LANES) ? lanes : (mir_lanes)1 << subreg % 64;
}

static void compute_missing_parts(struct removal *removal) {
    LIST_EACH (vreg, &removal->function->vregs) {
        mir_lanes lanes[2] = {0};
        for (const struct mir_operand *def = vreg->references; def && mir_is_def(def);
             def = def->references.next)
            lanes[removal->doomed[def->instr->id]] |= lanes_of(removal, def->subreg);
        removal->values[vreg - removal->function->vregs.items].missing =
            lanes[true] & ~lanes[false];
    }
}

static bool is_defined(const struct removal *removal, mir_reg reg, uint32_t subreg) {
    return reg && bits_has(removal->defined, mir_virtual_index(reg)) &&
           !(value_of(removal, reg)->missing & lanes_of(removal, subreg));
}

// Follows the inputs of doomed instructions back to a value that is defined.
static bool forward_use(const struct removal *removal, struct mir_operand *use) {
    mir_reg reg = use->reg;
    uint16_t subreg = use->subreg;
    for (int step = 0; !is_defined(removal, reg, subreg); step++) {
        const struct mir_operand *forward = &value_of(removal, reg)->forward;
        if (!forward->reg || (forward->subreg && subreg) || step == CHAIN_LIMIT)
            return false;
        reg = forward->reg;
        subreg |= forward->subreg;
    }
    mir_set_reg(use, reg);
    use->subreg = subreg;
    return true;
}

static bool borrow_value(const struct removal *removal, struct mir_operand *use) {
    const struct kind *kind = &removal->kinds.items[value_of(removal, use->reg)->kind];
    mir_reg reg = removal->stand_in == EARLIEST_VALUE ? 0 : kind->latest;
    for (int step = 0; step < CHAIN_LIMIT && reg && !is_defined(removal, reg, use->subreg); step++)
        reg = value_of(removal, reg)->earlier;
    if (!is_defined(removal, reg, use->subreg))
        reg = kind->earliest;
    if (!is_defined(removal, reg, use->subreg))
        return false;
    mir_set_reg(use, reg);
    return true;
}

static void spare_defs(struct removal *removal, const struct mir_operand *read) {
    MIR_EACH_REFERENCE (def, removal->function, read->reg)
        if (mir_is_def(def) && lanes_of(removal, def->subreg) & lanes_of(removal, read->subreg))
            spare(removal, def->instr);
}

static void mend_read(struct removal *removal, struct mir_operand *read) {
    if (!mir_reads_reg(read) || !mir_is_virtual(read->reg) ||
        !value_of(removal, read->reg)->lost_def)
        return;
    if (mir_is_def(read)) {
        // It may now be the first part of the register to be written.
        if (removal->is_settled && !bits_has(removal->defined, mir_virtual_index(read->reg)))
            read->flags |= MIR_UNDEF;
    } else if (!is_defined(removal, read->reg, read->subreg)) {
        bool is_two_address = read->tie && read->instr->operands[read->tie - 1].reg == read->reg;
        if (!is_two_address && (forward_use(removal, read) || borrow_value(removal, read)))
            value_of(removal, read->reg)->has_changed = true;
        else
            spare_defs(removal, read);
    }
}

static void offer_defs(struct removal *removal, const struct mir_instr *instr) {
    add_defs(removal, instr);
    MIR_EACH_OPERAND (operand, instr) {
        if (!is_virtual_def(operand) || operand->subreg)
            continue;
        struct value *value = value_of(removal, operand->reg);
        struct kind *kind = &removal->kinds.items[value->kind];
        if (value->walk == removal->walk)
            continue;
        value->walk = removal->walk;
        value->earlier = kind->latest;
        kind->latest = operand->reg;
        kind->earliest = kind->earliest ? kind->earliest : operand->reg;
    }
}

// A PHI reads each input at the end of the block that it comes from.
static void mend_phi_inputs(struct removal *removal, const struct mir_block *from,
                            const struct mir_block *to) {
    for (const struct mir_instr *phi = to->first; phi && is_phi(phi); phi = phi->next)
        for (uint32_t i = 2; i < phi->operand_count && !removal->doomed[phi->id]; i += 2)
            if (phi->operands[i].kind == MIR_BLOCK && phi->operands[i].block == from)
                mend_read(removal, &phi->operands[i - 1]);
}

static void mend_values(struct removal *removal) {
    compute_defined_values(removal);
    compute_missing_parts(removal);
    removal->walk++;
    LIST_EACH (kind, &removal->kinds)
        kind->earliest = kind->latest = 0;
    MIR_EACH_BLOCK (block, removal->function) {
        enter_block(removal, block);
        MIR_EACH_INSTR (instr, block) {
            if (removal->doomed[instr->id])
                continue;
            if (!is_phi(instr))
                MIR_EACH_OPERAND (operand, instr)
                    mend_read(removal, operand);
            offer_defs(removal, instr);
        }
        LIST_EACH (edge, &block->successors)
            mend_phi_inputs(removal, block, edge->block);
    }
}

// Physical registers have no stand-ins.

static struct physical *physical_in(struct removal *removal, const struct mir_block *block,
                                    mir_reg reg) {
    struct physical *physical = &removal->physicals[reg];
    if (physical->block != block)
        *physical = (struct physical){block, .is_reserved = physical->is_reserved};
    return physical;
}

static void need_physical(struct removal *removal, struct physical *physical) {
    physical->is_reserved |= !physical->had_value;
    if (!physical->has_value && !physical->is_reserved && physical->doomed_def)
        spare(removal, physical->doomed_def);
}

static void track_physicals(struct removal *removal, struct mir_instr *instr) {
    bool doomed = removal->doomed[instr->id];
    MIR_EACH_OPERAND (operand, instr) {
        if (doomed || !mir_reads_reg(operand) || !mir_is_physical(operand->reg))
            continue;
        struct physical *physical = physical_in(removal, instr->block, operand->reg);
        need_physical(removal, physical);
        physical->has_value &= !(operand->flags & MIR_KILLED);
    }
    MIR_EACH_OPERAND (operand, instr) {
        if (!mir_is_def(operand) || !mir_is_physical(operand->reg))
            continue;
        struct physical *physical = physical_in(removal, instr->block, operand->reg);
        physical->had_value = true;
        physical->doomed_def = doomed ? instr : NULL;
        if (!doomed)
            physical->has_value = !(operand->flags & MIR_DEAD);
    }
}

static void mend_physicals(struct removal *removal) {
    MIR_EACH_BLOCK (block, removal->function) {
        MIR_EACH_INSTR (instr, block)
            MIR_EACH_OPERAND (operand, instr)
                if (mir_is_physical(operand->reg))
                    removal->physicals[operand->reg].block = NULL;
        LIST_EACH (live_in, &block->live_ins) {
            struct physical *physical = physical_in(removal, block, live_in->reg);
            physical->has_value = physical->had_value = true;
        }
        MIR_EACH_INSTR (instr, block)
            track_physicals(removal, instr);
        LIST_EACH (edge, &block->successors)
            LIST_EACH (live_in, &edge->block->live_ins)
                need_physical(removal, physical_in(removal, block, live_in->reg));
    }
}

static void remove_doomed(const struct removal *removal) {
    MIR_EACH_BLOCK (block, removal->function) {
        MIR_EACH_INSTR_SAFE (instr, block) {
            MIR_EACH_OPERAND (operand, instr)
                if (mir_is_virtual(operand->reg) && value_of(removal, operand->reg)->has_changed)
                    operand->flags &= ~(MIR_KILLED | MIR_DEAD);
            if (removal->doomed[instr->id])
                mir_remove(instr);
        }
    }
}

static bool is_removable(const struct mir_instr *instr, enum stand_in stand_in) {
    bool ends_function = !instr->next && !instr->block->successors.count &&
                         (mir_has(instr, MIR_OP_RETURN) || !mir_has(instr, MIR_OP_DESCRIBED));
    if (ends_function || is_branch(instr))
        return false;
    // The other stand-ins differ from the first only where a value is read.
    MIR_EACH_OPERAND (def, instr)
        if (is_virtual_def(def))
            MIR_EACH_REFERENCE (use, instr->block->function, def->reg)
                if (mir_is_use(use))
                    return true;
    return stand_in == FIRST_OPERAND;
}

bool remove_instructions(struct mir_function *function, struct sites *sites) {
    struct arena *arena = function->arena;
    size_t words = bits_words(function->vregs.count);
    struct removal removal = {
        .function = function,
        .stand_in = sites->variant,
        .doomed = ARENA_ARRAY(arena, bool, function->instr_limit),
        .values = ARENA_ARRAY(arena, struct value, function->vregs.count),
        .words = words,
    };
    sort_into_kinds(&removal);
    bool any = false;
    MIR_EACH_BLOCK (block, function) {
        MIR_EACH_INSTR (instr, block) {
            if (is_removable(instr, sites->variant) && sites_take(sites)) {
                doom(&removal, instr);
                any = true;
            }
        }
    }
    if (!any)
        return true;

    removal.physicals =
        ARENA_ARRAY(arena, struct physical, function->target->index[MIR_REGISTERS].entries.count);
    removal.at_end = ARENA_ARRAY(arena, uint64_t, words * function->block_limit);
    removal.defined = ARENA_ARRAY(arena, uint64_t, words);
    int rounds = 0;
    do {
        if (rounds++ == ROUND_LIMIT)
            return false;
        removal.spared_any = false;
        mend_physicals(&removal);
        mend_values(&removal);
    } while (removal.spared_any);
    removal.is_settled = true;
    mend_values(&removal);
    remove_doomed(&removal);
    return true;
}
