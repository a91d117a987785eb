// Holds the interpreter to qemu-hexagon, and has qemu confirm each recorded Hexagon miscompile.
#include "tests/unit/harness.h"

#include "core/mir/instr.h"
#include "core/mir/print.h"
#include "fuzz/findings/baseline.h"
#include "fuzz/generate/hexagon/generate.h"
#include "fuzz/subjects/run_line.h"
#include "oracles/exec/hexagon/machine.h"
#include "oracles/process.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Low enough for an offset from GP, which is 0.
#define RECORD_ADDRESS 0x8000
#define CPU "hexagonv66"
static const char cpu_option[] = "-mcpu=" CPU;

enum { RECORD_REGISTERS = 6, IMMEDIATE_VARIANTS = 4, RESULT_OFFSET = 48 };

// Functions to run both ways. The interpreter runs `models`, and qemu what `text` has.
struct trial {
    struct arena arena;
    LIST(struct mir_function *) models;
    struct text text;
    uint32_t memory_words, runs;
};

static struct mir_target *hexagon(void) {
    return test_target("hexagon", CPU, NULL);
}

static struct text run_tool(const char *const *arguments, const struct text *input) {
    struct process process = {arguments, input ? input->chars : NULL, input ? input->length : 0};
    struct error error = {""};
    process_run(&process, &error);
    assert_string_equal(error.message, "");
    if (process.status)
        print_error("%s: %s\n", arguments[0], text_string(&process.errors));
    assert_int_equal(process.status, 0);
    text_free(&process.errors);
    return process.output;
}

static void run_quietly(const char *const *arguments, const struct text *input) {
    struct text output = run_tool(arguments, input);
    text_free(&output);
}

#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

// Compiles with no optimisation, so that no other pass has a say, and runs the records.
// The packetizer can crash when it looks for a new-value store of a spilled half of a pair.
static struct text run_on_qemu(struct trial *trial, const struct text *records) {
    struct arena *arena = &trial->arena;
    char *folder = mkdtemp(arena_printf(arena, "%s-XXXXXX", process_self()));
    assert_non_null(folder);
    const char *object = arena_printf(arena, "%s/functions.o", folder);
    const char *driver = arena_printf(arena, "%s/driver.o", folder);
    const char *program = arena_printf(arena, "%s/program", folder);
    struct text names = {0};
    text_puts(&names, "-DFUNCTIONS=");
    LIST_EACH (model, &trial->models)
        text_printf(&names, "X(%s)", (*model)->name);

    run_quietly(ARGUMENTS("llc-22", "-x=mir", "-mtriple=hexagon", cpu_option, "-O0",
                          "-start-after=finalize-isel", "-hexagon-small-data-threshold=0",
                          "-disable-hexagon-nv-schedule", "-spill-func-threshold-Os=99",
                          "-filetype=obj", "-o", object),
                &trial->text);
    run_quietly(ARGUMENTS("clang-22", "--target=hexagon", cpu_option, "-O1", "-G0", "-c",
                          text_keep(arena, &names),
                          arena_printf(arena, "-DMEMORY_WORDS=%u", trial->memory_words),
                          "tests/unit/Inputs/hexagon_driver.c", "-o", driver),
                NULL);
    run_quietly(ARGUMENTS("ld.lld-22", "--image-base=0",
                          arena_printf(arena, "--section-start=.record=%x", RECORD_ADDRESS), driver,
                          object, "-o", program),
                NULL);
    struct text results = run_tool(ARGUMENTS("qemu-hexagon", program), records);
    assert_false(unlink(object) || unlink(driver) || unlink(program) || rmdir(folder));
    assert_int_equal(results.length, records->length);
    return results;
}

static uint32_t register_number(mir_reg reg) {
    return (uint32_t)strtoul(mir_register(hexagon(), reg)->name + 1, NULL, 10);
}

static uint32_t load_word(const struct machine *machine, uint32_t lane, uint32_t index,
                          uint32_t *undefined) {
    return (uint32_t)memory_load(&machine->memory, lane, RECORD_ADDRESS + 4 * index, 4, undefined);
}

// Points $r0 at the record, and appends a record for each lane.
static void prepare(struct machine *machine, const struct trial *trial, uint32_t function,
                    struct text *records) {
    EACH_LANE(lane, ALL_LANES) {
        for (uint32_t i = 0, undefined; i < trial->memory_words; i++)
            text_append(records, (char *)&(uint32_t){load_word(machine, lane, i, &undefined)}, 4);
        uint32_t words[RECORD_REGISTERS] = {function};
        LIST_EACH (physical, &machine->program->physicals) {
            uint32_t number = physical->number;
            uint64_t *value = &machine->program->slots.items[physical->slot].lanes[lane];
            if (physical->kind == PHYSICAL_WORD && !number)
                *value = RECORD_ADDRESS;
            else if (physical->kind == PHYSICAL_WORD && number < RECORD_REGISTERS)
                words[number] = (uint32_t)*value;
        }
        text_append(records, (char *)words, sizeof words);
    }
}

static bool lane_agrees(const struct machine *machine, uint32_t lane, const uint32_t *record,
                        uint32_t memory_words) {
    assert_int_equal(machine->lanes[lane].ending, ENDING_FINISHED);
    bool agrees = true;
    for (uint32_t i = 0, undefined; i < memory_words; i++)
        agrees &= load_word(machine, lane, i, &undefined) == record[i] || undefined;
    LIST_EACH (event, &machine->events)
        if (event->kind == EVENT_RESULT &&
            (event->lanes & ~undefined_lanes(event->value.undefined)) >> lane & 1)
            agrees &=
                event->value.lanes[lane] == record[memory_words + register_number(event->reg)];
    return agrees;
}

// Returns the names of the functions on which qemu and the interpreter disagree.
static const char *find_disagreements(struct trial *trial) {
    struct text records = {0}, names = {0};
    LIST(const struct machine *) machines = {0};
    for (uint32_t function = 0; function < trial->models.count; function++) {
        struct program *program =
            hexagon_decode(&trial->arena, trial->models.items[function], NULL, false);
        for (uint32_t run = 0; run < trial->runs; run++) {
            struct machine *machine = hexagon_machine_new(
                &trial->arena, program, (function * trial->runs + run) * LANES, false);
            prepare(machine, trial, function, &records);
            machine->strict = true;
            machine->step_limit = UINT16_MAX;
            hexagon_machine_run(machine, ALL_LANES);
            LIST_PUSH(&trial->arena, &machines, machine);
        }
    }
    struct text results = run_on_qemu(trial, &records);
    const uint32_t *record = (const void *)results.chars;
    for (uint32_t function = 0; function < trial->models.count; function++) {
        bool agrees = true;
        for (uint32_t i = 0; i < trial->runs * LANES; i++) {
            agrees &= lane_agrees(machines.items[function * trial->runs + i / LANES], i % LANES,
                                  record, trial->memory_words);
            record += trial->memory_words + RECORD_REGISTERS;
        }
        if (!agrees)
            text_printf(&names, "%s ", trial->models.items[function]->name);
    }
    text_free(&records);
    text_free(&results);
    text_free(&trial->text);
    return text_keep(&trial->arena, &names);
}

static void expect_agreement(struct trial *trial) {
    mir_print_module(&trial->text, trial->models.items, trial->models.count);
    assert_string_equal(find_disagreements(trial), "");
    arena_free(&trial->arena);
}

static int64_t pick_test_immediate(const struct hexagon_operand *type, struct rng *rng) {
    struct input input = {rng_next(rng), STYLE_EDGES};
    return hexagon_immediate(type, rng_percent(rng, 40) ? input.key : input_value(&input, 0));
}

// Appends the operand to `line`, and to `body` whatever loads its register from memory.
static void write_input(struct text *body, struct text *line, const struct hexagon_opcode *row,
                        uint32_t index, struct rng *rng) {
    const struct hexagon_operand *type = &row->operands[index];
    uint32_t reg = 10 + index, offset = 8 * index;
    if (type->kind == HEXAGON_IMMEDIATE) {
        int64_t value = pick_test_immediate(type, rng);
        if (type->role == HEXAGON_BASE || type->role == HEXAGON_OFFSET)
            value =
                (value & 15 & -row->access_size) + (type->role == HEXAGON_BASE) * RECORD_ADDRESS;
        text_printf(line, "%" PRId64, value);
        return;
    }
    text_printf(line, "%%%u", type->role == HEXAGON_BASE ? 0 : reg);
    text_printf(body, "%%%u:intregs = L2_loadri_io %%0, %u\n", reg + 10, offset);
    if (type->kind == HEXAGON_PAIR)
        text_printf(body, "%%%u:doubleregs = L2_loadrd_io %%0, %u\n", reg, offset);
    else if (type->kind == HEXAGON_PRED)
        text_printf(body, "%%%u:predregs = C2_tfrrp %%%u\n", reg, reg + 10);
    else
        text_printf(body, "%%%u:intregs = A2_andir %%%u, %d\n", reg, reg + 10,
                    type->role == HEXAGON_OFFSET ? 8 : -1);
}

// A function that loads an opcode's inputs, runs it, and stores its results.
static struct mir_function *wrap_opcode(struct arena *arena, const struct hexagon_opcode *row,
                                        struct rng *rng) {
    static const char *const classes[] = {"intregs", "doubleregs", "predregs"};
    struct text body = {0}, line = {0};
    uint32_t defs = row->opcode->def_count;
    text_puts(&body, "bb.0:\nliveins: $r0\n%0:intregs = COPY $r0\n");
    for (uint32_t i = 0; i < defs; i++)
        text_printf(&line, "%%%u:%s%s", 1 + i, classes[row->operands[i].kind],
                    i + 1 < defs ? ", " : " = ");
    text_puts(&line, row->opcode->name);
    for (uint32_t i = defs; i < row->operand_count; i++) {
        text_puts(&line, i > defs ? ", " : " ");
        write_input(&body, &line, row, i, rng);
    }
    for (uint32_t i = 0; i < row->opcode->implicit_def_count; i++)
        text_printf(&line, ", implicit-def $%s",
                    mir_register(hexagon(), row->opcode->implicit_defs[i])->name);
    for (uint32_t i = 0; i < row->opcode->implicit_use_count; i++)
        text_printf(&line, ", implicit $%s",
                    mir_register(hexagon(), row->opcode->implicit_uses[i])->name);
    text_printf(&body, "%s\n", text_keep(arena, &line));
    for (uint32_t i = 0; i < defs; i++) {
        bool is_pair = row->operands[i].kind == HEXAGON_PAIR;
        text_printf(&body, "%%%u:%s = COPY %%%u\n", 5 + i, classes[is_pair], 1 + i);
        text_printf(&body, "S2_storer%c_io %%0, %u, %%%u\n", "id"[is_pair], RESULT_OFFSET + 8 * i,
                    5 + i);
    }
    text_puts(&body, "PS_jmpret $r31, implicit-def $pc");
    return test_parse_body(arena, hexagon(), text_keep(arena, &body));
}

// A stack object's address is the compiler's choice, so only what is read through it is compared.
static const char frame_index_test[] = "name: PS_fi\n"
                                       "tracksRegLiveness: true\n"
                                       "stack: [{id: 0, size: 16, alignment: 8}]\n"
                                       "body: |\n"
                                       "  bb.0:\n"
                                       "    liveins: $r1\n"
                                       "    %0:intregs = PS_fi %stack.0, 8\n"
                                       "    S2_storeri_io %0, 4, $r1\n"
                                       "    $r0 = L2_loadri_io %stack.0, 12\n"
                                       "    PS_jmpret $r31, implicit-def $pc, implicit $r0\n";

static void every_opcode_agrees(void **state) {
    (void)state;
    struct trial trial = {.memory_words = 24, .runs = 12};
    struct rng rng = {1};
    const struct hexagon_table *table = hexagon_table(hexagon());
    for (const struct hexagon_opcode *row = table->rows; row < table->rows + table->count; row++) {
        assert_int_equal(row->operand_count, row->opcode->slot_count);
        if (!strcmp(row->opcode->name, "PS_fi")) {
            LIST_PUSH(&trial.arena, &trial.models,
                      test_parse(&trial.arena, hexagon(), frame_index_test));
            continue;
        }
        uint32_t variants = 1;
        for (uint32_t i = 0; i < row->operand_count; i++)
            variants = row->operands[i].kind == HEXAGON_IMMEDIATE ? IMMEDIATE_VARIANTS : variants;
        for (uint32_t variant = 0; variant < variants; variant++) {
            struct mir_function *function = wrap_opcode(&trial.arena, row, &rng);
            function->name = arena_printf(&trial.arena, "%s_%u", row->opcode->name, variant);
            LIST_PUSH(&trial.arena, &trial.models, function);
        }
    }
    expect_agreement(&trial);
}

// What the generator does not make.
static void jump_tables_and_hardware_loops_agree(void **state) {
    (void)state;
    struct trial trial = {.memory_words = 2, .runs = 8};
    struct source source;
    struct error error;
    assert_true(file_read(&trial.arena, "tests/lit/hexagon/Inputs/control.mir", &source, &error));
    LIST_PUSH(&trial.arena, &trial.models, test_parse(&trial.arena, hexagon(), source.chars));
    expect_agreement(&trial);
}

// A callee is a number that points nowhere, and llc cannot copy a predicate to a pair.
static bool can_run_natively(const struct mir_function *function) {
    MIR_EACH_BLOCK (block, function)
        MIR_EACH_INSTR (instr, block) {
            const struct mir_operand *operands = instr->operands;
            if (mir_has(instr, MIR_OP_CALL))
                return false;
            if (mir_is(instr, MIR_COPY) && mir_is_virtual(operands[0].reg) &&
                mir_is_virtual(operands[1].reg) &&
                !strcmp(mir_vreg(function, operands[0].reg)->reg_class->name, "doubleregs") &&
                !strcmp(mir_vreg(function, operands[1].reg)->reg_class->name, "predregs"))
                return false;
        }
    return true;
}

static void generated_functions_agree(void **state) {
    (void)state;
    struct trial trial = {.memory_words = 192, .runs = 4};
    struct rng rng = {1};
    for (uint32_t i = 0; i < 400; i++) {
        uint8_t bytes[1024];
        struct genome genome = genome_open(bytes, genome_random(&rng, 40, bytes, sizeof bytes));
        struct mir_function *function =
            (i % 2 ? hexagon_generate_wide : hexagon_generate_predicates)(
                NULL, &trial.arena, hexagon(), arena_printf(&trial.arena, "f%u", i), &genome);
        if (can_run_natively(function))
            LIST_PUSH(&trial.arena, &trial.models, function);
    }
    assert_true(trial.models.count > 200);
    expect_agreement(&trial);
}

// qemu agrees with the interpreter on each input, and disagrees with it on LLVM's result.
static void known_miscompiles_are_real(void **state) {
    (void)state;
    struct trial before = {.memory_words = 128, .runs = 32}, after = before;
    struct arena *arena = &before.arena;
    struct text expected = {0};
    struct baseline known;
    struct error error = {""};
    assert_true(baseline_load(arena, "corpus/known", &known, &error));
    LIST_EACH (entry, &known.entries.findings) {
        struct source source;
        if (entry->verdict != VERDICT_MISCOMPILE ||
            !file_read(arena, arena_printf(arena, "corpus/known/%s/reduced.mir", entry->id),
                       &source, &error))
            continue;
        struct run_line line = run_line_read(arena, &source);
        if (strcmp(line.target.triple, "hexagon") != 0)
            continue;
        struct mir_function *input = test_parse(arena, hexagon(), source.chars);
        input->name = arena_printf(arena, "known%u", before.models.count);
        text_printf(&expected, "%s ", input->name);
        LIST_PUSH(arena, &before.models, input);
        struct text text = {0};
        mir_print_module(&text, &input, 1);
        struct text result = run_tool(ARGUMENTS("llc-22", "-x=mir", "-mtriple=hexagon", cpu_option,
                                                arena_printf(arena, "-run-pass=%s", line.passes)),
                                      &text);
        text_printf(&after.text, "---%s", strstr(result.chars, "\nname:"));
        text_free(&text);
        text_free(&result);
    }
    assert_true(before.models.count >= 2);
    LIST_EACH (model, &before.models)
        LIST_PUSH(&after.arena, &after.models, *model);
    assert_string_equal(find_disagreements(&after), text_keep(arena, &expected));
    arena_free(&after.arena);
    expect_agreement(&before);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_opcode_agrees),
        cmocka_unit_test(jump_tables_and_hardware_loops_agree),
        cmocka_unit_test(generated_functions_agree),
        cmocka_unit_test(known_miscompiles_are_real),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
