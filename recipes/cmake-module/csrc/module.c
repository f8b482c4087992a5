#include <Python.h>

int runtime_version(void);
int scale_on_gpu(float* value, float factor);

static PyObject* version(PyObject* Py_UNUSED(self), PyObject* Py_UNUSED(none)) {
    return PyLong_FromLong(runtime_version());
}

static PyObject* scale(PyObject* Py_UNUSED(self), PyObject* arguments) {
    float value = 0;
    float factor = 0;
    if (!PyArg_ParseTuple(arguments, "ff", &value, &factor)) return NULL;
    const int status = scale_on_gpu(&value, factor);
    return status ? PyErr_Format(PyExc_RuntimeError, "CUDA error %d", status) : PyFloat_FromDouble(value);
}

static PyMethodDef methods[] = {
    {"runtime_version", version, METH_NOARGS}, {"scale", scale, METH_VARARGS}, {0}};
static PyModuleDef_Slot slots[] = {
#ifdef Py_GIL_DISABLED
    {Py_mod_gil, Py_MOD_GIL_NOT_USED},
#endif
    {0}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_core", NULL, 0, methods, slots};

// NOLINTNEXTLINE(readability-identifier-naming, misc-use-internal-linkage): Python looks for this name
PyMODINIT_FUNC PyInit__core(void) { return PyModuleDef_Init(&definition); }
