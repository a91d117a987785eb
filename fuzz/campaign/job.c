#include "fuzz/campaign/job.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LEAK_ALLOWANCE = 64 << 20, MOST_FALSE_STARTS = 5, LAST_WORDS = 600 };

void job_init(struct job *job, const struct shared *shared, uint32_t index) {
    *job = (struct job){.shared = shared_job(shared, index)};
    snprintf(job->place, sizeof job->place, "%d:%u", shared->descriptor, index);
}

bool job_start(struct job *job, const char *engine, const char *subject, struct error *error) {
    const char *arguments[] = {process_self(), "worker",   engine, subject,
                               "--place",      job->place, NULL};
    job->process = (struct process){.arguments = arguments};
    job->shared->checker = 0;
    job->heartbeat = job->shared->heartbeat = 0;
    job->silent_seconds = job->working_seconds = 0;
    job->settled_memory = 0;
    job->killed_for = NULL;
    job->running = process_start(&job->process, error);
    job->process.arguments = NULL;
    return job->running;
}

static uint64_t resident_bytes(pid_t process) {
    char path[32], sizes[128] = "";
    snprintf(path, sizeof path, "/proc/%d/statm", (int)process);
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    const char *second = fgets(sizes, sizeof sizes, file) ? strchr(sizes, ' ') : NULL;
    fclose(file);
    return second ? strtoull(second, NULL, 10) * (uint64_t)getpagesize() : 0;
}

static void kill_for(struct job *job, const char *reason) {
    job->killed_for = reason;
    process_kill(&job->process);
}

static void watch_memory(struct job *job, const struct plan *plan) {
    uint64_t memory = resident_bytes(job->shared->checker);
    if (memory > plan->memory_limit)
        kill_for(job, "over the memory limit");
    else if (job->settled_memory && memory > job->settled_memory + LEAK_ALLOWANCE)
        job->shared->stop = true;
    else if (!job->settled_memory && job->working_seconds >= 1)
        job->settled_memory = memory;
}

void job_watch(struct job *job, const struct plan *plan, double seconds) {
    seconds = fmin(seconds, 1); // a longer gap means that we were all suspended
    uint64_t heartbeat = job->shared->heartbeat;
    job->silent_seconds = heartbeat == job->heartbeat ? job->silent_seconds + seconds : 0;
    job->working_seconds += heartbeat ? seconds : 0;
    job->heartbeat = heartbeat;
    // The worker's own guard ends a hang much sooner. This is for one that the guard cannot see.
    if (job->silent_seconds > 30 + 6 * plan->case_seconds)
        kill_for(job, "no progress");
    else
        watch_memory(job, plan);
}

static void describe_death(struct job *job) {
    char *death = job->shared->death;
    size_t room = sizeof job->shared->death;
    if (job->killed_for)
        snprintf(death, room, "%s", job->killed_for);
    else if (job->process.signal)
        snprintf(death, room, "died: %s", strsignal(job->process.signal));
    else
        snprintf(death, room, "died: exit status %d", job->process.status);
}

static const char *last_words(const struct text *text) {
    return text_string(text) + (text->length > LAST_WORDS ? text->length - LAST_WORDS : 0);
}

// Whether it died as every worker might: with no case to blame, or past a limit at once.
static bool is_false_start(const struct job *job) {
    const struct shared_job *shared = job->shared;
    if (shared->state != JOB_RUNNING)
        return false;
    if (job->killed_for)
        return !job->settled_memory;
    return job->process.signal != SIGKILL && !shared->heartbeat &&
           !shared_job_has_leftovers(shared);
}

void job_reap(struct job *job) {
    struct shared_job *shared = job->shared;
    process_wait(&job->process);
    job->running = false;
    if (shared->state == JOB_RUNNING)
        describe_death(job);

    if (!is_false_start(job)) {
        job->false_starts = 0;
    } else if (++job->false_starts == MOST_FALSE_STARTS) {
        fail(&shared->error, "workers keep failing (%s)\n%s%s", shared->death,
             last_words(&job->process.output), last_words(&job->process.errors));
        shared->state = JOB_FAILED;
    }
    process_free(&job->process);
}
