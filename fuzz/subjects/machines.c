#include "fuzz/subjects/machines.h"

#include "oracles/exec/hexagon/interpreter.h"
#include "oracles/exec/wave/wave.h"
#include "oracles/llvm/target.h"

static const struct {
    const char *triple;
    const struct interpreter *interpreter;
} machines[] = {
    {"hexagon", &hexagon_interpreter},
    {"amdgcn", &wave_interpreter},
};

static const char no_interpreter[] = "only Hexagon and AMDGPU functions can be executed";

static const void *find_interpreter(struct mir_target *target) {
    for (size_t i = 0; i < COUNT_OF(machines); i++)
        if (target->tables.context &&
            llvm_same_architecture(machines[i].triple, target->spec.triple))
            return machines[i].interpreter;
    return NULL;
}

static const struct interpreter *interpreter_of(const struct mir_function *function) {
    return mir_target_derive(function->target, find_interpreter);
}

static const struct behaviour *observe(struct arena *arena, const struct mir_function *input,
                                       enum effort effort, struct exec_report *report) {
    report->reason = no_interpreter;
    return interpreter_of(input) ? interpreter_of(input)->observe(arena, input, effort, report)
                                 : NULL;
}

static enum exec_match compare(struct arena *arena, const struct behaviour *expected,
                               const struct mir_function *result, struct exec_report *report) {
    return interpreter_of(result)->compare(arena, expected, result, report);
}

static bool show(struct arena *arena, const struct mir_function *function,
                 const struct exec_options *options, struct text *out, struct error *error) {
    return interpreter_of(function)
               ? interpreter_of(function)->show(arena, function, options, out, error)
               : fail(error, "%s", no_interpreter);
}

const struct interpreter any_interpreter = {observe, compare, show};
