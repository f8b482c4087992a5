// Usage: trace LOG COMMAND...
//
// Runs the command, and logs each path that it or its children open, run or look for. A compiler's
// own list of headers leaves out much of that: response files, .incbin, and every place where it
// looked and found nothing. A seccomp filter stops the children only at calls that take a path.
//
// Each record is "KIND STAMP PATH" and a zero byte; src/stages/trace_log.cpp reads them. The last is "E",
// and only a log that has it is whole. Where tracing is not allowed, the command runs without.
//
// It is compiled in the build's own image, so it uses nothing newer than glibc 2.17.

#define _GNU_SOURCE
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

// Each field is the position of an argument, counted from 1, or 0 where the call has no such argument.
struct Call {
    int number;
    int folder;
    int path;  // A call with no path lists the folder.
    int flags;
};

static const struct Call calls[] = {
#ifdef __x86_64__
    {SYS_open, 0, 1, 2},
    {SYS_stat, 0, 1, 0},
    {SYS_access, 0, 1, 0},
    {SYS_getdents, 1, 0, 0},
    {332, 1, 2, 0},  // statx
#else
    {291, 1, 2, 0},  // statx
#endif
    {SYS_openat, 1, 2, 3},
    {SYS_newfstatat, 1, 2, 0},
    {SYS_faccessat, 1, 2, 0},
    {SYS_execve, 0, 1, 0},
    {SYS_getdents64, 1, 0, 0},
    {437, 1, 2, 0},  // openat2
    {439, 1, 2, 0},  // faccessat2
};

enum { call_count = sizeof calls / sizeof *calls };

#ifdef __x86_64__
static const unsigned own_arch = AUDIT_ARCH_X86_64;
static unsigned long argument(const struct user_regs_struct* registers, int position) {
    return position == 1 ? registers->rdi : (position == 2 ? registers->rsi : registers->rdx);
}
#elif defined __aarch64__
static const unsigned own_arch = AUDIT_ARCH_AARCH64;
static unsigned long argument(const struct user_regs_struct* registers, int position) {
    return registers->regs[position - 1];
}
#endif

// A stop carries the call's index in the table, or call_count for a program of another architecture.
static void install_filter(void) {
    struct sock_filter code[(2 * call_count) + 5] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, arch)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, own_arch, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRACE | call_count),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
    };
    unsigned short length = 4;
    for (unsigned index = 0; index < call_count; ++index) {
        code[length++] = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, calls[index].number, 0, 1);
        code[length++] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRACE | index);
    }
    code[length++] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
    const struct sock_fprog program = {length, code};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0) prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
}

union Path {
    char text[PATH_MAX];
    long words[PATH_MAX / sizeof(long)];
};

static int read_path(pid_t child, unsigned long address, union Path* path) {
    for (size_t index = 0; index < sizeof path->words / sizeof(long); ++index) {
        errno = 0;
        path->words[index] = ptrace(PTRACE_PEEKDATA, child, address + (index * sizeof(long)), 0);
        if (errno != 0) return 0;
        if (memchr(&path->words[index], 0, sizeof(long)) != NULL) return 1;
    }
    return 0;
}

static int read_folder(pid_t child, int descriptor, union Path* folder) {
    char link[64];
    if (descriptor == AT_FDCWD) {
        snprintf(link, sizeof link, "/proc/%d/cwd", child);
    } else {
        snprintf(link, sizeof link, "/proc/%d/fd/%d", child, descriptor);
    }
    const ssize_t length = readlink(link, folder->text, sizeof folder->text - 1);
    if (length > 0) folder->text[length] = 0;
    return length > 0;
}

static void log_state(FILE* log, const char* path) {
    struct stat status;
    if (stat(path, &status) != 0) {
        fprintf(log, "A - %s%c", path, 0);
    } else if (S_ISDIR(status.st_mode)) {
        fprintf(log, "D - %s%c", path, 0);
    } else if (S_ISREG(status.st_mode)) {
        fprintf(log, "F %lu:%ld:%ld.%ld %s%c", (unsigned long)status.st_ino, (long)status.st_size,
                (long)status.st_ctim.tv_sec, status.st_ctim.tv_nsec, path, 0);
    }
}

// Returns whether the call could be understood.
static int log_call(FILE* log, pid_t child) {
    unsigned long index = call_count;
    struct user_regs_struct registers;
    struct iovec place = {&registers, sizeof registers};
    if (ptrace(PTRACE_GETEVENTMSG, child, 0, &index) != 0 || index >= call_count ||
        ptrace(PTRACE_GETREGSET, child, NT_PRSTATUS, &place) != 0) {
        return 0;
    }
    const struct Call call = calls[index];
    union Path name;
    union Path folder;
    name.text[0] = folder.text[0] = 0;
    if (call.path != 0) {
        if (argument(&registers, call.path) == 0) return 1;  // Programs do that to see if the call exists.
        if (!read_path(child, argument(&registers, call.path), &name)) return 0;
        if (name.text[0] == 0) return 1;  // About a file that is open already.
    }
    const int descriptor = call.folder != 0 ? (int)argument(&registers, call.folder) : AT_FDCWD;
    if (name.text[0] != '/' && !read_folder(child, descriptor, &folder)) return 0;
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s%s%s", folder.text, name.text[0] != '/' ? "/" : "", name.text);
    if (call.path == 0) {
        fprintf(log, "L - %s%c", path, 0);
    } else if (call.flags != 0 && (argument(&registers, call.flags) & (O_TRUNC | O_EXCL | O_WRONLY)) != 0) {
        fprintf(log, "W - %s%c", path, 0);
    } else {
        log_state(log, path);
    }
    return 1;
}

static int follow(FILE* log, pid_t first) {
    int has_stopped = 0;
    int is_whole = 1;
    int status = 0;
    ptrace(PTRACE_CONT, first, 0, 0);
    for (pid_t child = 0; (child = waitpid(-1, &status, __WALL)) > 0;) {
        if (!WIFSTOPPED(status)) {
            if (child == first) break;
            continue;
        }
        const int event = status >> 16;
        if (event == PTRACE_EVENT_SECCOMP) {
            has_stopped = 1;
            is_whole &= log_call(log, child);
        }
        // New children start with a SIGSTOP, which is for us.
        ptrace(PTRACE_CONT, child, 0, event != 0 || WSTOPSIG(status) == SIGSTOP ? 0 : WSTOPSIG(status));
    }
    if (has_stopped && is_whole && fflush(log) == 0 && !ferror(log)) fprintf(log, "E%c", 0);
    fclose(log);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int main(int count, char** arguments) {
    if (count < 3) return 2;
    FILE* log = fopen(arguments[1], "we");
    const pid_t child = log != NULL ? fork() : -1;
    if (child == 0) {
        if (ptrace(PTRACE_TRACEME, 0, 0, 0) != 0) _exit(1);
        raise(SIGSTOP);
        install_filter();
        execvp(arguments[2], arguments + 2);
        _exit(127);
    }
    int status = 0;
    if (child > 0 && waitpid(child, &status, 0) == child && WIFSTOPPED(status)) {
        const int options = PTRACE_O_TRACESECCOMP | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |
                            PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC | (1 << 20);  // PTRACE_O_EXITKILL
        if (ptrace(PTRACE_SETOPTIONS, child, 0, options) == 0) return follow(log, child);
        kill(child, SIGKILL);
    }
    if (log != NULL) fclose(log);
    execvp(arguments[2], arguments + 2);
    return 127;
}
