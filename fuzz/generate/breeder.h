// The mutator that every guided engine uses: it makes the next genome from one or two parents.
//
// Most children are new random genomes, because the coverage of a pass levels off long
// before its faults do. Their length makes up for the corpus's taste, so the mean stays as asked.
//
// Several new genomes in a row share one mix of features, which ends early when one of them fails.
// So a mix that keeps meeting a known defect gets fewer cases, and no mix gets none.
#pragma once

#include "fuzz/generate/genome.h"

// Gives the mean number of genes to AFL++'s mutator, and to an engine that runs alone.
#define GENES_VARIABLE "MIRFUZZ_GENES"

struct breeder {
    struct rng rng;
    uint32_t mean_genes;
    int64_t excess; // how many genes the children so far have had beyond the mean
    uint8_t mix[GENOME_HEADER_SIZE];
    uint64_t mixes, mix_uses_left;
};

struct parent {
    const uint8_t *bytes;
    size_t size; // 0 for none
};

// Writes at most `capacity` bytes, which may be the first parent's own, and returns their number.
size_t breed(struct breeder *breeder, struct parent first, struct parent second, uint8_t *child,
             size_t capacity);

// Tells the breeder that its last child failed or met a known defect.
void breeder_leave_mix(struct breeder *breeder);

// The value of GENES_VARIABLE, or 0 unless it is a sensible number.
uint32_t genes_from_environment(void);
