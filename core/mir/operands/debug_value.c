#include "core/mir/operands/debug_value.h"

#include "core/mir/operands/annotations.h"
#include "core/support/text.h"

#include <stdlib.h>

enum { SINGLE_OFFSET = 1, SINGLE_EXPRESSION = 3, LIST_EXPRESSION = 1, LIST_FIRST_PLACE = 2 };

static bool is_place(const struct mir_operand *operand) {
    uint32_t index = mir_operand_index(operand);
    return mir_is(operand->instr, MIR_DBG_VALUE)
               ? index == 0
               : mir_is(operand->instr, MIR_DBG_VALUE_LIST) && index >= LIST_FIRST_PLACE;
}

static bool is_place_in(const struct mir_operand *operand, mir_reg reg) {
    return operand->kind == MIR_REGISTER && operand->reg == reg && is_place(operand);
}

static void add_places(struct mir_function *function, struct mir_instr *instr,
                       struct mir_debug_value value) {
    for (const struct mir_operand *place = value.places; value.place_count--; place++)
        mir_add_operand(function, instr,
                        place->kind == MIR_REGISTER ? mir_use(place->reg) : *place);
}

struct mir_instr *mir_make_debug_value(struct mir_function *function,
                                       struct mir_debug_value value) {
    enum mir_generic generic = value.is_list ? MIR_DBG_VALUE_LIST : MIR_DBG_VALUE;
    struct mir_instr *instr = mir_instr_new(function, mir_generic_opcode(function->target, generic),
                                            value.place_count + 3);
    if (!value.is_list) {
        add_places(function, instr, value);
        mir_add_operand(function, instr, value.is_indirect ? mir_imm(0) : mir_use(0));
    }
    mir_add_operand(function, instr, mir_text_operand(value.variable));
    mir_add_operand(function, instr, mir_text_operand(value.expression));
    if (value.is_list)
        add_places(function, instr, value);
    mir_set_debug_location(function, instr, value.location);
    return instr;
}

bool mir_debug_value_names(const struct mir_instr *instr, mir_reg reg) {
    MIR_EACH_OPERAND (operand, instr)
        if (is_place_in(operand, reg))
            return true;
    return false;
}

// Makes an expression load from one of its arguments before using it. An expression that names no
// argument starts with its only one on the stack.
static void dereference_argument(struct arena *arena, struct mir_operand *expression,
                                 uint32_t argument) {
    static const char push[] = "DW_OP_LLVM_arg, ";
    const char *rest = expression->text, *steps = strchr(rest, '(');
    if (!steps++)
        return;
    struct text result = {0};
    if (!strstr(rest, push)) {
        text_append(&result, rest, (size_t)(steps - rest));
        text_puts(&result, *steps == ')' ? "DW_OP_deref" : "DW_OP_deref, ");
        rest = steps;
    }
    for (char *end; (steps = strstr(rest, push)); rest = end) {
        bool is_wanted = strtoul(steps + strlen(push), &end, 10) == argument;
        text_append(&result, rest, (size_t)(end - rest));
        text_puts(&result, is_wanted ? ", DW_OP_deref" : "");
    }
    text_puts(&result, rest);
    expression->text = arena_strdup(arena, result.chars);
    text_free(&result);
}

void mir_spill_debug_value(struct mir_function *function, struct mir_instr *instr, mir_reg reg,
                           const char *slot) {
    struct mir_operand *operands = instr->operands;
    MIR_EACH_OPERAND (place, instr) {
        if (!is_place_in(place, reg))
            continue;
        mir_set_operand(place, mir_text_operand(slot));
        if (mir_is(instr, MIR_DBG_VALUE_LIST))
            dereference_argument(function->arena, &operands[LIST_EXPRESSION],
                                 mir_operand_index(place) - LIST_FIRST_PLACE);
        else if (mir_is_immediate(&operands[SINGLE_OFFSET]))
            dereference_argument(function->arena, &operands[SINGLE_EXPRESSION], 0);
        else
            mir_set_operand(&operands[SINGLE_OFFSET], mir_imm(0));
    }
}

struct mir_instr *mir_make_spilled_debug_value(struct mir_function *function,
                                               const struct mir_instr *instr, mir_reg reg,
                                               const char *slot) {
    struct mir_instr *made =
        mir_instr_make(function, instr->opcode, instr->operands, instr->operand_count);
    mir_set_debug_location(function, made, mir_debug_location(instr));
    mir_spill_debug_value(function, made, reg, slot);
    return made;
}

static bool starts_with_register(const struct mir_instr *instr) {
    return instr->operand_count && instr->operands[0].kind == MIR_REGISTER;
}

struct mir_instr *mir_next_debug_value(const struct mir_instr *def, const struct mir_instr *after) {
    if (!starts_with_register(def))
        return NULL;
    for (struct mir_instr *instr = after->next; instr; instr = instr->next) {
        if (instr->flags & MIR_BUNDLED_PRED)
            continue;
        if (!mir_is_debug_value(instr))
            break;
        if (mir_debug_value_names(instr, def->operands[0].reg))
            return instr;
    }
    return NULL;
}

void mir_retarget_debug_values(const struct mir_instr *def, mir_reg to) {
    if (!starts_with_register(def))
        return;
    struct mir_function *function = def->block->function;
    mir_reg from = def->operands[0].reg;
    LIST(struct mir_instr *) users = {0};
    MIR_EACH_REFERENCE (operand, function, from)
        if (mir_is_debug_value(operand->instr))
            LIST_PUSH(function->arena, &users, operand->instr);
    LIST_EACH (user, &users)
        MIR_EACH_OPERAND (operand, *user)
            if (is_place_in(operand, from))
                mir_set_reg(operand, to);
}
