// A target description: opcodes, registers, register classes and sub-register indices, by name.
//
// The core has no tables of its own. A target takes them from a `mir_tables` provider, and keeps
// that provider's numbering. A name that the tables lack can still be interned: it gets a number
// and an empty description, which lets files of other releases and targets be read and printed.
// Descriptions last as long as their target.
#pragma once

#include "core/support/list.h"
#include "core/support/names.h"

#include <stdbool.h>

// 0 is no register, a physical register is its number in the target, and a virtual register is
// its index with the top bit set.
typedef uint32_t mir_reg;
// The parts of a register, one bit for each smallest sub-register.
typedef uint64_t mir_lanes;

#define MIR_VIRTUAL_BIT 0x80000000U
#define MIR_ALL_LANES UINT64_MAX

static inline bool mir_is_virtual(mir_reg reg) {
    return reg & MIR_VIRTUAL_BIT;
}

static inline bool mir_is_physical(mir_reg reg) {
    return reg && !mir_is_virtual(reg);
}

static inline uint32_t mir_virtual_index(mir_reg reg) {
    return reg & ~MIR_VIRTUAL_BIT;
}

static inline mir_reg mir_virtual(uint32_t index) {
    return index | MIR_VIRTUAL_BIT;
}

// The opcodes that mean the same on every target.
enum mir_generic {
    MIR_NOT_GENERIC,
    MIR_PHI,
    MIR_COPY,
    MIR_IMPLICIT_DEF,
    MIR_KILL,
    MIR_REG_SEQUENCE,
    MIR_INSERT_SUBREG,
    MIR_EXTRACT_SUBREG,
    MIR_SUBREG_TO_REG,
    MIR_BUNDLE,
    MIR_INLINEASM,
    MIR_INLINEASM_BR,
    MIR_DBG_VALUE,
    MIR_DBG_VALUE_LIST,
    MIR_DBG_INSTR_REF,
    MIR_DBG_PHI,
    MIR_DBG_LABEL,
    MIR_GENERIC_COUNT
};

enum mir_opcode_flag {
    MIR_OP_DESCRIBED = 1 << 0, // the tables know it; otherwise only its name is meaningful
    MIR_OP_VARIADIC = 1 << 1,
    MIR_OP_VARIADIC_DEFS = 1 << 2,
    MIR_OP_PSEUDO = 1 << 3,
    MIR_OP_META = 1 << 4, // emits no code
    MIR_OP_DEBUG = 1 << 5,
    MIR_OP_TERMINATOR = 1 << 6,
    MIR_OP_BRANCH = 1 << 7,
    MIR_OP_INDIRECT_BRANCH = 1 << 8,
    MIR_OP_BARRIER = 1 << 9, // control does not fall through it
    MIR_OP_RETURN = 1 << 10,
    MIR_OP_CALL = 1 << 11,
    MIR_OP_LOADS = 1 << 12,
    MIR_OP_STORES = 1 << 13,
    MIR_OP_SIDE_EFFECTS = 1 << 14,
    MIR_OP_COMPARE = 1 << 15,
    MIR_OP_CONVERGENT = 1 << 16,
    MIR_OP_PRE_ISEL = 1 << 17, // a G_ opcode
    // Its defs or uses must meet demands that their classes do not express.
    MIR_OP_PICKY_DEFS = 1 << 18,
    MIR_OP_PICKY_USES = 1 << 19,
};

// The classes whose registers all have their part `subreg` in some other class.
struct mir_holders {
    uint32_t subreg;
    const uint32_t *classes; // a bit for each class id
};

struct mir_class {
    const char *name; // as MIR spells it, in lower case
    uint32_t id;
    bool described, allocatable;
    uint32_t bits;
    mir_lanes lanes;
    const uint16_t *members;
    uint32_t member_count;
    const uint32_t *subclasses; // a bit for each class id, this class's own included
    const struct mir_holders *holders;
    uint32_t holder_count;
};

// What an opcode asks of one explicit operand.
struct mir_slot {
    const struct mir_class *reg_class; // NULL where it names none
    int16_t tied_to;                   // for a use, the def that it is tied to, or -1
    uint8_t type;                      // LLVM's MCOI::OperandType, with the target's additions
    bool early_clobber;
};

struct mir_opcode {
    const char *name;
    uint32_t id;
    enum mir_generic generic;
    uint32_t flags;        // enum mir_opcode_flag
    uint64_t target_flags; // LLVM's TSFlags
    uint16_t slot_count, def_count, implicit_def_count, implicit_use_count;
    const struct mir_slot *slots;
    const uint16_t *implicit_defs, *implicit_uses;
};

struct mir_part {
    uint16_t subreg, reg;
};

struct mir_register {
    const char *name; // as MIR spells it, in lower case and without the $
    mir_reg id;
    uint32_t unit_count, part_count;
    const uint32_t *units;        // ascending; two registers overlap when they share a unit
    const struct mir_part *parts; // every sub-register, at any depth
};

// A sub-register index. Index 0 is the whole register.
struct mir_subreg {
    const char *name;
    uint32_t id;
    mir_lanes lanes;
    uint32_t offset, bits;
};

// A named set of the registers that a call preserves.
struct mir_regmask {
    const char *name;
    const uint32_t *preserved; // a bit for each register; NULL when the tables lack the name
};

enum mir_table { MIR_OPCODES, MIR_REGISTERS, MIR_CLASSES, MIR_SUBREGS, MIR_REGMASKS, MIR_TABLES };

struct mir_target;

// Where descriptions come from. AMDGPU has tens of thousands, so each is read on first use.
struct mir_tables {
    void *context;
    uint32_t counts[MIR_TABLES];
    uint32_t unit_count;
    // An entry's name, in any case. It must outlive the target.
    const char *(*name)(void *context, enum mir_table table, uint32_t id);
    // Fills in a mir_opcode, mir_register, mir_class, mir_subreg or mir_regmask.
    void (*describe)(void *context, struct mir_target *target, enum mir_table table, uint32_t id,
                     void *entry);
    uint32_t (*compose_subregs)(void *context, uint32_t outer, uint32_t inner);
    bool (*has_feature)(void *context, const char *feature);
    // The largest subclass whose registers all have that part, or NAME_ABSENT.
    uint32_t (*class_with_subreg)(void *context, uint32_t class_id, uint32_t subreg);
    uint32_t (*pointer_class)(void *context); // of an address in inline assembly
    // Optional: an older target with the same names and numbers, whose index of them is reused.
    struct mir_target *namesake;
};

// A target as llc's -mtriple, -mcpu and -mattr name it. NULL means "not given".
struct mir_target_spec {
    const char *triple, *cpu, *features;
};

struct mir_target {
    struct mir_target_spec spec; // no member is NULL
    struct mir_tables tables;
    struct arena arena;
    struct mir_table_index {
        struct names ids, interned;
        LIST(void *) entries;
    } index[MIR_TABLES];
    const struct mir_opcode *generics[MIR_GENERIC_COUNT];
    LIST(struct mir_derived) derived;
};

// With NULL tables, the target knows only the generic opcodes.
struct mir_target *mir_target_new(struct mir_target_spec spec, const struct mir_tables *tables);
void mir_target_free(struct mir_target *target);

// An entry's id, or NAME_ABSENT if it is neither in the tables nor interned.
uint32_t mir_target_find(struct mir_target *target, enum mir_table table, const char *name,
                         size_t length);
uint32_t mir_target_intern(struct mir_target *target, enum mir_table table, const char *name,
                           size_t length);

// Whether an id comes from the tables, as opposed to being interned.
static inline bool mir_target_knows(const struct mir_target *target, enum mir_table table,
                                    uint32_t id) {
    return id < target->tables.counts[table];
}

// Descriptions by id.
const struct mir_opcode *mir_opcode(struct mir_target *target, uint32_t id);
const struct mir_register *mir_register(struct mir_target *target, mir_reg reg);
const struct mir_class *mir_class(struct mir_target *target, uint32_t id);
const struct mir_subreg *mir_subreg(struct mir_target *target, uint32_t id);
const struct mir_regmask *mir_regmask(struct mir_target *target, uint32_t id);

// Look-ups for passes and generators, which intern a name that the tables lack. They hash the
// name: call them once, from a mir_target_derive builder.
const struct mir_opcode *mir_opcode_named(struct mir_target *target, const char *name);
const struct mir_class *mir_class_named(struct mir_target *target, const char *name);
mir_reg mir_register_named(struct mir_target *target, const char *name);
uint32_t mir_subreg_named(struct mir_target *target, const char *name);

const struct mir_opcode *mir_generic_opcode(struct mir_target *target, enum mir_generic generic);

// The index that selects part `inner` of part `outer`. Either may be 0.
uint32_t mir_compose_subregs(struct mir_target *target, uint32_t outer, uint32_t inner);

// Whether the CPU or its attributes turn on a feature such as "wavefrontsize32".
bool mir_target_has_feature(struct mir_target *target, const char *feature);

// Returns what `build` made for this target, calling it only the first time. A pass keeps its
// look-up tables this way, allocated in the target's arena.
const void *mir_target_derive(struct mir_target *target,
                              const void *(*build)(struct mir_target *target));

// A table from opcodes to a client's small numbers, in the target's arena. Zeroed, it maps every
// opcode to 0.
struct mir_opcode_map {
    uint16_t *values;
    uint32_t size;
};

void mir_opcode_map_set(struct mir_opcode_map *map, struct mir_target *target, const char *name,
                        uint16_t value);

static inline uint16_t mir_opcode_map_get(const struct mir_opcode_map *map,
                                          const struct mir_opcode *opcode) {
    return opcode->id < map->size ? map->values[opcode->id] : 0;
}
