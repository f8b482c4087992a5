// Stands in a merged wheel under a library's name, and loads the copy of the build that fits. Each of the
// copies' symbols is an indirect function here, so dlsym() gives the copy's own address, for data too.
// relctl defines these first, and lists the symbols with EXPORT afterwards:
//
//   PICK     the function of picker.c
//   COPIES   for each build, the name of its copy in this folder, or NULL
#define _GNU_SOURCE
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

// They are absent in a program that is not Python.
#define PYTHON extern __attribute__((weak))
PYTHON void *PyExc_ImportError, *PyExc_OSError;
PYTHON int Py_IsInitialized(void);
PYTHON int PyGILState_Check(void);
PYTHON unsigned long PyThread_get_thread_ident(void);
PYTHON int PyThreadState_SetAsyncExc(unsigned long thread, void* exception);
PYTHON void* PyErr_NewException(const char* name, void* base, void* attributes);
PYTHON void PyErr_SetObject(void* type, void* value);
PYTHON void* PyObject_GetAttrString(void* object, const char* name);
PYTHON void* PyUnicode_DecodeFSDefault(const char* text);
PYTHON void* Py_BuildValue(const char* format, ...);

int PICK(char* why, size_t size);

static const char* const copies[] = {COPIES};
static void* library;
static char why[PATH_MAX + 1024];

static void load(void) {
    const int build = PICK(why, sizeof why);
    Dl_info self;
    if (build < 0 || !dladdr((const void*)copies, &self)) return;
    if (!copies[build]) {
        snprintf(why, sizeof why, "%s is not a part of the build for this Python, torch and CUDA",
                 self.dli_fname);
        return;
    }
    // The loader would take "$ORIGIN/name" for another package's library of that name.
    const char* name = strrchr(self.dli_fname, '/');
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s", name ? (int)(name + 1 - self.dli_fname) : 0, self.dli_fname,
             copies[build]);
    library = dlopen(path, RTLD_NOW);
    if (!library) snprintf(why, sizeof why, "%s: %s", self.dli_fname, dlerror());
}

// A constructor cannot make dlopen() fail. So Python is left an OSError, which it raises as that call
// returns. It takes only a class, whose __str__ is then the message's.
__attribute__((constructor)) static void start(void) {
    if (!library) load();
    if (library) return;
    if (!Py_IsInitialized || !Py_IsInitialized() || !PyGILState_Check()) {
        fprintf(stderr, "%s\n", why);
        return;
    }
    void* text = PyObject_GetAttrString(PyUnicode_DecodeFSDefault(why), "__str__");
    void* error =
        PyErr_NewException("builtins.OSError", PyExc_OSError, Py_BuildValue("{sN}", "__str__", text));
    PyThreadState_SetAsyncExc(PyThread_get_thread_ident(), error);
}

static void* refuse_import(void) {
    PyThreadState_SetAsyncExc(PyThread_get_thread_ident(), NULL);
    PyErr_SetObject(PyExc_ImportError, PyUnicode_DecodeFSDefault(why));
    return NULL;
}

__attribute__((noinline, used)) static void* find(const char* symbol) {
    if (!library) load();  // torch may have been imported since.
    if (library) return dlsym(library, symbol);
    return strncmp(symbol, "PyInit", 6) == 0 ? (void*)refuse_import : NULL;
}

#define EXPORT(number, symbol)                                                        \
    static void (*find_##number(void))(void) { return (void (*)(void))find(symbol); } \
    void export_##number(void) __asm__(symbol) __attribute__((ifunc("find_" #number)));
