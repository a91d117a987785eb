// Edits of operands, flags, registers and labels.
#include "core/mir/operands/registers.h"
#include "fuzz/reduce/mir_edits.h"

#include <string.h>

// Whether an operand names any part of a physical register.
static bool is_named(const struct mir_function *function, mir_reg reg) {
    MIR_EACH_BLOCK (block, function)
        MIR_EACH_INSTR (instr, block)
            MIR_EACH_OPERAND (operand, instr)
                if (mir_is_physical(operand->reg) &&
                    mir_regs_overlap(function->target, operand->reg, reg))
                    return true;
    return false;
}

// Whether a block, or one after it, may read the value that a register has at its start.
static bool is_needed(const struct mir_block *block, mir_reg reg) {
    struct mir_target *target = block->function->target;
    MIR_EACH_INSTR (instr, block) {
        bool overwrites = false;
        MIR_EACH_OPERAND (operand, instr) {
            if (mir_is_use(operand) && mir_regs_overlap(target, operand->reg, reg))
                return true;
            overwrites |= operand->reg == reg;
        }
        if (overwrites)
            return false;
    }
    LIST_EACH (edge, &block->successors)
        LIST_EACH (live_in, &edge->block->live_ins)
            if (edge->block != block && mir_regs_overlap(target, live_in->reg, reg))
                return true;
    return false;
}

bool remove_live_ins(struct mir_function *function, struct sites *sites) {
    MIR_EACH_BLOCK (block, function) {
        uint32_t kept = 0;
        LIST_EACH (live_in, &block->live_ins)
            if (is_needed(block, live_in->reg) || !sites_take(sites))
                block->live_ins.items[kept++] = *live_in;
        block->live_ins.count = kept;
    }
    return true;
}

// Whether an instruction can go once this value is defined elsewhere.
static bool defines_only(const struct mir_operand *def) {
    MIR_EACH_OPERAND (operand, def->instr)
        if (operand != def && mir_is_def(operand) && mir_is_virtual(operand->reg))
            return false;
    return !mir_has(def->instr, MIR_OP_TERMINATOR) && !(def->instr->flags & MIR_BUNDLED);
}

// Whether it is read, and takes several instructions or another value to compute.
static bool is_computed(const struct mir_vreg *vreg) {
    const struct mir_operand *reference = vreg->references;
    uint32_t costs = 0;
    for (; reference && mir_is_def(reference); reference = reference->references.next) {
        if (!defines_only(reference))
            return false;
        MIR_EACH_OPERAND (operand, reference->instr)
            costs += mir_is_virtual(operand->reg);
    }
    return reference && costs > 1;
}

static mir_reg find_free_member(const struct mir_function *function,
                                const struct mir_class *reg_class) {
    enum { MEMBERS_TRIED = 16 };
    for (uint32_t i = 0; reg_class && i < reg_class->member_count && i < MEMBERS_TRIED; i++)
        if (!is_named(function, reg_class->members[i]))
            return reg_class->members[i];
    return 0;
}

// A value that arrives in a register needs none of the instructions that computed it.
bool make_arguments(struct mir_function *function, struct sites *sites) {
    const struct mir_opcode *copy = mir_generic_opcode(function->target, MIR_COPY);
    bool ok = true;
    LIST_EACH (vreg, &function->vregs) {
        if (!vreg->reg_class || !vreg->reg_class->described || !is_computed(vreg) ||
            !sites_take(sites))
            continue;
        mir_reg reg = vreg->references->reg,
                argument = ok ? find_free_member(function, vreg->reg_class) : 0;
        ok = argument;
        if (!ok)
            continue;
        while (vreg->references && mir_is_def(vreg->references))
            mir_remove(vreg->references->instr);
        MIR_BUILD(function->first, function->first->first, copy, mir_def(reg), mir_use(argument));
        mir_add_live_in(function->first, argument);
    }
    return ok;
}

static mir_reg find_part(struct mir_target *target, const struct mir_class *reg_class,
                         uint32_t subreg) {
    if (!reg_class || !reg_class->member_count)
        return 0;
    const struct mir_register *member = mir_register(target, reg_class->members[0]);
    for (uint32_t i = 0; i < member->part_count; i++)
        if (member->parts[i].subreg == subreg)
            return member->parts[i].reg;
    return 0;
}

static bool can_hold(const struct mir_class *reg_class, mir_reg reg) {
    for (uint32_t i = 0; reg_class && reg_class->allocatable && i < reg_class->member_count; i++)
        if (reg_class->members[i] == reg)
            return true;
    return false;
}

// The class for a register of which only one part is ever named, or NULL. It is one that an
// instruction asks for there, or else one that the function already has.
static const struct mir_class *find_narrower_class(const struct mir_function *function,
                                                   const struct mir_vreg *vreg) {
    uint32_t subreg = vreg->references ? vreg->references->subreg : 0;
    for (const struct mir_operand *at = vreg->references; at; at = at->references.next)
        if (!subreg || at->subreg != subreg)
            return NULL;
    mir_reg part = find_part(function->target, vreg->reg_class, subreg);
    if (!subreg || !part)
        return NULL;
    for (const struct mir_operand *at = vreg->references; at; at = at->references.next) {
        const struct mir_opcode *opcode = at->instr->opcode;
        uint32_t index = mir_operand_index(at);
        if (index < opcode->slot_count && can_hold(opcode->slots[index].reg_class, part))
            return opcode->slots[index].reg_class;
    }
    LIST_EACH (other, &function->vregs)
        if (can_hold(other->reg_class, part))
            return other->reg_class;
    return NULL;
}

bool narrow_registers(struct mir_function *function, struct sites *sites) {
    LIST_EACH (vreg, &function->vregs) {
        const struct mir_class *narrower = find_narrower_class(function, vreg);
        if (!narrower || !sites_take(sites))
            continue;
        vreg->reg_class = narrower;
        for (struct mir_operand *at = vreg->references; at; at = at->references.next) {
            at->subreg = 0;
            at->flags &= mir_is_def(at) ? ~MIR_UNDEF : ~0;
        }
    }
    return true;
}

static bool is_implied(const struct mir_operand *operand) {
    const struct mir_opcode *opcode = operand->instr->opcode;
    bool is_def = mir_is_def(operand);
    const uint16_t *implied = is_def ? opcode->implicit_defs : opcode->implicit_uses;
    for (uint32_t i = 0; i < (is_def ? opcode->implicit_def_count : opcode->implicit_use_count);
         i++)
        if (mir_regs_overlap(operand->instr->block->function->target, implied[i], operand->reg))
            return true;
    return false;
}

static bool is_optional(const struct mir_operand *operand) {
    const struct mir_instr *instr = operand->instr;
    if (operand->kind != MIR_REGISTER || mir_is_inline_asm(instr))
        return false;
    if (mir_is_virtual(operand->reg) && mir_is_implicit(operand))
        return !mir_is_def(operand);
    // With no tables, only the values that a function returns are worth a guess.
    if (!mir_has(instr, MIR_OP_DESCRIBED))
        return !instr->next && !instr->block->successors.count && mir_is_use(operand);
    if (mir_is_implicit(operand))
        return !is_implied(operand);
    return mir_has(instr, MIR_OP_RETURN) && mir_operand_index(operand) >= instr->opcode->slot_count;
}

bool remove_operands(struct mir_function *function, struct sites *sites) {
    MIR_EACH_BLOCK (block, function)
        MIR_EACH_INSTR (instr, block)
            for (uint32_t i = instr->operand_count; i--;)
                if (is_optional(&instr->operands[i]) && sites_take(sites))
                    mir_remove_operand(instr, i);
    return true;
}

bool shrink_immediates(struct mir_function *function, struct sites *sites) {
    MIR_EACH_BLOCK (block, function) {
        MIR_EACH_INSTR (instr, block) {
            // The immediates of generic opcodes are sub-register indices and flag words.
            if (!mir_is(instr, MIR_NOT_GENERIC))
                continue;
            MIR_EACH_OPERAND (operand, instr) {
                if (operand->kind != MIR_IMMEDIATE || !operand->imm)
                    continue;
                bool is_unit = operand->imm == 1 || operand->imm == -1;
                if ((sites->variant == SHRINK_TO_ZERO || !is_unit) && sites_take(sites))
                    operand->imm =
                        sites->variant == SHRINK_BY_HALF ? operand->imm / 2 : sites->variant;
            }
        }
    }
    return true;
}

bool remove_flags(struct mir_function *function, struct sites *sites) {
    enum { HINTS = MIR_KILLED | MIR_DEAD | MIR_RENAMABLE };
    MIR_EACH_BLOCK (block, function) {
        MIR_EACH_INSTR (instr, block) {
            if (instr->flags & ~MIR_BUNDLED && sites_take(sites))
                instr->flags &= MIR_BUNDLED;
            MIR_EACH_OPERAND (operand, instr)
                if (operand->flags & HINTS && sites_take(sites))
                    operand->flags &= ~HINTS;
        }
    }
    return true;
}

bool remove_annotations(struct mir_function *function, struct sites *sites) {
    MIR_EACH_BLOCK (block, function)
        MIR_EACH_INSTR (instr, block)
            if (instr->annotations && sites_take(sites))
                instr->annotations = NULL;
    return true;
}

static bool has_label_details(const struct mir_block *block) {
    LIST_EACH (edge, &block->successors)
        if (edge->probability != MIR_UNKNOWN_PROBABILITY)
            return true;
    return block->name || block->attributes;
}

bool remove_labels(struct mir_function *function, struct sites *sites) {
    LIST_EACH (vreg, &function->vregs)
        if (vreg->declared && sites_take(sites))
            *vreg = (struct mir_vreg){vreg->reg_class, vreg->name, vreg->type, vreg->references};
    MIR_EACH_BLOCK (block, function) {
        if (!has_label_details(block) || !sites_take(sites))
            continue;
        block->name = block->attributes = NULL;
        LIST_EACH (edge, &block->successors)
            edge->probability = MIR_UNKNOWN_PROBABILITY;
    }
    return true;
}

// Appends a register's new self to the table, where its old number stays valid until the end.
static void move_register(struct mir_function *function, mir_reg reg) {
    struct mir_vreg old = *mir_vreg(function, reg);
    mir_reg moved = mir_vreg_new(function, old.reg_class);
    mir_vreg(function, moved)->type = old.type;
    mir_replace_reg(function, reg, moved);
}

static void renumber_registers(struct mir_function *function, enum order order) {
    uint32_t old_count = function->vregs.count;
    MIR_EACH_BLOCK (block, function)
        MIR_EACH_INSTR (instr, block)
            MIR_EACH_OPERAND (operand, instr)
                if (order == ORDER_OF_TEXT && mir_is_def(operand) && mir_is_virtual(operand->reg) &&
                    mir_virtual_index(operand->reg) < old_count)
                    move_register(function, operand->reg);
    for (uint32_t i = 0; i < old_count; i++)
        if (function->vregs.items[i].references)
            move_register(function, mir_virtual(i));

    function->vregs.items += old_count;
    function->vregs.count -= old_count;
    function->vregs.capacity -= old_count;
    LIST_EACH (vreg, &function->vregs)
        for (struct mir_operand *at = vreg->references; at; at = at->references.next)
            at->reg -= old_count;
}

// Fields are kept as text, so a number that one of them names has to stay.
static bool fields_mention(const struct mir_function *function, const char *prefix) {
    LIST_EACH (field, &function->fields)
        if (strstr(field->text, prefix))
            return true;
    return false;
}

bool renumber(struct mir_function *function, struct sites *sites) {
    if (!sites_take(sites))
        return true;
    if (!fields_mention(function, "%"))
        renumber_registers(function, sites->variant);
    if (!fields_mention(function, "bb")) {
        function->block_limit = 0;
        MIR_EACH_BLOCK (block, function)
            block->number = function->block_limit++;
    }
    return true;
}
