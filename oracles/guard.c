#include "oracles/guard.h"

#include "core/support/list.h"
#include "oracles/llvm/symbols.h"
#include "oracles/symptom.h"

#include <execinfo.h>
#include <pthread.h>
#include <sanitizer/lsan_interface.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/time.h>

enum {
    TICKS_PER_SECOND = 20,
    GRACE_TICKS = 40,
    GROWTH_LIMIT_KB = 1 << 20,
    MAX_FRAMES = 12,
};

static const int fault_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};

// Signal handlers can reach only what is global.
static struct {
    bool installed, ticking;
    struct sigaction previous[NSIG];
    volatile sig_atomic_t active, ticks;
    int tick_limit;
    long first_peak_kb; // the process's peak memory at the call's second tick
    uint64_t failures;

    sigjmp_buf escape;
    int signal; // that ended the call; 0 for guard_abandon
    void *frames[MAX_FRAMES];
    int frame_count;
    char reason[sizeof(struct guard_failure){0}.reason];
} guard = {.tick_limit = 10 * TICKS_PER_SECOND + 1};

__attribute__((noreturn)) static void escape(int signal) {
    guard.active = false;
    guard.signal = signal;
    siglongjmp(guard.escape, 1);
}

static void on_fault(int signal) {
    if (!guard.active) {
        sigaction(signal, &guard.previous[signal], NULL);
        if (signal == SIGABRT || signal == SIGTRAP || guard.previous[signal].sa_handler == SIG_DFL)
            raise(signal); // otherwise the faulting instruction runs again
        return;
    }
    // The walk may fault on a ruined stack, and come back here.
    if (!guard.signal) {
        guard.signal = signal;
        guard.frame_count = backtrace(guard.frames, MAX_FRAMES);
    }
    escape(guard.signal);
}

static bool is_in_program(const void *address) {
    extern const char etext[];
    return (const char *)address < etext;
}

// A handler's stack starts with the handler itself, and then the C library's trampoline.
static int find_interrupted_frame(void *const *frames, int count) {
    int index = 0;
    while (index < count && is_in_program(frames[index]))
        index++;
    return index + 1;
}

// A loop that allocates could exhaust the machine long before the time limit. Most calls meet at
// most one tick, and are not measured.
static bool has_run_away(void) {
    struct rusage usage;
    if (guard.ticks < 2 || getrusage(RUSAGE_SELF, &usage) != 0)
        return false;
    if (guard.ticks == 2)
        guard.first_peak_kb = usage.ru_maxrss;
    return usage.ru_maxrss - guard.first_peak_kb > GROWTH_LIMIT_KB;
}

// Leaving in the middle of malloc would ruin the heap, so wait for a tick outside the C library.
static void on_tick(int signal) {
    if (!guard.active)
        return;
    guard.ticks++;
    if (guard.ticks <= guard.tick_limit && has_run_away())
        guard.ticks = guard.tick_limit + 1;
    if (guard.ticks <= guard.tick_limit)
        return;
    void *frames[MAX_FRAMES];
    int count = backtrace(frames, MAX_FRAMES), interrupted = find_interrupted_frame(frames, count);
    if ((interrupted < count && is_in_program(frames[interrupted])) ||
        guard.ticks > guard.tick_limit + GRACE_TICKS)
        escape(signal);
}

static void note_timer_lost(void) {
    guard.ticking = false;
}

static void install_handlers(void) {
    static char handler_stack[1 << 16]; // so that a stack overflow is caught too
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
    backtrace(guard.frames, 1); // its first call allocates

    struct sigaction action = {.sa_handler = on_fault, .sa_flags = SA_ONSTACK | SA_NODEFER};
    for (size_t i = 0; i < COUNT_OF(fault_signals); i++)
        sigaction(fault_signals[i], &action, &guard.previous[fault_signals[i]]);
    action = (struct sigaction){.sa_handler = on_tick, .sa_flags = SA_RESTART | SA_NODEFER};
    sigaction(SIGPROF, &action, NULL);
    pthread_atfork(NULL, NULL, note_timer_lost);
    guard.installed = true;
}

// The timer runs all the time, so that a guarded call needs no system call.
static void start_ticking(void) {
    if (!guard.installed)
        install_handlers();
    struct timeval tick = {.tv_usec = 1000000 / TICKS_PER_SECOND};
    setitimer(ITIMER_PROF, &(struct itimerval){tick, tick}, NULL);
    guard.ticking = true;
}

static struct text describe_stack(void) {
    struct stack_symptom stack = stack_symptom_start(guard.signal);
    int first = find_interrupted_frame(guard.frames, guard.frame_count);
    for (int i = first; i < guard.frame_count; i++) {
        // A return address may lie just past the end of its function.
        const char *function = llvm_function_at((char *)guard.frames[i] - (i > first));
        if (function && !stack_symptom_add(&stack, function))
            break;
    }
    return stack.text;
}

static void describe_failure(struct guard_failure *failure) {
    struct text symptom = {0};
    if (guard.signal == SIGPROF)
        text_puts(&symptom, "no progress");
    else if (guard.signal)
        symptom = describe_stack();
    else
        symptom_add_fatal_error(&symptom, guard.reason);
    failure->verdict = guard.signal == SIGPROF ? VERDICT_HANG : VERDICT_CRASH;
    snprintf(failure->symptom, sizeof failure->symptom, "%s", symptom.chars);
    snprintf(failure->reason, sizeof failure->reason, "%s", guard.signal ? "" : guard.reason);
    text_free(&symptom);
}

// An abandoned call leaks by design.
static void expect_leaks(bool expected __attribute__((unused))) {
#if __has_feature(address_sanitizer)
    (expected ? __lsan_disable : __lsan_enable)();
#endif
}

bool guard_run(void (*work)(void *argument), void *argument, struct guard_failure *failure) {
    if (!guard.ticking)
        start_ticking();
    expect_leaks(true);
    if (sigsetjmp(guard.escape, false)) {
        expect_leaks(false);
        guard.failures++;
        describe_failure(failure);
        return false;
    }
    guard.signal = guard.frame_count = guard.ticks = 0;
    guard.active = true;
    work(argument);
    guard.active = false;
    expect_leaks(false);
    return true;
}

void guard_abandon(const char *reason) {
    if (!guard.active) {
        fprintf(stderr, "mirfuzz: fatal error in LLVM: %s\n", reason);
        abort();
    }
    snprintf(guard.reason, sizeof guard.reason, "%s", reason);
    escape(0);
}

void guard_set_time_limit(double seconds) {
    guard.tick_limit = (int)(seconds * TICKS_PER_SECOND) + 1;
}

double guard_time_limit(void) {
    return (double)(guard.tick_limit - 1) / TICKS_PER_SECOND;
}

uint64_t guard_failure_count(void) {
    return guard.failures;
}
