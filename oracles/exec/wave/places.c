#include "oracles/exec/wave/places.h"

#include "core/support/bits.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

// Physical registers by number. A vector's slot counts from the first VGPR.
struct register_cache {
    const struct amdgpu *gpu;
    struct place *places;
    uint32_t count;
};

static const void *make_cache(struct mir_target *target) {
    struct register_cache *cache = ARENA_NEW(&target->arena, struct register_cache);
    cache->gpu = amdgpu_of(target);
    cache->count = target->tables.counts[MIR_REGISTERS];
    cache->places = ARENA_ARRAY(&target->arena, struct place, cache->count);
    return cache;
}

// A tuple's name lists its members: vgpr4_vgpr5.
static struct place place_in_bank(const char *name, uint32_t first, uint32_t count, bool vector) {
    char *rest;
    unsigned long index = strtoul(name + strlen("vgpr"), &rest, 10);
    struct place place = {first + (uint32_t)index, 1, BOTH_HALVES, vector, true};
    if (!strcmp(rest, "_lo16") || !strcmp(rest, "_hi16")) {
        place.halves = rest[1] == 'l' ? LOW_HALF : HIGH_HALF;
    } else {
        for (; *rest && place.words < WIDEST_REGISTER; rest++)
            place.words += *rest == '_';
    }
    bool fits = index < count && index + place.words <= count;
    return fits && (vector || place.halves == BOTH_HALVES) ? place : (struct place){0};
}

// A register that the interpreter does not follow gets SLOT_DISCARD.
static struct place place_named(const char *name) {
    static const struct {
        const char *name;
        uint8_t slot, words;
    } specials[] = {
        {"exec", SLOT_EXEC, 2}, {"exec_lo", SLOT_EXEC, 1}, {"exec_hi", SLOT_EXEC + 1, 1},
        {"vcc", SLOT_VCC, 2},   {"vcc_lo", SLOT_VCC, 1},   {"vcc_hi", SLOT_VCC + 1, 1},
        {"scc", SLOT_SCC, 1},   {"m0", SLOT_M0, 1},        {"mode", SLOT_MODE, 1},
    };
    for (size_t i = 0; i < COUNT_OF(specials); i++)
        if (!strcmp(name, specials[i].name))
            return scalar_place(specials[i].slot, specials[i].words);
    bool numbered = name[0] && !strncmp(name + 1, "gpr", 3) && name[4] >= '0' && name[4] <= '9';
    if (numbered && name[0] == 's')
        return place_in_bank(name, SLOT_SGPRS, SGPR_COUNT, false);
    if (numbered && name[0] == 'v')
        return place_in_bank(name, 0, VGPR_COUNT, true);
    if (numbered && name[0] == 'a')
        return place_in_bank(name, VGPR_COUNT, AGPR_COUNT, true);
    return scalar_place(SLOT_DISCARD, 2);
}

void layout_start(struct layout *layout, struct arena *arena, const struct mir_function *function) {
    *layout = (struct layout){arena, function, mir_target_derive(function->target, make_cache),
                              ARENA_ARRAY(arena, struct place, function->vregs.count)};
    uint32_t next[2] = {SLOT_VIRTUAL_SCALARS, SLOT_VIRTUAL_VECTORS};
    for (uint32_t i = 0; i < function->vregs.count; i++) {
        const struct mir_vreg *vreg = &function->vregs.items[i];
        uint32_t bits = vreg->references && vreg->reg_class ? vreg->reg_class->bits : 0;
        if (bits < 16 || bits > 32 * WIDEST_REGISTER)
            continue;
        bool vector = amdgpu_class_bank(layout->cache->gpu, vreg->reg_class) != AMDGPU_SGPR;
        uint8_t words = (uint8_t)((bits + 31) / 32);
        layout->virtuals[i] = (struct place){
            next[vector], words, vector && bits == 16 ? LOW_HALF : BOTH_HALVES, vector, true};
        next[vector] += words;
    }
    layout->first_constant = next[false];
    layout->first_vgpr = layout->vector_count = next[true];
}

struct place layout_constant(struct layout *layout, int64_t value) {
    uint32_t slot = layout->first_constant + layout->constants.count;
    LIST_PUSH(layout->arena, &layout->constants, (uint32_t)value);
    LIST_PUSH(layout->arena, &layout->constants, (uint32_t)((uint64_t)value >> 32));
    return scalar_place(slot, 2);
}

static int64_t hash_text(const char *text) {
    return (int64_t)XXH3_64bits(text, strlen(text));
}

int64_t constant_value(const struct mir_operand *operand) {
    if (operand->kind == MIR_IMMEDIATE || operand->kind == MIR_SUBREG_INDEX)
        return operand->imm;
    return operand->kind == MIR_OPAQUE ? hash_text(operand->text) : 0;
}

static struct place physical_place(struct layout *layout, const struct mir_operand *operand) {
    const struct register_cache *cache = layout->cache;
    struct place uncached = {0};
    struct place *known = operand->reg < cache->count ? &cache->places[operand->reg] : &uncached;
    if (!known->words)
        *known = place_named(mir_register(cache->gpu->target, operand->reg)->name);
    struct place place = *known;
    if (!place.is_vector && place.slot == SLOT_DISCARD) {
        const char *name = mir_register(cache->gpu->target, operand->reg)->name;
        return mir_is_def(operand)
                   ? place
                   : layout_constant(layout, strstr(name, "null") ? 0 : hash_text(name));
    }
    for (uint32_t word = 0; word < place.words && !mir_is_def(operand); word++)
        bits_add(place.is_vector ? layout->read_vectors : layout->read_scalars, place.slot + word);
    if (place.is_vector) {
        place.slot += layout->first_vgpr;
        if (layout->vector_count < place.slot + place.words)
            layout->vector_count = place.slot + place.words;
    }
    return place;
}

struct place layout_input(const struct layout *layout, mir_reg reg) {
    struct place place = place_named(mir_register(layout->cache->gpu->target, reg)->name);
    const uint64_t *read = place.is_vector ? layout->read_vectors : layout->read_scalars;
    if (!place.is_vector && place.slot == SLOT_DISCARD)
        place.words = 0;
    while (place.words && !bits_has(read, place.slot + place.words - 1))
        place.words--;
    place.slot += place.is_vector ? layout->first_vgpr : 0;
    return place;
}

static struct place narrow(struct place place, const struct mir_subreg *part) {
    bool half = part->bits == 16 && place.is_vector;
    bool aligned = half ? part->offset % 16 == 0 : (part->offset | part->bits) % 32 == 0;
    if (!aligned || part->offset + (uint64_t)part->bits > 32U * place.words)
        return (struct place){0};
    place.slot += part->offset / 32;
    place.words = (uint8_t)((part->bits + 31) / 32);
    if (half)
        place.halves = part->offset % 32 ? HIGH_HALF : LOW_HALF;
    return place;
}

struct place layout_place(struct layout *layout, const struct mir_operand *operand) {
    if (!operand->reg)
        return layout_constant(layout, constant_value(operand));
    struct place place = mir_is_virtual(operand->reg)
                             ? layout->virtuals[mir_virtual_index(operand->reg)]
                             : physical_place(layout, operand);
    if (operand->subreg) {
        place = narrow(place, mir_subreg(layout->function->target, operand->subreg));
        place.ends_value = operand->flags & MIR_UNDEF;
    }
    if ((operand->flags & (MIR_UNDEF | MIR_DEF)) == MIR_UNDEF)
        return scalar_place(SLOT_UNDEFINED, place.words);
    return place;
}
