// Reads a file: its IR module, if it has one, then a YAML document for each function.
#include "core/mir/parse.h"

#include "core/mir/print.h"
#include "core/mir/text/document.h"
#include "core/mir/text/ir.h"
#include "core/mir/text/parser.h"

struct file_reader {
    struct yaml_reader yaml;
    const struct mir_parse_options *options;
    struct arena *arena;
    struct arena scratch; // lasts for one function
    struct mir_module *module;
    const char *ir_text;
    struct ir_module ir;
    struct names function_names;
    size_t numbering_room;
};

static bool claim_name(struct file_reader *reader, const struct document *document) {
    const char *name = document->function->name;
    if (!name)
        return yaml_fail_at(&reader->yaml, document->name_mark, "the function has no 'name:'");
    if (names_find(&reader->function_names, name, strlen(name)) != NAME_ABSENT)
        return yaml_fail_at(&reader->yaml, document->name_mark, "function '%s' is defined twice",
                            name);
    names_set(&reader->function_names, reader->arena, name, strlen(name), 0);
    return true;
}

static bool apply_ir(struct file_reader *reader, const struct document *document) {
    const struct mir_parse_options *options = reader->options;
    struct mir_function *function = document->function;
    function->target = options->target;
    if (!reader->ir_text)
        return true;
    const struct ir_function *facts = ir_find(&reader->ir, function->name);
    if (!facts)
        return !options->strict || yaml_fail_at(&reader->yaml, document->name_mark,
                                                "the IR has no function '%s'", function->name);
    function->calling_convention = facts->calling_convention;
    function->parameters = facts->parameters;
    function->attributes = facts->attributes;
    if (!options->retarget || (!facts->cpu && !facts->features))
        return true;
    struct error cause;
    function->target = options->retarget(options->target, facts->cpu, facts->features, &cause);
    return function->target ||
           yaml_fail_at(&reader->yaml, document->name_mark, "%s", cause.message);
}

static bool declare_registers(struct file_reader *reader, const struct document *document,
                              struct parser *parser) {
    uint32_t rank = 0;
    LIST_EACH (declaration, &document->declarations) {
        if (!parser_reach_vreg(parser, declaration->index))
            return yaml_fail_at(&reader->yaml, declaration->mark, "%s", sparse_numbering_message);
        struct mir_vreg *vreg = mir_vreg(parser->function, declaration->index);
        if (vreg->declared)
            return yaml_fail_at(&reader->yaml, declaration->mark, "%%%u is listed twice",
                                declaration->index);
        vreg->declared = ++rank;
        vreg->details = declaration->details;
        if (strcmp(declaration->class_name, "_") != 0)
            vreg->reg_class = mir_class_named(parser->target, declaration->class_name);
    }
    return true;
}

static bool read_function(struct file_reader *reader) {
    struct document document;
    arena_reset(&reader->scratch);
    if (reader->module->functions.count == MIR_FUNCTION_LIMIT)
        return yaml_fail(&reader->yaml, "a file may have %d functions", MIR_FUNCTION_LIMIT);
    if (!read_document(&reader->yaml, reader->arena, &reader->scratch, &document) ||
        !claim_name(reader, &document) || !apply_ir(reader, &document))
        return false;
    const char *body = document.body ? document.body : "";
    struct parser parser = {
        .cursor = {.at = body,
                   .text = body,
                   .first_line = document.body_line,
                   .line = document.body_line,
                   .source = reader->yaml.source,
                   .arena = reader->arena,
                   .error = reader->yaml.error},
        .function = document.function,
        .target = document.function->target,
        .strict = reader->options->strict,
        .verbatim = reader->options->verbatim,
        .scratch = &reader->scratch,
        .numbering_room = &reader->numbering_room,
    };
    LIST_PUSH(reader->arena, &reader->module->functions, document.function);
    return declare_registers(reader, &document, &parser) && parse_body(&parser);
}

static bool read_root(struct file_reader *reader) {
    struct yaml_reader *yaml = &reader->yaml;
    bool is_scalar = yaml_is(yaml, YAML_SCALAR_EVENT);
    bool is_first = !reader->ir_text && !reader->module->functions.count;
    if (is_scalar && is_first && yaml->event.data.scalar.style == YAML_LITERAL_SCALAR_STYLE) {
        reader->ir_text = arena_strdup(reader->arena, yaml_scalar(yaml).chars);
        reader->ir = ir_skim(reader->arena, reader->ir_text);
        return true;
    }
    return (is_scalar && !yaml_scalar(yaml).length) || read_function(reader);
}

static bool read_documents(struct file_reader *reader) {
    struct yaml_reader *yaml = &reader->yaml;
    while (yaml_next(yaml)) {
        if (yaml_is(yaml, YAML_STREAM_END_EVENT))
            return reader->module->functions.count ||
                   yaml_fail_at(&reader->yaml, (yaml_mark_t){0},
                                "the file has no machine function");
        if (yaml_is(yaml, YAML_DOCUMENT_START_EVENT) && (!yaml_next(yaml) || !read_root(reader)))
            return false;
    }
    return false;
}

// A module that the printer would write anyway is not kept.
static void attach_ir(const struct mir_module *module, const char *ir) {
    struct mir_function *const *functions = module->functions.items;
    uint32_t count = module->functions.count;
    struct text stock = {0};
    mir_print_ir(&stock, functions, count);
    bool is_stock = mir_needs_ir(functions, count) && ir_same_tokens(ir, text_string(&stock));
    text_free(&stock);
    for (uint32_t i = 0; !is_stock && i < count; i++) {
        functions[i]->ir = ir;
        functions[i]->ir_sharers = count;
    }
}

bool mir_parse(struct arena *arena, const struct source *source,
               const struct mir_parse_options *options, struct mir_module *module,
               struct error *error) {
    *module = (struct mir_module){0};
    struct file_reader reader = {
        .options = options,
        .arena = arena,
        .module = module,
        .numbering_room = 4 * (size_t)MIR_NUMBER_LIMIT + source->length,
    };
    yaml_open(&reader.yaml, source, error);
    bool parsed = read_documents(&reader);
    yaml_close(&reader.yaml);
    arena_free(&reader.scratch);
    if (parsed && reader.ir_text)
        attach_ir(module, reader.ir_text);
    return parsed;
}
