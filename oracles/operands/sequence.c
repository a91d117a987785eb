#include "oracles/operands/sequence.h"

#include "core/mir/text/spelling.h"
#include "oracles/llvm/operands.h"

enum { NEEDS_TO_GROW = NEEDS_BLOCK | NEEDS_PLAIN | NEEDS_REGS };

const struct operation_form operation_forms[OPERATION_CODES] = {
    [OP_CLASS] = {"class", {ARG_REG, ARG_CLASS}},
    [OP_CREATE] = {"create", {ARG_NEW, ARG_OPCODE, ARG_OPTION}, 0, "bare"},
    [OP_CLONE] = {"clone", {ARG_NEW, ARG_INSTR}},
    [OP_ERASE] = {"erase", {ARG_INSTR}},
    [OP_DETACH] = {"detach", {ARG_INSTR}, NEEDS_BLOCK},
    [OP_APPEND] = {"append", {ARG_INSTR}},
    [OP_INSERT] = {"insert", {ARG_INSTR, ARG_OTHER}},
    [OP_BUNDLE] = {"bundle", {ARG_INSTR}, NEEDS_BLOCK},
    [OP_UNBUNDLE] = {"unbundle", {ARG_INSTR}},
    [OP_SET_FLAGS] = {"set-flags", {ARG_INSTR, ARG_BITS}},

    [OP_ADD] = {"add", {ARG_INSTR, ARG_VALUES}, NEEDS_PLAIN},
    [OP_REMOVE] = {"remove", {ARG_INSTR, ARG_INDEX}, NEEDS_PLAIN},
    [OP_SET_OPERAND] = {"set-operand", {ARG_INSTR, ARG_INDEX, ARG_VALUES}, NEEDS_PLAIN},
    [OP_SET_REG] = {"set-reg", {ARG_INSTR, ARG_INDEX, ARG_REG}},
    [OP_TIE] = {"tie", {ARG_INSTR, ARG_INDEX, ARG_SECOND_INDEX}},
    [OP_UNTIE] = {"untie", {ARG_INSTR, ARG_INDEX}},
    [OP_COPY_IMPLICIT] = {"copy-implicit", {ARG_INSTR, ARG_OTHER}, NEEDS_PLAIN},
    [OP_SUBSTITUTE] = {"substitute", {ARG_INSTR, ARG_REG, ARG_SECOND_REG, ARG_SUBREG}, NEEDS_REGS},
    [OP_REPLACE] = {"replace", {ARG_REG, ARG_SECOND_REG}, NEEDS_REGS},

    [OP_MARK_KILLED] = {"mark-killed",
                        {ARG_INSTR, ARG_REG, ARG_OPTION},
                        NEEDS_BLOCK | NEEDS_REGS,
                        "or-add"},
    [OP_MARK_DEAD] = {"mark-dead", {ARG_INSTR, ARG_REG, ARG_OPTION}, NEEDS_TO_GROW, "or-add"},
    [OP_CLEAR_KILLS] = {"clear-kills", {ARG_INSTR, ARG_REG}},
    [OP_CLEAR_ALL_KILLS] = {"clear-all-kills", {ARG_INSTR}},
    [OP_CLEAR_DEADS] = {"clear-deads", {ARG_INSTR, ARG_REG}},
    [OP_READ_UNDEF] = {"read-undef", {ARG_INSTR, ARG_REG, ARG_OPTION}, 0, "clear"},
    [OP_ENSURE_DEF] = {"ensure-def", {ARG_INSTR, ARG_REG}, NEEDS_TO_GROW},
    [OP_DEAD_EXCEPT] = {"dead-except", {ARG_INSTR, ARG_VALUES}, NEEDS_TO_GROW},

    [OP_ADD_MEMORY] = {"add-memory", {ARG_INSTR, ARG_MEMORY}},
    [OP_DROP_MEMORY] = {"drop-memory", {ARG_INSTR}},
    [OP_COPY_MEMORY] = {"copy-memory", {ARG_INSTR, ARG_OTHER}, NEEDS_BLOCK},
    [OP_MERGE_MEMORY] = {"merge-memory", {ARG_INSTR, ARG_OTHER, ARG_THIRD}, NEEDS_BLOCK},
    [OP_NOTE] = {"note", {ARG_INSTR, ARG_NOTE, ARG_VALUES}},
    [OP_COPY_LABELS] = {"copy-labels", {ARG_INSTR, ARG_OTHER}, NEEDS_BLOCK},
    [OP_DEBUG_VALUE] = {"debug-value", {ARG_NEW, ARG_OPTION, ARG_VALUES}, 0, "indirect"},
    [OP_DEBUG_LIST] = {"debug-list", {ARG_NEW, ARG_VALUES}},
    [OP_SPILL] = {"spill", {ARG_INSTR, ARG_REG}},
    [OP_SPILL_COPY] = {"spill-copy", {ARG_NEW, ARG_INSTR, ARG_REG}},
    [OP_RETARGET] = {"retarget", {ARG_INSTR, ARG_REG}, NEEDS_BLOCK},

    [OP_COUNT_OPERANDS] = {"count-operands", {ARG_INSTR}, NEEDS_COMPLETE},
    [OP_COUNT_DEFS] = {"count-defs", {ARG_INSTR}, NEEDS_COMPLETE},
    [OP_FIND_TIE] = {"find-tie", {ARG_INSTR, ARG_INDEX}},
    [OP_COMPLEX_TIES] = {"complex-ties", {ARG_INSTR}},
    [OP_ASM_GROUP] = {"asm-group", {ARG_INSTR, ARG_INDEX}},
    [OP_FIND_USE] = {"find-use", {ARG_INSTR, ARG_REG, ARG_MATCH, ARG_OPTION}, 0, "killed"},
    [OP_FIND_DEF] = {"find-def", {ARG_INSTR, ARG_REG, ARG_MATCH, ARG_OPTION}, 0, "dead"},
    [OP_IMPLICIT_USE] = {"implicit-use", {ARG_INSTR, ARG_REG}, NEEDS_COMPLETE},
    [OP_ACCESS] = {"access", {ARG_INSTR, ARG_REG}, NEEDS_REGS},
    [OP_ALL_DEAD] = {"all-dead", {ARG_INSTR, ARG_OPTION}, NEEDS_COMPLETE, "implicit"},
    [OP_UNIQUE_DEF] = {"unique-def", {ARG_REG}},
    [OP_OPERAND_CLASS] = {"operand-class", {ARG_INSTR, ARG_INDEX}, NEEDS_BLOCK},
    [OP_CONSTRAIN] = {"constrain",
                      {ARG_INSTR, ARG_REG, ARG_CLASS, ARG_OPTION},
                      NEEDS_BLOCK | NEEDS_REGS,
                      "bundle"},
    [OP_IDENTICAL] = {"identical", {ARG_INSTR, ARG_OTHER, ARG_IDENTITY}, NEEDS_BLOCK},
    [OP_HASH] = {"hash", {ARG_INSTR, ARG_OTHER}, NEEDS_BLOCK},
    [OP_DEBUG_VALUES] = {"debug-values", {ARG_INSTR}, NEEDS_BLOCK},
    [OP_PRINT] = {"print", {ARG_INSTR}, NEEDS_BLOCK},
};

#define WORDS(...) {(const char *const[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__}))}

const struct words vocabularies[VOCABULARIES] = {
    [WORDS_CONSTANT] =
        WORDS("@g + 8", "&memcpy + 4", "%const.0", "%const.0 + 4", "%jump-table.0", "i32 1",
              "i64 1", "float 1.000000e+00", "intpred(eq)", "floatpred(oeq)",
              "intrinsic(@llvm.trap)", "shufflemask(0, undef)", "dbg-instr-ref(1, 0)"),
    [WORDS_GLOBAL] = WORDS("@g", "@h"),
    [WORDS_SLOT] = WORDS("%stack.0", "%stack.1"),
    [WORDS_SYMBOL] = WORDS("<mcsymbol a>", "<mcsymbol b>"),
    [WORDS_ASM_TEXT] = WORDS("&nop", "&memcpy"),
    [WORDS_NODE] = WORDS("!5", "!6"),
    [WORDS_VARIABLE] = WORDS("!0", "!2"),
    [WORDS_LOCATION] = WORDS("!3", "!4"),
    [WORDS_EXPRESSION] = WORDS("!DIExpression()", "!DIExpression(DW_OP_plus_uconst, 8)",
                               "!DIExpression(DW_OP_stack_value, DW_OP_LLVM_fragment, 0, 32)"),
    [WORDS_LIST_EXPRESSION] =
        WORDS("!DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus)",
              "!DIExpression(DW_OP_LLVM_arg, 2, DW_OP_LLVM_arg, 2, DW_OP_mul)"),
    [WORDS_MEMORY] = WORDS("(load (s32))", "(store (s32))", "(load store (s32))"),
};

enum vocabulary vocabulary_of(const struct mir_operand *operand) {
    if (operand->kind != MIR_OPAQUE && operand->kind != MIR_METADATA)
        return VOCABULARIES;
    struct span text = span_of(operand->text);
    for (enum vocabulary each = 0; each < WORDS_MEMORY; each++)
        if (span_find(text, vocabularies[each].texts, vocabularies[each].count) >= 0)
            return each;
    return VOCABULARIES;
}

enum vocabulary vocabulary_of_note(uint32_t note) {
    static const enum vocabulary of_notes[MIR_NOTES] = {
        [MIR_PRE_SYMBOL] = WORDS_SYMBOL,          [MIR_POST_SYMBOL] = WORDS_SYMBOL,
        [MIR_HEAP_MARKER] = WORDS_NODE,           [MIR_PC_SECTIONS] = WORDS_NODE,
        [MIR_MEMORY_MODEL] = WORDS_NODE,          [MIR_CFI_TYPE] = VOCABULARIES,
        [MIR_DEACTIVATION_SYMBOL] = WORDS_GLOBAL, [MIR_DEBUG_NUMBER] = VOCABULARIES,
    };
    return of_notes[note];
}

static const void *build_starting_function(struct mir_target *target) {
    struct mir_function *function = mir_function_new(&target->arena, target, "f");
    uint32_t class_id = 0;
    while (!mir_class(target, class_id)->allocatable)
        class_id++;
    for (uint32_t i = 0; i < SEQUENCE_VREGS; i++)
        mir_vreg_new(function, mir_class(target, class_id));
    for (uint32_t i = 0; i < SEQUENCE_BLOCKS; i++)
        mir_block_new(function, NULL);
    const char *name;
    for (uint32_t i = 0; i < SEQUENCE_TARGET_FLAGS && (name = llvm_target_flag_name(target, i));
         i++)
        LIST_PUSH(&target->arena, &function->target_flags,
                  arena_printf(&target->arena, "target-flags(%s)", name));
    return function;
}

struct mir_function *sequence_function_new(struct arena *arena, struct mir_target *target) {
    return mir_function_clone(arena, mir_target_derive(target, build_starting_function));
}
