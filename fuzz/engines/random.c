// Plain random generation. A case depends only on the seed and its number, so a seed gives the
// same cases with any number of jobs.
#include "fuzz/engines/engine.h"

static void serve(struct worker *worker, const char *place) {
    (void)place;
    worker_begin(worker);
    worker_minimize_corpus(worker);
    uint8_t *genome = arena_alloc(&worker->arena, worker->capacity);
    uint64_t stream = rng_mix(worker->plan.seed);
    for (uint64_t number; worker_claim(worker, &number);) {
        struct rng rng = {rng_mix(stream + number)};
        worker_take_genome(worker, genome,
                           genome_random(&rng, worker->mean_genes, genome, worker->capacity));
    }
    worker_finish(worker);
}

const struct engine random_engine = {"random", serve, .for_users = true};
