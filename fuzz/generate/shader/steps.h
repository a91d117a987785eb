// The steps that genes stand for, and the state of the shader that they add to.
#pragma once

#include "fuzz/generate/shader/flow.h"
#include "fuzz/generate/shader/forms.h"

// Shapes that LLVM's pipeline can make, and that one of its passes is known to get wrong. Each is
// allowed in a few cases only, so that the known defects keep showing and do not crowd out the
// rest.
enum hazard {
    HAZARD_SCC_ACROSS_KILL,
    HAZARD_UNREAD_QUERY,
    HAZARD_QUERY_FIRST,
    HAZARD_OUTER_KILL_MASK,
    HAZARD_WATERFALL,
    HAZARD_INIT_EXEC,
    HAZARD_STRICT_HALF,
    HAZARD_KILL_BY_ORDER,
    HAZARD_ODD_OPERAND,
    HAZARD_UNREAD_PART,
    HAZARD_UNDEFINED_READ,
    HAZARD_COUNT
};

// How a calling convention's functions end.
enum ending { ENDS_PROGRAM, ENDS_PROGRAM_OR_EPILOG, RETURNS };

struct shader {
    struct builder builder;
    struct flow flow;
    struct forms forms;
    const struct specials *specials;
    enum ending ending;
    bool is_pixel_shader, has_wqm_outputs;
    bool has_killed;           // so a quad may have lost a lane
    uint32_t idle_end_percent; // how often nothing is stored at the end
    uint32_t hazards;          // a bit for each
};

// The opcodes and registers that steps name directly.
struct specials {
    const struct mir_opcode *end_program, *return_to_epilog, *return_to_caller, *trap;
    const struct mir_opcode *live_mask, *debug_value, *compare_to_vcc, *select_by_vcc;
    const struct mir_opcode *add_with_carry;
    mir_reg vgprs[4], sgprs[2];
    const struct mir_opcode *wide_moves[2];     // vector, scalar
    const struct mir_opcode *wide_additions[2]; // of the low and the high word
    uint16_t low_half, high_half;
};

static inline bool shader_risks(const struct shader *shader, enum hazard hazard) {
    return shader->hazards >> hazard & 1;
}

// A step appends a few instructions. One that does not fit where it falls appends none.
void step_arithmetic(struct shader *shader);
void step_assign(struct shader *shader);
void step_assign_mask(struct shader *shader);
void step_copy(struct shader *shader);
void step_ballot(struct shader *shader);
void step_scalar_compare(struct shader *shader);
void step_mask_logic(struct shader *shader);
void step_select_by_vcc(struct shader *shader);
void step_halves(struct shader *shader);
void step_across_lanes(struct shader *shader);
void step_debug_value(struct shader *shader);

void step_edit_tuple(struct shader *shader);
void step_insert_in_undefined(struct shader *shader);
void step_gather_tuple(struct shader *shader);
void step_wide_constant(struct shader *shader);
void step_wide_addition(struct shader *shader);

void step_sample(struct shader *shader);
void step_derivative(struct shader *shader);
void step_interpolate(struct shader *shader);
void step_wqm(struct shader *shader);
void step_soft_wqm(struct shader *shader);
void step_strict_wqm(struct shader *shader);
void step_strict_wwm(struct shader *shader);
void step_set_inactive(struct shader *shader);
void step_atomic(struct shader *shader);
void step_blend_exports(struct shader *shader);
void step_live_query(struct shader *shader);
void step_kill(struct shader *shader);
void step_demote(struct shader *shader);
void step_waterfall(struct shader *shader);
