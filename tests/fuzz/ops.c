// Any bytes are refused, or are sequences that survive printing, and on which the core and LLVM
// agree. This reaches orders of operations that the generator never makes, so it tests the
// preconditions as well as the parser.
#include "fuzz/subjects/table.h"
#include "oracles/operands/lockstep.h"
#include "tests/fuzz/target.h"

static void check(struct arena *arena, struct source source, struct mir_target_spec target) {
    struct session *session =
        session_open_for_files(&operands_subject, &(struct settings){target}, &(struct error){0});
    struct case_list list = read_and_reprint(session, arena, source);
    LIST_EACH (test_case, &list.cases) {
        struct outcome outcome =
            lockstep_judge(&(struct lockstep){model_apply}, arena, test_case->body);
        assert(!outcome_is_finding(&outcome) || outcome.defect);
    }
    session_close(session);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    struct arena arena = {0};
    struct source source = source_of(&arena, "input.ops", bytes, size);
    check(&arena, source, (struct mir_target_spec){"hexagon", "hexagonv66", ""});
    check(&arena, source, (struct mir_target_spec){"amdgcn", "gfx1030", ""});
    arena_free(&arena);
    return 0;
}
