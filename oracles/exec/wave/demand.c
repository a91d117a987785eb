// Finds which lanes each op has to compute, by backward data flow over slots.
//
// This is the oracle's own reading of a function, and shares nothing with the pass's marking. It
// brackets what a right pass does: `required` follows each half of each word to the definitions
// that reach it, and `permitted` goes on until the whole register has been replaced.
#include "core/analysis/order.h"
#include "core/support/bits.h"
#include "oracles/exec/wave/program.h"

// A slot's state is a byte: what is required of its low half, of its high half, and permitted.
enum { DEMAND_BITS = 3, DEMANDS = 7, PERMITTED_SHIFT = 5, PERMITTED = DEMAND_STRICT << 5 };

// Slots are numbered through the scalars and on through the vectors.
struct asked_slot {
    uint32_t slot;
    uint8_t state;
};

// What is asked on entry to a block. It only ever grows.
struct block_state {
    LIST(struct asked_slot) slots;
    uint64_t weight; // grows with it
    bool wqm_is_ahead;
    bool is_settled; // since the last change in a successor
};

struct analysis {
    struct wave_program *program;
    struct block_state *blocks;
    // At the current op.
    uint8_t *states;
    LIST(uint32_t) touched; // every slot whose state is not 0, and perhaps more
    bool wqm_is_ahead;

    bool has_derivatives, helpers_throughout;
};

static uint32_t first_slot(const struct analysis *analysis, struct place place) {
    return place.slot + (place.is_vector ? analysis->program->layout.first_constant : 0);
}

static void add_to_state(struct analysis *analysis, uint32_t slot, unsigned bits) {
    if (!analysis->states[slot])
        LIST_PUSH(analysis->program->layout.arena, &analysis->touched, slot);
    analysis->states[slot] |= bits;
}

static unsigned in_halves(unsigned demands, unsigned halves) {
    return (halves & LOW_HALF ? demands : 0) | (halves & HIGH_HALF ? demands << DEMAND_BITS : 0);
}

static void ask(struct analysis *analysis, struct place place, unsigned required,
                unsigned permitted) {
    // EXEC is whatever the reader's own mode makes it.
    if (!place.is_vector &&
        (place.slot < SLOT_VCC || place.slot >= analysis->program->layout.first_constant))
        return;
    unsigned bits = in_halves(required, place.halves) | ((required | permitted) & DEMAND_STRICT)
                                                            << PERMITTED_SHIFT;
    for (uint32_t word = 0; word < place.words; word++)
        add_to_state(analysis, first_slot(analysis, place) + word, bits);
}

// Returns what was asked of a place, in the form of a state, and takes away what it satisfies.
static unsigned satisfy(struct analysis *analysis, struct place place) {
    unsigned own = in_halves(DEMANDS, place.halves), asked = 0;
    unsigned ended = own | (place.ends_value ? PERMITTED : 0);
    uint8_t *state = analysis->states + first_slot(analysis, place);
    for (uint32_t word = 0; word < place.words; word++) {
        asked |= state[word];
        state[word] &= ~ended;
    }
    return asked & (own | PERMITTED);
}

static enum amdgpu_role role_of(const struct analysis *analysis, const struct op *op) {
    return amdgpu_role(analysis->program->gpu, op->instr);
}

static bool takes_derivatives(const struct analysis *analysis, const struct op *op) {
    return analysis->has_derivatives && op_has(op, TRAIT_QUAD_SOURCES);
}

static bool is_wqm_output(const struct analysis *analysis, const struct op *op) {
    return analysis->program->has_wqm_outputs && op->def_count && op->defs[0].is_vector &&
           op->defs[0].slot >= analysis->program->layout.first_vgpr &&
           !(op->instr->operands[0].flags & MIR_IMPLICIT) && mir_is_def(&op->instr->operands[0]) &&
           !op_has(op, TRAIT_QUAD_SOURCES | TRAIT_EXACT) &&
           role_of(analysis, op) == AMDGPU_ORDINARY;
}

static bool starts_wqm(const struct analysis *analysis, const struct op *op) {
    return role_of(analysis, op) == AMDGPU_WQM || takes_derivatives(analysis, op) ||
           is_wqm_output(analysis, op) ||
           (analysis->program->has_wqm_outputs && op->is.kind == OP_UNDEFINE &&
            op->forgotten[0].is_vector && mir_is_physical(op->instr->operands[0].reg));
}

// Whether helpers that are needed later have to take part in it.
static bool steers_helpers(const struct op *op) {
    return op_has(op, TRAIT_WRITES_EXEC | TRAIT_WRITES_MEMORY) || op->is.kind == OP_BRANCH ||
           (op->is.kind == OP_KILL && op->is.variant != AMDGPU_DEMOTE);
}

static bool needs_wqm_itself(const struct analysis *analysis, const struct op *op,
                             enum amdgpu_role role) {
    if (!analysis->program->uses_wqm)
        return false;
    return analysis->helpers_throughout || role == AMDGPU_WQM || role == AMDGPU_SOFT_WQM ||
           role == AMDGPU_SET_INACTIVE || is_wqm_output(analysis, op) ||
           (analysis->wqm_is_ahead && steers_helpers(op));
}

static void find_own_demands(struct analysis *analysis, struct op *op, enum amdgpu_role role) {
    unsigned asked = 0;
    for (uint32_t i = 0; i < op->def_count; i++)
        asked |= satisfy(analysis, op->defs[i]);
    for (uint32_t i = 0; i < op->forgotten_count; i++)
        asked |= satisfy(analysis, op->forgotten[i]) & PERMITTED;
    op->required = (asked | asked >> DEMAND_BITS) & DEMANDS;
    op->permitted = asked >> PERMITTED_SHIFT & DEMAND_STRICT;
    op->wqm_is_ahead = analysis->wqm_is_ahead;

    if (needs_wqm_itself(analysis, op, role))
        op->required |= DEMAND_WQM;
    // LLVM puts a private store's need for WQM above any strict one.
    if (op_has(op, TRAIT_WRITES_MEMORY))
        op->required &= ~DEMAND_STRICT;
    if (op_has(op, TRAIT_EXACT))
        op->required = op->permitted = 0;
    analysis->wqm_is_ahead |= op->required & DEMAND_WQM;
}

static unsigned demands_on_sources(const struct analysis *analysis, const struct op *op,
                                   enum amdgpu_role role) {
    if (role == AMDGPU_STRICT_WWM)
        return DEMAND_WWM;
    if (role == AMDGPU_STRICT_WQM || amdgpu_is_dual_source_export(op->instr))
        return DEMAND_STRICT_WQM;
    return takes_derivatives(analysis, op) ? DEMAND_WQM : 0;
}

static void visit_op(struct analysis *analysis, struct op *op) {
    enum amdgpu_role role = role_of(analysis, op);
    find_own_demands(analysis, op, role);
    if (role == AMDGPU_SET_INACTIVE) {
        ask(analysis, op->uses[0], op->required & DEMAND_WQM, 0);
        ask(analysis, op->uses[1], op->required, DEMAND_WWM);
        op->permitted |= op->permitted ? DEMAND_WWM : 0;
        return;
    }
    unsigned required = op->required | demands_on_sources(analysis, op, role);
    unsigned permitted = op->permitted;
    if (role == AMDGPU_QUAD_LOAD) {
        op->required |= DEMAND_STRICT_WQM;
        permitted = op->permitted |= DEMAND_STRICT_WQM;
    }
    for (uint32_t i = 0; i < op->use_count && (required | permitted); i++)
        ask(analysis, op->uses[i], required, permitted);
}

static struct block_state *state_of(const struct analysis *analysis,
                                    const struct mir_block *block) {
    return &analysis->blocks[block->number];
}

static void start_from_successors(struct analysis *analysis, const struct mir_block *block) {
    analysis->wqm_is_ahead = false;
    LIST_EACH (edge, &block->successors) {
        const struct block_state *next = state_of(analysis, edge->block);
        LIST_EACH (asked, &next->slots)
            add_to_state(analysis, asked->slot, asked->state);
        analysis->wqm_is_ahead |= next->wqm_is_ahead;
    }
}

// Moves the current state into a block's, and says whether that has grown.
static bool store_state(struct analysis *analysis, struct block_state *block) {
    uint64_t weight_before = block->weight;
    block->weight = block->wqm_is_ahead = analysis->wqm_is_ahead;
    block->slots.count = 0;
    while (analysis->touched.count) {
        uint32_t slot = LIST_POP(&analysis->touched);
        if (analysis->states[slot])
            LIST_PUSH(analysis->program->layout.arena, &block->slots,
                      (struct asked_slot){slot, analysis->states[slot]});
        block->weight += analysis->states[slot];
        analysis->states[slot] = 0;
    }
    return block->weight != weight_before;
}

// Returns whether there was anything to do.
static bool visit_block(struct analysis *analysis, const struct mir_block *block) {
    const struct wave_program *program = analysis->program;
    struct block_state *state = state_of(analysis, block);
    if (state->is_settled)
        return false;
    state->is_settled = true;
    start_from_successors(analysis, block);
    const struct op_block *ops = &program->blocks[program->block_indices[block->number]];
    for (uint32_t i = ops->end; i-- > ops->first;)
        visit_op(analysis, &program->ops[i]);
    if (store_state(analysis, state))
        LIST_EACH (before, &block->predecessors)
            state_of(analysis, *before)->is_settled = false;
    return true;
}

static bool uses_wqm(const struct analysis *analysis, const struct block_order *order) {
    const struct wave_program *program = analysis->program;
    for (uint32_t i = 0; i < program->op_count; i++)
        if (starts_wqm(analysis, &program->ops[i]) &&
            order_reaches(order, program->ops[i].instr->block))
            return true;
    return false;
}

static bool writes_vector(const struct op *op) {
    return op->def_count && op->defs[0].is_vector;
}

static void find_fragile_results(struct wave_program *program) {
    uint64_t *fragile = bits_new(program->layout.arena, program->layout.vector_count);
    struct op *end = program->ops + program->op_count;
    for (const struct op *op = program->ops; op < end; op++) {
        program->has_strict_ops |= op->permitted;
        for (uint32_t i = 0; i < op->def_count; i++)
            program->sets_mode |= !op->defs[i].is_vector && op->defs[i].slot == SLOT_MODE;
        if (op->permitted && writes_vector(op) && op >= program->ops + program->blocks[0].end)
            for (uint32_t word = 0; word < op->defs[0].words; word++)
                bits_add(fragile, op->defs[0].slot + word);
    }
    for (struct op *op = program->ops; op < end && program->has_strict_ops; op++)
        for (uint32_t word = 0; writes_vector(op) && word < op->defs[0].words; word++)
            op->has_fragile_result |= bits_has(fragile, op->defs[0].slot + word);
}

void program_find_demands(struct wave_program *program, bool helpers_throughout) {
    const struct layout *layout = &program->layout;
    const struct mir_function *function = layout->function;
    struct analysis analysis = {
        .program = program,
        .blocks = ARENA_ARRAY(layout->arena, struct block_state, function->block_limit),
        .states = arena_alloc(layout->arena, layout->first_constant + layout->vector_count),
        .has_derivatives = program->gpu->has_derivatives && amdgpu_is_pixel_shader(function),
        .helpers_throughout = helpers_throughout,
    };
    struct block_order order = order_blocks(layout->arena, function);
    program->has_wqm_outputs = mir_has_attribute(function, "amdgpu-ps-wqm-outputs");
    program->uses_wqm = uses_wqm(&analysis, &order);
    for (bool visited = true; visited;) {
        visited = false;
        for (uint32_t i = order.count; i--;)
            visited |= visit_block(&analysis, order.reverse_postorder[i]);
    }
    find_fragile_results(program);
}
