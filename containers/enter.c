// Usage: enter NAME FOLDER COMMAND...
//
// Runs a tool on a worker of a Remote Execution server, as it would run in a build's job: with the action's
// inputs as its whole file system, in FOLDER, and with its intermediate files open as descriptor 9. It leaves
// the tool's streams in /relctl-action, and in `usage` its peak kilobytes, its processor microseconds and
// NAME, by which the client knows that the result is this action's.
//
// It is compiled in the build's own image, and started by that image's loader, so the worker needs nothing.

#define _GNU_SOURCE
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { cannot_start = 125 };

static void require(int is_done, const char* what) {
    if (is_done) return;
    perror(what);
    _exit(cannot_start);
}

static void map_id(const char* path, unsigned id) {
    const int file = open(path, O_WRONLY);
    require(dprintf(file, "%u %u 1", id, id) > 0 && close(file) == 0, path);
}

// Some servers make the inputs the root. Others only start the command among them.
static void make_root(void) {
    char folder[PATH_MAX];
    require(getcwd(folder, sizeof folder) != NULL, "getcwd");
    if (strcmp(folder, "/") == 0) return;
    const unsigned user = geteuid();
    const unsigned group = getegid();
    require(unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0, "the worker does not allow a user namespace");
    require(dprintf(open("/proc/self/setgroups", O_WRONLY | O_CLOEXEC), "deny") > 0, "setgroups");
    map_id("/proc/self/uid_map", user);
    map_id("/proc/self/gid_map", group);
    require(mount("/proc", "proc", NULL, MS_BIND | MS_REC, NULL) == 0, "mount /proc");
    require(mount("/dev", "dev", NULL, MS_BIND | MS_REC, NULL) == 0, "mount /dev");
    require(chroot(".") == 0, "chroot");
}

static void open_as(int descriptor, const char* path, int flags) {
    require(dup2(open(path, flags, 0644), descriptor) == descriptor, path);
}

// Each record of the list is a number, a space and a path. The file gets that time stamp, in a copy of its
// own: a worker may have linked all files with one content together, or given each the time that it came.
static void date_twins(void) {
    FILE* list = fopen("/relctl-action/twins", "re");
    require(list != NULL, "/relctl-action/twins");
    char* record = NULL;
    size_t room = 0;
    while (getdelim(&record, &room, '\0', list) > 0) {
        const char* path = strchr(record, ' ') + 1;
        const int shared = open(path, O_RDONLY);
        require(shared >= 0 && unlink(path) == 0, path);
        const int copy = open(path, O_WRONLY | O_CREAT, 0644);
        ssize_t sent = 0;
        while ((sent = sendfile(copy, shared, NULL, INT_MAX)) > 0) {
        }
        const struct timespec times[2] = {{.tv_nsec = UTIME_OMIT}, {.tv_sec = strtol(record, NULL, 10)}};
        require(sent == 0 && futimens(copy, times) == 0 && close(copy) == 0 && close(shared) == 0, path);
    }
    free(record);
    require(fclose(list) == 0, "/relctl-action/twins");
}

int main(int count, char** arguments) {
    if (count < 4) return cannot_start;
    make_root();
    date_twins();
    require(chdir(arguments[2]) == 0, arguments[2]);
    open_as(9, "/relctl-action/files", O_RDONLY);
    require(access("/proc/self/fd/9/.", W_OK) == 0, "/proc/self/fd/9");
    const pid_t child = fork();
    if (child == 0) {
        open_as(STDOUT_FILENO, "/relctl-action/out", O_WRONLY | O_CREAT);
        open_as(STDERR_FILENO, "/relctl-action/err", O_WRONLY | O_CREAT);
        require(execv(arguments[3], arguments + 3) == 0, arguments[3]);
    }
    int status = 0;
    struct rusage usage;
    require(child > 0 && wait4(child, &status, 0, &usage) == child, "wait");
    const long microseconds = ((usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000000) +
                              usage.ru_utime.tv_usec + usage.ru_stime.tv_usec;
    const int file = open("/relctl-action/usage", O_WRONLY | O_CREAT, 0644);
    require(dprintf(file, "%ld %ld %s\n", usage.ru_maxrss, microseconds, arguments[1]) > 0,
            "/relctl-action/usage");
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
