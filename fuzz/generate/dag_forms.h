// The instructions from which DAGs are generated, for each target.
#pragma once

#include "core/dag/dag.h"

// Results and operands are spelled with one letter each.
//
//   values      w word   d double word   f float   p predicate   u untyped
//               F the flags   G a second register that is dear to copy
//               m a double word, which may be the one that the last load took
//   leaves      i small immediate   o offset   0 zero   1 one   N no register   M register mask
//               B block   A address   C the class of a double word   L, H its two halves
//
// An instruction's remaining operands are zeros.
#define DAG_VALUE_LETTERS "wdfpuFG"
enum { DAG_POOLS = sizeof DAG_VALUE_LETTERS - 1 };

enum dag_role {
    DAG_PLAIN,
    DAG_FLAG_WRITER,
    DAG_FLAG_READER,
    DAG_LOAD,
    DAG_STORE,
    DAG_CALL,
    DAG_BRANCH,
    DAG_RETURN,
    DAG_ROLES
};

struct dag_form {
    const char *name;
    enum dag_role role;
    const char *results, *operands;
    char reads; // the letter of a register that it is glued to a copy into, or 0
    const struct mir_opcode *opcode;
};

struct dag_forms {
    LIST(struct dag_form) by_role[DAG_ROLES];
    uint16_t types[DAG_POOLS];
    mir_reg registers[DAG_POOLS]; // that hold F and G, or 0
    mir_reg arguments[3];         // of a call; the first also holds its result
    uint32_t regmask, wide_class, low_half, high_half;
    struct dag_form call_setup, call_destroy;
};

// Made once for each target, which must be AMDGPU, Hexagon or x86-64.
const struct dag_forms *dag_forms_of(const struct dag_target *target);
