// The lane patterns of DPP and DS_SWIZZLE_B32, as the RDNA and Vega ISA manuals give them.
#include "oracles/exec/wave/lanes.h"
#include "oracles/exec/wave/program.h"

enum { ROW = 16, NO_SOURCE = -1, UNKNOWN_CONTROL = -2 };

static int quad_source(uint32_t selectors, int lane) {
    return (lane & ~3) | (int)(selectors >> 2 * (lane & 3) & 3);
}

static int wave_source(uint32_t control, int lane) {
    switch (control) {
    case 0x130: // wave_shl
        return lane < MOST_LANES - 1 ? lane + 1 : NO_SOURCE;
    case 0x134: // wave_rol
        return (lane + 1) % MOST_LANES;
    case 0x138: // wave_shr
        return lane ? lane - 1 : NO_SOURCE;
    case 0x13c: // wave_ror
        return (lane + MOST_LANES - 1) % MOST_LANES;
    case 0x140: // row_mirror
        return lane ^ 15;
    case 0x141: // row_half_mirror
        return lane ^ 7;
    case 0x142: // row_bcast:15
        return lane >= ROW ? (lane & -ROW) - 1 : NO_SOURCE;
    case 0x143: // row_bcast:31
        return lane >= 2 * ROW ? 2 * ROW - 1 : NO_SOURCE;
    default:
        return UNKNOWN_CONTROL;
    }
}

static int dpp_source(uint32_t control, int lane) {
    if (control < 0x100)
        return quad_source(control, lane);
    int amount = (int)(control % ROW), row = lane & -ROW, column = lane % ROW;
    switch (control / ROW) {
    case 0x10: // row_shl
        return column + amount < ROW ? lane + amount : NO_SOURCE;
    case 0x11: // row_shr
        return column >= amount ? lane - amount : NO_SOURCE;
    case 0x12: // row_ror
        return row + (column + ROW - amount) % ROW;
    case 0x15: // row_share
        return row + amount;
    case 0x16: // row_xmask
        return lane ^ amount;
    default:
        return wave_source(control, lane);
    }
}

static int swizzle_source(uint32_t control, int lane) {
    if ((control >> 8 & 0xff) == 0x80)
        return quad_source(control, lane);
    if (control & 0x8000)
        return UNKNOWN_CONTROL;
    return (lane & 32) | (int)((((lane & control) | control >> 5) ^ control >> 10) & 31);
}

static int source_of(enum shuffle_kind kind, uint32_t control, int lane) {
    if (kind == SHUFFLE_DPP8)
        return (lane & ~7) | (int)(control >> 3 * (lane & 7) & 7);
    return kind == SHUFFLE_DPP ? dpp_source(control, lane) : swizzle_source(control, lane);
}

static uint64_t enabled_lanes(int64_t rows, int64_t banks) {
    uint64_t in_rows = 0, in_banks = 0;
    for (int i = 0; i < 4; i++) {
        in_rows |= rows >> i & 1 ? UINT64_C(0xffff) << ROW * i : 0;
        in_banks |= banks >> i & 1 ? UINT64_C(0x000f000f000f000f) << 4 * i : 0;
    }
    return in_rows & in_banks;
}

// The controls are the last explicit operands.
static const struct mir_operand *find_controls(const struct mir_instr *instr, uint32_t count) {
    uint32_t end = count_explicit(instr);
    for (uint32_t i = 1; i <= count; i++)
        if (i > end || instr->operands[end - i].kind != MIR_IMMEDIATE)
            return NULL;
    return &instr->operands[end - count];
}

const struct shuffle *shuffle_decode(struct arena *arena, const struct mir_instr *instr,
                                     enum shuffle_kind kind) {
    enum { DPP8_FETCHES_INACTIVE = 0xea };
    const struct mir_operand *controls = find_controls(instr, kind == SHUFFLE_DPP ? 4 : 2);
    if (!controls)
        return NULL;
    struct shuffle *shuffle = ARENA_NEW(arena, struct shuffle);
    shuffle->written =
        kind == SHUFFLE_DPP ? enabled_lanes(controls[1].imm, controls[2].imm) : UINT64_MAX;
    shuffle->zero_fills = kind != SHUFFLE_DPP || controls[3].imm;
    shuffle->reads_inactive = kind == SHUFFLE_DPP8 && controls[1].imm == DPP8_FETCHES_INACTIVE;
    for (int lane = 0; lane < MOST_LANES; lane++) {
        int source = source_of(kind, (uint32_t)controls[0].imm, lane);
        if (source == UNKNOWN_CONTROL)
            return NULL;
        shuffle->sources[lane] = (uint8_t)(source == NO_SOURCE ? lane : source);
        shuffle->sourceless |= (uint64_t)(source == NO_SOURCE) << lane;
    }
    return shuffle;
}
