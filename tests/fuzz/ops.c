// Any bytes are refused, or are sequences on which the core and LLVM agree. This reaches orders of
// operations that the generator never makes, so it tests the preconditions as well as the parser.
#include "oracles/llvm/target.h"
#include "oracles/operands/lockstep.h"
#include "oracles/operands/text.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    struct arena arena = {0};
    struct error error;
    struct mir_target *target = llvm_target((struct mir_target_spec){"hexagon"}, &error);
    struct source source = {"input", arena_strndup(&arena, (const char *)bytes, size), size};
    struct sequence_file file = {0};
    if (source_clean(&arena, &source, &error) &&
        sequences_parse(&arena, target, &source, &file, &error)) {
        LIST_EACH (named, &file.sequences) {
            struct outcome outcome =
                lockstep_judge(&(struct lockstep){model_apply}, &arena, named->sequence);
            assert(!outcome_is_finding(&outcome) || outcome.defect);
        }
    }
    arena_free(&arena);
    return 0;
}
