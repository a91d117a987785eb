// Any bytes are refused, or are DAGs that survive printing and that every rule accepts.
#include "core/dag/validate.h"
#include "fuzz/subjects/table.h"
#include "oracles/llvm/target.h"
#include "tests/fuzz/target.h"

static void check(struct arena *arena, struct source source, struct mir_target_spec target) {
    struct session *session =
        session_open_for_files(&sched_subject, &(struct settings){target}, &(struct error){0});
    struct case_list list = read_and_reprint(session, arena, source);
    LIST_EACH (test_case, &list.cases)
        LIST_EACH (dag, &((const struct dag_function *)test_case->body)->dags)
            assert(dag_validate(arena, dag, &(struct dag_problem){0}));
    session_close(session);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    struct arena arena = {0};
    struct source source = source_of(&arena, "input.dag", bytes, size);
    // Bitcode goes to LLVM's own reader.
    for (const struct mir_target_spec *target = sched_subject.targets;
         target->triple && !llvm_is_bitcode(&source); target++)
        check(&arena, source, (struct mir_target_spec){target->triple, target->cpu, ""});
    arena_free(&arena);
    return 0;
}
