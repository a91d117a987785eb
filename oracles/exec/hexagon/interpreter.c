#include "oracles/exec/hexagon/interpreter.h"

#include "core/mir/print.h"
#include "oracles/exec/hexagon/arithmetic.h"
#include "oracles/exec/hexagon/machine.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    THOROUGH_RUNS = 32,
    BASE_STEP_LIMIT = 8192,
    REPEATS_ALLOWED = 32, // how often, beyond that, an input may run each step
    RESULT_SLOWDOWN = 16,
};

struct behaviour {
    struct program *program;
    uint32_t run_count;
    struct run {
        struct machine *machine;
        uint32_t usable; // the lanes that finished
    } runs[];
};

static const char *const endings[] = {
    [ENDING_FINISHED] = "it has no defined effect",
    [ENDING_UNDEFINED] = "a branch or an address is undefined",
    [ENDING_NULL_STORE] = "it stores through a null pointer",
    [ENDING_UNREACHABLE] = "it reaches unreachable code",
    [ENDING_TOO_LONG] = "it does not end",
    [ENDING_UNSUPPORTED] = "it has a jump or a register of an unknown kind",
};

static const struct {
    const char *difference, *label;
} event_names[] = {
    [EVENT_CALL] = {"the function that is called", "call"},
    [EVENT_ARGUMENT] = {"an argument of a call", "argument"},
    [EVENT_MEMORY] = {"memory at a call", "digest of memory"},
    [EVENT_RETURN] = {"whether it returns", "return"},
    [EVENT_RESULT] = {"a returned value", "result"},
};

static const char *describe_ending(struct arena *arena, const struct lane *lane) {
    if (!lane->unsupported)
        return endings[lane->ending];
    return arena_printf(arena, "%s cannot be executed", lane->unsupported->opcode->name);
}

static struct machine *run_input(struct arena *arena, struct program *program, uint64_t first_input,
                                 uint32_t lanes) {
    struct machine *machine =
        hexagon_machine_new(arena, program, first_input, program->describes_stores);
    machine->strict = true;
    machine->step_limit = BASE_STEP_LIMIT + (uint64_t)REPEATS_ALLOWED * program->steps.count;
    hexagon_machine_run(machine, lanes);
    return machine;
}

static uint32_t finished_lanes(const struct machine *machine) {
    uint32_t lanes = 0;
    EACH_LANE(lane, ALL_LANES)
    lanes |= (uint32_t)(machine->lanes[lane].ending == ENDING_FINISHED) << lane;
    return lanes;
}

static uint32_t lanes_with_effects(const struct machine *machine) {
    uint32_t lanes = machine->memory.written;
    LIST_EACH (event, &machine->events)
        if (event->kind != EVENT_RETURN)
            lanes |= event->lanes & ~undefined_lanes(event->value.undefined);
    return lanes;
}

static const struct behaviour *observe(struct arena *arena, const struct mir_function *input,
                                       enum effort effort, struct exec_report *report) {
    uint32_t run_count = effort == EFFORT_QUICK ? 1 : THOROUGH_RUNS;
    struct behaviour *behaviour =
        arena_alloc(arena, sizeof *behaviour + run_count * sizeof *behaviour->runs);
    behaviour->program = hexagon_decode(arena, input, NULL, false);
    behaviour->run_count = run_count;
    bool comparable = false;
    for (uint32_t i = 0; i < run_count; i++) {
        struct machine *machine = run_input(arena, behaviour->program, i * LANES, ALL_LANES);
        behaviour->runs[i] = (struct run){machine, finished_lanes(machine)};
        comparable |= (behaviour->runs[i].usable & lanes_with_effects(machine)) != 0;
    }
    if (comparable)
        return behaviour;
    report->reason = describe_ending(arena, &behaviour->runs[0].machine->lanes[0]);
    return NULL;
}

// Where one lane of two runs parts ways. `reason` is NULL if it does not.
struct difference {
    const char *reason;
    bool inconclusive;
    const struct event *expected_event, *actual_event;
    struct cell expected_cell, actual_cell;
};

static const struct event *next_event(const struct machine *machine, uint32_t lane,
                                      uint32_t *position) {
    while (*position < machine->events.count) {
        const struct event *event = &machine->events.items[(*position)++];
        if (event->lanes >> lane & 1)
            return event;
    }
    return NULL;
}

static bool is_register(const struct event *event) {
    return event && (event->kind == EVENT_ARGUMENT || event->kind == EVENT_RESULT);
}

static struct difference compare_events(const struct machine *expected,
                                        const struct machine *actual, uint32_t lane) {
    for (uint32_t i = 0, j = 0;;) {
        const struct event *was = next_event(expected, lane, &i),
                           *is = next_event(actual, lane, &j);
        if (!was && !is)
            return (struct difference){0};
        bool alike = was && is && was->kind == is->kind && was->reg == is->reg;
        if (!alike && (is_register(was) || is_register(is)))
            return (struct difference){"the pass changed which registers are passed on", true};
        if (!alike)
            return (struct difference){"whether it calls or returns", false, was, is};
        if (was->value.lanes[lane] != is->value.lanes[lane] &&
            !(undefined_lanes(was->value.undefined) >> lane & 1))
            return (struct difference){event_names[was->kind].difference, false, was, is};
    }
}

static bool is_visible(const struct cell *cell, uint32_t lane) {
    return cell->key && cell_lane(cell) == lane && region_of(cell_address(cell)) != REGION_FRAME;
}

static struct difference compare_memory(const struct memory *expected, const struct memory *actual,
                                        uint32_t lane) {
    if (expected->digests[lane] == actual->digests[lane])
        return (struct difference){0};
    const struct memory *both[] = {expected, actual};
    for (size_t side = 0; side < COUNT_OF(both); side++)
        for (uint32_t i = 0; i < both[side]->capacity; i++) {
            const struct cell *cell = &both[side]->cells[i];
            if (!is_visible(cell, lane))
                continue;
            struct cell was = memory_cell(expected, lane, cell_address(cell));
            struct cell is = memory_cell(actual, lane, cell_address(cell));
            if ((was.bytes ^ is.bytes) & ~byte_mask(was.undefined))
                return (struct difference){"a stored value", .expected_cell = was,
                                           .actual_cell = is};
        }
    return (struct difference){0};
}

// An opaque opcode that one program has more often than the other, or else the first.
static const char *name_opaque_change(struct arena *arena, const struct program *input,
                                      const struct program *result) {
    const struct program *both[] = {result, input};
    struct names balance = {0};
    const char *first = NULL;
    for (int counting = 1; counting >= 0; counting--)
        for (size_t side = 0; side < COUNT_OF(both); side++)
            LIST_EACH (step, &both[side]->steps) {
                if (step->kind != STEP_OPAQUE)
                    continue;
                const char *name = step->instr->opcode->name;
                uint32_t count = names_find(&balance, name, strlen(name));
                if (counting)
                    names_set(&balance, arena, name, strlen(name), side ? count - 1 : count + 1);
                else if (count != NAME_ABSENT)
                    return name;
                first = first ? first : name;
            }
    return first;
}

static struct difference compare_lane(struct arena *arena, const struct machine *expected,
                                      const struct machine *actual, uint32_t lane) {
    const struct lane *was = &expected->lanes[lane], *is = &actual->lanes[lane];
    struct difference difference = {describe_ending(arena, is), is->ending == ENDING_UNSUPPORTED};
    if (difference.inconclusive)
        return difference;
    if (is->ending != ENDING_TOO_LONG)
        difference = compare_events(expected, actual, lane);
    if (!difference.reason)
        difference = compare_memory(&expected->memory, &actual->memory, lane);

    if (was->opaque_effects != is->opaque_effects ||
        (difference.reason && was->opaque_values != is->opaque_values)) {
        const char *name = name_opaque_change(arena, expected->program, actual->program);
        return (struct difference){
            arena_printf(arena, "the pass affected %s, which has no written semantics", name),
            true};
    }
    if (difference.reason &&
        expected->program->symbols.frame_digest != actual->program->symbols.frame_digest)
        return (struct difference){"the pass changed the stack frame", true};
    return difference;
}

static void print_arguments(struct text *out, const struct machine *machine, uint32_t lane,
                            uint64_t input) {
    const struct mir_function *function = machine->program->function;
    text_printf(out, "input %" PRIu64 ":", input);
    if (function->first)
        LIST_EACH (live_in, &function->first->live_ins) {
            const struct mir_register *whole = mir_register(function->target, live_in->reg);
            LIST_EACH (physical, &machine->program->physicals) {
                uint32_t unit = mir_register(function->target, physical->reg)->units[0];
                if (!whole->unit_count || unit < whole->units[0] ||
                    unit > whole->units[whole->unit_count - 1])
                    continue;
                text_putc(out, ' ');
                mir_print_reg(out, function, physical->reg);
                text_printf(out, "=0x%x", hexagon_machine_argument(machine, lane, physical));
            }
        }
    text_putc(out, '\n');
}

static void print_value(struct text *out, const struct slot *value, uint32_t lane) {
    if (undefined_lanes(value->undefined) >> lane & 1)
        text_puts(out, "undefined");
    else
        text_printf(out, "0x%" PRIx64, value->lanes[lane]);
}

static void print_event(struct text *out, const struct machine *machine, const struct event *event,
                        uint32_t lane) {
    const struct mir_function *function = machine->program->function;
    bool traced = event->kind == EVENT_TRACE;
    text_puts(out, traced ? "    " : event_names[event->kind].label);
    if (!traced && event->kind != EVENT_RETURN)
        text_putc(out, ' ');
    if (traced)
        mir_print_instr(out, function, event->instr);
    else if (event->reg)
        mir_print_reg(out, function, event->reg);
    if (event->reg)
        text_puts(out, traced ? "  ; " : " = ");
    if (event->kind == EVENT_CALL && event->instr->operands[0].kind == MIR_OPAQUE)
        text_puts(out, event->instr->operands[0].text);
    else if (traced ? event->reg != 0 : event->kind != EVENT_RETURN)
        print_value(out, &event->value, lane);
    text_putc(out, '\n');
}

static void print_cell(struct text *out, const struct cell *cell) {
    text_printf(out, "memory at 0x%08x =", cell_address(cell));
    for (uint32_t byte = 0; byte < CELL_SIZE; byte++)
        if (cell->undefined >> byte & 1)
            text_puts(out, " ??");
        else
            text_printf(out, " %02x", (uint8_t)(cell->bytes >> 8 * byte));
    text_putc(out, '\n');
}

static void print_side(struct text *out, const char *label, const struct machine *machine,
                       uint32_t lane, const struct event *event, const struct cell *cell) {
    enum ending ending = machine->lanes[lane].ending;
    text_puts(out, label);
    if (event)
        print_event(out, machine, event, lane);
    else if (cell->key)
        print_cell(out, cell);
    else
        text_printf(out, "%s\n", ending == ENDING_FINISHED ? "it ends" : endings[ending]);
}

static enum exec_match compare(struct arena *arena, const struct behaviour *expected,
                               const struct mir_function *result, struct exec_report *report) {
    struct program *program = hexagon_decode(arena, result, expected->program, false);
    enum exec_match match = EXEC_SAME;
    for (uint32_t i = 0; i < expected->run_count; i++) {
        const struct machine *was = expected->runs[i].machine;
        struct machine *is =
            hexagon_machine_new(arena, program, i * LANES, expected->program->describes_stores);
        is->step_limit = RESULT_SLOWDOWN * was->step_limit;
        hexagon_machine_run(is, expected->runs[i].usable);
        EACH_LANE(lane, expected->runs[i].usable) {
            struct difference difference = compare_lane(arena, was, is, lane);
            if (!difference.reason)
                continue;
            report->reason = difference.reason;
            match = EXEC_UNKNOWN;
            if (difference.inconclusive)
                continue;
            if (report->detail) {
                print_arguments(report->detail, was, lane, i * LANES + lane);
                print_side(report->detail, "expected: ", was, lane, difference.expected_event,
                           &difference.expected_cell);
                print_side(report->detail, "actual:   ", is, lane, difference.actual_event,
                           &difference.actual_cell);
            }
            return EXEC_DIFFERENT;
        }
    }
    return match;
}

static int order_cells(const void *a, const void *b) {
    uint32_t first = ((const struct cell *)a)->key, second = ((const struct cell *)b)->key;
    return (first > second) - (first < second);
}

static bool show(struct arena *arena, const struct mir_function *function,
                 const struct exec_options *options, struct text *out, struct error *error) {
    struct program *program = hexagon_decode(arena, function, NULL, options->trace);
    const struct machine *machine = run_input(arena, program, options->seed, 1);
    if (machine->lanes[0].ending == ENDING_UNSUPPORTED)
        return fail(error, "%s: %s", function->name, describe_ending(arena, &machine->lanes[0]));

    print_arguments(out, machine, 0, options->seed);
    LIST_EACH (event, &machine->events)
        if (event->kind != EVENT_MEMORY)
            print_event(out, machine, event, 0);
    const struct memory *memory = &machine->memory;
    if (memory->count)
        qsort(memory->cells, memory->capacity, sizeof *memory->cells, order_cells);
    for (uint32_t i = 0; i < memory->capacity; i++)
        if (is_visible(&memory->cells[i], 0))
            print_cell(out, &memory->cells[i]);
    if (machine->lanes[0].ending != ENDING_FINISHED)
        text_printf(out, "stopped: %s\n", endings[machine->lanes[0].ending]);
    return true;
}

const struct interpreter hexagon_interpreter = {observe, compare, show};
