// What a fuzzing engine stores and mutates in place of a case: the choices that build it.
//
// A genome is a header and a row of genes. A generator turns each gene into one step of the case:
// an instruction, the start or end of a branch or loop, an operation, a node. Every genome gives a
// valid case, so inserting, deleting, changing and crossing genes are all edits to its structure.
// Any bytes at all are a genome.
#pragma once

#include "core/support/rng.h"

#include <stddef.h>

enum { GENOME_HEADER_SIZE = 8, GENE_SIZE = 8 };

// Two streams of choices, so that a mutation can keep a step's kind and change its operands, or
// the reverse. Choosing operands by their distance back keeps an edit's effect local.
struct gene {
    struct rng kind, details;
};

struct genome {
    struct rng mix; // choices about the whole case: its target, and which features it favours
    const uint8_t *genes;
    size_t count; // genes not yet read
};

// Borrows the bytes.
struct genome genome_open(const uint8_t *bytes, size_t size);
bool genome_next(struct genome *genome, struct gene *gene);

// These write at most `capacity` bytes and return the new size. `mean_genes` is the length that
// random genomes have on average, and that mutation keeps near.
size_t genome_random(struct rng *rng, uint32_t mean_genes, uint8_t *bytes, size_t capacity);
size_t genome_mutate(struct rng *rng, uint32_t mean_genes, uint8_t *bytes, size_t size,
                     size_t capacity);
size_t genome_cross(struct rng *rng, const uint8_t *first, size_t first_size, const uint8_t *second,
                    size_t second_size, uint8_t *bytes, size_t capacity);

// Enough room for any genome that the three above make.
size_t genome_capacity(uint32_t mean_genes);
