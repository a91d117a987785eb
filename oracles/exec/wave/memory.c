#include "oracles/exec/wave/memory.h"

#include "core/support/rng.h"
#include "core/support/strings.h"
#include "oracles/exec/wave/machine.h"

#include <fnmatch.h>
#include <stdio.h>

enum { RECORD_BYTES = 16 }; // of every buffer that is read by index

// `uses` has a letter for each register that it reads: an address, an index, data or a buffer's
// descriptor. The offset is counted from the last explicit operand.
static const struct access_form {
    const char *opcodes, *uses;
    enum space space;
    uint8_t offset_from_end;
} forms[] = {
    {"DS_READ_B*", "a", SPACE_LDS, 2},
    {"DS_WRITE_B*", "ad", SPACE_LDS, 2},
    {"GLOBAL_LOAD_DWORD*", "a", SPACE_GLOBAL, 2},
    {"GLOBAL_STORE_DWORD*", "ad", SPACE_GLOBAL, 2},
    {"SCRATCH_LOAD_DWORD*", "a", SPACE_SCRATCH, 2},
    {"SCRATCH_STORE_DWORD*", "da", SPACE_SCRATCH, 2},
    {"BUFFER_LOAD_DWORD*_OFFEN*", "ab", SPACE_BUFFERS, 3},
    {"BUFFER_LOAD_DWORD*_IDXEN*", "ib", SPACE_BUFFERS, 3},
    {"BUFFER_STORE_DWORD*_OFFEN*", "dab", SPACE_BUFFERS, 3},
    {"BUFFER_STORE_DWORD*_IDXEN*", "dib", SPACE_BUFFERS, 3},
    {"S_LOAD_DWORD*_IMM", "a", SPACE_CONSTANT, 2},
};

struct access {
    enum space space;
    bool is_store;
    struct place address, data, descriptor; // `data` is read by a store, and written by a load
    uint32_t scale, offset;
};

static bool says_only_its_size(const struct mir_instr *instr, const struct access *access) {
    const char *memory = instr->annotations->memory[0] + strlen("(");
    if (starts_with(memory, "dereferenceable "))
        memory += strlen("dereferenceable ");
    char start[32];
    snprintf(start, sizeof start, "%s (s%u)",
             access->space == SPACE_CONSTANT ? "invariant load"
             : access->is_store              ? "store"
                                             : "load",
             32U * access->data.words);
    return starts_with(memory, start) && !strpbrk(memory, "!%@");
}

// Every other immediate must be zero.
static bool read_offset(const struct mir_instr *instr, uint32_t from_end, struct access *access) {
    uint32_t end = count_explicit(instr);
    if (end < from_end || instr->operands[end - from_end].kind != MIR_IMMEDIATE)
        return false;
    for (uint32_t i = 0; i < end; i++)
        if (i != end - from_end && instr->operands[i].kind == MIR_IMMEDIATE &&
            instr->operands[i].imm)
            return false;
    access->offset = (uint32_t)instr->operands[end - from_end].imm;
    return access->offset % 4 == 0;
}

static bool read_registers(const struct op *op, const char *letters, struct access *access) {
    uint32_t count = (uint32_t)strlen(letters);
    access->is_store = strchr(letters, 'd');
    if (op->use_count < count || op->def_count != !access->is_store)
        return false;
    if (!access->is_store)
        access->data = op->defs[0];
    for (uint32_t i = 0; i < count; i++) {
        *(letters[i] == 'd'   ? &access->data
          : letters[i] == 'b' ? &access->descriptor
                              : &access->address) = op->uses[i];
        access->scale = letters[i] == 'i' ? RECORD_BYTES : access->scale;
    }
    return access->address.is_vector == (access->space != SPACE_CONSTANT);
}

// A further register would be part of the address, unless it is the null register.
static bool has_other_sources(const struct op *op, const struct access_form *form) {
    const struct mir_instr *instr = op->instr;
    size_t count = 0;
    for (uint32_t i = op->def_count, end = count_explicit(instr); i < end; i++) {
        mir_reg reg = instr->operands[i].reg;
        count += mir_is_virtual(reg) ||
                 (reg && !strstr(mir_register(instr->block->function->target, reg)->name, "null"));
    }
    return count != strlen(form->uses);
}

void decode_access(struct arena *arena, struct op *op) {
    const struct mir_instr *instr = op->instr;
    if (!instr->annotations || instr->annotations->memory_count != 1)
        return;
    for (const struct access_form *form = forms; form < forms + COUNT_OF(forms); form++) {
        struct access access = {form->space, .scale = 1};
        if (fnmatch(form->opcodes, instr->opcode->name, 0) == 0 && !has_other_sources(op, form) &&
            read_registers(op, form->uses, &access) &&
            read_offset(instr, form->offset_from_end, &access) &&
            says_only_its_size(instr, &access)) {
            op->access = arena_copy(arena, &access, sizeof access);
            // A pass may change the width of a load, and still be judged.
            op->key = access.is_store ? ~op->key : access.space;
            return;
        }
    }
}

// One word of one lane's memory.
struct cell {
    uint64_t region; // a digest of the rest of the address
    uint32_t word;
    uint16_t lane, space;
};

struct content {
    const struct cell *cell;
    struct word value;
};

static struct word read_lane_word(const struct wave *wave, struct place place, uint32_t word,
                                  uint32_t lane) {
    if (!place.is_vector)
        return wave_read_word(wave, place, word);
    const uint64_t *defined = wave->defined_halves[place.slot + word];
    return (struct word){wave_lanes(wave, place.slot + word)[lane],
                         (defined[0] >> lane & 1 ? 0xffff : 0) |
                             (defined[1] >> lane & 1 ? 0xffff0000 : 0)};
}

// Returns whether the address is defined.
static bool locate(const struct wave *wave, const struct access *access, uint32_t lane,
                   struct cell *cell) {
    struct word low = read_lane_word(wave, access->address, 0, lane);
    uint32_t known = low.known;
    *cell = (struct cell){access->space, (low.bits * access->scale + access->offset) / 4,
                          (uint16_t)lane, (uint16_t)access->space};
    struct place base = access->descriptor.words ? access->descriptor : access->address;
    for (uint32_t word = !access->descriptor.words; word < base.words; word++) {
        struct word part = read_lane_word(wave, base, word, lane);
        cell->region = rng_mix(cell->region + ((uint64_t)part.bits << 8));
        known &= part.known;
    }
    return !~known;
}

static uint32_t first_content(struct cell cell) {
    return (uint32_t)rng_mix(cell.region + ((uint64_t)cell.word << 32));
}

static struct content *find_content(const struct memory *memory, struct cell cell) {
    uint32_t index = names_find(&memory->indices, (const char *)&cell, sizeof cell);
    return index == NAME_ABSENT ? NULL : &memory->contents.items[index];
}

static struct word load(const struct memory *memory, struct cell cell) {
    const struct content *content = find_content(memory, cell);
    if (memory->spoiled_lanes[cell.space] >> cell.lane & 1)
        return (struct word){0};
    return content ? content->value : (struct word){first_content(cell), UINT32_MAX};
}

static void store(struct memory *memory, struct arena *arena, struct cell cell, struct word value) {
    struct content *content = find_content(memory, cell);
    if (content) {
        content->value = value;
        return;
    }
    const struct cell *kept = arena_copy(arena, &cell, sizeof cell);
    names_set(&memory->indices, arena, (const char *)kept, sizeof cell, memory->contents.count);
    LIST_PUSH(arena, &memory->contents, (struct content){kept, value});
}

bool memory_agrees(const struct memory *expected, const struct memory *actual) {
    LIST_EACH (content, &expected->contents) {
        struct word wanted = load(expected, *content->cell), found = load(actual, *content->cell);
        if (((wanted.bits ^ found.bits) | ~found.known) & wanted.known)
            return false;
    }
    return true;
}

static void execute_store(struct wave *wave, const struct access *access, uint64_t lanes) {
    struct memory *memory = &wave->effects->memory;
    for (; lanes; lanes &= lanes - 1) {
        uint32_t lane = (uint32_t)__builtin_ctzll(lanes);
        struct cell cell;
        if (!locate(wave, access, lane, &cell))
            memory->spoiled_lanes[access->space] |= UINT64_C(1) << lane;
        for (uint32_t word = 0; word < access->data.words; word++, cell.word++)
            store(memory, wave->program->layout.arena, cell,
                  read_lane_word(wave, access->data, word, lane));
    }
}

static void execute_load(struct wave *wave, const struct access *access, struct lanes lanes) {
    struct cell cells[MOST_LANES];
    uint64_t located = 0;
    for (uint32_t lane = 0; lane < wave->size; lane++)
        if (lanes.sure >> lane & 1 && locate(wave, access, lane, &cells[lane]))
            located |= UINT64_C(1) << lane;
    for (uint32_t word = 0; word < access->data.words; word++) {
        uint32_t values[MOST_LANES] = {0};
        uint64_t known = 0;
        for (uint64_t left = located; left; left &= left - 1) {
            uint32_t lane = (uint32_t)__builtin_ctzll(left);
            struct word value = load(&wave->effects->memory, cells[lane]);
            cells[lane].word++;
            values[lane] = value.bits;
            known |= (uint64_t)!~value.known << lane;
        }
        wave_write_row(wave, access->data, word, (struct row){values, known}, lanes);
    }
}

static void execute_constant_load(struct wave *wave, const struct access *access) {
    struct cell cell;
    uint32_t known = locate(wave, access, 0, &cell) ? UINT32_MAX : 0;
    for (uint32_t word = 0; word < access->data.words; word++, cell.word++)
        wave_write_word(wave, access->data, word, (struct word){first_content(cell), known});
}

void execute_access(struct wave *wave, const struct op *op, struct lanes lanes) {
    if (op->access->space == SPACE_CONSTANT)
        execute_constant_load(wave, op->access);
    else if (op->access->is_store)
        execute_store(wave, op->access, lanes.sure);
    else
        execute_load(wave, op->access, lanes);
}
