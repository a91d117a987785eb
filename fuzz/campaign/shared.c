#include "fuzz/campaign/shared.h"

#include "fuzz/campaign/coverage.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_PROBE = 64 };

// The subjects come after the jobs.
struct shared_header {
    uint32_t subject_count, job_count;
    size_t coverage_size;
    char plan[PLAN_BYTES];
    struct shared_job jobs[];
};

static size_t subject_size(void) {
    size_t alignment = _Alignof(struct shared_subject);
    return sizeof(struct shared_subject) + (2 * coverage_size() / alignment + 1) * alignment;
}

static size_t total_size(uint32_t subject_count, uint32_t job_count) {
    return sizeof(struct shared_header) + job_count * sizeof(struct shared_job) +
           subject_count * subject_size();
}

static bool map(struct shared *shared, int descriptor, struct error *error) {
    struct stat status;
    void *memory = fstat(descriptor, &status) != 0
                       ? MAP_FAILED
                       : mmap(NULL, (size_t)status.st_size, PROT_READ | PROT_WRITE,
                              MAP_SHARED | MAP_NORESERVE, descriptor, 0);
    if (memory == MAP_FAILED)
        return fail(error, "cannot share memory with workers: %s", strerror(errno));
    *shared = (struct shared){descriptor, memory, (size_t)status.st_size};
    return true;
}

bool shared_create(struct shared *shared, uint32_t subject_count, uint32_t job_count,
                   struct error *error) {
    int descriptor = memfd_create("mirfuzz", 0);
    if (descriptor < 0 || ftruncate(descriptor, (off_t)total_size(subject_count, job_count)) != 0)
        return fail(error, "cannot make memory to share with workers: %s", strerror(errno));
    if (!map(shared, descriptor, error))
        return false;
    shared->header->subject_count = subject_count;
    shared->header->job_count = job_count;
    shared->header->coverage_size = coverage_size();
    return true;
}

bool shared_attach(struct shared *shared, int descriptor, struct error *error) {
    if (!map(shared, descriptor, error))
        return false;
    const struct shared_header *header = shared->header;
    return (header->coverage_size == coverage_size() &&
            shared->size == total_size(header->subject_count, header->job_count)) ||
           fail(error, "mirfuzz was rebuilt while the campaign ran; start it again to resume");
}

void shared_close(struct shared *shared) {
    if (!shared->header)
        return;
    munmap(shared->header, shared->size);
    close(shared->descriptor);
}

char *shared_plan(const struct shared *shared) {
    return shared->header->plan;
}

struct shared_subject *shared_subject(const struct shared *shared, uint32_t index) {
    char *first = (char *)&shared->header->jobs[shared->header->job_count];
    return index < shared->header->subject_count
               ? (struct shared_subject *)(first + index * subject_size())
               : NULL;
}

struct shared_job *shared_job(const struct shared *shared, uint32_t index) {
    return index < shared->header->job_count ? &shared->header->jobs[index] : NULL;
}

void shared_job_reset(struct shared_job *job) {
    memset(job, 0, offsetof(struct shared_job, batch.ends));
}

bool shared_job_has_leftovers(const struct shared_job *job) {
    return job->batch.count && job->tally.cases < job->batch.first + job->batch.count;
}

uint8_t *corpus_map(struct shared_subject *subject) {
    return subject->maps;
}

uint8_t *extra_map(struct shared_subject *subject) {
    return subject->maps + coverage_size();
}

struct sighting *sighting_for(struct shared_subject *subject, uint64_t key) {
    for (uint64_t probe = 0;; probe++) {
        struct sighting *sighting = &subject->sightings[(key + probe) % SIGHTINGS];
        uint64_t found = sighting->key;
        if (!found && atomic_compare_exchange_strong(&sighting->key, &found, key))
            return sighting;
        if (found == key || probe == LONGEST_PROBE)
            return sighting;
    }
}
