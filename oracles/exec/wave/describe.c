#include "oracles/exec/wave/describe.h"

#include "core/mir/print.h"

#include <inttypes.h>

enum { LANES_A_LINE = 8 };

static char symbol_of(uint32_t lane, struct lanes lanes, uint64_t active, uint64_t helpers) {
    uint64_t bit = UINT64_C(1) << lane;
    if (!(lanes.sure & bit))
        return lanes.maybe & bit ? '?' : '.';
    return !(active & bit) ? 's' : helpers & bit ? 'h' : '#';
}

// A character a lane, lane 0 first, with a space between quads.
static void draw(struct text *out, const char *label, const char *symbols) {
    text_printf(out, "  %-9s", label);
    for (; *symbols; symbols += 4)
        text_printf(out, " %.4s", symbols);
    text_putc(out, '\n');
}

static void draw_set(struct text *out, const struct wave *wave, const char *label, uint64_t sure,
                     uint64_t maybe) {
    char symbols[MOST_LANES + 1] = "";
    for (uint32_t lane = 0; lane < wave->size; lane++)
        symbols[lane] = symbol_of(lane, (struct lanes){sure, maybe}, wave->all, 0);
    draw(out, label, symbols);
}

static void print_value(struct text *out, const struct sample *sample, uint32_t lane) {
    for (uint32_t half = 2; half--;) {
        if (sample->known[half] >> lane & 1)
            text_printf(out, "%04x", sample_value(sample, lane) >> 16 * half & 0xffff);
        else
            text_puts(out, "????");
    }
}

// The values of these lanes, two quads to a line.
static void print_sample(struct text *out, const char *label, const struct sample *sample,
                         uint64_t lanes) {
    if (!sample->lanes) {
        text_printf(out, "  %-10s", label);
        print_value(out, sample, 0);
        text_putc(out, '\n');
        return;
    }
    for (uint32_t first = 0; first < MOST_LANES; first += LANES_A_LINE) {
        uint32_t shown = lanes >> first & 0xff;
        if (!shown)
            continue;
        text_printf(out, "  %-10s%2u:", label, first);
        for (uint32_t i = 0; shown >> i; i++) {
            text_puts(out, i == 4 ? "   " : " ");
            if (shown >> i & 1)
                print_value(out, sample, first + i);
            else
                text_puts(out, "       .");
        }
        text_putc(out, '\n');
        label = "";
    }
}

static void print_place(struct text *out, const struct wave *wave, const char *label,
                        struct place place, uint64_t lanes) {
    if (!place.words)
        return;
    if (!place.is_vector)
        text_printf(out, "  %-9s", label);
    for (uint32_t word = 0; word < place.words; word++) {
        struct sample sample = take_sample(wave, place, word);
        if (!place.is_vector) {
            text_putc(out, ' ');
            print_value(out, &sample, 0);
        } else if (place.words > 1) {
            print_sample(out, arena_printf(wave->program->layout.arena, "%s[%u]", label, word),
                         &sample, lanes);
        } else {
            print_sample(out, label, &sample, lanes);
        }
    }
    text_puts(out, place.is_vector ? "" : "\n");
}

static void print_instr(struct text *out, const struct mir_instr *instr) {
    text_printf(out, "bb.%u: ", instr->block->number);
    mir_print_instr(out, instr->block->function, instr);
    text_putc(out, '\n');
}

void describe_inputs(struct text *out, const struct wave *wave, uint64_t seed) {
    const struct layout *layout = &wave->program->layout;
    text_printf(out, "input %" PRIu64 " of a wave of %u lanes, lane 0 first:\n", seed, wave->size);
    draw_set(out, wave, "live", wave->live, wave->live);
    LIST_EACH (input, &layout->function->first->live_ins) {
        struct place place = layout_input(layout, input->reg);
        const char *name = mir_register(layout->function->target, input->reg)->name;
        // A tuple goes by the name of its first member.
        print_place(out, wave,
                    arena_printf(layout->arena, "$%.*s",
                                 (int)strcspn(name, place.words > 1 ? "_" : ""), name),
                    place, touched_quads(wave->live));
    }
}

// The name of the register that a sample came from.
static const char *name_sample(const struct wave *wave, const struct effect *effect,
                               uint32_t sample) {
    const struct op *op = effect->op;
    const struct place *use = op->uses;
    struct text name = {0};
    MIR_EACH_OPERAND (operand, op->instr) {
        if (!operand->reg || mir_is_def(operand) || is_lane_control(wave->program->gpu, operand))
            continue;
        if (sample < use->words) {
            mir_print_reg(&name, op->instr->block->function, operand->reg);
            if (operand->subreg)
                text_printf(&name, ".%s",
                            mir_subreg(wave->program->gpu->target, operand->subreg)->name);
            if (use->words > 1)
                text_printf(&name, "[%u]", sample);
            break;
        }
        sample -= use++->words;
    }
    return text_keep(wave->program->layout.arena, &name);
}

void describe_effects(struct text *out, const struct wave *wave) {
    text_puts(out, wave->effects->list.count ? "effects:\n" : "no effects\n");
    LIST_EACH (effect, &wave->effects->list) {
        print_instr(out, effect->op->instr);
        if (effect_has_lanes(effect))
            draw_set(out, wave, "by", effect->must, effect->may);
        for (uint32_t i = 0; i < effect->sample_count; i++)
            print_sample(out, name_sample(wave, effect, i), &effect->samples[i], effect->compared);
    }
}

int lane_of_difference(const struct difference *difference) {
    const struct effect *expected = difference->expected, *actual = difference->actual;
    uint64_t lanes = actual ? actual->must : 0;
    uint64_t wrong = expected ? (expected->must & ~lanes) | (lanes & ~expected->may) : lanes;
    if (wrong)
        return __builtin_ctzll(wrong);
    return expected && actual && effect_has_lanes(actual) ? (int)difference->lane : -1;
}

static void describe_lanes(struct text *out, const struct wave *wave,
                           const struct difference *difference) {
    const struct effect none = {0};
    const struct effect *expected = difference->expected ? difference->expected : &none;
    uint64_t actual = difference->actual ? difference->actual->must : 0;
    int lane = lane_of_difference(difference);
    if (lane < 0) {
        text_printf(out, "  it happens only in the %s\n",
                    difference->expected ? "input" : "result");
        return;
    }
    text_printf(out, "  lane %d %s\n", lane,
                actual >> lane & 1 ? "performs it, and must not" : "must perform it, and does not");
    draw_set(out, wave, "expected", expected->must, expected->may);
    draw_set(out, wave, "actual", actual, actual);
}

void describe_difference(struct text *out, const struct wave *wave,
                         const struct difference *difference) {
    const struct effect *expected = difference->expected, *actual = difference->actual;
    if (!expected && !actual)
        return;
    print_instr(out, (expected ? expected : actual)->op->instr);
    if (!expected || !actual || !lanes_are_allowed(expected, actual->must)) {
        describe_lanes(out, wave, difference);
        return;
    }
    text_printf(out, "  %s in lane %u: expected ", name_sample(wave, expected, difference->sample),
                difference->lane);
    print_value(out, &expected->samples[difference->sample], difference->lane);
    text_puts(out, ", actual ");
    print_value(out, &actual->samples[difference->sample], difference->lane);
    text_putc(out, '\n');
}

// Tracing.

static bool writes_lane_mask(const struct wave *wave, const struct op *op) {
    bool is_logic = op->is.kind == OP_SCALAR_LOGIC || op->is.kind == OP_SCALAR_QUADS ||
                    (op->is.kind == OP_SCALAR_COPY && op_has(op, TRAIT_READS_EXEC));
    return op->is.kind == OP_VECTOR_COMPARE || op->is.kind == OP_LIVE_QUERY ||
           (is_logic && op->defs[0].words == wave->size / 32);
}

static void trace_result(struct text *out, const struct wave *wave, const struct op *op,
                         struct lanes lanes) {
    if (op->is.kind == OP_KILL)
        draw_set(out, wave, "live", wave->live, wave->live);
    if (op->is.kind == OP_KILL || op_has(op, TRAIT_WRITES_EXEC))
        draw_set(out, wave, "exec", wave->exec, wave->exec | wave->ghosts);
    if (op->is.kind == OP_KILL || !op->def_count ||
        (!op->defs[0].is_vector && op->defs[0].slot < SLOT_VCC))
        return;
    if (writes_lane_mask(wave, op)) {
        struct mask mask = wave_read_mask(wave, op->defs[0]);
        draw_set(out, wave, "=", mask.bits & mask.known, mask.bits | ~mask.known);
    } else {
        print_place(out, wave, "=", op->defs[0], lanes.sure);
    }
}

// A DPP instruction is shown once, though it may be two ops.
static bool is_first_half(const struct op *op) {
    return op->def_count && op->defs[0].is_vector && op->defs[0].slot == SLOT_SHUFFLED;
}

static const char *spell_step(const struct wave *wave, const struct op *op, struct lanes lanes) {
    char *symbols = arena_alloc(wave->program->layout.arena, wave->size + 1);
    if (op_has(op, TRAIT_EXACT))
        lanes.maybe = lanes.sure;
    // Run literally, a lane is known to be a helper only if it was not live at the start.
    uint64_t active = op->required & DEMAND_STRICT ? wave->exec : wave->all;
    uint64_t helpers = wave->helpers;
    if (wave->manner == RUN_LITERALLY) {
        active = touched_quads(wave->live_at_launch);
        helpers = ~wave->live_at_launch;
    }
    for (uint32_t lane = 0; lane < wave->size; lane++)
        symbols[lane] = symbol_of(lane, lanes, active, helpers);
    return symbols;
}

static void trace_step(const struct wave_observer *observer, struct wave *wave, const struct op *op,
                       struct lanes lanes) {
    struct text *out = ((const struct tracer *)observer)->out;
    if (is_first_half(op))
        return;
    print_instr(out, op->instr);
    if ((op->is.kind >= OP_VECTOR_COPY && op->is.kind <= OP_WRITE_LANE) || op->is.kind == OP_RETURN)
        draw(out, "lanes", spell_step(wave, op, lanes));
    trace_result(out, wave, op, lanes);
}

struct tracer tracer_start(struct text *out) {
    text_puts(out, "steps (# live, h helper, s inactive but run strictly, ? either way, . off):\n");
    return (struct tracer){{trace_step}, out};
}

static void paint_step(const struct wave_observer *observer, struct wave *wave, const struct op *op,
                       struct lanes lanes) {
    const struct painter *painter = (const struct painter *)observer;
    if (painter->next)
        painter->next->after_step(painter->next, wave, op, lanes);
    if (!is_first_half(op) && painter->picture->steps[painter->is_result].count < MOST_LANE_STEPS)
        LIST_PUSH(
            wave->program->layout.arena, &painter->picture->steps[painter->is_result],
            (struct lane_step){op->instr, spell_step(wave, op, lanes), op == painter->faulty});
}

struct painter painter_start(const struct wave *wave, struct lane_picture *picture,
                             const struct effect *faulty) {
    return (struct painter){{paint_step},
                            picture,
                            wave->manner == RUN_LITERALLY,
                            faulty ? faulty->op : NULL,
                            wave->observer};
}
