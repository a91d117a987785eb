// What the subject `operands` cannot compare with LLVM: blocks, clones, and edits that LLVM
// forbids.
#include "core/mir/operands/identity.h"
#include "core/mir/print.h"
#include "tests/unit/harness.h"

static struct arena arena;

static struct mir_function *parse(const char *body) {
    return test_parse_body(&arena, test_target("hexagon", NULL, NULL), body);
}

static const char *body_of(const struct mir_function *function) {
    struct text out = {0};
    mir_print_body(&out, function);
    return text_keep(&arena, &out);
}

static void a_clone_shares_nothing_that_can_be_edited(void **state) {
    (void)state;
    struct mir_function *original =
        parse("bb.3:\n liveins: $r0\n %0:intregs = COPY $r0\n"
              " J2_jumpt undef $p0, %bb.3, implicit-def $pc\nbb.1:\n KILL %0");
    const char *before = body_of(original);
    struct mir_function *copy = mir_function_clone(&arena, original);
    assert_string_equal(body_of(copy), before);
    assert_ptr_equal(copy->first->last->operands[1].block, copy->first);
    assert_ptr_equal(mir_unique_def(copy, mir_virtual(0)), copy->first->first);

    mir_replace_reg(copy, mir_virtual(0), mir_vreg_new(copy, NULL));
    mir_add_live_in(copy->first, mir_register_named(copy->target, "r1"));
    mir_block_erase(copy->last);
    assert_string_equal(body_of(original), before);
    assert_string_equal(body_of(copy), "  bb.3:\n    liveins: $r0, $r1\n    %1 = COPY $r0\n"
                                       "    J2_jumpt undef $p0, %bb.3, implicit-def $pc\n");
    assert_null(mir_first_reference(copy, mir_virtual(1))->references.next);
}

static void successors_are_listed_once_the_instructions_do_not_imply_them(void **state) {
    (void)state;
    struct mir_function *function = parse("bb.0:\nbb.1:\nbb.2:");
    mir_remove_edge(function->first, function->first->next);
    mir_add_edge(function->first->next, function->first);
    assert_string_equal(
        body_of(function),
        "  bb.0:\n    successors:\n  bb.1:\n    successors: %bb.2, %bb.0\n  bb.2:\n");
}

static void ties_follow_operands_that_move(void **state) {
    (void)state;
    struct mir_function *function =
        parse("bb.0:\n KILL 1, implicit-def $r0, implicit $r0(tied-def 1)");
    struct mir_instr *instr = function->first->first;
    mir_add_operand(function, instr, mir_imm(2));
    mir_add_operand(function, instr, mir_imm(3));
    mir_remove_operand(instr, 0);
    assert_string_equal(body_of(function),
                        "  bb.0:\n    KILL 2, 3, implicit-def $r0, implicit $r0(tied-def 2)\n");
    assert_int_equal(instr->operands[2].tie, 4);
}

static void building_puts_the_opcodes_implicit_operands_first(void **state) {
    (void)state;
    struct mir_function *function = parse("bb.0:\n A2_nop");
    mir_reg r0 = mir_register_named(function->target, "r0");
    struct mir_instr *jump =
        MIR_BUILD(function->first, NULL, mir_opcode_named(function->target, "J2_jumpr"),
                  mir_reg_operand(r0, 0, MIR_IMPLICIT), mir_use(r0));
    assert_string_equal(body_of(function),
                        "  bb.0:\n    A2_nop\n    J2_jumpr $r0, implicit-def $pc, implicit $r0\n");
    assert_ptr_equal(mir_first_terminator(function->first), jump);
}

static void different_instructions_hash_differently(void **state) {
    (void)state;
    struct mir_function *function =
        parse("bb.0:\n KILL\n KILL 0\n KILL 0, 1\n KILL 1, 0\n KILL $r0\n $r0 = KILL\n"
              " KILL %0\n KILL %0.isub_lo\n KILL %bb.0\n KILL @a\n KILL @b\n COPY 0");
    MIR_EACH_INSTR (a, function->first)
        for (const struct mir_instr *b = a->next; b; b = b->next)
            assert_int_not_equal(mir_hash_instr(function->target, a),
                                 mir_hash_instr(function->target, b));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clone_shares_nothing_that_can_be_edited),
        cmocka_unit_test(successors_are_listed_once_the_instructions_do_not_imply_them),
        cmocka_unit_test(ties_follow_operands_that_move),
        cmocka_unit_test(building_puts_the_opcodes_implicit_operands_first),
        cmocka_unit_test(different_instructions_hash_differently),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
