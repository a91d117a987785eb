// Finds which lanes each op has to compute, by backward data flow over slots.
//
// This is the oracle's own reading of a function, and shares nothing with the pass's marking. It
// brackets what a right pass does: `required` follows each half of each word to the definitions
// that reach it, and `permitted` goes on until the whole register has been replaced.
#include "core/analysis/order.h"
#include "oracles/exec/wave/program.h"

#include <string.h>

// A slot's state is a byte: what is required of its low half, of its high half, and permitted.
enum { DEMAND_BITS = 3, DEMANDS = 7, PERMITTED_SHIFT = 5, PERMITTED = DEMAND_STRICT << 5 };

enum { MOST_STATE_BYTES = 1 << 28 };

struct analysis {
    struct wave_program *program;
    uint32_t slot_count; // scalars, then vectors
    uint8_t *on_entry;   // the state of each block
    uint8_t *state;      // at the current op
    bool wqm_is_ahead;
    bool *wqm_is_ahead_of; // each block
    bool *is_pending;      // whether a block has to be looked at again
    bool has_derivatives, helpers_throughout;
};

static uint8_t *state_of(const struct analysis *analysis, struct place place) {
    return analysis->state + place.slot +
           (place.is_vector ? analysis->program->layout.first_constant : 0);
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
    uint8_t *state = state_of(analysis, place);
    for (uint32_t word = 0; word < place.words; word++)
        state[word] |= bits;
}

// Returns what was asked of a place, in the form of a state, and takes away what it satisfies.
static unsigned satisfy(struct analysis *analysis, struct place place) {
    unsigned own = in_halves(DEMANDS, place.halves), asked = 0;
    unsigned ended = own | (place.ends_value ? PERMITTED : 0);
    uint8_t *state = state_of(analysis, place);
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

static void merge_state(uint8_t *restrict into, const uint8_t *restrict from, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        into[i] |= from[i];
}

static void visit_block(struct analysis *analysis, uint32_t index) {
    const struct wave_program *program = analysis->program;
    const struct op_block *block = &program->blocks[index];
    size_t size = analysis->slot_count;
    memset(analysis->state, 0, size);
    analysis->wqm_is_ahead = false;
    LIST_EACH (edge, &block->source->successors) {
        uint32_t next = program->block_indices[edge->block->number];
        merge_state(analysis->state, analysis->on_entry + next * size, analysis->slot_count);
        analysis->wqm_is_ahead |= analysis->wqm_is_ahead_of[next];
    }
    for (uint32_t i = block->end; i-- > block->first;)
        visit_op(analysis, &program->ops[i]);

    uint8_t *on_entry = analysis->on_entry + index * size;
    if (analysis->wqm_is_ahead == analysis->wqm_is_ahead_of[index] &&
        !memcmp(on_entry, analysis->state, size))
        return;
    memcpy(on_entry, analysis->state, size);
    analysis->wqm_is_ahead_of[index] = analysis->wqm_is_ahead;
    LIST_EACH (before, &block->source->predecessors)
        analysis->is_pending[program->block_indices[(*before)->number]] = true;
}

static bool uses_wqm(const struct analysis *analysis, const struct block_order *order) {
    const struct wave_program *program = analysis->program;
    for (uint32_t i = 0; i < program->op_count; i++)
        if (starts_wqm(analysis, &program->ops[i]) &&
            order_reaches(order, program->ops[i].instr->block))
            return true;
    return false;
}

static void list_strict_results(struct wave_program *program) {
    for (uint32_t i = 0; i < program->op_count; i++) {
        const struct op *op = &program->ops[i];
        program->has_strict_ops |= op->permitted;
        if (!op->permitted || i < program->blocks[0].end)
            continue;
        for (uint32_t def = 0; def < op->def_count; def++)
            if (op->defs[def].is_vector)
                LIST_PUSH(program->layout.arena, &program->strict_results, op->defs[def]);
    }
}

bool program_find_demands(struct wave_program *program, bool helpers_throughout) {
    struct arena *arena = program->layout.arena;
    const struct mir_function *function = program->layout.function;
    uint32_t slot_count = program->layout.first_constant + program->layout.vector_count;
    size_t state_bytes = (size_t)slot_count * program->block_count;
    if (state_bytes > MOST_STATE_BYTES)
        return false;
    struct analysis analysis = {
        .program = program,
        .slot_count = slot_count,
        .on_entry = arena_alloc(arena, state_bytes),
        .state = arena_alloc(arena, slot_count),
        .wqm_is_ahead_of = ARENA_ARRAY(arena, bool, program->block_count),
        .is_pending = ARENA_ARRAY(arena, bool, program->block_count),
        .has_derivatives = program->gpu->has_derivatives && amdgpu_is_pixel_shader(function),
        .helpers_throughout = helpers_throughout,
    };
    struct block_order order = order_blocks(arena, function);
    program->has_wqm_outputs = mir_has_attribute(function, "amdgpu-ps-wqm-outputs");
    program->uses_wqm = uses_wqm(&analysis, &order);

    memset(analysis.is_pending, true, program->block_count);
    for (bool visited = true; visited;) {
        visited = false;
        for (uint32_t i = order.count; i--;) {
            uint32_t index = program->block_indices[order.reverse_postorder[i]->number];
            if (!analysis.is_pending[index])
                continue;
            analysis.is_pending[index] = false;
            visit_block(&analysis, index);
            visited = true;
        }
    }
    list_strict_results(program);
    return true;
}
