// Writes blocks, instructions and operands.
#include "core/mir/instr.h"
#include "core/mir/print.h"
#include "core/mir/text/spelling.h"

#include <inttypes.h>

// Appends a string literal, whose length is known when compiling.
#define PUT(out, literal) text_append(out, literal, sizeof(literal) - 1)

static void put_word(struct text *out, const char *word) {
    text_puts(out, word);
    text_putc(out, ' ');
}

void mir_print_reg(struct text *out, const struct mir_function *function, mir_reg reg) {
    text_putc(out, mir_is_virtual(reg) ? '%' : '$');
    if (!mir_is_virtual(reg))
        text_puts(out, reg ? mir_register(function->target, reg)->name : "noreg");
    else if (mir_vreg(function, reg)->name)
        text_puts(out, mir_vreg(function, reg)->name);
    else
        text_int(out, mir_virtual_index(reg));
}

static void print_block_reference(struct text *out, const struct mir_block *block) {
    PUT(out, "%bb.");
    text_int(out, block->number);
}

static void print_keywords(struct text *out, uint32_t flags) {
    for (const struct operand_keyword *keyword = operand_keywords; flags; keyword++) {
        if ((flags & keyword->flags) == keyword->flags) {
            put_word(out, keyword->name);
            flags &= ~(uint32_t)keyword->flags;
        }
    }
}

// A register's class and type go on its defs, or on its uses if it has no def.
static void print_class_and_type(struct text *out, const struct mir_vreg *vreg,
                                 const struct mir_operand *operand) {
    bool has_def = vreg->references && mir_is_def(vreg->references);
    if ((has_def && !mir_is_def(operand)) || (!vreg->reg_class && !vreg->type))
        return;
    text_putc(out, ':');
    text_puts(out, vreg->reg_class ? vreg->reg_class->name : "_");
    if (vreg->type && (mir_is_def(operand) || !operand->tie)) {
        text_putc(out, '(');
        text_puts(out, vreg->type);
        text_putc(out, ')');
    }
}

static bool opcode_implies_tie(const struct mir_operand *use) {
    const struct mir_opcode *opcode = use->instr->opcode;
    uint32_t index = mir_operand_index(use);
    return !mir_is_implicit(use) && index < opcode->slot_count &&
           opcode->slots[index].tied_to == use->tie - 1;
}

// The opcode's implicit register that the operand stands for, or else its own register.
static mir_reg written_reg(struct mir_target *target, const struct mir_operand *operand) {
    const struct mir_opcode *opcode = operand->instr->opcode;
    bool is_def = mir_is_def(operand);
    const uint16_t *regs = is_def ? opcode->implicit_defs : opcode->implicit_uses;
    uint32_t count = is_def ? opcode->implicit_def_count : opcode->implicit_use_count;
    if (!mir_is_implicit(operand) || opcode->flags & (MIR_OP_VARIADIC | MIR_OP_CALL))
        return operand->reg;
    for (uint32_t i = 0; i < count; i++)
        if (regs[i] == operand->reg)
            return operand->reg;
    for (uint32_t i = 0; i < count; i++)
        if (find_required_operand(target, operand->instr, regs[i], is_def) == operand)
            return regs[i];
    return operand->reg;
}

static void print_register(struct text *out, const struct mir_function *function, mir_reg reg,
                           uint32_t subreg, uint32_t flags) {
    print_keywords(out, flags);
    mir_print_reg(out, function, reg);
    if (subreg) {
        text_putc(out, '.');
        text_puts(out, mir_subreg(function->target, subreg)->name);
    }
}

void mir_print_operand(struct text *out, const struct mir_function *function,
                       const struct mir_operand *operand) {
    if (operand->target_flags)
        put_word(out, function->target_flags.items[operand->target_flags - 1]);
    switch (operand->kind) {
    case MIR_REGISTER:
        print_register(out, function, operand->reg, operand->subreg, operand->flags);
        break;
    case MIR_IMMEDIATE:
        text_int(out, operand->imm);
        break;
    case MIR_BLOCK:
        print_block_reference(out, operand->block);
        break;
    case MIR_SUBREG_INDEX:
        PUT(out, "%subreg.");
        text_puts(out, mir_subreg(function->target, (uint32_t)operand->imm)->name);
        break;
    case MIR_REGMASK:
        text_puts(out, operand->regmask->name);
        break;
    default:
        text_puts(out, operand->text);
    }
}

static void print_in_instr(struct text *out, const struct mir_function *function,
                           const struct mir_operand *operand, uint32_t unsaid_flags) {
    if (operand->kind != MIR_REGISTER) {
        mir_print_operand(out, function, operand);
        return;
    }
    print_register(out, function, written_reg(function->target, operand), operand->subreg,
                   operand->flags & ~unsaid_flags);
    if (mir_is_virtual(operand->reg))
        print_class_and_type(out, mir_vreg(function, operand->reg), operand);
    if (operand->tie && !mir_is_def(operand) && !opcode_implies_tie(operand))
        text_printf(out, "(tied-def %d)", operand->tie - 1);
}

void mir_print_instr_flags(struct text *out, uint32_t flags) {
    for (uint32_t bit = 0; bit < INSTR_FLAG_BITS && flags >> bit; bit++)
        if (flags >> bit & 1 && instr_flag_names[bit])
            put_word(out, instr_flag_names[bit]);
}

static void print_annotations(struct text *out, const struct mir_annotations *annotations,
                              bool after_operand) {
    const char *separator = after_operand ? ", " : " ";
    if (annotations->attributes) {
        text_puts(out, separator);
        text_puts(out, annotations->attributes);
        separator = ", ";
    }
    if (annotations->debug_location) {
        text_puts(out, separator);
        PUT(out, "debug-location ");
        text_puts(out, annotations->debug_location);
    }
    for (uint32_t i = 0; i < annotations->memory_count; i++) {
        text_puts(out, i ? ", " : " :: ");
        text_puts(out, annotations->memory[i]);
    }
}

void mir_print_instr(struct text *out, const struct mir_function *function,
                     const struct mir_instr *instr) {
    uint32_t defs = 0;
    for (; defs < instr->operand_count && mir_is_explicit_def(&instr->operands[defs]); defs++) {
        if (defs)
            PUT(out, ", ");
        print_in_instr(out, function, &instr->operands[defs], MIR_DEF);
    }
    if (defs)
        PUT(out, " = ");
    mir_print_instr_flags(out, instr->flags);
    text_puts(out, instr->opcode->name);
    uint32_t unsaid_flags = mir_has(instr, MIR_OP_DEBUG) ? MIR_DEBUG_USE : 0;
    for (uint32_t i = defs; i < instr->operand_count; i++) {
        text_puts(out, i > defs ? ", " : " ");
        print_in_instr(out, function, &instr->operands[i], unsaid_flags);
    }
    if (instr->annotations)
        print_annotations(out, instr->annotations, defs < instr->operand_count);
}

struct edge_matcher {
    const struct mir_block *block;
    uint32_t matched;
    bool differs;
};

// Only a repeat of a recent edge is noticed. Taking another for a difference is safe.
enum { REPEAT_WINDOW = 16 };

static void match_edge(void *context, struct mir_block *successor) {
    struct edge_matcher *matcher = context;
    const struct mir_edge *edges = matcher->block->successors.items;
    uint32_t next = matcher->matched;
    if (next < matcher->block->successors.count && edges[next].block == successor) {
        matcher->differs |= edges[next].probability != MIR_UNKNOWN_PROBABILITY;
        matcher->matched++;
        return;
    }
    for (uint32_t back = 1; back <= next && back <= REPEAT_WINDOW; back++)
        if (edges[next - back].block == successor)
            return;
    matcher->differs = true;
}

// LLVM rounds the probabilities of implied and listed edges differently, so each stays as it was.
static bool can_omit_successors(const struct mir_block *block) {
    if (block->successors.count && !block->implies_successors)
        return false;
    struct edge_matcher matcher = {block};
    visit_implied_successors(block, match_edge, &matcher);
    return !matcher.differs && matcher.matched == block->successors.count;
}

static void print_successors(struct text *out, const struct mir_block *block) {
    PUT(out, "    successors:");
    LIST_EACH (edge, &block->successors) {
        text_puts(out, edge == block->successors.items ? " " : ", ");
        print_block_reference(out, edge->block);
        if (edge->probability != MIR_UNKNOWN_PROBABILITY)
            text_printf(out, "(0x%08" PRIx32 ")", edge->probability);
    }
    text_putc(out, '\n');
}

static void print_live_ins(struct text *out, const struct mir_block *block) {
    PUT(out, "    liveins:");
    LIST_EACH (live_in, &block->live_ins) {
        text_puts(out, live_in == block->live_ins.items ? " " : ", ");
        mir_print_reg(out, block->function, live_in->reg);
        if (live_in->lanes != MIR_ALL_LANES)
            text_printf(out, ":0x%016" PRIX64, live_in->lanes);
    }
    text_putc(out, '\n');
}

static void print_label(struct text *out, const struct mir_block *block) {
    PUT(out, "  bb.");
    text_int(out, block->number);
    if (block->name)
        text_printf(out, ".%s", block->name);
    if (block->attributes)
        text_printf(out, " (%s)", block->attributes);
    PUT(out, ":\n");
}

static void print_instr_lines(struct text *out, const struct mir_block *block) {
    bool in_bundle = false;
    MIR_EACH_INSTR (instr, block) {
        text_append(out, "      ", in_bundle ? 6 : 4);
        mir_print_instr(out, block->function, instr);
        bool continues = instr->next && instr->next->flags & MIR_BUNDLED_PRED;
        if (continues != in_bundle)
            text_puts(out, continues ? " {" : "\n    }");
        text_putc(out, '\n');
        in_bundle = continues;
    }
}

void mir_print_body(struct text *out, const struct mir_function *function) {
    MIR_EACH_BLOCK (block, function) {
        print_label(out, block);
        if (!can_omit_successors(block))
            print_successors(out, block);
        if (block->live_ins.count)
            print_live_ins(out, block);
        print_instr_lines(out, block);
    }
}
