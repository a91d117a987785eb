// AFL++'s custom mutator and trimmer, as a library that afl-fuzz loads.
#include "fuzz/generate/breeder.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_GENES = 50, CROSSOVER_PERCENT = 50, TRIM_STEPS = 8 };

struct mutator {
    struct breeder breeder;
    size_t capacity;
    uint8_t *offered; // what afl-fuzz was last given
    size_t offered_size;

    // A trim tries to drop each of a few runs of genes, from the last to the first.
    uint8_t *kept;
    size_t kept_size, run_size, run_end;
    int step;
};

struct mutator *afl_custom_init(void *afl, unsigned seed);
void afl_custom_deinit(struct mutator *mutator);
size_t afl_custom_fuzz(struct mutator *mutator, const uint8_t *first, size_t first_size,
                       uint8_t **child, const uint8_t *second, size_t second_size, size_t limit);
int afl_custom_init_trim(struct mutator *mutator, const uint8_t *genome, size_t size);
size_t afl_custom_trim(struct mutator *mutator, uint8_t **trimmed);
int afl_custom_post_trim(struct mutator *mutator, unsigned char same_coverage);

struct mutator *afl_custom_init(void *afl, unsigned seed) {
    (void)afl;
    uint32_t genes = genes_from_environment() ? genes_from_environment() : DEFAULT_GENES;
    size_t capacity = genome_capacity(genes);
    struct mutator *mutator = malloc(sizeof *mutator + 2 * capacity);
    if (!mutator)
        abort();
    uint8_t *buffers = (uint8_t *)(mutator + 1);
    *mutator = (struct mutator){{{seed}, genes}, capacity, buffers, .kept = buffers + capacity};
    return mutator;
}

void afl_custom_deinit(struct mutator *mutator) {
    free(mutator);
}

size_t afl_custom_fuzz(struct mutator *mutator, const uint8_t *first, size_t first_size,
                       uint8_t **child, const uint8_t *second, size_t second_size, size_t limit) {
    struct parent other = {0};
    if (rng_percent(&mutator->breeder.rng, CROSSOVER_PERCENT))
        other = (struct parent){second, second_size};
    *child = mutator->offered;
    return breed(&mutator->breeder, (struct parent){first, first_size}, other, *child,
                 limit < mutator->capacity ? limit : mutator->capacity);
}

// A genome that is already short is left alone, or the corpus would shrink away from --size.
int afl_custom_init_trim(struct mutator *mutator, const uint8_t *genome, size_t size) {
    size_t genes = genome_open(genome, size).count;
    if (size > mutator->capacity || genes < TRIM_STEPS || genes <= mutator->breeder.mean_genes)
        return 0;
    memcpy(mutator->kept, genome, size);
    mutator->kept_size = mutator->run_end = GENOME_HEADER_SIZE + genes * GENE_SIZE;
    mutator->run_size = genes / TRIM_STEPS * GENE_SIZE;
    mutator->step = 0;
    return TRIM_STEPS;
}

size_t afl_custom_trim(struct mutator *mutator, uint8_t **trimmed) {
    size_t run_start = mutator->run_end - mutator->run_size;
    memcpy(mutator->offered, mutator->kept, run_start);
    memcpy(mutator->offered + run_start, mutator->kept + mutator->run_end,
           mutator->kept_size - mutator->run_end);
    *trimmed = mutator->offered;
    return mutator->offered_size = mutator->kept_size - mutator->run_size;
}

int afl_custom_post_trim(struct mutator *mutator, unsigned char same_coverage) {
    if (same_coverage) {
        memcpy(mutator->kept, mutator->offered, mutator->offered_size);
        mutator->kept_size = mutator->offered_size;
    }
    mutator->run_end -= mutator->run_size;
    return ++mutator->step;
}
