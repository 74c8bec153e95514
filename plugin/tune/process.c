#include "tune/process.h"

#include "base/words.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* In bytes. The files that take a program's output cannot grow beyond it. */
#define MOST_OUTPUT (256 << 20)

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static int open_capture(void)
{
    int file = memfd_create("output", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (file < 0 || ftruncate(file, MOST_OUTPUT) != 0 || fcntl(file, F_ADD_SEALS, F_SEAL_GROW) != 0)
        out_of_memory();
    return file;
}

static Bytes close_capture(Arena *arena, int file)
{
    off_t written = lseek(file, 0, SEEK_CUR);
    char *text = NEW(arena, char, written + 1);
    ssize_t size = pread(file, text, written, 0);
    close(file);
    return (Bytes){text, size > 0 ? size : 0};
}

/* The child leads a process group, so that one signal ends all that it starts. */
static _Noreturn void become(char *const *argv, const char *directory, int output, int errors,
                             const sigset_t *signals)
{
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigprocmask(SIG_SETMASK, signals, NULL);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    dup2(errors, STDERR_FILENO);
    if (chdir(directory) == 0)
        execvp(argv[0], argv);
    dprintf(STDERR_FILENO, "cannot run %s: %s\n", argv[0], strerror(errno));
    _exit(127);
}

/* Leaves the child unreaped, so that its group keeps its number. False at the deadline. */
static bool await_end(pid_t child, double deadline, const sigset_t *child_ended)
{
    for (;;) {
        siginfo_t info = {0};
        if (waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid)
            return true;
        double left = deadline - now();
        if (left <= 0)
            return false;
        time_t whole = (time_t)left;
        sigtimedwait(child_ended, NULL,
                     &(struct timespec){whole, (long)(1e9 * (left - (double)whole))});
    }
}

static const char *await_verdict(Arena *arena, pid_t child, double deadline,
                                 const sigset_t *child_ended)
{
    bool ended = await_end(child, deadline, child_ended);
    kill(-child, SIGKILL);
    int status = 0;
    waitpid(child, &status, 0);
    if (!ended)
        return "timed out";
    if (WIFSIGNALED(status))
        return arena_printf(arena, "ended by a signal (%s)", strsignal(WTERMSIG(status)));
    return status ? arena_printf(arena, "exit status %d", WEXITSTATUS(status)) : NULL;
}

Outcome process_run(Arena *arena, Strings words, const char *directory, double timeout)
{
    char **argv = NEW(arena, char *, words.count + 1);
    memcpy(argv, words.at, words.count * sizeof *argv);
    int output = open_capture(), errors = open_capture();
    sigset_t child_ended, usual;
    sigemptyset(&child_ended);
    sigaddset(&child_ended, SIGCHLD);
    signal(SIGCHLD, SIG_DFL); /* if it is ignored, no status is kept */
    sigprocmask(SIG_BLOCK, &child_ended, &usual);

    Outcome outcome = {0};
    double start = now();
    pid_t child = fork();
    if (child == 0)
        become(argv, directory, output, errors, &usual);
    if (child < 0)
        out_of_memory();
    setpgid(child, child);
    outcome.failure = await_verdict(arena, child, start + timeout, &child_ended);
    outcome.seconds = now() - start;

    sigprocmask(SIG_SETMASK, &usual, NULL);
    outcome.output = close_capture(arena, output);
    outcome.errors = close_capture(arena, errors);
    return outcome;
}

bool command_exists(const char *command)
{
    Arena arena = {0};
    Strings words = {0};
    words_split(&arena, command, &words);
    const char *name = words.count ? words.at[0] : "", *path = getenv("PATH");
    char *rest = arena_string(&arena, path && !strchr(name, '/') ? path : ".");
    bool found = false;
    while (*name && rest && !found)
        found = access(path_join(&arena, strsep(&rest, ":"), name), X_OK) == 0;
    arena_free(&arena);
    return found;
}
