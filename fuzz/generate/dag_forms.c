#include "fuzz/generate/dag_forms.h"

#include "oracles/llvm/sched.h"
#include "oracles/llvm/target.h"

#include <string.h>

static const struct dag_form common_forms[] = {
    {"IMPLICIT_DEF", DAG_PLAIN, "w", ""},       {"REG_SEQUENCE", DAG_PLAIN, "d", "CwLwH"},
    {"EXTRACT_SUBREG", DAG_PLAIN, "w", "dL"},   {"INSERT_SUBREG", DAG_PLAIN, "d", "dwL"},
    {"SUBREG_TO_REG", DAG_PLAIN, "d", "0wL"},   {"COPY_TO_REGCLASS", DAG_PLAIN, "d", "dC"},
    {"COPY_TO_REGCLASS", DAG_PLAIN, "w", "w0"}, {0},
};

static const struct dag_form amdgpu_forms[] = {
    {"S_MOV_B32", DAG_PLAIN, "w", "i"},
    {"S_MUL_I32", DAG_PLAIN, "w", "ww"},
    {"S_MULK_I32", DAG_PLAIN, "w", "wi"},
    {"S_BITSET1_B32", DAG_PLAIN, "w", "ww"},
    {"S_BFM_B64", DAG_PLAIN, "d", "ww"},
    {"V_ADD_F32_e32", DAG_PLAIN, "f", "ff"},
    {"V_FMAC_F32_e32", DAG_PLAIN, "f", "fff"},
    {"V_CVT_F32_I32_e32", DAG_PLAIN, "f", "w"},
    {"V_CVT_I32_F32_e32", DAG_PLAIN, "w", "f"},
    {"V_ADD_CO_U32_e64", DAG_PLAIN, "wp", "ww"},
    {"V_CMP_LT_I32_e64", DAG_PLAIN, "p", "ww"},
    {"V_CNDMASK_B32_e64", DAG_PLAIN, "w", "0w0wp"},
    {"V_MAD_U64_U32_e64", DAG_PLAIN, "dp", "wwd"},
    {"REG_SEQUENCE", DAG_PLAIN, "u", "CwLwH"},
    {"V_PK_MOV_B32", DAG_PLAIN, "u", "0d0d"},
    {"EXTRACT_SUBREG", DAG_PLAIN, "w", "uL"},
    {"S_ADD_I32", DAG_FLAG_WRITER, "wF", "ww"},
    {"S_AND_B64", DAG_FLAG_WRITER, "dF", "dd"},
    {"S_ADDK_I32", DAG_FLAG_WRITER, "wF", "wi"},
    {"S_LSHL_B32", DAG_FLAG_WRITER, "w", "wi"},
    {"S_CMP_EQ_U32", DAG_FLAG_WRITER, "F", "ww"},
    {"S_CMP_LT_I32", DAG_FLAG_WRITER, "F", "wi"},
    {"S_CSELECT_B32", DAG_FLAG_READER, "w", "ww", 'F'},
    {"S_CSELECT_B64", DAG_FLAG_READER, "d", "di", 'F'},
    {"S_ADDC_U32", DAG_FLAG_READER, "wF", "ww", 'F'},
    {"S_LOAD_DWORD_IMM", DAG_LOAD, "w", "do"},
    {"S_LOAD_DWORDX2_IMM", DAG_LOAD, "d", "do"},
    {"GLOBAL_LOAD_DWORD", DAG_LOAD, "f", "do"},
    {"DS_READ_B32_gfx9", DAG_LOAD, "w", "wo"},
    {"GLOBAL_STORE_DWORD", DAG_STORE, "", "dwo"},
    {"DS_WRITE_B32_gfx9", DAG_STORE, "", "wfo"},
    {"S_SETREG_B32", DAG_STORE, "", "wi"},
    {"SI_CALL_ISEL", DAG_CALL, "", "dAM"},
    {"S_CBRANCH_SCC1", DAG_BRANCH, "", "B", 'F'},
    {"S_BRANCH", DAG_BRANCH, "", "B"},
    {"S_ENDPGM", DAG_RETURN, "", ""},
    {0},
};

static const struct dag_form hexagon_forms[] = {
    {"A2_tfrsi", DAG_PLAIN, "w", "i"},
    {"A2_add", DAG_PLAIN, "w", "ww"},
    {"A2_addi", DAG_PLAIN, "w", "wi"},
    {"A2_addp", DAG_PLAIN, "d", "dd"},
    {"A2_combinew", DAG_PLAIN, "d", "ww"},
    {"A4_addp_c", DAG_PLAIN, "dp", "ddp"},
    {"M2_mpyi", DAG_PLAIN, "w", "ww"},
    {"M2_maci", DAG_PLAIN, "w", "www"},
    {"M2_dpmpyss_acc_s0", DAG_PLAIN, "d", "dww"},
    {"S2_asl_i_r_acc", DAG_PLAIN, "w", "wwi"},
    {"F2_sfadd", DAG_PLAIN, "f", "ff"},
    {"F2_sffma", DAG_PLAIN, "f", "fff"},
    {"F2_conv_w2sf", DAG_PLAIN, "f", "w"},
    {"A2_addsat", DAG_FLAG_WRITER, "w", "ww"},
    {"C2_cmpeq", DAG_FLAG_WRITER, "p", "ww"},
    {"F2_sfcmpgt", DAG_FLAG_WRITER, "p", "ff"},
    {"C2_and", DAG_FLAG_READER, "p", "pp"},
    {"C2_mux", DAG_FLAG_READER, "w", "pww"},
    {"L2_loadri_io", DAG_LOAD, "w", "wo"},
    {"L2_loadrd_io", DAG_LOAD, "d", "wo"},
    {"L2_loadri_pi", DAG_LOAD, "fw", "wo"},
    {"S2_storeri_io", DAG_STORE, "", "wow"},
    {"S2_storerd_pi", DAG_STORE, "w", "wod"},
    {"S2_storerigp", DAG_STORE, "", "Aw"},
    {"J2_call", DAG_CALL, "", "AM"},
    {"J2_jumpt", DAG_BRANCH, "", "pB"},
    {"J2_jump", DAG_BRANCH, "", "B"},
    {"PS_jmpret", DAG_RETURN, "", "w"},
    {0},
};

static const struct dag_form x86_forms[] = {
    {"MOV32ri", DAG_PLAIN, "w", "i"},
    {"NOT32r", DAG_PLAIN, "w", "w"},
    {"LEA64r", DAG_PLAIN, "d", "d1doN"},
    {"LEA64_32r", DAG_PLAIN, "w", "d1doN"},
    {"MOVSX64rr32", DAG_PLAIN, "d", "w"},
    {"ADDSSrr", DAG_PLAIN, "f", "ff"},
    {"DIVSSrr", DAG_PLAIN, "f", "ff"},
    {"CVTSI2SSrr", DAG_PLAIN, "f", "w"},
    {"CVTTSS2SIrr", DAG_PLAIN, "w", "f"},
    {"ADD32rr", DAG_FLAG_WRITER, "wF", "ww"},
    {"SUB64rr", DAG_FLAG_WRITER, "dF", "dd"},
    {"IMUL32rr", DAG_FLAG_WRITER, "wF", "ww"},
    {"MOV32r0", DAG_FLAG_WRITER, "wF", ""},
    {"CMP32rr", DAG_FLAG_WRITER, "F", "ww"},
    {"UCOMISSrr", DAG_FLAG_WRITER, "F", "ff"},
    {"UCOM_Fpr32", DAG_FLAG_WRITER, "G", "ff"},
    {"CMOV32rr", DAG_FLAG_READER, "w", "wwi", 'F'},
    {"CMOV64rr", DAG_FLAG_READER, "d", "ddi", 'F'},
    {"ADC32rr", DAG_FLAG_READER, "wF", "ww", 'F'},
    {"SETB_C32r", DAG_FLAG_READER, "wF", "", 'F'},
    {"CMOVB_Fp32", DAG_FLAG_READER, "f", "ff", 'F'},
    {"MOV32rm", DAG_LOAD, "w", "m1NoN"},
    {"MOV64rm", DAG_LOAD, "d", "m1NoN"},
    {"ADD32rm", DAG_LOAD, "wF", "wm1NoN"},
    {"SUB32rm", DAG_LOAD, "wF", "wm1NoN"},
    {"AND64rm", DAG_LOAD, "dF", "dm1NoN"},
    {"CMP32mi", DAG_LOAD, "F", "m1NoNi"},
    {"CMP32rm", DAG_LOAD, "F", "wm1doN"},
    {"UCOMISSrm", DAG_LOAD, "F", "fm1NoN"},
    {"ADC32rm", DAG_LOAD, "wF", "wm1NoN", 'F'},
    {"MOV32mr", DAG_STORE, "", "d1NoNw"},
    {"MOV64mr", DAG_STORE, "", "A1NoNd"},
    {"MOVSSmr", DAG_STORE, "", "A1NoNf"},
    {"ADD32mr", DAG_STORE, "F", "d1NoNw"},
    {"FNSTSWm", DAG_STORE, "", "A1NoN", 'G'},
    {"CALL64pcrel32", DAG_CALL, "", "AM"},
    {"JCC_1", DAG_BRANCH, "", "Bi", 'F'},
    {"JMP_1", DAG_BRANCH, "", "B"},
    {"RET", DAG_RETURN, "", "0"},
    {0},
};

static const struct architecture {
    const char *triple;
    const struct dag_form *forms;
    const char *flag_types[2], *flag_registers[2], *arguments[3];
    const char *regmask, *wide_class, *halves[2];
} architectures[] = {
    {"amdgcn",
     amdgpu_forms,
     {"i1"},
     {"scc"},
     {"vgpr0", "vgpr1", "sgpr4"},
     "csr_amdgpu",
     "sreg_64",
     {"sub0", "sub1"}},
    {"hexagon",
     hexagon_forms,
     {0},
     {0},
     {"r0", "r1", "r2"},
     "hexagoncsr",
     "doubleregs",
     {"isub_lo", "isub_hi"}},
    {"x86_64",
     x86_forms,
     {"i32", "i16"},
     {"eflags", "fpsw"},
     {"eax", "edi", "esi"},
     "csr_64",
     "gr64",
     {"sub_32bit", "sub_32bit"}},
};

static void add_forms(struct dag_forms *forms, struct mir_target *target,
                      const struct dag_form *form) {
    for (; form->name; form++) {
        struct dag_form found = *form;
        found.opcode = mir_opcode_named(target, form->name);
        LIST_PUSH(&target->arena, &forms->by_role[form->role], found);
    }
}

static void find_registers(struct dag_forms *forms, const struct dag_target *target,
                           const struct architecture *names) {
    const char *types[DAG_POOLS] = {
        "i32", "i64", "f32", "i1", "untyped", names->flag_types[0], names->flag_types[1]};
    for (unsigned pool = 0; pool < DAG_POOLS && types[pool]; pool++)
        forms->types[pool] = dag_type_named(target, types[pool], strlen(types[pool]));
    for (unsigned i = 0; i < 2 && names->flag_registers[i]; i++)
        forms->registers[DAG_POOLS - 2 + i] =
            mir_register_named(target->mir, names->flag_registers[i]);
    for (unsigned i = 0; i < COUNT_OF(forms->arguments); i++)
        forms->arguments[i] = mir_register_named(target->mir, names->arguments[i]);
    forms->regmask =
        mir_target_find(target->mir, MIR_REGMASKS, names->regmask, strlen(names->regmask));
    forms->wide_class = mir_class_named(target->mir, names->wide_class)->id;
    forms->low_half = mir_subreg_named(target->mir, names->halves[0]);
    forms->high_half = mir_subreg_named(target->mir, names->halves[1]);
}

static const void *build_forms(struct mir_target *mir) {
    const struct architecture *names = architectures;
    while (!llvm_same_architecture(names->triple, mir->spec.triple))
        names++;
    const struct dag_target *target = llvm_dag_target(mir, &(struct error){0});
    struct dag_forms *forms = ARENA_NEW(&mir->arena, struct dag_forms);
    add_forms(forms, mir, common_forms);
    add_forms(forms, mir, names->forms);
    find_registers(forms, target, names);
    forms->call_setup =
        (struct dag_form){.results = "", "", .opcode = mir_opcode(mir, target->call_setup)};
    forms->call_destroy =
        (struct dag_form){.results = "", "", .opcode = mir_opcode(mir, target->call_destroy)};
    return forms;
}

const struct dag_forms *dag_forms_of(const struct dag_target *target) {
    return mir_target_derive(target->mir, build_forms);
}
