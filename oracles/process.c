#include "oracles/process.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

// The three standard streams are files in memory, so that neither side can block the other.
enum { STREAMS = 3, OUTPUT_LIMIT = 1 << 30 };

static bool open_streams(const struct process *process, int streams[STREAMS]) {
    for (int i = 0; i < STREAMS; i++)
        streams[i] = memfd_create("stream", MFD_CLOEXEC);
    return streams[0] >= 0 && streams[1] >= 0 && streams[2] >= 0 &&
           (!process->input_length || pwrite(streams[0], process->input, process->input_length,
                                             0) == (ssize_t)process->input_length);
}

static void read_stream(int stream, struct text *text) {
    char block[1 << 16];
    ssize_t length;
    while ((length = pread(stream, block, sizeof block, (off_t)text->length)) > 0)
        text_append(text, block, (size_t)length);
}

// Runs in the child. Returns only if the program cannot be started.
static void become(const struct process *process, const int streams[STREAMS]) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (int i = 0; i < STREAMS; i++)
        dup2(streams[i], i);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){OUTPUT_LIMIT, OUTPUT_LIMIT});
    // With both limits equal the kernel sends SIGKILL, which LLVM cannot mistake for a crash.
    if (process->cpu_seconds)
        setrlimit(RLIMIT_CPU, &(struct rlimit){process->cpu_seconds, process->cpu_seconds});
    execvp(process->arguments[0], (char *const *)process->arguments);
}

// Returns the child's id, or -1 with errno set. Unlike posix_spawn, this can set limits; unlike
// fork, it does not copy the page tables of a large process.
static pid_t start(const struct process *process, const int streams[STREAMS]) {
    volatile int cause = 0;
    pid_t child = vfork(); // NOLINT(bugprone-unsafe-functions)
    if (child == 0) {
        become(process, streams);
        cause = errno;
        _exit(127);
    }
    if (child < 0 || !cause)
        return child;
    waitpid(child, NULL, 0);
    errno = cause;
    return -1;
}

static void await(struct process *process, pid_t child) {
    int status = 0;
    struct rusage usage = {0};
    while (wait4(child, &status, 0, &usage) < 0 && errno == EINTR)
        continue;
    process->status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    process->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    process->timed_out = process->cpu_seconds && process->signal == SIGKILL &&
                         usage.ru_utime.tv_sec + usage.ru_stime.tv_sec + 2 >= process->cpu_seconds;
}

bool process_run(struct process *process, struct error *error) {
    int streams[STREAMS];
    pid_t child = open_streams(process, streams) ? start(process, streams) : -1;
    if (child < 0) {
        fail(error, "cannot run %s: %s", process->arguments[0], strerror(errno));
    } else {
        await(process, child);
        process_free(process);
        read_stream(streams[1], &process->output);
        read_stream(streams[2], &process->errors);
    }
    for (int i = 0; i < STREAMS; i++)
        close(streams[i]);
    return child >= 0;
}

void process_free(struct process *process) {
    text_free(&process->output);
    text_free(&process->errors);
}

const char *process_self(void) {
    static char path[PATH_MAX];
    if (!path[0] && readlink("/proc/self/exe", path, sizeof path - 1) < 0)
        return program_invocation_name;
    return path;
}
