// Writes a file: its IR module and each function's YAML document.
#include "core/mir/print.h"
#include "core/mir/text/ir.h"

#include <stdlib.h>

static const char stock_metadata[] =
    "!llvm.dbg.cu = !{!0}\n"
    "!llvm.module.flags = !{!2}\n"
    "!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)\n"
    "!1 = !DIFile(filename: \"a.c\", directory: \"/\")\n"
    "!2 = !{i32 2, !\"Debug Info Version\", i32 3}\n"
    "!3 = distinct !DISubprogram(name: \"f\", scope: !1, file: !1, type: !6, unit: !0, "
    "spFlags: DISPFlagDefinition)\n"
    "!4 = !DILocalVariable(name: \"x\", scope: !3, file: !1)\n"
    "!5 = !DILocation(line: 1, scope: !3)\n"
    "!6 = !DISubroutineType(types: !{})\n"
    "!keep = !{!4, !5}\n";

static bool is_plain_word(const char *string) {
    return *string >= 'A' && !string[word_at(string).length];
}

static bool is_control(char c) {
    return (unsigned char)c < ' ' || c == 0x7f;
}

void mir_print_yaml_string(struct text *out, const char *string) {
    if (is_plain_word(string)) {
        text_puts(out, string);
        return;
    }
    bool needs_escapes = false;
    for (const char *at = string; *at; at++)
        needs_escapes |= is_control(*at) || *at == '\'';
    text_putc(out, needs_escapes ? '"' : '\'');
    for (; *string; string++) {
        if (needs_escapes && (is_control(*string) || *string == '"' || *string == '\\'))
            text_printf(out, "\\x%02x", *string);
        else
            text_putc(out, *string);
    }
    text_putc(out, needs_escapes ? '"' : '\'');
}

static void print_ir_name(struct text *out, const char *name) {
    if (is_plain_word(name)) {
        text_puts(out, name);
        return;
    }
    text_putc(out, '"');
    for (; *name; name++) {
        if (is_control(*name) || *name == '"' || *name == '\\')
            text_printf(out, "\\%02X", *name);
        else
            text_putc(out, *name);
    }
    text_putc(out, '"');
}

static bool is_stock_node(const char *text) {
    return text && (!strcmp(text, MIR_STOCK_VARIABLE) || !strcmp(text, MIR_STOCK_LOCATION));
}

static bool names_stock_metadata(const struct mir_function *function) {
    // A file with no IR can number metadata of its own.
    LIST_EACH (field, &function->fields)
        if (!strcmp(field->key, "machineMetadataNodes") && strchr(field->text, '!'))
            return false;
    MIR_EACH_BLOCK (block, function) {
        MIR_EACH_INSTR (instr, block) {
            if (instr->annotations && is_stock_node(instr->annotations->debug_location))
                return true;
            MIR_EACH_OPERAND (operand, instr)
                if (operand->kind == MIR_METADATA && is_stock_node(operand->text))
                    return true;
        }
    }
    return false;
}

bool mir_needs_ir(struct mir_function *const *functions, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (functions[i]->ir || functions[i]->calling_convention || functions[i]->attributes ||
            names_stock_metadata(functions[i]))
            return true;
    return false;
}

// With no IR, LLVM gives each function one block called "entry", which labels may name.
static bool names_entry_block(const struct mir_function *function) {
    MIR_EACH_BLOCK (block, function)
        if (block->name)
            return true;
    return false;
}

static void print_stock_ir(struct text *out, struct mir_function *const *functions, size_t count) {
    bool has_metadata = false;
    for (size_t i = 0; i < count; i++) {
        const struct mir_function *function = functions[i];
        text_puts(out, "define ");
        if (function->calling_convention)
            text_printf(out, "%s ", function->calling_convention);
        text_puts(out, "void @");
        print_ir_name(out, function->name);
        text_puts(out, "() ");
        if (function->attributes)
            text_printf(out, "%s ", function->attributes);
        text_puts(out, names_entry_block(function) ? "{ entry: ret void }\n" : "{ ret void }\n");
        has_metadata = has_metadata || names_stock_metadata(function);
    }
    if (has_metadata)
        text_puts(out, stock_metadata);
}

// llc runs its passes on an empty machine function for each definition that has no MIR, and many
// passes crash on one. It skips a definition that is available_externally.
static void print_ir_for_some(struct text *out, struct mir_function *const *functions,
                              size_t count) {
    struct arena arena = {0};
    struct names printed = {0};
    for (size_t i = 0; i < count; i++)
        names_set(&printed, &arena, functions[i]->name, strlen(functions[i]->name), 0);
    const char *rest = functions[0]->ir;
    struct ir_module module = ir_skim(&arena, rest);
    LIST_EACH (other, &module.functions) {
        if (module.has_aliases || other->needs_its_body ||
            names_find(&printed, other->name, strlen(other->name)) != NAME_ABSENT)
            continue;
        text_append(out, rest, (size_t)(other->linkage.chars - rest));
        text_puts(out, other->linkage.length ? "available_externally" : "available_externally ");
        rest = other->linkage.chars + other->linkage.length;
    }
    text_puts(out, rest);
    arena_free(&arena);
}

void mir_print_ir(struct text *out, struct mir_function *const *functions, size_t count) {
    if (!count || !functions[0]->ir)
        print_stock_ir(out, functions, count);
    else if (count < functions[0]->ir_sharers)
        print_ir_for_some(out, functions, count);
    else
        text_puts(out, functions[0]->ir);
}

static void print_ir_document(struct text *out, struct mir_function *const *functions,
                              size_t count) {
    struct text ir = {0};
    mir_print_ir(&ir, functions, count);
    text_puts(out, "--- |\n");
    const char *line = text_string(&ir);
    for (line += strspn(line, " \t\n"); *line; line += *line == '\n') {
        size_t length = strcspn(line, "\n");
        text_append(out, "  ", length ? 2 : 0);
        text_append(out, line, length);
        text_putc(out, '\n');
        line += length;
    }
    text_puts(out, "...\n");
    text_free(&ir);
}

struct listed_vreg {
    uint32_t rank, index;
};

static int compare_ranks(const void *left, const void *right) {
    const struct listed_vreg *a = left, *b = right;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

// A field such as `liveins` can name a register whose last operand a pass has removed.
static bool fields_name_registers(const struct mir_function *function) {
    LIST_EACH (field, &function->fields)
        for (const char *at = field->text; (at = strchr(at, '%')); at++)
            if (is_digit(at[1]))
                return true;
    return false;
}

static void print_declaration(struct text *out, const struct mir_vreg *vreg, uint32_t index) {
    text_puts(out, "  - { id: ");
    text_int(out, index);
    text_puts(out, ", class: ");
    text_puts(out, vreg->reg_class ? vreg->reg_class->name : "_");
    text_puts(out, vreg->details ? vreg->details : "");
    text_puts(out, " }\n");
}

// LLVM numbers registers as it meets them, so the list keeps its order.
static void print_registers(struct text *out, const struct mir_function *function) {
    struct arena arena = {0};
    LIST(struct listed_vreg) listed = {0};
    bool lists_unused = fields_name_registers(function), is_sorted = true;
    for (uint32_t i = 0; i < function->vregs.count; i++) {
        const struct mir_vreg *vreg = &function->vregs.items[i];
        bool is_unused = vreg->reg_class && !vreg->references;
        if (vreg->name || !(vreg->declared || (lists_unused && is_unused)))
            continue;
        uint32_t rank = vreg->declared ? vreg->declared : UINT32_MAX;
        is_sorted &= !listed.count || listed.items[listed.count - 1].rank <= rank;
        LIST_PUSH(&arena, &listed, (struct listed_vreg){rank, i});
    }
    if (!is_sorted)
        qsort(listed.items, listed.count, sizeof *listed.items, compare_ranks);
    if (listed.count)
        text_puts(out, "registers:\n");
    LIST_EACH (entry, &listed)
        print_declaration(out, &function->vregs.items[entry->index], entry->index);
    arena_free(&arena);
}

static void print_function(struct text *out, const struct mir_function *function) {
    text_puts(out, "---\nname: ");
    mir_print_yaml_string(out, function->name);
    text_puts(out, function->tracks_liveness ? "\ntracksRegLiveness: true\n" : "\n");
    print_registers(out, function);
    LIST_EACH (field, &function->fields)
        text_puts(out, field->text);
    if (function->first)
        text_puts(out, "body: |\n");
    mir_print_body(out, function);
    text_puts(out, "...\n");
}

void mir_print_module(struct text *out, struct mir_function *const *functions, size_t count) {
    if (mir_needs_ir(functions, count))
        print_ir_document(out, functions, count);
    for (size_t i = 0; i < count; i++)
        print_function(out, functions[i]);
}
