#include "core/mir/instr.h"
#include "core/mir/parse.h"
#include "core/mir/print.h"
#include "fuzz/subjects/subject.h"
#include "oracles/llvm/target.h"
#include "tests/unit/harness.h"

#define FUNCTION(body) "name: f\nbody: |\n  bb.0:\n    " body "\n"

static struct arena arena;
static struct error error;
static struct mir_module module;

static struct mir_target *wave32(void) {
    return test_target("amdgcn", "gfx1030", NULL);
}

static bool parse(struct mir_target *target, const char *text) {
    struct source source = {"f.mir", text, strlen(text)};
    struct mir_parse_options options = {target, llvm_retarget, .strict = true};
    return mir_parse(&arena, &source, &options, &module, &error);
}

static const char *print(struct mir_function *const *functions, size_t count) {
    struct text out = {0};
    mir_print_module(&out, functions, count);
    return text_keep(&arena, &out);
}

static const char *repeat(const char *start, const char *piece, int count) {
    struct text out = {0};
    text_puts(&out, start);
    for (int i = 0; i < count; i++)
        text_printf(&out, piece, i);
    return text_keep(&arena, &out);
}

static void errors_give_their_place_and_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"# nothing\n", "1:1: the file has no machine function"},
        {"name: [\n", "1:7: expected the function's name"},
        {"name: f\nstack: { a\n", "3:1: bad YAML: did not find expected ',' or '}'"},
        {"name: f\xff\n", "1:8: bad YAML: invalid leading UTF-8 octet"},
        {"name: f\n\t# fine\n\t\nstack:\n\t- a\n", "5:1: YAML is indented with spaces"},
        {"body: |\n", "1:1: the function has no 'name:'"},
        {"name: f\nname: g\n", "2:1: the function has 'name' twice"},
        {"name: f\n---\nname: f\n", "3:7: function 'f' is defined twice"},
        {"--- |\n  define void @g() { ret void }\n---\nname: f\n",
         "4:7: the IR has no function 'f'"},
        {"name: f\nregisters:\n- { id: 1 }\n", "3:11: expected a register, such as"},
        {"name: f\nregisters: [{id: 1, class: _}, {id: 1, class: _}]\n",
         "2:32: %1 is listed twice"},
        {"name: f\nbody: |\n  S_NOP 0\n", "3:3: expected a block label"},
        {FUNCTION("S_NOPE 0"), "4:5: unknown opcode 'S_NOPE' for amdgcn"},
        {FUNCTION("$vgpr0 = COPY $x"), "4:20: unknown register 'x'"},
        {FUNCTION("%0:vgpr_32 = COPY %0.top"), "4:26: unknown sub-register index 'top'"},
        {FUNCTION("%0:wide = IMPLICIT_DEF"), "4:5: %0 has the unknown register class 'wide'"},
        {FUNCTION("KILL %a"), "4:10: %a has no register class and no type"},
        {FUNCTION("%0:vgpr_32 = COPY %0:sreg_32"),
         "4:26: the register's class is 'vgpr_32' elsewhere"},
        {FUNCTION("%0:_(s32) = COPY %0(s64)"), "4:24: the register's type is 's32' elsewhere"},
        {FUNCTION("$vgpr0 = V_MOV_B32_e32 0"),
         "4:29: V_MOV_B32_e32 lacks its operand 'implicit $exec'"},
        {FUNCTION("S_BRANCH %bb.4"), "4:14: %bb.4 is not defined"},
        {FUNCTION("bb.0:"), "4:5: bb.0 is defined twice"},
        {FUNCTION("KILL $vgpr0 $vgpr1"), "4:17: expected ',', found '$vgpr1'"},
        {FUNCTION("KILL @g $vgpr1"), "4:13: expected ',', found '$vgpr1'"},
        {FUNCTION("KILL dead $vgpr0"), "4:10: a use cannot be 'dead'"},
        {FUNCTION("KILL $vgpr0(tied-def 0)"), "4:16: operand 0 is not a def"},
        {FUNCTION("KILL 18446744073709551616"), "4:10: an integer may be at most"},
        {FUNCTION("KILL &\"a"), "4:11: this quote is not closed"},
        {FUNCTION("KILL :: (load (s32)"), "4:13: '(' is not closed"},
        {FUNCTION("BUNDLE {"), "4:12: this bundle is not closed"},
        {FUNCTION("KILL %1000001"), "4:11: a register number may be at most 1000000"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_false(parse(wave32(), cases[i][0]));
        const char *expected = arena_printf(&arena, "f.mir:%s", cases[i][1]);
        assert_string_equal(arena_strndup(&arena, error.message, strlen(expected)), expected);
    }
}

static void input_past_a_limit_is_refused(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {repeat("name: f\nstack: ", "[", 100000), "may nest 64 levels"},
        {repeat("name: f\nbody: |\n bb.0:\n  KILL 0", ", %d", MIR_WRITTEN_OPERAND_LIMIT),
         "30000 operands"},
        {repeat("", "---\nname: f%d\nbody: |\n bb.1000000:\n", 100), "too many gaps"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_false(parse(wave32(), cases[i][0]));
        assert_non_null(strstr(error.message, cases[i][1]));
    }
}

static void what_the_text_leaves_unsaid_is_filled_in(void **state) {
    (void)state;
    assert_true(parse(
        wave32(), FUNCTION("%x:vgpr_32 = V_MAC_F32_e32 implicit $mode, 1, %x, %5, implicit $exec\n"
                           "    S_CBRANCH_VCCZ %bb.1, implicit $vcc\n"
                           "  bb.2:\n    S_ENDPGM 0\n  bb.1:\n"
                           "registers: [{id: 5, class: vgpr_32}]")));
    const struct mir_function *function = module.functions.items[0];
    const struct mir_block *entry = function->first;
    const struct mir_operand *operands = entry->first->operands;
    assert_int_equal(operands[0].reg, mir_virtual(6));
    assert_int_equal(operands[3].tie, 1);
    assert_true(mir_is_implicit(&operands[4]));
    assert_int_equal(entry->last->operands[1].reg, mir_register_named(wave32(), "vcc_lo"));
    assert_int_equal(entry->last->line, 5);
    assert_int_equal(entry->successors.count, 2);
    assert_int_equal(entry->successors.items[0].block->number, 1);
    assert_int_equal(entry->successors.items[1].block->number, 2);
    assert_int_equal(entry->next->successors.count, 0);
    assert_int_equal(function->fields.count, 0);
    assert_non_null(strstr(print(module.functions.items, 1), "%bb.1, implicit $vcc\n"));
}

static void facts_come_from_the_ir(void **state) {
    (void)state;
    assert_true(parse(
        wave32(),
        "--- |\n"
        "  ; define void @f() optsize\n"
        "  define internal amdgpu_cs { i32 } @\"\\66\"(ptr byref({}) %a) noinline #3 align 4 { "
        "unreachable }\n"
        "  define void @g() { ret void }\n"
        "  attributes #3 = { \"a\"=\"optnone\" memory(argmem: read) \"target-cpu\"=\"gfx900\" }\n"
        "---\nname: f\n---\nname: g\n"));
    struct mir_function *f = module.functions.items[0], *g = module.functions.items[1];
    assert_string_equal(f->calling_convention, "amdgpu_cs");
    assert_string_equal(
        f->attributes, "noinline \"a\"=\"optnone\" memory(argmem: read) \"target-cpu\"=\"gfx900\"");
    assert_true(mir_has_attribute(f, "a") && mir_has_attribute(f, "target-cpu"));
    assert_false(mir_has_attribute(f, "optnone") || mir_has_attribute(f, "read"));
    assert_ptr_equal(g->target, wave32());
    assert_null(g->attributes);
    assert_non_null(strstr(print(&g, 1), "define available_externally amdgpu_cs"));
    assert_null(strstr(print(module.functions.items, 2), "available_externally"));
}

static void assert_same_operands(const struct mir_instr *a, const struct mir_instr *b) {
    assert_ptr_equal(a->opcode, b->opcode);
    assert_int_equal(a->operand_count, b->operand_count);
    for (uint32_t i = 0; i < a->operand_count; i++) {
        const struct mir_operand *left = &a->operands[i], *right = &b->operands[i];
        assert_true(left->kind == right->kind && left->flags == right->flags);
        assert_true(left->subreg == right->subreg && left->tie == right->tie);
        assert_true(!mir_is_immediate(left) || left->imm == right->imm);
        assert_true(!mir_is_virtual(left->reg) || left->reg == right->reg);
    }
}

static void assert_survives_printing(struct mir_function *function) {
    const char *text = print(&function, 1);
    assert_true(parse(function->target, text));
    assert_null(module.functions.items[0]->ir);
    assert_string_equal(print(module.functions.items, 1), text);
    const struct mir_block *read = module.functions.items[0]->first;
    MIR_EACH_BLOCK (block, function) {
        assert_int_equal(read->successors.count, block->successors.count);
        const struct mir_instr *twin = read->first;
        MIR_EACH_INSTR (instr, block) {
            assert_same_operands(instr, twin);
            twin = twin->next;
        }
        read = read->next;
    }
}

static void generated_functions_survive_printing(void **state) {
    (void)state;
    static const char *const names[] = {"gen-pred", "wqm"};
    struct rng rng = {1};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct session *session =
            session_open(subject_find(names[i], &error), &(struct settings){0}, &error);
        for (int round = 0; round < 500; round++) {
            uint8_t genome[1024];
            size_t size = genome_random(&rng, 30, genome, sizeof genome);
            arena_reset(&arena);
            assert_survives_printing(
                session_generate(session, &arena, "a 'name'", genome, size).body);
        }
        session_close(session);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_give_their_place_and_cause),
        cmocka_unit_test(input_past_a_limit_is_refused),
        cmocka_unit_test(what_the_text_leaves_unsaid_is_filled_in),
        cmocka_unit_test(facts_come_from_the_ir),
        cmocka_unit_test(generated_functions_survive_printing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
