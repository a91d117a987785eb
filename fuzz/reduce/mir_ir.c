// Edits of the IR module, and of the references to it.
#include "core/mir/print.h"
#include "core/support/strings.h"
#include "fuzz/reduce/mir_edits.h"

#include <ctype.h>

static void set_ir(struct mir_module *module, const struct text *ir) {
    const char *kept = ir ? arena_strdup(module->functions.items[0]->arena, text_string(ir)) : NULL;
    LIST_EACH (function, &module->functions)
        (*function)->ir = kept;
}

// Keeps "(load (s32)" of "(load (s32) from %ir.p, !tbaa !5)", and its alignment and address space.
static const char *detach_memory_operand(struct arena *arena, const char *operand) {
    static const char *const prepositions[] = {" from %ir.", " into %ir.", " on %ir.",
                                               " from @",    " into @",    " on @"};
    const char *end = strstr(operand, ", !");
    int length = (int)(end ? (size_t)(end - operand) : strlen(operand) - 1);
    for (size_t i = 0; i < COUNT_OF(prepositions); i++) {
        const char *value =
            memmem(operand, (size_t)length, prepositions[i], strlen(prepositions[i]));
        if (!value)
            continue;
        const char *rest = strstr(value, ", a");
        int rest_length = rest && rest < operand + length ? (int)(operand + length - rest) : 0;
        return arena_printf(arena, "%.*s%.*s)", (int)(value - operand), operand, rest_length,
                            rest_length ? rest : "");
    }
    return arena_printf(arena, "%.*s)", length, operand);
}

static void detach_instr(struct arena *arena, struct mir_instr *instr) {
    const struct mir_annotations *old = instr->annotations;
    if (!old || mir_has(instr, MIR_OP_DEBUG))
        return;
    const char **memory = ARENA_ARRAY(arena, const char *, old->memory_count);
    for (uint32_t i = 0; i < old->memory_count; i++)
        memory[i] = detach_memory_operand(arena, old->memory[i]);
    struct mir_annotations detached = {old->attributes, NULL, memory, old->memory_count};
    bool is_empty = !old->attributes && !old->memory_count;
    instr->annotations = is_empty ? NULL : arena_copy(arena, &detached, sizeof detached);
}

// Removes the references to the IR function's blocks, values and debug locations.
static void detach_from_ir(struct mir_function *function) {
    MIR_EACH_BLOCK (block, function) {
        block->name = NULL;
        if (block->attributes && strstr(block->attributes, "ir-block"))
            block->attributes = NULL;
        MIR_EACH_INSTR (instr, block)
            detach_instr(function->arena, instr);
    }
}

bool remove_ir(void *draft, struct sites *sites) {
    struct mir_module *module = draft;
    if (!module->functions.items[0]->ir || !sites_take(sites))
        return true;
    LIST_EACH (function, &module->functions)
        detach_from_ir(*function);
    set_ir(module, NULL);
    return true;
}

static bool starts_with_word(const char *line, const char *word) {
    line += strspn(line, " ");
    return starts_with(line, word);
}

// An entity is one line of the module, or all the lines of a function.
static const char *end_of_entity(const char *entity) {
    const char *end = next_line(entity);
    if (!starts_with_word(entity, "define ") ||
        memchr(entity, '}', (size_t)(end - entity)) == end - 2)
        return end;
    while (*end && !starts_with_word(end, "}"))
        end = next_line(end);
    return next_line(end);
}

bool remove_ir_bodies(void *draft, struct sites *sites) {
    struct mir_module *module = draft;
    const char *entity = module->functions.items[0]->ir;
    if (!entity || !sites_take(sites))
        return true;
    struct text ir = {0};
    for (const char *end; *entity; entity = end) {
        end = end_of_entity(entity);
        const char *body = next_line(entity);
        const char *brace = memrchr(entity, '{', (size_t)(body - entity));
        if (body == end || !brace) {
            text_append(&ir, entity, (size_t)(end - entity));
            continue;
        }
        const char *metadata = memmem(entity, (size_t)(brace - entity), " !", 2);
        text_append(&ir, entity, (size_t)((metadata ? metadata + 1 : brace) - entity));
        text_puts(&ir, "{ unreachable }\n");
    }
    LIST_EACH (function, &module->functions)
        detach_from_ir(*function);
    set_ir(module, &ir);
    text_free(&ir);
    return true;
}

struct entity {
    const char *chars, *end;
    bool is_used;
};

struct entities {
    struct arena *arena;
    LIST(struct entity) all;
    struct names by_name;
    LIST(uint32_t) unscanned;
};

// Finds the next @global, !node, #attributes or $comdat, and returns its end, or NULL.
static const char *find_name(const char **at, const char *end) {
    for (const char *c = *at; c + 1 < end; c++) {
        if (!strchr("@!#$%", *c))
            continue;
        const char *after = c[1] == '"' ? memchr(c + 2, '"', (size_t)(end - c - 2)) : NULL;
        after = after ? after + 1 : c + 1;
        while (after < end && (isalnum((unsigned char)*after) || strchr("._-$", *after)))
            after++;
        *at = c;
        if (after > c + 1)
            return after;
    }
    return NULL;
}

static void use_name(struct entities *entities, const char *name, size_t length) {
    uint32_t index = names_find(&entities->by_name, name, length);
    if (index != NAME_ABSENT && !entities->all.items[index].is_used) {
        entities->all.items[index].is_used = true;
        LIST_PUSH(entities->arena, &entities->unscanned, index);
    }
}

static void use_names_in(struct entities *entities, const char *at, const char *end) {
    for (const char *after; (after = find_name(&at, end)); at = after)
        use_name(entities, at, (size_t)(after - at));
}

static void split_entities(struct entities *entities, const char *ir) {
    for (const char *end; *ir; ir = end) {
        end = end_of_entity(ir);
        bool is_function = starts_with_word(ir, "define ") || starts_with_word(ir, "declare ");
        const char *name = is_function ? strchrnul(ir, '@') : ir;
        const char *after = starts_with_word(ir, ";") ? NULL : find_name(&name, end);
        if (after)
            names_set(&entities->by_name, entities->arena, name, (size_t)(after - name),
                      entities->all.count);
        LIST_PUSH(entities->arena, &entities->all, (struct entity){ir, end});
    }
}

static void use_names_of_function(struct entities *entities, const struct mir_function *function) {
    struct text text = {0};
    text_printf(&text, "@%s @\"%s\"\n", function->name, function->name);
    LIST_EACH (field, &function->fields)
        text_puts(&text, field->text);
    mir_print_body(&text, function);
    use_names_in(entities, text.chars, text.chars + text.length);
    text_free(&text);
}

bool remove_unused_ir(void *draft, struct sites *sites) {
    struct mir_module *module = draft;
    if (!module->functions.items[0]->ir)
        return true;
    struct entities entities = {module->functions.items[0]->arena};
    split_entities(&entities, module->functions.items[0]->ir);
    LIST_EACH (function, &module->functions)
        use_names_of_function(&entities, *function);
    while (entities.unscanned.count) {
        const struct entity *entity = &entities.all.items[LIST_POP(&entities.unscanned)];
        use_names_in(&entities, entity->chars, entity->end);
    }
    struct text ir = {0};
    LIST_EACH (entity, &entities.all)
        if (entity->is_used ||
            (sites->variant == SPARE_TARGET && starts_with_word(entity->chars, "target ")) ||
            !sites_take(sites))
            text_append(&ir, entity->chars, (size_t)(entity->end - entity->chars));
    set_ir(module, &ir);
    text_free(&ir);
    return true;
}
