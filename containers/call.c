// Preloaded into every program of a build. In a compiler it hands the call to relctl before main() starts,
// and then runs the scripts that relctl answers with. So a compiler is found by whatever path it is run,
// and the build sees the same paths as without relctl. src/2-build/stages/caller.cpp is the other side.
//
// To relctl: the root folder as a descriptor; then texts that each end in a zero byte: "pPROGRAM", "fFOLDER",
// "aARGUMENT" and "vVARIABLE", and an empty one. Later, "STATUS PEAK_KIB PROCESSOR_MICROSECONDS SUBJECT"
// for each request that ends.
// From relctl: the requests "rSCRIPT" to run one and "cSOURCE\nTARGET" to copy a file; "xSTATUS" to exit,
// "eMESSAGE" to fail, and "g" to go on as it is.
//
// It is compiled in the build's own image, so it uses nothing newer than glibc 2.17.

#define _GNU_SOURCE
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

static int is_compiler(const char* program) {
    static const char* const patterns[] = {"*/nvcc",          "*[/-]gcc",     "*[/-][cg]++",
                                           "*[/-]cc",         "*[/-]clang",   "*[/-]gcc-[0-9]*",
                                           "*[/-]g++-[0-9]*", "*[/-]clang++", "*/clang-[0-9]*"};
    const char* name = strrchr(program, '/');
    for (size_t index = 0; name != NULL && index < sizeof patterns / sizeof *patterns; ++index) {
        if (fnmatch(patterns[index], name, 0) == 0) return 1;
    }
    return 0;
}

// By way of a descriptor, since a socket's path may have only 107 bytes.
static int connect_in(const char* folder) {
    const int place = open(folder, O_PATH | O_CLOEXEC);
    int line = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/socket", place);
    if (line >= 0 && connect(line, (struct sockaddr*)&address, sizeof address) != 0) {
        close(line);
        line = -1;
    }
    if (place >= 0) close(place);
    return line;
}

static void send_root(int line) {
    union {
        struct cmsghdr header;
        char space[CMSG_SPACE(sizeof(int))];
    } control = {
        .header = {.cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS}};
    const int root = open("/", O_PATH | O_CLOEXEC);
    memcpy(CMSG_DATA(&control.header), &root, sizeof root);
    struct iovec one_byte = {"/", 1};
    const struct msghdr message = {
        .msg_iov = &one_byte, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
    sendmsg(line, &message, MSG_NOSIGNAL);
    if (root >= 0) close(root);
}

static void send_call(int line, const char* program, char** arguments) {
    char folder[PATH_MAX];
    FILE* out = fdopen(dup(line), "w");
    if (out == NULL) _exit(126);
    fprintf(out, "p%s%cf%s%ca%s%c", program, 0, getcwd(folder, sizeof folder) != NULL ? folder : "", 0,
            (const char*)getauxval(AT_EXECFN), 0);  // NOLINT(performance-no-int-to-ptr)
    for (size_t index = 1; arguments[0] != NULL && arguments[index] != NULL; ++index)
        fprintf(out, "a%s%c", arguments[index], 0);
    for (char** variable = environ; *variable != NULL; ++variable) fprintf(out, "v%s%c", *variable, 0);
    fputc(0, out);
    fclose(out);
}

// Several run at once, so each has a process that waits for it.
static void start_script(int line, const char* script) {
    const pid_t waiter = fork();
    if (waiter < 0) dprintf(line, "126 0 0 %s%c", script, 0);
    if (waiter != 0) return;
    signal(SIGCHLD, SIG_DFL);
    // The shell may warn of the locale as it starts, so the script takes standard error back from
    // descriptor 8.
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    if (fcntl(2, F_GETFD) < 0) posix_spawn_file_actions_addopen(&streams, 2, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&streams, 2, 8);
    posix_spawn_file_actions_addopen(&streams, 2, "/dev/null", O_WRONLY, 0);
    pid_t child = -1;
    if (posix_spawn(&child, "/bin/sh", &streams, NULL, (char*[]){"sh", "-e", (char*)script, NULL}, environ) !=
        0)
        child = -1;
    int status = 0;
    struct rusage usage = {0};
    if (child < 0 || wait4(child, &status, 0, &usage) != child) status = 126 << 8;
    const long microseconds = ((usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000000) +
                              usage.ru_utime.tv_usec + usage.ru_stime.tv_usec;
    dprintf(line, "%d %ld %ld %s%c", WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
            usage.ru_maxrss, microseconds, script, 0);
    _exit(0);
}

// A compiler also replaces a link, and does not write through it.
static int copy_file(const char* source, const char* target) {
    struct stat status;
    if (stat(target, &status) == 0 && S_ISREG(status.st_mode) && unlink(target) != 0) return 0;
    const int from = open(source, O_RDONLY);
    const int to = from >= 0 ? open(target, O_WRONLY | O_CREAT | O_TRUNC, 0666) : -1;
    char piece[1 << 16];
    ssize_t size = -1;
    while (to >= 0 && (size = read(from, piece, sizeof piece)) > 0) {
        if (write(to, piece, (size_t)size) != size) break;
    }
    if (from >= 0) close(from);
    return to >= 0 && close(to) == 0 && size == 0;
}

// With no shell, which would take longer to start than all else that a call from the cache does.
static void copy(int line, char* paths) {
    char* end = strchrnul(paths, '\n');
    *end = 0;
    dprintf(line, "%d 0 0 %s\n%s%c", !copy_file(paths, end + 1), paths, end + 1, 0);
}

// Not by unsetenv(): bash has its own, which does nothing before main().
static void forget(const char* start) {
    char** kept = environ;
    for (char** variable = environ; *variable != NULL; ++variable) {
        if (strncmp(*variable, start, strlen(start)) != 0) *kept++ = *variable;
    }
    *kept = NULL;
}

// AddressSanitizer would stop a program that has another library before its own. This one replaces nothing.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming,cert-*,misc-use-internal-linkage)
const char* __asan_default_options(void) { return "verify_asan_link_order=0"; }

// glibc gives a constructor the arguments of main().
__attribute__((constructor)) static void hand_over(__attribute__((unused)) int count, char** arguments) {
    const char* folder = getenv("RELCTL_CALLS");
    char program[PATH_MAX] = "";
    if (folder == NULL || readlink("/proc/self/exe", program, sizeof program - 1) < 0) return;
    const int line = getenv("RELCTL_MAKES_CALLS") != NULL || is_compiler(program) ? connect_in(folder) : -1;
    FILE* answers = line >= 0 ? fdopen(line, "r") : NULL;
    if (answers == NULL) return;
    forget("RELCTL_CALLS=");  // What this call starts is a part of it.
    send_root(line);
    send_call(line, program, arguments);
    char* answer = NULL;
    for (size_t size = 0;;) {
        if (getdelim(&answer, &size, 0, answers) <= 0) _exit(126);
        if (answer[0] == 'x') _exit((int)strtol(answer + 1, NULL, 10));
        if (answer[0] == 'e') _exit(dprintf(2, "%s", answer + 1) < 0 ? 126 : 1);
        if (answer[0] == 'g') break;
        if (answer[0] == 'c') copy(line, answer + 1);
        if (answer[0] == 'r') start_script(line, answer + 1);
    }
    free(answer);
    fclose(answers);
}
