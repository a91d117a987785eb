#include "oracles/exec/wwm/clobber.h"

#include "core/amdgpu/llvm8.h"
#include "core/analysis/liveness.h"
#include "core/mir/operands/query.h"
#include "core/support/bits.h"
#include "oracles/exec/wave/machine.h"
#include "oracles/exec/wave/wave.h"
#include "oracles/exec/wwm/runnable.h"

// The set of the ids of its instructions.
static const uint64_t *find_wwm_code(struct arena *arena, const struct mir_function *function) {
    struct mir_target *target = function->target;
    const struct mir_opcode *exit_wwm = mir_opcode_named(target, "EXIT_WWM");
    mir_reg exec = amdgpu_of(target)->exec;
    uint64_t *code = bits_new(arena, function->instr_limit);
    MIR_EACH_BLOCK (block, function) {
        bool is_inside = false;
        MIR_EACH_INSTR_REVERSE (instr, block) {
            is_inside = is_inside && !mir_find_def(target, instr, exec, MIR_MATCH_OVERLAP, 0);
            if (is_inside)
                bits_add(code, instr->id);
            is_inside |= instr->opcode == exit_wwm;
        }
    }
    return code;
}

// The input.

static bool is_defined_in_wwm(const uint64_t *wwm_code, const struct mir_function *function,
                              mir_reg reg) {
    MIR_EACH_REFERENCE (def, function, reg) {
        if (!mir_is_def(def))
            break;
        if (bits_has(wwm_code, def->instr->id) || llvm8_sets_inactive_lanes(def->instr))
            return true;
    }
    return false;
}

// Makes `use` read a copy, taken before `entry`, whose inactive lanes are undefined.
static void hide_inactive_lanes(struct mir_function *function, struct mir_instr *entry,
                                struct mir_operand *use) {
    mir_reg copy = mir_vreg_new(function, mir_vreg(function, use->reg)->reg_class);
    struct mir_operand operands[] = {mir_def(copy), mir_use(use->reg),
                                     mir_reg_operand(use->reg, 0, MIR_UNDEF)};
    const struct mir_opcode *opcode = mir_opcode_named(function->target, "V_SET_INACTIVE_B32");
    mir_insert(entry->block, entry, mir_instr_make(function, opcode, operands, COUNT_OF(operands)));
    mir_set_reg(use, copy);
}

static void limit_what_wwm_code_sees(struct mir_function *function) {
    const struct amdgpu *gpu = amdgpu_of(function->target);
    const uint64_t *wwm_code = find_wwm_code(function->arena, function);
    MIR_EACH_BLOCK (block, function) {
        struct mir_instr *entry = NULL;
        MIR_EACH_INSTR (instr, block) {
            if (!bits_has(wwm_code, instr->id)) {
                entry = instr;
                continue;
            }
            MIR_EACH_OPERAND (use, instr)
                if (entry && mir_is_use(use) && mir_is_virtual(use->reg) &&
                    amdgpu_bank(gpu, function, use->reg) == AMDGPU_VGPR &&
                    !is_defined_in_wwm(wwm_code, function, use->reg))
                    hide_inactive_lanes(function, entry, use);
        }
    }
}

// The result.

// The virtual VGPRs that have been written since they were last destroyed.
struct written {
    LIST(mir_reg) regs;
    uint64_t *indices;
};

struct clobberer {
    struct wave_observer observer;
    struct arena *arena;
    struct liveness *liveness;
    const uint64_t *wwm_code;
    struct written *written;
};

static struct place place_of_vreg(const struct wave *wave, mir_reg reg) {
    return wave->program->layout.virtuals[mir_virtual_index(reg)];
}

static void note_writes(const struct clobberer *clobberer, const struct wave *wave,
                        const struct mir_instr *instr) {
    struct written *written = clobberer->written;
    MIR_EACH_OPERAND (def, instr) {
        if (!mir_is_def(def) || !mir_is_virtual(def->reg) ||
            !place_of_vreg(wave, def->reg).is_vector ||
            bits_has(written->indices, mir_virtual_index(def->reg)))
            continue;
        bits_add(written->indices, mir_virtual_index(def->reg));
        LIST_PUSH(clobberer->arena, &written->regs, def->reg);
    }
}

// The values change too, so that a branch on one goes astray.
static void destroy(struct wave *wave, struct place place) {
    for (uint32_t slot = place.slot; slot < place.slot + place.words; slot++)
        lanes_scramble(wave_lanes(wave, slot), wave_lanes(wave, slot), 1, wave->size);
    wave_forget(wave, place, wave->all);
}

static void destroy_dead_registers(const struct clobberer *clobberer, struct wave *wave,
                                   const struct mir_instr *instr) {
    struct written *written = clobberer->written;
    uint32_t kept = 0;
    LIST_EACH (reg, &written->regs) {
        if (live_after(clobberer->liveness, *reg, instr)) {
            written->regs.items[kept++] = *reg;
        } else {
            destroy(wave, place_of_vreg(wave, *reg));
            bits_remove(written->indices, mir_virtual_index(*reg));
        }
    }
    written->regs.count = kept;
}

// SLOT_SHUFFLED is no register: the op that writes it is only the first half of its instruction.
static bool writes_vgpr(const struct op *op) {
    for (uint32_t i = 0; i < op->def_count; i++)
        if (op->defs[i].is_vector && op->defs[i].slot != SLOT_SHUFFLED)
            return true;
    return false;
}

static void clobber_after_step(const struct wave_observer *observer, struct wave *wave,
                               const struct op *op, struct lanes lanes) {
    (void)lanes;
    const struct clobberer *clobberer = (const struct clobberer *)observer;
    if (!writes_vgpr(op))
        return;
    note_writes(clobberer, wave, op->instr);
    if (bits_has(clobberer->wwm_code, op->instr->id))
        destroy_dead_registers(clobberer, wave, op->instr);
}

static const struct wave_observer *make_clobberer(struct arena *arena,
                                                  const struct wave_program *result) {
    const struct mir_function *function = result->layout.function;
    struct clobberer *clobberer = ARENA_NEW(arena, struct clobberer);
    *clobberer = (struct clobberer){{clobber_after_step},
                                    arena,
                                    liveness_new(arena, function, LIVENESS_BY_REGISTER),
                                    find_wwm_code(arena, function),
                                    ARENA_NEW(arena, struct written)};
    clobberer->written->indices = bits_new(arena, function->vregs.count);
    return &clobberer->observer;
}

static const struct wave_rules rules = {.observe_result = make_clobberer};

static const struct behaviour *observe(struct arena *arena, const struct mir_function *input,
                                       enum effort effort, struct exec_report *report) {
    struct mir_function *runnable = make_runnable(arena, input);
    limit_what_wwm_code_sees(runnable);
    return wave_observe(&rules, arena, runnable, effort, report);
}

static enum exec_match compare(struct arena *arena, const struct behaviour *expected,
                               const struct mir_function *result, struct exec_report *report) {
    return wave_compare(arena, expected, make_runnable(arena, result), report);
}

static bool show(struct arena *arena, const struct mir_function *function,
                 const struct exec_options *options, struct text *out, struct error *error) {
    return wave_show(&rules, arena, make_runnable(arena, function), options, out, error);
}

const struct interpreter clobber_interpreter = {observe, compare, show};
