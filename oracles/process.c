#include "oracles/process.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OUTPUT_LIMIT = 1 << 30, PATIENCE = 30 }; // seconds on the clock for each second of CPU

// The three standard streams are files in memory, so that neither side can block the other.
static bool open_streams(struct process *process) {
    int *streams = process->streams;
    for (int i = 0; i < PROCESS_STREAMS; i++)
        streams[i] = memfd_create("stream", MFD_CLOEXEC);
    return streams[0] >= 0 && streams[1] >= 0 && streams[2] >= 0 &&
           (!process->input_length || pwrite(streams[0], process->input, process->input_length,
                                             0) == (ssize_t)process->input_length);
}

static void close_streams(const struct process *process) {
    for (int i = 0; i < PROCESS_STREAMS; i++)
        close(process->streams[i]);
}

static void read_stream(int stream, struct text *text) {
    char block[1 << 16];
    ssize_t length;
    while ((length = pread(stream, block, sizeof block, (off_t)text->length)) > 0)
        text_append(text, block, (size_t)length);
}

// Runs in the child. Returns only if the program cannot be started.
static void become(const struct process *process) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (process->apart)
        setpgid(0, 0);
    for (int i = 0; i < PROCESS_STREAMS; i++)
        dup2(process->streams[i], i);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){OUTPUT_LIMIT, OUTPUT_LIMIT});
    // With both limits equal the kernel sends SIGKILL, which LLVM cannot mistake for a crash.
    if (process->cpu_seconds)
        setrlimit(RLIMIT_CPU, &(struct rlimit){process->cpu_seconds, process->cpu_seconds});
    execvp(process->arguments[0], (char *const *)process->arguments);
}

// Returns the child's id, or -1 with errno set. Unlike posix_spawn, this can set limits; unlike
// fork, it does not copy the page tables of a large process.
static pid_t start(const struct process *process) {
    volatile int cause = 0;
    pid_t child = vfork(); // NOLINT(bugprone-unsafe-functions)
    if (child == 0) {
        become(process);
        cause = errno;
        _exit(127);
    }
    if (child < 0 || !cause)
        return child;
    waitpid(child, NULL, 0);
    errno = cause;
    return -1;
}

bool process_start(struct process *process, struct error *error) {
    process->id = open_streams(process) ? start(process) : -1;
    if (process->id < 0) {
        fail(error, "cannot run %s: %s", process->arguments[0], strerror(errno));
        close_streams(process);
        return false;
    }
    process->descriptor = (int)syscall(SYS_pidfd_open, process->id, 0);
    return true;
}

bool process_has_ended(const struct process *process) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)process->id, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

void process_kill(const struct process *process) {
    kill(process->apart ? -process->id : process->id, SIGKILL);
}

void process_wait(struct process *process) {
    int status = 0;
    struct rusage usage = {0};
    while (wait4(process->id, &status, 0, &usage) < 0 && errno == EINTR)
        continue;
    process->status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    process->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    process->timed_out = process->cpu_seconds && process->signal == SIGKILL &&
                         usage.ru_utime.tv_sec + usage.ru_stime.tv_sec + 2 >= process->cpu_seconds;
    process_free(process);
    read_stream(process->streams[1], &process->output);
    read_stream(process->streams[2], &process->errors);
    close_streams(process);
    close(process->descriptor);
}

// A program that blocks uses no CPU time. Counting in steps leaves out time spent suspended.
static bool outlasts_patience(const struct process *process) {
    struct pollfd ending = {process->descriptor, POLLIN};
    for (unsigned seconds = 0; seconds < PATIENCE * process->cpu_seconds; seconds++)
        if (poll(&ending, 1, 1000) > 0 || process_has_ended(process))
            return false;
    return process->cpu_seconds;
}

bool process_run(struct process *process, struct error *error) {
    if (!process_start(process, error))
        return false;
    bool is_stuck = outlasts_patience(process);
    if (is_stuck)
        process_kill(process);
    process_wait(process);
    process->timed_out |= is_stuck;
    return true;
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
