// A step of work done by a new mirfuzz process, so that nothing it does to its memory matters here.
//
// The child is `mirfuzz investigate STEP`. It reads a JSON request from its standard input, and
// writes JSON Lines as it goes, so what it has said survives its death.
#pragma once

#include "fuzz/findings/finding.h"
#include "oracles/process.h"

// It must not move between its start and its finish.
struct errand {
    struct process process;
    const char *arguments[4];
};

// Releases the request. `errand->process.apart` is the caller's to set.
bool errand_start(struct errand *errand, const char *step, json_t *request, struct error *error);

// Waits for the child, and returns the array of its replies, which the caller releases. If it was
// killed or said {"error": ...}, `trouble` says so; otherwise its message is empty.
json_t *errand_finish(struct errand *errand, struct error *trouble);

// In the child: sends a reply, and releases it.
void errand_reply(json_t *reply);

// A finding with its cases, as a request or a reply.
json_t *errand_pack(const struct finding *finding);
// Leaves `finding` alone, and returns false, unless the message is one.
bool errand_unpack(struct arena *arena, const json_t *message, struct finding *finding);
// The same for a request, which must have a reduced case.
bool errand_unpack_case(struct arena *arena, const json_t *request, struct finding *finding,
                        struct error *error);
// The same for the last of some replies that is one.
bool errand_unpack_last(struct arena *arena, const json_t *replies, struct finding *finding);
