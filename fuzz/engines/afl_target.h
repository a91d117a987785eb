// The side of AFL++'s fork-server protocol that a target speaks, in persistent mode.
//
// afl-fuzz gets the same counters as libFuzzer, so one build of mirfuzz serves both engines.
#pragma once

#include "fuzz/engines/engine.h"

// Whether one of AFL++'s tools started this process.
bool afl_is_watching(void);

// Checks the genomes that AFL++ sends. With no fork server to talk to, checks each file once, or
// standard input if there are none.
void afl_target_run(struct worker *worker, struct engine_arguments files);
