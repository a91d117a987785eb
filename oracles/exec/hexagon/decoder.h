// The decoder's state, and how it turns operands into slots.
#pragma once

#include "core/mir/instr.h"
#include "oracles/exec/hexagon/program.h"

// Opcodes that are not in the table because they compute no value.
enum control {
    CONTROL_NONE,
    CONTROL_NOTHING,
    CONTROL_JUMP,
    CONTROL_JUMP_IF_TRUE,
    CONTROL_JUMP_IF_FALSE,
    CONTROL_JUMP_TO_REGISTER,
    CONTROL_START_LOOP,
    CONTROL_END_LOOP
};

// What the decoder knows about a target.
struct dialect {
    const struct hexagon_table *table;
    struct mir_opcode_map controls;
    struct physical *units; // by register unit, without slots
    uint8_t *class_kinds;   // an enum hexagon_kind by class id
};

struct decoder {
    struct arena *arena;
    struct program *program;
    struct mir_target *target;
    const struct dialect *dialect;
    bool has_classes; // every virtual register has a class that the target describes
    bool trace;
};

struct decoder decoder_open(struct arena *arena, struct program *program, bool trace);

static inline void emit(struct decoder *decoder, struct step step) {
    LIST_PUSH(decoder->arena, &decoder->program->steps, step);
}

static inline uint32_t constant_slot(struct decoder *decoder, uint64_t value) {
    LIST_PUSH(decoder->arena, &decoder->program->slots,
              (struct slot){{value, value, value, value}});
    return decoder->program->slots.count - 1;
}

// Emits a step whose output is a new slot, and returns that.
uint32_t emit_temporary(struct decoder *decoder, struct step step);

// Whether the operand is a whole virtual register, which has a slot to itself.
static inline bool is_plain(const struct mir_operand *operand) {
    return mir_is_virtual(operand->reg) && !operand->subreg;
}

static inline uint32_t virtual_slot(mir_reg reg) {
    return FIXED_SLOTS + mir_virtual_index(reg);
}

// The functions below take plain register operands, and others for which this holds.
bool can_hold(const struct decoder *decoder, const struct mir_operand *operand);
enum hexagon_kind kind_of(const struct decoder *decoder, const struct mir_operand *operand);
// The rarer cases of the next two.
uint32_t gather_register(struct decoder *decoder, const struct mir_operand *operand);
void scatter_register(struct decoder *decoder, const struct mir_operand *operand, struct step step);

// The slot that holds the operand's value, after any steps that gather it.
static inline uint32_t read_register(struct decoder *decoder, const struct mir_operand *operand) {
    return is_plain(operand) && !(operand->flags & MIR_UNDEF) ? virtual_slot(operand->reg)
                                                              : gather_register(decoder, operand);
}

// Emits `step`, and whatever else puts its output in the operand.
static inline __attribute__((always_inline)) void
write_register(struct decoder *decoder, const struct mir_operand *operand, struct step step) {
    step.out = virtual_slot(operand->reg);
    if (is_plain(operand))
        emit(decoder, step);
    else
        scatter_register(decoder, operand, step);
}

// One word of a physical register: 0 for the low or only one.
struct physical physical_part(struct decoder *decoder, mir_reg reg, uint32_t word);
// Which word of a pair a sub-register index selects.
uint32_t word_selected_by(const struct decoder *decoder, uint32_t subreg);
