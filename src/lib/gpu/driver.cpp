#include "gpu/driver.hpp"

#include <array>
#include <dlfcn.h>

namespace relctl {
namespace {

// The driver's functions all return 0 for success. Its libraries are never closed: that is not safe.
template <typename... Arguments>
bool call(void* library, const char* name, Arguments... arguments) {
    auto* function =
        library != nullptr ? reinterpret_cast<int (*)(Arguments...)>(dlsym(library, name)) : nullptr;
    return function != nullptr && function(arguments...) == 0;
}

std::string full_version() {
    void* management = dlopen("libnvidia-ml.so.1", RTLD_NOW);
    std::array<char, 96> text{};
    const bool answered = call(management, "nvmlInit_v2") && call(management, "nvmlSystemGetDriverVersion",
                                                                  text.data(), unsigned{text.size() - 1});
    return answered ? text.data() : "";
}

}  // namespace

Driver query_driver(const CudaTables& tables) {
    constexpr int major_attribute = 75;
    constexpr int minor_attribute = 76;
    void* cuda = dlopen("libcuda.so.1", RTLD_NOW);
    int version = 0;
    if (!call(cuda, "cuDriverGetVersion", &version)) return {};
    Driver driver{.version = full_version(), .cuda = {{version / 1000, version % 1000 / 10}}};
    // A compatibility package runs a newer CUDA than the kernel's driver would, so this is what counts.
    for (const Toolkit& toolkit : tables.toolkits) {
        if (toolkit.release <= driver.cuda) driver.branch = toolkit.ptx_driver;
    }
    if (driver.version.empty()) driver.version = std::to_string(driver.branch);
    int count = 0;
    if (!call(cuda, "cuInit", 0U) || !call(cuda, "cuDeviceGetCount", &count)) return driver;
    for (int index = 0; index < count; ++index) {
        int device = 0;
        int major = 0;
        int minor = 0;
        std::array<char, 256> name{};
        if (call(cuda, "cuDeviceGet", &device, index) &&
            call(cuda, "cuDeviceGetName", name.data(), int{name.size() - 1}, device) &&
            call(cuda, "cuDeviceGetAttribute", &major, major_attribute, device) &&
            call(cuda, "cuDeviceGetAttribute", &minor, minor_attribute, device)) {
            driver.devices.push_back({.name = name.data(), .capability = (major * 10) + minor});
        }
    }
    return driver;
}

}  // namespace relctl
