#include "oracles/guard.h"
#include "oracles/symptom.h"
#include "tests/unit/harness.h"

#include <signal.h>
#include <sys/mman.h>

__attribute__((noinline, no_sanitize("address", "undefined"))) static void write_to(void *place) {
    *(volatile int *)place = 1;
}

static void spin(void *going) {
    while (*(volatile bool *)going)
        continue;
}

enum { HOARD_SIZE = 2000 << 20, PAGE = 4096 };

// Ends by itself, should the guard not stop it.
static void hoard(void *memory) {
    for (size_t offset = 0; offset < HOARD_SIZE; offset += PAGE)
        for (int i = 0; i < PAGE; i += 2)
            ((volatile char *)memory)[offset + i] = 1;
}

static void give_up(void *reason) {
    guard_abandon(reason);
}

__attribute__((noinline)) static void recurse(void *going) {
    volatile char frame[256] = {0};
    if (*(volatile bool *)going)
        recurse(going);
    frame[1] = frame[0];
}

static void a_fault_names_its_function_and_the_next_call_works(void **state) {
    (void)state;
    struct guard_failure failure;
    assert_false(guard_run(write_to, NULL, &failure));
    assert_int_equal(failure.verdict, VERDICT_CRASH);
    assert_true(symptom_matches(failure.symptom, "SIGSEGV in write_to*"));

    int written = 0;
    assert_true(guard_run(write_to, &written, &failure));
    assert_int_equal(written, 1);
}

static void a_stack_overflow_is_a_crash(void **state) {
    (void)state;
    struct guard_failure failure;
    assert_false(guard_run(recurse, &(bool){true}, &failure));
    assert_true(symptom_matches(failure.symptom, "SIGSEGV*"));
}

static void a_loop_is_a_hang(void **state) {
    (void)state;
    struct guard_failure failure;
    guard_set_time_limit(0.1);
    assert_false(guard_run(spin, &(bool){true}, &failure));
    guard_set_time_limit(10);
    assert_int_equal(failure.verdict, VERDICT_HANG);
}

static void runaway_memory_is_a_hang(void **state) {
    (void)state;
    struct guard_failure failure;
    void *memory =
        mmap(NULL, HOARD_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_ptr_not_equal(memory, MAP_FAILED);
    guard_set_time_limit(1000);
    assert_false(guard_run(hoard, memory, &failure));
    assert_int_equal(failure.verdict, VERDICT_HANG);
    munmap(memory, HOARD_SIZE);
}

static void a_fatal_error_loses_its_numbers(void **state) {
    (void)state;
    struct guard_failure failure;
    assert_false(guard_run(give_up, "cannot use %12 in V_MOV_B32\nmore", &failure));
    assert_string_equal(failure.symptom, "fatal error: cannot use %N in V_MOV_B32");
}

static void logs_give_symptoms(void **state) {
    (void)state;
    struct arena arena = {0};
    const char *dump =
        "Stack dump:\n0.\tProgram arguments: llc\n"
        " #0 0x00007f01 llvm::sys::PrintStackTrace(llvm::raw_ostream&, int) (/lib/x.so+0x1)\n"
        " #1 0x00007f02 (/lib/libc.so.6+0x3c050)\n"
        " #2 0x00007f03 void llvm::Range<int, long>::find(int) const (/lib/x.so+0x2)\n"
        " #3 0x00007f04 (anonymous namespace)::Pass::run(llvm::MachineFunction&) a.cpp:0:0\n";
    assert_string_equal(symptom_of_crash_log(&arena, dump, SIGSEGV),
                        "SIGSEGV in Range::find < Pass::run");
    assert_string_equal(symptom_of_verifier_log(&arena, "x\n*** Bad machine code: Bad %3 ***\n"),
                        "Bad %N");
    assert_null(symptom_of_crash_log(&arena, "all is well\n", 0));
    assert_null(symptom_of_verifier_log(&arena, "all is well\n"));
    arena_free(&arena);
}

// cmocka puts in its own signal handlers around each test, so these run without it.
int main(void) {
    a_fault_names_its_function_and_the_next_call_works(NULL);
    a_stack_overflow_is_a_crash(NULL);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loop_is_a_hang),
        cmocka_unit_test(runaway_memory_is_a_hang),
        cmocka_unit_test(a_fatal_error_loses_its_numbers),
        cmocka_unit_test(logs_give_symptoms),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
