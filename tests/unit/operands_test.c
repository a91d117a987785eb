#include "core/mir/operands/annotations.h"
#include "fuzz/generate/operands.h"
#include "oracles/guard.h"
#include "oracles/operands/lockstep.h"
#include "oracles/operands/text.h"
#include "tests/unit/harness.h"

static struct arena arena;
static struct error error;

static struct sequence *generate(uint64_t seed) {
    struct mir_target *target =
        seed % 2 ? test_target("amdgcn", "gfx1030", NULL) : test_target("hexagon", NULL, NULL);
    uint8_t bytes[1024];
    arena_reset(&arena);
    struct genome genome =
        genome_open(bytes, genome_random(&(struct rng){seed}, 25, bytes, sizeof bytes));
    return generate_sequence(&arena, target, &genome);
}

static struct sequence *parse(struct mir_target *target, const char *text) {
    struct sequence_file file = {0};
    struct source source = {"s.ops", text, strlen(text)};
    return sequences_parse(&arena, target, &source, &file, &error)
               ? file.sequences.items[0].sequence
               : NULL;
}

static const char *print(const struct sequence *sequence) {
    struct text out = {0};
    text_puts(&out, "sequence s\n");
    LIST_EACH (operation, &sequence->operations) {
        operation_print(&out, sequence->scope, operation);
        text_putc(&out, '\n');
    }
    return text_keep(&arena, &out);
}

static uint32_t uses[OPERATION_CODES], far_ties;
static uint64_t answers[OPERATION_CODES]; // a bit for each answer, modulo 64

static int64_t apply_and_count(struct model *model, const struct operation *op, struct text *out) {
    int64_t answer = model_apply(model, op, out);
    uses[op->code]++;
    answers[op->code] |= UINT64_C(1) << (answer & 63);
    far_ties += op->code == OP_TIE && op->index > 15;
    return answer;
}

static void random_sequences_agree_and_reach_every_operation(void **state) {
    (void)state;
    struct lockstep lockstep = {apply_and_count};
    for (uint64_t seed = 0; seed < 4000; seed++) {
        struct outcome outcome = lockstep_judge(&lockstep, &arena, generate(seed));
        assert_true(outcome.verdict == VERDICT_OK || outcome.defect);
    }
    assert_true(lockstep.skipped * 1000 < lockstep.applied);
    assert_true(far_ties > 20);
    for (enum operation_code code = 0; code < OPERATION_CODES; code++) {
        assert_true(uses[code] > 20);
        if (operation_family(code) == QUERY && code != OP_PRINT)
            assert_true(__builtin_popcountll(answers[code]) > 1);
    }
}

// A reducer deletes lines, which leaves operations whose preconditions no longer hold.
static void text_reads_back_and_survives_deleting_lines(void **state) {
    (void)state;
    struct lockstep lockstep = {model_apply};
    for (uint64_t seed = 0; seed < 1000; seed++) {
        struct sequence *generated = generate(seed);
        const char *text = print(generated);
        struct sequence *read = parse(generated->scope->target, text);
        assert_non_null(read);
        assert_string_equal(print(read), text);
        uint32_t kept = 0;
        LIST_EACH (operation, &read->operations)
            if (rng_mix(seed * 1000 + (uint64_t)(operation - read->operations.items)) % 8)
                read->operations.items[kept++] = *operation;
        read->operations.count = kept;
        struct outcome outcome = lockstep_judge(&lockstep, &arena, read);
        assert_true(!outcome_is_finding(&outcome) || outcome.defect);
    }
    assert_true(lockstep.skipped > 1000);
}

static void bad_text_is_refused_with_its_place(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"erase i0\n", "s.ops:1:1: expected 'sequence NAME', found 'erase'"},
        {"sequence s\nfold i0\n", "s.ops:2:1: expected an operation, found 'fold'"},
        {"sequence s\nerase i8\n", "s.ops:2:8: an instruction's number may be at most 7"},
        {"sequence s\nerase i0, i1\n", "s.ops:2:9: expected the end of the line, found ','"},
        {"sequence s\nadd i0, %8\n",
         "s.ops:2:9: expected a known register, block or flag, and no class, type or tie"},
        {"sequence s\nadd i0, @x\n",
         "s.ops:2:9: a sequence cannot use this operand; see docs/operands.md"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_null(parse(test_target("hexagon", NULL, NULL), cases[i][0]));
        assert_string_equal(error.message, cases[i][1]);
    }
}

static enum fault {
    WRONG_ANSWER,
    WRONG_TEXT,
    LOST_FLAG,
    LOST_TIE,
    WRONG_VALUE,
    LIST_ORDER,
    INSTR_ORDER,
    EXTRA_MEMORY,
    CRASH,
    FAULTS
} fault;

static int64_t apply_with_fault(struct model *model, const struct operation *op, struct text *out) {
    int64_t answer = model_apply(model, op, out);
    if (fault == WRONG_TEXT && op->code == OP_PRINT)
        text_putc(out, ' ');
    if (op->code != OP_CLEAR_DEADS)
        return answer + (fault == WRONG_ANSWER && op->code == OP_FIND_TIE);
    struct mir_instr *instr = model->instrs[0];
    if (fault == LOST_FLAG)
        instr->operands[1].flags = 0;
    if (fault == LOST_TIE)
        mir_untie(instr, 0);
    if (fault == WRONG_VALUE)
        instr->operands[2].imm++;
    if (fault == LIST_ORDER)
        mir_set_operand(&instr->operands[1], instr->operands[1]);
    if (fault == INSTR_ORDER) {
        mir_remove(instr);
        mir_insert(model->function->first, NULL, instr);
    }
    if (fault == EXTRA_MEMORY)
        mir_add_memory(model->function, instr, "(load (s32))");
    if (fault == CRASH)
        guard_abandon("planted");
    return answer;
}

// The sequence meets a known defect first, which must not hide the fault.
static void each_planted_fault_is_caught(void **state) {
    (void)state;
    static const char *const symptoms[FAULTS] = {
        "find-tie: the answers differ",
        "print: the answers differ",
        "clear-deads: the operand flags differ",
        "clear-deads: the ties differ",
        "clear-deads: the operands differ",
        "clear-deads: the use-def lists differ",
        "clear-deads: the instruction orders differ",
        "clear-deads: the memory operands differ",
        "fatal error: planted",
    };
    const struct sequence *sequence = parse(
        test_target("hexagon", NULL, NULL),
        "sequence s\ncreate i0, KILL\nnote i0, mmra, !5\nnote i0, cfi-type, 1\nadd i0, def %0\n"
        "add i0, killed %0\nadd i0, 5\ntie i0, 0, 1\nclone i1, i0\nclear-deads i0, %1\nfind-tie "
        "i0, 0\nprint i0\n");
    for (fault = 0; fault < FAULTS; fault++) {
        struct outcome outcome =
            lockstep_judge(&(struct lockstep){apply_with_fault, true}, &arena, sequence);
        assert_int_equal(outcome.verdict, fault == CRASH ? VERDICT_CRASH : VERDICT_DIVERGE);
        assert_int_equal(outcome.blame, BLAME_CORE);
        assert_null(outcome.defect);
        assert_string_equal(outcome.symptom, symptoms[fault]);
        assert_non_null(strstr(outcome.detail, " at operation "));
    }
    struct outcome sound = lockstep_judge(&(struct lockstep){model_apply}, &arena, sequence);
    assert_string_equal(sound.defect, "operands-mmra-overlaps-next-note");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_sequences_agree_and_reach_every_operation),
        cmocka_unit_test(text_reads_back_and_survives_deleting_lines),
        cmocka_unit_test(bad_text_is_refused_with_its_place),
        cmocka_unit_test(each_planted_fault_is_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
