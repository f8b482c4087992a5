// Usage: trace LOG [-i NAME=VALUE...] COMMAND...
//
// Runs the command, and logs each path that it or its children open, run or look for. A compiler's
// own list of headers leaves out much of that: response files, .incbin, and every place where it
// looked and found nothing. A seccomp filter stops the children only at calls that take a path,
// and at writes: NVIDIA's tools exit with 0 after one has failed, and the status is then 121.
// With -i the command gets only the variables that follow.
//
// Each record has a letter for what was done, one for what is there, a file's stamp, a space, the path and a
// zero byte; src/2-build/stages/trace_log.cpp reads them. The last is "E", and only a log that has it is
// whole. Where tracing is not allowed, the command runs without.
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
#include <stdlib.h>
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
    char kind;  // Looks, eXecutes, Reads a link, lists Names, or Writes to an open file.
    int folder;
    int path;
    int flags;
};

static const struct Call calls[] = {
#ifdef __x86_64__
    {SYS_open, 'L', 0, 1, 2},      {SYS_stat, 'L', 0, 1, 0},
    {SYS_access, 'L', 0, 1, 0},    {SYS_readlink, 'R', 0, 1, 0},
    {SYS_getdents, 'N', 1, 0, 0},  {332, 'L', 1, 2, 0},  // statx
#else
    {291, 'L', 1, 2, 0},  // statx
#endif
    {SYS_openat, 'L', 1, 2, 3},    {SYS_newfstatat, 'L', 1, 2, 0},
    {SYS_faccessat, 'L', 1, 2, 0}, {SYS_readlinkat, 'R', 1, 2, 0},
    {SYS_execve, 'X', 0, 1, 0},    {SYS_getdents64, 'N', 1, 0, 0},
    {437, 'L', 1, 2, 0},  // openat2
    {439, 'L', 1, 2, 0},  // faccessat2
    {SYS_write, 'W', 0, 0, 0},     {SYS_writev, 'W', 0, 0, 0},
    {SYS_pwrite64, 'W', 0, 0, 0},
};

enum { call_count = sizeof calls / sizeof *calls, write_failed = 121 };

#ifdef __x86_64__
static const unsigned own_arch = AUDIT_ARCH_X86_64;
static unsigned long argument(const struct user_regs_struct* registers, int position) {
    return position == 1 ? registers->rdi : (position == 2 ? registers->rsi : registers->rdx);
}
static long result(const struct user_regs_struct* registers) { return (long)registers->rax; }
#elif defined __aarch64__
static const unsigned own_arch = AUDIT_ARCH_AARCH64;
static unsigned long argument(const struct user_regs_struct* registers, int position) {
    return registers->regs[position - 1];
}
static long result(const struct user_regs_struct* registers) { return (long)registers->regs[0]; }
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

static int read_path(pid_t child, unsigned long address, char* path) {
    // One call reads most paths, but some versions of Docker forbid it.
    const struct iovec ours = {path, 512};
    const struct iovec theirs = {(void*)address, 512};  // NOLINT(performance-no-int-to-ptr)
    const ssize_t length = process_vm_readv(child, &ours, 1, &theirs, 1, 0);
    if (length > 0 && memchr(path, 0, (size_t)length) != NULL) return 1;
    for (size_t done = 0; done < PATH_MAX; done += sizeof(long)) {
        errno = 0;
        const long word = ptrace(PTRACE_PEEKDATA, child, address + done, 0);
        if (errno != 0) return 0;
        if (memchr(memcpy(path + done, &word, sizeof word), 0, sizeof word) != NULL) return 1;
    }
    return 0;
}

static char working_folder[PATH_MAX];

// Our own working folder is ".", so that a path that was relative stays so.
static int read_folder(pid_t child, int descriptor, char* folder) {
    char link[64];
    if (descriptor == AT_FDCWD) {
        snprintf(link, sizeof link, "/proc/%d/cwd", child);
    } else {
        snprintf(link, sizeof link, "/proc/%d/fd/%d", child, descriptor);
    }
    const ssize_t length = readlink(link, folder, PATH_MAX - 1);
    if (length > 0) folder[length] = 0;
    if (descriptor == AT_FDCWD && strcmp(folder, working_folder) == 0) memcpy(folder, ".", 2);
    return length > 0;
}

// The stamp is as in src/2-build/sources/facts.cpp.
static void log_state(FILE* log, char kind, const char* path) {
    struct stat status;
    if (kind == 'R' && (lstat(path, &status) != 0 || !S_ISLNK(status.st_mode))) return;
    if (stat(path, &status) != 0) {
        fprintf(log, "%cA", kind);
    } else if (!S_ISREG(status.st_mode)) {
        fprintf(log, "%c%c", kind, S_ISDIR(status.st_mode) ? 'D' : 'O');
    } else {
        fprintf(log, "%cF%lu:%ld:%ld.%ld:", kind, (unsigned long)status.st_ino, (long)status.st_size,
                (long)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
        if (status.st_nlink == 1)
            fprintf(log, "%ld.%ld:", (long)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
    }
    fprintf(log, " %s%c", path, 0);
}

// Returns whether the call could be understood.
static int log_call(FILE* log, pid_t child, struct Call call, const struct user_regs_struct* registers) {
    char name[PATH_MAX];
    char folder[PATH_MAX];
    name[0] = folder[0] = 0;
    if (call.path != 0) {
        if (argument(registers, call.path) == 0) return 1;  // Programs do that to see if the call exists.
        if (!read_path(child, argument(registers, call.path), name)) return 0;
        if (name[0] == 0) return 1;  // About a file that is open already.
    }
    const int descriptor = call.folder != 0 ? (int)argument(registers, call.folder) : AT_FDCWD;
    if (name[0] != '/' && !read_folder(child, descriptor, folder)) return 0;
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s%s%s", folder, name[0] != '/' ? "/" : "", name);
    const int writes =
        call.flags != 0 && (argument(registers, call.flags) & (O_TRUNC | O_EXCL | O_WRONLY)) != 0;
    log_state(log, writes ? 'W' : call.kind, path);
    return 1;
}

struct Findings {
    int is_whole;
    int write_error;
};

// Returns how the child goes on. A write is stopped again at its end.
static enum __ptrace_request inspect(FILE* log, pid_t child, int is_end_of_write, struct Findings* findings) {
    unsigned long index = call_count;
    struct user_regs_struct registers;
    struct iovec place = {&registers, sizeof registers};
    if (!is_end_of_write) ptrace(PTRACE_GETEVENTMSG, child, 0, &index);
    if (index < call_count && calls[index].kind == 'W') return PTRACE_SYSCALL;
    if (ptrace(PTRACE_GETREGSET, child, NT_PRSTATUS, &place) != 0) {
        findings->is_whole = 0;
    } else if (is_end_of_write) {
        const long written = result(&registers);
        if (written == -ENOSPC || written == -EDQUOT || written == -EIO || written == -EFBIG)
            findings->write_error = (int)-written;
        if (written >= 0 && (unsigned long)written < argument(&registers, 3)) findings->is_whole = 0;
    } else {
        findings->is_whole &= index < call_count && log_call(log, child, calls[index], &registers);
    }
    return PTRACE_CONT;
}

static int follow(FILE* log, pid_t first) {
    struct Findings findings = {.is_whole = 1};
    int has_stopped = 0;
    int status = 0;
    ptrace(PTRACE_CONT, first, 0, 0);
    for (pid_t child = 0; (child = waitpid(-1, &status, __WALL)) > 0;) {
        if (!WIFSTOPPED(status)) {
            if (child == first) break;
            continue;
        }
        const int event = status >> 16;
        const int is_end_of_write = WSTOPSIG(status) == (SIGTRAP | 0x80);
        if (event == PTRACE_EVENT_SECCOMP || is_end_of_write) {
            has_stopped = 1;
            ptrace(inspect(log, child, is_end_of_write, &findings), child, 0, 0);
        } else {
            // New children start with a SIGSTOP, which is for us.
            ptrace(PTRACE_CONT, child, 0, event != 0 || WSTOPSIG(status) == SIGSTOP ? 0 : WSTOPSIG(status));
        }
    }
    if (has_stopped && findings.is_whole && fflush(log) == 0 && !ferror(log)) fprintf(log, "E%c", 0);
    if (fflush(log) != 0 || ferror(log)) findings.write_error = ENOSPC;
    fclose(log);
    if (findings.write_error != 0) {
        fprintf(stderr, "relctl: a compiler could not write a file: %s\n", strerror(findings.write_error));
        return write_failed;
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int main(int count, char** arguments) {
    if (count < 3 || getcwd(working_folder, sizeof working_folder) == NULL) return 2;
    char** command = arguments + 2;
    if (strcmp(*command, "-i") == 0) {
        clearenv();
        for (++command; *command != NULL && **command != '/' && strchr(*command, '=') != NULL; ++command)
            putenv(*command);
    }
    FILE* log = fopen(arguments[1], "we");
    const pid_t child = log != NULL ? fork() : -1;
    if (child == 0) {
        if (ptrace(PTRACE_TRACEME, 0, 0, 0) != 0) _exit(1);
        raise(SIGSTOP);
        install_filter();
        execvp(*command, command);
        _exit(127);
    }
    int status = 0;
    if (child > 0 && waitpid(child, &status, 0) == child && WIFSTOPPED(status)) {
        const int options = PTRACE_O_TRACESECCOMP | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |
                            PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC | PTRACE_O_TRACESYSGOOD |
                            (1 << 20);  // PTRACE_O_EXITKILL
        if (ptrace(PTRACE_SETOPTIONS, child, 0, options) == 0) return follow(log, child);
        kill(child, SIGKILL);
    }
    if (log != NULL) fclose(log);
    execvp(*command, command);
    return 127;
}
