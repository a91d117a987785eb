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

static bool is_read_in(const uint64_t *code, const struct mir_function *function, mir_reg reg) {
    MIR_EACH_REFERENCE (operand, function, reg)
        if (mir_is_use(operand) && !mir_is_implicit(operand) && bits_has(code, operand->instr->id))
            return true;
    return false;
}

// Follows each ordinary definition that WWM code reads by making its inactive lanes undefined.
static void undefine_leftover_lanes(struct mir_function *function) {
    const struct amdgpu *gpu = amdgpu_of(function->target);
    const struct mir_opcode *set_inactive = mir_opcode_named(gpu->target, "V_SET_INACTIVE_B32");
    const uint64_t *wwm_code = find_wwm_code(function->arena, function);
    LIST(struct mir_operand *) defs = {0};
    for (uint32_t index = 0; index < function->vregs.count; index++) {
        mir_reg reg = mir_virtual(index);
        if (amdgpu_bank(gpu, function, reg) != AMDGPU_VGPR || !is_read_in(wwm_code, function, reg))
            continue;
        MIR_EACH_REFERENCE (def, function, reg)
            if (mir_is_def(def) && !bits_has(wwm_code, def->instr->id) &&
                !llvm8_sets_inactive_lanes(def->instr))
                LIST_PUSH(function->arena, &defs, def);
    }
    LIST_EACH (def, &defs) {
        mir_reg reg = (*def)->reg;
        struct mir_operand operands[] = {mir_def(reg), mir_use(reg),
                                         mir_reg_operand(reg, 0, MIR_UNDEF)};
        mir_insert((*def)->instr->block, (*def)->instr->next,
                   mir_instr_make(function, set_inactive, operands, COUNT_OF(operands)));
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
    undefine_leftover_lanes(runnable);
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
