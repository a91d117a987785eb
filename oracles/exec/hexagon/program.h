// A function decoded for running: simple steps over an array of slots. Each slot holds a value
// for each of a few inputs, called lanes, which run together.
#pragma once

#include "core/mir/function.h"
#include "oracles/exec/hexagon/opcodes.h"
#include "oracles/exec/hexagon/parameters.h"
#include "oracles/exec/hexagon/symbols.h"

enum { LANES = 4, ALL_LANES = (1 << LANES) - 1 };

struct slot {
    uint64_t lanes[LANES];
    uint8_t undefined; // a bit for each lane's low word, then one for each lane's high word
};

enum { ALL_UNDEFINED = ALL_LANES << LANES | ALL_LANES };

// The slots that every program starts with. The virtual registers follow.
enum {
    SLOT_ZERO,
    SLOT_ONE,
    SLOT_UNDEFINED, // one for each register kind
    FIXED_SLOTS = SLOT_UNDEFINED + HEXAGON_IMMEDIATE
};

enum event_kind {
    EVENT_CALL,
    EVENT_ARGUMENT,
    EVENT_MEMORY,
    EVENT_RETURN,
    EVENT_RESULT,
    EVENT_TRACE
};

// Below, a, b, c and d are the slots that `in` names.
enum step_kind {
    STEP_COMPUTE,   // out = operation(a, b, c, d)
    STEP_MOVE,      // out = a
    STEP_MOVE_FROM, // out = a, in the lanes that came from block `number`
    STEP_NARROW,    // out = a, which is undefined unless it fits a predicate
    STEP_HALF,      // out = word `number` of a
    STEP_PACK,      // out = the pair of low word a and high word b
    STEP_LOAD,      // out = operation(`size` bytes at a + (b << c))
    STEP_STORE,     // `size` bytes at a + (b << c) = operation(d), if bit 0 of slot `out` is set
    STEP_MODIFY,    // the same, with the old bytes as the operation's second input
    STEP_BRANCH,    // leave block `out` for block `number`, if bit 0 of a is not `size`
    STEP_DISPATCH,  // leave block `out` for the block whose address is a
    STEP_OBSERVE,   // record a as an event of kind `size`, about register `number`
    STEP_CALL,      // a callee may store at a, and destroys what `regmask` does not preserve
    STEP_RECEIVE,   // out = what the last callee left in register `number`
    STEP_OPAQUE,    // an opaque instruction, whose inputs hash to a; out = a hash for its results
    STEP_FINISH,
    STEP_UNREACHABLE,
    STEP_UNSUPPORTED,
};

struct step {
    uint8_t kind, size;
    uint32_t out, in[HEXAGON_INPUT_LIMIT], number;
    union {
        hexagon_operation *operation;
        const struct mir_regmask *regmask;
        const struct mir_instr *instr;
    };
};

// A physical register that the function names. A pair is two of these.
struct physical {
    mir_reg reg;
    uint32_t slot;
    uint8_t number; // N, for $rN
    enum physical_kind {
        PHYSICAL_OTHER,
        PHYSICAL_WORD,
        PHYSICAL_PREDICATE,
        PHYSICAL_STACK,
        PHYSICAL_LINK
    } kind;
};

struct program {
    const struct mir_function *function;
    LIST(struct step) steps;
    LIST(struct slot) slots; // constants are filled in; a run writes the others
    LIST(struct physical) physicals;
    uint32_t *block_starts; // by block number
    struct symbols symbols;
    // Immediates that do not fit their fields lose their upper bits, as they do in the encoder.
    // That is done only if the input had none; otherwise their instructions are opaque.
    bool cuts_immediates, has_wide_immediates;
    struct extension extensions[ARGUMENT_REGISTERS];
    // A memory operand promises what its access cannot alias, which a callee's store might break.
    bool describes_stores, describes_loads;
    bool loads, callees_store;
};

// `original` is the program that this one is compared with, or NULL; they share addresses.
// With `trace`, each instruction records an EVENT_TRACE.
struct program *hexagon_decode(struct arena *arena, const struct mir_function *function,
                               const struct program *original, bool trace);
