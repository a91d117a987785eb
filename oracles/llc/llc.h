// Any llc binary as the reference: an old release, a fork, a build with assertions.
#pragma once

#include "core/support/file.h"
#include "oracles/trial.h"

#define LINKED_LLC MIRFUZZ_LLVM_TOOLS "/llc"

struct llc {
    const char *path;
    const char *plugin;  // for -load, or NULL
    const char *version; // "19.1.7"
    unsigned release;    // 19
};

// Asks the binary for its version. `path` NULL means the llc of the linked LLVM.
bool llc_open(struct arena *arena, const char *path, const char *plugin, struct llc *llc,
              struct error *error);

// Fails, saying why, unless this llc has the target and -run-pass reaches the passes.
bool llc_can_run(const struct llc *llc, const struct mir_target *target, const char *passes,
                 struct error *error);

// Fails only if llc cannot be started.
bool llc_run_batch(const struct llc *llc, struct arena *arena, struct batch *batch,
                   struct error *error);

// Compiles IR, as text or bitcode, and replaces `source` with the MIR just before `pass`.
bool llc_compile(const struct llc *llc, struct arena *arena, const struct mir_target *target,
                 const char *pass, struct source *source, struct error *error);
