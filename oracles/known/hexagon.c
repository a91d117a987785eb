// The known defects of the passes that run on Hexagon code in SSA form, and how to avoid each.
#include "oracles/known/known.h"

#include "core/mir/instr.h"
#include "oracles/symptom.h"

static struct mir_function *function_of(const struct mir_operand *operand) {
    return operand->instr->block->function;
}

static bool is_opcode(const struct mir_instr *instr, const char *patterns) {
    return symptom_matches(instr->opcode->name, patterns);
}

static bool is_of_class(const struct mir_operand *operand, const char *name) {
    const struct mir_class *class = mir_is_virtual(operand->reg)
                                        ? mir_vreg(function_of(operand), operand->reg)->reg_class
                                        : NULL;
    return class && !strcmp(class->name, name);
}

static bool reads_high_word(const struct mir_operand *use) {
    return use->subreg && use->subreg == mir_subreg_named(function_of(use)->target, "isub_hi");
}

static void set_opcode(struct mir_instr *instr, const char *name) {
    instr->opcode = mir_opcode_named(instr->block->function->target, name);
}

// Makes an operand read the result of a new instruction, whose inputs are all its old value.
static void read_through(struct mir_operand *use, const char *opcode_name, const char *class) {
    struct mir_function *function = function_of(use);
    const struct mir_opcode *opcode = mir_opcode_named(function->target, opcode_name);
    mir_reg result = mir_vreg_new(function, mir_class_named(function->target, class));
    struct mir_operand old = mir_reg_operand(use->reg, use->subreg, use->flags & MIR_UNDEF);
    bool is_incoming = mir_is(use->instr, MIR_PHI);
    struct mir_block *block = is_incoming ? use[1].block : use->instr->block;
    bool is_at_end = is_incoming || mir_has(use->instr, MIR_OP_TERMINATOR);
    mir_build(block, is_at_end ? mir_first_terminator(block) : use->instr, opcode,
              (struct mir_operand[]){mir_def(result), old, old}, opcode->slot_count);
    mir_set_operand(use, mir_use(result));
}

// No pass knows that the greater of a value and itself is that value, or which bits that reads.
static void hide(struct mir_operand *use) {
    if (is_of_class(use, "predregs")) {
        read_through(use, "C2_tfrpr", "intregs");
        hide(use);
        read_through(use, "C2_tfrrp", "predregs");
    } else if (is_of_class(use, "doubleregs") && !use->subreg) {
        read_through(use, "A2_maxp", "doubleregs");
    } else {
        read_through(use, "A2_max", "intregs");
    }
}

static bool transfer_copy(struct mir_operand *use, const char *from, const char *to,
                          const char *transfer) {
    if (!mir_is(use->instr, MIR_COPY) || !is_of_class(use, from) ||
        !is_of_class(use->instr->operands, to))
        return false;
    set_opcode(use->instr, transfer);
    return true;
}

static bool transfer_copied_predicate(struct mir_operand *use) {
    return transfer_copy(use, "predregs", "intregs", "C2_tfrpr");
}

static bool transfer_copied_word(struct mir_operand *use) {
    return transfer_copy(use, "intregs", "predregs", "C2_tfrrp");
}

static bool copy_stored_high_word(struct mir_operand *use) {
    if (!reads_high_word(use) || !is_opcode(use->instr, "S2_storer[bhi]_io"))
        return false;
    read_through(use, "A2_tfr", "intregs");
    return true;
}

static bool hide_accumulator_and_factor(struct mir_operand *use) {
    if (mir_operand_index(use) > 2 ||
        !is_opcode(use->instr, "M2_mpy*_acc_*[lh][lh]_s?|M2_mpy*_nac_*[lh][lh]_s?"))
        return false;
    hide(use);
    return true;
}

static bool transfer_copied_high_word(struct mir_operand *use) {
    if (!reads_high_word(use) || !(mir_is(use->instr, MIR_COPY) || mir_is(use->instr, MIR_PHI)))
        return false;
    read_through(use, "A2_tfr", "intregs");
    return true;
}

static bool hide_condition(struct mir_operand *use) {
    if (!mir_has(use->instr, MIR_OP_BRANCH) || !is_of_class(use, "predregs"))
        return false;
    hide(use);
    return true;
}

static bool hide_incoming_word(struct mir_operand *use) {
    if (!mir_is(use->instr, MIR_PHI) || !is_of_class(use->instr->operands, "intregs"))
        return false;
    hide(use);
    return true;
}

static bool hide_condition_of_wide_mux(struct mir_operand *use) {
    if (!is_opcode(use->instr, "C2_muxii") ||
        (use[1].kind == MIR_IMMEDIATE && use[1].imm == (int8_t)use[1].imm))
        return false;
    hide(use);
    return true;
}

static bool hide_second_of_equality(struct mir_operand *use) {
    if (mir_operand_index(use) != 2 || !is_opcode(use->instr, "C2_cmpeq|C2_cmpeqp"))
        return false;
    hide(use);
    return true;
}

static bool compare_whole_word(struct mir_operand *use) {
    static const struct {
        const char *narrow, *extension, *whole;
    } compares[] = {
        {"A4_cmpbgtui", "A2_zxtb", "C2_cmpgtui"},
        {"A4_cmphgtui", "A2_zxth", "C2_cmpgtui"},
        {"A4_cmphgti", "A2_sxth", "C2_cmpgti"},
        {"A4_cmpheqi", "A2_sxth", "C2_cmpeqi"},
    };
    for (size_t i = 0; i < COUNT_OF(compares); i++)
        if (is_opcode(use->instr, compares[i].narrow)) {
            read_through(use, compares[i].extension, "intregs");
            set_opcode(use->instr, compares[i].whole);
            return true;
        }
    return false;
}

#define BIT_SIMPLIFY "hexagon-bit-simplify"
#define CONSTP "hexagon-constp"
#define NOT_DOMINATED "invalid-output: *defs don't dominate*"
#define WRONG_CLASS "invalid-output: Illegal virtual register*"
#define WRONG_CODE "miscompile: *"

const struct known_defect hexagon_known_defects[] = {
    {"bit-simplify-stores-wrong-half", BIT_SIMPLIFY, WRONG_CODE, copy_stored_high_word},
    {"bit-simplify-predicate-copy-all-ones", BIT_SIMPLIFY "|hexinsert", WRONG_CODE "|" WRONG_CLASS,
     transfer_copied_predicate},
    {"bit-simplify-accumulator-taken-for-factor", BIT_SIMPLIFY, WRONG_CODE,
     hide_accumulator_and_factor},
    {"bit-simplify-high-copy-uses-low-bits", BIT_SIMPLIFY, WRONG_CODE, transfer_copied_high_word},
    {"bit-simplify-combine-not-dominated", BIT_SIMPLIFY, NOT_DOMINATED, hide_condition},
    {"bit-simplify-extract-reads-phi-input", BIT_SIMPLIFY, NOT_DOMINATED, hide_incoming_word},
    {"bit-simplify-shift-before-phi", BIT_SIMPLIFY, "invalid-output: Found PHI*after non-PHI",
     hide_incoming_word},
    {"constp-predicate-becomes-pair", CONSTP, WRONG_CLASS, transfer_copied_word},
    {"constp-nonzero-predicate-taken-for-true", CONSTP, WRONG_CODE, transfer_copied_word},
    {"constp-swap-negates-equality", CONSTP, WRONG_CODE, hide_second_of_equality},
    {"peephole-swaps-wide-immediate", "hexagon-peephole", WRONG_CODE, hide_condition_of_wide_mux},
    {"cext-opt-narrows-compared-constant", "hexagon-cext-opt", WRONG_CODE, compare_whole_word},
    {0},
};
