// Says which build of a merged wheel fits this process. It reads one file of torch's, and asks the driver
// nothing. relctl defines these first:
//
//   PICK                 the function's name, which is this wheel's own
//   PROJECT              for messages
//   BUILDS               {python, torch, cuda, title} for each, oldest CUDA first; "" where they do not
//   differ GOES_BY_TORCH        whether torch says which torch and CUDA the process has
#define _GNU_SOURCE
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// They are absent in a program that is not Python. None runs Python code, which could let another thread take
// the interpreter while this one holds the loader's lock.
#define PYTHON extern __attribute__((weak))
PYTHON const char* Py_GetVersion(void);
PYTHON int Py_IsInitialized(void);
PYTHON int PyGILState_Check(void);
PYTHON void* PySys_GetObject(const char* name);
PYTHON void* PyList_GetItem(void* list, ssize_t index);
PYTHON void* PyUnicode_EncodeFSDefault(void* text);
PYTHON char* PyBytes_AsString(void* bytes);
PYTHON void PyErr_Clear(void);
PYTHON void Py_DecRef(void* object);

static const struct build {
    const char *python, *torch, *cuda, *title;
} builds[] = {BUILDS};
enum { build_count = sizeof builds / sizeof *builds };

struct process {
    char python[16];  // "3.14t". Empty in a program that is not Python.
    char torch_folder[PATH_MAX];
    char torch[64];               // "2.11.0+cu130"
    char cuda[16];                // That torch's. Empty for one with none.
    unsigned long long runtimes;  // A bit for the major of each CUDA runtime that is loaded.
};

static int number_after(const char* text, const char* mark) {
    const char* found = strstr(text, mark);
    return found ? atoi(found + strlen(mark)) : 0;
}

static int note_library(struct dl_phdr_info* library, size_t size, void* data) {
    (void)size;
    struct process* process = data;
    const char* path = library->dlpi_name;
    const char* name = strrchr(path, '/');
    if (name && strncmp(name, "/libcudart", 10) == 0)
        process->runtimes |= 1ULL << (number_after(name, ".so.") & 63);
    // Under conda only the first is in torch's own folder, and a module may have loaded only the second.
    const char* folder = strstr(path, "/torch/_C.");
    if (!folder) folder = strstr(path, "/torch/lib/libc10.so");
    if (folder && !*process->torch_folder)
        snprintf(process->torch_folder, PATH_MAX, "%.*s/torch", (int)(folder - path), path);
    return 0;
}

// From a line such as `cuda: Optional[str] = '13.0'`.
static void read_value(const char* line, const char* name, char* value, size_t size) {
    const size_t length = strlen(name);
    const char* sign = strchr(line, '=');
    if (strncmp(line, name, length) != 0 || !strchr(" :=", line[length]) || !sign) return;
    const char* quote = sign + 1 + strspn(sign + 1, " ");
    if (*quote == '\'' || *quote == '"')
        snprintf(value, size, "%.*s", (int)strcspn(quote + 1, "'\""), quote + 1);
}

static FILE* open_version(const char* folder, int length, const char* rest) {
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "%.*s%s/version.py", length, folder, rest);
    return fopen(path, "re");
}

static FILE* open_importable_version(void) {
    if (!Py_IsInitialized || !Py_IsInitialized() || !PyGILState_Check()) return NULL;
    void* folders = PySys_GetObject("path");
    FILE* file = NULL;
    void* entry;
    for (ssize_t i = 0; folders && !file && (entry = PyList_GetItem(folders, i)); ++i) {
        void* bytes = PyUnicode_EncodeFSDefault(entry);
        const char* folder = bytes ? PyBytes_AsString(bytes) : NULL;
        if (folder) file = open_version(*folder ? folder : ".", PATH_MAX, "/torch");
        Py_DecRef(bytes);
    }
    PyErr_Clear();
    return file;
}

// The one that is loaded, or that Python would import, or that the builds' search paths lead to.
static void read_torch(struct process* process) {
    FILE* file = *process->torch_folder ? open_version(process->torch_folder, PATH_MAX, "")
                                        : open_importable_version();
    Dl_info self;
    if (!file && !*process->torch_folder && dladdr(builds, &self))
        file =
            open_version(self.dli_fname, (int)(strrchr(self.dli_fname, '/') - self.dli_fname), "/../torch");
    if (!file) return;
    for (char line[512]; fgets(line, sizeof line, file);) {
        read_value(line, "__version__", process->torch, sizeof process->torch);
        read_value(line, "cuda", process->cuda, sizeof process->cuda);
    }
    fclose(file);
}

static int is_for_python(const struct build* build, const struct process* process) {
    return !*build->python || !*process->python || strcmp(build->python, process->python) == 0;
}

// The highest wins, and 0 does not fit.
static int rank(const struct build* build, const struct process* process) {
    if (!is_for_python(build, process)) return 0;
    if (*build->torch && (atoi(build->torch) != atoi(process->torch) ||
                          number_after(build->torch, ".") != number_after(process->torch, ".")))
        return 0;
    if (!*build->cuda) return 1;
    const int major = atoi(build->cuda);
    const int minor = number_after(build->cuda, ".");
    if (GOES_BY_TORCH && major != atoi(process->cuda)) return 0;
    const char* wanted = getenv("RELCTL_PICK_CUDA");
    if (wanted && strcmp(wanted, build->cuda) == 0) return INT_MAX;
    // A later toolkit's code may call what this torch's runtime lacks.
    if (GOES_BY_TORCH) return minor <= number_after(process->cuda, ".") ? 2 + minor : 1;
    return (process->runtimes >> (major & 63) & 1) ? 2 : 1;
}

__attribute__((format(printf, 3, 4))) static void add(char* text, size_t size, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t used = strlen(text);
    vsnprintf(text + used, size - used, format, arguments);
    va_end(arguments);
}

static void explain(const struct process* process, char* why, size_t size) {
    int has_python = 0;
    for (int i = 0; i < build_count; ++i) has_python |= is_for_python(&builds[i], process);
    *why = '\0';
    if (!has_python) {
        add(why, size, PROJECT " has no build for Python %s. Install it again with this Python.",
            process->python);
        return;
    }
    if (*process->torch) {
        add(why, size, PROJECT " has no build for torch %s with %s%s", process->torch,
            *process->cuda ? "CUDA " : "no CUDA", process->cuda);
    } else {
        add(why, size, PROJECT " found no torch");
    }
    if (*builds[0].python && *process->python) add(why, size, ", under Python %s", process->python);
    const char* last = NULL;
    for (int i = 0; i < build_count; ++i) {
        if (!is_for_python(&builds[i], process) || (last && strcmp(last, builds[i].title) == 0)) continue;
        add(why, size, "%s%s", last ? ", " : ". It has builds for ", builds[i].title);
        last = builds[i].title;
    }
    add(why, size, ". Install one of those, or another release of " PROJECT ".");
}

// Returns the build's number, or -1 and the reason. The first answer stands, so that all of the wheel's files
// are of one build.
__attribute__((visibility("default"))) int PICK(char* why, size_t size) {
    static int picked = -1;
    if (picked >= 0) return picked;
    struct process process = {0};
    if (Py_GetVersion) {
        const char* version = Py_GetVersion();
        snprintf(process.python, sizeof process.python, "%d.%d%s", atoi(version), number_after(version, "."),
                 strstr(version, "free-threading") ? "t" : "");
    }
    dl_iterate_phdr(note_library, &process);
    if (GOES_BY_TORCH) read_torch(&process);
    int best = -1;
    for (int i = 0, best_rank = 0; i < build_count && (*process.torch || !GOES_BY_TORCH); ++i) {
        const int own = rank(&builds[i], &process);
        if (own <= best_rank) continue;
        best = i;
        best_rank = own;
    }
    if (best < 0) explain(&process, why, size);
    return picked = best;
}
