// Turns a crash, a fatal error or a hang into a return value.
//
// A guarded call that fails is abandoned where it stood: nothing is unwound, and whatever it was
// changing must not be used again. It may have damaged the heap too, which is why a finding is
// confirmed in a new process. The guard uses SIGPROF and the fault signals; a fault outside a
// guarded call goes to the handler that was there before. Calls do not nest.
#pragma once

#include "oracles/verdict.h"

struct guard_failure {
    enum verdict verdict; // VERDICT_CRASH or VERDICT_HANG
    // "SIGSEGV in f < g < h" with the innermost functions, "fatal error: ...", or "no progress".
    char symptom[512];
    char reason[512]; // as guard_abandon got it; empty for a signal
};

// Calls `work(argument)`. Returns false if it did not come back.
bool guard_run(void (*work)(void *argument), void *argument, struct guard_failure *failure);

// Abandons the current guarded call as a crash. Outside one, prints the reason and aborts.
__attribute__((noreturn)) void guard_abandon(const char *reason);

// The CPU time that one guarded call may take. The default is 10 s. A call that raises the
// process's peak memory by 1 GiB has hung too.
void guard_set_time_limit(double seconds);
double guard_time_limit(void);

// How many guarded calls have failed in this process. Each may have leaked memory.
uint64_t guard_failure_count(void);
