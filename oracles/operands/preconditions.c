// When LLVM allows an operation. The core is more lenient: it moves tied operands, for one.
#include "core/mir/operands/annotations.h"
#include "core/mir/operands/debug_value.h"
#include "core/mir/operands/identity.h"
#include "core/mir/operands/inline_asm.h"
#include "core/mir/operands/query.h"
#include "core/mir/operands/substitute.h"
#include "oracles/operands/model.h"

// LLVM has four bits for a tie. From this index on it has to search for the other operand.
enum { FIRST_FAR_TIE = 14 };
// These keep the cost of one operation bounded, however long the sequence is.
enum { MOST_OPERANDS = 200, MOST_MEMORY_OPERANDS = 64 };

static bool has_tie_from(const struct mir_instr *instr, uint32_t first) {
    for (uint32_t i = first; i < instr->operand_count; i++)
        if (instr->operands[i].tie)
            return true;
    return false;
}

// Whether the opcode's tie or early-clobber can be put on this operand at this index.
static bool fits_slot(const struct mir_instr *instr, uint32_t index,
                      const struct mir_operand *operand) {
    if (operand->kind != MIR_REGISTER || mir_is_implicit(operand) ||
        index >= instr->opcode->slot_count)
        return true;
    const struct mir_slot *slot = &instr->opcode->slots[index];
    if (mir_is_def(operand) || slot->early_clobber)
        return mir_is_def(operand);
    if (slot->tied_to < 0)
        return true;
    const struct mir_operand *def = &instr->operands[slot->tied_to];
    return (uint32_t)slot->tied_to < index && mir_is_def(def) &&
           (!def->tie || (operand->instr == instr && def->tie == index + 1));
}

static bool can_add(const struct mir_instr *instr, const struct mir_operand *value) {
    uint32_t index = instr->operand_count;
    if (!mir_is_implicit(value) && !mir_is_inline_asm(instr))
        while (index && mir_is_implicit(&instr->operands[index - 1]))
            index--;
    return !has_tie_from(instr, index) && fits_slot(instr, index, value);
}

// LLVM clones by adding the operands one by one, which must leave each as and where it is.
static bool can_clone(const struct mir_instr *instr) {
    bool after_implicit = false;
    MIR_EACH_OPERAND (operand, instr) {
        const struct mir_slot *slot = mir_slot_of(operand);
        bool gains_flag = slot && slot->early_clobber && mir_is_explicit_def(operand) &&
                          !(operand->flags & MIR_EARLY_CLOBBER);
        if (gains_flag || !fits_slot(instr, mir_operand_index(operand), operand) ||
            (after_implicit && !mir_is_implicit(operand) && !mir_is_inline_asm(instr)))
            return false;
        after_implicit |= mir_is_implicit(operand);
    }
    return true;
}

static bool can_copy_implicit(const struct mir_instr *instr, const struct mir_instr *from) {
    MIR_EACH_OPERAND (operand, from)
        if (operand->kind == MIR_REGMASK && !can_add(instr, operand))
            return false;
    return instr != from && from->operand_count >= from->opcode->slot_count;
}

static bool can_set_operand(const struct mir_operand *operand, const struct mir_operand *value) {
    // A far tie in inline assembly is found through the groups, so they must stay as they are.
    if (mir_is_inline_asm(operand->instr) && has_tie_from(operand->instr, 0) &&
        (operand->kind != MIR_REGISTER || value->kind != MIR_REGISTER))
        return false;
    if (value->kind != MIR_REGISTER)
        return mir_is_immediate(value) && !operand->tie;
    return !value->subreg && !(value->flags & (MIR_EARLY_CLOBBER | MIR_INTERNAL | MIR_RENAMABLE)) &&
           (!operand->tie || mir_is_def(operand) == mir_is_def(value));
}

static bool has_valid_data(const struct mir_target *target, const struct mir_asm_group *group) {
    if (group->is_tied)
        return group->kind == MIR_ASM_USE && group->data < group->number && !group->is_foldable;
    if (group->kind == MIR_ASM_MEMORY)
        return group->data && group->data <= MIR_ASM_MEMORY_CONSTRAINTS && !group->is_foldable;
    if (group->kind > MIR_ASM_EARLY_DEF)
        return !group->data && !group->is_foldable;
    return group->kind && group->data <= target->tables.counts[MIR_CLASSES];
}

static bool is_well_formed(const struct mir_target *target, const struct mir_instr *instr) {
    if (!mir_is_inline_asm(instr))
        return true;
    if (instr->operand_count < MIR_ASM_FIRST_GROUP || instr->operands[0].kind != MIR_OPAQUE ||
        !mir_is_immediate(&instr->operands[1]))
        return false;
    for (struct mir_asm_group group = {0}; mir_asm_next_group(instr, &group);)
        if (!has_valid_data(target, &group))
            return false;
    return true;
}

// Whether the use's group is the first that is tied to the def's, and they are at the same offset.
static bool groups_agree_on_tie(const struct mir_operand *def, const struct mir_operand *use) {
    struct mir_asm_group defs, uses = {0};
    if (!mir_asm_find_group(def, &defs) || defs.is_tied)
        return false;
    while (mir_asm_next_group(def->instr, &uses))
        if (uses.is_tied && uses.data == defs.number)
            return mir_operand_index(use) - uses.start == mir_operand_index(def) - defs.start &&
                   mir_operand_index(use) <= uses.start + uses.size;
    return false;
}

static bool can_tie(const struct mir_target *target, const struct mir_operand *def,
                    const struct mir_operand *use) {
    const struct mir_instr *instr = def->instr;
    if (!mir_is_def(def) || !mir_is_use(use) || def->tie || use->tie)
        return false;
    if (mir_operand_index(def) < FIRST_FAR_TIE && mir_operand_index(use) < FIRST_FAR_TIE)
        return true;
    if (mir_is_inline_asm(instr))
        return is_well_formed(target, instr) && groups_agree_on_tie(def, use);
    return mir_operand_index(def) <= FIRST_FAR_TIE &&
           strcmp(instr->opcode->name, "STATEPOINT") != 0;
}

// Marking a register may remove an implicit operand, which must not move a tied one.
static bool can_lose_implicit(const struct mir_instr *instr, uint32_t flag) {
    struct mir_asm_group group;
    MIR_EACH_OPERAND (operand, instr)
        if (mir_is_implicit(operand) && operand->flags & flag && mir_is_physical(operand->reg) &&
            !(mir_is_inline_asm(instr) && mir_asm_find_group(operand, &group)))
            return !has_tie_from(instr, mir_operand_index(operand) + 1);
    return true;
}

static bool can_substitute(struct mir_target *target, const struct mir_instr *instr,
                           const struct operation *op) {
    MIR_EACH_OPERAND (operand, instr)
        if (operand->reg == op->reg &&
            !mir_can_substitute(target, operand, op->second_reg, op->subreg))
            return false;
    return mir_can_substitute(target, &(struct mir_operand){0}, op->second_reg, op->subreg);
}

static bool can_replace(const struct mir_function *function, const struct operation *op) {
    MIR_EACH_REFERENCE (operand, function, op->reg)
        if (!mir_can_substitute(function->target, operand, op->second_reg, 0))
            return false;
    return op->reg != op->second_reg;
}

static bool are_physical(const struct operation *op) {
    for (uint32_t i = 0; i < op->value_count; i++)
        if (!mir_is_physical(op->values[i].reg))
            return false;
    return true;
}

static bool suits_note(const struct operation *op) {
    if (op->value_count != 1)
        return !op->value_count;
    const struct mir_operand *value = &op->values[0];
    if (vocabulary_of_note(op->note) == VOCABULARIES)
        return mir_is_immediate(value) && value->imm > 0 && value->imm <= UINT32_MAX;
    return vocabulary_of(value) == vocabulary_of_note(op->note);
}

// A variable, an expression and a location, then the places.
static bool describes_debug_value(const struct operation *op) {
    if (op->value_count < 4 || vocabulary_of(&op->values[0]) != WORDS_VARIABLE ||
        vocabulary_of(&op->values[2]) != WORDS_LOCATION)
        return false;
    enum vocabulary expression = vocabulary_of(&op->values[1]);
    return expression == WORDS_EXPRESSION
               ? op->value_count == 4
               : expression == WORDS_LIST_EXPRESSION && op->code == OP_DEBUG_LIST;
}

// LLVM takes the operand across from a virtual def for a register, whatever it is.
static bool has_registers_across_defs(const struct mir_instr *a, const struct mir_instr *b) {
    for (bool has_contents = mir_is(a, MIR_BUNDLE);; a = a->next, b = b->next) {
        if (a->opcode != b->opcode || a->operand_count != b->operand_count)
            return true;
        for (uint32_t i = 0; i < a->operand_count; i++)
            if (mir_is_def(&a->operands[i]) && mir_is_virtual(a->operands[i].reg) &&
                b->operands[i].kind != MIR_REGISTER)
                return false;
        if (!has_contents || !(a->flags & b->flags & MIR_BUNDLED_SUCC))
            return true;
    }
}

static bool has_sound_groups(const struct model *model, const struct mir_instr *instr,
                             bool whole_bundle) {
    if (!whole_bundle)
        return is_well_formed(model->function->target, instr);
    MIR_EACH_INSTR (each, instr->block)
        if ((each == instr || each->flags & MIR_BUNDLED) &&
            !is_well_formed(model->function->target, each))
            return false;
    return true;
}

// Their immediates have spellings of their own, in the target's code.
static bool has_own_syntax(const struct mir_instr *instr) {
    static const char *const opcodes[] = {"CFI_INSTRUCTION", "S_DELAY_ALU", "S_WAITCNT_DEPCTR"};
    return span_find(span_of(instr->opcode->name), opcodes, COUNT_OF(opcodes)) >= 0;
}

static bool is_in_block(const struct model *model, uint32_t number, uint32_t needs) {
    const struct mir_instr *instr = model->instrs[number];
    return instr && (instr->block || !(needs & NEEDS_BLOCK));
}

static bool is_good_argument(const struct model *model, const struct operation *op,
                             enum argument argument, uint32_t needs) {
    switch (argument) {
    case ARG_NEW:
        return !model->instrs[op->made];
    case ARG_INSTR:
    case ARG_OTHER:
    case ARG_THIRD:
        return is_in_block(model, op->arguments[argument], needs);
    case ARG_INDEX:
    case ARG_SECOND_INDEX:
        return op->arguments[argument] < model->instrs[op->instr]->operand_count;
    case ARG_REG:
    case ARG_SECOND_REG:
        return op->arguments[argument] || !(needs & NEEDS_REGS);
    default:
        return true;
    }
}

static bool meets_needs(const struct model *model, const struct operation *op) {
    const struct operation_form *form = &operation_forms[op->code];
    for (const uint8_t *argument = form->arguments; *argument; argument++)
        if (!is_good_argument(model, op, *argument, form->needs))
            return false;
    const struct mir_instr *instr = model->instrs[op->instr];
    if (form->needs & NEEDS_COMPLETE && instr->operand_count < instr->opcode->slot_count)
        return false;
    return !(form->needs & NEEDS_PLAIN && mir_is_debug_value(instr));
}

static bool allows_on_instrs(const struct model *model, const struct operation *op,
                             const struct mir_instr *instr) {
    struct mir_target *target = model->function->target;
    switch (op->code) {
    case OP_CLASS:
        return mir_is_virtual(op->reg) && mir_class(target, op->reg_class)->allocatable;
    case OP_CREATE:
        return !(mir_opcode(target, op->opcode)->flags & MIR_OP_DEBUG);
    case OP_CLONE:
        return can_clone(instr);
    case OP_APPEND:
        return !instr->block;
    case OP_INSERT:
        return !instr->block && model->instrs[op->other]->block;
    case OP_BUNDLE:
        return instr->previous && !(instr->flags & MIR_BUNDLED_PRED);
    case OP_UNBUNDLE:
        return instr->flags & MIR_BUNDLED_PRED;
    default:
        return true;
    }
}

static bool allows_edit(const struct model *model, const struct operation *op,
                        const struct mir_instr *instr, const struct mir_instr *other) {
    struct mir_target *target = model->function->target;
    switch (op->code) {
    case OP_ADD:
        return op->value_count == 1 && instr->operand_count < MOST_OPERANDS &&
               can_add(instr, op->values);
    case OP_REMOVE:
        return !has_tie_from(instr, op->index + 1);
    case OP_SET_OPERAND:
        return op->value_count == 1 && can_set_operand(&instr->operands[op->index], op->values);
    case OP_SET_REG:
        return instr->operands[op->index].kind == MIR_REGISTER &&
               (mir_is_virtual(op->reg) || !instr->operands[op->index].subreg);
    case OP_TIE:
        return can_tie(target, &instr->operands[op->index], &instr->operands[op->second_index]);
    case OP_COPY_IMPLICIT:
        return instr->operand_count < MOST_OPERANDS && can_copy_implicit(instr, other);
    case OP_SUBSTITUTE:
        return can_substitute(target, instr, op);
    case OP_REPLACE:
        return can_replace(model->function, op);
    case OP_MARK_KILLED:
        return !(op->option &&
                 (mir_is_debug_value(instr) || instr->operand_count >= MOST_OPERANDS)) &&
               can_lose_implicit(instr, MIR_KILLED);
    case OP_MARK_DEAD:
        return instr->operand_count < MOST_OPERANDS && can_lose_implicit(instr, MIR_DEAD);
    case OP_ENSURE_DEF:
    case OP_DEAD_EXCEPT:
        return instr->operand_count < MOST_OPERANDS && are_physical(op);
    default:
        return true;
    }
}

static bool allows_on_annotations(const struct model *model, const struct operation *op,
                                  const struct mir_instr *instr, const struct mir_instr *other) {
    switch (op->code) {
    case OP_ADD_MEMORY:
        return mir_memory_count(instr) < MOST_MEMORY_OPERANDS;
    case OP_MERGE_MEMORY:
        return mir_memory_count(other) + mir_memory_count(model->instrs[op->third]) <=
               MOST_MEMORY_OPERANDS;
    case OP_NOTE:
        return suits_note(op);
    case OP_DEBUG_VALUE:
    case OP_DEBUG_LIST:
        return describes_debug_value(op);
    case OP_SPILL:
    case OP_SPILL_COPY:
        return mir_debug_value_names(instr, op->reg);
    case OP_RETARGET:
        return instr->operand_count;
    default:
        return true;
    }
}

static bool allows_query(const struct model *model, const struct operation *op,
                         const struct mir_instr *instr, const struct mir_instr *other) {
    switch (op->code) {
    case OP_FIND_TIE:
        return instr->operands[op->index].tie;
    case OP_ASM_GROUP:
        return mir_is_inline_asm(instr);
    case OP_FIND_USE:
        return op->match != MIR_MATCH_COVER;
    case OP_OPERAND_CLASS:
    case OP_CONSTRAIN:
        return has_sound_groups(model, instr, op->option);
    case OP_IDENTICAL:
        return op->identity != MIR_IGNORE_VREG_DEFS || has_registers_across_defs(instr, other);
    case OP_HASH:
        return has_registers_across_defs(instr, other);
    case OP_DEBUG_VALUES:
        return instr->operand_count && !(instr->flags & MIR_BUNDLED_PRED);
    case OP_PRINT:
        return has_sound_groups(model, instr, false) && !has_own_syntax(instr);
    default:
        return true;
    }
}

bool model_allows(const struct model *model, const struct operation *op) {
    if (!meets_needs(model, op))
        return false;
    const struct mir_instr *instr = model->instrs[op->instr], *other = model->instrs[op->other];
    switch (operation_family(op->code)) {
    case ON_INSTRS:
        return allows_on_instrs(model, op, instr);
    case ON_ANNOTATIONS:
        return allows_on_annotations(model, op, instr, other);
    case QUERY:
        return allows_query(model, op, instr, other);
    default:
        return allows_edit(model, op, instr, other);
    }
}
