// Stands in front of NVIDIA's stub of the driver in a trial. Every call of that stub fails, even the two that
// describe a failure, and code that then reads their answer crashes as it never would with a real driver.

// NOLINTBEGIN(readability-identifier-naming, misc-use-internal-linkage)
int cuGetErrorName(int error, const char** name) {
    (void)error;
    *name = "CUDA_ERROR_STUB_LIBRARY";
    return 0;
}

int cuGetErrorString(int error, const char** text) {
    (void)error;
    *text = "CUDA driver is a stub library";
    return 0;
}
// NOLINTEND(readability-identifier-naming, misc-use-internal-linkage)
