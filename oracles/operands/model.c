#include "oracles/operands/model.h"

#include "core/mir/operands/annotations.h"
#include "core/mir/operands/debug_value.h"
#include "core/mir/operands/dump.h"
#include "core/mir/operands/flags.h"
#include "core/mir/operands/identity.h"
#include "core/mir/operands/inline_asm.h"
#include "core/mir/operands/query.h"
#include "core/mir/operands/substitute.h"

#include <inttypes.h>

static void append_new(struct model *model, const struct operation *op, struct mir_instr *instr) {
    model->instrs[op->made] = instr;
    mir_insert(model->function->first, NULL, instr);
}

static void create(struct model *model, const struct operation *op) {
    const struct mir_opcode *opcode = mir_opcode(model->function->target, op->opcode);
    if (op->option)
        append_new(model, op, mir_instr_new(model->function, opcode, 0));
    else
        model->instrs[op->made] = mir_build(model->function->first, NULL, opcode, NULL, 0);
}

static void edit_instrs(struct model *model, const struct operation *op, struct mir_instr *instr) {
    struct mir_function *function = model->function;
    switch (op->code) {
    case OP_CLASS:
        mir_vreg(function, op->reg)->reg_class = mir_class(function->target, op->reg_class);
        break;
    case OP_CREATE:
        create(model, op);
        break;
    case OP_CLONE:
        append_new(model, op, mir_duplicate(function, instr));
        break;
    case OP_ERASE:
        if (instr->block)
            mir_remove(instr);
        model->instrs[op->instr] = NULL;
        break;
    case OP_DETACH:
        mir_remove(instr);
        break;
    case OP_APPEND:
        mir_insert(function->first, NULL, instr);
        break;
    case OP_INSERT:
        mir_insert(function->first, model->instrs[op->other], instr);
        break;
    case OP_BUNDLE:
    case OP_UNBUNDLE:
        mir_set_bundled(instr, op->code == OP_BUNDLE);
        break;
    case OP_SET_FLAGS:
        instr->flags = (instr->flags & MIR_BUNDLED) | (op->bits & ~MIR_BUNDLED);
    }
}

static void edit_operands(struct model *model, const struct operation *op,
                          struct mir_instr *instr) {
    struct mir_function *function = model->function;
    switch (op->code) {
    case OP_ADD:
        mir_add_operand(function, instr, op->values[0]);
        break;
    case OP_REMOVE:
        mir_remove_operand(instr, op->index);
        break;
    case OP_SET_OPERAND:
        mir_set_operand(&instr->operands[op->index], op->values[0]);
        break;
    case OP_SET_REG:
        mir_set_reg(&instr->operands[op->index], op->reg);
        break;
    case OP_TIE:
        mir_tie(instr, op->index, op->second_index);
        break;
    case OP_UNTIE:
        mir_untie(instr, op->index);
        break;
    case OP_COPY_IMPLICIT:
        mir_copy_implicit_operands(function, instr, model->instrs[op->other]);
        break;
    case OP_SUBSTITUTE:
        mir_substitute_in_instr(function->target, instr, op->reg, op->second_reg, op->subreg);
        break;
    case OP_REPLACE:
        mir_substitute_everywhere(function, op->reg, op->second_reg);
    }
}

static void mark_dead_except(struct mir_function *function, const struct operation *op,
                             struct mir_instr *instr) {
    mir_reg used[OPERATION_VALUES];
    for (uint32_t i = 0; i < op->value_count; i++)
        used[i] = op->values[i].reg;
    mir_mark_dead_except(function, instr, used, op->value_count);
}

static bool edit_flags(struct mir_function *function, const struct operation *op,
                       struct mir_instr *instr) {
    switch (op->code) {
    case OP_MARK_KILLED:
        return mir_mark_killed(function, instr, op->reg, op->option);
    case OP_MARK_DEAD:
        return mir_mark_dead(function, instr, op->reg, op->option);
    case OP_CLEAR_KILLS:
        mir_clear_kills(function->target, instr, op->reg);
        break;
    case OP_CLEAR_ALL_KILLS:
        mir_clear_all_kills(instr);
        break;
    case OP_CLEAR_DEADS:
        mir_clear_deads(instr, op->reg);
        break;
    case OP_READ_UNDEF:
        mir_set_read_undef(instr, op->reg, !op->option);
        break;
    case OP_ENSURE_DEF:
        mir_ensure_def(function, instr, op->reg);
        break;
    case OP_DEAD_EXCEPT:
        mark_dead_except(function, op, instr);
    }
    return false;
}

static struct span note_value(struct arena *arena, const struct operation *op) {
    if (!op->value_count)
        return span_of("");
    const struct mir_operand *value = &op->values[0];
    return span_of(mir_is_immediate(value) ? arena_printf(arena, "%" PRId64, value->imm)
                                           : value->text);
}

static struct mir_debug_value debug_value_of(const struct operation *op) {
    return (struct mir_debug_value){
        .is_list = op->code == OP_DEBUG_LIST,
        .is_indirect = op->option,
        .variable = op->values[0].text,
        .expression = op->values[1].text,
        .location = op->values[2].text,
        .places = op->values + 3,
        .place_count = op->value_count - 3,
    };
}

static void edit_annotations(struct model *model, const struct operation *op,
                             struct mir_instr *instr) {
    struct mir_function *function = model->function;
    const struct mir_instr *sources[] = {model->instrs[op->other], model->instrs[op->third]};
    const char *slot = vocabularies[WORDS_SLOT].texts[0];
    switch (op->code) {
    case OP_ADD_MEMORY:
        mir_add_memory(function, instr, vocabularies[WORDS_MEMORY].texts[op->memory]);
        break;
    case OP_DROP_MEMORY:
    case OP_COPY_MEMORY:
    case OP_MERGE_MEMORY:
        mir_merge_memory(function, instr, sources, op->code - OP_DROP_MEMORY);
        break;
    case OP_NOTE:
        mir_set_note(function, instr, op->note, note_value(function->arena, op));
        break;
    case OP_COPY_LABELS:
        mir_copy_labels(function, instr, sources[0]);
        break;
    case OP_DEBUG_VALUE:
    case OP_DEBUG_LIST:
        append_new(model, op, mir_make_debug_value(function, debug_value_of(op)));
        break;
    case OP_SPILL:
        mir_spill_debug_value(function, instr, op->reg, slot);
        break;
    case OP_SPILL_COPY:
        append_new(model, op, mir_make_spilled_debug_value(function, instr, op->reg, slot));
        break;
    case OP_RETARGET:
        mir_retarget_debug_values(instr, op->reg);
    }
}

static int64_t index_of(const struct mir_operand *operand) {
    return operand ? (int64_t)mir_operand_index(operand) : ANSWER_NONE;
}

static int64_t id_of(const struct mir_class *reg_class) {
    return reg_class ? (int64_t)reg_class->id : ANSWER_NONE;
}

static int64_t number_of(const struct model *model, const struct mir_instr *instr) {
    for (int number = 0; instr && number < SEQUENCE_INSTRS; number++)
        if (model->instrs[number] == instr)
            return number;
    return ANSWER_NONE;
}

// The group's number times 1000, plus the index where it starts.
static int64_t find_asm_group(const struct mir_operand *operand) {
    struct mir_asm_group group;
    return mir_asm_find_group(operand, &group) ? group.number * INT64_C(1000) + group.start
                                               : ANSWER_NONE;
}

static int64_t compare_hashes(const struct mir_target *target, const struct mir_instr *a,
                              const struct mir_instr *b) {
    if (!mir_identical(target, a, b, MIR_IGNORE_VREG_DEFS))
        return HASH_OF_DIFFERENT;
    return mir_hash_instr(target, a) == mir_hash_instr(target, b) ? HASH_AGREES : HASH_DISAGREES;
}

// A decimal digit for each: one more than its number.
static int64_t list_debug_values(const struct model *model, const struct mir_instr *def) {
    int64_t digits = 0;
    for (const struct mir_instr *value = def; (value = mir_next_debug_value(def, value));)
        digits = digits * 10 + number_of(model, value) + 1;
    return digits;
}

static int64_t ask(const struct model *model, const struct operation *op,
                   const struct mir_instr *instr, struct text *printed) {
    struct mir_target *target = model->function->target;
    switch (op->code) {
    case OP_COUNT_OPERANDS:
        return mir_explicit_operand_count(instr);
    case OP_COUNT_DEFS:
        return mir_explicit_def_count(instr);
    case OP_FIND_TIE:
        return instr->operands[op->index].tie - 1;
    case OP_COMPLEX_TIES:
        return mir_has_complex_ties(instr);
    case OP_ASM_GROUP:
        return find_asm_group(&instr->operands[op->index]);
    case OP_FIND_USE:
        return index_of(
            mir_find_use(target, instr, op->reg, op->match, op->option ? MIR_KILLED : 0));
    case OP_FIND_DEF:
        return index_of(mir_find_def(target, instr, op->reg, op->match, op->option ? MIR_DEAD : 0));
    case OP_IMPLICIT_USE:
        return mir_has_implicit_use(instr, op->reg);
    case OP_ACCESS:
        return mir_vreg_access(instr, op->reg);
    case OP_ALL_DEAD:
        return op->option ? mir_all_implicit_defs_dead(instr) : mir_all_defs_dead(instr);
    case OP_UNIQUE_DEF:
        return number_of(model, mir_unique_def(model->function, op->reg));
    case OP_OPERAND_CLASS:
        return id_of(mir_operand_class(target, &instr->operands[op->index]));
    case OP_CONSTRAIN:
        return id_of(mir_constrain_class(target, instr, op->reg, mir_class(target, op->reg_class),
                                         op->option));
    case OP_IDENTICAL:
        return mir_identical(target, instr, model->instrs[op->other], op->identity);
    case OP_HASH:
        return compare_hashes(target, instr, model->instrs[op->other]);
    case OP_DEBUG_VALUES:
        return list_debug_values(model, instr);
    default:
        mir_dump_instr(printed, model->function, instr);
        return 0;
    }
}

int64_t model_apply(struct model *model, const struct operation *op, struct text *printed) {
    struct mir_instr *instr = model->instrs[op->instr];
    switch (operation_family(op->code)) {
    case ON_INSTRS:
        edit_instrs(model, op, instr);
        return 0;
    case ON_OPERANDS:
        edit_operands(model, op, instr);
        return 0;
    case ON_FLAGS:
        return edit_flags(model->function, op, instr);
    case ON_ANNOTATIONS:
        edit_annotations(model, op, instr);
        return 0;
    default:
        return ask(model, op, instr, printed);
    }
}
