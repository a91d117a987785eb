#include "fuzz/generate/genome.h"
#include "tests/unit/harness.h"

#include <string.h>

enum { MEAN = 40, CAPACITY = 1024, ROUNDS = 20000 };

static size_t count_genes(const uint8_t *bytes, size_t size) {
    struct genome genome = genome_open(bytes, size);
    size_t count = 0;
    for (struct gene gene; genome_next(&genome, &gene);)
        count++;
    return count;
}

static void any_bytes_are_a_genome(void **state) {
    (void)state;
    uint8_t bytes[GENOME_HEADER_SIZE + 2 * GENE_SIZE] = {0};
    assert_int_equal(count_genes(NULL, 0), 0);
    assert_int_equal(count_genes(bytes, 3), 0);
    assert_int_equal(count_genes(bytes, sizeof bytes - 1), 1);
    assert_int_equal(count_genes(bytes, sizeof bytes), 2);
}

static void mutation_changes_a_genome_and_keeps_its_mean_length(void **state) {
    (void)state;
    struct rng rng = {1};
    uint8_t bytes[CAPACITY], before[CAPACITY];
    size_t size = 0, total = 0, changed = 0;
    for (int round = 0; round < ROUNDS; round++) {
        size_t old_size = size;
        memcpy(before, bytes, size);
        size = genome_mutate(&rng, MEAN, bytes, size, genome_capacity(MEAN));
        assert_true(size <= genome_capacity(MEAN));
        changed += size != old_size || memcmp(before, bytes, size) != 0;
        total += count_genes(bytes, size);
    }
    assert_in_range(total / ROUNDS, MEAN - 2, MEAN + 2);
    assert_true(changed > ROUNDS * 95 / 100);
}

static void crossing_takes_whole_genes_from_both_parents(void **state) {
    (void)state;
    enum { SIZE = GENOME_HEADER_SIZE + MEAN * GENE_SIZE };
    struct rng rng = {2};
    uint8_t first[SIZE], second[SIZE], child[CAPACITY];
    memset(first, 'a', SIZE);
    memset(second, 'b', SIZE);
    size_t size = genome_cross(&rng, first, SIZE, second, SIZE, child, CAPACITY);
    assert_int_equal(size, SIZE);
    const uint8_t *cut = memchr(child, 'b', size);
    assert_non_null(cut);
    assert_int_equal((cut - child - GENOME_HEADER_SIZE) % GENE_SIZE, 0);
    assert_null(memchr(cut, 'a', (size_t)(child + size - cut)));
    assert_int_equal(child[GENOME_HEADER_SIZE], 'a');
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_bytes_are_a_genome),
        cmocka_unit_test(mutation_changes_a_genome_and_keeps_its_mean_length),
        cmocka_unit_test(crossing_takes_whole_genes_from_both_parents),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
