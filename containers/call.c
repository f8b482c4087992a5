// Preloaded into every program of a build. In a compiler it hands the call to relctl before main() starts,
// and then runs the scripts that relctl answers with. So a compiler is found by whatever path it is run,
// and the build sees the same paths as without relctl. src/stages/caller.cpp is the other side.
//
// To relctl: the root folder as a descriptor; then, each with a zero byte, the step's name, the program's
// file, the path that it was run by, the working folder, each argument after `a`, each variable after `v`,
// and an empty text. Later, "STATUS PEAK_KIB SCRIPT" for each script that ends.
// From relctl: "rSCRIPT" to run one, "xSTATUS" to exit, and "p" to let the program go on as it is.
//
// It is compiled in the build's own image, so it uses nothing newer than glibc 2.17.

#define _GNU_SOURCE
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <sys/socket.h>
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

static void send_call(int line, const char* step, const char* program) {
    char folder[PATH_MAX];
    dprintf(line, "%s%c%s%c%s%c%s%c", step != NULL ? step : "", 0, program, 0,
            (const char*)getauxval(AT_EXECFN), 0,  // NOLINT(performance-no-int-to-ptr)
            getcwd(folder, sizeof folder) != NULL ? folder : "", 0);
    FILE* arguments = fopen("/proc/self/cmdline", "re");
    char* argument = NULL;
    for (size_t size = 0; arguments != NULL && getdelim(&argument, &size, 0, arguments) > 0;)
        dprintf(line, "a%s%c", argument, 0);
    free(argument);
    if (arguments != NULL) fclose(arguments);
    for (char** variable = environ; *variable != NULL; ++variable) dprintf(line, "v%s%c", *variable, 0);
    dprintf(line, "%c", 0);
}

// Several run at once, so each has a process that waits for it.
static void start_script(int line, const char* script) {
    const pid_t waiter = fork();
    if (waiter < 0) dprintf(line, "126 0 %s%c", script, 0);
    if (waiter != 0) return;
    signal(SIGCHLD, SIG_DFL);
    const pid_t child = fork();
    if (child == 0) {
        execl("/bin/sh", "sh", "-e", script, (char*)NULL);
        _exit(127);
    }
    int status = 0;
    struct rusage usage = {0};
    if (child < 0 || wait4(child, &status, 0, &usage) != child) status = 126 << 8;
    dprintf(line, "%d %ld %s%c", WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
            usage.ru_maxrss, script, 0);
    _exit(0);
}

// Not by unsetenv(): bash has its own, which does nothing before main().
static void forget(const char* start) {
    char** kept = environ;
    for (char** variable = environ; *variable != NULL; ++variable) {
        if (strncmp(*variable, start, strlen(start)) != 0) *kept++ = *variable;
    }
    *kept = NULL;
}

__attribute__((constructor)) static void hand_over(void) {
    const char* folder = getenv("RELCTL_CALLS");
    const char* step = getenv("RELCTL_STEP");
    char program[PATH_MAX] = "";
    if (folder == NULL || readlink("/proc/self/exe", program, sizeof program - 1) < 0) return;
    const int line = step != NULL || is_compiler(program) ? connect_in(folder) : -1;
    FILE* answers = line >= 0 ? fdopen(line, "r") : NULL;
    if (answers == NULL) return;
    forget("RELCTL_CALLS=");  // What this call starts is a part of it.
    send_root(line);
    send_call(line, step, program);
    char* answer = NULL;
    for (size_t size = 0;;) {
        if (getdelim(&answer, &size, 0, answers) <= 0) _exit(126);
        if (answer[0] == 'x') _exit((int)strtol(answer + 1, NULL, 10));
        if (answer[0] != 'r') break;
        start_script(line, answer + 1);
    }
    free(answer);
    fclose(answers);
}
