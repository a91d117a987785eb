#include "core/mir/function.h"

#include "core/mir/instr.h"
#include "core/mir/references.h"

#include <string.h>

// Gives a list that was copied by assignment an array of its own.
#define UNSHARE(arena, list)                                                                   \
    ((list)->capacity = (list)->count,                                                         \
     (list)->items = (__typeof__((list)->items))arena_copy(arena, (const void *)(list)->items, \
                                                           (list)->count * sizeof *(list)->items))

struct mir_function *mir_function_new(struct arena *arena, struct mir_target *target,
                                      const char *name) {
    struct mir_function *function = ARENA_NEW(arena, struct mir_function);
    function->arena = arena;
    function->target = target;
    function->name = name;
    function->tracks_liveness = true;
    function->physical_references = ARENA_ARRAY(arena, struct mir_operand **, REFERENCE_PAGES);
    return function;
}

void mir_block_place(struct mir_function *function, struct mir_block *block,
                     struct mir_block *after) {
    block->function = function;
    block->previous = after;
    block->next = after ? after->next : NULL;
    *(after ? &after->next : &function->first) = block;
    *(block->next ? &block->next->previous : &function->last) = block;
}

static void clone_block(struct mir_block *const *copies, const struct mir_block *block) {
    struct mir_block *copy = copies[block->number];
    struct mir_function *function = copy->function;
    copy->live_ins = block->live_ins;
    UNSHARE(function->arena, &copy->live_ins);
    LIST_EACH (edge, &block->successors)
        mir_append_edge(copy, copies[edge->block->number], edge->probability);
    MIR_EACH_INSTR (instr, block) {
        struct mir_instr *twin = mir_instr_clone(function, instr);
        twin->id = instr->id;
        MIR_EACH_OPERAND (operand, twin)
            if (operand->kind == MIR_BLOCK && copies[operand->block->number])
                operand->block = copies[operand->block->number];
        mir_insert(copy, NULL, twin);
    }
}

struct mir_function *mir_function_clone(struct arena *arena, const struct mir_function *function) {
    struct mir_function *copy = arena_copy(arena, function, sizeof *function);
    copy->arena = arena;
    copy->first = copy->last = NULL;
    copy->physical_references = ARENA_ARRAY(arena, struct mir_operand **, REFERENCE_PAGES);
    UNSHARE(arena, &copy->fields);
    UNSHARE(arena, &copy->target_flags);
    UNSHARE(arena, &copy->vregs);
    LIST_EACH (vreg, &copy->vregs)
        vreg->references = NULL;

    struct mir_block **copies = ARENA_ARRAY(arena, struct mir_block *, function->block_limit);
    MIR_EACH_BLOCK (block, function) {
        struct mir_block *twin = copies[block->number] = ARENA_NEW(arena, struct mir_block);
        twin->number = block->number;
        twin->name = block->name;
        twin->attributes = block->attributes;
        twin->implies_successors = block->implies_successors;
        mir_block_place(copy, twin, copy->last);
    }
    MIR_EACH_BLOCK (block, function)
        clone_block(copies, block);
    copy->instr_limit = function->instr_limit;
    return copy;
}

uint32_t mir_count_instrs(const struct mir_function *function) {
    uint32_t count = 0;
    MIR_EACH_BLOCK (block, function)
        MIR_EACH_INSTR (instr, block)
            count++;
    return count;
}

bool mir_has_attribute(const struct mir_function *function, const char *attribute) {
    size_t length = strlen(attribute);
    for (const char *at = function->attributes; at && *at;) {
        bool is_value = *at == '=';
        at += is_value;
        bool quoted = *at == '"';
        at += quoted;
        size_t span = strcspn(at, quoted ? "\"" : " (=\"");
        if (!is_value && span == length && !memcmp(at, attribute, length))
            return true;
        at += span;
        at += quoted && *at;
        if (*at == '(')
            at += strcspn(at, ")");
        at += strspn(at, " )");
    }
    return false;
}

const char *mir_find_field(const struct mir_function *function, const char *key) {
    LIST_EACH (field, &function->fields)
        if (strcmp(field->key, key) == 0)
            return field->text;
    return NULL;
}

void mir_set_field(struct mir_function *function, const char *key, const char *text) {
    __typeof__(function->fields) fields = {0};
    LIST_EACH (field, &function->fields)
        if (strcmp(field->key, key) != 0)
            LIST_PUSH(function->arena, &fields, *field);
    if (text)
        LIST_PUSH(function->arena, &fields, (struct mir_field){key, text});
    function->fields = fields;
}

mir_reg mir_vreg_new(struct mir_function *function, const struct mir_class *reg_class) {
    LIST_PUSH(function->arena, &function->vregs, (struct mir_vreg){.reg_class = reg_class});
    return mir_virtual(function->vregs.count - 1);
}

struct mir_operand *mir_first_reference(const struct mir_function *function, mir_reg reg) {
    if (mir_is_virtual(reg))
        return mir_vreg(function, reg)->references;
    struct mir_operand **page = function->physical_references[reg / REFERENCE_PAGE_SIZE];
    return page ? page[reg % REFERENCE_PAGE_SIZE] : NULL;
}

struct mir_instr *mir_unique_def(const struct mir_function *function, mir_reg reg) {
    struct mir_instr *def = NULL;
    MIR_EACH_REFERENCE (operand, function, reg) {
        if (!mir_is_def(operand))
            break;
        if (def && def != operand->instr)
            return NULL;
        def = operand->instr;
    }
    return def;
}

void mir_replace_reg(struct mir_function *function, mir_reg from, mir_reg to) {
    for (struct mir_operand *operand;
         from != to && (operand = mir_first_reference(function, from));)
        mir_set_reg(operand, to);
}

struct mir_block *mir_block_new(struct mir_function *function, struct mir_block *after) {
    struct mir_block *block = ARENA_NEW(function->arena, struct mir_block);
    block->number = function->block_limit++;
    mir_block_place(function, block, after ? after : function->last);
    return block;
}

void mir_block_erase(struct mir_block *block) {
    while (block->first)
        mir_remove(block->first);
    while (block->successors.count)
        mir_remove_edge(block, block->successors.items[0].block);
    while (block->predecessors.count)
        mir_remove_edge(block->predecessors.items[0], block);
    *(block->previous ? &block->previous->next : &block->function->first) = block->next;
    *(block->next ? &block->next->previous : &block->function->last) = block->previous;
}

void mir_append_edge(struct mir_block *from, struct mir_block *to, uint32_t probability) {
    struct arena *arena = from->function->arena;
    LIST_PUSH(arena, &from->successors, (struct mir_edge){to, probability});
    LIST_PUSH(arena, &to->predecessors, from);
}

void mir_add_edge(struct mir_block *from, struct mir_block *to) {
    LIST_EACH (edge, &from->successors)
        if (edge->block == to)
            return;
    mir_append_edge(from, to, MIR_UNKNOWN_PROBABILITY);
}

void mir_remove_edge(struct mir_block *from, struct mir_block *to) {
    uint32_t kept = 0;
    LIST_EACH (edge, &from->successors)
        if (edge->block != to)
            from->successors.items[kept++] = *edge;
    from->successors.count = kept;
    kept = 0;
    LIST_EACH (predecessor, &to->predecessors)
        if (*predecessor != from)
            to->predecessors.items[kept++] = *predecessor;
    to->predecessors.count = kept;
}

void mir_add_live_in(struct mir_block *block, mir_reg reg) {
    LIST_EACH (live_in, &block->live_ins) {
        if (live_in->reg == reg) {
            live_in->lanes = MIR_ALL_LANES;
            return;
        }
    }
    LIST_PUSH(block->function->arena, &block->live_ins, (struct mir_live_in){reg, MIR_ALL_LANES});
}

struct mir_instr *mir_first_terminator(const struct mir_block *block) {
    struct mir_instr *first = NULL;
    MIR_EACH_INSTR_REVERSE (instr, block) {
        if (mir_has(instr, MIR_OP_TERMINATOR))
            first = instr;
        else if (!mir_has(instr, MIR_OP_DEBUG) && !(instr->flags & MIR_BUNDLED))
            break;
    }
    while (first && first->flags & MIR_BUNDLED_PRED)
        first = first->previous;
    return first;
}
