#include "core/amdgpu/isa.h"

#include "core/mir/operands/registers.h"
#include "core/support/strings.h"

#include <string.h>

enum { EXPORT_DUAL_SOURCE_0 = 21, EXPORT_DUAL_SOURCE_1 = 22 };

const char *const amdgpu_condition_names[AMDGPU_CONDITIONS] = {
    "F", "EQ",  "GT",  "GE",  "LT",  "LE",  "LG",  "O",
    "U", "NLG", "NLE", "NLT", "NGE", "NGT", "NEQ", "TRU",
};

static const struct {
    const char *opcode;
    enum amdgpu_role role;
} roles[] = {
    {"WQM", AMDGPU_WQM},
    {"SOFT_WQM", AMDGPU_SOFT_WQM},
    {"STRICT_WWM", AMDGPU_STRICT_WWM},
    {"STRICT_WQM", AMDGPU_STRICT_WQM},
    {"V_SET_INACTIVE_B32", AMDGPU_SET_INACTIVE},
    {"LDS_PARAM_LOAD", AMDGPU_QUAD_LOAD},
    {"LDS_DIRECT_LOAD", AMDGPU_QUAD_LOAD},
    {"DS_PARAM_LOAD", AMDGPU_QUAD_LOAD},
    {"DS_DIRECT_LOAD", AMDGPU_QUAD_LOAD},
    {"SI_PS_LIVE", AMDGPU_LIVE_QUERY},
    {"SI_LIVE_MASK", AMDGPU_LIVE_QUERY},
    {"SI_KILL_I1_TERMINATOR", AMDGPU_KILL_MASK},
    {"SI_KILL_F32_COND_IMM_TERMINATOR", AMDGPU_KILL_COMPARE},
    {"SI_DEMOTE_I1", AMDGPU_DEMOTE},
    {"SI_INIT_EXEC", AMDGPU_INIT_EXEC},
    {"SI_INIT_EXEC_FROM_INPUT", AMDGPU_INIT_EXEC_FROM_INPUT},
    {"SI_INIT_WHOLE_WAVE", AMDGPU_INIT_WHOLE_WAVE},
    {"ENTER_STRICT_WWM", AMDGPU_ENTER_STRICT_WWM},
    {"EXIT_STRICT_WWM", AMDGPU_EXIT_STRICT_WWM},
    {"ENTER_STRICT_WQM", AMDGPU_ENTER_STRICT_WQM},
    {"EXIT_STRICT_WQM", AMDGPU_EXIT_STRICT_WQM},
    {"SI_EARLY_TERMINATE_SCC0", AMDGPU_EARLY_TERMINATE},
    // Messages and barriers, which can hang the hardware.
    {"S_SENDMSG", AMDGPU_NEEDS_A_LANE},
    {"S_SENDMSGHALT", AMDGPU_NEEDS_A_LANE},
    {"S_TRAP", AMDGPU_NEEDS_A_LANE},
    {"S_WAIT_EVENT", AMDGPU_NEEDS_A_LANE},
    {"S_SETHALT", AMDGPU_NEEDS_A_LANE},
    {"DS_ORDERED_COUNT", AMDGPU_NEEDS_A_LANE},
    {"S_BARRIER", AMDGPU_NEEDS_A_LANE},
    {"S_BARRIER_SIGNAL_M0", AMDGPU_NEEDS_A_LANE},
    {"S_BARRIER_SIGNAL_IMM", AMDGPU_NEEDS_A_LANE},
    {"S_BARRIER_SIGNAL_ISFIRST_M0", AMDGPU_NEEDS_A_LANE},
    {"S_BARRIER_SIGNAL_ISFIRST_IMM", AMDGPU_NEEDS_A_LANE},
    {"S_BARRIER_WAIT", AMDGPU_NEEDS_A_LANE},
    {"S_BARRIER_INIT_M0", AMDGPU_NEEDS_A_LANE},
    {"S_BARRIER_INIT_IMM", AMDGPU_NEEDS_A_LANE},
    {"S_BARRIER_JOIN_IMM", AMDGPU_NEEDS_A_LANE},
    {"S_BARRIER_LEAVE", AMDGPU_NEEDS_A_LANE},
    {"DS_GWS_INIT", AMDGPU_NEEDS_A_LANE},
    {"DS_GWS_BARRIER", AMDGPU_NEEDS_A_LANE},
    // Accesses to one lane, which ignore EXEC.
    {"V_READFIRSTLANE_B32", AMDGPU_NEEDS_A_LANE},
    {"V_READLANE_B32", AMDGPU_NEEDS_A_LANE},
    {"V_WRITELANE_B32", AMDGPU_NEEDS_A_LANE},
    {"SI_RESTORE_S32_FROM_VGPR", AMDGPU_NEEDS_A_LANE},
    {"SI_SPILL_S32_TO_VGPR", AMDGPU_NEEDS_A_LANE},
};

static const struct {
    const char *stem;
    bool has_terminator;
} mask_ops[AMDGPU_MASK_OP_COUNT] = {
    [AMDGPU_MASK_MOV] = {"S_MOV", true},
    [AMDGPU_MASK_AND] = {"S_AND", true},
    [AMDGPU_MASK_ANDN2] = {"S_ANDN2", true},
    [AMDGPU_MASK_OR] = {"S_OR", true},
    [AMDGPU_MASK_XOR] = {"S_XOR", true},
    [AMDGPU_MASK_AND_SAVEEXEC] = {"S_AND_SAVEEXEC", true},
    [AMDGPU_MASK_OR_SAVEEXEC] = {"S_OR_SAVEEXEC", false},
    [AMDGPU_MASK_WQM] = {"S_WQM", false},
    [AMDGPU_MASK_BFM] = {"S_BFM", false},
    [AMDGPU_MASK_CMOV] = {"S_CMOV", false},
};

// Registers and classes are both named after their bank.
static enum amdgpu_bank bank_of_name(const char *name) {
    static const struct {
        const char *prefix;
        enum amdgpu_bank bank;
    } prefixes[] = {
        {"vgpr", AMDGPU_VGPR}, {"vreg", AMDGPU_VGPR},       {"agpr", AMDGPU_AGPR},
        {"areg", AMDGPU_AGPR}, {"av_", AMDGPU_MIXED_BANKS}, {"vs_", AMDGPU_MIXED_BANKS},
    };
    if (name[0] != 'v' && name[0] != 'a')
        return AMDGPU_SGPR;
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (starts_with(name, prefixes[i].prefix))
            return prefixes[i].bank;
    return AMDGPU_SGPR;
}

static void find_registers(struct amdgpu *gpu, struct mir_target *target) {
    bool narrow = gpu->wave_size == 32;
    gpu->exec_pair = mir_register_named(target, "exec");
    gpu->exec_lo = mir_register_named(target, "exec_lo");
    gpu->exec_hi = mir_register_named(target, "exec_hi");
    gpu->exec = narrow ? gpu->exec_lo : gpu->exec_pair;
    gpu->vcc_pair = mir_register_named(target, "vcc");
    gpu->vcc = narrow ? mir_register_named(target, "vcc_lo") : gpu->vcc_pair;
    gpu->scc = mir_register_named(target, "scc");
    gpu->mode = mir_register_named(target, "mode");
    gpu->mask_class = mir_class_named(target, narrow ? "sreg_32" : "sreg_64");
    gpu->mask_source_class =
        mir_class_named(target, narrow ? "sreg_32_xm0_xexec" : "sreg_64_xexec");

    uint32_t class_count = target->tables.counts[MIR_CLASSES];
    uint8_t *banks = ARENA_ARRAY(&target->arena, uint8_t, class_count);
    for (uint32_t id = 0; id < class_count; id++)
        banks[id] = bank_of_name(mir_class(target, id)->name);
    gpu->class_banks = banks;
}

static void find_opcodes(struct amdgpu *gpu, struct mir_target *target) {
    for (size_t i = 0; i < COUNT_OF(roles); i++) {
        mir_opcode_map_set(&gpu->roles, target, roles[i].opcode, roles[i].role);
        if (!gpu->role_opcodes[roles[i].role])
            gpu->role_opcodes[roles[i].role] = mir_opcode_named(target, roles[i].opcode);
    }
    for (size_t op = 0; op < AMDGPU_MASK_OP_COUNT; op++) {
        const char *name =
            arena_printf(&target->arena, "%s_B%u", mask_ops[op].stem, gpu->wave_size);
        gpu->mask_ops[op] = mir_opcode_named(target, name);
        if (mask_ops[op].has_terminator)
            gpu->mask_terminators[op] =
                mir_opcode_named(target, arena_printf(&target->arena, "%s_term", name));
    }
}

// Wave32 is the default from gfx10 on, and then neither feature need be set.
static uint32_t wave_size_of(struct mir_target *target) {
    if (mir_target_has_feature(target, "wavefrontsize32"))
        return 32;
    if (mir_target_has_feature(target, "wavefrontsize64"))
        return 64;
    return mir_target_has_feature(target, "gfx10-insts") ? 32 : 64;
}

static const void *gather_facts(struct mir_target *target) {
    struct amdgpu *gpu = ARENA_NEW(&target->arena, struct amdgpu);
    gpu->target = target;
    gpu->wave_size = wave_size_of(target);
    gpu->has_derivatives = mir_target_has_feature(target, "extended-image-insts");
    find_registers(gpu, target);
    find_opcodes(gpu, target);
    return gpu;
}

const struct amdgpu *amdgpu_of(struct mir_target *target) {
    return mir_target_derive(target, gather_facts);
}

enum amdgpu_bank amdgpu_class_bank(const struct amdgpu *gpu, const struct mir_class *reg_class) {
    if (!reg_class)
        return AMDGPU_MIXED_BANKS;
    return reg_class->described ? gpu->class_banks[reg_class->id] : bank_of_name(reg_class->name);
}

enum amdgpu_bank amdgpu_bank(const struct amdgpu *gpu, const struct mir_function *function,
                             mir_reg reg) {
    if (mir_is_virtual(reg))
        return amdgpu_class_bank(gpu, mir_vreg(function, reg)->reg_class);
    return reg ? bank_of_name(mir_register(gpu->target, reg)->name) : AMDGPU_SGPR;
}

// The register that `key` has in a function's machineFunctionInfo, or 0.
static mir_reg register_in_field(struct mir_target *target, const char *text, const char *key) {
    const char *at = strstr(text, key);
    if (!at)
        return 0;
    at += strlen(key);
    at += strspn(at, " \t:'\"$");
    uint32_t id = mir_target_find(target, MIR_REGISTERS, at, strcspn(at, " \t\n'\",}"));
    return id == NAME_ABSENT ? 0 : id;
}

static bool addresses_the_stack(const struct mir_function *function, mir_reg reg) {
    static const char *const keys[] = {"scratchRSrcReg", "frameOffsetReg", "stackPtrOffsetReg"};
    LIST_EACH (field, &function->fields) {
        if (strcmp(field->key, "machineFunctionInfo") != 0)
            continue;
        for (size_t i = 0; i < COUNT_OF(keys); i++) {
            mir_reg named = register_in_field(function->target, field->text, keys[i]);
            if (named && mir_regs_overlap(function->target, reg, named))
                return true;
        }
    }
    return false;
}

bool amdgpu_is_reserved(const struct amdgpu *gpu, const struct mir_function *function,
                        mir_reg reg) {
    if (reg == gpu->mode || amdgpu_is_exec(gpu, reg))
        return true;
    const char *name = mir_register(gpu->target, reg)->name;
    if (!strncmp(name, "sgpr", 4))
        return name[4] == '_' || addresses_the_stack(function, reg);
    return reg != gpu->scc && strncmp(name, "vcc", 3) != 0 && bank_of_name(name) == AMDGPU_SGPR;
}

uint32_t amdgpu_operand_bits(const struct mir_function *function,
                             const struct mir_operand *operand) {
    if (operand->subreg)
        return mir_subreg(function->target, operand->subreg)->bits;
    if (!mir_is_virtual(operand->reg))
        return 16 * mir_register(function->target, operand->reg)->unit_count;
    const struct mir_class *reg_class = mir_vreg(function, operand->reg)->reg_class;
    return reg_class ? reg_class->bits : 0;
}

bool amdgpu_is_pixel_shader(const struct mir_function *function) {
    return function->calling_convention && !strcmp(function->calling_convention, "amdgpu_ps");
}

bool amdgpu_is_dual_source_export(const struct mir_instr *instr) {
    if (!amdgpu_is(instr, AMDGPU_EXPORT))
        return false;
    int64_t destination = instr->operands[0].imm;
    return destination == EXPORT_DUAL_SOURCE_0 || destination == EXPORT_DUAL_SOURCE_1;
}

static bool names_exec_as_input(const struct amdgpu *gpu, const struct mir_instr *instr) {
    MIR_EACH_OPERAND (operand, instr)
        if (amdgpu_is_exec(gpu, operand->reg) && !mir_is_def(operand))
            return true;
    return false;
}

bool amdgpu_depends_on_exec(const struct amdgpu *gpu, const struct mir_instr *instr) {
    if (mir_has(instr, MIR_OP_META))
        return false;
    bool scalar = amdgpu_is(instr, AMDGPU_SALU) && !mir_has(instr, MIR_OP_CALL);
    if (mir_is(instr, MIR_COPY) || mir_is(instr, MIR_SUBREG_TO_REG))
        scalar = amdgpu_bank(gpu, instr->block->function, instr->operands[0].reg) == AMDGPU_SGPR;
    return !scalar || names_exec_as_input(gpu, instr);
}

bool amdgpu_misbehaves_without_lanes(const struct amdgpu *gpu, const struct mir_instr *instr) {
    const struct mir_opcode *opcode = instr->opcode;
    for (uint32_t i = 0; i < opcode->implicit_def_count; i++)
        if (opcode->implicit_defs[i] == gpu->mode)
            return true;
    return amdgpu_role(gpu, instr) == AMDGPU_NEEDS_A_LANE || amdgpu_is(instr, AMDGPU_EXPORT) ||
           (amdgpu_is(instr, AMDGPU_SMEM) && mir_has(instr, MIR_OP_STORES)) ||
           mir_has(instr, MIR_OP_RETURN | MIR_OP_CALL) || mir_is_inline_asm(instr);
}
