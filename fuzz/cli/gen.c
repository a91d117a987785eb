// mirfuzz gen: one file of random cases.
#include "fuzz/cli/output.h"

#include <inttypes.h>

// All of a file's cases are in memory at once.
enum { MOST_INSTRUCTIONS = 10000000 };

static void generate(const struct invocation *invocation, struct session *session,
                     struct text *out) {
    struct arena arena = {0};
    struct rng rng = {rng_mix(invocation->seed)};
    uint32_t genes = subject_genes_for_size(session->subject, (uint32_t)invocation->size);
    size_t capacity = genome_capacity(genes);
    uint8_t *genome = arena_alloc(&arena, capacity);
    struct test_case *cases = ARENA_ARRAY(&arena, struct test_case, invocation->count);

    session->targets.count = 1; // a file has one RUN line
    for (uint64_t i = 0; i < invocation->count; i++)
        cases[i] = session_generate(session, &arena, arena_printf(&arena, "f%" PRIu64, i), genome,
                                    genome_random(&rng, genes, genome, capacity));
    session->subject->format->print(session, cases, invocation->count, out);
    arena_free(&arena);
}

enum exit_status command_gen(const struct invocation *invocation) {
    struct error error;
    const struct subject *subject = subject_find(invocation->arguments.items[0], &error);
    if (subject && !subject->generate)
        return complain("subject %s has no generator", subject->name);
    if (invocation->count * invocation->size > MOST_INSTRUCTIONS)
        return complain("--count times --size is past the limit of %d", MOST_INSTRUCTIONS);
    struct session *session = subject ? session_open(subject, &invocation->settings, &error) : NULL;
    if (!session)
        return complain("%s", error.message);

    struct text out = {0};
    generate(invocation, session, &out);
    print_notice(session);
    session_close(session);
    return deliver(invocation, &out);
}
