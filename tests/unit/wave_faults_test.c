// Generated shaders, the C si-wqm and the wave interpreter together: right results pass, and
// execution alone soon catches each kind of fault put into them.
#include "core/amdgpu/isa.h"
#include "core/passes/wqm/wqm.h"
#include "fuzz/subjects/subject.h"
#include "oracles/exec/wave/wave.h"
#include "tests/unit/harness.h"

enum { CASES = 2000, SIZE = 50 };

// Spoils a result at one instruction that the pass added, and says whether it did.
typedef bool fault(const struct amdgpu *gpu, struct mir_instr *instr);

struct tally {
    uint32_t executed, spoiled, different, instructions;
};

static bool writes_exec_with(const struct amdgpu *gpu, const struct mir_instr *instr,
                             enum amdgpu_mask_op op) {
    return instr->opcode == gpu->mask_ops[op] && instr->operands[0].reg == gpu->exec;
}

static bool remove_if(bool condition, struct mir_instr *instr) {
    if (condition)
        mir_remove(instr);
    return condition;
}

static bool drop_wqm(const struct amdgpu *gpu, struct mir_instr *instr) {
    return remove_if(writes_exec_with(gpu, instr, AMDGPU_MASK_WQM), instr);
}

static bool store_in_wqm(const struct amdgpu *gpu, struct mir_instr *instr) {
    return remove_if(writes_exec_with(gpu, instr, AMDGPU_MASK_AND), instr);
}

static bool leave_strict_early(const struct amdgpu *gpu, struct mir_instr *instr) {
    struct mir_instr *last = instr->previous;
    if (amdgpu_role(gpu, instr) != AMDGPU_EXIT_STRICT_WWM || !amdgpu_is(last, AMDGPU_VALU))
        return false;
    mir_remove(instr);
    mir_insert(last->block, last, instr);
    return true;
}

static bool lose_scc(const struct amdgpu *gpu, struct mir_instr *instr) {
    return remove_if(mir_is(instr, MIR_COPY) && instr->operands[0].reg == gpu->scc, instr);
}

// XOR also flips the lanes that were not live.
static bool miscount_killed(const struct amdgpu *gpu, struct mir_instr *instr) {
    if (instr->opcode != gpu->mask_ops[AMDGPU_MASK_ANDN2] || instr->operands[1].reg != gpu->exec ||
        !mir_is_virtual(instr->operands[0].reg))
        return false;
    instr->opcode = gpu->mask_ops[AMDGPU_MASK_XOR];
    return true;
}

static bool spoil(struct mir_function *result, uint32_t first_new_id, fault *apply) {
    const struct amdgpu *gpu = amdgpu_of(result->target);
    bool spoiled = false;
    MIR_EACH_BLOCK (block, result)
        MIR_EACH_INSTR_SAFE (instr, block)
            spoiled |= instr->id >= first_new_id && apply(gpu, instr);
    return spoiled;
}

static void run_case(struct arena *arena, const struct mir_function *input, fault *apply,
                     struct tally *tally) {
    tally->instructions += mir_count_instrs(input);
    struct mir_function *result = mir_function_clone(arena, input);
    wqm_pass.run(result, &(struct pass_run){0});
    if (apply && !spoil(result, input->instr_limit, apply))
        return;
    tally->spoiled++;
    struct exec_report report = {0};
    const struct behaviour *expected = wqm_interpreter.observe(arena, input, EFFORT_QUICK, &report);
    tally->executed += expected != NULL;
    tally->different +=
        expected && wqm_interpreter.compare(arena, expected, result, &report) != EXEC_SAME;
}

static struct tally run_cases(fault *apply) {
    struct error error;
    const struct subject *subject = subject_find("wqm", &error);
    struct session *session = session_open(subject, &(struct settings){0}, &error);
    assert_non_null(session);
    uint32_t genes = subject_genes_for_size(subject, SIZE);
    uint8_t *genome = arena_alloc(&session->arena, genome_capacity(genes));
    struct arena arena = {0};
    struct rng rng = {1};
    struct tally tally = {0};
    for (uint32_t i = 0; i < CASES; i++) {
        size_t size = genome_random(&rng, genes, genome, genome_capacity(genes));
        run_case(&arena, session_generate(session, &arena, "f", genome, size).body, apply, &tally);
        arena_reset(&arena);
    }
    arena_free(&arena);
    session_close(session);
    return tally;
}

static void right_results_pass(void **state) {
    (void)state;
    struct tally tally = run_cases(NULL);
    assert_int_equal(tally.different, 0);
    assert_in_range(tally.executed, CASES * 95 / 100, CASES);
    assert_in_range(tally.instructions / CASES, SIZE * 9 / 10, SIZE * 11 / 10);
}

// Many a spoiled result is still right, as when nothing reads the value.
static void each_fault_is_caught(void **state) {
    (void)state;
    static fault *const faults[] = {drop_wqm, store_in_wqm, leave_strict_early, lose_scc,
                                    miscount_killed};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        struct tally tally = run_cases(faults[i]);
        print_message("fault %zu: caught in %u of %u cases\n", i, tally.different, tally.spoiled);
        assert_in_range(tally.different, 5, tally.spoiled);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(right_results_pass),
        cmocka_unit_test(each_fault_is_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
