#include "fuzz/generate/genome.h"

#include <string.h>

enum { HALF_GENE = GENE_SIZE / 2, LONGEST_RUN = 8 };

static uint64_t read_word(const uint8_t *bytes, size_t size) {
    uint64_t word = 0;
    if (size)
        memcpy(&word, bytes, size);
    return word;
}

static size_t count_genes(size_t size) {
    return size > GENOME_HEADER_SIZE ? (size - GENOME_HEADER_SIZE) / GENE_SIZE : 0;
}

static size_t size_of(size_t genes) {
    return GENOME_HEADER_SIZE + genes * GENE_SIZE;
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

struct genome genome_open(const uint8_t *bytes, size_t size) {
    size_t header = smaller(size, GENOME_HEADER_SIZE);
    return (struct genome){
        {read_word(bytes, header)}, header ? bytes + header : bytes, count_genes(size)};
}

bool genome_next(struct genome *genome, struct gene *gene) {
    if (!genome->count)
        return false;
    gene->kind.state = read_word(genome->genes, HALF_GENE);
    gene->details.state = read_word(genome->genes + HALF_GENE, HALF_GENE) << 32 | 1;
    genome->genes += GENE_SIZE;
    genome->count--;
    return true;
}

size_t genome_capacity(uint32_t mean_genes) {
    return size_of(2 * (size_t)mean_genes + LONGEST_RUN);
}

static void randomize(struct rng *rng, uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i += HALF_GENE)
        memcpy(bytes + i, &(uint32_t){(uint32_t)rng_next(rng)}, HALF_GENE);
}

// Lengths are spread evenly from half of the mean to one and a half times it.
static size_t choose_length(struct rng *rng, uint32_t mean_genes, size_t capacity) {
    return smaller(mean_genes - mean_genes / 2 + rng_below(rng, mean_genes / 2 * 2 + 1),
                   count_genes(capacity));
}

size_t genome_random(struct rng *rng, uint32_t mean_genes, uint8_t *bytes, size_t capacity) {
    if (capacity < GENOME_HEADER_SIZE)
        return 0;
    size_t size = size_of(choose_length(rng, mean_genes, capacity));
    randomize(rng, bytes, size);
    return size;
}

// A genome being edited. It has at least one gene.
struct draft {
    struct rng *rng;
    uint8_t *bytes;
    size_t count;
};

static uint8_t *gene_at(const struct draft *draft, size_t index) {
    return draft->bytes + size_of(index);
}

static size_t choose_gene(const struct draft *draft) {
    return rng_below(draft->rng, (uint32_t)draft->count);
}

static size_t choose_run(const struct draft *draft, size_t most) {
    return smaller(1 + rng_below(draft->rng, LONGEST_RUN), most);
}

static void change_details(struct draft *draft) {
    randomize(draft->rng, gene_at(draft, choose_gene(draft)) + HALF_GENE, HALF_GENE);
}

static void change_kind(struct draft *draft) {
    randomize(draft->rng, gene_at(draft, choose_gene(draft)), HALF_GENE);
}

static void change_mix(struct draft *draft) {
    randomize(draft->rng, draft->bytes, GENOME_HEADER_SIZE);
}

static void swap_genes(struct draft *draft) {
    uint8_t *a = gene_at(draft, choose_gene(draft)), *b = gene_at(draft, choose_gene(draft));
    uint64_t held = read_word(a, GENE_SIZE);
    memmove(a, b, GENE_SIZE);
    memcpy(b, &held, GENE_SIZE);
}

static void repeat_run(struct draft *draft) {
    size_t from = choose_gene(draft), to = choose_gene(draft);
    size_t run = choose_run(draft, smaller(draft->count - from, draft->count - to));
    memmove(gene_at(draft, to), gene_at(draft, from), run * GENE_SIZE);
}

static void insert_run(struct draft *draft, size_t run) {
    size_t at = rng_below(draft->rng, (uint32_t)draft->count + 1);
    memmove(gene_at(draft, at + run), gene_at(draft, at), (draft->count - at) * GENE_SIZE);
    randomize(draft->rng, gene_at(draft, at), run * GENE_SIZE);
    draft->count += run;
}

static void delete_run(struct draft *draft, size_t run) {
    draft->count -= run;
    size_t at = rng_below(draft->rng, (uint32_t)draft->count + 1);
    memmove(gene_at(draft, at), gene_at(draft, at + run), (draft->count - at) * GENE_SIZE);
}

static void (*const edits[])(struct draft *draft) = {
    change_details, change_details, change_details, change_kind,
    change_kind,    swap_genes,     repeat_run,     change_mix,
};

size_t genome_mutate(struct rng *rng, uint32_t mean_genes, uint8_t *bytes, size_t size,
                     size_t capacity) {
    struct draft draft = {rng, bytes, count_genes(smaller(size, capacity))};
    if (!draft.count)
        return genome_random(rng, mean_genes, bytes, capacity);

    // Each step toward a freshly drawn length keeps a corpus from drifting away from the mean.
    size_t length = choose_length(rng, mean_genes, capacity);
    for (uint32_t steps = 1 + rng_below(rng, 4); steps; steps--) {
        if (rng_percent(rng, 60) || length == draft.count || !length)
            RNG_PICK(rng, edits)(&draft);
        else if (length > draft.count)
            insert_run(&draft, choose_run(&draft, length - draft.count));
        else
            delete_run(&draft, choose_run(&draft, draft.count - length));
    }
    return size_of(draft.count);
}

// The head of the first and the tail of the second, cut at the same fraction of each.
size_t genome_cross(struct rng *rng, const uint8_t *first, size_t first_size, const uint8_t *second,
                    size_t second_size, uint8_t *bytes, size_t capacity) {
    size_t first_count = count_genes(first_size), second_count = count_genes(second_size);
    if (!first_count || !second_count || !count_genes(capacity))
        return 0;
    size_t head = smaller(1 + rng_below(rng, (uint32_t)first_count), count_genes(capacity));
    size_t cut = head * second_count / first_count;
    size_t tail = smaller(second_count - cut, count_genes(capacity) - head);
    memmove(bytes, first, size_of(head));
    memmove(bytes + size_of(head), second + size_of(cut), tail * GENE_SIZE);
    return size_of(head + tail);
}
