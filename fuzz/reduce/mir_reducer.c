// The MIR reducer: the order of its edits, and what counts as smaller.
#include "fuzz/reduce/mir_edits.h"

#include <string.h>

#define IN_EACH_FUNCTION(edit)                                         \
    static bool edit##_in_each(void *draft, struct sites *sites) {     \
        bool ok = true;                                                \
        LIST_EACH (function, &((struct mir_module *)draft)->functions) \
            ok &= edit(*function, sites);                              \
        return ok;                                                     \
    }

IN_EACH_FUNCTION(bypass_blocks)
IN_EACH_FUNCTION(cut_loops)
IN_EACH_FUNCTION(fold_branches)
IN_EACH_FUNCTION(make_arguments)
IN_EACH_FUNCTION(merge_blocks)
IN_EACH_FUNCTION(narrow_registers)
IN_EACH_FUNCTION(remove_annotations)
IN_EACH_FUNCTION(remove_attributes)
IN_EACH_FUNCTION(remove_field_entries)
IN_EACH_FUNCTION(remove_fields)
IN_EACH_FUNCTION(remove_flags)
IN_EACH_FUNCTION(remove_instructions)
IN_EACH_FUNCTION(remove_jumps)
IN_EACH_FUNCTION(remove_labels)
IN_EACH_FUNCTION(remove_live_ins)
IN_EACH_FUNCTION(remove_operands)
IN_EACH_FUNCTION(renumber)
IN_EACH_FUNCTION(shrink_immediates)

static const struct edit edits[] = {
    {STAGE_OPENING, "fields", remove_fields_in_each},
    {STAGE_OPENING, "IR", remove_ir},
    {STAGE_OPENING, "IR", remove_ir_bodies},
    {STAGE_OPENING, "IR", remove_unused_ir, SPARE_TARGET},
    {STAGE_OPENING, "labels", remove_labels_in_each},
    {STAGE_OPENING, "memory operands", remove_annotations_in_each},

    {STAGE_SHRINK, "functions", remove_functions},
    // Loops go first: one that loses its counter runs until the interpreter gives up.
    {STAGE_SHRINK, "loops", fold_branches_in_each, WAY_OUT_OF_LOOP},
    {STAGE_SHRINK, "loops", cut_loops_in_each},
    {STAGE_SHRINK, "branches", fold_branches_in_each, WAY_TO_EXIT},
    {STAGE_SHRINK, "blocks", merge_blocks_in_each},
    {STAGE_SHRINK, "branches", fold_branches_in_each, WAY_FROM_EXIT},
    {STAGE_SHRINK, "instructions", remove_instructions_in_each, FIRST_OPERAND},
    {STAGE_SHRINK, "blocks", bypass_blocks_in_each},
    {STAGE_SHRINK, "jumps", remove_jumps_in_each},
    {STAGE_SHRINK, "operands", remove_operands_in_each},
    {STAGE_SHRINK, "values", remove_instructions_in_each, LAST_OPERAND},
    {STAGE_SHRINK, "values", remove_instructions_in_each, EARLIEST_VALUE},
    {STAGE_SHRINK, "values", remove_instructions_in_each, OPERAND_OF_ANY_CLASS},
    {STAGE_SHRINK, "register classes", narrow_registers_in_each},
    {STAGE_SHRINK, "values", make_arguments_in_each},

    {STAGE_POLISH, "fields", remove_fields_in_each},
    {STAGE_POLISH, "fields", remove_field_entries_in_each},
    {STAGE_POLISH, "memory operands", remove_annotations_in_each},
    {STAGE_POLISH, "IR", remove_ir},
    {STAGE_POLISH, "IR", remove_ir_bodies},
    {STAGE_POLISH, "IR", remove_unused_ir, SPARE_NOTHING},
    {STAGE_POLISH, "attributes", remove_attributes_in_each},
    {STAGE_POLISH, "live-ins", remove_live_ins_in_each},
    {STAGE_POLISH, "flags", remove_flags_in_each},
    {STAGE_POLISH, "labels", remove_labels_in_each},
    {STAGE_POLISH, "immediates", shrink_immediates_in_each, SHRINK_TO_ZERO},
    {STAGE_POLISH, "immediates", shrink_immediates_in_each, SHRINK_TO_ONE},
    {STAGE_POLISH, "immediates", shrink_immediates_in_each, SHRINK_BY_HALF},
    {STAGE_POLISH, "numbers", renumber_in_each, ORDER_OF_TEXT},
    {STAGE_POLISH, "numbers", renumber_in_each, ORDER_KEPT},
    {0},
};

static const char *copy_string(struct arena *arena, const char *string) {
    return string ? arena_strdup(arena, string) : NULL;
}

static void copy_annotations(struct arena *arena, struct mir_instr *instr) {
    struct mir_annotations *copy = arena_copy(arena, instr->annotations, sizeof *copy);
    const char **memory = ARENA_ARRAY(arena, const char *, copy->memory_count);
    for (uint32_t i = 0; i < copy->memory_count; i++)
        memory[i] = arena_strdup(arena, copy->memory[i]);
    copy->memory = memory;
    instr->annotations = copy;
}

// A clone shares its strings, so this also copies those that an edit may have made.
static void *copy_module(struct arena *arena, const void *draft) {
    const struct mir_module *module = draft;
    struct mir_module *copy = ARENA_NEW(arena, struct mir_module);
    const char *ir = copy_string(arena, module->functions.items[0]->ir);
    LIST_EACH (original, &module->functions) {
        struct mir_function *function = mir_function_clone(arena, *original);
        function->ir = ir;
        function->attributes = copy_string(arena, function->attributes);
        LIST_EACH (field, &function->fields)
            field->text = arena_strdup(arena, field->text);
        MIR_EACH_BLOCK (block, function)
            MIR_EACH_INSTR (instr, block)
                if (instr->annotations)
                    copy_annotations(arena, instr);
        LIST_PUSH(arena, &copy->functions, function);
    }
    return copy;
}

// An instruction outweighs any number of details, and a read of a value outweighs a live-in.
enum { INSTRUCTION_WEIGHT = 1 << 24, READ_WEIGHT = 256 };

static uint64_t weigh_string(const char *string) {
    return string ? strlen(string) + 1 : 0;
}

static uint64_t weigh_operand(const struct mir_operand *operand) {
    if (operand->kind != MIR_IMMEDIATE)
        return 1 + (uint64_t)__builtin_popcount(operand->flags) + (operand->subreg != 0) +
               (mir_is_virtual(operand->reg) ? READ_WEIGHT : 0);
    uint64_t magnitude = operand->imm < 0 ? -(uint64_t)operand->imm : (uint64_t)operand->imm;
    return magnitude ? 64 - (uint64_t)__builtin_clzll(magnitude) : 0;
}

// `next_index` is the number that the next new register would have, if they were in order.
static uint64_t weigh_instr(const struct mir_instr *instr, uint32_t *next_index) {
    uint64_t weight = INSTRUCTION_WEIGHT + (uint64_t)__builtin_popcount(instr->flags) +
                      (instr->annotations != NULL);
    MIR_EACH_OPERAND (operand, instr) {
        weight += weigh_operand(operand);
        if (mir_is_def(operand) && mir_is_virtual(operand->reg)) {
            weight += mir_virtual_index(operand->reg) > *next_index;
            *next_index += mir_virtual_index(operand->reg) == *next_index;
        }
    }
    return weight;
}

static uint64_t weigh_function(const struct mir_function *function) {
    uint64_t weight = weigh_paths(function) + weigh_string(function->attributes);
    LIST_EACH (field, &function->fields)
        weight += weigh_string(field->text);
    LIST_EACH (vreg, &function->vregs)
        weight += READ_WEIGHT + (vreg->name != NULL) + (vreg->declared != 0);
    uint32_t next_index = 0, position = 0;
    MIR_EACH_BLOCK (block, function) {
        weight += 2 * INSTRUCTION_WEIGHT + block->live_ins.count + (block->number != position++) +
                  weigh_string(block->name) + weigh_string(block->attributes);
        LIST_EACH (edge, &block->successors)
            weight += INSTRUCTION_WEIGHT + (edge->probability != MIR_UNKNOWN_PROBABILITY);
        MIR_EACH_INSTR (instr, block)
            weight += weigh_instr(instr, &next_index);
    }
    return weight + INSTRUCTION_WEIGHT;
}

static uint64_t weigh_module(const void *draft) {
    const struct mir_module *module = draft;
    uint64_t weight = weigh_string(module->functions.items[0]->ir);
    LIST_EACH (function, &module->functions)
        weight += weigh_function(*function);
    return weight;
}

static uint32_t count_instructions(const void *draft) {
    uint32_t count = 0;
    LIST_EACH (function, &((const struct mir_module *)draft)->functions)
        count += mir_count_instrs(*function);
    return count;
}

const struct reducer mir_reducer = {edits, copy_module, weigh_module, count_instructions};
