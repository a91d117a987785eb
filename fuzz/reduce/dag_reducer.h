// The reducer of selection DAGs. A draft is a `struct dag_function`.
#pragma once

#include "fuzz/reduce/search.h"

extern const struct reducer dag_reducer;
