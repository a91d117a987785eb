// Each analysis is checked against its textbook definition, worked out by brute force on random
// functions, and then run on a function large enough to show recursion or quadratic time.

#include "tests/unit/harness.h"

#include "core/analysis/liveness.h"
#include "core/analysis/loops.h"
#include "core/mir/instr.h"
#include "core/support/rng.h"

enum { ROUNDS = 300, BLOCKS = 12, HUGE_DEPTH = 50000 };
typedef uint32_t block_set;

struct fixture {
    struct arena arena;
    struct mir_target *target;
    struct mir_function *function;
    struct mir_block *blocks[BLOCKS];
    struct rng rng;
};

static int set_up(void **state) {
    static struct fixture fixture;
    fixture = (struct fixture){.target = test_target("amdgcn", "gfx900", NULL), .rng = {1}};
    *state = &fixture;
    return 0;
}

static int tear_down(void **state) {
    arena_free(&((struct fixture *)*state)->arena);
    return 0;
}

// Self-loops, irreducible cycles and unreachable blocks all occur.
static void make_random_graph(struct fixture *fixture) {
    arena_reset(&fixture->arena);
    fixture->function = mir_function_new(&fixture->arena, fixture->target, "f");
    for (uint32_t i = 0; i < BLOCKS; i++)
        fixture->blocks[i] = mir_block_new(fixture->function, NULL);
    for (uint32_t i = 0; i < BLOCKS; i++) {
        if (i + 1 < BLOCKS && rng_below(&fixture->rng, 8))
            mir_add_edge(fixture->blocks[i], fixture->blocks[i + 1]);
        while (!rng_below(&fixture->rng, 3))
            mir_add_edge(fixture->blocks[i], fixture->blocks[rng_below(&fixture->rng, BLOCKS)]);
    }
}

static block_set only(uint32_t number) {
    return 1U << number;
}

static block_set reached_from(const struct fixture *fixture, block_set start, block_set avoided) {
    block_set reached = start & ~avoided;
    for (uint32_t step = 0; step < BLOCKS * BLOCKS; step++)
        if (reached & only(step % BLOCKS))
            LIST_EACH (edge, &fixture->blocks[step % BLOCKS]->successors)
                reached |= only(edge->block->number) & ~avoided;
    return reached;
}

static block_set dominated_by(const struct fixture *fixture, uint32_t number) {
    return reached_from(fixture, only(0), 0) & ~reached_from(fixture, only(0), only(number));
}

static void reverse_postorder_puts_dominators_first(void **state) {
    struct fixture *fixture = *state;
    for (int round = 0; round < ROUNDS; round++) {
        make_random_graph(fixture);
        struct block_order order = order_blocks(&fixture->arena, fixture->function);
        block_set seen = 0;
        for (uint32_t i = 0; i < order.count; i++) {
            uint32_t number = order.reverse_postorder[i]->number;
            assert_int_equal(seen & dominated_by(fixture, number), 0);
            seen |= only(number);
        }
        assert_int_equal(seen, reached_from(fixture, only(0), 0));
    }
}

static void a_dominator_lies_on_every_path(void **state) {
    struct fixture *fixture = *state;
    for (int round = 0; round < ROUNDS; round++) {
        make_random_graph(fixture);
        struct dominators tree = find_dominators(&fixture->arena, fixture->function);
        for (uint32_t above = 0; above < BLOCKS; above++) {
            block_set expected = dominated_by(fixture, above);
            MIR_EACH_BLOCK (below, fixture->function) {
                bool is_below = expected & only(below->number);
                assert_int_equal(dominates(&tree, fixture->blocks[above], below), is_below);
                const struct mir_block *parent = immediate_dominator(&tree, below);
                if (below->number != above)
                    assert_int_equal(parent && (expected & only(parent->number)), is_below);
            }
        }
    }
}

static block_set natural_loop(const struct fixture *fixture, uint32_t header) {
    block_set inside = dominated_by(fixture, header), latches = 0;
    LIST_EACH (predecessor, &fixture->blocks[header]->predecessors)
        latches |= only((*predecessor)->number) & inside;
    block_set body = latches ? only(header) : 0;
    for (uint32_t number = 0; number < BLOCKS; number++)
        if (reached_from(fixture, only(number), only(header)) & latches)
            body |= only(number) & inside;
    return body;
}

static void a_loop_is_what_reaches_its_back_edges(void **state) {
    struct fixture *fixture = *state;
    for (int round = 0; round < ROUNDS; round++) {
        make_random_graph(fixture);
        struct dominators tree = find_dominators(&fixture->arena, fixture->function);
        struct loops loops = find_loops(&fixture->arena, fixture->function, &tree);
        uint32_t depths[BLOCKS] = {0};
        MIR_EACH_BLOCK (header, fixture->function) {
            block_set body = natural_loop(fixture, header->number);
            const struct loop *loop = loop_of(&loops, header);
            assert_int_equal(loop && loop->header == header, body != 0);
            for (uint32_t number = 0; body && number < BLOCKS; number++) {
                bool inside = body & only(number);
                assert_int_equal(loop_contains(&loops, loop, fixture->blocks[number]), inside);
                depths[number] += inside;
            }
        }
        MIR_EACH_BLOCK (block, fixture->function) {
            const struct loop *loop = loop_of(&loops, block);
            assert_int_equal(loop ? loop->depth : 0, depths[block->number]);
        }
    }
}

// Ways to name a register of two halves: all of it, its low half, its high half.
enum { WHOLE, LOW, HIGH, VIEWS };

struct pair {
    struct mir_operand views[VIEWS];
    mir_lanes lanes[VIEWS];
};

static void add_random_accesses(struct fixture *fixture, const struct pair *pair) {
    static const uint16_t flags[] = {0, 0, MIR_UNDEF, MIR_DEF, MIR_DEF, MIR_DEF | MIR_UNDEF};
    const struct mir_opcode *opcode = mir_generic_opcode(fixture->target, MIR_KILL);
    MIR_EACH_BLOCK (block, fixture->function) {
        while (rng_below(&fixture->rng, 3)) {
            struct mir_operand operands[2];
            uint32_t count = rng_below(&fixture->rng, 3);
            for (uint32_t i = 0; i < count; i++) {
                operands[i] = pair->views[rng_below(&fixture->rng, VIEWS)];
                operands[i].flags = flags[rng_below(&fixture->rng, COUNT_OF(flags))];
            }
            mir_build(block, NULL, opcode, operands, count);
        }
    }
}

static mir_lanes step_back(const struct pair *pair, const struct mir_instr *instr, mir_lanes live) {
    mir_lanes read = 0;
    MIR_EACH_OPERAND (operand, instr) {
        uint32_t view = WHOLE;
        while (pair->views[view].reg != operand->reg || pair->views[view].subreg != operand->subreg)
            view++;
        if (operand->flags == 0)
            read |= pair->lanes[view];
        else if (mir_is_def(operand))
            live &= operand->subreg && (operand->flags & MIR_UNDEF) ? 0 : ~pair->lanes[view];
    }
    return live | read;
}

static void check_liveness(struct fixture *fixture, const struct pair *pair) {
    add_random_accesses(fixture, pair);
    struct liveness *liveness = liveness_new(&fixture->arena, fixture->function, LIVENESS_BY_LANE);
    mir_reg reg = pair->views[WHOLE].reg;
    mir_lanes live_in[BLOCKS] = {0};
    for (uint32_t sweep = 0; sweep <= BLOCKS; sweep++) {
        bool settled = sweep == BLOCKS;
        MIR_EACH_BLOCK (block, fixture->function) {
            mir_lanes live = 0;
            LIST_EACH (edge, &block->successors)
                live |= live_in[edge->block->number];
            assert_true(!settled || live_out_of(liveness, reg, block) == live);
            MIR_EACH_INSTR_REVERSE (instr, block) {
                assert_true(!settled || live_after(liveness, reg, instr) == live);
                live = step_back(pair, instr, live);
                assert_true(!settled || live_before(liveness, reg, instr) == live);
            }
            assert_true(!settled || live_into(liveness, reg, block) == live);
            live_in[block->number] = live;
        }
    }
}

static void virtual_registers_live_by_lane(void **state) {
    struct fixture *fixture = *state;
    const struct mir_class *wide = mir_class_named(fixture->target, "vreg_64");
    uint32_t low = mir_subreg_named(fixture->target, "sub0");
    uint32_t high = mir_subreg_named(fixture->target, "sub1");
    for (int round = 0; round < ROUNDS; round++) {
        make_random_graph(fixture);
        mir_reg reg = mir_vreg_new(fixture->function, wide);
        struct pair pair = {
            {mir_use(reg), mir_reg_operand(reg, low, 0), mir_reg_operand(reg, high, 0)},
            {wide->lanes, mir_subreg(fixture->target, low)->lanes,
             mir_subreg(fixture->target, high)->lanes}};
        check_liveness(fixture, &pair);
    }
}

static void physical_registers_live_by_unit(void **state) {
    struct fixture *fixture = *state;
    // Each 32-bit register has two units, one for each of its 16-bit halves.
    struct pair pair = {{mir_use(mir_register_named(fixture->target, "vgpr4_vgpr5")),
                         mir_use(mir_register_named(fixture->target, "vgpr4")),
                         mir_use(mir_register_named(fixture->target, "vgpr5"))},
                        {0xf, 0x3, 0xc}};
    for (int round = 0; round < ROUNDS; round++) {
        make_random_graph(fixture);
        check_liveness(fixture, &pair);
    }
}

static void a_partial_def_reads_the_whole_register(void **state) {
    struct fixture *fixture = *state;
    struct mir_function *function =
        test_parse_body(&fixture->arena, fixture->target,
                        "bb.0:\n"
                        "  undef %0.sub0:vreg_64 = V_MOV_B32_e32 1, implicit $exec\n"
                        "  %0.sub0:vreg_64 = V_MOV_B32_e32 2, implicit $exec\n"
                        "  S_ENDPGM 0, implicit %0.sub0\n");
    const struct mir_instr *first = function->first->first;
    mir_reg reg = first->operands[0].reg;
    struct liveness *by_lane = liveness_new(&fixture->arena, function, LIVENESS_BY_LANE);
    struct liveness *whole = liveness_new(&fixture->arena, function, LIVENESS_BY_REGISTER);
    assert_false(live_after(by_lane, reg, first));
    assert_true(live_after(whole, reg, first));

    const struct live_point *source = live_source_before(whole, reg, function->first->last);
    assert_ptr_equal(source, live_def_at(whole, reg, first->next));
    assert_ptr_equal(source->source->instr, first);
}

static void a_phi_reads_on_its_edge_and_debug_values_do_not_read(void **state) {
    struct fixture *fixture = *state;
    struct mir_function *function = test_parse_body(&fixture->arena, fixture->target,
                                                    "bb.0:\n"
                                                    "  successors: %bb.1\n"
                                                    "  %0:sreg_32 = S_MOV_B32 0\n"
                                                    "bb.1:\n"
                                                    "  successors: %bb.1\n"
                                                    "  %1:sreg_32 = PHI %0, %bb.0, %2, %bb.1\n"
                                                    "  %2:sreg_32 = COPY %1\n"
                                                    "  DBG_VALUE %0, $noreg, !4, !DIExpression()\n"
                                                    "  S_BRANCH %bb.1\n");
    struct liveness *liveness = liveness_new(&fixture->arena, function, LIVENESS_BY_LANE);
    const struct mir_operand *phi = function->last->first->operands;
    assert_true(live_out_of(liveness, phi[1].reg, function->first));
    assert_false(live_into(liveness, phi[1].reg, function->last));
    assert_true(live_out_of(liveness, phi[3].reg, function->last));
    assert_false(live_out_of(liveness, phi[3].reg, function->first));
}

static void a_very_deep_nest_of_loops_is_analysed(void **state) {
    struct fixture *fixture = *state;
    struct mir_function *function = mir_function_new(&fixture->arena, fixture->target, "f");
    struct mir_block *header = mir_block_new(function, NULL), *latch = header;
    const struct mir_block *innermost = header;
    for (uint32_t depth = 1; depth < HUGE_DEPTH; depth++) {
        mir_add_edge(header, mir_block_new(function, NULL));
        innermost = latch = header = function->last;
    }
    for (; header; header = header->previous) {
        mir_add_edge(latch, mir_block_new(function, NULL));
        latch = function->last;
        mir_add_edge(latch, header);
    }
    mir_reg reg = mir_vreg_new(function, mir_class_named(fixture->target, "vgpr_32"));
    const struct mir_opcode *opcode = mir_generic_opcode(fixture->target, MIR_KILL);
    MIR_BUILD(function->first, NULL, opcode, mir_def(reg));
    MIR_BUILD(function->last, NULL, opcode, mir_use(reg));

    struct dominators tree = find_dominators(&fixture->arena, function);
    struct loops loops = find_loops(&fixture->arena, function, &tree);
    assert_true(dominates(&tree, innermost, function->last));
    assert_int_equal(loop_of(&loops, innermost)->depth, HUGE_DEPTH);
    assert_true(
        live_into(liveness_new(&fixture->arena, function, LIVENESS_BY_LANE), reg, innermost));
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(reverse_postorder_puts_dominators_first),
        TEST(a_dominator_lies_on_every_path),
        TEST(a_loop_is_what_reaches_its_back_edges),
        TEST(virtual_registers_live_by_lane),
        TEST(physical_registers_live_by_unit),
        TEST(a_partial_def_reads_the_whole_register),
        TEST(a_phi_reads_on_its_edge_and_debug_values_do_not_read),
        TEST(a_very_deep_nest_of_loops_is_analysed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
