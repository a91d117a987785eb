// What the stages of the whole quad mode pass share. wqm.c runs them in the order below.
#pragma once

#include "core/amdgpu/isa.h"
#include "core/analysis/liveness.h"
#include "core/passes/wqm/defects.h"

// Which lanes EXEC holds.
enum mode {
    MODES_NONE = 0,
    MODE_EXACT = 1,      // the live lanes that control flow brought here
    MODE_WQM = 2,        // those, and the helper lanes that it brought here
    MODE_STRICT_WWM = 4, // every lane
    MODE_STRICT_WQM = 8, // every quad that has an active lane
    MODES_PLAIN = MODE_EXACT | MODE_WQM,
    MODES_STRICT = MODE_STRICT_WWM | MODE_STRICT_WQM,
    MODES_ALL = MODES_PLAIN | MODES_STRICT,
};
typedef uint8_t mode_set;

struct instr_facts {
    mode_set asked;       // by the readers of its results
    mode_set refused;     // whoever asks
    mode_set needed;      // never MODE_EXACT: an instruction needs that by refusing the others
    mode_set passed_on;   // to the producers of its inputs
    mode_set after;       // the plain modes that are needed after it
    bool met;             // by the scan, or by a request
    bool copies_argument; // so that nothing before it writes a physical register
    bool runs_in_wqm;
};

struct block_facts {
    mode_set own;     // what its instructions need
    mode_set in, out; // the plain modes that are needed from its top on, and after its end
    bool scc_live_out;
};

typedef LIST(struct mir_instr *) instr_list;

struct shader {
    struct mir_function *function;
    struct arena *arena;
    const struct amdgpu *gpu;
    const struct wqm_opcodes *opcodes;
    struct pass_run *run;

    uint32_t input_instr_limit;
    struct instr_facts *instrs; // by id, for the input's instructions
    struct block_facts *blocks; // by number, for the input's blocks
    mode_set modes;             // every mode that something asks for

    // The pseudo-instructions of the reachable blocks, in reverse postorder.
    instr_list copies, set_inactives, queries, kills, initialisers;

    mir_reg live_mask; // the lanes that are not helpers
    // The last instruction that sets up EXEC in the entry block, and the copy that saves the live
    // mask. Either may be NULL.
    struct mir_instr *exec_ready, *live_mask_copy;

    // The physical registers whose live ranges LLVM has computed by now, which has side effects.
    LIST(mir_reg) tracked;
    LIST(mir_reg) lost_a_reader;
};

// What the pass emits, besides operations on lane masks.
struct wqm_opcodes {
    const struct mir_opcode *copy, *branch, *extract_bits, *compare_equal;
    const struct mir_opcode *scalar_move[3], *vector_move[3]; // of 16, 32 and 64 bits
    // By the set of amdgpu_condition outcomes for which they hold.
    const struct mir_opcode *compare_short[AMDGPU_CONDITIONS], *compare_long[AMDGPU_CONDITIONS];
    const struct mir_class *scc_copy_class, *lane_count_class;
};

// needs.c: fills in the facts and the lists of pseudo-instructions.
void find_needs(struct shader *shader, struct liveness *liveness);
// prologue.c: lowers the EXEC initialisers, and saves the live mask if it is needed.
void build_prologue(struct shader *shader);
// copies.c
void lower_live_queries(struct shader *shader);
void lower_copies(struct shader *shader);
// prologue.c: for a shader that never leaves WQM.
void enter_wqm_for_good(struct shader *shader);
// switches.c: for any other shader that uses a mode besides Exact.
void insert_switches(struct shader *shader);
// kills.c
void lower_kills(struct shader *shader);

// Helpers, in shader.c.

const struct wqm_opcodes *wqm_opcodes_of(struct mir_target *target);
void track_register(struct shader *shader, mir_reg reg);
bool is_tracked(const struct shader *shader, mir_reg reg);
// Notes that `use` is about to go, which may leave defs dead.
void lose_reader(struct shader *shader, const struct mir_operand *use);
// Inserts a save and a restore of SCC, and returns the restore: code put before it may clobber SCC.
struct mir_instr *save_scc(const struct shader *shader, struct mir_block *block,
                           struct mir_instr *before);
// Gives `instr` the debug location of `origin`, and returns it.
struct mir_instr *locate_like(struct mir_instr *instr, const struct mir_instr *origin);
// Notes that LLVM asks for the slot index of `instr`, which may be NULL for the end of a block.
void look_up_slot(const struct shader *shader, const struct mir_instr *instr);

// Where the code for a pseudo-instruction goes. It gets that instruction's debug location.
struct lowering {
    struct shader *shader;
    const struct mir_instr *pseudo;
    struct mir_instr *before;
};

#define EMIT(lowering, opcode, ...)                                                            \
    locate_like(MIR_BUILD((lowering)->pseudo->block, (lowering)->before, opcode, __VA_ARGS__), \
                (lowering)->pseudo)

// An instruction that the pass made has no needs.
static inline struct instr_facts facts_of(const struct shader *shader,
                                          const struct mir_instr *instr) {
    bool from_input = instr->id < shader->input_instr_limit;
    return from_input ? shader->instrs[instr->id] : (struct instr_facts){0};
}

static inline bool imitates(const struct shader *shader, enum wqm_defect defect) {
    return pass_imitates(shader->run, defect);
}

// For a defect that leaves no result to imitate: a crash, or a fault in LLVM's live intervals.
static inline void reaches(const struct shader *shader, enum wqm_defect defect) {
    pass_imitates(shader->run, defect);
}

static inline mir_reg new_mask_register(const struct shader *shader) {
    return mir_vreg_new(shader->function, shader->gpu->mask_class);
}

// Whether it puts a saved mask back in EXEC, without being a terminator.
static inline bool overwrites_exec(const struct amdgpu *gpu, const struct mir_instr *instr) {
    return (instr->opcode == gpu->mask_ops[AMDGPU_MASK_MOV] || mir_is(instr, MIR_COPY)) &&
           instr->operands[0].reg == gpu->exec && mir_is_virtual(instr->operands[1].reg);
}

static inline struct mir_instr *first_non_phi(const struct mir_block *block) {
    struct mir_instr *instr = block->first;
    while (instr && mir_is(instr, MIR_PHI))
        instr = instr->next;
    return instr;
}
