// A selection DAG after instruction selection, as plain data: what a scheduler is given.
//
// A DAG made by a dag_builder is normal. Operands come before their users, the last node is the
// root, the root reaches every node, and no two nodes are ones that LLVM would merge.
#pragma once

#include "core/dag/tuning.h"
#include "core/mir/target.h"

#define DAG_NONE UINT32_MAX
enum { DAG_MAX_NODES = 1 << 20, DAG_MAX_RESULTS = 32, DAG_MAX_OPERANDS = 65000 };
enum { DAG_MAX_VIRTUAL = 1 << 20, DAG_NO_CLASS = UINT16_MAX };

// The types that every target has. A target's own follow them.
enum { DAG_CHAIN, DAG_GLUE, DAG_UNTYPED, DAG_FIRST_TARGET_TYPE };

struct dag_type {
    const char *name;      // NULL for a number that is not in use
    uint16_t integer_bits; // 0 unless an immediate can have this type
    uint16_t reg_class;    // whose pressure a value adds to, or DAG_NO_CLASS
    uint16_t cost;         // and by how much
};

// What scheduling needs to know of a target beyond its opcodes and registers.
struct dag_target {
    struct mir_target *mir;
    const struct dag_type *types;
    const uint32_t *limits; // of pressure, for each register class
    uint32_t type_count, class_count;
    uint32_t call_setup, call_destroy, copy_to_class; // opcodes
    // The registers that only a copy through another class can save. Recomputing one is cheaper.
    const uint64_t *saved_across_classes;
    bool (*register_holds)(const struct dag_target *target, mir_reg reg, uint16_t type);
};

enum dag_operand_kind {
    DAG_RESULT,    // `value` is a node, and `detail` which of its results
    DAG_ENTRY,     // the chain at the start of the block
    DAG_IMMEDIATE, // sign-extended from its type
    DAG_REGISTER,  // `value` is a mir_reg; `detail` is the class of an untyped virtual register
    DAG_REGMASK,   // `value` is an id of the target's
    DAG_SYMBOL,    // an address, a block or the like, of which only the identity matters
};

// It has no padding, so equal operands have equal bytes.
struct dag_operand {
    int64_t value;
    uint32_t detail;
    uint16_t type, kind;
};

enum dag_kind {
    DAG_INSTRUCTION,
    DAG_TOKEN_FACTOR,  // joins chains
    DAG_COPY_TO_REG,   // chain, register, value
    DAG_COPY_FROM_REG, // chain, register
    DAG_INLINE_ASM,    // chain, three leaves, then groups of a flag word and its operands
    DAG_MARKER,        // a label or a lifetime marker
    DAG_KINDS
};

// "TokenFactor" and so on. An instruction goes by its opcode's name.
extern const char *const dag_kind_names[DAG_KINDS];

struct dag_node {
    const struct mir_opcode *opcode; // NULL unless it is an instruction
    struct dag_operand *operands;
    const uint16_t *types; // of its results
    const char *name;      // NULL stands for "t" and its index
    uint32_t order;        // its place in the source, or 0
    uint32_t used;         // a bit for each result that has a user
    uint32_t partner;      // the other end of its call sequence, or DAG_NONE
    uint16_t operand_count;
    uint8_t result_count, kind;
    uint8_t latency;      // if not 0, replaces the target's latency of its unit, plus 1
    uint8_t pipe;         // if not 0, its row of the hazard table, plus 1
    bool prefers_ilp;     // its latency is to be hidden, as some targets ask of some instructions
    bool writes_physical; // by name or by mask
};

enum dag_exit { DAG_RETURNS, DAG_BRANCHES, DAG_LOOPS, DAG_EXITS };

// "returns", "branches" and "loops": what follows the block is nothing, others, or itself.
extern const char *const dag_exit_names[DAG_EXITS];

struct dag {
    const struct dag_target *target;
    struct dag_node *nodes;
    uint32_t node_count;
    enum dag_exit exit;
    struct dag_tuning tuning;
};

// The DAGs of one function, in the order in which they were selected.
struct dag_function {
    const char *name;
    const struct dag_target *target;
    LIST(struct dag) dags;
    const char *failure; // why instruction selection stopped early, or NULL
    bool selected;       // LLVM made its nodes, so they are valid whatever our rules say
};

typedef LIST(struct dag_function) dag_function_list;

static inline struct dag_operand dag_result(const struct dag_node *nodes, uint32_t node,
                                            uint32_t result) {
    return (struct dag_operand){node, result, nodes[node].types[result], DAG_RESULT};
}

// The node whose result the operand is, or DAG_NONE for a leaf.
static inline uint32_t dag_producer(const struct dag_operand *operand) {
    return operand->kind == DAG_RESULT ? (uint32_t)operand->value : DAG_NONE;
}

// The node that this one is glued below, or DAG_NONE.
static inline uint32_t dag_glued_to(const struct dag_node *node) {
    if (!node->operand_count || node->operands[node->operand_count - 1].type != DAG_GLUE)
        return DAG_NONE;
    return dag_producer(&node->operands[node->operand_count - 1]);
}

static inline bool dag_has_opcode(const struct dag_node *node, uint32_t opcode) {
    return node->opcode && node->opcode->id == opcode;
}

static inline bool dag_is_generic(const struct dag_node *node, enum mir_generic generic) {
    return node->opcode && node->opcode->generic == generic;
}

// The register of a CopyToReg or a CopyFromReg.
static inline mir_reg dag_copied_register(const struct dag_node *node) {
    return (mir_reg)node->operands[1].value;
}

// The operands through which a node follows a chain: all of a TokenFactor's, else the first chain.
struct dag_chains {
    const struct dag_operand *items;
    uint32_t count;
};

struct dag_chains dag_chains_of(const struct dag_node *node);

// In a flag word of inline assembly: how many operands its group has, and whether it writes them.
enum { DAG_ASM_FIRST_GROUP = 4 };
uint32_t dag_asm_group_size(int64_t flags);
bool dag_asm_group_writes(int64_t flags);

// Steps through the physical registers that a node writes by name. Start with a zeroed cursor.
// Returns 0 after the last.
struct dag_write_cursor {
    uint32_t next, group_end;
};

mir_reg dag_next_write(const struct dag_node *node, struct dag_write_cursor *cursor);

// Whether the node has a register mask that does not preserve `reg`.
bool dag_mask_clobbers(const struct dag_target *target, const struct dag_node *node, mir_reg reg);
// Whether the node changes any part of `reg`, by name or by mask.
bool dag_clobbers(const struct dag_target *target, const struct dag_node *node, mir_reg reg);

// The type with this name, or DAG_NONE.
uint32_t dag_type_named(const struct dag_target *target, const char *name, size_t length);
