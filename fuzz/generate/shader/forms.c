#include "fuzz/generate/shader/forms.h"

#include "core/support/bits.h"

#include <stdlib.h>
#include <string.h>

// In a name, * stands for the generation's suffix for images, and + for its infix for buffers.
//
// A pattern lists the explicit operands, the result before "=". Zeros fill the rest.
//   v s m   a vector, a scalar, a lane mask     x   a vector, a scalar or a constant
//   h p q   a vector of 16, 64 or 128 bits      y   a scalar or a constant
//   t       the result's earlier value          i   a value for inactive lanes
//   u U     an undef vector, an undef mask      k   a constant
//   B I     a buffer or an image descriptor     z   no scalar offset
//   P E W   two, eight or sixteen scalars       l   a lane's number
//   Q R     a DPP control within a quad, a row  T   the result, which has no earlier value
//   a o     an address that recurs, an offset   n   a set of kinds of instruction
//   12      that number
struct form_row {
    enum form_group group;
    const char *name, *pattern;
    uint8_t first, last; // the generations that have it; 0 is no limit
    bool disputed;       // releases of LLVM differ on its name or operands
    const char *access;  // its memory operand; with none, LLVM keeps it in order with the others
};

#define LOADS(bits) .access = "(load (s" #bits "))"
#define STORES(bits) .access = "(store (s" #bits "))"

static const struct form_row rows[] = {
    {FORM_ARITHMETIC, "V_ADD_U32_e32", "v = x v"},
    {FORM_ARITHMETIC, "V_SUB_U32_e64", "v = v x"},
    {FORM_ARITHMETIC, "V_XOR_B32_e32", "v = x v"},
    {FORM_ARITHMETIC, "V_ADD_F32_e32", "v = x v"},
    {FORM_ARITHMETIC, "V_MUL_F32_e64", "v = 0 v 0 x"},
    {FORM_ARITHMETIC, "V_FMA_F32_e64", "v = 0 v 0 x 0 v"},
    {FORM_ARITHMETIC, "V_MBCNT_LO_U32_B32_e64", "v = -1 v"},
    {FORM_ARITHMETIC, "V_FMAC_F32_e32", "v = v v t", 10},
    {FORM_SCALAR_ARITHMETIC, "S_ADD_I32", "s = s y"},
    {FORM_SCALAR_ARITHMETIC, "S_XOR_B32", "s = s y"},
    {FORM_SCALAR_ARITHMETIC, "S_MUL_I32", "s = s y"},
    {FORM_SCALAR_ARITHMETIC, "S_LSHR_B32", "s = s l"},
    {FORM_SCALAR_ARITHMETIC, "S_MOV_B32", "s = k"},
    {FORM_WIDE_ARITHMETIC, "V_LSHRREV_B64_e64", "p = v p"},
    {FORM_WIDE_ARITHMETIC, "V_MAX_F64_e64", "p = 0 p 0 p", 0, 11},
    {FORM_WIDE_ARITHMETIC, "V_QSAD_PK_U16_U8_e64", "p = p v p"},
    {FORM_WIDE_ARITHMETIC, "S_AND_B64", "P = P P"},
    {FORM_RECOMPUTABLE, "V_MOV_B32_e32", "v = x"},
    {FORM_RECOMPUTABLE, "V_NOT_B32_e32", "v = x"},
    {FORM_RECOMPUTABLE, "V_BFE_U32_e64", "v = x l 5"},
    {FORM_RECOMPUTABLE, "V_CVT_F64_I32_e32", "p = x"},
    {FORM_RECOMPUTABLE, "S_MOV_B32", "s = y"},
    {FORM_RECOMPUTABLE, "S_LOAD_DWORDX8_IMM", "E = P o",
     .access = "(dereferenceable invariant load (s256))"},
    {FORM_RECOMPUTABLE, "S_LOAD_DWORDX16_IMM", "W = P o",
     .access = "(dereferenceable invariant load (s512))"},
    {FORM_COMPARE, "V_CMP_LT_U32_e64", "m = v x"},
    {FORM_COMPARE, "V_CMP_GE_I32_e64", "m = v x"},
    {FORM_COMPARE, "V_CMP_NLT_F32_e64", "m = 0 v 0 x"},
    {FORM_SELECT, "V_CNDMASK_B32_e64", "v = 0 v 0 v m"},
    {FORM_SELECT, "V_CNDMASK_B32_e64", "v = 0 k 0 v m"},
    {FORM_HALF_ARITHMETIC, "V_ADD_F16_t16_e64", "h = 0 h 0 h", 11, 11, true},
    {FORM_HALF_WIDEN, "V_CVT_F32_F16_t16_e64", "v = 0 h", 11, 11, true},

    {FORM_QUAD_SHUFFLE, "V_MOV_B32_dpp", "v = t v Q 15 15 1"},
    {FORM_QUAD_SHUFFLE, "V_MOV_B32_dpp", "v = T v Q 15 15 1"},
    {FORM_QUAD_SHUFFLE, "DS_SWIZZLE_B32", "v = v 32945"},
    {FORM_WAVE_SHUFFLE, "V_MOV_B32_dpp", "v = t v R 15 15 0"},
    {FORM_WAVE_SHUFFLE, "V_ADD_U32_dpp", "v = t v v R 15 15 1"},
    {FORM_WAVE_SHUFFLE, "DS_SWIZZLE_B32", "v = v 16415"},
    {FORM_READ_LANE, "V_READLANE_B32", "s = v l"},
    {FORM_READ_LANE, "V_READFIRSTLANE_B32", "s = v"},
    {FORM_WRITE_LANE, "V_WRITELANE_B32", "v = y l t"},
    {FORM_SET_INACTIVE, "V_SET_INACTIVE_B32", "v = 0 v 0 i U", .disputed = true},
    {FORM_SET_INACTIVE, "V_SET_INACTIVE_B32", "v = 0 v 0 k U", .disputed = true},
    {FORM_SET_INACTIVE, "V_SET_INACTIVE_B32", "v = 0 k 0 i U", .disputed = true},

    {FORM_INTERPOLATE, "V_INTERP_P1_F32", "v = v 1", 0, 10},
    {FORM_QUAD_LOAD, "LDS_PARAM_LOAD", "v = 1 2", 11, 11},
    {FORM_QUAD_LOAD, "LDS_DIRECT_LOAD", "v =", 11, 11},
    {FORM_QUAD_LOAD, "DS_PARAM_LOAD", "v = 1 2 0 1", 12},
    {FORM_QUAD_LOAD, "DS_DIRECT_LOAD", "v = 0 1", 12},
    {FORM_QUAD_INTERPOLATE, "V_INTERP_P2_F32_inreg", "v = 0 v 0 v 0 v 0 7", 11},
    {FORM_SAMPLE, "IMAGE_SAMPLE_V1_V1*", "v = v I B 1", LOADS(32)},
    {FORM_SAMPLE, "IMAGE_SAMPLE_V4_V1*", "q = v I B 15", LOADS(32)},
    {FORM_SAMPLE, "IMAGE_SAMPLE_V2_V2", "p = p I B 3", 0, 9, LOADS(32)},
    {FORM_SAMPLE, "IMAGE_SAMPLE_V2_V2*", "p = p I B 3 1", 10, 11, LOADS(32)},
    {FORM_SAMPLE, "IMAGE_SAMPLE_V2_V2*", "p = v v I B 3 1", 12, LOADS(32)},
    {FORM_SAMPLE, "IMAGE_GET_LOD_V1_V1*", "v = v I B 1"},

    {FORM_LOAD, "IMAGE_SAMPLE_LZ_V1_V1*", "v = v I B 1", LOADS(32)},
    {FORM_LOAD, "BUFFER_LOAD_DWORD+_OFFEN", "v = v B z"},
    {FORM_LOAD, "BUFFER_LOAD_DWORDX4+_OFFEN", "q = v B z"},
    {FORM_LOAD, "SCRATCH_LOAD_DWORD", "v = v"},
    {FORM_LOAD, "DS_READ_B32_gfx9", "v = v"},
    {FORM_LDS_ACCESS, "DS_READ_B32_gfx9", "v = a o", LOADS(32)},
    {FORM_LDS_ACCESS, "DS_READ_B64_gfx9", "p = a o", LOADS(64)},
    {FORM_LDS_ACCESS, "DS_READ_B128_gfx9", "q = a o", LOADS(128)},
    {FORM_LDS_ACCESS, "DS_WRITE_B32_gfx9", "a v o", STORES(32)},
    {FORM_LDS_ACCESS, "DS_WRITE_B64_gfx9", "a p o", STORES(64)},
    {FORM_FLAT_ACCESS, "GLOBAL_LOAD_DWORD", "v = p o", LOADS(32)},
    {FORM_FLAT_ACCESS, "GLOBAL_LOAD_DWORDX4", "q = p o", LOADS(128)},
    {FORM_FLAT_ACCESS, "GLOBAL_STORE_DWORD", "p v o", STORES(32)},
    {FORM_FLAT_ACCESS, "GLOBAL_STORE_DWORDX2", "p p o", STORES(64)},
    {FORM_FLAT_ACCESS, "SCRATCH_LOAD_DWORDX2", "p = a o", LOADS(64)},
    {FORM_FLAT_ACCESS, "SCRATCH_STORE_DWORD", "v a o", STORES(32)},
    {FORM_BUFFER_ACCESS, "BUFFER_LOAD_DWORD+_OFFEN", "v = a B z o", LOADS(32)},
    {FORM_BUFFER_ACCESS, "BUFFER_LOAD_DWORDX2+_OFFEN", "p = a B z o", LOADS(64)},
    {FORM_BUFFER_ACCESS, "BUFFER_LOAD_DWORD+_IDXEN", "v = a B z o", LOADS(32)},
    {FORM_BUFFER_ACCESS, "BUFFER_STORE_DWORD+_OFFEN_exact", "v a B z o", STORES(32)},
    {FORM_BUFFER_ACCESS, "BUFFER_STORE_DWORDX4+_OFFEN_exact", "q a B z o", STORES(128)},
    {FORM_BUFFER_ACCESS, "BUFFER_STORE_DWORD+_IDXEN_exact", "v a B z o", STORES(32)},
    {FORM_SCALAR_LOAD, "S_BUFFER_LOAD_DWORD_IMM", "s = B 4"},
    {FORM_SCALAR_LOAD, "S_BUFFER_LOAD_DWORDX16_IMM", "W = B 16"},
    {FORM_EXACT_STORE, "BUFFER_STORE_DWORD+_OFFEN_exact", "v v B z"},
    {FORM_EXACT_STORE, "BUFFER_STORE_DWORD+_OFFSET_exact", "v B z 8"},
    {FORM_EXACT_STORE, "BUFFER_STORE_DWORDX2+_IDXEN_exact", "p v B z"},
    {FORM_EXACT_STORE, "IMAGE_STORE_V1_V1*", "v v I 1", STORES(32)},
    {FORM_PLAIN_STORE, "BUFFER_STORE_DWORD+_OFFEN", "v v B z"},
    {FORM_PLAIN_STORE, "SCRATCH_STORE_DWORD", "v v"},
    {FORM_PLAIN_STORE, "GLOBAL_STORE_DWORD", "p v"},
    {FORM_PLAIN_STORE, "DS_WRITE_B32_gfx9", "v v"},
    {FORM_ATOMIC, "BUFFER_ATOMIC_ADD+_OFFEN_RTN", "v = t v B z 0 1"},
    {FORM_ATOMIC, "BUFFER_ATOMIC_XOR+_OFFSET", "v B z"},
    {FORM_ATOMIC, "GLOBAL_ATOMIC_ADD_RTN", "v = p v 0 1"},

    {FORM_EXPORT, "EXP", "1 v v v v 0 0 15"},
    {FORM_EXPORT, "EXP", "2 v v u u 0 0 3"},
    {FORM_EXPORT, "EXP", "12 v v v v 0 0 15"},
    {FORM_LAST_EXPORT, "EXP_DONE", "0 v v v v -1 0 15"},
    {FORM_FIRST_BLEND_SOURCE, "EXP", "21 v v u u -1 0 3", 11},
    {FORM_SECOND_BLEND_SOURCE, "EXP_DONE", "22 v v u u -1 0 3", 11},
    {FORM_WAVE_EFFECT, "S_SENDMSG", "1"},
    {FORM_WAVE_EFFECT, "S_BARRIER", "", 0, 11},
    {FORM_WAVE_EFFECT, "S_SETREG_IMM32_B32_mode", "3 2049"},
    {FORM_SCHEDULING_HINT, "SCHED_BARRIER", "0"},
    {FORM_SCHEDULING_HINT, "SCHED_BARRIER", "n"},
    {FORM_SCHEDULING_HINT, "SCHED_GROUP_BARRIER", "n 1"},
    {FORM_SCHEDULING_HINT, "SCHED_GROUP_BARRIER", "n 2"},
    {FORM_SCHEDULING_HINT, "IGLP_OPT", "0"},
    {FORM_SCHEDULING_HINT, "S_SETPRIO", "1"},
    {FORM_SCHEDULING_HINT, "WAVE_BARRIER", ""},
    {FORM_INIT_WHOLE_WAVE, "SI_INIT_WHOLE_WAVE", "m =", 10, .disputed = true},
};

_Static_assert(COUNT_OF(rows) <= 64 * COUNT_OF(((struct forms *)0)->rejected), "a bit a row");

enum { MOST_OPERANDS = 20, MOST_IN_GROUP = 8, LITERAL = '#' };

// A row, looked up and parsed for one target.
struct form {
    const struct mir_opcode *opcode;
    uint8_t row;
    char result; // 0 if there is none
    bool reads_m0;
    struct mir_annotations annotations;
    struct {
        char letter;
        int32_t literal;
    } sources[MOST_OPERANDS];
    uint32_t source_count;
};

struct catalog {
    uint32_t generation;
    struct form groups[FORM_GROUPS][MOST_IN_GROUP];
    uint8_t counts[FORM_GROUPS];
    mir_reg m0, null, descriptor_inputs[2];
    uint16_t halves[2];
};

static const char *spell_name(struct arena *arena, const char *name, uint32_t generation) {
    int stem = (int)strcspn(name, "*+");
    if (!name[stem])
        return name;
    const char *infix = name[stem] == '+'  ? (generation >= 12 ? "_VBUFFER" : "")
                        : generation >= 10 ? arena_printf(arena, "_gfx%u", generation)
                                           : "";
    return arena_printf(arena, "%.*s%s%s", stem, name, infix, name + stem + 1);
}

static void parse_pattern(struct form *form, const char *pattern) {
    if (strchr(pattern, '=')) {
        form->result = pattern[0];
        pattern = strchr(pattern, '=') + 1;
    }
    form->source_count = form->opcode->slot_count - (form->result != 0);
    for (uint32_t i = 0; i < form->source_count; i++) {
        pattern += strspn(pattern, " ");
        char *end;
        form->sources[i].literal = (int32_t)strtol(pattern, &end, 10);
        form->sources[i].letter = end == pattern && *pattern ? *end++ : LITERAL;
        pattern = end;
    }
}

static void add_form(struct catalog *catalog, struct mir_target *target, uint8_t index) {
    const struct form_row *row = &rows[index];
    if (catalog->generation < row->first || (row->last && catalog->generation > row->last))
        return;
    struct form *form = &catalog->groups[row->group][catalog->counts[row->group]++];
    form->row = index;
    form->opcode =
        mir_opcode_named(target, spell_name(&target->arena, row->name, catalog->generation));
    parse_pattern(form, row->pattern);
    form->annotations = (struct mir_annotations){.memory = &row->access, .memory_count = 1};
    for (uint32_t i = 0; i < form->opcode->implicit_use_count; i++)
        form->reads_m0 |= form->opcode->implicit_uses[i] == catalog->m0;
}

static const void *build_catalog(struct mir_target *target) {
    struct catalog *catalog = ARENA_NEW(&target->arena, struct catalog);
    catalog->generation = 9 + mir_target_has_feature(target, "gfx10-insts") +
                          mir_target_has_feature(target, "gfx11-insts") +
                          mir_target_has_feature(target, "gfx12-insts");
    catalog->m0 = mir_register_named(target, "m0");
    catalog->null = mir_register_named(target, "sgpr_null");
    catalog->descriptor_inputs[0] = mir_register_named(target, "sgpr4_sgpr5_sgpr6_sgpr7");
    catalog->descriptor_inputs[1] =
        mir_register_named(target, "sgpr8_sgpr9_sgpr10_sgpr11_sgpr12_sgpr13_sgpr14_sgpr15");
    catalog->halves[0] = (uint16_t)mir_subreg_named(target, "lo16");
    catalog->halves[1] = (uint16_t)mir_subreg_named(target, "hi16");
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        add_form(catalog, target, (uint8_t)i);
    return catalog;
}

struct forms forms_start(struct builder *builder) {
    return (struct forms){builder, mir_target_derive(builder->function->target, build_catalog)};
}

// Operands.

// A descriptor is an input, copied where the others are.
static struct mir_operand read_descriptor(struct forms *forms, bool image) {
    struct builder *builder = forms->builder;
    if (!forms->descriptors[image]) {
        struct mir_block *entry = builder->function->first;
        mir_reg input = forms->catalog->descriptor_inputs[image];
        struct mir_operand copy = builder_new(builder, builder->basics->scalars[image ? 8 : 4]);
        MIR_BUILD(entry, entry->first ? entry->first->next : NULL, builder->basics->copy, copy,
                  mir_use(input));
        mir_add_live_in(entry, input);
        forms->descriptors[image] = copy.reg;
    }
    return mir_use(forms->descriptors[image]);
}

static struct mir_operand read_undef(struct builder *builder, const struct mir_class *reg_class) {
    return mir_reg_operand(builder_new(builder, reg_class).reg, 0, MIR_UNDEF);
}

static struct mir_operand pick_scalar_or_constant(struct builder *builder) {
    return builder_chance(builder, 50) ? builder_pick(builder, VALUE_SCALAR)
                                       : builder_constant(builder);
}

static struct mir_operand pick_inactive_value(struct builder *builder, bool takes_scalar) {
    uint32_t choice = builder_below(builder, 10);
    builder->doubtful |= choice < 2;
    return choice == 0                   ? read_undef(builder, builder->basics->vectors[1])
           : choice == 1                 ? builder_pick(builder, VALUE_VECTOR)
           : choice == 2 && takes_scalar ? builder_pick(builder, VALUE_SCALAR)
                                         : builder_constant(builder);
}

static struct mir_operand pick_half(struct forms *forms) {
    struct mir_operand word = builder_pick(forms->builder, VALUE_VECTOR);
    uint32_t half = forms->catalog->halves[builder_below(forms->builder, 2)];
    return mir_reg_operand(
        word.reg, mir_compose_subregs(forms->builder->function->target, word.subreg, half), 0);
}

// The first inputs are always in reach, so accesses that are far apart can share one.
static struct mir_operand pick_address(struct builder *builder) {
    uint32_t choice = builder_below(builder, 8);
    return choice ? builder_read(builder, &builder->pools[VALUE_VECTOR].items[choice == 1])
                  : builder_pick_certain(builder, VALUE_VECTOR);
}

static struct shape shape_of_letter(char letter) {
    static const struct shape shapes['z' + 1] = {
        ['v'] = {1},       ['p'] = {2},       ['q'] = {4},        ['s'] = {1, true},
        ['P'] = {2, true}, ['E'] = {8, true}, ['W'] = {16, true},
    };
    return shapes[(int)letter];
}

static struct mir_operand pick_source(struct forms *forms, char letter) {
    enum { ROW_SHIFT_RIGHT = 0x110, INSTRUCTION_KINDS = 11 };
    struct builder *builder = forms->builder;
    switch (letter) {
    case 'x':
        return builder_chance(builder, 65) ? builder_pick(builder, VALUE_VECTOR)
                                           : pick_scalar_or_constant(builder);
    case 'y':
        return pick_scalar_or_constant(builder);
    case 'v':
        return builder_pick(builder, VALUE_VECTOR);
    case 'm':
        return builder_pick(builder, VALUE_MASK);
    case 'h':
        return pick_half(forms);
    case 'a':
        return pick_address(builder);
    case 'o':
        return mir_imm(4 * (int64_t)builder_below(builder, 5));
    case 'n':
        return mir_imm(1 << builder_below(builder, INSTRUCTION_KINDS));
    case 'i':
        return pick_inactive_value(builder, forms->catalog->generation >= 10);
    case 'u':
        return read_undef(builder, builder->basics->vectors[1]);
    case 'U':
        return forms->defines_undef_masks
                   ? operand_reading(
                         EMIT(builder, builder->basics->implicit_def, builder_new_mask(builder))
                             ->operands[0])
                   : read_undef(builder, builder->gpu->mask_source_class);
    case 'k':
        return builder_constant(builder);
    case 'B':
    case 'I':
        return read_descriptor(forms, letter == 'I');
    case 'z':
        return forms->catalog->generation >= 12 ? mir_use(forms->catalog->null) : mir_imm(0);
    case 'l':
        return mir_imm(builder_below(builder, 32));
    case 'Q':
        return mir_imm(builder_below(builder, 256));
    case 'R':
        return mir_imm(ROW_SHIFT_RIGHT + (1 << builder_below(builder, 4)));
    default:
        return builder_pick_shaped(builder, shape_of_letter(letter), false);
    }
}

static struct mir_operand make_result(struct forms *forms, char letter) {
    struct builder *builder = forms->builder;
    return letter == 'v'   ? builder_new_vector(builder)
           : letter == 'm' ? builder_new_mask(builder)
           : letter == 'h' ? builder_new(builder, builder->basics->half)
                           : builder_new_shaped(builder, shape_of_letter(letter));
}

static void set_m0(struct forms *forms) {
    struct builder *builder = forms->builder;
    if (forms->m0_is_set_in == builder->block && builder_chance(builder, 70))
        return;
    EMIT(builder, builder->basics->copy, mir_def(forms->catalog->m0),
         builder_pick_certain(builder, VALUE_SCALAR));
    forms->m0_is_set_in = builder->block;
}

static struct mir_operand emit_form(struct forms *forms, const struct form *form,
                                    struct form_operands given) {
    struct builder *builder = forms->builder;
    struct mir_operand operands[1 + MOST_OPERANDS], *sources = operands + 1;
    if (form->reads_m0)
        set_m0(forms);
    struct mir_operand chosen = given.source, *undefined_result = NULL;
    for (uint32_t i = 0; i < form->source_count; i++) {
        char letter = form->sources[i].letter;
        if (letter == LITERAL) {
            sources[i] = mir_imm(form->sources[i].literal);
        } else if (letter == 'T') {
            undefined_result = &sources[i];
        } else if (letter == 't' && given.result.reg) {
            sources[i] = operand_reading(given.result);
        } else if (letter == 't') {
            struct mir_operand earlier = chosen.reg ? chosen : pick_source(forms, 'v');
            sources[i] =
                EMIT_INTO(builder, builder_new_vector(builder), builder->basics->copy, earlier);
            given.result = operand_writing(sources[i]);
        } else if (given.source.reg && (letter == 'v' || letter == 'h')) {
            sources[i] = given.source;
            given.source.reg = 0;
        } else {
            sources[i] = pick_source(forms, letter);
        }
    }
    bool has_result = form->result;
    operands[0] = given.result.reg || !has_result ? given.result : make_result(forms, form->result);
    if (undefined_result)
        *undefined_result = mir_reg_operand(operands[0].reg, operands[0].subreg, MIR_UNDEF);
    struct mir_instr *instr =
        builder_emit(builder, form->opcode, sources - has_result, form->source_count + has_result);
    if (*form->annotations.memory)
        instr->annotations = &form->annotations;
    return operand_reading(operands[0]);
}

static const struct form *choose_form(const struct forms *forms, enum form_group group,
                                      uint32_t start) {
    uint32_t count = forms->catalog->counts[group];
    for (uint32_t i = 0; i < count; i++) {
        const struct form *form =
            &forms->catalog->groups[group][start + i - (start + i < count ? 0 : count)];
        if (!bits_has(forms->rejected, form->row))
            return form;
    }
    return NULL;
}

bool forms_offer(const struct forms *forms, enum form_group group) {
    return choose_form(forms, group, 0);
}

struct mir_operand forms_emit(struct forms *forms, enum form_group group,
                              struct form_operands given) {
    uint32_t start = builder_below(forms->builder, forms->catalog->counts[group]);
    return emit_form(forms, choose_form(forms, group, start), given);
}

void forms_emit_any(struct forms *forms, enum form_group group) {
    if (!forms_offer(forms, group))
        return;
    struct mir_operand result = forms_emit(forms, group, (struct form_operands){0});
    // In wave32 a mask has a scalar's class.
    if (group == FORM_COMPARE)
        builder_offer(forms->builder, VALUE_MASK, result);
    else if (result.reg)
        builder_offer_result(forms->builder, result);
}

static struct mir_function *build_example(const struct forms *forms, const struct form *form) {
    const struct mir_function *model = forms->builder->function;
    struct mir_function *function = mir_function_new(model->arena, model->target, "example");
    struct rng rng = {0};
    struct builder builder = builder_start(function, &rng);
    struct forms own = forms_start(&builder);
    emit_form(&own, form, (struct form_operands){0});
    builder_finish(&builder);
    return function;
}

void forms_probe(struct forms *forms,
                 bool (*accepts)(void *context, const char *name, struct mir_function *example),
                 void *context) {
    for (uint32_t group = 0; group < FORM_GROUPS; group++)
        for (uint32_t i = 0; i < forms->catalog->counts[group]; i++) {
            const struct form *form = &forms->catalog->groups[group][i];
            if (rows[form->row].disputed &&
                !accepts(context, form->opcode->name, build_example(forms, form)))
                bits_add(forms->rejected, form->row);
        }
}
