#include "fuzz/generate/breeder.h"

#include <stdlib.h>
#include <string.h>

enum { FRESH_PERCENT = 60, REPAYMENT_STEPS = 16, MOST_GENES = 50000 };
// Breadth comes first: a mix gets one use at the start, and one more after every so many mixes.
enum { MIXES_A_STEP = 512, MOST_MIX_USES = 8 };

static int64_t clamp(int64_t value, int64_t limit) {
    return value < -limit ? -limit : value > limit ? limit : value;
}

static size_t make_fresh(struct breeder *breeder, uint8_t *child, size_t capacity) {
    int64_t mean = breeder->mean_genes;
    int64_t repayment = clamp(breeder->excess / REPAYMENT_STEPS, mean / 2);
    size_t size = genome_random(&breeder->rng, (uint32_t)(mean - repayment), child, capacity);
    if (!size)
        return 0;
    if (!breeder->mix_uses_left) {
        memcpy(breeder->mix, child, sizeof breeder->mix);
        uint64_t uses = 1 + breeder->mixes++ / MIXES_A_STEP;
        breeder->mix_uses_left = uses < MOST_MIX_USES ? uses : MOST_MIX_USES;
    }
    breeder->mix_uses_left--;
    memcpy(child, breeder->mix, sizeof breeder->mix);
    return size;
}

void breeder_leave_mix(struct breeder *breeder) {
    breeder->mix_uses_left = 0;
}

static size_t make_child(struct breeder *breeder, struct parent first, struct parent second,
                         uint8_t *child, size_t capacity) {
    struct rng *rng = &breeder->rng;
    if (first.size <= GENOME_HEADER_SIZE || rng_percent(rng, FRESH_PERCENT))
        return make_fresh(breeder, child, capacity);
    size_t size =
        genome_cross(rng, first.bytes, first.size, second.bytes, second.size, child, capacity);
    if (!size) {
        size = first.size < capacity ? first.size : capacity;
        memmove(child, first.bytes, size);
    }
    return genome_mutate(rng, breeder->mean_genes, child, size, capacity);
}

size_t breed(struct breeder *breeder, struct parent first, struct parent second, uint8_t *child,
             size_t capacity) {
    size_t size = make_child(breeder, first, second, child, capacity);
    int64_t mean = breeder->mean_genes, genes = (int64_t)genome_open(child, size).count;
    breeder->excess = clamp(breeder->excess + genes - mean, REPAYMENT_STEPS * mean);
    return size;
}

uint32_t genes_from_environment(void) {
    const char *value = getenv(GENES_VARIABLE);
    unsigned long genes = value ? strtoul(value, NULL, 10) : 0;
    return genes <= MOST_GENES ? (uint32_t)genes : 0;
}
