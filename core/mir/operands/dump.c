#include "core/mir/operands/dump.h"

#include "core/mir/operands/annotations.h"
#include "core/mir/operands/inline_asm.h"
#include "core/mir/operands/query.h"
#include "core/mir/print.h"

// LLVM's debug output leaves out unpredictable, noconvergent and lr-split.
enum { UNSHOWN_FLAGS = 1 << 16 | 1 << 17 | 1 << 23 };

static void dump_regmask(struct text *out, const struct mir_function *function,
                         const struct mir_regmask *regmask) {
    enum { MOST_SHOWN = 33 };
    uint32_t count = 0, limit = function->target->tables.counts[MIR_REGISTERS];
    text_puts(out, "<regmask");
    for (uint32_t word = 0; regmask->preserved && word * 32 < limit; word++) {
        for (uint32_t bits = regmask->preserved[word]; bits; bits &= bits - 1) {
            if (count++ >= MOST_SHOWN)
                continue;
            text_putc(out, ' ');
            mir_print_reg(out, function, word * 32 + (uint32_t)__builtin_ctz(bits));
        }
    }
    if (count > MOST_SHOWN)
        text_printf(out, " and %u more...", count - MOST_SHOWN);
    text_putc(out, '>');
}

static bool holds_subreg_index(const struct mir_instr *instr, uint32_t index) {
    if (mir_is(instr, MIR_REG_SEQUENCE))
        return index && index % 2 == 0;
    if (mir_is(instr, MIR_EXTRACT_SUBREG))
        return index == 2;
    return index == 3 && (mir_is(instr, MIR_INSERT_SUBREG) || mir_is(instr, MIR_SUBREG_TO_REG));
}

static void dump_subreg_index(struct text *out, struct mir_target *target, uint64_t id) {
    if (id && id < target->tables.counts[MIR_SUBREGS])
        text_printf(out, "%%subreg.%s", mir_subreg(target, (uint32_t)id)->name);
    else
        text_printf(out, "%%subreg.%llu", (unsigned long long)id);
}

static void dump_register(struct text *out, const struct mir_function *function,
                          const struct mir_operand *operand, uint32_t unsaid_flags) {
    struct mir_operand shown = *operand;
    bool is_renamable = mir_is_physical(operand->reg) && mir_is_renamable(operand);
    shown.flags &= ~(unsaid_flags | MIR_DEBUG_USE | (is_renamable ? 0 : MIR_RENAMABLE));
    mir_print_operand(out, function, &shown);
    if (mir_is_virtual(operand->reg)) {
        const struct mir_class *reg_class = mir_vreg(function, operand->reg)->reg_class;
        text_putc(out, ':');
        text_puts(out, reg_class ? reg_class->name : "_");
    }
    if (operand->tie && !mir_is_def(operand))
        text_printf(out, "(tied-def %d)", operand->tie - 1);
}

static void dump_operand(struct text *out, const struct mir_function *function,
                         const struct mir_operand *operand) {
    struct mir_operand shown = *operand;
    if (operand->kind == MIR_SUBREG_INDEX)
        shown.kind = MIR_IMMEDIATE;
    if (shown.kind == MIR_REGISTER)
        dump_register(out, function, operand, 0);
    else if (shown.kind == MIR_REGMASK)
        dump_regmask(out, function, operand->regmask);
    else if (shown.kind == MIR_IMMEDIATE &&
             holds_subreg_index(operand->instr, mir_operand_index(operand)))
        dump_subreg_index(out, function->target, (uint64_t)operand->imm);
    else
        mir_print_operand(out, function, &shown);
}

static void dump_asm_options(struct text *out, int64_t options) {
    static const struct {
        int bit;
        const char *name;
    } names[] = {{0, "sideeffect"},   {3, "mayload"},    {4, "maystore"},
                 {5, "isconvergent"}, {1, "alignstack"}, {6, "unwind"}};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (options >> names[i].bit & 1)
            text_printf(out, " [%s]", names[i].name);
    text_puts(out, options >> 2 & 1 ? " [inteldialect]" : " [attdialect]");
}

static void dump_asm_group(struct text *out, struct mir_target *target,
                           const struct mir_asm_group *group) {
    static const char *const kinds[] = {"?",       "reguse", "regdef", "regdef-ec",
                                        "clobber", "imm",    "mem",    "mem"};
    static const char *const constraints[MIR_ASM_MEMORY_CONSTRAINTS] = {
        "es", "i",  "k",  "m",  "o", "v", "A",  "Q",  "R",  "S", "T",  "Um", "Un", "Uq",
        "Us", "Ut", "Uv", "Uy", "X", "Z", "ZB", "ZC", "Zy", "p", "ZQ", "ZR", "ZS", "ZT",
    };
    const struct mir_tables *tables = &target->tables;
    uint32_t entry = group->data - 1;
    text_printf(out, "$%u:[%s", group->number, kinds[group->kind]);
    if (group->is_tied)
        text_printf(out, " tiedto:$%u", group->data);
    else if (group->kind == MIR_ASM_MEMORY && entry < COUNT_OF(constraints))
        text_printf(out, ":%s", constraints[entry]);
    else if (group->kind <= MIR_ASM_EARLY_DEF && mir_target_knows(target, MIR_CLASSES, entry))
        text_printf(out, ":%s", tables->name(tables->context, MIR_CLASSES, entry));
    text_puts(out, group->is_foldable ? " foldable]" : "]");
}

static void dump_annotations(struct text *out, const struct mir_instr *instr, bool after_operand) {
    struct span notes[MIR_NOTES];
    mir_read_notes(instr, notes);
    for (int note = 0; note < MIR_NOTES; note++) {
        struct span value = notes[note];
        if (!value.length)
            continue;
        bool has_comma = after_operand || note == MIR_DEACTIVATION_SYMBOL;
        if (note == MIR_DEACTIVATION_SYMBOL)
            value = (struct span){value.chars + 1, value.length - 1};
        text_printf(out, "%s %s %.*s", has_comma ? "," : "", mir_note_names[note],
                    (int)value.length, value.chars);
    }
    for (uint32_t i = 0; i < mir_memory_count(instr); i++)
        text_printf(out, "%s%s", i ? ", " : " :: ", instr->annotations->memory[i]);
}

// Returns how many operands stand before the opcode.
static uint32_t dump_head(struct text *out, const struct mir_function *function,
                          const struct mir_instr *instr) {
    uint32_t defs = 0;
    for (; defs < instr->operand_count && mir_is_explicit_def(&instr->operands[defs]); defs++) {
        text_puts(out, defs ? ", " : "");
        dump_register(out, function, &instr->operands[defs], MIR_DEF);
    }
    text_puts(out, defs ? " = " : "");
    mir_print_instr_flags(out, instr->flags & ~UNSHOWN_FLAGS);
    text_puts(out, instr->opcode->name);
    return defs;
}

void mir_dump_instr(struct text *out, const struct mir_function *function,
                    const struct mir_instr *instr) {
    uint32_t defs = dump_head(out, function, instr);
    struct mir_asm_group group = {0};
    bool is_asm = mir_is_inline_asm(instr), has_group = is_asm && mir_asm_next_group(instr, &group);
    for (uint32_t i = defs; i < instr->operand_count; i++) {
        const struct mir_operand *operand = &instr->operands[i];
        if (is_asm && i == 1 && mir_is_immediate(operand)) {
            dump_asm_options(out, operand->imm);
            continue;
        }
        text_puts(out, i == defs ? " " : ", ");
        if (has_group && i == group.start) {
            dump_asm_group(out, function->target, &group);
            has_group = mir_asm_next_group(instr, &group);
        } else {
            dump_operand(out, function, operand);
        }
    }
    dump_annotations(out, instr, defs < instr->operand_count);
}
