// A Python module that is linked into a core. It uses only the limited API, so it can be abi3.
#include <Python.h>

#include "../csrc/wavelab.h"

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "about"};

// NOLINTNEXTLINE(readability-identifier-naming, misc-use-internal-linkage): Python finds it by this name
PyMODINIT_FUNC PyInit_about(void) {
    PyObject* module = PyModule_Create(&definition);
    if (module != NULL && PyModule_AddIntConstant(module, "abi", wavelab_abi()) != 0) Py_CLEAR(module);
    return module;
}
